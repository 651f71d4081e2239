package core

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// names holds what OCL can name. It no longer changes once Compile has returned.
type names struct {
	mm          *meta.Metamodel
	classifiers map[string][]classifier
	functions   map[string][]*Function // operations and defs
	derived     map[*meta.Feature]*Function
	untyped     map[*Function]func() // checks a def whose type must be inferred
}

// A classifier is a class or a data type of the metamodel.
type classifier struct {
	pkg   *meta.Package
	class *meta.Class
	data  *meta.DataType
}

func (k classifier) typ() *Type {
	if k.class != nil {
		return ClassType(k.class)
	}
	return dataType(k.data)
}

func newNames(mm *meta.Metamodel) *names {
	n := &names{
		mm: mm, classifiers: make(map[string][]classifier, len(mm.Classes)), functions: map[string][]*Function{},
		derived: map[*meta.Feature]*Function{}, untyped: map[*Function]func(){},
	}
	for _, p := range mm.Packages {
		for _, c := range p.Classes {
			n.classifiers[c.Name] = append(n.classifiers[c.Name], classifier{pkg: p, class: c})
			n.declareMembers(c)
		}
		for _, d := range p.DataTypes {
			n.classifiers[d.Name] = append(n.classifiers[d.Name], classifier{pkg: p, data: d})
		}
	}
	return n
}

// builtinType returns the type of OCL with that name, or nil.
func (n *names) builtinType(name string) *Type {
	switch name {
	case "OclAny":
		return Any
	case "OclVoid", "OclInvalid":
		return Void
	case "Boolean":
		return Boolean
	case "Integer", "UnlimitedNatural":
		return Integer
	case "Real":
		return Real
	case "String":
		return String
	case "OclElement":
		return ClassType(n.mm.Object)
	case "OclType":
		return &Type{Kind: ClassifierType, Elem: Any}
	}
	return nil
}

// ecoreType knows Ecore's primitive types in a metamodel that does not itself mention them.
func ecoreType(name string) *Type {
	switch strings.TrimSuffix(name, "Object") {
	case "EBoolean":
		return Boolean
	case "EInt", "EInteger", "ELong", "EShort", "EByte", "EBigInteger":
		return Integer
	case "EDouble", "EFloat", "EBigDecimal":
		return Real
	case "EString":
		return String
	case "EDate":
		return dataType(&meta.DataType{Name: name, Kind: meta.Date})
	}
	return nil
}

// named reports whether the qualifiers lead to p. They may start anywhere in its chain of
// parents, or before it, as Dresden OCL's do with the Java package.
func named(p *meta.Package, qualifiers []string) bool {
	for i := len(qualifiers) - 1; i >= 0 && p != nil; i, p = i-1, p.Parent {
		if qualifiers[i] != p.Name && qualifiers[i] != p.Prefix && (qualifiers[i] != "ocl" || !p.IsOCL) {
			return false
		}
	}
	return true
}

func importedBy(p *meta.Package, line syntax.Import) bool {
	uri := line.Resource()
	return p.URI == uri || p.Name == uri || filepath.Base(p.File) == path.Base(uri) || p.Parent != nil && importedBy(p.Parent, line)
}

func (c *checker) alias(qualifiers []string) int {
	return slices.IndexFunc(c.imports, func(line syntax.Import) bool { return len(qualifiers) > 0 && line.Alias == qualifiers[0] })
}

func (c *checker) leadsTo(p *meta.Package, qualifiers []string) bool {
	if i := c.alias(qualifiers); i >= 0 && importedBy(p, c.imports[i]) && named(p, qualifiers[1:]) {
		return true
	}
	return named(p, qualifiers)
}

// distance ranks the packages that hold a name: the present one, those around it, and then the
// user's file before what it imports.
func (c *checker) distance(p *meta.Package) int {
	steps := 0
	for around := c.pkg; around != nil; around, steps = around.Parent, steps+1 {
		if around == p {
			return steps
		}
	}
	return steps + int(p.Origin)
}

// findClassifier returns the nearest class or data type with that path.
func (c *checker) findClassifier(p syntax.Path) (found classifier, ok bool) {
	qualifiers, all := p.Qualifier().Names, c.classifiers[p.Last()]
	if all == nil {
		all = c.classifiers[otherSpelling(p.Last())]
	}
	var rival *meta.Package
	for _, k := range all {
		switch {
		case !c.leadsTo(k.pkg, qualifiers):
		case !ok || c.distance(k.pkg) < c.distance(found.pkg):
			found, ok, rival = k, true, nil
		case c.distance(k.pkg) == c.distance(found.pkg) && Qualified(k.pkg, "") != Qualified(found.pkg, "") && !k.typ().Same(found.typ()):
			rival = k.pkg
		}
	}
	if rival != nil {
		c.fail(p.Pos, "ocl/ambiguous-name", "%s may mean %s or %s", p, Qualified(found.pkg, p.Last()), Qualified(rival, p.Last()))
	}
	if ok && (len(all) > 1 || c.alias(qualifiers) >= 0) {
		c.respell(p, Qualified(found.pkg, p.Last()))
	}
	return found, ok
}

