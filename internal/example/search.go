package example

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/mtest"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// A search is an example that is ready to run. It puts its question in two equivalent ways.
type search struct {
	*example
	spec    *core.Spec
	options mtest.Options
	seed    *sketch.Binding
	bounds  mtest.Resolved
	ocl     string
	// planted starts from the values of the seed, which is quick. In stated they are conditions, so that
	// a conflict can name the few that matter.
	planted, stated solve.Problem
}

func (s *search) asking(seed *model.Model, conditions []*core.Invariant) solve.Problem {
	const attempts = 10
	p := solve.Problem{Spec: s.spec, Bounds: s.bounds.Bounds, Attempts: attempts, Timeout: s.options.Timeout, NoRemedies: true}
	if p.Bounds.Where, p.Bounds.OpenSeed = conditions, true; seed.Size() > 0 {
		p.Bounds.Seed = seed
	}
	return p
}

func (s *search) run(ctx context.Context) *mtest.Result {
	size := s.bounds.Size
	if size == nil {
		size = s.defaultSize()
	}
	found, err := s.find(ctx, size)
	result := &mtest.Result{OCL: s.ocl}
	if none, ok := errors.AsType[*solve.NoModel](err); ok && s.negative {
		result.Summary, result.Caveat = "no model "+none.Scope+s.vacuity(size), true
	} else if ok {
		s.explain(ctx, result, size)
	} else if open, ok := errors.AsType[*solve.Undecided](err); ok {
		s.admit(result, open)
	} else if err == nil {
		solve.Strip(ctx, s.planted, found.Model)
		s.show(result, found)
	}
	return result
}

// within returns any model for a positive example, and the smallest for a negative one.
func (s *search) within(ctx context.Context, p solve.Problem) (*solve.Found, error) {
	if s.negative {
		return solve.Find(ctx, p, s.options.Seed)
	}
	m, err := solve.Any(ctx, p, s.options.Seed)
	return &solve.Found{Model: m}, err
}

// find lets a default size limit only the proof: a larger model counts too, if construction comes upon one.
func (s *search) find(ctx context.Context, size *count.Range) (*solve.Found, error) {
	p := s.planted
	p.Bounds.Size, p.VerdictOnly = size, true
	found, err := s.within(ctx, p)
	none, refuted := errors.AsType[*solve.NoModel](err)
	if err == nil || s.bounds.Size != nil || refuted && none.AnySize || ctx.Err() != nil {
		return found, err
	}
	const attempts = 2
	p.Bounds.Size, p.Attempts = nil, attempts
	larger := solve.Try(ctx, p, s.options.Seed)
	if larger == nil {
		return nil, err
	} else if !s.negative {
		return &solve.Found{Model: larger}, nil
	}
	p.Bounds.Size, p.Attempts = &count.Range{Min: 1, Max: larger.Size()}, s.planted.Attempts
	if refuted {
		p.Bounds.Size.Min = size.Max + 1
	}
	if found, err = solve.Find(ctx, p, s.options.Seed); err != nil {
		found = &solve.Found{Model: larger, Open: p.Bounds.Size.Min}
	}
	return found, nil
}

// vacuity warns of a negative example that would pass whatever it said, as far as counting can tell.
func (s *search) vacuity(size *count.Range) string {
	bounds := s.bounds.Bounds
	bounds.Size = size
	if _, impossible := count.Read(s.spec, bounds).NewScale().Weigh(bounds); impossible {
		return "; but these bounds allow no valid model at all"
	}
	return ""
}

func (s *search) show(result *mtest.Result, found *solve.Found) {
	m := found.Model
	result.Model = &mtest.Model{Model: m, Names: sketch.Names(m, s.seed.Names()), Given: s.seed.Sources, Found: true}
	result.Summary = "found a model of " + diag.Count(m.Size(), "object")
	if !s.negative {
		return
	}
	result.Status, result.Summary = mtest.Failed, "found a counterexample of "+diag.Count(m.Size(), "object")
	if found.Open == 0 {
		result.Summary += ", and the bounds allow none smaller"
	} else {
		result.Summary += fmt.Sprintf("; there may be a smaller one, since size %d was left undecided", found.Open)
	}
}

