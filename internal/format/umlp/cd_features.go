package umlp

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// A feature is an attribute or an association's end: as it is drawn, and as Ecore will have it.
type feature struct {
	meta.Member
	name
	owner, of       *classifier
	entries         [2]*classifier
	opposite        *feature
	initial         string
	ordered, unique bool
	derived, static bool
	annotations     []meta.Annotation

	lower, upper int
	containment  bool
	namesakes    []*feature // named earlier, with which it shares its values
}

type invariant struct {
	name, text string
	pos        diag.Pos
}

func defaultRole(typeName string) string {
	first, size := utf8.DecodeRuneInString(typeName)
	return string(unicode.ToLower(first)) + typeName[size:]
}

func (t *translator) addFeatures() {
	for _, c := range t.classifiers {
		if !c.isClass() {
			continue
		}
		for _, a := range c.attributes {
			f := t.typed(a, c, nil)
			f.derived, f.static, f.unique = a.derived && !f.of.isClass(), a.static, f.unique || f.of.isClass()
			if f.Mandatory = !f.of.isClass() && !f.derived && !f.static; f.Lower == 1 && !f.of.isClass() {
				f.initial = a.initial
			}
			if f.derived || f.static {
				f.Lower = 0
			}
			t.features = append(t.features, f)
		}
		for _, m := range c.methods {
			for _, a := range append([]attribute{m.attribute}, m.parameters...) {
				if a.of.text == "void" {
					m.signature = append(m.signature, &feature{name: a.name})
				} else {
					m.signature = append(m.signature, t.typed(a, c, m.generics))
				}
			}
		}
	}
	for _, u := range t.units {
		for _, a := range u.associations {
			t.associate(a)
		}
	}
}

func (t *translator) endType(e *associationEnd, in *pack) *classifier {
	if e.class != nil {
		return e.class
	} else if c := t.lookUp(e.of, in); c != nil {
		return c
	} else if c := t.builtin(e.of.text); c != nil {
		return c
	} else if in.unit.isImported(e.of.text) {
		return t.outside(e.of, classKind, in)
	}
	t.errors = append(t.errors, t.unknown(e.of))
	return nil
}

// associate stores an end that is not navigable too if it says anything, so that its multiplicity
// holds and OCL can follow it. An association with an enum or a data type is an attribute.
func (t *translator) associate(a *association) {
	types := [2]*classifier{t.endType(&a.ends[0], a.pack), t.endType(&a.ends[1], a.pack)}
	if types[0] == nil || types[1] == nil {
		return
	}
	var made [2]*feature
	for _, side := range [...]int{1, 0} {
		e, far := &a.ends[side], &a.ends[1-side]
		f := &feature{owner: types[1-side], of: types[side], ordered: e.ordered, unique: true, annotations: e.annotations}
		f.Member = meta.Member{
			Name: cmp.Or(e.role.text, defaultRole(lastPart(e.of.text))), Association: a.text, Lower: e.lower, Upper: e.upper,
			Navigable: a.left == a.right || a.right == (side == 1), Composite: a.composition && side == 1 && f.of.isClass(),
		}
		if f.name = (name{f.Name, e.pos}); far.qualifier != nil {
			t.qualify(f, far.qualifier)
		}
		f.Mandatory = !f.of.isClass() && f.Lower > 0
		says := f.Composite || f.annotations != nil || e.role.text != "" || f.Lower > 0 || f.Upper != meta.Unbounded
		if f.owner.isClass() && (f.Navigable || says && f.of.isClass()) {
			made[side], t.features = f, append(t.features, f)
		}
	}
	if made[0] != nil && made[1] != nil {
		made[0].opposite, made[1].opposite = made[1], made[0]
	}
}

// qualify moves the bounds of an end to its keys, of which there may be any number.
func (t *translator) qualify(f *feature, q *Qualifier) {
	if f.Lower > 1 || f.Upper != meta.Unbounded {
		t.warnings.Add(f.pos, "cd/unchecked", "this multiplicity holds for each value of the qualifier, and only the command consistent checks it")
		f.PerKey = &meta.KeyBounds{Lower: f.Lower, Upper: f.Upper, Attribute: only(q.IsAttribute, q.Text)}
		f.PerKey.Ample = !q.IsAttribute && !strings.EqualFold(lastPart(q.Text), "boolean") &&
			!slices.ContainsFunc(t.bySimple[lastPart(q.Text)], func(c *classifier) bool { return c.isClass() || c.kind == enumKind })
	}
	f.Lower, f.Upper = 0, meta.Unbounded
}

// maxNamesakes bounds the roles that one class has under one name, since each pair takes an invariant.
const maxNamesakes = 100

