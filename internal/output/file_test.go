package output

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestFile(t *testing.T) {
	root := t.TempDir()
	path := filepath.Join(root, "new", "out")
	must(t, File(path, []byte("1"), nil))
	must(t, os.Chmod(path, 0o600))
	must(t, File(path, []byte("2"), nil))
	info, err := os.Stat(path)
	must(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the permissions became %v", info.Mode())
	}
	wantCode(t, File(root, nil, nil), "output/not-a-file", "folder")
	wantCode(t, File(filepath.Join(path, "under"), nil, nil), "output/write")
	wantCode(t, File(path, nil, []string{path}), "output/over-input")
	wantTree(t, root, files{"new": "/", "new/out": "2"})

	link := filepath.Join(root, "link")
	symlink(t, path, link)
	wantCode(t, File(link, nil, nil), "output/not-a-file", "symbolic link")
	wantCode(t, File(path, nil, []string{link}), "output/over-input")
}
