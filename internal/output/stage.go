package output

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"github.com/cespare/xxhash/v2"
)

// An area is the path of a hidden folder where the runs that share a destination prepare their
// files. It exists while some run uses it. Its lock orders those runs, and the system releases
// the locks of a run that is killed.
type area string

// errLocked says that a living process holds a lock.
var errLocked = errors.New("locked by another run")

func areaInside(dir string) area { return area(filepath.Join(dir, reserved+"-work")) }

// areaBeside returns the area for a path that need not exist. It lies in the nearest folder above
// that does, so that it is on the same file system and no folder is made before the run succeeds.
func areaBeside(path string) area {
	home, top := filepath.Dir(path), path
	for home != top {
		if _, err := os.Stat(home); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		home, top = filepath.Dir(home), home
	}
	return area(filepath.Join(home, fmt.Sprintf("%s-work-%x", reserved, xxhash.Sum64String(filepath.Base(top)))))
}

// locked runs do while it alone holds the area, which it makes before and removes after if it can.
func (a area) locked(do func() error) error {
	for {
		if err := os.Mkdir(string(a), 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		unlock, err := lockFolder(string(a), true)
		if errors.Is(err, fs.ErrNotExist) {
			continue // the last run to leave has just removed it
		}
		if err != nil {
			return err
		}
		err = do()
		_ = os.Remove(string(a)) // fails, as it should, while a stage is in it
		unlock()
		return err
	}
}

// sweep removes the stages of runs that were killed. The caller holds the area.
func (a area) sweep() error {
	stages, err := os.ReadDir(string(a))
	for _, s := range stages {
		path := filepath.Join(string(a), s.Name())
		if unlock, err := lockFolder(path, false); err == nil {
			_ = os.RemoveAll(path) // what cannot be removed is in nobody's way
			unlock()
		}
	}
	return err
}

// A stage is the private folder of one run in an area, locked for as long as the run lives.
type stage struct {
	area   area
	path   string
	unlock func()
}

func newStage(a area) (*stage, error) {
	s := &stage{area: a, path: filepath.Join(string(a), strconv.FormatUint(rand.Uint64(), 36))}
	return s, a.locked(func() (err error) {
		if err := a.sweep(); err != nil {
			return err
		}
		if err := os.Mkdir(s.path, 0o777); err != nil {
			return err
		}
		if s.unlock, err = lockFolder(s.path, true); err != nil {
			_ = os.Remove(s.path)
		}
		return err
	})
}

// discard removes whatever is left of the stage. If it cannot, the next run sweeps it.
func (s *stage) discard() {
	_ = os.RemoveAll(s.path)
	s.unlock()
	_ = s.area.locked(func() error { return nil })
}