// nameFeatures makes the features of each class differ in name, as Ecore demands. Navigable ones
// choose first, those of superclasses before those of subclasses.
func (t *translator) nameFeatures() {
	rank := func(f *feature) int {
		if f.Navigable {
			return len(f.owner.ancestors)
		}
		return meta.Unbounded
	}
	bearers, wanted := map[string][]*feature{}, map[string]bool{}
	for _, f := range t.features {
		wanted[f.Name] = true
	}
	drawn := map[string][]*feature{}
	redeclared := map[*feature]bool{}
	for _, f := range slices.SortedStableFunc(slices.Values(t.features), func(a, b *feature) int { return rank(a) - rank(b) }) {
		meets := func(other *feature) bool { return f.owner.meets(other.owner) }
		for _, other := range drawn[f.Name] {
			if f.Navigable && meets(other) {
				f.namesakes, redeclared[f] = append(f.namesakes, other), redeclared[f] || t.repeats(f, other)
			}
		}
		if len(f.namesakes) >= maxNamesakes {
			t.errors = append(t.errors, diag.Limit(f.pos, "more than the limit of %d roles of %s are named %s", maxNamesakes, f.owner.text, f.Name))
			return
		} else if redeclared[f] {
			continue
		}
		for n := 2; slices.ContainsFunc(bearers[f.text], meets) || f.text != f.Name && wanted[f.text]; n++ {
			f.text = f.Name + "_" + strconv.Itoa(n)
		}
		bearers[f.text], drawn[f.Name] = append(bearers[f.text], f), append(drawn[f.Name], f)
	}
	t.features = slices.DeleteFunc(t.features, func(f *feature) bool { return redeclared[f] })
	for _, f := range t.features {
		f.owner.features = append(f.owner.features, f)
	}
}

// repeats reports whether an attribute only declares an inherited one again. Roles may share a name
// freely, and attributes if they agree.
func (t *translator) repeats(f, other *feature) bool {
	switch {
	case f.of.isClass() && other.of.isClass():
		return false
	case f.owner == other.owner:
		t.duplicate(f.name, other.name, "member of "+f.owner.text)
	case f.of != other.of || f.Lower != other.Lower || f.Upper != other.Upper:
		d := t.errors.Add(f.pos, "cd/clashing-member", "%s.%s has another type than %s.%[2]s, and one class has both", f.owner.text, f.Name, other.owner.text)
		d.Notes = []diag.Note{{Pos: other.pos, Message: "the other is here"}}
	}
	return f.owner.is(other.owner)
}

// constrain bends the features to Ecore's rules, and says in OCL what is lost.
func (t *translator) constrain() {
	var containments []*feature
	for _, f := range t.features {
		f.lower, f.upper = f.Lower, max(f.Upper, 1)
		// A part cannot lie in two containments, so of namesakes only the first is one.
		if f.containment = f.Composite && !slices.ContainsFunc(f.namesakes, func(other *feature) bool { return other.Composite }); f.containment {
			containments = append(containments, f)
		}
	}
	for _, f := range t.features {
		own := "self." + syntax.QuoteName(f.text)
		if f.opposite != nil && f.opposite.containment {
			f.upper = 1
			// EMF calls a required container impossible to fill if another containment leads to the class.
			if f.lower > 1 || slices.ContainsFunc(containments, func(c *feature) bool { return c != f.opposite && c.of.is(f.owner) }) {
				f.lower = 0
			}
		}
		if f.lower < f.Lower {
			f.owner.imply(f.text+"_lower", f.pos, "%s->size() >= %d", own, f.Lower)
		}
		if f.Upper == 0 {
			f.owner.imply(f.text+"_upper", f.pos, "%s->isEmpty()", own)
		}
		for _, other := range f.namesakes {
			same := "%s->asSet() = %s.%s->asSet()"
			if !f.owner.is(other.owner) {
				class := t.inOCL(other.owner)
				f.owner.imply(f.text+"_is_"+other.owner.text+"_"+other.text, f.pos, "self.oclIsKindOf(%s) implies "+same, class, own, "self.oclAsType("+class+")", syntax.QuoteName(other.text))
			} else {
				f.owner.imply(f.text+"_is_"+other.text, f.pos, same, own, "self", syntax.QuoteName(other.text))
			}
		}
	}
	t.constrainSingletons()
}

// constrainSingletons gives the invariant to each class with no supertype, so that it holds of any
// model, even one that lacks the singleton.
func (t *translator) constrainSingletons() {
	const maxSingletonInvariants = 100_000
	made := 0
	for _, single := range t.classifiers {
		if !single.singleton || !single.isClass() {
			continue
		}
		for _, c := range t.classifiers {
			if c.isClass() && len(c.supers) == 0 {
				if made++; made > maxSingletonInvariants {
					t.errors = append(t.errors, diag.Limit(single.pos, "the singletons times the classes with no supertype are more than the limit of %d", maxSingletonInvariants))
					return
				}
				c.imply(strings.Join(append(single.pack.path()[1:], single.text, "singleton"), "_"), single.pos, "%s.allInstances()->size() = 1", t.inOCL(single))
			}
		}
	}
}

func (c *classifier) imply(name string, pos diag.Pos, format string, args ...any) {
	c.invariants = append(c.invariants, invariant{name, fmt.Sprintf(format, args...), pos})
}

func (t *translator) inOCL(c *classifier) string {
	text := syntax.QuoteName(c.text)
	for k := c.pack; len(t.bySimple[c.text]) > 1 && k != nil; k = k.parent {
		text = syntax.QuoteName(k.text) + "::" + text
	}
	return text
}
