package consistency

import (
	"errors"
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/umlp"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// mostTypings is the number of ways to choose the classes that are tried one by one.
const mostTypings = 256

// mostToSearch is the size of the largest diagram that is given to package solve.
const mostToSearch = 10_000

// decideConstraints goes on from the verdict on the structure, which is Consistent or Undecided.
func (t *trial) decideConstraints(structure Verdict) Verdict {
	if structure == Consistent {
		if verdict := t.judge(); verdict != Undecided {
			return verdict
		}
	}
	if t.faults, t.clashes = 0, nil; t.refuteByWhatIsShown() {
		return Inconsistent
	} else if size := len(t.objects); size > mostToSearch || !t.explain && t.Timeout == 0 && size > mostToSearch/10 {
		t.limit += fmt.Sprintf("; the search for another is limited to diagrams of %d objects", mostToSearch)
		return Undecided
	} else if structure == Consistent && len(t.witness.Objects) <= mostToSearch && t.mendValues() {
		return Consistent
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

// mendValues keeps the objects and links of the witness, and looks for better values where they are open.
func (t *trial) mendValues() bool {
	objects := make([]*sketch.Object, len(t.witness.Objects))
	for i, o := range t.witness.Objects {
		slots := slices.DeleteFunc(slices.Clone(o.Slots), func(slot *sketch.Slot) bool { return slot.Nature == sketch.Attribute })
		if i < len(t.objects) {
			slots = append(slots, t.objects[i].attributes...)
		}
		objects[i] = &sketch.Object{Name: o.Name, Type: o.Type, Slots: slots}
	}
	seed, lacks := t.bind(objects)
	if lacks != "" {
		return false
	}
	problem := t.problemOf(seed, true)
	problem.Bounds.Where = t.closures(seed, func(o model.Object, f *meta.Feature) (int, bool) { return seed.Model.Len(o, f), true })
	m := solve.Try(t.ctx, problem, 1)
	return m != nil && t.accept(t.world, valuesOf(m, func(o int32) model.Object { return seed.Object(objects[o].Name.Text) })) && t.judge() == Consistent
}

func valuesOf(m *model.Model, source func(o int32) model.Object) supply {
	return func(o int32, f *meta.Feature) (values []sketch.Value) {
		for _, cell := range m.Values(source(o), f) {
			values = append(values, umlp.ValueOf(f.Data, m.Spell(f.Data, cell)))
		}
		return values
	}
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
		note(t.clashes[0], diag.Pos{}, "the other %s of classes fail too", diag.Count(typings-1, "choice"))
	}
	return Inconsistent
}

// tryTyping decides for one class for each object. The trial keeps the first clashes that it yields.
func (t *trial) tryTyping(domains [][]*kind) Verdict {
	sub, verdict := t.branch(), Inconsistent
	if sub.domains, sub.explain = domains, t.explain && t.faults == 0; sub.propagate() {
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
	if err == nil && t.explain && problem.Bounds.Size == nil {
		problem.Bounds.Size = &count.Range{Min: 1, Max: m.Size()}
		if smallest, err := solve.Find(t.ctx, problem, 1); err == nil {
			m = smallest.Model
		}
	}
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

// adopt takes from a model what the configuration leaves open.
func (t *trial) adopt(m *model.Model, seed *sketch.Binding) bool {
	next, size := int32(len(t.objects)), len(t.objects)+m.Size()-seed.Model.Size()
	kinds, sources, places := make([]*kind, size), make([]model.Object, size), make([]int32, m.End())
	for o := range m.Objects() {
		if o < seed.Model.End() {
			places[o] = t.index[seed.Sources[o].Name.Text]
		} else {
			places[o], next = next, next+1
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
	return w != nil && t.accept(w, valuesOf(m, func(o int32) model.Object { return sources[o] }))
}