// explain names what keeps a positive example from having a model.
func (s *search) explain(ctx context.Context, result *mtest.Result, size *count.Range) {
	result.Status, result.Summary = mtest.Failed, "no model exists"
	for _, p := range []solve.Problem{s.stated, s.planted} {
		p.Bounds.Size = size
		none, ok := errors.AsType[*solve.NoModel](solve.Refute(ctx, p))
		if !ok {
			continue
		}
		result.Summary = none.Error() + ", because these cannot all hold:"
		if len(none.Conflict) == 1 {
			result.Summary = none.Error() + ", because this cannot hold:"
		}
		for _, r := range none.Conflict {
			result.Notes = append(result.Notes, s.note(r, p.Bounds))
		}
		slices.SortStableFunc(result.Notes, func(a, b diag.Note) int { return s.rank(a.Pos) - s.rank(b.Pos) })
		return
	}
}

// rank puts what the example says first, in its order, and then what the metamodel says.
func (s *search) rank(pos diag.Pos) int {
	if pos.Source == s.pos.Source {
		return pos.Start
	}
	return len(s.pos.Source.Text)
}

// note words a reason in the terms of the .mtest file.
func (s *search) note(r count.Reason, bounds count.Bounds) diag.Note {
	sentence := solve.Sentence(r, bounds)
	pos, written := s.bounds.Places[r]
	switch {
	case r == count.SeedReason:
		return diag.Note{Pos: s.seed.Sources[1].Name.Pos, Message: "the seed has " + s.seedNames()}
	case r.Bound == "":
		return diag.Note{Pos: r.Pos(), Message: sentence}
	case r.Invariant != nil:
		return diag.Note{Pos: r.Invariant.Pos, Message: r.Invariant.Name}
	case written:
		return diag.Note{Pos: pos, Message: strings.TrimSuffix(sentence, " ("+r.String()+")")}
	case bounds.Size != nil && r == count.SizeReason(*bounds.Size):
		return diag.Note{Message: fmt.Sprintf("the model has at most %d objects (the default bound for this example)", bounds.Size.Max)}
	}
	return diag.Note{Message: s.seedWords().Replace(sentence)}
}

// seedWords puts the seed's names into what the search says of a partial model.
func (s *search) seedWords() *strings.Replacer {
	return namer(s.seed, count.SeedReason.Bound, "the seed")
}

func (s *search) seedNames() string {
	const most = 6
	names := s.seed.Names()[1:]
	for o := range s.seed.Model.Objects() {
		if class := s.seed.Model.Class(o); len(class.Concrete) == 0 {
			return fmt.Sprintf("%s, whose class %v is abstract with no concrete subclass", names[o-1], class)
		}
	}
	if len(names) > most {
		names = append(names[:most-1], fmt.Sprintf("%d more objects", len(names)-most+1))
	}
	return diag.Series(names, "and")
}

func (s *search) admit(result *mtest.Result, open *solve.Undecided) {
	const most = 5
	result.Status, result.Summary = mtest.Undecided, open.Error()
	slices.SortStableFunc(open.Blockers, func(a, b solve.Blocker) int { return min(len(b.Limitation), 1) - min(len(a.Limitation), 1) })
	for _, b := range open.Blockers[:min(len(open.Blockers), most)] {
		note := s.note(b.Reason, s.planted.Bounds)
		if note.Message = "in the way: " + note.Message; b.Attempts > 0 {
			note.Message += fmt.Sprintf(" (in %d of %s)", b.Attempts, diag.Count(open.Attempts, "attempt"))
		}
		result.Notes = append(result.Notes, note)
	}
	if s.negative && open.NoneUpTo > 0 {
		result.Notef(diag.Pos{}, `if that is enough, say so with "bounds at most %d objects"`, open.NoneUpTo)
	}
}
