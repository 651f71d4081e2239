package rewrite

import (
	"slices"
	"strconv"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// Names returns a name for each object, by its id: the one given, or else its ID or name attribute if no
// other object has that, or else its class with a number.
func Names(m *model.Model, given []string) []string {
	names, bearers := make([]string, m.End()), map[string]int{}
	if copy(names, given); !slices.Contains(names[1:], "") {
		return names
	}
	for o := range m.Objects() {
		if names[o] == "" {
			names[o] = ownName(m, o)
		}
		bearers[names[o]]++
	}
	for o, name := range names {
		if bearers[name] > 1 && (o >= len(given) || given[o] == "") {
			names[o] = ""
		}
	}
	return sketch.Names(m, names)
}

func ownName(m *model.Model, o model.Object) string {
	features := m.Class(o).Features
	at := slices.IndexFunc(features, func(f *meta.Feature) bool {
		return f.Data != nil && f.Data.Kind == meta.String && (f.IsID || f.Name == "name") && m.Len(o, f) == 1
	})
	if at < 0 {
		return ""
	}
	return m.Text(m.Values(o, features[at])[0])
}

// NamesOf is Names for a model that was read, whose file may name its objects.
func NamesOf(read *load.Model) []string {
	given := make([]string, read.Model.End())
	for o := range read.Model.Objects() {
		given[o] = read.Layout.ID(o)
	}
	copy(given, read.Names)
	return Names(read.Model, given)
}

// NameOf returns the name of an object. One that a rule has created is named after its class, and numbered
// in the order of creation.
func NameOf(m *model.Model, names []string, o model.Object) string {
	if int(o) < len(names) {
		return names[o]
	}
	number := strconv.Itoa(int(o) - len(names) + 1)
	if o >= m.End() {
		return "new#" + number
	}
	return sketch.Stem(m.Class(o).Name) + "#" + number
}

// Name returns the name of an object.
func (m *Machine) Name(o model.Object) string { return NameOf(m.Model, m.Names, o) }

// Object returns the object that had a name at the start, or None.
func (m *Machine) Object(name string) model.Object {
	if m.named == nil {
		m.named = make(map[string]model.Object, len(m.Names))
		for o, name := range slices.Backward(m.Names) {
			m.named[name] = model.Object(o)
		}
	}
	return m.named[name]
}

// ReadModel reads a model to run, with the names of its objects. It refuses one that is not valid.
func (l *Language) ReadModel(path string) (*model.Model, []string, error) {
	read, err := l.Project.Model(path)
	if err == nil {
		err = l.Admit(read.Model, read, true)
	}
	if err != nil {
		return nil, nil, err
	}
	return read.Model, NamesOf(read), nil
}

// Admit says why a model cannot be run: it is of another metamodel, or has the wrong structure, or, if they
// count, breaks an invariant. Read is nil unless it comes from a file.
func (l *Language) Admit(m *model.Model, read *load.Model, invariants bool) error {
	place := func(model.Object) diag.Pos { return diag.Pos{} }
	if read != nil {
		if place = read.Layout.Pos; read.Err() != nil {
			return read.Err()
		}
	}
	if m.Meta != l.Spec.Meta {
		return diag.New(place(m.FirstRoot()), "rules/other-metamodel", "this model uses a metamodel that %s does not name", l.Files[0])
	}
	spec, scope := *l.Spec, validate.Scope{Limit: 20}
	if !invariants {
		spec.Invariants = nil
	}
	if read != nil {
		scope.Document = read.Layout.Document
	}
	var errs diag.List
	for _, v := range validate.New(&spec).CheckScope(m, scope).Violations {
		errs.Add(place(v.Object), v.Code, "%s %s", validate.Name(m, v.Object), v.Message).Notes = v.Notes
	}
	return errs.Err()
}
