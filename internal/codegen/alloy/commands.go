package alloy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

type command struct {
	verb, name, about string
	body              block
	states            int
}

// limits states the bounds that a scope cannot, and asks for an instance.
func (t *translator) limits(facts *count.Facts) section {
	s := section{title: "Bounds"}
	var given, rooted block
	require := func(reason count.Reason, set expr, r count.Range) {
		t.state(&given, reason.Bound, reason.Pos(), func() *formula { return t.sized(set, r) })
	}
	objects, roots := t.instances(t.Spec.Meta.Object), named(t.own.roots, t.scope.size.Max)
	if size := t.scope.size; size.Min < size.Max {
		require(count.SizeReason(size), objects, count.Range{Min: size.Min, Max: meta.Unbounded})
	}
	exact := t.exactCounts()
	for _, c := range t.bounds.Counts {
		if instances := t.instances(c.Class); !slices.Contains(exact, c) {
			instances.most = objects.most
			require(c.Reason(), instances, c.Range)
		}
	}
	if r := t.bounds.Roots; r != nil {
		require(count.RootsReason(*r), roots, *r)
	}
	t.rootsOf(&rooted, facts, roots)
	if len(t.bounds.RootClasses)+len(t.bounds.Where) > 0 {
		given, rooted = append(given, rooted...), nil
	}
	s.addBlock("fact "+t.declare("bounds"), given)
	t.commands = slices.Insert(t.commands, 0, command{"run", t.declare("instance"), "A valid model, as modelsmith find looks for one.", rooted, 1})
	return s
}

func (t *translator) sized(set expr, r count.Range) *formula {
	holds := truth(r.Min <= set.most)
	switch {
	case r.Min == 1:
		holds = some(set)
	case r.Min > 1 && r.Min <= set.most:
		holds = atMost(t.number(int64(r.Min)), t.cardinality(set))
	}
	if r.Max != meta.Unbounded && (r.Max < set.most || t.scope.holds(int64(r.Max))) {
		holds = and(holds, atMost(t.cardinality(set), t.number(int64(r.Max))))
	}
	return holds
}

// rootsOf states of which classes the roots are, and the conditions on the first.
func (t *translator) rootsOf(into *block, facts *count.Facts, roots expr) {
	all, firsts := t.classSet(facts.Roots), t.classSet(slices.DeleteFunc(slices.Clone(facts.Roots), func(c *meta.Class) bool { return !facts.CanBeFirstRoot(c) }))
	into.require(subset(roots, all))
	if all.text != firsts.text {
		roots = roots.within(firsts)
	}
	if len(t.bounds.Where) == 0 {
		into.require(some(roots))
		return
	}
	self, item, release := t.bind("self", roots.within(t.instances(t.bounds.Where[0].Context)))
	defer release()
	var body block
	for _, condition := range t.bounds.Where {
		t.condition(&body, count.WhereReason(condition).Bound, condition.Body, new(env).with(condition.Self, defined(item)))
	}
	*into = append(*into, strings.ReplaceAll(body.after("some "+self.String()), "\n", "\n"+indent))
}

// classSet returns the direct instances of some classes, by as few names as will do.
func (t *translator) classSet(classes []*meta.Class) expr {
	set := none()
	var whole []*meta.Class
	for _, c := range t.classes {
		switch {
		case slices.ContainsFunc(whole, c.Is):
		case len(c.Concrete) > 0 && !slices.ContainsFunc(c.Concrete, func(sub *meta.Class) bool { return !slices.Contains(classes, sub) }):
			set, whole = union(set, t.instances(c)), append(whole, c)
		case slices.Contains(classes, c):
			set = union(set, t.directInstances(c))
		}
	}
	return set
}

// exactCounts returns the counts that go into the scope, where they let Alloy set atoms aside for each
// class. It is none if they clash, because Alloy would then raise the scope without a word.
func (t *translator) exactCounts() (exact []count.ClassCount) {
	top := t.Spec.Meta.Object
	wanted := map[*meta.Class]int{}
	for _, c := range t.bounds.Counts {
		if _, twice := wanted[c.Class]; c.Min == c.Max && t.sigs[c.Class] != nil && !t.sigs[c.Class].union && c.Class != top && !twice {
			exact, wanted[c.Class] = append(exact, c), c.Min
		}
	}
	below := map[*meta.Class]int{}
	for _, c := range slices.Backward(t.classes) {
		n, counted := wanted[c]
		if counted && n < below[c] {
			return nil
		}
		below[t.sigs[c].parent] += max(n, below[c])
	}
	if below[top] > t.scope.size.Max {
		return nil
	}
	return exact
}

func (t *translator) scopeText(states int) string {
	parts := []string{fmt.Sprint(t.scope.size.Max, " ", t.sigs[t.Spec.Meta.Object].name)}
	if t.scope.size.Min == t.scope.size.Max {
		parts[0] = "exactly " + parts[0]
	}
	for _, c := range t.exactCounts() {
		parts = append(parts, fmt.Sprint("exactly ", c.Min, " ", t.sigs[c.Class].name))
	}
	if t.textName != "" {
		parts = append(parts, fmt.Sprint(t.scope.texts, " ", t.textName))
	}
	if parts = append(parts, fmt.Sprint(t.scope.bits, " Int")); len(t.lists) > 0 {
		parts = append(parts, fmt.Sprint(t.listScope(), " seq"))
	}
	if len(t.changing) > 0 {
		parts = append(parts, fmt.Sprint(states, " steps"))
	}
	return "for 0 but " + strings.Join(parts, ", ")
}

func (t *translator) commandSection() section {
	s := section{title: "Commands"}
	for _, c := range t.commands {
		s.add(comment(c.about, "") + "\n" + c.body.after(c.verb+" "+c.name) + " " + t.scopeText(c.states))
	}
	return s
}
