package core

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// endNamed reports whether name is the one that OCL gives to an unnamed end at a class.
func endNamed(name string, class *meta.Class) bool {
	first, width := utf8.DecodeRuneInString(class.Name)
	return name == class.Name || name == string(unicode.ToLower(first))+class.Name[width:]
}

// unnamedEnd navigates a reference backwards, by its role or else by the name of the class that
// holds it. A bare name that is also a type's stays the type.
func (c *checker) unnamedEnd(e *syntax.Expr, source *Expr, class *meta.Class) *Expr {
	p, name := at(e.Pos), e.Path.Last()
	if e.Source == nil && c.classifiers[name] != nil {
		return nil
	}
	for _, f := range class.Features {
		if f.Target != nil && endNamed(name, f.Target) && endNamed(f.Name, f.Target) {
			return c.read(p, source, f)
		}
	}
	found := c.referencesTo(class, func(f *meta.Feature) bool { return f.Role != nil && f.Role.Name == name })
	if found == nil {
		found = c.referencesTo(class, func(f *meta.Feature) bool { return endNamed(name, f.Owner) })
	}
	switch {
	case found == nil:
		return nil
	case !slices.ContainsFunc(found, func(f *meta.Feature) bool { return !f.Containment || c.derived[f] != nil }):
		return containerBy(p, source, found)
	case len(found) > 1:
		return c.fail(e.Path.Pos, "ocl/ambiguous-name", "%s may mean the opposite of %s or of %s", name, found[0], found[1])
	}
	return c.referrers(p, source, found[0])
}

// referencesTo returns the references with no opposite that may lead to a class. One that leads
// to a subclass hides those that lead to its supertypes.
func (c *checker) referencesTo(class *meta.Class, accept func(*meta.Feature) bool) (found []*meta.Feature) {
	for _, f := range c.mm.Features {
		if f.Target != nil && f.Opposite == nil && !f.Hidden && class.Is(f.Target) && accept(f) {
			found = append(found, f)
		}
	}
	return slices.DeleteFunc(slices.Clone(found), func(f *meta.Feature) bool {
		return !f.Containment && slices.ContainsFunc(found, func(g *meta.Feature) bool { return g.Target != f.Target && g.Target.Is(f.Target) })
	})
}

// containerBy is the container if it holds the object by one of the containments, and else null.
func containerBy(p at, source *Expr, containments []*meta.Feature) *Expr {
	container := p.library("containerBy", Void, source)
	container.Value = containments
	for _, f := range containments {
		container.Type = Common(container.Type, ClassType(f.Owner))
	}
	return container
}

// referrers are the objects whose f holds source. A role may promise that there is at most one.
func (c *checker) referrers(p at, source *Expr, f *meta.Feature) *Expr {
	var all *Expr
	if c.derived[f] == nil {
		all = p.get(source, f.Inverse)
	} else {
		all = p.with(source, func(target *Expr) *Expr {
			owners := p.ofClass(AllInstances, collectionOf(SetType, ClassType(f.Owner)), f.Owner)
			return p.each(Select, owners, func(owner *Expr) *Expr { return p.includes(p.asCollection(c.read(p, owner, f)), target) })
		})
	}
	switch {
	case f.Role == nil:
		return all
	case f.Role.Many:
		return p.convert(all, CollectionKind(f.Role.Ordered, true))
	}
	return p.with(all, func(all *Expr) *Expr {
		only := p.node(If, all.Type.Elem, p.hasSize(all, 1), p.library("first", all.Type.Elem, all), p.constant(Void, Invalid{}))
		return p.node(If, all.Type.Elem, p.hasSize(all, 0), p.null(), only)
	})
}
