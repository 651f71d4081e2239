package ground

import (
	"math"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
)

// The caps. A value beyond one is vague, so none of them can lead to a false refutation.
const (
	listRoom    = 4       // values of an attribute beyond those that it must have
	realRange   = 1 << 20 // reals are whole numbers within it, on which floating point is exact
	dateRange   = 1 << 16 // days; OCL can only compare dates, so that is room enough
	longestText = 1 << 16
)

// Modest values lie this near to zero, or to the end of their range that is nearest to it.
const modestNumber, modestLength = 127, 15

// An attribute is the list of values of one feature of one object.
type attribute struct {
	entries []item // each is there only if the one before is
	given   int    // how many of them every answer keeps
	more    lit    // the list goes on
	modest  lit
	value   *value // as OCL reads it
}

// matters reports whether the formula needs an attribute. The builder gives values to the others.
func (e *encoder) matters(f *meta.Feature) bool {
	return e.read[f] || f.IsID && !f.Data.Kind.IsText() || f.Lower > 1 && count.Choices(f.Data) > 0
}

func (e *encoder) furnish(s *state, f *meta.Feature) {
	s.attributes[f.ID] = make([]*attribute, len(e.objects))
	for _, o := range e.objects {
		if e.is(o, f.Owner) == never {
			continue
		}
		a := &attribute{modest: always}
		if base := e.base(); o.origin != model.None && base.Class(o.origin).Is(f.Owner) {
			cells := base.Values(o.origin, f)
			if !o.fixed {
				cells = cells[:len(e.seeded(o, f))]
			}
			for _, cell := range cells {
				a.entries = append(a.entries, item{always, e.cell(base, f, cell)})
			}
		}
		if a.given = len(a.entries); !o.fixed {
			e.extend(a, f, s.slots(o, f))
			e.requireValues(a, f, e.is(o, f.Owner))
		}
		a.value, s.attributes[f.ID][o.index] = e.reading(a, f), a
	}
}

// extend adds the open entries, with room for whatever one of the slots allows.
func (e *encoder) extend(a *attribute, f *meta.Feature, slots []*count.Slot) {
	if slots == nil {
		return
	}
	d, least, most := slots[0].Domain, 0, 0
	for _, s := range slots {
		d.Min, d.Max, least, most = min(d.Min, s.Domain.Min), max(d.Max, s.Domain.Max), max(least, s.Min), max(most, s.Max)
		d.Length = count.Range{Min: min(d.Length.Min, s.Domain.Length.Min), Max: max(d.Length.Max, s.Domain.Length.Max)}
	}
	if f.Auxiliary && !slices.ContainsFunc(e.objects, func(o *object) bool { return o.fixed }) {
		// Only differences of coordinates matter, and the parts of a grid fit along its diagonal.
		d.Min, d.Max = 0, int64(len(e.objects)-1)
	}
	room := max(least, a.given) + listRoom
	if e.Scene != nil {
		room += e.Scene.Room
	}
	if n := count.Choices(f.Data); !f.Many() {
		most = 1
	} else if n > 0 && f.Unique {
		room, most = n, min(most, n)
	}
	previous := always
	for len(a.entries) < min(room, most) {
		e.spend(1)
		v, modest := e.variable(f.Data, d)
		// An attribute that can hold its default gains nothing from being unset.
		if !f.HasDefault || f.Data.Kind > meta.Enum || f.Data.Kind == meta.Int && (f.Default.Int() < d.Min || f.Default.Int() > d.Max) {
			previous = e.And(previous, e.Input())
		}
		a.entries, a.modest = append(a.entries, item{previous, v}), e.And(a.modest, modest)
	}
	if most > room {
		a.more = e.And(previous, e.Input())
	}
	e.Require(e.modest.Not(), a.modest)
}

// variable returns any value of a type within a domain, and the literal that says it is modest.
func (e *encoder) variable(t *meta.DataType, d count.Domain) (v *value, modest lit) {
	switch d = e.Scene.narrow(d); {
	case t.Kind == meta.Bool:
		return e.boolean(status{}, e.Input()), always
	case t.Kind == meta.Enum:
		v = &value{kind: enumKind, enum: t}
		for i, l := range e.oneOf(len(t.Literals), always.Is(len(t.Literals) > 0)) {
			v.options = append(v.options, option{i, l})
		}
		return v, always
	case t.Kind == meta.Int:
		v = number(e.Integer(d.Min, d.Max))
		if d.Min < 0 && t.Name == "UnlimitedNatural" {
			v.vague = v.word.Negative()
		}
		return v, e.nearZero(v.word, d.Min, d.Max)
	case t.Facets != nil:
	case t.Kind == meta.BigInt || t.Kind == meta.Real || t.Kind == meta.Decimal:
		d = e.Scene.narrow(count.Domain{Min: -realRange, Max: realRange})
		v = number(e.Integer(d.Min, d.Max))
		v.vague, v.real = e.Input(), t.Kind != meta.BigInt
		return v, e.nearZero(v.word, -realRange, realRange)
	case t.Kind == meta.Date:
		v = &value{kind: dateKind, word: e.Integer(0, dateRange-1)}
		return v, e.nearZero(v.word, 0, dateRange)
	case t.Kind == meta.String:
		return e.anyText(d.Length)
	}
	return &value{status: status{vague: always}}, always
}

