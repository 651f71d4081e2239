package operator

import (
	"reflect"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/atl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	ocl "github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// Equivalence returns the test of whether a module from elsewhere is the subject, however it is laid
// out, with at most one of the renames that change nothing.
func Equivalence(s Subject) func(*syntax.Unit) bool {
	var harmless [][]int
	for _, c := range Changes(s, []Operator{{apply: (*mutator).renameRule}, {apply: (*mutator).renameSource}, {apply: (*mutator).renameTarget}}) {
		var places []int
		for _, e := range c.Edits {
			places = append(places, e.Start)
		}
		if c.Equivalent {
			harmless = append(harmless, places)
		}
	}
	taken := map[string]bool{}
	for _, unit := range s.units() {
		scanner := ocl.NewScanner(unit.Source)
		for t := scanner.NextATL(); t.Kind != ocl.End; t = scanner.NextATL() {
			taken[t.Text] = true
		}
	}
	return func(other *syntax.Unit) bool {
		var r renaming
		if !r.explains(reflect.ValueOf(s.Unit), reflect.ValueOf(other)) {
			return false
		}
		slices.Sort(r.places)
		return r.places == nil || !taken[r.name] && slices.ContainsFunc(harmless, func(places []int) bool { return slices.Equal(places, r.places) })
	}
}

// A renaming gives some places of a tree one new name.
type renaming struct {
	name   string
	places []int
}

// explains extends the renaming so that it turns one tree into the other, if it can.
func (r *renaming) explains(a, b reflect.Value) bool {
	switch t := a.Type(); {
	case t == reflect.TypeFor[diag.Pos]() || t == reflect.TypeFor[*diag.Source]():
		return true
	case t == reflect.TypeFor[syntax.Name]():
		old, _ := reflect.TypeAssert[syntax.Name](a)
		name, _ := reflect.TypeAssert[syntax.Name](b)
		if old.Text == name.Text {
			return true
		}
		fits := r.places == nil || r.name == name.Text
		r.name, r.places = name.Text, append(r.places, old.Pos.Start)
		return fits
	}
	switch a.Kind() {
	case reflect.Pointer:
		return a.IsNil() == b.IsNil() && (a.IsNil() || r.explains(a.Elem(), b.Elem()))
	case reflect.Slice:
		return a.Len() == b.Len() && all(a.Len(), func(i int) bool { return r.explains(a.Index(i), b.Index(i)) })
	case reflect.Struct:
		return all(a.NumField(), func(i int) bool { return !a.Field(i).CanInterface() || r.explains(a.Field(i), b.Field(i)) })
	}
	return a.Equal(b)
}

func all(n int, holds func(i int) bool) bool {
	for i := range n {
		if !holds(i) {
			return false
		}
	}
	return true
}
