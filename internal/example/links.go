package example

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// features returns those that an object of the class may have, which those of its subclasses are too.
func (c *compiler) features(class *meta.Class) []*meta.Feature {
	return slices.DeleteFunc(slices.Clone(c.spec.Meta.Features), func(f *meta.Feature) bool { return f.Hidden || !overlap(class, f.Owner) })
}

// named returns the features that a name can mean for an object of the class.
func (c *compiler) named(class *meta.Class, name notation.Name) []*meta.Feature {
	if f := class.Feature(name.Text); f != nil {
		return []*meta.Feature{f}
	}
	var found []*meta.Feature
	var names []string
	for _, f := range c.features(class) {
		if names = append(names, f.Name); f.Name == name.Text {
			found = append(found, f)
		}
	}
	if found == nil {
		c.fail(name.Pos, "example/unknown-feature", "%v has no feature %s%s", class, name.Text, diag.Suggest(name.Text, names))
	}
	return found
}

// references is named for a name that must be that of a reference, or of a composition.
func (c *compiler) references(class *meta.Class, name notation.Name, v verb) []*meta.Feature {
	found := c.named(class, name)
	kept := slices.DeleteFunc(slices.Clone(found), func(f *meta.Feature) bool { return !v.follows(f) })
	switch {
	case len(kept) > 0 || len(found) == 0:
	case found[0].Target == nil:
		c.fail(name.Pos, "example/wrong-nature", "%v is an attribute, not a reference", found[0])
	default:
		c.fail(name.Pos, "example/wrong-nature", "%v is no composition: write reference in place of contain", found[0])
	}
	return kept
}

func (v verb) follows(f *meta.Feature) bool {
	return f.Target != nil && (f.Containment || v != contain)
}

// outgoing returns all references that the verb follows from an object of the class. A derived one
// counts only if OCL defines it, and not if it is Ecore's.
func (c *compiler) outgoing(class *meta.Class, v verb) []*meta.Feature {
	return slices.DeleteFunc(c.features(class), func(f *meta.Feature) bool {
		return !v.follows(f) || f.Derived && !slices.ContainsFunc(c.spec.Clauses, func(clause *core.Clause) bool {
			return clause.Kind == core.DeriveClause && clause.Feature == f && f.Owner.Package.URI != meta.EcoreURI
		})
	})
}

// reading returns the condition that an object has a feature, and that the test holds of its value.
func (c *compiler) reading(it operand, f *meta.Feature, test func(value string) string) string {
	source, guard := it.text, "true"
	if owner := c.className(f.Owner); it.class.Feature(f.Name) != f {
		source = fmt.Sprintf("%s.oclAsType(%s)", it.text, owner)
		guard = fmt.Sprintf("%s.oclIsKindOf(%s)", it.text, owner)
	}
	holds := test(source + "." + syntax.QuoteName(f.Name))
	if f.Derived {
		holds = c.sharpen(holds)
	}
	return all(guard, holds)
}

// through returns the condition that a reference leads to some object of which the rest holds.
func (c *compiler) through(it operand, features []*meta.Feature, rest func(next operand) string) string {
	var ways []string
	for _, f := range features {
		next := c.any(f.Target)
		ways = append(ways, c.reading(it, f, func(value string) string {
			return fmt.Sprintf("%s->exists(%s | %s)", value, next.text, bare(rest(next)))
		}))
	}
	return some(ways...)
}

// linked returns the condition that one of the references leads from one object to another.
func (c *compiler) linked(from operand, features []*meta.Feature, to operand) string {
	var ways []string
	for _, f := range features {
		if !overlap(f.Target, to.class) {
			continue
		}
		ways = append(ways, c.reading(from, f, func(value string) string {
			if f.Many() {
				return value + "->includes(" + to.text + ")"
			}
			return value + " = " + to.text
		}))
	}
	return some(ways...)
}

// ends returns the set of the objects at the end of a path of several steps, or "" unless every object
// on the way has the next reference and stores it. The formula for it grows with the number of steps,
// and that for nested iterations with its power.
func (c *compiler) ends(a *atom, from operand) (set string, class *meta.Class) {
	set, class = from.text, from.class
	for i, name := range a.path {
		f := class.Feature(name.Text)
		if f == nil || f.Derived || !a.verb.follows(f) {
			return "", nil
		}
		if i == 0 {
			set += "." + syntax.QuoteName(f.Name)
		} else {
			set += fmt.Sprintf("->collect(%s | %[1]s.%s)->asSet()", c.variable(class.Name), syntax.QuoteName(f.Name))
		}
		if class = f.Target; i > 0 && !f.Many() {
			set += "->excluding(null)"
		}
	}
	return set, class
}

