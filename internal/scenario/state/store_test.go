package state

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

const things = `
Site { tag:Bool next:Site on:Bool *parts:Thing[0,*]#site likes:Site[0,*] }
Thing { word:String site:Site#parts to:Thing[0,*]#from from:Thing[0,*]#to bag:Site[0,*]~ }`

type testRoles struct{}

func (testRoles) Varies(f *meta.Feature) bool  { return f.Name != "tag" && f.Name != "next" }
func (testRoles) Transient(c *meta.Class) bool { return c.Name == "Thing" }

// byAllPermutations is the least description of a state under any naming of its objects.
func byAllPermutations(m *model.Model, marks []model.Object) (least string) {
	objects := slices.Collect(m.Objects())
	var permute func(n int)
	permute = func(n int) {
		if n == len(objects) {
			if text := describe(m, objects, marks); least == "" || text < least {
				least = text
			}
		}
		for i := n; i < len(objects); i++ {
			if m.Class(objects[i]) == m.Class(objects[n]) {
				objects[n], objects[i] = objects[i], objects[n]
				permute(n + 1)
				objects[n], objects[i] = objects[i], objects[n]
			}
		}
	}
	permute(0)
	return least
}

func describe(m *model.Model, order, marks []model.Object) string {
	var text []byte
	for _, o := range marks {
		text = append(text, byte(slices.Index(order, o)))
	}
	for _, o := range order {
		text = append(text, m.Class(o).Name...)
		for _, f := range m.Class(o).Features {
			values, start := m.Values(o, f), len(text)
			if len(values) == 0 && f.HasDefault {
				values = []meta.Cell{f.Default}
			}
			for _, cell := range values {
				if f.Target != nil {
					text = append(text, byte(slices.Index(order, model.Object(cell))))
				} else {
					text = append(text, m.Spell(f.Data, cell)[0])
				}
			}
			if !f.Ordered {
				slices.Sort(text[start:])
			}
			text = append(text, ';')
		}
	}
	return string(text)
}

func anyOf(r *rand.Rand, m *model.Model, c *meta.Class) model.Object {
	if all := m.Extent(c); len(all) > 0 {
		return all[r.IntN(len(all))]
	}
	return model.None
}

func edit(r *rand.Rand, m *model.Model, thing *meta.Class, varying []*meta.Feature) {
	f := varying[r.IntN(len(varying))]
	switch o := anyOf(r, m, f.Owner); {
	case r.IntN(3) == 0 && len(m.Extent(thing)) < 3:
		m.Create(thing)
	case o == model.None:
	case r.IntN(8) == 0 && f.Owner == thing:
		m.Delete(o)
	case f.Target == nil && f.Data.Kind == meta.Bool:
		m.Set(o, f, meta.Cell(r.IntN(2)))
	case f.Target == nil:
		m.Set(o, f, m.NewText("ab"[r.IntN(2):]))
	default:
		if to := anyOf(r, m, f.Target); to != model.None && (!f.Unique || !m.Linked(o, f, to)) {
			m.Add(o, f, to.Cell())
		}
	}
}

func TestNumbersAreExactlyTheClassesOfIsomorphism(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec, r := spectest.Spec(t, things, ""), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		site, thing, initial := spectest.Class(spec, "Site"), spectest.Class(spec, "Thing"), model.New(spec.Meta)
		var varying []*meta.Feature
		for _, f := range slices.Concat(site.Features, thing.Features) {
			if f.Ordered = r.IntN(3) == 0; (testRoles{}).Varies(f) && r.IntN(3) > 0 || f.Name == "to" {
				varying = append(varying, f)
			}
		}
		sites, shift := 1+r.IntN(3), r.IntN(3)
		for range sites {
			initial.Set(initial.Create(site), site.Feature("tag"), meta.BoolCell(r.IntN(5) == 0))
		}
		for i := range sites * min(shift, 1) {
			initial.Add(model.Object(i+1), site.Feature("next"), meta.Cell((i+shift)%sites+1))
		}
		initial.Create(thing)
		var pinned []model.Object
		if r.IntN(3) == 0 {
			pinned = append(pinned, model.Object(1+r.IntN(initial.Size())))
		}
		store := newStore(initial, testRoles{}, Options{Pinned: pinned}, []uint64{^uint64(0), 1 << 63, 0}[r.IntN(3)])
		numbers, m, restored := map[string]int32{}, model.New(spec.Meta), model.New(spec.Meta)
		for range 60 {
			if m.CopyFrom(initial); len(numbers) > 0 && r.IntN(3) > 0 {
				m.CopyFrom(store.Base())
				store.Restore(AtBase, int32(r.IntN(len(numbers))), m, nil)
			} else {
				store.anchor.holds = false
			}
			for range r.IntN(1 + r.IntN(9)) {
				edit(r, m, thing, varying)
			}
			marks := []model.Object{anyOf(r, m, thing), anyOf(r, m, site)}[:r.IntN(5)/2]
			form := byAllPermutations(m, slices.Concat(pinned, marks))
			if _, seen := numbers[form]; !seen {
				numbers[form] = int32(len(numbers))
			}
			if got := store.Number(m, marks); got != numbers[form] {
				t.Fatalf("state %q has number %d, not %d", form, got, numbers[form])
			}
			restored.CopyFrom(store.Base())
			if back := byAllPermutations(restored, store.Fork().Restore(AtBase, numbers[form], restored, slices.Clone(pinned))); back != form {
				t.Fatalf("state %q came back as %q", form, back)
			}
		}
	})
}

// Colours cannot tell a ring of six from two rings of three, nor which of both a node lies in.
func TestStatesThatColoursCannotTellApart(t *testing.T) {
	spec := spectest.Spec(t, things, "")
	thing := spectest.Class(spec, "Thing")
	store := NewStore(model.New(spec.Meta), testRoles{}, Options{})
	var got []int32
	for _, rings := range [][]int{{6, 3, 3}, {3, 3, 6}, {3, 6, 3}, {6, 6}, {3, 3, 3, 3}, {4, 8}, {8, 4}, {12}} {
		m := model.New(spec.Meta)
		for _, length := range rings {
			first := m.End()
			for range length {
				m.Create(thing)
			}
			for i := range length {
				m.Add(first+model.Object(i), thing.Feature("to"), meta.Cell(int(first)+(i+1)%length))
			}
		}
		got = append(got, store.Number(m, nil))
	}
	if want := "[0 0 0 1 2 3 3 4]"; fmt.Sprint(got) != want {
		t.Errorf("the numbers are %v, want %s", got, want)
	}
}

// A label of a common superclass would tell.
func TestWhereOrderCountsAPassingObjectStaysBeforeALastingOne(t *testing.T) {
	spec := spectest.Spec(t, things, "")
	m := model.New(spec.Meta)
	m.Create(spectest.Class(spec, "Thing"))
	m.Create(spectest.Class(spec, "Site"))
	store := NewStore(m, testRoles{}, Options{Ordered: true})
	id := store.Number(m, nil)
	m.CopyFrom(store.Base())
	if store.Restore(AtBase, id, m, nil); m.Class(m.FirstRoot()).Name != "Thing" {
		t.Errorf("the first object is a %v", m.Class(m.FirstRoot()))
	}
}