// findType returns the type with that path, or nil.
func (c *checker) findType(p syntax.Path) *Type {
	builtin := c.builtinType(p.Last())
	if builtin != nil && len(p.Names) == 1 && !strings.HasPrefix(p.Pos.Text(), "_") {
		return builtin
	}
	if k, ok := c.findClassifier(p); ok {
		return k.typ()
	}
	if len(p.Names) > 1 && p.Names[0] != "ocl" && p.Names[0] != "ecore" {
		return nil
	}
	if builtin != nil {
		return builtin
	}
	return ecoreType(p.Last())
}

func (c *checker) namedType(p syntax.Path) *Type {
	if t := c.findType(p); t != nil {
		return t
	}
	hint := cmp.Or(diag.Suggest(p.Last(), c.typeNames()), c.missingImport())
	if others := c.classifiers[p.Last()]; others != nil {
		hint = " (did you mean " + Qualified(others[0].pkg, p.Last()) + "?)"
	}
	return c.fail(p.Pos, "ocl/unknown-type", "there is no type %s%s", p, hint).Type
}

// missingImport is a hint that names the first imported metamodel that has not been read, or "".
func (c *checker) missingImport() string {
	for _, line := range c.imports {
		isRead := slices.ContainsFunc(c.mm.Packages, func(p *meta.Package) bool { return importedBy(p, line) })
		if !isRead && !strings.EqualFold(path.Ext(line.Resource()), ".ocl") {
			return " (the imported " + line.Resource() + " was not found: name its folder with --path)"
		}
	}
	return ""
}

func (n *names) typeNames() []string {
	return append(slices.Sorted(maps.Keys(n.classifiers)), "Boolean", "Integer", "Real", "String", "OclAny")
}

// typ resolves a type as written.
func (c *checker) typ(written *syntax.Type) *Type {
	t := c.singleType(written)
	if written.Many && !t.IsCollection() {
		return collectionOf(SetType, t)
	}
	return t
}

func (c *checker) singleType(written *syntax.Type) *Type {
	name := written.Path.Last()
	switch {
	case written.Parts != nil:
		parts := make([]Var, len(written.Parts))
		for i, part := range written.Parts {
			parts[i] = Var{part.Name, c.declaredType(part)}
		}
		return c.tupleType(parts, written.Pos)
	case name == "Map" && len(written.Args) == 2:
		return &Type{Kind: MapType, Key: c.typ(written.Args[0]), Elem: c.typ(written.Args[1])}
	case name != "Map" && len(written.Args) == 1:
		return collectionOf(collectionKindNamed(name), c.typ(written.Args[0]))
	case written.Args != nil:
		return c.fail(written.Pos, "ocl/type-arguments", "a collection has one element type, and a Map a key and a value type").Type
	case syntax.IsCollectionName(name) && c.classifiers[name] == nil:
		return collectionOf(collectionKindNamed(name), Any)
	}
	return c.namedType(written.Path)
}

func (c *checker) declaredType(d *syntax.Decl) *Type {
	if d.Type == nil {
		return c.fail(d.Pos, "ocl/missing-type", "%s needs a type", d.Name).Type
	}
	return c.typ(d.Type)
}

func (c *checker) tupleType(parts []Var, pos diag.Pos) *Type {
	slices.SortStableFunc(parts, func(a, b Var) int { return strings.Compare(a.Name, b.Name) })
	for i := 1; i < len(parts); i++ {
		if parts[i].Name == parts[i-1].Name {
			return c.fail(pos, "ocl/duplicate", "the tuple has two parts named %s", parts[i].Name).Type
		}
	}
	return &Type{Kind: TupleType, Parts: parts}
}

func collectionKindNamed(name string) TypeKind {
	kind := SetType
	for kind < CollectionType && kind.String() != name {
		kind++
	}
	return kind
}

// Qualified returns the full OCL name of a member of a package.
func Qualified(p *meta.Package, name string) string {
	name = syntax.QuoteName(name)
	for ; p != nil; p = p.Parent {
		name = syntax.QuoteName(p.Name) + "::" + name
	}
	return name
}
