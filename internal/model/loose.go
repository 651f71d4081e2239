package model

import "github.com/modelsmith-dev/modelsmith/internal/meta"

// Loosen lets many-valued references hold objects of the wrong class until Reset, as EMF's do.
// Such a link has no inverse, since its target has no slot for one.
func (m *Model) Loosen() { m.loose = true }

// IsLoose reports whether the model may hold such a link.
func (m *Model) IsLoose() bool { return m.loose }

// mirrors reports whether a link from o has an inverse of its own.
func (m *Model) mirrors(o Object, f *meta.Feature, target Object) bool {
	return f.Inverse != nil && (f.Inverse != f || target != o) && (!m.loose || m.Class(target).Is(f.Target))
}