// targets returns the set of those objects of a class that an atom leads to, or "" if OCL has no short
// way to say that. A search does far better with it than with a test of every instance.
func (c *compiler) targets(a *atom, from operand, class *meta.Class) string {
	if a.verb == reach || class == nil {
		return ""
	}
	ofKind := "->selectByKind(" + c.className(class) + ")"
	if len(a.path) > 1 {
		set, last := c.ends(a, from)
		if set == "" || last == class {
			return set
		}
		return set + ofKind
	}
	features := c.outgoing(from.class, a.verb)
	if a.path != nil {
		features = c.references(from.class, a.path[0], a.verb)
	}
	features = slices.DeleteFunc(features, func(f *meta.Feature) bool { return !overlap(f.Target, class) })
	var values []string
	for _, f := range features {
		if f.Derived || from.class.Feature(f.Name) != f || f.Many() && len(features) > 1 {
			return ""
		}
		values = append(values, from.text+"."+syntax.QuoteName(f.Name))
	}
	switch {
	case len(features) == 0:
		return ""
	case len(features) > 1:
		if !slices.ContainsFunc(features, func(f *meta.Feature) bool { return f.Target != class }) {
			ofKind = "->excluding(null)"
		}
		return "Set{" + strings.Join(values, ", ") + "}" + ofKind
	case !features[0].Unique:
		values[0] += "->asSet()"
	}
	if features[0].Target == class {
		return values[0]
	}
	return values[0] + ofKind
}

// link returns the condition that an object stands to another as the atom says.
func (c *compiler) link(a *atom, from, to operand) string {
	switch {
	case a.verb == reach:
		return c.reached(a, from, to)
	case a.path == nil:
		return c.linked(from, c.outgoing(from.class, a.verb), to)
	case len(a.path) > 1:
		if set, last := c.ends(a, from); set != "" && overlap(last, to.class) {
			return set + "->includes(" + to.text + ")"
		}
	}
	return c.along(from, a.path, a.verb, func(last operand, name notation.Name) string {
		return c.linked(last, c.references(last.class, name, a.verb), to)
	})
}

// along follows all of a path but its last name, and returns the condition that the end holds there.
func (c *compiler) along(it operand, path []notation.Name, v verb, end func(operand, notation.Name) string) string {
	const mostSteps = 10_000 // a name that subclasses declare apart multiplies the ways
	if c.ways++; c.ways == mostSteps {
		c.fail(path[0].Pos, "example/limit", "the paths of this rule can be read in more than %d ways", mostSteps)
	}
	if c.ways >= mostSteps {
		return "false"
	}
	if len(path) == 1 {
		return end(it, path[0])
	}
	return c.through(it, c.references(it.class, path[0], v), func(next operand) string { return c.along(next, path[1:], v, end) })
}

// steps returns the references that a walk from an object of the class may take, and a class of all
// the objects that it may come to, which is nil if there are none.
func (c *compiler) steps(a *atom, from *meta.Class) (steps []*meta.Feature, among *meta.Class) {
	var names []string
	for classes := []*meta.Class{from}; len(classes) > 0; classes = classes[1:] {
		candidates := c.outgoing(classes[0], reach)
		if a.path != nil {
			candidates = slices.DeleteFunc(c.features(classes[0]), func(f *meta.Feature) bool { return f.Target == nil })
		}
		for _, f := range candidates {
			names = append(names, f.Name)
			chosen := a.path == nil || slices.ContainsFunc(a.path, func(name notation.Name) bool { return name.Text == f.Name })
			if !chosen || slices.Contains(steps, f) {
				continue
			}
			if steps, classes = append(steps, f), append(classes, f.Target); among == nil {
				among = f.Target
			}
			among = core.Common(core.ClassType(among), core.ClassType(f.Target)).Class
		}
	}
	for _, name := range a.path {
		if !slices.Contains(names, name.Text) {
			c.fail(name.Pos, "example/unknown-feature", "no walk from %v comes to a reference %s%s", from, name.Text, diag.Suggest(name.Text, names))
		}
	}
	return steps, among
}

// reached returns the condition that one or more steps lead from one object to another.
func (c *compiler) reached(a *atom, from, to operand) string {
	steps, among := c.steps(a, from.class)
	if among == nil || !overlap(among, to.class) {
		return "false"
	}
	instances := c.className(among) + ".allInstances()"
	step := func(it, next operand) string {
		return bare(c.linked(it, slices.DeleteFunc(slices.Clone(steps), func(f *meta.Feature) bool { return !overlap(it.class, f.Owner) }), next))
	}
	successors := func(it operand) string {
		if f := steps[0]; len(steps) == 1 && it.class.Feature(f.Name) == f && !f.Derived {
			return it.text + "." + syntax.QuoteName(f.Name) // in this form, counting and repair can read it
		}
		next := c.any(among)
		return fmt.Sprintf("%s->select(%s | %s)", instances, next.text, step(it, next))
	}
	it := c.any(among)
	if a.within == 0 {
		return fmt.Sprintf("%s->closure(%s | %s)->includes(%s)", successors(from), it.text, successors(it), to.text)
	}
	near := c.variable("near")
	rings := []string{near + " = " + successors(from) + "->asSet()"}
	for range a.within - 1 {
		further, next := c.variable("near"), c.any(among)
		rings = append(rings, fmt.Sprintf("%s = %s->select(%s | %s->exists(%s | %[5]s = %[3]s or %[6]s))", further, instances, next.text, near, it.text, step(it, next)))
		near = further
	}
	return "(let " + strings.Join(rings, ", ") + " in " + near + "->includes(" + to.text + "))"
}
