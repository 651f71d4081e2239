package alloy

import (
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

func (t *translator) iteration(x *core.Expr, c *collection, in *env) *value {
	body := func(item *value) *value { return t.translate(x.Args[1], in.with(x.Var, item)) }
	switch x.Op {
	case core.ForAll, core.Exists:
		if c.set.text != "" {
			c = t.asSet(c)
		}
		return quantified(x.Op, t.each(c, x.Var.Name, body))
	case core.Select:
		return t.selection(x, c, body)
	case core.Collect:
		return t.collect(x, c, body)
	case core.IsUnique:
		return t.distinct(x, c, body)
	}
	return t.closure(x, t.asSet(c), body)
}

// quantified is a chain of ands, or of ors. A deciding operand outweighs invalid, and invalid null.
func quantified(op core.Op, tests results) *value {
	v := defined(expr{})
	v.yes, v.no = tests.all(whereTrue), tests.some(whereFalse)
	decided := v.no
	if op == core.Exists {
		v.yes, v.no = tests.some(whereTrue), tests.all(whereFalse)
		decided = v.yes
	}
	v.invalid, v.null = and(tests.some(whereInvalid), not(decided)), and(tests.some(whereNull), not(decided))
	return v
}

func (t *translator) selection(x *core.Expr, c *collection, body func(*value) *value) *value {
	tests := t.each(c, x.Var.Name, body)
	selected := &collection{elem: c.elem, set: none(), hasNull: truth(false)}
	if c.strands != nil {
		selected = &collection{elem: c.elem, strands: func(yield func(strand) bool) {
			for s := range c.strands {
				if s.guard = and(s.guard, body(s.elem).yes); !yield(s) {
					return
				}
			}
		}}
		return collected(selected).unless(tests.some((*value).undefined))
	}
	for _, s := range tests {
		if len(s.binders) == 0 {
			selected.hasNull = and(s.guard, s.elem.yes)
		} else {
			selected.set = filter(s.binders[0], s.elem.yes)
		}
	}
	return collected(selected).unless(tests.some((*value).undefined))
}

func (t *translator) collect(x *core.Expr, c *collection, body func(*value) *value) *value {
	flattens := x.Args[1].Type.IsCollection()
	strands := func(yield func(strand) bool) {
		for outer := range t.strands(c, x.Var.Name) {
			result := body(outer.elem)
			if !flattens {
				if !yield(strand{outer.binders, outer.guard, result.element()}) {
					return
				}
				continue
			}
			if !result.null.isFalse() && !yield(strand{outer.binders, and(outer.guard, result.null), nullValue()}) {
				return
			}
			for inner := range t.strands(result.items, "") {
				if !yield(strand{slices.Concat(outer.binders, inner.binders), and(outer.guard, inner.guard), inner.elem}) {
					return
				}
			}
		}
	}
	return collected(&collection{elem: x.Type.Elem, strands: strands}).unless(t.each(c, x.Var.Name, body).some(whereInvalid))
}

func (t *translator) distinct(x *core.Expr, c *collection, key func(*value) *value) *value {
	keyType, set := x.Args[1].Type, t.asSet(c)
	if keyType.IsCollection() {
		refuse("isUnique compares collections")
	}
	apart := t.each(set, x.Var.Name, func(a *value) *value {
		return boolean(t.each(set, x.Var.Name, func(b *value) *value {
			return boolean(implies(not(t.same(a, b)), not(t.same(key(a), key(b)))))
		}).all(whereTrue))
	}).all(whereTrue)
	if c.strands != nil {
		apart = and(apart, equal(t.size(c), t.size(set)))
	}
	return boolean(apart).unless(t.each(set, x.Var.Name, key).some(whereInvalid))
}

func (t *translator) closure(x *core.Expr, source *collection, body func(*value) *value) *value {
	if x.Var.Type.Kind != core.ObjectType {
		refuse("a closure over %v may never end", x.Var.Type)
	}
	successors := func(node *value) expr {
		if x.Args[1].Type.IsCollection() {
			return t.asSet(body(node).items).set
		}
		return body(node).atom
	}
	all := t.atomsOf(x.Var.Type)
	step := t.relation(x.Var.Name, all, successors)
	starts := none()
	if !source.hasNull.isFalse() {
		starts = choose(source.hasNull, successors(nullValue()), starts)
	}
	reach := func(from expr) expr {
		if step.isNone() {
			return from
		}
		if start, stepped := strings.CutSuffix(from.text, "."+step.text); stepped && !from.loose && isName(step.text) {
			return from.spelled(start).join(step.under("^", 1))
		}
		return from.join(step.under("*", 1))
	}
	visited := &collection{elem: x.Var.Type, set: reach(union(source.set, starts)), hasNull: source.hasNull}
	reached := *visited
	if x.Variant == core.WithoutSource {
		reached.set, reached.hasNull = union(source.set.join(step.under("^", 1)), reach(starts)), truth(false)
	}
	reached.elem, reached.set.most, visited.set.most = x.Type.Elem, all.most, all.most
	return collected(&reached).unless(t.each(visited, x.Var.Name, body).some(whereInvalid))
}

// relation returns the pairs of an object and each of its successors.
func (t *translator) relation(name string, domain expr, successors func(*value) expr) expr {
	if domain.isNone() {
		return domain
	}
	from, node, releaseFrom := t.bind(name, domain)
	defer releaseFrom()
	next := successors(defined(node))
	if path, navigates := pathFrom(from.name, next); navigates && path != "" {
		return expr{text: path, loose: !isName(path)}
	}
	if next.isNone() {
		return next
	}
	if !mentions(next.text, from.name) {
		return expr{text: domain.tight() + " -> " + next.tight(), loose: true}
	}
	to, isNext := next.variable, next.condition
	if isNext == nil || to.name == from.name || mentions(to.domain.text, from.name) {
		b, successor, _ := t.bind("", domain)
		to, isNext = &b, subset(successor, next)
	}
	return none().spelled("{" + from.String() + ", " + to.String() + " | " + isNext.String() + "}")
}

func isName(text string) bool {
	return !slices.ContainsFunc([]rune(text), func(r rune) bool { return !isLetter(r) })
}
