package alloy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// ownNames are those of the module's fixed parts, which yield to the metamodel's.
type ownNames struct {
	contents, roots, invariants, ranges string
}

// A sig stands for a class. Alloy's signatures form a tree, so a class that some subclass inherits
// from on the side is a union of others.
type sig struct {
	name  string
	union bool
	// node is the signature in the tree that holds its direct instances. An abstract union has none.
	node   string
	parent *meta.Class // whose node that extends
}

// declareClasses takes the user's classes, and those of Ecore's own that they need.
func (t *translator) declareClasses() {
	mm := t.Spec.Meta
	t.sigs = map[*meta.Class]*sig{mm.Object: {}}
	var take func(c *meta.Class)
	take = func(c *meta.Class) {
		if t.sigs[c] != nil {
			return
		}
		t.sigs[c] = &sig{}
		for _, super := range c.Supers {
			take(super)
		}
		for _, f := range c.Own {
			if isStored(f) && f.Target != nil && f.Target != mm.Object {
				for _, target := range append(slices.Clip(f.Target.Concrete), f.Target) {
					take(target)
				}
			}
		}
	}
	for _, c := range mm.Classes {
		if c.Package.Origin != meta.Builtin {
			take(c)
		}
	}
	t.orderClasses()
	t.nameClasses()
}

// orderClasses puts supertypes first, which Alloy relies on when it derives scopes.
func (t *translator) orderClasses() {
	placed := map[*meta.Class]bool{t.Spec.Meta.Object: true}
	var place func(c *meta.Class)
	place = func(c *meta.Class) {
		if placed[c] || t.sigs[c] == nil {
			return
		}
		placed[c] = true
		for _, super := range c.Supers {
			place(super)
		}
		t.classes = append(t.classes, c)
	}
	for _, c := range t.Spec.Meta.Classes {
		place(c)
	}
}

func (t *translator) nameClasses() {
	top := t.Spec.Meta.Object
	for _, c := range t.classes {
		t.sigs[c].name = t.declare(c.Name, c.Name+"_")
		line := map[*meta.Class]bool{top: true}
		for at := c; at != nil; at = firstSuper(at) {
			line[at] = true
		}
		for _, ancestor := range c.Ancestors {
			t.sigs[ancestor].union = t.sigs[ancestor].union || !line[ancestor]
		}
	}
	object := t.declare("Object", "AnyObject")
	*t.sigs[top] = sig{name: object, node: object}
	for _, c := range t.classes {
		s := t.sigs[c]
		for s.parent = firstSuper(c); s.parent != nil && t.sigs[s.parent].union; {
			s.parent = firstSuper(s.parent)
		}
		switch s.parent = cmp.Or(s.parent, top); {
		case !s.union:
			s.node = s.name
		case !c.Abstract:
			s.node = t.declare("Plain" + s.name)
		}
	}
}

func firstSuper(c *meta.Class) *meta.Class {
	if len(c.Supers) == 0 {
		return nil
	}
	return c.Supers[0]
}

func isStored(f *meta.Feature) bool {
	return (!f.Derived || f.Opposite != nil && !f.Opposite.Derived) && (f.Data != nil || f.Target != nil)
}

func (t *translator) declareFields() {
	t.fields, t.changing = map[*meta.Feature]string{}, map[*meta.Feature]bool{}
	namesakes := map[string]int{}
	for _, c := range t.classes {
		for _, f := range c.Own {
			if isStored(f) {
				t.features = append(t.features, f)
				namesakes[f.Name]++
			}
		}
	}
	for _, f := range t.features {
		if qualified := f.Owner.Name + "_" + f.Name; namesakes[f.Name] > 1 {
			t.fields[f] = t.declare(qualified)
		} else {
			t.fields[f] = t.declare(f.Name, qualified)
		}
		if f.Containment {
			t.containments = append(t.containments, f)
		}
		if slices.ContainsFunc(t.Operations, func(op *contract.Operation) bool { return op.MayChange(f) }) {
			t.changing[f] = true
		}
	}
	t.own = ownNames{t.declare("contents"), t.declare("roots"), t.declare("invariants"), t.declare("ranges")}
}

func (t *translator) instances(c *meta.Class) expr {
	if t.sigs[c] == nil {
		return none()
	}
	return named(t.sigs[c].name, t.most(c))
}

