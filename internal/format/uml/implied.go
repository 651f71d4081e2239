package uml

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// This file says in OCL what UML means and Ecore cannot express.

// written returns a clause that is in no file.
func written(key, text string) clause { return clauseOf(key, &diag.Source{Text: text}) }

func (c *classifier) imply(key, format string, args ...any) {
	c.attach(written(key, fmt.Sprintf(format, args...)))
}

func (c *classifier) ocl() string {
	name := syntax.QuoteName(c.name)
	for p := c.pack; c.ambiguous && p != nil; p = p.parent {
		name = syntax.QuoteName(p.name) + "::" + name
	}
	return name
}

// declared returns the feature that stands for f in Ecore.
func (f *feature) declared() *feature {
	for f.merged {
		f = f.redefined
	}
	return f
}

func (f *feature) ocl() string { return syntax.QuoteName(f.declared().name) }

func (f *feature) on(object string) string { return object + "." + f.ocl() }

// collected turns a collection into a value of the feature.
func (f *feature) collected(collection string) string {
	switch {
	case !f.many():
		return collection + "->asSequence()->prepend(null)->last()" // null if it is empty
	case f.ordered && f.unique:
		return collection + "->asOrderedSet()"
	case f.ordered:
		return collection + "->asSequence()"
	case f.unique:
		return collection + "->asSet()"
	}
	return collection + "->asBag()"
}

// derive makes f derived, by the expression unless the model has one of its own.
func (f *feature) derive(expression string) {
	if f.derived = true; len(f.clauses) == 0 {
		f.attach(written("derivation", expression))
	}
}

func (t *translator) implyConstraints() {
	var all []*feature
	for _, c := range t.classifiers {
		all = append(all, c.features...)
	}
	for _, write := range t.implied {
		write()
	}
	for _, f := range all {
		f.narrowRedefined()
	}
	for _, f := range all {
		f.separateFromOpposite()
	}
	t.implySubsets(all)
	for _, f := range all {
		f.fitEcore()
	}
	freeParts(all)
	for _, c := range t.classifiers {
		c.implyIdentity()
	}
	for _, set := range t.coverings {
		t.implyCovering(set)
	}
}

// separateFromOpposite leaves two ends opposite only if both are stored. Otherwise an end that
// nothing else defines is derived by looking for the objects that lead to self.
func (f *feature) separateFromOpposite() {
	other := f.opposite
	if other == nil || !f.derived && !f.merged {
		return
	}
	if len(f.clauses)+len(f.overrides) == 0 && !f.merged && !other.derived && !other.merged && !other.borrowed {
		f.derived = false // derived from its opposite
		return
	}
	f.opposite, other.opposite = nil, nil
	if !other.merged {
		other.derive(other.collected(fmt.Sprintf("%s.allInstances()->select(o | %s->includes(self))", f.owner.ocl(), f.on("o"))))
	}
}

// implySubsets derives each union from its subsets, and holds other supersets to theirs.
func (t *translator) implySubsets(all []*feature) {
	parts := map[*feature][]string{}
	for _, f := range all {
		if t.features[f.element] != f {
			continue
		}
		for _, e := range t.targets(f.element, "subsettedProperty") {
			switch whole := t.features[e]; {
			case whole == nil || whole.owner == nil:
			case !f.fitsIn(whole):
				t.warnings.Add(f.element.Pos, "uml/unchecked", "%s cannot be a subset of %s.%s, whose owner or type is another", f.name, whole.owner.name, whole.name)
			case flag(e, "isDerivedUnion"):
				parts[whole] = append(parts[whole], f.seenFrom(whole.owner))
			case !whole.derived || len(whole.clauses) > 0:
				f.owner.imply(f.name+"_subsets_"+whole.name, "%s->includesAll(%s->asSet())", whole.on("self"), f.on("self"))
			}
		}
	}
	for _, f := range all {
		if len(parts[f]) > 0 {
			f.clauses = nil
			f.derive(f.collected("Sequence{" + strings.Join(parts[f], ", ") + "}->flatten()"))
		}
	}
}

// seenFrom returns the values of f, if it has any, for a self of its owner or a superclass.
func (f *feature) seenFrom(c *classifier) string {
	if c == f.owner {
		return f.on("self") + "->asSequence()"
	}
	return fmt.Sprintf("if self.oclIsKindOf(%[1]s) then self.oclAsType(%[1]s).%s->asSequence() else Sequence{} endif", f.owner.ocl(), f.ocl())
}

