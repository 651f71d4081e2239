package atl

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/atl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/ecore"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// Options say where the metamodels and libraries of a module are.
type Options struct {
	// Metamodels and Libraries give files by name. For other names the module's comments are asked
	// (-- @path, -- @nsURI, -- @lib), and then the files beside it and under Path.
	Metamodels, Libraries map[string]string
	Path, Skip            []string // as in load.Options
	NoOCL                 bool
	// SourceOCL and TargetOCL are Complete OCL files for the metamodels of the first input and output.
	SourceOCL, TargetOCL []string
	// Source, if set, is the metamodel of the first input.
	Source *load.Project
}

const emftvmMark = "@atlcompiler emftvm"

type loader struct {
	Options
	unit      *syntax.Unit
	finder    *ecore.Finder
	projects  map[string]*load.Project
	libraries []*syntax.Unit
	files     []string
	warnings  diag.List
}

// Load reads and compiles a module, with its metamodels and libraries.
func Load(path string, opts Options) (*Module, error) {
	unit, err := parseFile(path)
	if err != nil {
		return nil, err
	}
	if err := checkRunnable(unit); err != nil {
		return nil, err
	}
	l := &loader{Options: opts, unit: unit, finder: ecore.NewFinder(path, opts.Path), projects: map[string]*load.Project{}, files: []string{path}}
	if at := strings.Index(unit.Source.Text, emftvmMark); at >= 0 {
		l.warnings.Add(unit.Source.At(at, at+len(emftvmMark)), "atl/other-engine", "this module is written for EMFTVM, but is run as EMFVM would run it")
	}
	if err := l.openLibraries(unit); err != nil {
		return nil, err
	}
	if err := l.openMetamodels(); err != nil {
		return nil, err
	}
	m, err := build(unit, l.libraries, l.projects, nil, l.files)
	if err == nil {
		m.Warnings = l.warnings
	}
	return m, err
}

// build compiles a module in a new setting. Wider metamodels stand in for those of some projects.
func build(unit *syntax.Unit, libraries []*syntax.Unit, projects map[string]*load.Project, wider map[*load.Project]*core.Spec, files []string) (*Module, error) {
	s := &setting{
		projects: projects, libraries: libraries, metamodels: map[string]*metamodel{},
		variables: map[string]*core.Var{}, members: map[string][]*member{},
	}
	shared := map[*load.Project]*metamodel{}
	for _, name := range slices.Sorted(maps.Keys(projects)) {
		p := projects[name]
		if shared[p] == nil {
			shared[p] = newMetamodel(name, cmp.Or(wider[p], p.Spec))
		}
		s.metamodels[name] = shared[p]
	}
	var faults diag.List
	for _, library := range libraries {
		first := len(s.inherited)
		for _, h := range library.Helpers {
			lowered := s.lowerHelper(h)
			s.inherited, faults = append(s.inherited, lowered.helper), append(faults, lowered.faults...)
		}
		checkHelpers(s.inherited[first:], &faults)
	}
	if len(faults) > 0 {
		return nil, faults
	}
	return s.compile(unit, nil, files)
}

func parseFile(path string) (*syntax.Unit, error) {
	text, err := load.ReadText(path)
	if err != nil {
		return nil, xmlfile.FileError(path, err)
	}
	return syntax.Parse(&diag.Source{Name: path, Text: text})
}

