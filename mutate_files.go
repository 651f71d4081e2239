package modelsmith

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/mutate"
	"github.com/modelsmith-dev/modelsmith/internal/mutate/operator"
	"github.com/modelsmith-dev/modelsmith/internal/output"
)

// EmitOptions say which mutants to write, and how.
type EmitOptions struct {
	Operators []string // as in MutantOptions
	// Force replaces files in the way that no earlier run wrote, or that were edited since.
	Force bool
}

// WriteMutants writes our mutants as Operator_N.atl into the folders zoo (typing), mottu (semantic)
// and wimmer (syntactic) under dir, in place of those that an earlier run left there unedited. It
// returns their number.
func (t *Transformation) WriteMutants(dir string, opts EmitOptions) (int, error) {
	mutants, err := t.mutants(MutantOptions{Operators: opts.Operators})
	if err != nil {
		return 0, err
	}
	planned, sinks := map[string]bool{}, map[string]output.Sink{}
	mutants = slices.DeleteFunc(mutants, func(m *mutate.Mutant) bool {
		_, err := t.module.Recompile(m.Source(t.module))
		planned[m.Name] = err == nil
		return err != nil
	})
	var all []output.Sink
	for _, kind := range operator.Kinds() {
		sink, err := output.Folder(filepath.Join(dir, kind.Folder), output.FolderOptions{
			Force: opts.Force, Inputs: t.module.Files, Planned: func(name string) bool { return planned[kind.Folder+"/"+name] },
		})
		if err != nil {
			return 0, err
		}
		defer sink.Abort()
		sinks[kind.Folder], all = sink, append(all, sink)
	}
	for _, m := range mutants {
		if err := sinks[path.Dir(m.Name)].Put(path.Base(m.Name), []byte(m.Source(t.module).Text)); err != nil {
			return 0, err
		}
	}
	if err := output.CommitAll(all...); err != nil {
		return 0, err
	}
	return len(mutants), nil
}

const foundPrefix = "extra-"

func foundName(number int) string { return fmt.Sprintf("%s%04d.xmi", foundPrefix, number) }

func isFoundName(name string) bool {
	number, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(name, foundPrefix), ".xmi"))
	return err == nil && name == foundName(number)
}

func isAmong(inputs []string, path string) bool {
	return xmlfile.IsFile(path) && slices.ContainsFunc(inputs, func(input string) bool { return xmlfile.SameFile(input, path) })
}

// filesOf returns what an analysis of those models reads.
func (t *Transformation) filesOf(models []*Model) []string {
	files := t.Files()
	for _, m := range models {
		files = append(files, m.Files()...)
	}
	return files
}

// CheckFolders returns, before a long analysis, the refusal that WriteFound or WriteMinimal might give
// after it. A folder that is not wanted is "".
func (t *Transformation) CheckFolders(suite, others []*Model, found, minimal string, force bool) error {
	opts := output.FolderOptions{Force: force, Inputs: t.filesOf(slices.Concat(suite, others))}
	if found != "" {
		opts.Planned = func(name string) bool { return isFoundName(name) && !isAmong(opts.Inputs, filepath.Join(found, name)) }
		if err := output.CheckFolder(found, opts); err != nil {
			return err
		}
	}
	if minimal == "" {
		return nil
	}
	names := map[string]bool{}
	for _, m := range suite {
		if files := m.Files(); len(files) > 0 {
			names[filepath.Base(files[0])] = true
		}
	}
	opts.Planned = func(name string) bool { return names[name] || found != "" && isFoundName(name) }
	return output.CheckFolder(minimal, opts)
}

// WriteFound writes the models that strengthening found into a folder, as extra-0001.xmi and so on, and
// sets their File. They replace those that an earlier run left there unedited, unless those are in the suite.
func (r *MutationReport) WriteFound(dir string, force bool) error {
	found, number := r.Models[len(r.Models)-cmp.Or(r.Strengthening, &Strengthening{}).Found:], 0
	inSuite := func(name string) bool { return isAmong(r.inputs, filepath.Join(dir, name)) }
	files := map[string]*Model{}
	for i := range found {
		name := ""
		for ; name == "" || inSuite(name); number++ {
			name = foundName(number + 1)
		}
		files[name], found[i].File = found[i].Model, filepath.Join(dir, name)
	}
	return r.write(dir, files, output.FolderOptions{Force: force, Foreign: func(name string) bool { return !isFoundName(name) || inSuite(name) }})
}

// WriteMinimal writes the models of the minimal suite into a folder, under their own names where those differ.
func (r *MutationReport) WriteMinimal(dir string, force bool) error {
	if r.Minimal == nil {
		return badOption("the suite was not minimized")
	}
	files := map[string]*Model{}
	for _, i := range r.Minimal.Models {
		name := filepath.Base(cmp.Or(r.Models[i].File, fmt.Sprintf("model-%04d.xmi", i+1)))
		for files[name] != nil {
			name = fmt.Sprintf("%d-%s", i+1, name)
		}
		files[name] = r.Models[i].Model
	}
	return r.write(dir, files, output.FolderOptions{Force: force})
}

func (r *MutationReport) write(dir string, files map[string]*Model, opts output.FolderOptions) error {
	opts.Inputs, opts.Planned = r.inputs, func(name string) bool { return files[name] != nil }
	sink, err := output.Folder(dir, opts)
	if err != nil {
		return err
	}
	defer sink.Abort()
	for name, m := range files {
		var data bytes.Buffer
		if err := cmp.Or(m.WriteXMI(&data, WriteOptions{Dir: dir}), sink.Put(name, data.Bytes())); err != nil {
			return err
		}
	}
	return sink.Commit()
}
