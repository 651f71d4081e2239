package output

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Seed adds files that are the user's from the start, so no manifest lists them. It adds all or none, and
// replaces nothing. A file that is there with the same content is no obstacle, as after a kill.
func Seed(dir string, files map[string][]byte) error {
	var missing []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, name)
		} else if err != nil {
			return cannotWrite(path, err)
		} else if !holds(path, files[name]) {
			return inTheWayOfSeed(path)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	s, err := newStage(areaBeside(filepath.Join(dir, missing[0])))
	if err != nil {
		return cannotWrite(dir, err)
	}
	defer s.discard()
	for _, name := range missing {
		if err := writeNew(filepath.Join(s.path, name), files[name]); err != nil {
			return cannotWrite(filepath.Join(dir, name), err)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return cannotWrite(dir, err)
	}
	return plant(s.path, dir, missing, files)
}

func inTheWayOfSeed(path string) error {
	return refuse("output/in-the-way", "%s exists, and is never overwritten; move it, or choose another folder", path)
}

func holds(path string, data []byte) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(data)) {
		return false
	}
	found, err := os.ReadFile(path)
	return err == nil && bytes.Equal(found, data)
}

// plant links the files into place, since a rename would replace one that has appeared meanwhile.
func plant(stage, dir string, names []string, files map[string][]byte) error {
	if len(names) == 0 {
		return nil
	}
	from, to := filepath.Join(stage, names[0]), filepath.Join(dir, names[0])
	err := os.Link(from, to)
	switch {
	case errors.Is(err, fs.ErrExist) && holds(to, files[names[0]]):
		return plant(stage, dir, names[1:], files)
	case errors.Is(err, fs.ErrExist):
		return inTheWayOfSeed(to)
	case err != nil: // the file system has no links
		if err := os.Rename(from, to); err != nil {
			return cannotWrite(to, err)
		}
	}
	if err = plant(stage, dir, names[1:], files); err != nil {
		_ = os.Remove(to)
	}
	return err
}