// openLibraries lists each library once, after those that it uses. Many modules name one that they
// do not need, and Eclipse runs them without it.
func (l *loader) openLibraries(user *syntax.Unit) error {
	for _, name := range user.Uses {
		path := l.Libraries[name.Text]
		if path == "" {
			path = l.find(user, cmp.Or(annotation(user, "@lib", name.Text), name.Text+".atl"))
		}
		if path == "" {
			l.warnings.Add(name.Pos, "atl/no-library", "cannot find the library %s, so its helpers are missing; put %[1]s.atl beside the module, or give --lib %[1]s=FILE", name.Text)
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

func (l *loader) openMetamodels() error {
	var names []string
	for _, m := range slices.Concat(l.unit.Inputs, l.unit.Outputs) {
		names = append(names, m.Metamodel.Text)
	}
	for _, given := range slices.Sorted(maps.Keys(l.Metamodels)) {
		if !slices.Contains(names, given) {
			return diag.New(l.unit.Name.Pos, "atl/unknown-metamodel", "the module has no metamodel named %s%s; it has %s",
				given, diag.Suggest(given, names), strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", "))
		}
	}
	plain := map[string]*load.Project{} // by file
	for i, m := range slices.Concat(l.unit.Inputs, l.unit.Outputs) {
		if l.projects[names[i]] != nil {
			continue
		}
		p, err := l.openMetamodel(m.Metamodel, plain)
		if err != nil {
			return err
		}
		l.projects[names[i]], l.files = p, append(l.files, p.Files...)
	}
	return nil
}

func (l *loader) openMetamodel(name syntax.Name, plain map[string]*load.Project) (*load.Project, error) {
	opts := load.Options{Path: l.Path, NoOCL: l.NoOCL}
	if name.Text == l.unit.Inputs[0].Metamodel.Text {
		if l.Source != nil {
			return l.Source, nil
		}
		opts.OCL, opts.Skip = l.SourceOCL, l.Skip
	}
	if name.Text == l.unit.Outputs[0].Metamodel.Text {
		opts.OCL = slices.Concat(opts.OCL, l.TargetOCL)
	}
	path := cmp.Or(l.Metamodels[name.Text], l.findMetamodel(name.Text))
	if path == "" {
		return nil, diag.New(name.Pos, "atl/not-found", "cannot find the metamodel %s; give --mm %[1]s=FILE, or add the comment -- @path %[1]s=FILE", name.Text)
	}
	opts.NoOCL = opts.NoOCL && path != meta.EcoreURI // whose OCL derives its features
	key := xmlfile.Absolute(path)
	if len(opts.OCL) > 0 {
		return load.Open(path, opts)
	} else if plain[key] != nil {
		return plain[key], nil
	}
	p, err := load.Open(path, opts)
	plain[key] = p
	return p, err
}

func (l *loader) findMetamodel(name string) string {
	if l.Metamodels[name] != "" {
		return ""
	}
	uri := annotation(l.unit, "@nsURI", name)
	if uri == meta.EcoreURI {
		return uri
	}
	for _, wanted := range [...]string{annotation(l.unit, "@path", name), uri, name + ".ecore", name} {
		if path := l.find(l.unit, wanted); path != "" {
			return path
		}
	}
	if name == "MOF" || name == "Ecore" {
		return meta.EcoreURI
	}
	return ""
}

// find looks for a file that a unit names. Eclipse writes /Project/folder/File, and the project's
// folder may have another name by now, so each tail of such a path is tried in each folder above.
func (l *loader) find(from *syntax.Unit, wanted string) string {
	if wanted == "" {
		return ""
	}
	for rest, rooted := strings.CutPrefix(strings.TrimPrefix(wanted, "platform:/resource"), "/"); rooted; _, rest, rooted = strings.Cut(rest, "/") {
		for dir := filepath.Dir(from.Source.Name); ; dir = filepath.Join(dir, "..") {
			if path := filepath.Join(dir, filepath.FromSlash(rest)); xmlfile.IsFile(path) {
				return path
			}
			if absolute := xmlfile.Absolute(dir); absolute == filepath.Dir(absolute) || !strings.Contains(rest, "/") {
				break
			}
		}
	}
	return l.finder.Find(ecore.Import{URI: wanted, From: from.Source.Name})
}

// annotation returns the value of a comment such as "-- @path Name=value", or "".
func annotation(unit *syntax.Unit, tag, name string) string {
	for line := range strings.FieldsFuncSeq(unit.Source.Text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "--")
		rest, isTagged := strings.CutPrefix(strings.TrimSpace(comment), tag)
		if key, value, _ := strings.Cut(rest, "="); isComment && isTagged && strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
