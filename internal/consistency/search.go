package consistency

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/umlp"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// mostTypings is the number of ways to choose the classes that are tried one by one.
const mostTypings = 256

// decideConstraints goes on from the verdict on the structure, which is Consistent or Undecided.
func (t *trial) decideConstraints(structure Verdict) Verdict {
	if structure == Consistent {
		if verdict := t.judge(); verdict != Undecided {
			return verdict
		}
	}
	typings := 1
	for _, domain := range t.domains {
		typings = min(typings*max(1, len(domain)), mostTypings+1)
	}
	if typings > 1 && typings <= mostTypings {
		return t.tryTypings(typings)
	} else if typings > 1 && structure == Consistent && t.tryTyping(t.witnessDomains()) == Consistent {
		return Consistent
	}
	t.faults, t.clashes = 0, nil
	return t.search()
}

func (t *trial) witnessDomains() [][]*kind {
	domains := make([][]*kind, len(t.objects))
	for o := range domains {
		if class := t.Class(t.witness.Objects[o].Type.Text); class != nil {
			domains[o] = []*kind{t.kind(class)}
		}
	}
	return domains
}

func (t *trial) tryTypings(typings int) Verdict {
	const mostOpen = 3
	open := 0
	for i := 0; i < typings && open < mostOpen; i++ {
		domains, rest := slices.Clone(t.domains), i
		for o, domain := range domains {
			if len(domain) > 1 {
				domains[o], rest = domain[rest%len(domain):][:1], rest/len(domain)
			}
		}
		if verdict := t.tryTyping(domains); verdict == Consistent {
			return Consistent
		} else if verdict == Undecided {
			open++
		}
	}
	if open > 0 {
		return Undecided
	}
	if len(t.clashes) > 0 {
		noted(t.clashes[0], diag.Pos{}, "the other %s of classes fail too", diag.Count(typings-1, "choice"))
	}
	return Inconsistent
}

// tryTyping decides for one class for each object. The trial keeps the first clashes that it yields.
func (t *trial) tryTyping(domains [][]*kind) Verdict {
	sub := &trial{Pair: t.Pair, ctx: t.ctx, keys: t.keys, explain: t.explain && t.faults == 0, budget: t.budget, domains: domains}
	verdict := Inconsistent
	if sub.excused = slices.Clone(t.excused); sub.propagate() {
		if verdict = sub.decideStructure(); verdict != Inconsistent {
			verdict = sub.decideConstraints(verdict)
		}
	}
	switch {
	case verdict == Consistent:
		t.witness, t.needs = sub.witness, sub.needs
	case verdict == Undecided:
		t.limit = sub.limit
	case t.faults == 0:
		t.faults, t.clashes = sub.faults, sub.clashes
	}
	return verdict
}

// search puts the question to package solve. The problem allows all that the configuration does, so
// its "none" is a proof; its model may use more, and is a witness only if it passes as one.
func (t *trial) search() Verdict {
	problem, seed, ok := t.problem()
	if !ok || t.stopped() {
		return Undecided
	}
	m, err := solve.Any(t.ctx, problem, 1)
	if none, refuted := errors.AsType[*solve.NoModel](err); refuted {
		t.clash(func() *diag.Diagnostic { return t.describeNone(none, problem.Bounds, seed) })
		return Inconsistent
	} else if open, undecided := errors.AsType[*solve.Undecided](err); undecided && len(open.Blockers) > 0 {
		t.limit = fmt.Sprintf("no witness was found, and none is ruled out; in the way was %v", open.Blockers[0].Reason)
	}
	if err == nil && t.adopt(m, seed) {
		return t.judge()
	}
	return Undecided
}

func (t *trial) problem() (p solve.Problem, seed *sketch.Binding, ok bool) {
	p = solve.Problem{Spec: t.spec, Attempts: 2, Timeout: t.Timeout, VerdictOnly: !t.explain, NoRemedies: true}
	if t.explain {
		p.Attempts = 10
	}
	objects := make([]*sketch.Object, len(t.objects))
	for o, domain := range t.domains {
		objects[o] = &sketch.Object{Name: t.objects[o].Name, Slots: t.objects[o].Slots}
		if len(domain) > 0 {
			at := slices.IndexFunc(domain[0].Ancestors, func(c *meta.Class) bool { return t.must(int32(o), c) })
			objects[o].Type = notation.Name{Text: t.TypeName(domain[0].Ancestors[at])}
			p.Bounds.OpenSeed = p.Bounds.OpenSeed || len(domain) > 1
		}
	}
	seed, lacks := t.bind(objects)
	if lacks != "" && !p.Bounds.OpenSeed || seed.Model.Size() == 0 && !t.keys.Has(semantics.Objects) {
		return p, nil, false
	}
	p.Bounds.RootClasses, p.Bounds.Roots = []*meta.Class{t.mm.Object}, &count.Range{Min: 1, Max: meta.Unbounded}
	if n := seed.Model.Size(); n > 0 {
		p.Bounds.Seed = seed.Model
		if !t.keys.Has(semantics.Objects) {
			p.Bounds.Size = &count.Range{Min: n, Max: n}
		}
	}
	p.Bounds.Where = t.closures(seed)
	return p, seed, true
}

