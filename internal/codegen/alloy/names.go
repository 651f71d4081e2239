package alloy

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// keywords are those of Alloy 6.
const keywords = `abstract after all always and as assert before but check disj else enum eventually exactly expect
extends fact for fun historically iden iff implies in Int int let lone module no none not once one open or pred private
releases run seq set sig since some steps String sum this triggered until univ var`

// opened are the names of util/integer and util/sequniv, which every module opens unasked.
const opened = `add append afterLastIdx butlast delete div elem2int elems eq first gt gte hasDups idxOf inds indsOf
insert int2elem integer isEmpty isSeq larger last lastIdx lastIdxOf lt lte max min minus mul neg negate next nexts
nonneg nonpos plus pos prev prevs rem rest setAt signum smaller sub subseq zero`

// names gives everything a name of its own, so that none rests on Alloy's overloading.
type names struct {
	global map[string]bool
	local  map[string]bool // every name that a variable has had
	inUse  []string        // the variables around what is being translated
}

func newNames() names {
	n := names{global: map[string]bool{}, local: map[string]bool{"self": true}}
	for word := range strings.FieldsSeq(keywords + " " + opened) {
		n.global[word] = true
	}
	return n
}

func isLetter(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !isLetter(r) })
}

// identifier keeps the letters that Alloy's scanner has known since its first Unicode tables.
func identifier(name string) string {
	const lastAlphabet, firstIdeograph, lastIdeograph = 0x4f5, 0x3041, 0x9fa5
	return cmp.Or(strings.Map(func(r rune) rune {
		if r > lastAlphabet && (r < firstIdeograph || r > lastIdeograph) {
			return '_'
		}
		return r
	}, meta.Identifier(name)), "_")
}

// first returns the first choice that is not taken, or else the last one with a number.
func first(choices []string, taken func(string) bool) (name string) {
	for _, choice := range choices {
		if name = identifier(choice); !taken(name) {
			return name
		}
	}
	for n := 2; ; n++ {
		if numbered := name + strconv.Itoa(n); !taken(numbered) {
			return numbered
		}
	}
}

// declare returns a new name for the whole module.
func (n *names) declare(choices ...string) string {
	choices = append(choices, choices[len(choices)-1]+"_")
	name := first(choices, func(name string) bool { return n.global[name] || n.local[name] })
	n.global[name] = true
	return name
}

// variable returns a name that hides no other, until it is released.
func (n *names) variable(wanted string) (name string, release func()) {
	choices := []string{wanted}
	if wanted == "" {
		choices = []string{"x", "y", "z"}
	} else if n.global[wanted] {
		choices[0] += "_"
	}
	name = first(choices, func(name string) bool { return n.global[name] || slices.Contains(n.inUse, name) })
	outer := n.inUse
	n.local[name], n.inUse = true, append(slices.Clip(outer), name)
	return name, func() { n.inUse = outer }
}

// apart starts a paragraph, in which no variable is in use, in the midst of another.
func (n *names) apart() (resume func()) {
	outer := n.inUse
	n.inUse = nil
	return func() { n.inUse = outer }
}