func (e *encoder) nearZero(w logic.Word, low, high int64) lit {
	centre := min(max(0, low), high, math.MaxInt64-modestNumber)
	return e.Within(w, max(centre, math.MinInt64+modestNumber)-modestNumber, centre+modestNumber)
}

// cell returns the value that a model holds.
func (e *encoder) cell(m *model.Model, f *meta.Feature, cell meta.Cell) *value {
	if e.evaluator == nil {
		e.evaluator = eval.NewEnv(e.Spec)
	}
	if m != nil {
		e.evaluator.SetModel(m)
	}
	switch v := e.evaluator.FromCell(f, cell); {
	case v.Kind() == eval.Bool:
		return e.constant(v.IsTrue())
	case v.Kind() == eval.Enum:
		return e.constant(core.EnumValue{Type: f.Data, Index: int(v.Int())})
	case f.Data.Kind == meta.Int && v.Kind() == eval.Int:
		return e.constant(v.Int())
	case v.Kind() == eval.Int || v.Kind() == eval.Real:
		return wholeReal(v.Real())
	case f.Data.Kind == meta.String:
		return e.constant(v.Text())
	}
	return &value{status: status{vague: always}}
}

func (e *encoder) requireValues(a *attribute, f *meta.Feature, owned lit) {
	if reason := (count.Reason{Feature: f}); e.Heeds(reason) && !f.Derived && (!f.HasDefault || f.Unsettable) {
		e.require(reason, owned.Not(), a.more, e.AtLeast(f.Lower, presence(a.entries)))
	}
	for i := 0; f.Unique && i < len(a.entries); i++ {
		for _, earlier := range a.entries[:i] {
			e.Require(a.entries[i].when.Not(), e.same(earlier.value, a.entries[i].value).Not())
		}
	}
}

func (e *encoder) reading(a *attribute, f *meta.Feature) *value {
	if f.Many() {
		list := e.collection(core.FeatureType(f).Kind, a.entries)
		list.inOrder = true
		return e.unless(status{vague: a.more}, list)
	}
	unset := e.null
	if f.HasDefault {
		unset = e.cell(nil, f, f.Default)
	}
	if len(a.entries) == 0 {
		return unset
	}
	return e.either(a.entries[0].when, a.entries[0].value, unset)
}

// requireIdentities keeps IDs and keys distinct. It leaves IDs of different kinds to the validator.
func (e *encoder) requireIdentities(s *state) {
	var ids []item
	var open []int
	for _, f := range e.Spec.Meta.Features {
		if keys := f.DistinctBy(); keys != nil && f.Many() && !f.Derived {
			e.requireKeys(s, f, keys)
		}
		for i, a := range s.attributes[f.ID] {
			if o := e.objects[i]; f.IsID && !f.Many() && a != nil && len(a.entries) > 0 {
				if ids = append(ids, e.identity(o, f, a.entries[0])); !o.fixed {
					open = append(open, len(ids)-1)
				}
			}
		}
	}
	for _, i := range open {
		e.spend(len(ids))
		for j, other := range ids {
			if j < i || j > i && !slices.Contains(open, j) {
				e.Require(ids[i].when.Not(), other.when.Not(), e.same(ids[i].value, other.value).Not())
			}
		}
	}
}

// identity follows EMF: only the first ID of a class counts, and not while it equals its default.
func (e *encoder) identity(o *object, f *meta.Feature, id item) item {
	id.when = e.And(id.when, e.among(o, func(c *meta.Class) bool {
		first := slices.IndexFunc(c.Features, func(f *meta.Feature) bool { return f.IsID })
		return first >= 0 && c.Features[first] == f
	}))
	if f.HasDefault && !f.Unsettable {
		unset := e.cell(nil, f, f.Default)
		id.when = e.And(id.when, unset.vague.Not(), e.same(id.value, unset).Not())
	}
	return id
}

func (e *encoder) requireKeys(s *state, f *meta.Feature, keys []*meta.Feature) {
	if slices.ContainsFunc(keys, func(key *meta.Feature) bool { return key.Many() || !f.Target.Is(key.Owner) }) {
		return
	}
	for _, row := range s.links[f.ID] {
		for i, a := range row {
			e.spend(i)
			for _, b := range row[:i] {
				clash := []lit{a.when, b.when, always.Is(a.to != b.to && !e.Excused[a.to.origin] && !e.Excused[b.to.origin])}
				for _, key := range keys {
					clash = append(clash, e.same(e.slot(s, a.to, key), e.slot(s, b.to, key)))
				}
				e.Require(e.And(clash...).Not())
			}
		}
	}
}