func (t *translator) directInstances(c *meta.Class) expr {
	s := t.sigs[c]
	if s == nil || c.Abstract {
		return none()
	}
	return named(s.node, t.most(c)).without(t.children(c))
}

// children returns the signatures that extend that of a class.
func (t *translator) children(c *meta.Class) expr {
	all := none()
	for _, sub := range t.classes {
		if s := t.sigs[sub]; s.parent == c && s.node != "" {
			all = union(all, named(s.node, 0))
		}
	}
	return all
}

// members returns the highest signatures of the tree that lie in a union.
func (t *translator) members(c *meta.Class) expr {
	all := none()
	for _, sub := range t.classes {
		if s := t.sigs[sub]; s.node != "" && sub.Is(c) && !s.parent.Is(c) {
			all = union(all, named(s.node, 0))
		}
	}
	return all
}

// atomsOf returns all single values of a type.
func (t *translator) atomsOf(of *core.Type) expr {
	switch {
	case of.Kind == core.ObjectType:
		return t.instances(of.Class)
	case of.Kind == core.BooleanType:
		return named(t.boolSig().name, 2)
	case of.Kind == core.EnumType:
		return named(t.enumeration(of.Data).name, len(of.Data.Literals))
	case isNumber(of) || isWhole(of.Data):
		return named("Int", huge)
	case of.Kind == core.StringType || of.Kind == core.OpaqueType:
		return named(t.textSig(), t.scope.texts)
	}
	return named("univ", huge)
}

// valuesOf returns all that a feature can hold.
func (t *translator) valuesOf(f *meta.Feature) expr {
	of := core.FeatureType(f)
	if of.IsCollection() {
		of = of.Elem
	}
	if of.Kind == core.AnyType {
		of = core.String
	}
	all := t.atomsOf(of)
	if isWhole(f.Data) {
		s := t.scope.rangeOf(f).span
		all.most = s.high - s.low + 1
	}
	return all
}

// multiplicity returns the keyword that says as much of a feature's bounds as one can.
func multiplicity(f *meta.Feature) string {
	lower, _ := contract.Bounds(f)
	switch required := lower > 0 || f.HasDefault; {
	case f.Many() && required:
		return "some"
	case f.Many():
		return "set"
	case required:
		return "one"
	}
	return "lone"
}

// breakable reports whether the lower bound of a feature is an invariant, which an operation may break.
func (t *translator) breakable(f *meta.Feature) bool {
	return t.changing[f] && (f.Target != nil || f.Many())
}

func (t *translator) declarations(c *meta.Class) (fields block) {
	for _, f := range c.Own {
		name, declared := t.fields[f]
		if !declared {
			continue
		}
		keyword, values := multiplicity(f), t.valuesOf(f).text
		if t.breakable(f) {
			keyword = strings.NewReplacer("some", "set", "lone", "lone", "one", "lone").Replace(keyword)
		}
		if t.changing[f] {
			name = "var " + name
		}
		if fields = append(fields, name+": "+keyword+" "+values); t.lists[f] != "" {
			fields = append(fields, t.lists[f]+": seq "+values)
		}
	}
	for _, tb := range t.tables {
		if tb.Owner == c {
			fields = append(fields, t.tableField(tb))
		}
	}
	return fields
}

func signature(head string, fields block) string {
	for i := range len(fields) - 1 {
		fields[i] += ","
	}
	return fields.after(head)
}

func (t *translator) signatures() section {
	s := section{title: "Classes"}
	top := t.sigs[t.Spec.Meta.Object].name
	var order block
	if t.rankingName != "" {
		order = block{t.rankingName + ": set " + top}
	}
	s.add(signature("abstract sig "+top, order))
	for _, c := range t.classes {
		own := t.sigs[c]
		head := "sig " + own.name + " extends " + t.sigs[own.parent].node
		switch members := t.members(c); {
		case own.union && members.isNone():
			head = "sig " + own.name + " in " + top
		case own.union:
			head = "sig " + own.name + " = " + members.text
		case c.Abstract:
			head = "abstract " + head
		}
		if s.add(signature(head, t.declarations(c))); own.union && own.node != "" {
			s.add("sig " + own.node + " extends " + t.sigs[own.parent].node + " {}")
		}
	}
	return s
}
