package meta

import "github.com/modelsmith-dev/modelsmith/internal/diag"

// LayoutSource marks the EAnnotation whose keys are spatial relations.
const LayoutSource = "modelsmith/layout"

// An Annotation is one key of an EAnnotation, or with no Key, one that has none.
type Annotation struct {
	Source, Key string
	Pos         diag.Pos
}

// Forward returns the end of an association that stands for it: the composite one, or else the first
// that files hold. A reference with no opposite is its own.
func (f *Feature) Forward() *Feature {
	switch back := f.Opposite; {
	case back == nil || f.Containment:
		return f
	case back.Containment:
		return back
	case back.Written() != f.Written() && back.Written(), back.Written() == f.Written() && back.ID < f.ID:
		return back
	}
	return f
}

// ClassName returns the shortest name by which FindClass knows a class.
func (mm *Metamodel) ClassName(c *Class) string {
	name := c.Name
	for p := c.Package; p != nil; p = p.Parent {
		if found, _ := mm.FindClass(name); found == c {
			break
		}
		name = p.Name + "::" + name
	}
	return name
}
