package validate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// invariants checks the invariants of a Spec.
type invariants struct {
	env     *eval.Env
	all     []invariant
	visited int // by the explanations of the report under way
	done    <-chan struct{}
}

type invariant struct {
	*core.Invariant
	self *eval.Value
	code eval.Code // nil until it first has an object to run on
	// A global invariant does not read self, so one object answers for all.
	global bool
}

func newInvariants(spec *core.Spec) *invariants {
	in := &invariants{all: make([]invariant, len(spec.Invariants))}
	for i, inv := range spec.Invariants {
		in.all[i].Invariant = inv
	}
	if len(in.all) > 0 {
		in.env = eval.NewEnv(spec)
	}
	return in
}

// holdsFor evaluates an invariant. If it is undecided it does not hold, and env.Err says why.
func (in *invariants) holdsFor(inv *invariant, o model.Object) bool {
	if inv.code == nil {
		inv.self, inv.code, inv.global = in.env.Cell(inv.Self), in.env.Compile(inv.Body), !in.env.Mentions(inv.Body, inv.Self)
	}
	if in.env.Release(); in.done != nil {
		in.env.Until(in.done)
	}
	*inv.self = eval.ObjectValue(o)
	return inv.code().IsTrue() && in.env.Err() == nil
}

// hold reports whether every invariant is true of every object.
func (in *invariants) hold(m *model.Model) bool {
	if in.env == nil {
		return true
	}
	in.env.Frozen(m)
	for i := range in.all {
		inv := &in.all[i]
		for _, class := range core.Instantiable(inv.Context) {
			for _, o := range m.Extent(class) {
				if !in.holdsFor(inv, o) {
					return false
				}
				if inv.global {
					break
				}
			}
		}
	}
	return true
}

// check adds to the report, for the objects that it includes, the violations and the counts of
// Invariants and Checks.
func (in *invariants) check(m *model.Model, report *Report) {
	if in.env == nil {
		return
	}
	in.env.Frozen(m)
	in.visited, in.done = 0, report.scope.Done
	defer func() { in.done = nil }()
	before := len(report.Violations)
	var undecided []Violation
	for i := range in.all {
		if v := in.checkOne(&in.all[i], m, report); v != nil {
			undecided = append(undecided, *v)
		}
	}
	slices.SortStableFunc(report.Violations[before:], func(a, b Violation) int { return int(a.Object - b.Object) })
	for _, v := range undecided { // last, so that they never crowd out what is known to be wrong
		report.add(func() Violation { return v })
	}
}

// checkOne reports what one invariant finds wrong. It returns one violation for all the objects
// for which it is undecided, if there are any.
func (in *invariants) checkOne(inv *invariant, m *model.Model, report *Report) (undecided *Violation) {
	var objects []model.Object
	for _, class := range core.Instantiable(inv.Context) {
		objects = append(objects, m.Extent(class)...)
	}
	objects = slices.DeleteFunc(objects, func(o model.Object) bool { return !report.includes(o) })
	if len(objects) == 0 {
		return nil
	}
	report.Invariants++
	report.Checks += len(objects)
	others := -1
	for i, o := range objects {
		switch holds := in.holdsFor(inv, o); {
		case holds:
		case in.env.Err() == nil:
			report.add(func() Violation { return in.violation(inv, o, len(objects)) })
		case undecided == nil:
			undecided = undecidedViolation(inv.Invariant, o, in.env.Err())
			fallthrough
		default:
			others++
		}
		if in.env.Exhausted() && undecided != nil || inv.global { // each further object could take as long
			others += len(objects) - i - 1
			break
		}
	}
	if undecided != nil && others > 0 {
		undecided.Notes = append(undecided.Notes, diag.Note{Message: fmt.Sprintf("it is undecided for %d more of the %d instances of %s", others, len(objects), inv.Context)})
	}
	return undecided
}

func undecidedViolation(inv *core.Invariant, o model.Object, err error) *Violation {
	why := new(diag.Diagnostic)
	errors.As(err, &why)
	return &Violation{
		Code: why.Code, Object: o, Invariant: inv, Undecided: true, Message: "cannot be checked against " + inv.String(),
		Notes: []diag.Note{{Pos: inv.Pos, Message: "the invariant"}, {Pos: why.Pos, Message: why.Message}},
	}
}

func (in *invariants) violation(inv *invariant, o model.Object, instances int) Violation {
	v := Violation{Code: "ocl/violated", Object: o, Invariant: inv.Invariant, Message: "violates " + inv.String()}
	x := newExplainer(in.env, &in.visited)
	switch x.value(inv.Body).Kind() {
	case eval.Null:
		v.Code, v.Message = "ocl/null", v.Message+", which is null rather than true"
	case eval.Invalid:
		v.Code, v.Message = "ocl/invalid", v.Message+", which is invalid rather than true"
	}
	if inv.Message != nil {
		v.Message += x.authorsMessage(inv.Message)
	}
	x.explain(inv.Body, true)
	v.Notes = x.notes
	if inv.global && instances > 1 {
		v.Notes = append(v.Notes, diag.Note{Message: fmt.Sprintf("it does not depend on self, so it fails alike for all %d instances of %s", instances, inv.Context)})
	}
	in.env.Release()
	return v
}