// fitEcore bends a feature to the rules by which EMF validates a metamodel.
func (f *feature) fitEcore() {
	if f.upper == 0 && !f.merged {
		f.upper = 1
		f.owner.imply(f.name+"_upper", "%s->isEmpty()", f.on("self"))
	}
	if f.static {
		f.lower = 0
	}
	f.containment = f.containment && !f.derived && !f.static
	f.unique = f.unique || f.containment || f.opposite != nil
	if f.containment && f.opposite != nil {
		f.opposite.lower, f.opposite.upper = min(f.opposite.lower, 1), 1
	}
	f.joinOverrides()
}

// freeParts turns a required container into an invariant where another composition leads to the
// same class, which EMF would call impossible to fill.
func freeParts(all []*feature) {
	for _, composition := range all {
		if !composition.containment {
			continue
		}
		for _, c := range composition.of.ancestors {
			for _, f := range c.features {
				if f.lower > 0 && f.opposite != nil && f.opposite.containment && f.opposite != composition {
					f.lower = 0
					c.imply(f.name+"_required", "%s <> null", f.on("self"))
				}
			}
		}
	}
}

// implyIdentity makes the properties that are marked {id} tell instances apart.
func (c *classifier) implyIdentity() {
	var keys []string
	own := false
	for _, ancestor := range c.ancestors {
		for _, f := range ancestor.features {
			if flag(f.element, "isID") && !f.borrowed && !f.merged {
				keys, own = append(keys, f.on("o")), own || ancestor == c
			}
		}
	}
	if own {
		c.imply("unique_id", "%s.allInstances()->isUnique(o | %s)", c.ocl(), tuple(keys))
	}
}

func tuple(values []string) string {
	if len(values) == 1 {
		return values[0]
	}
	parts := make([]string, len(values))
	for i, value := range values {
		parts[i] = fmt.Sprintf("part%d = %s", i+1, value)
	}
	return "Tuple{" + strings.Join(parts, ", ") + "}"
}

func (t *translator) implyCovering(set *element) {
	var general *classifier
	var cases []string
	for _, generalization := range t.targets(set, "generalization") {
		for _, e := range t.targets(generalization, "general") {
			if special := t.types[generalization.Parent]; special != nil && special.kind == classKind {
				general, cases = t.types[e], append(cases, "self.oclIsKindOf("+special.ocl()+")")
			}
		}
	}
	if general != nil && general.kind == classKind {
		general.imply(nameOf(set, "set").name+"_complete", "%s", strings.Join(cases, " or "))
	}
}

// constrainLinks lets the same objects have one link only and, among three or more ends, holds the
// objects at each end to its multiplicity for every choice of the others.
func constrainLinks(link *classifier, ends, sides []*feature) {
	// An upper bound of 1 at some end says as much already.
	if !slices.ContainsFunc(ends, func(end *feature) bool { return !end.unique || !end.many() }) {
		linkIsUnique(link, sides)
	}
	if len(ends) == 2 {
		return
	}
	for i, end := range ends {
		others := slices.Delete(slices.Clone(sides), i, i+1)
		if end.upper != meta.Unbounded {
			link.imply(sides[i].name+"_upper", "%s <= %d", countLinks(link, others, func(j int) string { return others[j].on("self") }), end.upper)
		}
		if end.lower == 0 || slices.ContainsFunc(others, func(side *feature) bool { return side.opposite == nil }) {
			continue
		}
		choice := func(j int) string { return fmt.Sprintf("end%d", j+1) }
		text := fmt.Sprintf("%s >= %d", countLinks(link, others, choice), end.lower)
		for j := 1; j < len(others); j++ {
			text = fmt.Sprintf("%s.allInstances()->forAll(%s | %s)", others[j].of.ocl(), choice(j), text)
		}
		others[0].of.imply(link.name+"_"+sides[i].name+"_lower", "let %s = self in %s", choice(0), text)
	}
}

func linkIsUnique(link *classifier, sides []*feature) {
	var keys []string
	for _, side := range sides[1:] {
		keys = append(keys, side.on("o"))
	}
	if links := sides[0].opposite; links != nil {
		links.owner.imply(links.name+"_unique", "%s->isUnique(o | %s)", links.on("self"), tuple(keys))
	} else {
		link.imply("unique_link", "%s.allInstances()->isUnique(o | %s)", link.ocl(), tuple(append(keys, sides[0].on("o"))))
	}
}

// countLinks counts the links that have, at each of some sides, the object given for it.
func countLinks(link *classifier, sides []*feature, object func(i int) string) string {
	tests := make([]string, len(sides))
	for i, side := range sides {
		tests[i] = side.on("o") + " = " + object(i)
	}
	return fmt.Sprintf("%s.allInstances()->select(o | %s)->size()", link.ocl(), strings.Join(tests, " and "))
}
