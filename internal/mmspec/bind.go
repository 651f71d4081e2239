package mmspec

import (
	"context"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
)

// A Check is a property bound to a metamodel. It remembers what it has worked out, so that nesting
// costs a sum rather than a product, and it serves one goroutine.
type Check struct {
	*Universe
	property *Property
	subject  *group
	atoms    map[*atom]*boundAtom

	errors diag.List
	scope  []*group // the selectors around the one being bound
	clock  int      // counts the bindings of variables
	steps  int
	ctx    context.Context
	ended  bool // by the limit on steps, or by the context
}

// A group is a bound selector.
type group struct {
	*selector
	quantifier notation.Quantifier
	kind       kind
	members    []int32 // all that it may select, when it stands alone
	alias      *group  // the selector whose variable it is
	text       *element

	value   *element // of its variable
	boundAt int
	free    []*group // the variables of others that its filter reads
	memo    []memo   // by element
}

type memo struct {
	at      int // the clock of the free variables, plus one
	matches bool
}

type boundAtom struct {
	*atom
	group *group
	lists [][]int32 // by element: those related to it, sorted; nil until asked for
	bit   int       // of a through
}

// Bind looks up what a property names, and checks that each condition suits its subject.
func (p *Property) Bind(u *Universe) (*Check, error) {
	c := &Check{Universe: u, property: p, atoms: map[*atom]*boundAtom{}}
	c.subject = c.bindSelector(p.subject, anElement|aPath, "a property")
	if c.scope = []*group{c.subject}; p.subject.kind == 0 {
		c.subject.quantifier = notation.Quantifier{Every: true}
	}
	c.bindCondition(p.claim, c.subject.kind)
	if p.claim == nil && p.subject.Every {
		c.errors.Add(p.subject.Pos, "mmspec/always-true", `"every ... => exists" cannot fail; write "some"`)
	}
	if c.subject.kind == aPath {
		c.checkPaths()
	}
	return c, c.errors.Err()
}

func (c *Check) bindCondition(cond *condition, of kind) {
	cond.EachAtom(func(a *atom) {
		bound, to, word := &boundAtom{atom: a}, anElement, "a selector"
		if c.atoms[a] = bound; a.primitive != nil {
			if to, word = a.to, a.word; a.of&of == 0 && of != 0 {
				c.errors.Add(a.pos, "mmspec/wrong-kind", "%s is said of %s, not of %s", a.word, withArticle(a.of), withArticle(of))
			}
		}
		if a.argument != nil {
			bound.group = c.bindSelector(a.argument, to, word)
		}
	})
}

func withArticle(k kind) string {
	if text := k.String(); text[0] == 'a' || text[0] == 'e' {
		return "an " + text
	}
	return "a " + k.String()
}

func (c *Check) bindSelector(s *selector, allowed kind, user string) *group {
	g := &group{selector: s, quantifier: s.Quantifier, kind: s.kind}
	pos := s.Pos
	if s.kind == 0 {
		pos, g.quantifier = s.name.Pos, notation.Quantifier{Min: 1, Max: meta.Unbounded}
		c.bindName(g, allowed)
	} else {
		g.members = c.own(s.kind)
		c.scope = append(c.scope, g)
		c.bindCondition(s.filter, s.kind)
		c.scope = c.scope[:len(c.scope)-1]
	}
	if g.kind&allowed == 0 && g.kind != 0 {
		c.errors.Add(pos, "mmspec/wrong-kind", "%s takes %s, not %s", user, withArticle(allowed), withArticle(g.kind))
	}
	return g
}

func (c *Check) bindName(g *group, allowed kind) {
	name := g.name.Text
	if g.isText {
		g.text = &element{name: name, words: splitWords(name)}
		return
	}
	var variables []string
	for i, outer := range slices.Backward(c.scope) {
		if variables = append(variables, outer.variable.Text); outer.variable.Text == name {
			for _, inner := range c.scope[i+1:] {
				inner.free = append(inner.free, outer)
			}
			g.alias, g.kind = outer, outer.kind
			return
		}
	}
	members, known := c.named(name, allowed)
	if members == nil {
		c.errors.Add(g.name.Pos, "mmspec/unknown-name", "the metamodel has no %s %s%s", allowed&^aPath, name, diag.Suggest(name, append(known, variables...)))
	}
	for _, id := range members {
		g.members, g.kind = members, g.kind|c.elements[id].kind
	}
}
