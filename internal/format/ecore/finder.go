package ecore

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/input"
)

// A Finder finds the files that URIs name, among those beside a metamodel and under some folders.
// It looks into the folders only once a relative path has failed.
type Finder struct {
	beside        string
	folders       []string
	candidates    []string
	listed        bool
	byURI, byName map[string]string // the first candidate that declares a package
}

// NewFinder returns a finder for the files beside a metamodel and under the folders.
func NewFinder(metamodel string, folders []string) *Finder {
	return &Finder{beside: filepath.Dir(metamodel), folders: folders}
}

// Find returns the path of the file that an import names, or "".
func (f *Finder) Find(im Import) string {
	for _, uri := range []string{im.Location, im.URI} {
		if path, ok := xmlfile.LocalPath(uri, im.From); ok && xmlfile.IsFile(path) {
			return path
		}
	}
	for _, uri := range []string{im.Location, im.URI} {
		if path := f.inProject(uri, im.From); path != "" {
			return path
		}
	}
	f.list()
	return cmp.Or(f.declaring(im.URI), f.byTail(im.URI))
}

// inProject takes a folder above the referring file, or one to search, for Eclipse's workspace.
func (f *Finder) inProject(uri, from string) string {
	rest, ok := strings.CutPrefix(uri, "platform:/")
	if !ok {
		return ""
	}
	_, rest, _ = strings.Cut(rest, "/") // resource or plugin
	rest = filepath.FromSlash(xmlfile.Unescape(rest))
	workspaces := append([]string{}, f.folders...)
	for dir := filepath.Dir(from); ; dir = filepath.Join(dir, "..") {
		workspaces = append(workspaces, dir)
		if absolute := xmlfile.Absolute(dir); absolute == filepath.Dir(absolute) {
			break
		}
	}
	for _, dir := range workspaces {
		if path := filepath.Join(dir, rest); xmlfile.IsFile(path) {
			return path
		}
	}
	return ""
}

func (f *Finder) list() {
	if f.listed {
		return
	}
	f.listed = true
	entries, _ := input.ReadDir(f.beside) // what cannot be listed is not found, which is reported
	for _, entry := range entries {
		f.candidates = append(f.candidates, filepath.Join(f.beside, entry.Name()))
	}
	for _, folder := range f.folders {
		_ = input.Walk(folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), ".") {
				return fs.SkipDir
			}
			f.candidates = append(f.candidates, filepath.Join(folder, path))
			return nil
		})
	}
}

// byTail returns the file whose path ends most like a URI's, as it does once a project has moved.
func (f *Finder) byTail(uri string) string {
	wanted := strings.Split(xmlfile.Unescape(uri), "/")
	best, most := "", 0
	for _, path := range f.candidates {
		have, shared := strings.Split(filepath.ToSlash(path), "/"), 0
		for shared < min(len(have), len(wanted)) && have[len(have)-1-shared] == wanted[len(wanted)-1-shared] {
			shared++
		}
		if shared > most && xmlfile.IsFile(path) {
			best, most = path, shared
		}
	}
	return best
}

func (f *Finder) declaring(uri string) string {
	if f.byURI == nil {
		f.byURI, f.byName = map[string]string{}, map[string]string{}
		for _, path := range slices.Backward(f.candidates) {
			if strings.EqualFold(filepath.Ext(path), ".ecore") && xmlfile.IsFile(path) {
				for _, p := range packagesIn(path) {
					f.byURI[uriOf(p)], f.byName[p.Get("name")] = path, path
				}
			}
		}
	}
	return cmp.Or(f.byURI[uri], f.byName[uri])
}

// packagesIn gives none for a broken file, which may have nothing to do with the metamodel.
func packagesIn(path string) []*xmlfile.Element {
	src, err := xmlfile.Open(path)
	if err != nil {
		return nil
	}
	top, err := xmlfile.Parse(src)
	if err != nil {
		return nil
	}
	return packagesUnder(rootsOf(top))
}

func packagesUnder(roots []*xmlfile.Element) []*xmlfile.Element {
	packages := slices.DeleteFunc(slices.Clone(roots), func(e *xmlfile.Element) bool { return !isPackage(e) })
	for i := 0; i < len(packages); i++ {
		packages = slices.AppendSeq(packages, packages[i].Named("eSubpackages"))
	}
	return packages
}
