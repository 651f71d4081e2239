package output

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/windows"
)

func openToRead(path string) (io.ReadCloser, error) { return os.Open(path) }

func createNew(path string) (io.WriteCloser, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// lockFolder takes the lock of a folder, waiting for it or else failing with errLocked. It fails
// with fs.ErrNotExist if the folder is gone by the time that it has the lock.
//
// Windows cannot lock a folder, nor rename one that holds a locked file. So the lock is to have
// created a named event, which the system destroys with its last handle.
func lockFolder(path string, wait bool) (unlock func(), err error) {
	name, err := eventName(path)
	if err != nil {
		return nil, err
	}
	for {
		event, err := windows.CreateEvent(nil, 0, 0, name)
		unlock = func() { _ = windows.CloseHandle(event) }
		if err == nil {
			break
		}
		if !errors.Is(err, windows.ERROR_ALREADY_EXISTS) {
			return nil, err
		}
		unlock()
		if !wait {
			return nil, errLocked
		}
		time.Sleep(5 * time.Millisecond)
	}
	info, err := os.Lstat(path)
	if err == nil && !info.IsDir() {
		err = windows.ERROR_DIRECTORY
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

func eventName(path string) (*uint16, error) {
	parent, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	if parent, err = filepath.EvalSymlinks(parent); err != nil {
		return nil, err
	}
	key := strings.ToLower(filepath.Join(parent, filepath.Base(path)))
	return windows.UTF16PtrFromString(fmt.Sprintf(`Global\modelsmith-%x`, xxhash.Sum64String(key)))
}
