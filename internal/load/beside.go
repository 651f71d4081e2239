package load

import (
	"path/filepath"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/input"
)

// Beside returns the path of a file or folder that another file names at a place, relative to itself.
// The error says at that place that nothing is there.
func Beside(file, name string, pos diag.Pos) (string, error) {
	path := filepath.FromSlash(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	if _, err := input.Stat(path); err != nil {
		var beside []string
		entries, _ := input.ReadDir(filepath.Dir(path))
		for _, entry := range entries {
			beside = append(beside, entry.Name())
		}
		d := xmlfile.FileError(path, err)
		d.Pos, d.Message = pos, d.Message+diag.Suggest(filepath.Base(path), beside)
		return "", d
	}
	return path, nil
}
