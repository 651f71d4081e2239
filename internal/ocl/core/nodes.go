package core

import (
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// at makes nodes that all stand for one piece of source text.
type at diag.Pos

func (p at) node(op Op, t *Type, args ...*Expr) *Expr {
	return &Expr{Op: op, Type: t, Pos: diag.Pos(p), Args: args}
}

func (e *Expr) as(variant Variant) *Expr {
	e.Variant = variant
	return e
}

func (p at) constant(t *Type, value any) *Expr {
	return &Expr{Op: Const, Type: t, Pos: diag.Pos(p), Value: value}
}

func (p at) null() *Expr { return p.constant(Void, nil) }

func (p at) typeValue(t *Type) *Expr { return p.constant(&Type{Kind: ClassifierType, Elem: t}, t) }

func (p at) variable(v *Var) *Expr {
	return &Expr{Op: Variable, Type: v.Type, Pos: diag.Pos(p), Var: v}
}

func (p at) get(object *Expr, f *meta.Feature) *Expr {
	e := p.node(Get, FeatureType(f), object)
	e.Feature = f
	return e
}

func (p at) ofClass(op Op, t *Type, class *meta.Class, args ...*Expr) *Expr {
	e := p.node(op, t, args...)
	e.Class = class
	return e
}

func (p at) library(name string, t *Type, args ...*Expr) *Expr {
	e := p.node(Library, t, args...)
	e.Name = name
	return e
}

func (p at) unknown(t *Type, why string) *Expr {
	e := p.library(Unknown, t)
	e.Value = why
	return e
}

func (p at) not(a *Expr) *Expr         { return p.node(Not, Boolean, a) }
func (p at) equal(a, b *Expr) *Expr    { return p.node(Equal, Boolean, a, b) }
func (p at) includes(a, b *Expr) *Expr { return p.node(Includes, Boolean, a, b) }

func (p at) hasSize(collection *Expr, size int64) *Expr {
	return p.equal(p.node(Size, Integer, collection), p.constant(Integer, size))
}

func (p at) asSet(value *Expr) *Expr { return p.node(AsSet, collectionOf(SetType, value.Type), value) }

func (p at) asCollection(value *Expr) *Expr {
	if value.Type.IsCollection() {
		return value
	}
	return p.asSet(value)
}

func (p at) convert(collection *Expr, kind TypeKind) *Expr {
	if collection.Type.Kind == kind || kind == CollectionType {
		return collection
	}
	return p.node(Convert, collectionOf(kind, collection.Type.Elem), collection)
}

// bind makes a Let or an iteration.
func (p at) bind(op Op, t *Type, v *Var, source, body *Expr) *Expr {
	e := p.node(op, t, source, body)
	e.Var = v
	return e
}

// with evaluates a value once for a body that reads it.
func (p at) with(value *Expr, body func(value *Expr) *Expr) *Expr {
	v := &Var{Type: value.Type}
	inner := body(at(value.Pos).variable(v))
	return p.bind(Let, inner.Type, v, value, inner).as(Strict)
}

// each makes an iteration over a variable that the author did not write.
func (p at) each(op Op, source *Expr, body func(item *Expr) *Expr) *Expr {
	v := &Var{Type: source.Type.Elem}
	return p.iteration(op, v, source, body(p.variable(v)))
}

func (p at) iteration(op Op, v *Var, source, body *Expr) *Expr {
	t := Boolean
	switch op {
	case Select:
		t = source.Type
	case Collect:
		t = collectionOf(source.Type.collectedKind(), body.Type.innermost())
	case Closure:
		t = collectionOf(CollectionKind(source.Type.Kind.IsOrdered(), true), source.Type.Elem)
	}
	return p.bind(op, t, v, source, body)
}

func (t *Type) collectedKind() TypeKind {
	if t.Kind == CollectionType {
		return CollectionType
	}
	return CollectionKind(t.Kind.IsOrdered(), false)
}

func (p at) excluding(collection, value *Expr) *Expr {
	without := func(value *Expr) *Expr {
		return p.each(Select, collection, func(item *Expr) *Expr { return p.not(p.equal(item, value)) })
	}
	if value.Op == Const && value.Value != (Invalid{}) || value.Op == Variable && value.Var.Name == "self" {
		return without(value)
	}
	return p.with(value, without)
}

// cast lowers oclAsType.
func (p at) cast(value *Expr, t *Type) *Expr {
	if t.Kind == ObjectType {
		return p.ofClass(Cast, t, t.Class, value)
	}
	return p.library("oclAsType", t, value, p.typeValue(t))
}
