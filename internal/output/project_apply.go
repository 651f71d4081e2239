package output

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// A change writes or removes one file of a project.
type change struct {
	name, text string
	removes    bool
	staged     string
}

// apply makes the changes in order, once all their files are on the disk, which may be full.
func (p *project) apply(changes []change) error {
	var needed []change
	touched := map[string]bool{} // without case, as some file systems compare names
	for i, c := range changes {
		old, exists, err := p.read(c.name)
		if err != nil {
			return err
		}
		// A file that has the text already is left alone, so that nothing is built again for it.
		if !c.removes && exists && old == c.text && !touched[strings.ToLower(c.name)] {
			continue
		}
		if !c.removes {
			c.staged = filepath.Join(p.stage.path, strconv.Itoa(i))
			info, _ := os.Lstat(p.path(c.name)) // nil if there is none
			if err := writeLike(info, c.staged, []byte(c.text)); err != nil {
				return cannotWrite(p.path(c.name), err)
			}
		}
		needed, touched[strings.ToLower(c.name)] = append(needed, c), true
	}
	for _, c := range needed {
		if err := p.publish(c); err != nil {
			return cannotWrite(p.path(c.name), err)
		}
	}
	return nil
}

func (p *project) publish(c change) error {
	if !c.removes {
		return moveMakingParents(c.staged, p.path(c.name))
	}
	if err := os.Remove(p.path(c.name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for folder := path.Dir(c.name); folder != "." && os.Remove(p.path(folder)) == nil; { // it fails unless the folder is empty
		folder = path.Dir(folder)
	}
	return nil
}
