package umlp

import (
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/ecore"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

func (c *classifier) isClass() bool { return c.kind <= interfaceKind }

func (c *classifier) is(other *classifier) bool { return slices.Contains(c.ancestors, other) }

// meets reports whether an object can be of both.
func (c *classifier) meets(other *classifier) bool {
	return slices.ContainsFunc(c.heirs, func(heir *classifier) bool { return heir.is(other) })
}

func (k *pack) all(yield func(*pack) bool) {
	for queue := []*pack{k}; len(queue) > 0 && yield(queue[0]); {
		queue = append(queue[1:], queue[0].subpackages...)
	}
}

// path returns the names of a package and those around it, the diagram's first.
func (k *pack) path() []string {
	if k.parent == nil {
		return []string{k.text}
	}
	return append(k.parent.path(), k.text)
}

func (k *pack) uri() string {
	if k == nil {
		return meta.EcoreURI
	}
	return "http:///" + strings.TrimPrefix(k.unit.pack+"/", "/") + strings.Join(k.path(), "/") + ".ecore"
}

// answersTo reports whether a name means c. It may leave out the diagram's name.
func (c *classifier) answersTo(qualified string) bool {
	path := append(c.pack.path(), c.text)
	ends := func(parts []string) bool {
		return strings.HasSuffix("."+c.pack.unit.pack+"."+strings.Join(parts, "."), "."+qualified)
	}
	return ends(path) || ends(path[1:])
}

func (t *translator) declare() {
	for i, u := range t.units {
		if j := slices.IndexFunc(t.units[:i], func(other *unit) bool { return other.root.uri() == u.root.uri() }); j >= 0 {
			t.duplicate(u.name, t.units[j].name, "diagram")
		}
		for _, c := range u.classifiers {
			namesakes := t.bySimple[c.text]
			if j := slices.IndexFunc(namesakes, func(other *classifier) bool { return other.pack == c.pack }); j >= 0 {
				t.duplicate(c.name, namesakes[j].name, "type")
			}
			t.classifiers, t.bySimple[c.text] = append(t.classifiers, c), append(namesakes, c)
			seen := map[string]name{}
			for _, constant := range c.constants {
				if first, repeated := seen[constant.text]; repeated {
					t.duplicate(constant, first, "constant")
				}
				seen[constant.text] = constant
			}
		}
	}
}

func (t *translator) duplicate(second, first name, what string) {
	d := t.errors.Add(second.pos, "cd/duplicate-name", "a second %s is named %s", what, second.text)
	d.Notes = []diag.Note{{Pos: first.pos, Message: "the first is here"}}
}

// lookUp returns the declared type that a name means: the one in the nearest package around it, or
// else in its own diagram, or else in any.
func (t *translator) lookUp(n name, from *pack) *classifier {
	var best []*classifier
	bestRank := -1
	for _, c := range t.bySimple[lastPart(n.text)] {
		if !c.answersTo(n.text) {
			continue
		}
		rank := 0
		if c.pack.unit == from.unit {
			rank = 1
		}
		for k := from; k != nil; k = k.parent {
			if k == c.pack {
				rank = 1 + len(k.path())
			}
		}
		if rank > bestRank {
			best, bestRank = nil, rank
		}
		if rank == bestRank {
			best = append(best, c)
		}
	}
	if len(best) > 1 {
		t.errors.Add(n.pos, "cd/ambiguous", "%s is ambiguous: write %s.%s or %s.%[3]s", n.text, best[0].pack.text, best[0].text, best[1].pack.text)
	} else if len(best) == 0 {
		return nil
	}
	return best[0]
}

// builtin returns Ecore's data type for one of Java's, or nil.
func (t *translator) builtin(typeName string) *classifier {
	for _, prefix := range [...]string{"", "java.lang.", "java.util.", "java.math."} {
		found := ecore.TypeOfJavaClass(prefix + typeName)
		if found == "" || found == "EMap" || strings.HasPrefix(found, "EJava") {
			continue
		}
		if t.builtins[found] == nil {
			t.builtins[found] = &classifier{name: name{text: found}, kind: dataKind}
		}
		return t.builtins[found]
	}
	return nil
}

// outside declares a type that the diagram only names: a class with no members, or text.
func (t *translator) outside(n name, kind classifierKind, from *pack) *classifier {
	c := &classifier{name: name{meta.Identifier(lastPart(n.text)), n.pos}, kind: kind, pack: from.unit.root}
	for ; ; c.text += "_" {
		i := slices.IndexFunc(c.pack.classifiers, func(other *classifier) bool { return other.text == c.text })
		if i < 0 {
			break
		} else if other := c.pack.classifiers[i]; other.kind == kind && !slices.Contains(t.bySimple[c.text], other) {
			return other
		}
	}
	c.ancestors, c.heirs = []*classifier{c}, []*classifier{c}
	c.pack.classifiers, t.classifiers = append(c.pack.classifiers, c), append(t.classifiers, c)
	return c
}

// isImported reports whether a type that no diagram declares is known to come from elsewhere.
func (u *unit) isImported(typeName string) bool {
	return strings.HasPrefix(typeName, "java.") || slices.ContainsFunc(u.imports, func(imported name) bool {
		return imported.text == typeName || lastPart(imported.text) == typeName
	})
}

func (t *translator) unknown(n name) *diag.Diagnostic {
	known := func() []string {
		var names []string
		for _, c := range t.classifiers {
			names = append(names, c.text)
		}
		return append(names, "String", "int", "boolean", "double", "Date")
	}
	longer := t.errors
	if len(t.warnings) > len(longer) {
		longer = t.warnings
	}
	return diag.New(n.pos, "cd/unknown-type", "there is no type %s%s", n.text, longer.Suggest(lastPart(n.text), known))
}

func (t *translator) inherit() {
	for _, c := range t.classifiers {
		for _, super := range c.extends {
			switch found := t.lookUp(super.name, c.pack); {
			case c.kind == enumKind || found == nil && lastPart(super.text) == "Object":
			case found == nil && c.pack.unit.isImported(super.text):
				c.supers = append(c.supers, t.outside(super.name, interfaceKind, c.pack))
			case found == nil:
				t.errors = append(t.errors, t.unknown(super.name))
			case !found.isClass():
				t.errors.Add(super.pos, "cd/supertype", "%s is an enum, so nothing can inherit from it", found.text)
			case !slices.Contains(c.supers, found):
				c.supers = append(c.supers, found)
			}
		}
	}
	lineages, err := meta.Lineages(t.classifiers, func(c *classifier) meta.Declaration[*classifier] {
		return meta.Declaration[*classifier]{Name: c.text, Pos: c.pos, Supers: c.supers}
	})
	t.errors = append(t.errors, diag.From(err)...)
	for i, lineage := range lineages {
		t.classifiers[i].ancestors, t.classifiers[i].heirs = lineage, nil
	}
	for _, lineage := range lineages {
		for _, ancestor := range lineage {
			ancestor.heirs = append(ancestor.heirs, lineage[0])
		}
	}
}

// typed returns the feature that holds values of a type. Generics are names that stand for any type.
func (t *translator) typed(a attribute, in *classifier, generics []string) *feature {
	f := &feature{name: a.name, owner: in, unique: true, annotations: a.annotations, Member: meta.Member{Name: a.text, Lower: 1, Upper: 1, Navigable: true}}
	element := a.of
	switch container := strings.TrimPrefix(a.of.text, "java.util."); {
	case a.of.dimensions > 0:
		element.dimensions--
		f.Lower, f.Upper, f.ordered, f.unique = 0, meta.Unbounded, true, false
	case t.bySimple[container] != nil:
	case len(a.of.arguments) == 1 && container == "Optional":
		element, f.Lower = a.of.arguments[0], 0
		element.text = boxed(element.text)
	case len(a.of.arguments) == 1 && (strings.HasSuffix(container, "List") || strings.HasSuffix(container, "Set") || container == "Collection"):
		element, f.unique = a.of.arguments[0], strings.HasSuffix(container, "Set")
		f.Lower, f.Upper, f.ordered = 0, meta.Unbounded, !f.unique
	case len(a.of.arguments) == 2 && strings.HasSuffix(container, "Map"):
		f.entries = [2]*classifier{t.plainType(a.of.arguments[0], in, generics), t.plainType(a.of.arguments[1], in, generics)}
	}
	f.of = t.plainType(element, in, generics)
	return f
}

// boxed returns the class for one of Java's primitives, which could not be empty.
func boxed(typeName string) string {
	switch typeName {
	case "int":
		return "java.lang.Integer"
	case "char":
		return "java.lang.Character"
	case "boolean", "byte", "short", "long", "float", "double":
		return "java.lang." + strings.ToUpper(typeName[:1]) + typeName[1:]
	}
	return typeName
}

// plainType resolves the type of single values. Whatever has no meaning here is held as text.
func (t *translator) plainType(ref typeRef, in *classifier, generics []string) *classifier {
	if ref.dimensions > 0 {
		return t.outside(name{ref.text + "Array", ref.pos}, dataKind, in.pack)
	} else if slices.Contains(generics, ref.text) || slices.Contains(in.parameters, ref.text) {
		return t.outside(ref.name, dataKind, in.pack)
	} else if c := t.lookUp(ref.name, in.pack); c != nil {
		return c
	} else if c := t.builtin(ref.text); c != nil {
		return c
	}
	known := len(t.classifiers)
	if known > meta.MaxClasses { // each such type is sought among the others
		if len(t.errors) == 0 {
			t.errors = append(t.errors, meta.TooManyClasses(ref.pos))
		}
		return t.builtin("String")
	}
	c := t.outside(ref.name, dataKind, in.pack)
	if len(t.classifiers) > known && ref.arguments == nil && ref.text != "Object" && !in.pack.unit.isImported(ref.text) {
		d := t.unknown(ref.name)
		d.Message += ", so its values are taken as text"
		t.warnings = append(t.warnings, d)
	}
	return c
}
