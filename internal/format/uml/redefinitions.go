package uml

import (
	"fmt"
	"slices"
)

// findRedefined finds the inherited feature that a property says it redefines.
func (t *translator) findRedefined(f *feature) {
	if t.features[f.element] != f {
		return
	}
	for _, e := range t.targets(f.element, "redefinedProperty") {
		switch other := t.features[e]; {
		case other == nil || other.owner == nil:
		case f.redefined == nil && f.canRedefine(other):
			f.redefine(other, f.element.Get("name") == e.Get("name"))
		default:
			t.warnings.Add(f.element.Pos, "uml/unchecked", "%s is kept apart from %s.%s, which it cannot redefine", f.name, other.owner.name, other.name)
		}
	}
}

// fitsIn reports whether the owner and the values of f are among those of other.
func (f *feature) fitsIn(other *feature) bool {
	sameType := f.of == other.of || f.of.uri != "" && nullable(f.of).uri == nullable(other.of).uri
	return f.owner.is(other.owner) && (sameType || f.of.is(other.of))
}

func (f *feature) canRedefine(other *feature) bool {
	return f.owner != other.owner && f.fitsIn(other) && (other.many() || !f.many())
}

func (f *feature) redefine(other *feature, sameName bool) {
	f.redefined = other
	f.supplies = other.declared().derived && !f.derived
	f.merged = sameName && !f.supplies
}

// narrowRedefined holds the inherited feature to the type and bounds of its redefinition, which
// is another name for it.
func (f *feature) narrowRedefined() {
	old := f.redefined
	if old == nil {
		return
	}
	if f.supplies {
		kept := old.declared()
		kept.overrides = append(kept.overrides, override{f.owner, written("", kept.collected(f.on("self")))})
		return
	}
	values := old.on("self")
	if f.of.kind == classKind && f.of.uri == "" && f.of != old.of {
		f.owner.imply(f.name+"_type", "%s->forAll(o | o.oclIsKindOf(%s))", values, f.of.ocl())
		values += "->selectByKind(" + f.of.ocl() + ")"
	}
	if f.lower > old.lower {
		f.owner.imply(f.name+"_lower", "%s->size() >= %d", old.on("self"), f.lower)
	}
	if f.upper < old.upper {
		f.owner.imply(f.name+"_upper", "%s->size() <= %d", old.on("self"), f.upper)
	}
	switch {
	case f.merged:
		for _, c := range f.clauses {
			f.restate(c)
		}
	case old.many() || values != old.on("self"):
		f.derive(f.collected(values))
	default:
		f.derive(values)
	}
}

// restate keeps the derivation of a redefinition that Ecore has no feature for.
func (f *feature) restate(c clause) {
	if kept := f.declared(); f.derived && kept.derived {
		kept.overrides = append(kept.overrides, override{f.owner, c})
	} else if f.derived {
		f.owner.imply(f.name+"_derived", "%s = (%s\n)", f.on("self"), c)
	}
}

// joinOverrides makes one derivation of those that subclasses give, the most special first.
func (f *feature) joinOverrides() {
	if len(f.overrides) == 0 {
		return
	}
	text := f.collected("Sequence{}")
	if len(f.clauses) > 0 {
		text = f.clauses[0].String()
	}
	slices.SortStableFunc(f.overrides, func(a, b override) int { return len(a.class.ancestors) - len(b.class.ancestors) })
	for _, o := range f.overrides {
		text = fmt.Sprintf("if self.oclIsKindOf(%[1]s) then let self = self.oclAsType(%[1]s) in %s\nelse %s\nendif", o.class.ocl(), o.clause, text)
	}
	f.clauses = []clause{written("derivation", text)}
}
