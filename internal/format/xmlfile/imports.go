package xmlfile

import (
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/input"
)

// MaxImports is how many files one metamodel, its OCL or one module may bring in.
const MaxImports = 10_000

// Imports follows files that import others, so that each is read once and none imports itself.
type Imports struct {
	met   []fs.FileInfo
	chain []imported // those that are being read
}

type imported struct {
	path string
	info fs.FileInfo
}

// Follow calls read for a file that is named at a place, unless it has been read already. The error is
// for a cycle.
func (im *Imports) Follow(path string, at diag.Pos, read func()) error {
	info, _ := input.Stat(path) // reading reports what is wrong
	if start := slices.IndexFunc(im.chain, func(open imported) bool { return os.SameFile(open.info, info) }); start >= 0 {
		var paths []string
		for _, open := range im.chain[start:] {
			paths = append(paths, open.path)
		}
		if len(paths) > 4 {
			paths = slices.Replace(paths, 2, len(paths)-1, "...")
		}
		return diag.New(at, "load/import-cycle", "these imports form a cycle: %s -> %s", strings.Join(paths, " -> "), paths[0])
	}
	if slices.ContainsFunc(im.met, func(met fs.FileInfo) bool { return os.SameFile(met, info) }) {
		return nil
	} else if len(im.met) == MaxImports {
		return TooManyImports(at)
	}
	im.met, im.chain = append(im.met, info), append(im.chain, imported{path, info})
	read()
	im.chain = im.chain[:len(im.chain)-1]
	return nil
}

// TooManyImports is the refusal of the file after MaxImports.
func TooManyImports(at diag.Pos) error {
	return diag.Limit(at, "more than the limit of %d files are imported", MaxImports)
}
