package atl

import (
	"cmp"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/atl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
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
		if slices.ContainsFunc(l.files, func(read string) bool { return xmlfile.SameFile(read, path) }) {
			continue
		}
		l.files = append(l.files, path)
		library, err := parseFile(path)
		if err != nil {
			return err
		}
		if library.Kind != syntax.Library {
			return diag.New(name.Pos, "atl/not-a-library", "%s is no library", path)
		}
		if err := l.openLibraries(library); err != nil {
			return err
		}
		l.libraries = append(l.libraries, library)
	}
	return nil
}

// doWithout warns of missing libraries, since many modules name one that they do not need and
// Eclipse runs them. They are an error if the module calls or reads what only they could define.
func (m *Module) doWithout(missing []syntax.Name) error {
	if missing == nil {
		return nil
	}
	const advice = "put %[1]s.atl beside the module, or give --lib %[1]s=FILE"
	if needed, isNeeded := m.firstUndefined(); isNeeded {
		d := diag.New(missing[0].Pos, "atl/no-library", "cannot find the library %s; "+advice, missing[0].Text)
		d.Notes = []diag.Note{{Pos: needed.Pos, Message: "nothing else defines " + needed.Text}}
		return d
	}
	for _, name := range missing {
		m.Warnings.Add(name.Pos, "atl/no-library", "cannot find the library %s, which seems unused; if it is needed, "+advice, name.Text)
	}
	return nil
}

// firstUndefined returns a name that is called or read, and that means nothing on any receiver.
func (m *Module) firstUndefined() (syntax.Name, bool) {
	defined := map[string]bool{"name": true, xmiID: true}
	var mentions []syntax.Name
	visit := func(e *syntax.Expr) bool {
		if e.Form == syntax.Navigation || e.Form == syntax.Call && library()[e.Name.Text] == nil {
			mentions = append(mentions, e.Name)
		}
		for _, part := range e.Decls {
			defined[part.Name.Text] = defined[part.Name.Text] || e.Form == syntax.TupleLiteral
		}
		return true
	}
	for _, h := range m.helpers {
		defined[h.Name.Text] = true
		h.Body.Walk(visit)
	}
	for _, r := range m.rules {
		defined[r.Name.Text] = true
		r.Walk(visit)
	}
	for _, mm := range m.metamodels {
		for _, f := range mm.Features {
			defined[f.Name] = true
		}
	}
	for _, name := range mentions {
		if !defined[name.Text] {
			return name, true
		}
	}
	return syntax.Name{}, false
}
