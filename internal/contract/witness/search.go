package witness

import (
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/expr"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground"
)

// What one step may take.
const (
	glanceWork  = 150_000
	proofWork   = 120_000
	earnestWork = 400_000
	bulkWork    = 2_500_000
)

func (f *Finder) newSearch(q Question) *search {
	if q.Detail != nil {
		q.Goal = expr.And(q.Goal, q.Detail)
	}
	q.Goal = expr.And(q.given, q.Goal)
	const mostNodes = 50_000
	s, nodes := &search{Finder: f, Question: q}, 0
	for range q.Goal.Reachable() {
		if nodes++; nodes > mostNodes {
			s.gap = "the question is too large"
			break
		}
	}
	s.tooLarge, s.cost = nodes > mostNodes, 2*nodes
	return s
}

// Glance takes only the first step of Find, for a witness that would merely be nice to have.
func (f *Finder) Glance(q Question) Answer {
	if f.obstacle(q) != "" {
		return Answer{}
	}
	return Answer{Witness: f.newSearch(q).glance()}
}

func (s *search) glance() *Witness {
	if w := s.lightly(s.improvise); w != nil {
		return w
	}
	return s.try(plan{}, glanceWork)
}

// Find takes steps of rising cost.
func (f *Finder) Find(q Question) Answer {
	if why := f.obstacle(q); why != "" {
		return Answer{Why: why}
	}
	s := f.newSearch(q)
	if w := s.glance(); w != nil {
		return Answer{Witness: w}
	}
	if !s.maySolve() || s.tooLarge {
		return Answer{Why: s.shortfall()}
	}
	crowded := len(crowdsOf(s.Goal)) > 0
	if crowded {
		if w := s.recall(); w != nil {
			return Answer{Witness: w}
		}
	}
	if !q.Partial {
		if proof := f.refute(f.knowable, q.variables, s.Goal); proof.Proved {
			return proof
		}
	}
	plans := []plan{{bulk: true}, {spare: 1}, {wide: true}, {spare: 1, bulk: true}, {spare: 2}, {spare: 3}}
	if q.Brief {
		plans = plans[:3]
	}
	for _, p := range plans {
		work := earnestWork
		if p.bulk && !crowded {
			continue
		} else if p.bulk {
			work = bulkWork
		}
		if w := s.try(p, work); w != nil {
			return Answer{Witness: w}
		}
	}
	return Answer{Why: s.shortfall()}
}

func (f *Finder) obstacle(q Question) string {
	for _, v := range q.variables {
		switch class := v.Type.Class; {
		case class == nil || v.Optional:
		case len(class.Concrete) == 0:
			return fmt.Sprintf("%v has no concrete class", class)
		case !slices.ContainsFunc(class.Concrete, func(c *meta.Class) bool { return f.unknowable[c] == "" }):
			return f.unknowable[class.Concrete[0]]
		case !slices.ContainsFunc(class.Concrete, f.facts.IsAlive):
			return fmt.Sprintf("the invariants and multiplicities leave %v no instance", class)
		}
	}
	return ""
}

// A search is the work on one question.
type search struct {
	*Finder
	Question
	tried    [][]*meta.Class
	searched int    // the most objects among which SAT found that there is none
	blocked  string // why some class got no place
	tooLarge bool
	cost     int    // of going through the goal
	gap      string // why a scene was left open
}

func (s *search) try(p plan, work int) *Witness {
	if !s.maySolve() || s.tooLarge {
		return nil
	}
	s.Work -= s.cost
	scene := s.scene(p)
	if scene.Room == 0 && !p.wide && slices.ContainsFunc(s.tried, func(cast []*meta.Class) bool { return slices.Equal(cast, scene.Cast) }) {
		return nil
	}
	s.tried = append(s.tried, scene.Cast)
	switch staging := s.inquiry.Stage(scene, min(work*s.Effort, max(s.Work, glanceWork/3))); {
	case staging.Verdict == ground.Refuted:
		s.searched = max(s.searched, len(scene.Cast))
	case staging.Verdict != ground.Found:
		s.gap = fmt.Sprintf("the search among %s takes too long", diag.Count(len(scene.Cast), "object"))
	default:
		if d := s.draft(staging, len(staging.Gaps) > 0); d != nil {
			return d.finish()
		}
		if s.gap = "what the solver proposed did not stand the test"; len(staging.Gaps) > 0 {
			s.gap = "the solver does not cover " + staging.Gaps[0].What
		}
	}
	return nil
}

func (s *search) shortfall() string {
	switch {
	case !s.maySolve():
		return OutOfWork().Why
	case s.blocked != "":
		return s.blocked
	case s.gap != "":
		return s.gap
	}
	for _, crowd := range crowdsOf(s.Goal) {
		if crowd.size > mostInBulk {
			return fmt.Sprintf("it may take a collection of more than %d", mostInBulk)
		}
	}
	return fmt.Sprintf("no example was found among %s, and no proof for more", diag.Count(s.searched, "object"))
}
