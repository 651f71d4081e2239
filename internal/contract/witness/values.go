package witness

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// constants returns those of the goal and of the invariants of some classes, the first ones first. It
// passes over the limits of types.
func (s *search) constants(classes []*meta.Class) (all []eval.Value) {
	bodies := []*core.Expr{s.Goal}
	for _, inv := range s.knowable.Invariants {
		if conforming(classes, inv.Context) > 0 {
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
			isWritten := e.Op == core.Const && (e.Pos.Source != nil || math.Abs(v.Real()) < mostInBulk) && math.Abs(v.Real()) < 1<<53
			if isWritten && !v.IsUndefined() && !slices.ContainsFunc(all, func(c eval.Value) bool { return eval.Equal(c, v) }) {
				all = append(all, v)
			}
		}
	}
	return all
}

// gatherConstants keeps a few, the least first.
func (d *draft) gatherConstants() {
	const most = 12
	var classes []*meta.Class
	for o := range d.m.Objects() {
		classes = append(classes, d.m.Class(o))
	}
	d.landmarks = append([]eval.Value{}, d.constants(classes)...)
	d.landmarks = d.landmarks[:min(len(d.landmarks), most)]
	slices.SortStableFunc(d.landmarks, func(a, b eval.Value) int { return cmp.Compare(math.Abs(a.Real()), math.Abs(b.Real())) })
}

// candidates returns values of a type, the plainest first. An argument had better do something, so it
// starts at 1.
func (d *draft) candidates(t *meta.DataType, name string, isArgument bool) []eval.Value {
	if d.landmarks == nil {
		d.gatherConstants()
	}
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
	for _, c := range d.landmarks {
		if c.Kind() == eval.Int {
			values = append(values, c, eval.IntValue(c.Int()-1), eval.IntValue(c.Int()+1))
		} else if c.Kind() == eval.Real {
			values = append(values, c, eval.RealValue(math.Floor(c.Real())), eval.RealValue(math.Floor(c.Real())+1), eval.RealValue(c.Real()/2))
		}
	}
	if fractions {
		values = append(values, eval.RealValue(0.5))
	}
	for i := 1; fractions && i < len(d.landmarks); i++ {
		values = append(values, eval.RealValue((d.landmarks[i-1].Real()+d.landmarks[i].Real())/2))
	}
	return values
}

func (d *draft) texts(name string) []eval.Value {
	const longest = 10_000
	values := []eval.Value{eval.StringValue(cmp.Or(name, "a")), eval.StringValue("a"), eval.StringValue("b"), eval.StringValue("0A")}
	for _, c := range d.landmarks {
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
