package witness

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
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
		isArgument := func(values contract.Value) bool {
			return slices.ContainsFunc(values, func(v eval.Value) bool { return v.Object() == o })
		}
		if !d.m.Exists(o) || slices.ContainsFunc(d.arguments, isArgument) {
			continue
		}
		like := likeness{class: d.m.Class(o)}
		for _, f := range like.class.Slots {
			if f.Target != nil {
				like.links += d.m.Len(o, f)
			}
		}
		if (needed[like] < patience || d.m.Size() <= fewObjects) && !d.attempt(func() { d.m.Delete(o) }) {
			needed[like]++
		}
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

func (d *draft) gatherConstants() {
	const most = 12
	bodies := []*core.Expr{d.Goal}
	for _, inv := range d.knowable.Invariants {
		if slices.ContainsFunc(inv.Context.Concrete, func(c *meta.Class) bool { return len(d.m.Extent(c)) > 0 }) {
			bodies = append(bodies, inv.Body)
		}
	}
	for _, body := range bodies {
		for e := range body.Reachable() {
			var v eval.Value
			switch value := e.Value.(type) {
			case int64:
				v = eval.IntValue(value)
			case float64:
				v = eval.RealValue(value)
			case string:
				v = eval.StringValue(value)
			}
			isLimit := math.Abs(v.Real()) >= math.MaxInt32
			if e.Op == core.Const && !v.IsUndefined() && !isLimit && len(d.constants) < most && !slices.ContainsFunc(d.constants, func(c eval.Value) bool { return eval.Equal(c, v) }) {
				d.constants = append(d.constants, v)
			}
		}
	}
	slices.SortStableFunc(d.constants, func(a, b eval.Value) int { return cmp.Compare(math.Abs(a.Real()), math.Abs(b.Real())) })
}

// candidates returns values of a type, the plainest first. An argument had better do something, so it
// starts at 1.
func (d *draft) candidates(t *meta.DataType, name string, isArgument bool) []eval.Value {
	var values []eval.Value
	if t.Facets != nil {
		for _, text := range count.Examples(t)[:min(len(count.Examples(t)), 4)] {
			values = append(values, d.parsed(t, text))
		}
	}
	switch t.Kind {
	case meta.Bool:
		values = append(values, eval.BoolValue(isArgument), eval.BoolValue(!isArgument))
	case meta.Enum:
		for i := range t.Literals {
			values = append(values, eval.EnumValue(t, i))
		}
	case meta.Date:
		for day := range 3 {
			values = append(values, eval.DateValue(time.Date(2000, 1, 1+day, 0, 0, 0, 0, time.UTC)))
		}
	case meta.Int, meta.BigInt, meta.Real, meta.Decimal:
		values = append(values, d.numbers(isArgument, t.Kind == meta.Real || t.Kind == meta.Decimal)...)
	default:
		values = append(values, d.texts(name)...)
	}
	return d.suitable(t, values...)
}

func (d *draft) numbers(isArgument, fractions bool) []eval.Value {
	first := []int64{0, 1, 2, 3, -1}
	if isArgument {
		first = []int64{1, 2, 3, 0, -1}
	}
	var values []eval.Value
	for _, n := range first {
		values = append(values, eval.IntValue(n))
	}
	for _, c := range d.constants {
		if c.Kind() == eval.Int {
			values = append(values, c, eval.IntValue(c.Int()-1), eval.IntValue(c.Int()+1))
		} else if c.Kind() == eval.Real {
			values = append(values, c, eval.RealValue(math.Floor(c.Real())), eval.RealValue(math.Floor(c.Real())+1), eval.RealValue(c.Real()/2))
		}
	}
	if fractions {
		values = append(values, eval.RealValue(0.5))
	}
	return values
}

func (d *draft) texts(name string) []eval.Value {
	const longest = 10_000
	values := []eval.Value{eval.StringValue(cmp.Or(name, "a")), eval.StringValue("a"), eval.StringValue("b"), eval.StringValue("0A")}
	for _, c := range d.constants {
		if c.Kind() == eval.String {
			values = append(values, c)
		}
		for n := max(c.Int()-1, 1); c.Kind() == eval.Int && n <= min(c.Int()+1, longest); n++ {
			values = append(values, eval.StringValue(strings.Repeat("a", int(n))))
		}
	}
	return append(values, eval.StringValue(""))
}

// suitable returns those that are values of the type, each once.
func (d *draft) suitable(t *meta.DataType, values ...eval.Value) (kept []eval.Value) {
	for _, v := range values {
		if v = d.suited(t, v); !v.IsUndefined() && !slices.ContainsFunc(kept, func(other eval.Value) bool { return eval.Equal(v, other) }) {
			kept = append(kept, v)
		}
	}
	return kept
}

// suited returns a value as an attribute of the type would hold it, or else null.
func (f *Finder) suited(t *meta.DataType, v eval.Value) eval.Value {
	holder := &meta.Feature{Data: t}
	if cell, ok := f.scratch.ToCell(holder, v); ok {
		return f.scratch.FromCell(holder, cell)
	}
	return eval.Value{}
}

func (f *Finder) parsed(t *meta.DataType, text string) eval.Value {
	cell, _ := t.Parse(text)
	if t.Kind.IsText() {
		cell = f.scratch.Model().NewText(text)
	}
	return f.scratch.FromCell(&meta.Feature{Data: t}, cell)
}
