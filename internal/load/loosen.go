package load

import (
	"encoding/xml"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmi"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// looseSketch reads XMI that its metamodel cannot hold: objects of other classes or with other features,
// links to objects of the wrong class, and bad values. It is nil if the file has other faults.
func (p *Project) looseSketch(src *diag.Source) *sketch.Sketch {
	top, err := xmlfile.Parse(src)
	if err != nil {
		return nil
	}
	l := loosen(p.Spec.Meta)
	if l.admit(top); l.added > maxAdded {
		return nil
	}
	mm, err := meta.Seal(l.packages, l.object)
	if err != nil {
		return nil
	}
	read, err := xmi.Read(mm, src, (&documents{project: p, first: src}).open)
	if err != nil || len(read.Faults)+len(read.Warnings) > 0 {
		return nil
	}
	s := sketch.Of(read.Model, read.Layout.Pos)
	for _, o := range s.Objects {
		for _, slot := range o.Slots {
			if slot.Nature = sketch.Attribute; slot.Values[0].Kind == sketch.Name {
				slot.Nature = sketch.Reference
			}
		}
	}
	return s
}

// A looseMetamodel has only text for values, lets a cross reference hold any object, and grows by what a file uses.
type looseMetamodel struct {
	packages []*meta.Package
	object   *meta.Class
	text     *meta.DataType
	classes  map[xml.Name]*meta.Class
	copies   []*meta.Class // by the original's ID
	ids      map[string]bool
	added    int // classes and features
}

// maxAdded is how much a file may use that its metamodel lacks. Beyond it, its faults are only reported.
const maxAdded = 1000

func loosen(mm *meta.Metamodel) *looseMetamodel {
	l := &looseMetamodel{
		text: &meta.DataType{Name: "EString", Kind: meta.String}, classes: map[xml.Name]*meta.Class{},
		ids: map[string]bool{},
	}
	for _, c := range mm.Classes {
		l.copies = append(l.copies, &meta.Class{Name: c.Name, Implicit: c.Implicit})
	}
	l.object = l.copies[mm.Object.ID]
	for i, c := range mm.Classes {
		for _, super := range c.Supers {
			l.copies[i].Supers = append(l.copies[i].Supers, l.copies[super.ID])
		}
		for _, f := range featuresAtOrUnder(c, mm) {
			l.copies[i].Own = append(l.copies[i].Own, l.copyOf(f))
		}
	}
	packages := map[*meta.Package]*meta.Package{}
	for _, p := range mm.Packages {
		loose := new(*p)
		loose.Classes, packages[p], l.packages = nil, loose, append(l.packages, loose)
		for _, c := range p.Classes {
			loose.Classes, l.classes[xml.Name{Space: p.URI, Local: c.Name}] = append(loose.Classes, l.copies[c.ID]), l.copies[c.ID]
		}
	}
	for _, p := range l.packages {
		p.Parent = packages[p.Parent]
	}
	return l
}

func (l *looseMetamodel) copyOf(f *meta.Feature) *meta.Feature {
	loose := &meta.Feature{Name: f.Name, Upper: f.Upper, Ordered: true, IsID: f.IsID, Containment: f.Containment, Derived: f.Derived}
	switch {
	case f.Target == nil:
		loose.Data = l.text
	case f.Containment:
		loose.Target = l.copies[f.Target.ID]
	default:
		loose.Target = l.object
	}
	return loose
}

// featuresAtOrUnder returns one feature of each name among those of a class and its subclasses.
func featuresAtOrUnder(c *meta.Class, mm *meta.Metamodel) []*meta.Feature {
	all := slices.Clone(c.Own)
	for _, f := range mm.Features {
		if c != mm.Object && !f.Hidden && f.Owner.Is(c) && !slices.ContainsFunc(all, func(other *meta.Feature) bool { return other.Name == f.Name }) {
			all = append(all, f)
		}
	}
	return all
}

// admit adds the classes and features that a document uses.
func (l *looseMetamodel) admit(top *xmlfile.Element) {
	roots := []*xmlfile.Element{top}
	if xmlfile.IsXMI(top.Name.Space) {
		roots = top.Children
	}
	for queue := slices.Clone(roots); len(queue) > 0; queue = append(queue[1:], queue[0].Children...) {
		l.ids[queue[0].GetNS(xmlfile.XMI, "id")] = true
	}
	for _, root := range roots {
		l.admitObject(root, l.class(root.Type()))
	}
}

// class returns that of a name, which is new if its package lacks it, or nil if there is no such package.
func (l *looseMetamodel) class(name xml.Name) *meta.Class {
	if l.classes[name] == nil {
		at := slices.IndexFunc(l.packages, func(p *meta.Package) bool { return p.URI == name.Space && p.Origin != meta.Builtin })
		if at < 0 {
			return nil
		}
		l.added++
		c := &meta.Class{Name: name.Local}
		l.classes[name], l.packages[at].Classes = c, append(l.packages[at].Classes, c)
	}
	return l.classes[name]
}

func (l *looseMetamodel) admitObject(e *xmlfile.Element, c *meta.Class) {
	if c == nil {
		return
	}
	for _, a := range e.Attrs {
		if l.added > maxAdded || a.Name.Space != "" || a.Name.Local == "xmlns" || featureOf(c, a.Name.Local) != nil {
			continue
		}
		f := &meta.Feature{Name: a.Name.Local, Upper: 1, Data: l.text}
		if l.areReferences(a.Value) {
			f.Upper, f.Data, f.Target = meta.Unbounded, nil, l.object
		}
		c.Own, l.added = append(c.Own, f), l.added+1
	}
	for _, child := range e.Children {
		if l.added > maxAdded || xmlfile.IsXMI(child.Name.Space) {
			continue
		}
		f := featureOf(c, child.Name.Local)
		if f == nil {
			f = l.featureFor(child)
			c.Own, l.added = append(c.Own, f), l.added+1
		}
		if f.Containment && !isReference(child) {
			l.admitObject(child, l.classOfPart(child, f))
		}
	}
}

func (l *looseMetamodel) classOfPart(part *xmlfile.Element, f *meta.Feature) *meta.Class {
	if part.TypeIndex() < 0 {
		return f.Target
	}
	c := l.class(part.Type())
	if c != nil && f.Target != l.object && !slices.Contains(c.Lineage(), f.Target) && !slices.Contains(f.Target.Lineage(), c) {
		c.Supers = append(c.Supers, f.Target) // only so that it can be read there
	}
	return c
}

// featureFor returns a new feature that can hold an element. An object with no type is of a class named after it.
func (l *looseMetamodel) featureFor(e *xmlfile.Element) *meta.Feature {
	f := &meta.Feature{Name: e.Name.Local, Upper: meta.Unbounded, Ordered: true, Target: l.object}
	switch {
	case isReference(e):
	case e.TypeIndex() >= 0:
		f.Containment = true
	case len(e.Attrs)+len(e.Children) == 0 && e.Content().Text != "":
		f.Target, f.Data = nil, l.text
	default:
		f.Containment, f.Target = true, l.class(xml.Name{Space: l.packages[0].URI, Local: f.Name})
	}
	return f
}

func isReference(e *xmlfile.Element) bool {
	return e.Index("", "href") >= 0 || e.Index(xmlfile.XMI, "idref") >= 0
}

// areReferences reports whether a value consists of ids and of paths such as /1 and //@parts.0.
func (l *looseMetamodel) areReferences(value string) bool {
	words := strings.Fields(value)
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool {
		path, isPath := strings.CutPrefix(strings.TrimPrefix(word, "#"), "/")
		rest := strings.TrimLeft(path, "0123456789")
		return !l.ids[strings.TrimPrefix(word, "#")] && (!isPath || rest != "" && !strings.HasPrefix(rest, "/@"))
	})
}

// featureOf serves classes that are not sealed yet.
func featureOf(c *meta.Class, name string) *meta.Feature {
	for _, class := range c.Lineage() {
		if at := slices.IndexFunc(class.Own, func(f *meta.Feature) bool { return f.Name == name }); at >= 0 {
			return class.Own[at]
		}
	}
	return nil
}
