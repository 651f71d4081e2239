package output

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// FolderOptions say what a run may do to a folder that holds files already.
type FolderOptions struct {
	// Force replaces files in the way that are not ours, or that were edited.
	Force bool
	// Inputs are never replaced or removed, even with Force.
	Inputs []string
	// Planned, if set, reports whether the run will write a name. A refusal then comes from Folder,
	// before any work, rather than from Commit.
	Planned func(name string) bool
	// Foreign, if set, reports whether a name belongs to another shard, whose files stay ours.
	Foreign func(name string) bool
	// LeftAlone, if set, is told by a successful Commit of each file of an earlier run that would
	// have been removed had it not been edited. From then on the file is the user's.
	LeftAlone func(name string)
}

// Folder returns a sink that makes dir hold this run's files in place of those of earlier runs.
//
// Files are written to a hidden stage. If dir does not exist, Commit renames the stage to it in
// one step. Otherwise it moves the files that differ, one by one; see merge. Memory stays small
// if names ascend, shorter ones first.
func Folder(dir string, opts FolderOptions) (Sink, error) {
	if dir == "" {
		return nil, refuse("output/not-a-folder", "the name of the output folder is empty")
	}
	f := &folderSink{destination: destination{dir: filepath.Clean(dir), FolderOptions: opts}}
	if err := f.open(); err != nil {
		return nil, cannotWrite(dir, err)
	}
	return f, nil
}

// CheckFolder returns the refusal, if any, that Folder would give. It is for a command that writes late.
func CheckFolder(dir string, opts FolderOptions) error {
	sink, err := Folder(dir, opts)
	if err == nil {
		sink.Abort()
	}
	return err
}

// CommitAll publishes no folder until the files of all are on the disk, which may be full.
func CommitAll(sinks ...Sink) error {
	for _, sink := range sinks {
		if f, ok := sink.(*folderSink); ok && !f.done {
			if err := f.close(); err != nil {
				return cannotWrite(f.dir, err)
			}
		}
	}
	for _, sink := range sinks {
		if err := sink.Commit(); err != nil {
			return err
		}
	}
	return nil
}

type folderSink struct {
	destination
	isNew      bool
	stage      *stage
	writers    *writers
	close      func() error // ends the writing, once
	done       bool
	list       *manifestWriter
	last       string
	outOfOrder bool
}

func (f *folderSink) open() (err error) {
	home := areaBeside(f.dir)
	_, err = os.Lstat(f.dir)
	if f.isNew = errors.Is(err, fs.ErrNotExist); !f.isNew {
		if info, err := os.Stat(f.dir); err != nil {
			return err
		} else if !info.IsDir() {
			return refuse("output/not-a-folder", "%s is not a folder", f.dir)
		}
		if _, err := os.Lstat(string(home)); err == nil {
			_ = home.locked(home.sweep) // a run was killed before the folder existed
		}
		home = areaInside(f.dir)
		if err := home.locked(f.survey); err != nil {
			return err
		}
	}
	if f.stage, err = newStage(home); err != nil {
		return err
	}
	if f.list, err = createManifest(f.staged(manifestName)); err != nil {
		f.stage.discard()
		return err
	}
	f.writers = startWriters()
	f.close = sync.OnceValue(func() error { return cmp.Or(f.list.close(), f.writers.finish()) })
	return nil
}

func (f *folderSink) staged(name string) string {
	return f.stage.path + string(filepath.Separator) + name
}

func (f *folderSink) Put(name string, data []byte) error {
	if err := checkName(name); err != nil {
		return err
	}
	f.outOfOrder = f.outOfOrder || compareNames(name, f.last) < 0
	f.last = name
	hash := xxhash.Sum64(data)
	f.list.add(name, hash)
	if f.intact.has(name, hash) {
		return nil
	}
	return cannotWrite(f.dir, f.writers.put(f.staged(name), data))
}

func (f *folderSink) Commit() error {
	if f.done {
		return cannotWrite(f.dir, fs.ErrClosed)
	}
	defer f.Abort()
	return cannotWrite(f.dir, f.publish())
}

func (f *folderSink) publish() error {
	if err := f.close(); err != nil {
		return err
	}
	if f.outOfOrder {
		if err := sortManifest(f.staged(manifestName)); err != nil {
			return err
		}
	}
	if f.isNew {
		err := moveMakingParents(f.stage.path, f.dir)
		if err == nil {
			return nil
		}
		// Unless another run has made the folder meanwhile, the failure stands.
		if info, missing := os.Stat(f.dir); missing != nil || !info.IsDir() {
			return err
		}
	}
	return areaInside(f.dir).locked((&merge{folderSink: f}).run)
}

func (f *folderSink) Abort() {
	if !f.done {
		f.done, _ = true, f.close()
		f.stage.discard()
	}
}
