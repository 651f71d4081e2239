package model_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

const metamodel = `
Named { names:String[0,*] }
Node { *children:Node[0,*]#parent parent:Node#children *spare:Node[0,*] next:Node[0,*]#previous previous:Node[0,*]#next sees:Named[0,*] twin:Node[0,*]#twin }
Both < Named Node
`

// state spells everything that can be read at each place.
func state(m *model.Model) map[model.Place]string {
	all := map[model.Place]string{}
	for o := range m.Objects() {
		all[model.ContainerPlace(o)] = fmt.Sprint(m.Class(o), m.Container(o), m.ContainedBy(o))
		for _, f := range m.Class(o).Slots {
			if values := m.Values(o, f); len(values) > 0 {
				all[model.FeaturePlace(o, f)] = fmt.Sprint(values)
			}
		}
	}
	for _, c := range m.Meta.Classes {
		for _, concrete := range c.Concrete {
			all[model.ExtentPlace(c)] += fmt.Sprint(m.Extent(concrete))
		}
	}
	return all
}

func editAtRandom(t *rapid.T, m *model.Model) {
	objects := slices.Collect(m.Objects())
	action := rapid.IntRange(0, 9).Draw(t, "action")
	if action < 2 || len(objects) == 0 {
		m.Create(rapid.SampledFrom(m.Meta.Object.Concrete).Draw(t, "class"))
		return
	}
	o, other := rapid.SampledFrom(objects).Draw(t, "object"), rapid.SampledFrom(objects).Draw(t, "other")
	f := rapid.SampledFrom(m.Class(o).Features).Draw(t, "feature")
	switch n := m.Len(o, f); {
	case action == 2:
		m.Delete(o)
	case action == 3 && n > 0:
		m.RemoveAt(o, f, rapid.IntRange(0, n-1).Draw(t, "index"))
	case action == 4 && n > 0:
		m.Move(o, f, rapid.IntRange(0, n-1).Draw(t, "from"), rapid.IntRange(0, n-1).Draw(t, "to"))
	case f.Data != nil:
		text := rapid.String().Draw(t, "text")
		if m.Add(o, f, m.NewText(text)); m.Text(m.Values(o, f)[n]) != text {
			t.Fatalf("%q did not read back", text)
		}
	case m.Class(other).Is(f.Target) && (!f.Containment || !m.Within(o, other)) && (!f.IsContainer() || !m.Within(other, o)):
		m.Add(o, f, other.Cell())
	}
}

func checkLinks(t *rapid.T, m *model.Model) {
	occurrences := func(cells []meta.Cell, o model.Object) int {
		return len(slices.DeleteFunc(slices.Clone(cells), func(c meta.Cell) bool { return c != o.Cell() }))
	}
	for o := range m.Objects() {
		if via := m.ContainedBy(o); via != nil && occurrences(m.Values(m.Container(o), via), o) != 1 {
			t.Fatalf("%d is not once in its container", o)
		}
		for _, f := range m.Class(o).Slots {
			for _, cell := range m.Values(o, f) {
				switch target := model.Object(cell); {
				case f.Data != nil:
				case !m.Exists(target) || !m.Linked(o, f, target):
					t.Fatalf("%v of %d dangles", f, o)
				case f.Inverse != nil && occurrences(m.Values(target, f.Inverse), o) != occurrences(m.Values(o, f), target):
					t.Fatalf("%v of %d disagrees with its inverse", f, o)
				}
			}
		}
	}
}

func TestEditsKeepLinksRightAndCanBeUndone(t *testing.T) {
	mm := spectest.Spec(t, metamodel, "").Meta
	m, copied := model.New(mm), model.New(mm)
	rapid.Check(t, func(t *rapid.T) {
		m.Reset()
		for range rapid.IntRange(0, 60).Draw(t, "edits before") {
			editAtRandom(t, m)
		}
		before, size, mark := state(m), m.Size(), m.Mark()
		for range rapid.IntRange(1, 20).Draw(t, "edits after") {
			editAtRandom(t, m)
			checkLinks(t, m)
		}
		after, reported := state(m), slices.Collect(m.Changes(mark))
		indexes := map[int]bool{}
		for place := range after {
			indexes[m.Index(place)] = true
		}
		if len(indexes) != len(after) {
			t.Fatalf("%d places have %d indexes", len(after), len(indexes))
		}
		for _, side := range []map[model.Place]string{before, after} {
			for place := range side {
				if before[place] != after[place] && !slices.Contains(reported, place) {
					t.Fatalf("%v changed unreported", place)
				}
			}
		}
		copied.CopyFrom(m)
		if m.Undo(mark); fmt.Sprint(state(m)) != fmt.Sprint(before) || m.Size() != size {
			t.Fatalf("undone: %v\nbefore: %v", state(m), before)
		}
		if fmt.Sprint(state(copied)) != fmt.Sprint(after) {
			t.Fatalf("copy: %v\noriginal: %v", state(copied), after)
		}
	})
}
