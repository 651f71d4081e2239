package scenario

import (
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite"
	"github.com/modelsmith-dev/modelsmith/internal/scenario/play"
)

// A naive explorer copies whole models, knows no symmetry, and decides by fixed points.
type naive struct {
	*play.Script
	m     *rewrite.Machine
	known map[string]*point
	order []*point
}

type point struct {
	model *model.Model
	control
	depth   int
	next    []*point
	byRule  bool
	stuck   bool        // the schedule goes round and applies nothing
	verdict play.Status // of the scenario, if it ends here
}

type control struct {
	node, phase, count int
	atInput            bool
	mark               model.Object
}

func describe(m *model.Model, order []model.Object, mark model.Object) string {
	text := []byte{byte(slices.Index(order, mark))}
	for _, o := range order {
		for _, f := range m.Class(o).Features {
			start := len(text)
			for _, cell := range m.Values(o, f) {
				if f.Target != nil {
					text = append(text, byte(slices.Index(order, model.Object(cell))))
				} else if cell != 0 {
					text = append(text, 'y')
				}
			}
			slices.Sort(text[start:])
			text = append(text, ';')
		}
	}
	return string(text)
}

// canonical is the least description under any order of the objects.
func canonical(m *model.Model) (least string) {
	objects := slices.SortedStableFunc(m.Objects(), func(a, b model.Object) int { return m.ClassID(a) - m.ClassID(b) })
	var permute func(n int)
	permute = func(n int) {
		if n == len(objects) {
			if text := describe(m, objects, model.None); least == "" || text < least {
				least = text
			}
		}
		for i := n; i < len(objects) && m.Class(objects[i]) == m.Class(objects[n]); i++ {
			objects[n], objects[i] = objects[i], objects[n]
			permute(n + 1)
			objects[n], objects[i] = objects[i], objects[n]
		}
	}
	permute(0)
	return least
}

func (n *naive) at(m *model.Model, c control, depth int) *point {
	key := fmt.Sprint(describe(m, slices.Collect(m.Objects()), c.mark), c.node, c.phase, c.count, c.atInput, c.mark != model.None)
	if n.known[key] == nil {
		n.known[key] = &point{model: model.New(m.Meta), control: c, depth: depth}
		n.known[key].model.CopyFrom(m)
		n.order = append(n.order, n.known[key])
	}
	return n.known[key]
}

func (n *naive) load(p *point) *rewrite.Machine {
	n.m.Model.CopyFrom(p.model)
	n.m.Reset()
	return n.m
}

func (n *naive) step(p *point, c control, choice rewrite.Choice) {
	if m := n.load(p); choice.Rule != nil {
		m.Apply(choice.Rule, choice.Match)
	}
	p.next = append(p.next, n.at(n.m.Model, c, p.depth+1))
}

func (n *naive) matches(p *point, r *rewrite.Rule) (all []rewrite.Choice) {
	n.load(p).All(r.Left, func(match []model.Object) bool {
		all = append(all, rewrite.Choice{Rule: r, Match: slices.Clone(match)})
		return true
	})
	return all
}

// close expands the points from an index on, and all that they lead to.
func (n *naive) close(from int) {
	for i := from; i < len(n.order); i++ {
		p, c := n.order[i], n.order[i].control
		for tries := 0; !c.atInput && c.node != rewrite.End && !p.byRule && !p.stuck; tries++ {
			node := n.Language.Nodes[c.node]
			for _, r := range node.Rules {
				all := n.matches(p, r)
				if !node.AnyMatch {
					all = all[:min(1, len(all))]
				}
				for _, choice := range all {
					c.node, c.atInput, p.byRule = node.Then.To, node.Then.Input, true
					n.step(p, c, choice)
				}
			}
			c.node, c.atInput, p.stuck = node.Else.To, node.Else.Input, tries > 10
		}
		if !p.byRule && !p.stuck {
			n.inputPoint(p, c)
		}
	}
}

func (n *naive) inputPoint(p *point, c control) {
	if !c.atInput {
		c.node = 0
	}
	if c.atInput = false; n.Environment == nil {
		n.phases(p, c)
		return
	}
	if n.step(p, c, rewrite.Choice{}); c.count == n.Environment.Most {
		return
	} else if n.Environment.Most != play.Unlimited {
		c.count++
	}
	for _, input := range n.Environment.Inputs {
		for _, choice := range n.matches(p, input.Event) {
			n.step(p, c, choice)
		}
	}
}

// phases is for scenarios whose every wait has a time-out, so that quiescence changes no status.
func (n *naive) phases(p *point, c control) {
	for {
		phase := n.Phases[c.phase]
		if phase.Kind == play.Event {
			all := n.matches(p, phase.Event)
			if c.phase++; !phase.AnyMatch {
				all = all[:1]
			}
			for _, choice := range all {
				n.step(p, c, choice)
			}
			return
		}
		holds := n.load(p).Holds(phase.Pattern)
		if c.count++; c.count == phase.Steps || !holds && phase.Steps == 0 {
			p.verdict = play.Failed
			return
		} else if holds {
			c.phase, c.count = c.phase+1, 0
		}
		if c.phase == len(n.Phases) {
			p.verdict = play.Passed
			return
		} else if !holds || !n.Phases[c.phase].Immediate {
			n.step(p, c, rewrite.Choice{})
			return
		}
	}
}

// endless returns the points from which a run can stay for ever among those that pass a test.
func endless(points []*point, test func(*point) bool) map[*point]bool {
	in := map[*point]bool{}
	for _, p := range points {
		in[p] = test(p)
	}
	for changed := true; changed; {
		changed = false
		for _, p := range points {
			if in[p] && !slices.ContainsFunc(p.next, func(q *point) bool { return in[q] }) {
				in[p], changed = false, true
			}
		}
	}
	return in
}

func (n *naive) hasLivelock() bool {
	spinning := endless(n.order, func(p *point) bool { return p.byRule })
	return slices.ContainsFunc(n.order, func(p *point) bool { return p.stuck || spinning[p] })
}

// starves is for a claim whose goal shares the first label of its trigger.
func (n *naive) starves() bool {
	var owing []*point
	plain := len(n.order)
	for _, p := range n.order[:plain] {
		for _, choice := range n.matches(p, &rewrite.Rule{Left: n.Claim.Trigger.Pattern}) {
			c := p.control
			c.mark = choice.Match[0]
			owing = append(owing, n.at(p.model, c, 0))
		}
	}
	n.close(plain)
	unmet := endless(n.order[plain:], func(p *point) bool {
		if n.Claim.Goal.Pattern == nil {
			return p.model.Exists(p.mark)
		}
		return !n.load(p).Holds(n.Claim.Goal.Pattern, p.mark)
	})
	return slices.ContainsFunc(owing, func(p *point) bool { return unmet[p] })
}

func exploreNaively(s *play.Script, start play.Start) *naive {
	n := &naive{Script: s, m: s.Language.NewMachine(model.New(start.Model.Meta), start.Names), known: map[string]*point{}}
	n.at(start.Model, control{}, 0)
	n.close(0)
	return n
}

// first returns the nearest point that passes a test, or nil.
func (n *naive) first(test func(*point) bool) *point {
	if at := slices.IndexFunc(n.order, test); at >= 0 {
		return n.order[at]
	}
	return nil
}
