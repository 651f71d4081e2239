package alloy

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// Every integer is an atom to Alloy, which numbers the tuples of a relation in 31 bits. A field that
// changes and a sequence have three columns.
const (
	mostInTwoColumns   = 46_340
	mostInThreeColumns = 1_290

	usualBits  = 10
	widestBits = 12 // for constants, where no field has three columns
	// MostBits is the widest that Alloy can solve with.
	MostBits = 15
	// LeastBits is Alloy's default.
	LeastBits = 4

	fewObjects = 6
	mostTexts  = 64
)

// A scope is how much the commands search.
type scope struct {
	size count.Range // its Max is finite
	// ceiling is the most bits that integers may have, and bits those that they get in the end.
	ceiling, bits int
	// window is one more than any constant. A number that conditions calculate with, and that nothing
	// else bounds, lies from -window to window.
	window int
	texts  int // strings beside the constants

	read, computed map[*meta.Feature]bool
	promised       map[*meta.Feature]span // by invariants
}

func bitsFor(magnitude int) int { return max(bits.Len(uint(magnitude))+1, LeastBits) }

func largestOf(width int) int { return 1<<(width-1) - 1 }

// holds reports whether a constant fits, with a value to spare on either side.
func (s *scope) holds(n int64) bool {
	largest := int64(largestOf(s.ceiling))
	return -largest < n && n < largest
}

func (t *translator) mostAtoms() int {
	if len(t.changing)+len(t.lists) > 0 {
		return mostInThreeColumns
	}
	return mostInTwoColumns
}

func (t *translator) remarkOnCapacity() {
	atoms := t.scope.size.Max + 1<<t.scope.bits
	if t.textName != "" {
		atoms += t.scope.texts
	}
	for _, e := range t.enumerations {
		atoms += len(e.literals)
	}
	if atoms > t.mostAtoms() {
		t.remark(Remark{Subject: "scope", Reason: fmt.Sprintf(
			"Alloy will refuse to run it, as it has %d atoms with the integers and these fields allow %d; lower --size or --bits", atoms, t.mostAtoms())})
	}
}

// places returns the length of the longest sequence that is tried for a feature.
func (s *scope) places(f *meta.Feature) int {
	return min(f.Upper, max(s.size.Max, min(f.Lower, s.window)))
}

func (t *translator) listScope() (longest int) {
	for _, f := range t.features {
		if f.Many() {
			longest = max(longest, t.scope.places(f))
		}
	}
	return longest
}

// An attributeRange is the span of an attribute.
type attributeRange struct {
	span
	narrowed bool // by the window
}

func (s *scope) rangeOf(f *meta.Feature) attributeRange {
	r := attributeRange{span: span{-huge, huge}}
	if f.Data.Kind == meta.Int && f.Data.Min <= int64(s.window) && f.Data.Max >= int64(-s.window) {
		r.span = span{saturate(f.Data.Min), saturate(f.Data.Max)}
	}
	if !s.computed[f] && !f.Many() {
		return r
	}
	promised, ok := s.promised[f]
	switch {
	case ok && promised.low > r.low:
		r.low = promised.low
	case r.low < -s.window:
		r.low, r.narrowed = -s.window, true
	}
	switch {
	case ok && promised.high < r.high:
		r.high = promised.high
	case r.high > s.window:
		r.high, r.narrowed = s.window, true
	}
	return r
}

// most returns how many instances a class can have.
func (t *translator) most(class *meta.Class) int {
	return min(t.scope.size.Max, mostByCounts(t.bounds.Counts, class))
}

func mostByCounts(counts []count.ClassCount, class *meta.Class) int {
	if len(counts) == 0 {
		return huge
	}
	most, sum := huge, 0
	var used []count.ClassCount
	for _, c := range counts {
		if class.Is(c.Class) {
			most = min(most, c.Max)
		}
	}
	for _, concrete := range class.Concrete {
		if concrete.Package.Origin == meta.Builtin {
			continue
		}
		widest := count.ClassCount{Range: count.Range{Max: huge}}
		for _, c := range counts {
			if c.Max != meta.Unbounded && concrete.Is(c.Class) && (widest.Class == nil || widest.Class.Is(c.Class)) {
				widest = c
			}
		}
		if !slices.Contains(used, widest) {
			used, sum = append(used, widest), min(sum+widest.Max, huge)
		}
	}
	return min(most, sum)
}

// chooseSize takes the size from the bounds, or else leaves a little room above the least that the
// counts of objects allow.
func (t *translator) chooseSize(facts *count.Facts) count.Range {
	size := *cmp.Or(t.bounds.Size, &count.Any)
	if counted := mostByCounts(t.bounds.Counts, t.Spec.Meta.Object); size.Max == meta.Unbounded && counted < huge {
		size.Max = max(counted, size.Min)
	}
	if size.Max != meta.Unbounded {
		return size
	}
	least := size.Min
	for _, c := range t.bounds.Counts {
		least = max(least, c.Min)
	}
	if population, _ := facts.Populate(size, *cmp.Or(t.bounds.Roots, &count.Any)); population != nil {
		least = max(least, population.Size)
	}
	const room = 2
	size.Max = max(least+room, fewObjects)
	return size
}

