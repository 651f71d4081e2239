package repair

import (
	"math"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// assign edits towards giving e a value.
func (r *Repairer) assign(e *core.Expr, value eval.Value) {
	if value.Kind() == eval.Invalid {
		return
	}
	if e = r.follow(e); e == nil {
		return
	}
	r.fuel--
	switch {
	case e.Type.IsCollection():
		r.assignCollection(e, value)
	case e.Op == core.Get || e.Op == core.Container:
		r.assignNavigation(e, value)
	case value.Kind() == eval.Bool && e.Op != core.Variable:
		r.makeTruth(e, value.IsTrue())
	case isNumber(value):
		r.assignNumber(e, value)
	case isSelector(e):
		r.assignSelected(e, value)
	case value.Kind() != eval.String || !r.assignText(e, value.Text()):
		r.shake(e)
	}
}

// assignNavigation stores the value in the object that e starts from, or starts from one that has it.
func (r *Repairer) assignNavigation(e *core.Expr, value eval.Value) {
	source := e.Args[0]
	o := r.object(source)
	isFixed := source.Op == core.Variable && r.definitions[source.Var] == nil
	if !isFixed && (o == model.None || r.OneIn(2)) {
		if holder := r.holder(e, value); holder != model.None {
			r.assign(source, eval.ObjectValue(holder))
			return
		}
	}
	switch {
	case o == model.None:
		r.define(source)
	case e.Op == core.Get:
		r.store(o, e.Feature, value)
	case r.existing(value) != model.None:
		r.moveUnder(o, value.Object())
	}
}

// holder returns an object from which the navigation e gives the value, or holds it.
func (r *Repairer) holder(e *core.Expr, value eval.Value) model.Object {
	f, target, start := e.Feature, r.existing(value), e.Args[0].Type.Class
	if start == nil {
		return model.None
	}
	var holders []meta.Cell
	switch {
	case target == model.None && f != nil:
		return r.sample(start.Concrete, func(o model.Object) bool {
			cell, ok := r.m.Value(o, f)
			return ok && eval.Equal(r.env.FromCell(f, cell), value) || !ok && value.Kind() == eval.Null
		})
	case target == model.None:
	case f == nil:
		return r.sample(start.Concrete, func(o model.Object) bool { return r.m.Container(o) == target })
	case f.Containment && r.m.ContainedBy(target) == f:
		holders = []meta.Cell{r.m.Container(target).Cell()}
	case f.Inverse != nil && r.m.Class(target).Is(f.Target):
		holders = r.m.Values(target, f.Inverse)
	}
	for i, first := 0, r.Below(len(holders)); i < len(holders); i++ {
		if o := model.Object(holders[(first+i)%len(holders)]); r.m.Class(o).Is(start) {
			return o
		}
	}
	return model.None
}

func (r *Repairer) assignSelected(e *core.Expr, value eval.Value) {
	if current := r.env.Eval(e); current.Kind() != eval.Invalid && (contains(r.env.Eval(e.Args[0]), value) || r.OneIn(2)) {
		r.remove(e.Args[0], current)
	}
	if value.Kind() != eval.Null {
		r.insert(e.Args[0], exactly(value))
	}
}

func (r *Repairer) assignCollection(e *core.Expr, value eval.Value) {
	if !value.IsCollection() {
		r.shake(e)
		return
	}
	current := r.env.Eval(e)
	lacking := slices.DeleteFunc(slices.Clone(value.Items()), func(v eval.Value) bool { return contains(current, v) })
	surplus := slices.DeleteFunc(slices.Clone(r.items(e)), func(v eval.Value) bool { return contains(value, v) })
	if len(lacking)+len(surplus) == 0 {
		r.shake(e)
	}
	for _, v := range surplus[:min(len(surplus), bulk)] {
		r.remove(e, v)
	}
	for _, v := range lacking[:min(len(lacking), bulk)] {
		r.insert(e, exactly(v))
	}
}

// bulk is the most elements that one edit adds to a collection or takes from it.
const bulk = 8

// sum returns a + sign×b, or a if integers would overflow.
func sum(a, b eval.Value, sign int64) eval.Value {
	total := a.Real() + float64(sign)*b.Real()
	switch {
	case a.Kind() != eval.Int || b.Kind() != eval.Int:
		return eval.RealValue(total)
	case math.Abs(total) < math.MaxInt64:
		return eval.IntValue(a.Int() + sign*b.Int())
	}
	return a
}

func (r *Repairer) assignNumber(e *core.Expr, value eval.Value) {
	current := r.env.Eval(e)
	if !isNumber(current) {
		r.define(e)
		return
	}
	gap := sum(value, current, -1)
	switch e.Op {
	case core.Size:
		if surplus := -gap.Real(); r.batch > bulk && surplus > bulk {
			r.thin(e.Args[0], int(min(surplus, float64(r.batch))))
		} else {
			r.resize(e.Args[0], int(min(max(gap.Real(), -bulk), bulk)))
		}
	case core.Length:
		r.assignLength(e.Args[0], int(min(max(value.Real(), 0), build.MaxLength)))
	case core.Add, core.Subtract:
		edited, _, left := r.sides(e)
		sign := int64(1)
		if e.Op == core.Subtract && !left {
			sign = -1
		}
		r.assign(edited, sum(r.env.Eval(edited), gap, sign))
	case core.Multiply:
		if edited, other, _ := r.sides(e); r.env.Eval(other).Real() != 0 {
			r.assign(edited, eval.RealValue(value.Real()/r.env.Eval(other).Real()))
		} else {
			r.change(other)
		}
	case core.Sum:
		r.assignSum(e, value)
	default:
		r.assignComputed(e, value, gap)
	}
}

func (r *Repairer) assignComputed(e *core.Expr, value, gap eval.Value) {
	switch {
	case isSelector(e):
		r.assignSelected(e, value)
	case e.Op == core.Library && (e.Name == "indexOf" || e.Name == "lastIndexOf") && e.Args[0].Type.Kind == core.StringType:
		r.assignPosition(e, int(min(max(value.Real(), 0), build.MaxLength)))
	case e.Op != core.Library || len(e.Args) == 0 || !isNumber(r.env.Eval(e.Args[0])) || r.OneIn(4):
		r.shake(e)
	case e.Name == "/" || e.Name == "div":
		r.assign(e.Args[0], eval.RealValue(value.Real()*r.env.Eval(e.Args[1]).Real()))
	case e.Name == "abs" && r.env.Eval(e.Args[0]).Real() < 0:
		r.assign(e.Args[0], sum(r.env.Eval(e.Args[0]), gap, -1))
	case e.Name == "min" || e.Name == "max":
		r.assign(build.Pick(r.Random, e.Args), value)
	default: // mod, abs and rounding move as their first argument does
		r.assign(e.Args[0], sum(r.env.Eval(e.Args[0]), gap, 1))
	}
}

// resize adds that many elements to a collection, or takes them out, or fewer.
func (r *Repairer) resize(e *core.Expr, by int) {
	for range 1 + r.Below(max(by, -by)) {
		r.fuel = max(r.fuel, walkFuel/4) - 1
		if items := r.items(e); by < 0 && len(items) > 0 {
			r.remove(e, build.Pick(r.Random, items))
		} else if by > 0 {
			r.insert(e, wish{})
		}
	}
}

// thin takes many elements out of a collection, which it evaluates only once.
func (r *Repairer) thin(e *core.Expr, by int) {
	items, fuel := slices.Clone(r.items(e)), r.fuel
	for r.batch = 1; by > 0 && len(items) > 0; by-- {
		at := r.Below(len(items))
		r.fuel = fuel
		r.remove(e, items[at])
		build.TakeAt(&items, at)
	}
}

// assignSum spreads the difference over some of the terms, or changes their number.
func (r *Repairer) assignSum(e *core.Expr, value eval.Value) {
	terms := r.follow(e.Args[0])
	if terms == nil {
		return
	}
	gap := func() eval.Value { return sum(value, r.env.Eval(e), -1) }
	if terms.Op != core.Collect || r.OneIn(4) {
		r.resize(terms, int(math.Copysign(1, gap().Real())))
		return
	}
	for range 1 + r.Below(bulk) {
		rest := gap()
		if _, found := r.find(terms, r.items(terms.Args[0]), nil); !found {
			r.insert(terms.Args[0], wish{})
		} else if term := r.env.Eval(terms.Args[1]); isNumber(term) && rest.Real() != 0 {
			r.assign(terms.Args[1], sum(term, rest, 1))
		}
	}
}

// store makes value the value of a single-valued feature, or one of those of a many-valued one. It
// takes the nearest number that the attribute allows.
func (r *Repairer) store(o model.Object, f *meta.Feature, value eval.Value) bool {
	s := r.slot(o, f)
	switch {
	case s == nil:
		return false
	case value.Kind() == eval.Null:
		for _, cell := range slices.Clone(r.m.Values(o, f)) {
			r.drop(o, f, cell)
		}
		return true
	case f.Target != nil:
		return r.link(o, f, r.existing(value))
	}
	cell, ok := r.env.ToCell(f, r.clamp(s, value))
	return ok && r.put(o, s, cell)
}

func (r *Repairer) clamp(s *count.Slot, value eval.Value) eval.Value {
	switch kind, d := s.Feature.Data.Kind, &s.Domain; {
	case !isNumber(value):
	case value.Kind() == eval.Real && (kind == meta.Int || kind == meta.BigInt):
		whole := math.Floor(min(max(value.Real(), -1<<62), 1<<62))
		if whole != value.Real() {
			whole += float64(r.Below(2))
		}
		return r.clamp(s, eval.IntValue(int64(whole)))
	case kind == meta.Int:
		return eval.IntValue(min(max(value.Int(), d.Min), d.Max))
	case kind == meta.Real && s.Feature.Data.Single:
		return eval.RealValue(float64(float32(min(max(value.Real(), d.Low), d.High))))
	case kind == meta.Real:
		return eval.RealValue(min(max(value.Real(), d.Low), d.High))
	}
	return value
}

// put stores a cell in an attribute, in place of another if it is full.
func (r *Repairer) put(o model.Object, s *count.Slot, cell meta.Cell) bool {
	f := s.Feature
	if f.Unique && build.IndexOf(r.m, o, f, cell) >= 0 || !r.allows(f.Data, cell) {
		return false
	}
	if n := r.m.Len(o, f); n >= s.Max {
		r.m.RemoveAt(o, f, r.Below(n))
	}
	r.m.Add(o, f, cell)
	return true
}

func (r *Repairer) allows(t *meta.DataType, cell meta.Cell) bool {
	switch {
	case t.Facets == nil:
		return true
	case t.Kind.IsText():
		return t.Check(r.m.Text(cell)) == nil
	}
	return t.Check(string(t.Append(nil, cell))) == nil
}
