package witness

import (
	"slices"
	"strconv"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// Among more objects than these, tidying does not go into every detail.
const fewObjects = 12

// tidy takes away all that the outcome does not need, and makes the values plain.
func (d *draft) tidy() {
	for i, v := range d.variables {
		if isChange := d.stubbed && i > len(d.operation.Params); isChange && v.Optional && len(d.arguments[i]) > 0 {
			d.attempt(func() { d.arguments[i] = nil })
		}
	}
	d.dropObjects()
	features := d.features()
	for _, f := range features {
		d.dropValues(f)
	}
	for _, f := range features {
		if d.m.Size() <= fewObjects {
			d.dropValues(f) // a later value may have needed it
		}
	}
	for i, v := range d.variables {
		for j := len(d.arguments[i]) - 1; j > 0 && v.Type.IsCollection(); j-- {
			d.attempt(func() { d.arguments[i] = slices.Delete(slices.Clone(d.arguments[i]), j, j+1) })
		}
	}
	d.dropObjects()
	slots := d.slots(features)
	for range 2 { // one value may hold another back
		slots = d.simplify(slots)
	}
	d.simplifyJointly(slots)
}

// simplifyJointly is for a few odd values that can only change together.
func (d *draft) simplifyJointly(slots []slot) {
	const mostSlots, mostCandidates = 3, 5
	slots = slices.DeleteFunc(slots, func(s slot) bool {
		return len(s.candidates) == 0 || slices.ContainsFunc(s.candidates, func(v eval.Value) bool { return eval.Equal(v, d.held(s)) })
	})
	combinations := 1
	for range slots {
		combinations *= mostCandidates
	}
	for n := 0; n < combinations && len(slots) > 1 && len(slots) <= mostSlots; n++ {
		if d.attempt(func() {
			for i, rest := 0, n; i < len(slots); i, rest = i+1, rest/mostCandidates {
				d.assign(slots[i], slots[i].candidates[rest%mostCandidates%len(slots[i].candidates)])
			}
		}) {
			return
		}
	}
}

func (d *draft) features() (features []*meta.Feature) {
	for o := range d.m.Objects() {
		for _, f := range d.m.Class(o).Features {
			if d.m.Len(o, f) > 0 && f.Forward() == f && !slices.Contains(features, f) {
				features = append(features, f)
			}
		}
	}
	return features
}

func (d *draft) owners(f *meta.Feature) []model.Object {
	return slices.DeleteFunc(slices.Collect(d.m.Objects()), func(o model.Object) bool { return !d.m.Class(o).Is(f.Owner) })
}

// patience is how many of a large number of like things must be needed before all are taken to be.
const patience = 3

func (d *draft) dropObjects() {
	type likeness struct {
		class *meta.Class
		links int
	}
	needed := map[likeness]int{}
	for _, o := range slices.Backward(slices.Collect(d.m.Objects())) {
		if !d.m.Exists(o) || d.isArgument(o) {
			continue
		}
		like := likeness{class: d.m.Class(o)}
		for _, f := range like.class.Slots {
			if f.Target != nil {
				like.links += d.m.Len(o, f)
			}
		}
		if (needed[like] < patience || d.m.Size() <= fewObjects) && !d.attempt(func() { d.deleteWithDependants(o) }) {
			needed[like]++
		}
	}
}

func (d *draft) isArgument(o model.Object) bool {
	return slices.ContainsFunc(d.arguments, func(values contract.Value) bool {
		return slices.ContainsFunc(values, func(v eval.Value) bool { return v.Object() == o })
	})
}

// deleteWithDependants also deletes the objects that this leaves invalid, since some can only go together.
func (d *draft) deleteWithDependants(o model.Object) {
	for d.m.Delete(o); d.m.Size() <= 2*fewObjects; {
		outcome := d.check(d.m)
		if outcome == nil || len(outcome.Exit) == 0 || d.isArgument(outcome.Exit[0].Object) {
			return
		}
		d.m.Delete(outcome.Exit[0].Object)
	}
}

func (d *draft) dropValues(f *meta.Feature) {
	owners := d.owners(f)
	lower, _ := contract.Bounds(f)
	if lower == 0 && d.attempt(func() {
		for _, o := range owners {
			d.m.Clear(o, f)
		}
	}) {
		return
	}
	for _, o := range owners {
		for i, needed := d.m.Len(o, f)-1, 0; i >= 0 && d.m.Len(o, f) > lower && needed < patience; i-- {
			if !d.attempt(func() { d.m.RemoveAt(o, f, i) }) {
				needed++
			}
		}
	}
}

// A slot is one value of an attribute of an object, or else of a variable.
type slot struct {
	object     model.Object
	feature    *meta.Feature
	variable   int
	index      int
	candidates []eval.Value // the plainest first
}

// slots lists those of one feature together.
func (d *draft) slots(features []*meta.Feature) (all []slot) {
	for _, f := range features {
		if f.Data == nil {
			continue
		}
		shared, number := d.candidates(f.Data, "", false), 0
		for _, o := range d.owners(f) {
			for i := range d.m.Len(o, f) {
				number++
				own := d.suitable(f.Data, eval.StringValue(f.Name+strconv.Itoa(number)))
				all = append(all, slot{object: o, feature: f, index: i, candidates: append(own, shared...)})
			}
		}
	}
	for i, v := range d.variables {
		for j := 0; v.Data != nil && j < len(d.arguments[i]); j++ {
			all = append(all, slot{variable: i, index: j, candidates: d.candidates(v.Data, v.Name, true)})
		}
	}
	return all
}

func (d *draft) held(s slot) eval.Value {
	if s.feature == nil {
		return d.arguments[s.variable][s.index]
	}
	d.simulator.Env.SetModel(d.m)
	return d.simulator.Env.FromCell(s.feature, d.m.Values(s.object, s.feature)[s.index])
}

func (d *draft) assign(s slot, v eval.Value) {
	if s.feature == nil {
		d.arguments[s.variable] = slices.Clone(d.arguments[s.variable])
		d.arguments[s.variable][s.index] = v
		return
	}
	d.simulator.Env.SetModel(d.m)
	cell, _ := d.simulator.Env.ToCell(s.feature, v)
	d.m.RemoveAt(s.object, s.feature, s.index)
	d.m.Add(s.object, s.feature, cell)
	d.m.Move(s.object, s.feature, d.m.Len(s.object, s.feature)-1, s.index)
}

// simplify gives each slot its plainest value, in one go for all of a feature if it can. It returns those
// that did not get their first choice.
func (d *draft) simplify(slots []slot) (left []slot) {
	for len(slots) > 0 {
		n := 1
		for n < len(slots) && slots[0].feature != nil && slots[n].feature == slots[0].feature {
			n++
		}
		group := slots[:n]
		if slots = slots[n:]; d.simplifyTogether(group) > 0 || n == 1 && len(group[0].candidates) > 0 && !eval.Equal(d.held(group[0]), group[0].candidates[0]) {
			left = append(left, group...)
		}
		for i := 0; i < n && n > 1 && (n <= fewObjects || i < patience); i++ {
			d.simplifyTogether(group[i : i+1])
		}
	}
	return left
}

// simplifyTogether returns the rank of the candidate that the slots have in the end.
func (d *draft) simplifyTogether(group []slot) int {
	for rank := range group[0].candidates {
		choice := func(s slot) eval.Value { return s.candidates[min(rank, len(s.candidates)-1)] }
		differs := func(s slot) bool { return len(s.candidates) > 0 && !eval.Equal(d.held(s), choice(s)) }
		if !slices.ContainsFunc(group, differs) || d.attempt(func() {
			for _, s := range group {
				if differs(s) {
					d.assign(s, choice(s))
				}
			}
		}) {
			return rank
		}
	}
	return len(group[0].candidates)
}