func (t *translator) chooseScope(facts *count.Facts, width int) error {
	s := &t.scope
	s.size, s.ceiling = t.chooseSize(facts), width
	if width == 0 {
		if s.ceiling = widestBits; len(t.changing) > 0 {
			s.ceiling = usualBits
		}
		s.ceiling = max(s.ceiling, bitsFor(s.size.Max+1))
	} else if !s.holds(int64(s.size.Max)) {
		return diag.New(diag.Pos{}, "usage", "counting %s takes %d bits, not %d", diag.Count(s.size.Max, "object"), bitsFor(s.size.Max+1), width)
	}
	s.window = max(s.size.Max, largestOf(LeastBits))
	s.read, s.computed = map[*meta.Feature]bool{}, map[*meta.Feature]bool{}
	constants := map[string]bool{}
	for _, condition := range t.conditions() {
		s.survey(condition, constants)
	}
	t.surveyFeatures()
	if width == 0 {
		s.ceiling = max(usualBits, bitsFor(s.window))
	}
	s.texts, t.widest = min(t.textsNeeded(), max(mostTexts, s.size.Max))+len(constants), s.window
	t.readPromises()
	return nil
}

// conditions returns all expressions that the module is made from.
func (t *translator) conditions() (all []*core.Expr) {
	for _, inv := range slices.Concat(t.Spec.Invariants, t.bounds.Where) {
		all = append(all, inv.Body.Conjuncts()...)
	}
	for _, op := range t.Operations {
		whole := &core.Expr{Op: core.And}
		for _, g := range slices.Concat(op.Pre, op.Post) {
			whole.Args = append(whole.Args, g.Body)
		}
		for _, u := range op.Updates {
			whole.Args = append(whole.Args, u.Object, u.Value)
		}
		if op.Value != nil && len(op.Post) > 0 {
			whole.Args = append(whole.Args, op.Value)
		}
		all = append(all, whole)
	}
	return all
}

func (s *scope) admit(n int64) {
	if s.holds(n) {
		s.window = max(s.window, int(max(n, -n))+1)
	}
}

// survey notes the constants of a condition, and the features that it reads and calculates with.
func (s *scope) survey(condition *core.Expr, texts map[string]bool) {
	var read []*meta.Feature
	calculates := false
	for e := range condition.Reachable() {
		switch value := e.Value.(type) {
		case int64:
			s.admit(value)
		case float64:
			s.admit(int64(math.Max(-huge, math.Min(value, huge))))
		case string:
			if e.Op == core.Const {
				texts[value] = true
				s.admit(int64(utf8.RuneCountInString(value)))
			}
		}
		if e.Op == core.Get {
			read = append(read, e.Feature)
		}
		calculates = calculates || slices.Contains([]core.Op{core.Add, core.Subtract, core.Multiply, core.Sum}, e.Op) ||
			slices.Contains([]string{"abs", "div", "mod", "..", "at"}, e.Name)
	}
	for _, f := range read {
		s.read[f], s.computed[f] = true, s.computed[f] || calculates
	}
}

func (t *translator) surveyFeatures() {
	s := &t.scope
	for _, f := range t.features {
		s.admit(int64(f.Lower))
		if f.Data != nil && f.Data.Kind == meta.Int && (f.Data.Min > 0 || f.Data.Max < 0) {
			s.admit(max(f.Data.Min, -f.Data.Max))
		}
		for _, key := range f.DistinctBy() {
			s.read[key] = true
		}
	}
}

// textsNeeded counts the strings that conditions could tell apart.
func (t *translator) textsNeeded() int {
	needed, byOwner, perObject := 1, 0, 0 // one serves all the others
	for _, c := range t.classes {
		held := 0
		for _, f := range c.Features {
			switch {
			case !isText(f.Data):
			case t.scope.read[f] || f.IsID || t.changing[f]:
				values := max(t.scope.places(f), 1)
				if held += values; f.Owner == c {
					byOwner += t.most(c) * values
				}
				if f.Owner == c && f.HasDefault {
					needed++
				}
			case f.Owner == c && f.Lower > 1:
				needed += min(f.Lower, mostTexts)
			}
		}
		perObject = max(perObject, held)
	}
	needed += min(byOwner, perObject*t.scope.size.Max)
	most := 0
	for _, op := range t.Operations {
		most = max(most, textParameters(op))
	}
	return needed + most
}

func textParameters(op *contract.Operation) (n int) {
	for _, p := range append(slices.Clip(op.Declared.Parameters), op.Declared.Result) {
		if p != nil && isText(p.Data) {
			n++
		}
	}
	return n
}

// readPromises finds the invariants that compare an attribute with a constant.
func (t *translator) readPromises() {
	t.scope.promised = map[*meta.Feature]span{}
	for _, inv := range t.Spec.Invariants {
		for _, e := range inv.Body.Conjuncts() {
			if e.Op != core.Less && e.Op != core.LessEqual {
				continue
			}
			for side, get := range e.Args {
				limit, isConstant := e.Args[1-side].Value.(int64)
				if !isConstant || !t.scope.holds(limit) || get.Op != core.Get || get.Args[0].Op != core.Variable ||
					!get.Feature.Owner.Is(inv.Context) || t.changing[get.Feature] {
					continue
				}
				s := cmp.Or(t.scope.promised[get.Feature], span{-huge, huge})
				if side == 0 {
					s.high = min(s.high, int(limit))
				} else {
					s.low = max(s.low, int(limit))
				}
				t.scope.promised[get.Feature] = s
			}
		}
	}
}
