// Package starter holds the project that init writes.
package starter

import (
	"embed"
	"io/fs"
)

//go:embed files
var embedded embed.FS

// Files returns the content of each, by name.
func Files() (map[string][]byte, error) {
	files := map[string][]byte{}
	return files, fs.WalkDir(embedded, "files", func(path string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			files[e.Name()], err = embedded.ReadFile(path)
		}
		return err
	})
}