// closures say that the slots which OCL reads hold no more than is shown, where the configuration says so.
func (t *trial) closures(seed *sketch.Binding) (all []*core.Invariant) {
	m, names := seed.Model, make([]string, seed.Model.End())
	for o := range names {
		names[o] = "_" + strconv.Itoa(o)
	}
	subject := t.spec.Naming(m, names)
	for o := range m.Objects() {
		shown := &t.objects[t.index[seed.Sources[o].Name.Text]]
		for _, f := range m.Class(o).Features {
			n := m.Len(o, f)
			switch {
			case !t.isRead[f] && (f.Inverse == nil || !t.isRead[f.Inverse]), f.Derived, n >= max(1, f.Upper):
				continue
			case f.Target != nil:
				if n = max(n, len(t.partnersAt(shown, f))); t.keys.Has(semantics.Links) {
					continue
				}
			case !t.settles(shown, f):
				continue
			case f.HasDefault:
				m.Add(o, f, f.Default)
				continue
			}
			text := fmt.Sprintf("%s.%s->size() <= %d", names[o], syntax.QuoteName(f.Name), n)
			if body, err := subject.Rule(&diag.Source{Text: text}); err == nil {
				all = append(all, &core.Invariant{
					Name: fmt.Sprintf("%v shows all of its %s", shown, f.Drawn().Name), Pos: shown.Name.Pos,
					Context: t.mm.Object, Self: &core.Var{Type: core.ClassType(t.mm.Object)}, Body: body,
				})
			}
		}
	}
	return all
}

// partnersAt returns all that the diagram may give an object for a reference.
func (t *trial) partnersAt(o *object, f *meta.Feature) []arc {
	if drawn := f.Drawn(); drawn.Navigable {
		return withRole(o.out, t.role(drawn.Name))
	}
	return slices.DeleteFunc(slices.Clone(withRole(o.in, t.role(f.Opposite.Drawn().Name))), func(a arc) bool { return !t.may(a.other, f.Target) })
}

// adopt takes from a model what the configuration leaves open.
func (t *trial) adopt(m *model.Model, seed *sketch.Binding) bool {
	kinds := make([]*kind, len(t.objects))
	sources, places := make([]model.Object, len(t.objects)), make([]int32, m.End())
	for o := range m.Objects() {
		if places[o] = int32(len(kinds)); o < seed.Model.End() {
			places[o] = t.index[seed.Sources[o].Name.Text]
		} else {
			kinds, sources = append(kinds, nil), append(sources, model.None)
		}
		kinds[places[o]], sources[places[o]] = t.kind(m.Class(o)), o
	}
	w := t.newWorld(kinds)
	for o := range m.Objects() {
		for _, f := range m.Class(o).Features {
			if w == nil || w.slots == nil || f.Target == nil || f.Derived || !f.Drawn().Navigable {
				continue
			}
			for _, partner := range m.Values(o, f) {
				w.fill(places[o], t.role(f.Drawn().Name), places[partner])
			}
		}
	}
	return w != nil && t.accept(w, func(o int32, f *meta.Feature) (values []sketch.Value) {
		for _, cell := range m.Values(sources[o], f) {
			values = append(values, umlp.ValueOf(f.Data, m.Spell(f.Data, cell)))
		}
		return values
	})
}

func (t *trial) describeNone(none *solve.NoModel, bounds count.Bounds, seed *sketch.Binding) *diag.Diagnostic {
	d := diag.New(t.diagram.Name.Pos, "consistent/conflict", "the diagram cannot be completed, because these cannot all hold")
	if seed.Model.Size() > 0 {
		d.Pos = seed.Sources[1].Name.Pos
	}
	for _, r := range none.Conflict {
		switch {
		case r.Bound == "":
			noted(d, r.Pos(), "%s", solve.Sentence(r, bounds))
		case r.Invariant != nil:
			noted(d, r.Invariant.Pos, "%s", r.Invariant.Name)
		case bounds.Size != nil && r == count.SizeReason(*bounds.Size):
			noted(d, diag.Pos{}, "all objects are shown")
		case r == count.SeedReason:
			noted(d, diag.Pos{}, "the shown objects, links and values")
		default:
			noted(d, diag.Pos{}, "%s", strings.ReplaceAll(r.Bound, count.SeedReason.Bound, "the diagram"))
		}
	}
	return d
}
