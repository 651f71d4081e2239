package xmi

import "github.com/modelsmith-dev/modelsmith/internal/model"

// ID returns the xmi:id of an object, or "".
func (l *Layout) ID(o model.Object) string { return l.ids[o] }
