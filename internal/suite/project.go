package suite

import (
	"fmt"
	"os"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
)

// read parses a file and loads its metamodel.
func (r *runner) read(path string) (*file, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, xmlfile.FileError(path, os.ErrInvalid)
	}
	text, err := load.ReadText(path)
	if err != nil {
		return nil, xmlfile.FileError(path, err)
	}
	f, err := parse(&diag.Source{Name: path, Text: text})
	if err != nil {
		return nil, err
	}
	var errs diag.List
	locate := func(names ...notation.Name) (paths []string) {
		for _, name := range names {
			path, err := f.Locate(name)
			paths, errs = append(paths, path), append(errs, diag.From(err)...)
		}
		return paths
	}
	if f.Metamodel = f.metamodel.Text; f.Metamodel != meta.EcoreURI {
		f.Metamodel = locate(f.metamodel)[0]
	}
	f.Constraints, f.Options = locate(f.constraints...), r.Options.Options
	opts := load.Options{OCL: f.Constraints, Path: slices.Concat(locate(f.paths...), r.Path)}
	if errs != nil {
		return nil, errs
	}
	f.Project, err = r.open(f.Metamodel, opts)
	return f, err
}

// open loads each metamodel with the same OCL once.
func (r *runner) open(metamodel string, opts load.Options) (*load.Project, error) {
	key := fmt.Sprintf("%q %q %q", metamodel, opts.OCL, opts.Path)
	if r.projects[key] == nil {
		project, err := load.Open(metamodel, opts)
		if err != nil {
			return nil, err
		}
		r.projects[key] = project
	}
	return r.projects[key], nil
}
