package output

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A destination is a folder with files in it, some of which its manifest says are ours.
type destination struct {
	FolderOptions
	dir    string
	inputs inputSet
	hasher hasher
	intact fileSet // our unedited files that the run may write again, as it found them
}

// A fileSet is a sorted set of names with contents, in eight bytes each.
type fileSet []uint64

func fileKey(name string, hash uint64) uint64 { return xxhash.Sum64String(name) + hash }

func (s fileSet) has(name string, hash uint64) bool {
	_, found := slices.BinarySearch(s, fileKey(name, hash))
	return found
}

// A standing is what a name in the destination is to us.
type standing uint8

const (
	absent standing = iota
	ours
	edited
	stranger
	input
	subfolder
)

func (d *destination) path(name string) string { return filepath.Join(d.dir, name) }

// inspect returns the standing of an entry's file, and its hash if it is ours.
func (d *destination) inspect(e entry) (standing, uint64, error) {
	path := d.path(e.name)
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return absent, 0, nil
	case err != nil:
		return absent, 0, cannotWrite(path, err)
	case d.inputs.holds(path, info):
		return input, 0, nil
	case info.IsDir():
		return subfolder, 0, nil
	case len(e.hashes) == 0:
		return stranger, 0, nil
	case info.Mode().IsRegular():
		// A file that we cannot read is not known to be unedited.
		if hash, err := d.hasher.file(path); err == nil && slices.Contains(e.hashes, hash) {
			return ours, hash, nil
		}
	}
	return edited, 0, nil
}

// mayWrite returns the refusal, if there is one, to write over a file of that standing.
func (d *destination) mayWrite(name string, s standing) error {
	switch {
	case s == input:
		return overInput(d.path(name))
	case s == subfolder:
		return refuse("output/not-a-file", "%s is a folder, which is never replaced; move it or choose another output", d.path(name))
	case s == edited && !d.Force:
		return refuse("output/edited", "%s was edited after modelsmith wrote it; move it, or pass --force to replace it", d.path(name))
	case s == stranger && !d.Force:
		return refuse("output/in-the-way", "%s is in the way and modelsmith did not write it; move it, or pass --force to replace it", d.path(name))
	}
	return nil
}

// openManifest reads the folder's manifest, or an empty one if it has none.
func (d *destination) openManifest() (*manifestReader, error) {
	d.inputs = statInputs(d.Inputs)
	s, _, err := d.inspect(entry{name: manifestName})
	if err != nil {
		return nil, err
	}
	if info, err := os.Lstat(d.path(manifestName)); err == nil && s == stranger && info.Mode().IsRegular() {
		return openManifest(d.path(manifestName))
	}
	if err := d.mayWrite(manifestName, s); err != nil {
		return nil, err
	}
	return readManifest(io.NopCloser(strings.NewReader(""))), nil
}

// survey finds the intact files, and refuses a run whose plan meets a file that must stay.
func (d *destination) survey() error {
	manifest, err := d.openManifest()
	if err != nil {
		return err
	}
	checked, err := d.surveyOurs(manifest)
	if err := cmp.Or(err, manifest.close()); err != nil || d.Planned == nil {
		return err
	}
	name, err := d.firstObstacle(checked)
	if name == "" {
		return err
	}
	s, _, err := d.inspect(entry{name: name})
	return cmp.Or(err, d.mayWrite(name, s))
}

// surveyOurs returns the names that it has checked, each with a hash of 0.
func (d *destination) surveyOurs(manifest *manifestReader) (checked fileSet, err error) {
	for e := manifest.next(); e.name != ""; e = manifest.next() {
		if d.Planned != nil && !d.Planned(e.name) {
			continue
		}
		s, hash, err := d.inspect(e)
		if d.Planned != nil {
			err = cmp.Or(err, d.mayWrite(e.name, s))
		}
		if err != nil {
			return nil, err
		}
		checked = append(checked, fileKey(e.name, 0))
		if s == ours {
			d.intact = append(d.intact, fileKey(e.name, hash))
		}
	}
	slices.Sort(checked)
	slices.Sort(d.intact)
	return checked, nil
}

// firstObstacle returns the least planned name outside the manifest that may not be written, so
// that the message does not depend on the order in which the system lists a folder.
func (d *destination) firstObstacle(checked fileSet) (first string, err error) {
	dir, err := os.Open(d.dir)
	if err != nil {
		return "", err
	}
	defer dir.Close()
	for {
		names, err := dir.Readdirnames(1024)
		if errors.Is(err, io.EOF) {
			return first, nil
		} else if err != nil {
			return "", err
		}
		for _, name := range names {
			if checked.has(name, 0) || !isPlainName(name) || !d.Planned(name) || first != "" && compareNames(first, name) < 0 {
				continue
			}
			if s, _, err := d.inspect(entry{name: name}); err != nil || d.mayWrite(name, s) != nil {
				first = name
			}
		}
	}
}
