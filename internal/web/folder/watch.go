// Package folder knows the files under the working folder: what each is, which belong together, and
// when they change.
//
// It polls. The system's notices differ by platform, miss network drives, and must be renewed for each
// new folder and after each save that renames, while a look at a thousand files takes a few milliseconds.
package folder

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/input"
)

// MaxFiles is the most files that are watched.
const MaxFiles = 50_000

const (
	leastPause = 80 * time.Millisecond // between two looks
	idleFactor = 10                    // looking takes at most one part in so many of the time
	settling   = 20 * time.Millisecond // for an editor to finish a save
)

// A State is the folder at one moment. It is immutable. Paths are relative, with slashes.
type State struct {
	Version   int     `json:"version"` // it rises with each change
	Files     []*File `json:"files"`
	Truncated bool    `json:"truncated,omitempty"` // there are more than MaxFiles

	seen     map[string]*sighting
	changed  map[string]int // the version in which each file, or anything in each folder, last changed
	reshaped int            // the version in which a file last came or went
}

// A sighting is one revision of a file.
type sighting struct {
	info fs.FileInfo
	clues
}

// Unchanged reports whether, since a version, no file has come or gone, and nothing at the paths has changed.
func (s *State) Unchanged(since int, paths []string) bool {
	for _, name := range paths {
		version, known := s.changed[relative(name)]
		if !known { // it may lie behind a link to a folder
			version = s.changed[relative(input.RealPath(name))]
		}
		if version > since {
			return false
		}
	}
	return s.reshaped <= since
}

func relative(name string) string {
	if filepath.IsAbs(name) {
		if inside, err := filepath.Rel(input.RealPath("."), input.RealPath(name)); err == nil {
			name = inside
		}
	}
	return filepath.ToSlash(filepath.Clean(name))
}

// A Watcher looks at the folder only while somebody asks. Its zero value is ready.
type Watcher struct {
	mutex sync.Mutex
	state *State
	stale time.Time
}

// Current returns the state, of which the last look is recent.
func (w *Watcher) Current() *State {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if time.Now().Before(w.stale) {
		return w.state
	}
	start := time.Now()
	found := look()
	pause := max(leastPause, idleFactor*time.Since(start))
	if w.state == nil {
		w.state = (&State{}).next(found)
	} else if !w.state.shows(found) {
		time.Sleep(settling)
		w.state = w.state.next(look())
	}
	w.stale = time.Now().Add(pause)
	return w.state
}

// After waits for a state of another version, or for the context to end.
func (w *Watcher) After(ctx context.Context, version int) *State {
	for {
		state := w.Current()
		if state.Version != version {
			return state
		}
		select {
		case <-ctx.Done():
			return state
		case <-time.After(leastPause):
		}
	}
}

// look follows links to files and none to folders. It passes over what is hidden, and editors' backups.
func look() map[string]fs.FileInfo {
	found := map[string]fs.FileInfo{}
	_ = input.Walk(".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return nil //nolint:nilerr // what cannot be listed is not shown
		}
		hidden := strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(name, "~") || entry.Name() == "node_modules"
		switch {
		case len(found) > MaxFiles:
			return fs.SkipAll
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir():
			if info := describe(name, entry); info != nil && !info.IsDir() {
				found[name] = info
			}
		}
		return nil
	})
	return found
}

// describe keeps a link that cannot be followed, so that the page can say why.
func describe(name string, entry fs.DirEntry) fs.FileInfo {
	if entry.Type()&fs.ModeSymlink != 0 {
		if target, err := input.Stat(name); err == nil {
			return target
		}
	}
	info, _ := entry.Info() // nil if it has just gone
	return info
}

func (s *sighting) is(info fs.FileInfo) bool {
	return s != nil && s.info.Size() == info.Size() && s.info.Mode() == info.Mode() && s.info.ModTime().Equal(info.ModTime()) && os.SameFile(s.info, info)
}

func (s *State) shows(found map[string]fs.FileInfo) bool {
	for name, info := range found {
		if !s.seen[name].is(info) {
			return false
		}
	}
	return len(found) == len(s.seen)
}

func (s *State) next(found map[string]fs.FileInfo) *State {
	n := &State{Version: s.Version + 1, Truncated: len(found) > MaxFiles, seen: map[string]*sighting{}, changed: map[string]int{}, reshaped: s.reshaped}
	if len(found) != len(s.seen) {
		n.reshaped = n.Version
	}
	for name, info := range found {
		before, revision := s.seen[name], s.changed[name]
		if n.seen[name] = before; before == nil {
			n.reshaped, before = n.Version, &sighting{}
		}
		if !n.seen[name].is(info) {
			n.seen[name], revision = &sighting{info, cluesIn(name, before.clues)}, n.Version
		}
		for ; n.changed[name] < revision; name = path.Dir(name) {
			n.changed[name] = revision
		}
	}
	n.Files = n.pair()
	return n
}
