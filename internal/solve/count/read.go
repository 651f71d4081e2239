package count

import (
	"maps"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A reader finds facts in the shape of one invariant. What it does not recognise it passes over,
// which only leaves more for the repairer.
type reader struct {
	*Facts
	reason Reason
	// context is the class of the objects that self stands for. It is nil for a condition on one
	// object, which says nothing about a class.
	context *meta.Class
	self    *core.Var
	// always tells that every model has an object for self.
	always bool
	lets   map[*core.Var]*core.Expr
	depth  int
	// lookups counts the variables looked through below the outermost let. Lets that each use the one
	// before twice stand for an expression too large to read.
	lookups *int
}

const maxCallDepth, maxLookups = 4, 20_000

func (f *Facts) readInvariants() {
	for _, inv := range f.Spec.Invariants {
		always := !slices.ContainsFunc(f.Roots[:f.Main], func(c *meta.Class) bool { return !c.Is(inv.Context) })
		r := reader{Facts: f, reason: Reason{Invariant: inv}, context: inv.Context, self: inv.Self, always: always}
		r.holds(inv.Body, true)
		r.readSuccessors(inv.Body, successor{})
		f.noteHints(inv.Body)
	}
	for _, condition := range f.Bounds.Where {
		f.readCondition(condition)
		f.noteHints(condition.Body)
	}
	f.probe()
}

// readCondition reads a condition on the first root as if it were an invariant of its class, and
// keeps only what follows from one such object.
func (f *Facts) readCondition(condition *core.Invariant) {
	reason := WhereReason(condition)
	follows := reader{Facts: f, reason: reason, context: condition.Context, self: condition.Self}.suppose(condition.Body, true)
	reader{Facts: f, reason: reason, always: true}.holds(condition.Body, true)
	for _, feature := range condition.Context.Features {
		switch s := slotOf(follows[feature]); {
		case s.Min > s.Max || feature.Data != nil && follows[feature] != nil && s.Domain.empty(feature.Data):
			f.rows = append(f.rows, Row{Reason: reason, Min: 1})
		case s.Min > 0 && feature.Target != nil && (feature.Unique || feature.Containment):
			f.rows = append(f.rows, Row{Reason: reason, Terms: times(1, feature.Target.Concrete), Min: s.Min})
		}
	}
}

// suppose returns what would follow for the features of self if e had that truth value.
func (r reader) suppose(e *core.Expr, truth bool) map[*meta.Feature][]featureFact {
	r.Facts, r.always = &Facts{Spec: r.Spec, features: map[*meta.Feature][]featureFact{}}, false
	r.holds(e, truth)
	return r.features
}

func slotOf(facts []featureFact) *Slot {
	s := &Slot{Range: Any, Domain: anyValue()}
	for _, fact := range facts {
		s.apply(fact)
	}
	return s
}

// either records the range of an integer that both alternatives bound.
func (r reader) either(e *core.Expr, truth bool) {
	left := r.suppose(e.Args[0], truth)
	if len(left) == 0 {
		return
	}
	for f, facts := range r.suppose(e.Args[1], truth) {
		if isSingle(f, meta.Int) && left[f] != nil {
			a, b, d := slotOf(left[f]).Domain, slotOf(facts).Domain, anyValue()
			d.Min, d.Max = min(a.Min, b.Min), max(a.Max, b.Max)
			r.feature(f, featureFact{domain: &d})
		}
	}
}

// holds records what follows from e having that truth value.
func (r reader) holds(e *core.Expr, truth bool) {
	r, e = r.resolve(e)
	switch e.Op {
	case core.Const:
		if e.Value != truth {
			r.population(nil, 1)
		}
	case core.Not:
		r.holds(e.Args[0], !truth)
	case core.And, core.Or:
		both, read := truth == (e.Op == core.And), false
		for i, operand := range e.Args {
			if both || r.certain(e.Args[1-i], !truth) {
				r.holds(operand, truth)
				read = true
			}
		}
		if !read && r.context != nil {
			r.either(e, truth)
		}
	case core.Equal, core.Less, core.LessEqual:
		r.compare(e, truth)
	case core.IsUndefined:
		r.unset(e.Args[0], truth)
	case core.ForAll, core.Exists:
		r.quantify(e, truth)
	case core.Includes:
		if m, ok := r.members(e.Args[0]); ok && truth {
			r.bound(m, Range{1, meta.Unbounded})
		}
		if !truth && r.isSelf(e.Args[1]) {
			r.excludesSelf(e.Args[0])
		}
	}
}

// resolve looks through lets, their variables, and calls on self.
func (r reader) resolve(e *core.Expr) (reader, *core.Expr) {
	bind := func(v *core.Var, value *core.Expr) {
		lets := map[*core.Var]*core.Expr{v: value}
		maps.Insert(lets, maps.All(r.lets))
		if r.lets = lets; r.lookups == nil {
			r.lookups = new(int)
		}
	}
	for {
		switch {
		case e.Op == core.Let:
			bind(e.Var, e.Args[0])
			e = e.Args[1]
		case e.Op == core.Variable && r.lets[e.Var] != nil && *r.lookups < maxLookups:
			*r.lookups++
			e = r.lets[e.Var]
		case e.Op == core.Call && len(e.Args) == 1 && len(e.Func.Overrides) == 0 && e.Func.Body != nil &&
			r.depth < maxCallDepth && r.isSelf(e.Args[0]):
			if r.depth++; e.Func.Self != r.self {
				bind(e.Func.Self, e.Args[0])
			}
			e = e.Func.Body
		default:
			return r, e
		}
	}
}

func (r reader) isSelf(e *core.Expr) bool {
	_, e = r.resolve(e)
	return r.context != nil && e.Op == core.Variable && e.Var == r.self
}

// own returns the feature if e reads one of self.
func (r reader) own(e *core.Expr) *meta.Feature {
	if r, e = r.resolve(e); e.Op == core.Get && r.isSelf(e.Args[0]) && r.context.Is(e.Feature.Owner) {
		return e.Feature
	}
	return nil
}

// certain reports whether e surely has that truth value because self exists.
func (r reader) certain(e *core.Expr, truth bool) bool {
	if r, e = r.resolve(e); e.Op == core.Not {
		return r.certain(e.Args[0], !truth)
	}
	sum, excluded, ok := r.comparison(e, !truth)
	if !ok || r.context == nil || len(sum.terms) != 1 {
		return false
	}
	m := sum.terms[0].members
	return m.feature == nil && m.surely != nil && solveFor(sum.terms[0].coefficient, excluded).high < 1 &&
		!slices.ContainsFunc(r.context.Concrete, func(c *meta.Class) bool { return !m.surely.Has(c.ID) })
}

func (r reader) unset(e *core.Expr, truth bool) {
	if f := r.own(e); f != nil && !f.Many() && truth {
		r.feature(f, featureFact{Quota: Quota{Range: Range{0, 0}}})
	}
}

func (r reader) quantify(e *core.Expr, truth bool) {
	m, ok := r.members(e.Args[0])
	if !ok {
		return
	}
	if universal := truth == (e.Op == core.ForAll); !universal {
		r.bound(r.filter(m, e, func(t trit) bool { return t == tritOf(truth) }), Range{1, meta.Unbounded})
		return
	}
	r.bound(r.filter(m, e, func(t trit) bool { return t == tritOf(!truth) }), Range{0, 0})
	if _, source := r.resolve(e.Args[0]); source.Op == core.AllInstances && source.Class != nil && r.always {
		r.context, r.self, r.always = source.Class, e.Var, false
		r.holds(e.Args[1], truth)
	}
}

// bound records that the number of members is in the range.
func (r reader) bound(m members, n Range) {
	concrete := r.Spec.Meta.Object.Concrete
	switch {
	case m.feature == nil:
		if n.Min > 0 {
			r.population(times(1, among(concrete, m.maybe)), n.Min)
		}
		if n.Max < meta.Unbounded {
			r.population(times(-1, among(concrete, m.surely)), -n.Max)
		}
	case n.Max < 0:
		r.population(nil, 1)
	default:
		r.quota(m.feature, m.maybe, Range{n.Min, meta.Unbounded})
		r.quota(m.feature, m.surely, Range{0, n.Max})
	}
}

func (r reader) quota(f *meta.Feature, of classes, n Range) {
	if of != nil && f.Target != nil && of.Len() == len(f.Target.Concrete) {
		of = nil
	}
	if n != Any && (of == nil || of.Len() > 0 || n.Min > 0) {
		r.feature(f, featureFact{Quota: Quota{of, n}})
	}
}

func (r reader) feature(f *meta.Feature, fact featureFact) {
	fact.reason, fact.context = r.reason, r.context
	r.features[f] = append(r.features[f], fact)
}

// ownSlots gives each class a slot of its own for the feature, as any fact does.
func (r reader) ownSlots(f *meta.Feature) { r.feature(f, featureFact{Quota: Quota{Range: Any}}) }

// population records that Σ terms ≥ least in every model that has an object for self.
func (r reader) population(terms []Term, least int) {
	row := Row{Reason: r.reason, Terms: terms, Min: least}
	if !r.always {
		row.When = r.context.Concrete
	}
	if r.always || len(row.When) > 0 {
		r.rows = append(r.rows, row)
	}
}
