package suite

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
)

const extension = ".mtest"

// IsTestFile reports whether a path is named as a file of tests is.
func IsTestFile(path string) bool { return strings.EqualFold(filepath.Ext(path), extension) }

// testFiles returns the files that a path names: itself, or all under it but for hidden ones.
func testFiles(path string) (files []string, errs diag.List) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, diag.List{xmlfile.FileError(path, err)}
	case info.IsDir():
	case IsTestFile(path):
		return []string{path}, nil
	default:
		return nil, diag.List{diag.New(diag.Pos{}, "test/no-tests", "%s is neither a folder nor an %s file", path, extension)}
	}
	root := path + string(filepath.Separator) // so that a link to a folder is followed
	_ = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch hidden := file != root && strings.HasPrefix(filepath.Base(file), "."); {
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
