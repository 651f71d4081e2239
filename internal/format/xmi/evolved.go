package xmi

import (
	"maps"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// ID returns the xmi:id of an object, or "".
func (l *Layout) ID(o model.Object) string { return l.ids[o] }

// Evolved returns the layout of a later state of the model that was read. The first document takes the new
// objects, and all those of any document whose file would not do for that state.
func (l *Layout) Evolved(read, later *model.Model) *Layout {
	evolved := *l
	evolved.offsets = append(slices.Clone(l.offsets), make([]int, max(0, int(later.End())-len(l.offsets)))...)
	evolved.joined, evolved.Documents = l.outdated(read, later), nil
	listed := map[model.Object]bool{}
	for i, d := range l.Documents {
		document := *d
		document.Roots = slices.DeleteFunc(slices.Clone(d.Roots), func(o model.Object) bool { return !later.Exists(o) })
		for _, o := range document.Roots {
			listed[o] = true
		}
		if evolved.Documents = append(evolved.Documents, &document); evolved.joined[i] {
			first := evolved.Documents[0]
			first.Roots, document.Roots = append(first.Roots, document.Roots...), nil
		}
	}
	for o := range later.Roots() {
		if d := evolved.Documents[evolved.Document(o)]; !listed[o] {
			d.Roots = append(d.Roots, o)
		}
	}
	if len(evolved.joined) > 0 {
		evolved.dropClashingIDs(later)
	}
	return &evolved
}

// outdated returns the documents after the first in which an object has changed, or that refer to the first
// or to another of these, whose files hold the old state.
func (l *Layout) outdated(read, later *model.Model) map[int]bool {
	if len(l.Documents) == 1 {
		return nil
	}
	outdated, referrers := map[int]bool{}, map[int][]int{}
	pending := []int{0}
	for o := range read.Objects() {
		at, changed := l.origin(o), !later.Exists(o)
		if at == 0 {
			continue
		}
		for _, f := range read.Class(o).Features {
			values := read.Values(o, f)
			changed = changed || !slices.Equal(values, later.Values(o, f))
			for i := 0; f.Target != nil && i < len(values); i++ {
				if to := l.origin(model.Object(values[i])); to != at {
					referrers[to] = append(referrers[to], at)
				}
			}
		}
		if moved := !changed && later.Container(o) != read.Container(o); (changed || moved || l.joined[at]) && !outdated[at] {
			outdated[at], pending = true, append(pending, at)
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		for _, at := range referrers[pending[0]] {
			if !outdated[at] {
				outdated[at], pending = true, append(pending, at)
			}
		}
	}
	return outdated
}

// dropClashingIDs leaves each xmi:id of the first document to the first object that has it.
func (l *Layout) dropClashingIDs(m *model.Model) {
	l.ids = maps.Clone(l.ids)
	taken := map[string]bool{}
	for o := range m.Objects() {
		if id, has := l.ids[o]; has && l.Document(o) == 0 {
			if taken[id] {
				delete(l.ids, o)
			}
			taken[id] = true
		}
	}
}

// Joined returns the files whose objects Evolved has given to the first document.
func (l *Layout) Joined() (files []string) {
	for _, at := range slices.Sorted(maps.Keys(l.joined)) {
		files = append(files, l.Documents[at].Source.Name)
	}
	return files
}
