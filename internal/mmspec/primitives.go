package mmspec

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// A primitive is a test of an element, a measure of it, or a relation between it and others, which is
// either listed or compared. One that is both a test and a relation may go without its argument.
type primitive struct {
	word      string
	of, to    kind
	takes     []string // options
	heuristic bool

	test    func(u *Universe, e *element, o options) bool
	measure func(u *Universe, e *element) int
	related func(u *Universe, e *element, o options) []int32
	inverse bool // related runs from the argument to the element
	compare func(e, other *element) bool
}

var primitives = sync.OnceValue(func() []*primitive {
	return slices.Concat(namePrimitives(), classPrimitives(), featurePrimitives(), pathPrimitives())
})

func flag(word string, of kind, test func(e *element) bool) *primitive {
	return &primitive{word: word, of: of, test: func(_ *Universe, e *element, _ options) bool { return test(e) }}
}

func namePrimitives() []*primitive {
	comparison := func(word string, compare func(a, b string) bool) *primitive {
		return &primitive{word: word, of: anElement, to: anElement, compare: func(e, other *element) bool { return compare(e.name, other.name) }}
	}
	byWords := func(word string, compare func(a, b []string) bool) *primitive {
		return &primitive{word: word, of: anElement, to: anElement, compare: func(e, other *element) bool { return compare(e.words, other.words) }}
	}
	guess := func(p *primitive) *primitive {
		p.heuristic = true
		return p
	}
	phrase := func(word string, test func([]string) bool) *primitive {
		return guess(flag(word, anElement, func(e *element) bool { return len(e.words) > 0 && test(e.words) }))
	}
	return []*primitive{
		comparison("name", func(a, b string) bool { return a == b }),
		comparison("prefix", strings.HasPrefix),
		comparison("suffix", strings.HasSuffix),
		byWords("named-like", slices.Equal),
		byWords("mentions", mentions),
		guess(byWords("synonym-of", areSynonyms)),
		{word: "length", of: anElement | aPath, measure: func(_ *Universe, e *element) int { return utf8.RuneCountInString(e.name) }},
		flag("camel-case", anElement, func(e *element) bool { return hasHumps(e.name, false) }),
		flag("pascal-case", anElement, func(e *element) bool { return hasHumps(e.name, true) }),
		phrase("noun", isNounPhrase),
		phrase("verb", isVerbPhrase),
		phrase("adjective", isAdjectivePhrase),
		phrase("plural", isPlural),
		{word: "is", of: anElement, to: anElement, related: func(_ *Universe, e *element, _ options) []int32 { return []int32{e.id} }},
	}
}

func classPrimitives() []*primitive {
	levels, routes, axes := []string{"depth", "or-equal"}, []string{"jumps", "containment", "declared", "or-equal"}, []string{"containment", "inheritance"}
	return []*primitive{
		flag("abstract", aClass, func(e *element) bool { return e.class.Abstract && !e.class.Implicit }),
		flag("interface", aClass, func(e *element) bool { return e.class.Interface }),
		{word: "root", of: aClass, takes: axes, test: (*Universe).isRoot},
		{word: "leaf", of: aClass, takes: axes, test: (*Universe).isLeaf},
		{word: "depth", of: aClass, measure: func(u *Universe, e *element) int { return u.heights[e.class.ID] }},
		{word: "sub-to", of: aClass, to: aClass, takes: levels, related: (*Universe).above},
		{word: "super-to", of: aClass, to: aClass, takes: levels, related: (*Universe).above, inverse: true},
		{word: "has", of: aClass, to: aFeature, takes: []string{"own", "inherited"}, related: (*Universe).features},
		{word: "reaches", of: aClass, to: aClass, takes: routes, related: (*Universe).reached},
		{word: "reached-from", of: aClass, to: aClass, takes: routes, related: (*Universe).reached, inverse: true},
		{word: "held-by", of: aClass, to: aReference, related: (*Universe).held, inverse: true},
		{word: "type-of", of: aClass | aDataType, to: aFeature, related: (*Universe).typeOf, inverse: true},
	}
}

func featurePrimitives() []*primitive {
	is := func(word string, of kind, test func(f *meta.Feature) bool) *primitive {
		return flag(word, of, func(e *element) bool { return test(e.feature) })
	}
	holds := func(word string, kinds ...meta.Kind) *primitive {
		return flag(word, anAttribute|aDataType, func(e *element) bool { return slices.Contains(kinds, e.data.Kind) })
	}
	opposite := is("opposite", aReference, func(f *meta.Feature) bool { return f.Opposite != nil })
	opposite.to, opposite.related = aReference, (*Universe).opposite
	return []*primitive{
		{word: "owner", of: aFeature, to: aClass, related: func(_ *Universe, e *element, _ options) []int32 { return []int32{int32(e.feature.Owner.ID)} }},
		{word: "type", of: aFeature, to: aClass | aDataType, related: (*Universe).typeOf},
		{word: "target", of: aReference, to: aClass, related: (*Universe).typeOf},
		{word: "lower", of: aFeature, measure: func(_ *Universe, e *element) int { return e.feature.Lower }},
		{word: "upper", of: aFeature, measure: func(_ *Universe, e *element) int { return e.feature.Upper }},
		is("required", aFeature, func(f *meta.Feature) bool { return f.Lower > 0 }),
		is("many", aFeature, (*meta.Feature).Many),
		is("ordered", aFeature, func(f *meta.Feature) bool { return f.Ordered }),
		is("unique", aFeature, func(f *meta.Feature) bool { return f.Unique }),
		is("derived", aFeature, func(f *meta.Feature) bool { return f.Derived }),
		is("transient", aFeature, func(f *meta.Feature) bool { return f.Transient }),
		is("id", anAttribute, func(f *meta.Feature) bool { return f.IsID }),
		is("containment", aReference|aPath, func(f *meta.Feature) bool { return f.Containment || f.Fault == meta.MutualContainment }),
		is("container", aReference, (*meta.Feature).IsContainer),
		opposite,
		holds("boolean", meta.Bool),
		holds("numeric", meta.Int, meta.Real, meta.BigInt, meta.Decimal),
		holds("string", meta.String),
		holds("enumeration", meta.Enum),
	}
}

// pathPrimitives get their meaning in paths.go, as length and containment do for a path.
func pathPrimitives() []*primitive {
	return []*primitive{
		{word: "from", of: aPath, to: aClass},
		{word: "to", of: aPath, to: aClass},
		{word: "through", of: aPath, to: aClass | aReference},
		flag("cyclic", aPath, nil),
	}
}
