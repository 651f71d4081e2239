package atl

import (
	"cmp"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/atl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// openLibraries lists each library once, after those that it uses.
func (l *loader) openLibraries(user *syntax.Unit) error {
	for _, name := range user.Uses {
		l.used = append(l.used, name.Text)
		path := l.Libraries[name.Text]
		if path == "" {
			path = l.find(user, cmp.Or(annotation(user, "@lib", name.Text), name.Text+".atl"))
		}
		if path == "" {
			l.missing = append(l.missing, name)
			continue
		}
		var err error
		if cycle := l.imports.Follow(path, name.Pos, func() { err = l.openLibrary(path, name) }); cycle != nil || err != nil {
			return cmp.Or(cycle, err)
		}
	}
	return nil
}

func (l *loader) openLibrary(path string, name syntax.Name) error {
	if xmlfile.SameFile(path, l.files[0]) { // a module may have the name of a library that it lacks
		return nil
	}
	l.files = append(l.files, path)
	library, err := parseFile(path)
	if err != nil {
		return err
	}
	if library.Kind != syntax.Library {
		return diag.New(name.Pos, "atl/not-a-library", "%s is no library", path)
	}
	err = l.openLibraries(library)
	l.libraries = append(l.libraries, library)
	return err
}

// Many modules name a library that they do not need, and Eclipse runs them without it.
const libraryAdvice = "put %[1]s.atl beside the module, or give --lib %[1]s=FILE"

// checkLibraries ends the run at a name that means nothing on any receiver, if a library is missing.
func (m *machine) checkLibraries(name string) {
	module := m.module
	if module.missing == nil || library()[name] != nil || module.callable[name] != nil ||
		slices.ContainsFunc(module.helpers, func(h *helper) bool { return h.Name.Text == name }) {
		return
	}
	for _, mm := range module.metamodels {
		if slices.ContainsFunc(mm.Features, func(f *meta.Feature) bool { return f.Name == name }) {
			return
		}
	}
	m.crash(KindNoLibrary, "nothing defines %[2]s, and the library %[1]s is missing; "+libraryAdvice, module.missing[0].Text, name)
}
