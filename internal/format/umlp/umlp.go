// Package umlp reads and writes MontiCore's textual UML/P: class diagrams (.cd) and object diagrams (.od).
//
// A class diagram is translated to the text of an Ecore file whose positions lead back into it, as
// UML is. What Ecore cannot say becomes an OCL invariant, and each feature's Member keeps what was
// drawn. docs/cd-od.md has both languages.
package umlp

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/ecore"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/input"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// A translator makes one metamodel of a diagram and those that it imports.
type translator struct {
	open    func(path string) (*diag.Source, error)
	folders []string
	listed  map[string][]string // the diagrams under the folders, by file name

	imports     xmlfile.Imports
	files       []string
	units       []*unit
	classifiers []*classifier
	bySimple    map[string][]*classifier
	builtins    map[string]*classifier
	features    []*feature

	errors, warnings diag.List
}

// ReadCD reads the class diagram in a file, and those that it imports, through open.
func ReadCD(path string, open func(path string) (*diag.Source, error), opts ecore.Options) (*ecore.Result, error) {
	t := &translator{open: open, folders: opts.Path, bySimple: map[string][]*classifier{}, builtins: map[string]*classifier{}}
	for _, step := range []func(){func() { t.follow(path, diag.Pos{}) }, t.declare, t.inherit, t.addFeatures, t.nameFeatures, t.constrain} {
		if step(); len(t.errors) > 0 {
			t.errors.Sort()
			return nil, t.errors
		}
	}
	result, err := ecore.ReadTranslated(t.write(path), t.files, t.warnings, opts)
	if err == nil {
		t.annotate(result.Meta)
	}
	return result, err
}

func (t *translator) follow(path string, at diag.Pos) {
	err := t.imports.Follow(path, at, func() { t.read(path) })
	t.errors = append(t.errors, diag.From(err)...)
}

func (t *translator) read(path string) {
	t.files = append(t.files, path)
	src, err := t.open(path)
	var u *unit
	if err == nil {
		u, err = parseCD(src)
	}
	if err != nil {
		t.errors = append(t.errors, diag.From(err)...)
		return
	}
	t.units = append(t.units, u)
	for _, imported := range u.imports {
		if found := t.find(imported.text, u); found != "" && !xmlfile.SameFile(found, path) { // it may name its own package
			t.follow(found, imported.pos)
		}
	}
}

// find returns the file of the diagram that an import names or leads into, or "" if it names none,
// as one of Java's does.
func (t *translator) find(imported string, from *unit) string {
	parts := strings.Split(strings.TrimSuffix(imported, ".*"), ".")
	if parts[0] == "java" {
		return ""
	}
	beside := filepath.Dir(from.pos.Source.Name)
	top := beside
	if from.pack != "" {
		top = filepath.Join(beside, strings.Repeat("../", 1+strings.Count(from.pack, ".")))
	}
	for ; len(parts) > 0; parts = parts[:len(parts)-1] {
		file := filepath.Join(parts...) + ".cd"
		base := filepath.Base(file)
		candidates := []string{filepath.Join(top, file), filepath.Join(beside, file), filepath.Join(beside, base)}
		for _, path := range append(candidates, t.underFolders(base)...) {
			if xmlfile.IsFile(path) {
				return path
			}
		}
	}
	return ""
}

func (t *translator) underFolders(base string) []string {
	if t.listed == nil {
		t.listed = map[string][]string{}
		for _, folder := range t.folders {
			// What cannot be listed is not found, and any name that needs it is reported.
			_ = input.Walk(folder, func(path string, _ fs.DirEntry, _ error) error {
				if filepath.Ext(path) == ".cd" {
					t.listed[filepath.Base(path)] = append(t.listed[filepath.Base(path)], filepath.Join(folder, path))
				}
				return nil
			})
		}
	}
	return t.listed[base]
}

// annotate tells the metamodel what was drawn.
func (t *translator) annotate(mm *meta.Metamodel) {
	packages := map[string]*meta.Package{}
	types := map[[2]string]*meta.DataType{}
	for _, p := range mm.Packages {
		packages[p.URI] = p
		for _, d := range p.DataTypes {
			types[[2]string{p.URI, d.Name}] = d
		}
	}
	for _, u := range t.units {
		for k := range u.root.all {
			classes := packages[k.uri()].Classes
			for _, c := range k.classifiers {
				if c.isClass() {
					c.annotate(classes[0], types)
					classes = classes[1:]
				}
			}
		}
	}
}

func (c *classifier) annotate(class *meta.Class, types map[[2]string]*meta.DataType) {
	class.Singleton, class.Pos = c.singleton, c.pos
	for i, f := range c.features {
		for side, of := range f.entries {
			if of != nil && of.pack == nil {
				f.Entries[side] = ecore.BuiltinDataType(of.text)
			} else if of != nil && of.kind == enumKind {
				f.Entries[side] = types[[2]string{of.pack.uri(), of.text}]
			}
		}
		own := class.Own[i]
		own.Member, own.Pos = new(f.Member), f.pos
		if f.Lower == 0 && !f.derived && !f.static {
			own.HasDefault = false // Ecore would read an empty enum as its first constant
		}
	}
}
