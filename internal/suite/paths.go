package suite

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/input"
	"github.com/modelsmith-dev/modelsmith/internal/scenario"
)

const extension = ".mtest"

// IsTestFile reports whether a path is named as a file of tests is.
func IsTestFile(path string) bool { return strings.EqualFold(filepath.Ext(path), extension) }

// testFiles returns the files that a path names: itself, or all under it but for hidden ones.
func testFiles(path string) (files []string, errs diag.List) {
	switch info, err := input.Stat(path); {
	case err != nil:
		return nil, diag.List{xmlfile.FileError(path, err)}
	case info.IsDir():
	case IsTestFile(path), scenario.IsSaved(path):
		return []string{path}, nil
	default:
		return nil, diag.List{diag.New(diag.Pos{}, "test/no-tests", "%s is neither a folder nor an %s file", path, extension)}
	}
	_ = input.Walk(path, func(name string, entry fs.DirEntry, err error) error {
		file := filepath.Join(path, name)
		switch hidden := name != "." && strings.HasPrefix(entry.Name(), "."); {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err != nil:
			errs = append(errs, xmlfile.FileError(file, err))
		case !hidden && !entry.IsDir() && IsTestFile(file):
			files = append(files, file)
		}
		return nil
	})
	if files == nil && errs == nil {
		errs.Add(diag.Pos{}, "test/no-tests", "there is no %s file under %s", extension, path)
	}
	return files, errs
}
