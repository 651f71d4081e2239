package input_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/input"
)

// confined makes a folder with links of every kind, beside a secret, and works inside it.
func confined(t *testing.T) (top string) {
	top = t.TempDir()
	for _, name := range []string{"secret", "served/sub/file"} {
		path := filepath.Join(top, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(name), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(filepath.Join(top, "served"))
	for name, target := range map[string]string{
		"near": "sub/file", "absolute": filepath.Join(top, "served/sub/file"), "roundabout": "../served/sub/file",
		"out": "../secret", "up": top, "dangling": "../nothing",
	} {
		if err := os.Symlink(target, name); err != nil {
			t.Skip("this test needs symbolic links:", err)
		}
	}
	if err := input.Confine("."); err != nil {
		t.Fatal(err)
	}
	return top
}

func TestWhatIsInsideIsRead(t *testing.T) {
	top := confined(t)
	for _, path := range []string{"sub/file", "near", "absolute", "roundabout", "../served/sub/file", filepath.Join(top, "served/sub/file")} {
		if data, err := input.ReadFile(path, input.MaxText); string(data) != "served/sub/file" {
			t.Errorf("%s: got %q, %v", path, data, err)
		}
	}
	if _, err := input.Stat("sub/nothing"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestWhatIsOutsideLooksAlike(t *testing.T) {
	top := confined(t)
	for _, path := range []string{"..", "../secret", "../nothing", "out", "up", "up/secret", "up/nothing", "dangling", filepath.Join(top, "secret")} {
		_, errStat := input.Stat(path)
		_, errOpen := input.Open(path)
		_, errRead := input.ReadFile(path, input.MaxText)
		_, errList := input.ReadDir(path)
		errWalk := input.Walk(path, func(_ string, _ fs.DirEntry, err error) error { return err })
		for _, err := range []error{errStat, errOpen, errRead, errList, errWalk} {
			if !errors.Is(err, input.ErrOutside) {
				t.Errorf("%s: got %v", path, err)
			}
		}
		if name := input.RealPath(path); name != path {
			t.Errorf("%s is given away as %s", path, name)
		}
	}
}

func TestAWalkFollowsNoLink(t *testing.T) {
	confined(t)
	var seen []string
	err := input.Walk(".", func(path string, _ fs.DirEntry, err error) error {
		seen = append(seen, path)
		return err
	})
	if want := []string{".", "absolute", "dangling", "near", "out", "roundabout", "sub", "sub/file", "up"}; err != nil || !slices.Equal(seen, want) {
		t.Errorf("got %q, %v", seen, err)
	}
}
