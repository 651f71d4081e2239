package output

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// File writes one file whole or not at all, making its folder if need be. It replaces a regular
// file, keeping its permissions, and refuses an input, a symbolic link, a folder or a device.
func File(path string, data []byte, inputs []string) error {
	return cannotWrite(path, replaceFile(path, data, statInputs(inputs)))
}

// CheckFile returns the refusal, if any, that File would give. It is for a command that writes several.
func CheckFile(path string, inputs []string) error {
	_, err := replaceable(path, statInputs(inputs))
	return cannotWrite(path, err)
}

// replaceable returns the file that stands at a path, if any, or why that must stay.
func replaceable(path string, inputs inputSet) (fs.FileInfo, error) {
	old, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case inputs.holds(path, old):
		return nil, overInput(path)
	case !old.Mode().IsRegular():
		return nil, refuse("output/not-a-file", "%s is %s, which is never replaced; name a regular file", path, describe(old))
	}
	return old, nil
}

func replaceFile(path string, data []byte, inputs inputSet) error {
	old, err := replaceable(path, inputs)
	if err != nil {
		return err
	}
	s, err := newStage(areaBeside(path))
	if err != nil {
		return err
	}
	defer s.discard()
	staged := filepath.Join(s.path, "file")
	if err := writeLike(old, staged, data); err != nil {
		return err
	}
	return moveMakingParents(staged, path)
}

// writeLike writes a new file with the permissions of the one that it will replace, if there is one.
func writeLike(old fs.FileInfo, path string, data []byte) error {
	if err := writeNew(path, data); err != nil || old == nil {
		return err
	}
	return os.Chmod(path, old.Mode().Perm())
}

func moveMakingParents(from, to string) error {
	if parent, _ := filepath.Split(to); parent != "" {
		if err := os.MkdirAll(parent, 0o777); err != nil {
			return err
		}
	}
	return os.Rename(from, to)
}

func describe(entry fs.FileInfo) string {
	switch {
	case entry.IsDir():
		return "a folder"
	case entry.Mode()&fs.ModeSymlink != 0:
		return "a symbolic link"
	default:
		return "a special file"
	}
}
