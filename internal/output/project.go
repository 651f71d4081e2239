package output

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A Source is one file of a generated project.
type Source struct {
	Path string // with slashes, within the project
	Text string // may hold regions; see Region
	// A starter, such as a build file, is the developer's as soon as it is edited.
	IsStarter bool
}

// A Rescue is a copy of a file that held code of the developer's for which there is no place any more.
type Rescue struct {
	File string
	Copy string
}

const (
	projectManifest = reserved + "-project"
	projectHeader   = "# Files that modelsmith wrote, with hashes of its text and of each region as it wrote them. Keep this file.\n"
	rescueFolder    = "modelsmith-rescued"
)

// A project is a folder that is being written again.
type project struct {
	dir     string
	force   bool
	inputs  inputSet
	stage   *stage
	earlier map[string][]uint64
	found   map[string]string    // the texts of the files that this run or the last one names
	written map[string]ownRegion // by name
}

// An ownRegion is one in which the developer has written.
type ownRegion struct {
	file, content string
	isPlaced      bool
}

// Project makes a folder hold generated sources in place of those of the last run, and loses nothing
// that the developer wrote. Regions keep their content, wherever they move. A file with a region that has no
// place any more is rescued. One that was edited elsewhere is refused, or with force rescued too.
// All files are on the disk before the first is moved into place, and runs into one folder take turns.
func Project(dir string, sources []Source, force bool, inputs []string) (rescues []Rescue, err error) {
	if info, err := os.Stat(dir); dir == "" || err == nil && !info.IsDir() {
		return nil, refuse("output/not-a-folder", "%q is not a folder", dir)
	}
	p := &project{dir: dir, force: force, inputs: statInputs(inputs), found: map[string]string{}, written: map[string]ownRegion{}}
	unmake, err := makeFolder(dir)
	defer unmake()
	if err != nil {
		return nil, cannotWrite(dir, err)
	}
	if p.stage, err = newStage(areaInside(dir)); err != nil {
		return nil, cannotWrite(dir, err)
	}
	defer p.stage.discard()
	err = p.stage.area.locked(func() (err error) {
		rescues, err = p.update(sources)
		return err
	})
	return rescues, cannotWrite(dir, err)
}

// makeFolder returns a function that removes the folders that it made, if they are still empty.
func makeFolder(dir string) (unmake func(), err error) {
	var made []string
	for at := filepath.Clean(dir); !slices.Contains(made, at); at = filepath.Dir(at) {
		if _, err := os.Lstat(at); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		made = append(made, at)
	}
	return func() {
		for _, folder := range made {
			_ = os.Remove(folder)
		}
	}, os.MkdirAll(dir, 0o777)
}

func (p *project) update(sources []Source) (rescues []Rescue, err error) {
	hashes := map[string][]uint64{}
	for _, s := range sources {
		hashes[s.Path] = hashesOf(s.Text)
	}
	if err := p.survey(hashes); err != nil {
		return nil, err
	}
	texts, doomed, err := p.plan(sources, hashes)
	if err != nil {
		return nil, err
	}
	var changes []change
	for _, name := range doomed {
		copied := fmt.Sprintf("%s/%s.%08x.txt", rescueFolder, path.Base(name), uint32(xxhash.Sum64String(p.found[name])))
		changes, rescues = append(changes, change{name: copied, text: p.found[name]}), append(rescues, Rescue{p.path(name), p.path(copied)})
	}
	// Until the end the manifest owns both the old files and the new, so that a run that is killed can be repeated.
	changes = append(changes, change{name: projectManifest, text: manifestText(merged(p.earlier, hashes))})
	// Removal comes first, or where case is ignored it could take a new file for an old one.
	for name := range p.found {
		if _, stays := texts[name]; !stays {
			changes = append(changes, change{name: name, removes: true})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		changes = append(changes, change{name: name, text: texts[name]})
	}
	return rescues, p.apply(append(changes, change{name: projectManifest, text: manifestText(hashes)}))
}

func (p *project) path(name string) string { return filepath.Join(p.dir, filepath.FromSlash(name)) }

func hashesOf(text string) []uint64 {
	hashes := []uint64{skeletonHash(text)}
	mapRegions(text, func(name, content string) string {
		if content != "" {
			hashes = append(hashes, regionHash(name, content))
		}
		return ""
	})
	return hashes
}

// read refuses what cannot be replaced, such as an input or a link, and a way that leads through a link.
func (p *project) read(name string) (text string, exists bool, err error) {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if info, err := os.Lstat(p.path(folder)); err == nil && !info.IsDir() {
			return "", false, refuse("output/not-a-folder", "%s is no plain folder; move it or choose another output", p.path(folder))
		}
	}
	if info, err := replaceable(p.path(name), p.inputs); err != nil || info == nil {
		return "", false, cannotWrite(p.path(name), err)
	}
	data, err := os.ReadFile(p.path(name))
	return string(data), true, cannotWrite(p.path(name), err)
}

func (p *project) survey(planned map[string][]uint64) error {
	manifest, _, err := p.read(projectManifest)
	if err != nil {
		return err
	}
	p.earlier = map[string][]uint64{}
	for line := range strings.Lines(manifest) {
		digits, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		if hash, err := strconv.ParseUint(digits, 16, 64); err == nil && fs.ValidPath(name) && filepath.IsLocal(name) {
			p.earlier[name] = append(p.earlier[name], hash)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(merged(p.earlier, planned))) {
		text, exists, err := p.read(name)
		if err != nil {
			return err
		} else if exists {
			p.found[name] = text
		}
	}
	return nil
}

func merged(a, b map[string][]uint64) map[string][]uint64 {
	both := maps.Clone(a)
	for name, hashes := range b {
		both[name] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(both[name], hashes))))
	}
	return both
}

// plan returns the new text of each file, and the files that must be rescued first.
func (p *project) plan(sources []Source, hashes map[string][]uint64) (texts map[string]string, doomed []string, err error) {
	known, texts := merged(p.earlier, hashes), map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(p.found)) {
		mapRegions(p.found[name], func(region, content string) string {
			if _, isSecond := p.written[region]; strings.TrimSpace(content) == "" || slices.Contains(known[name], regionHash(region, content)) {
				return ""
			} else if isSecond {
				doomed = append(doomed, name)
			} else {
				p.written[region] = ownRegion{file: name, content: content}
			}
			return ""
		})
	}
	for _, s := range sources {
		if old, exists := p.found[s.Path]; exists && s.IsStarter && !slices.Contains(known[s.Path], skeletonHash(old)) {
			delete(p.found, s.Path)
			continue
		}
		texts[s.Path] = mapRegions(s.Text, p.fill)
	}
	for _, name := range slices.Sorted(maps.Keys(p.found)) {
		if slices.Contains(known[name], skeletonHash(p.found[name])) {
			continue
		}
		if doomed = append(doomed, name); !p.force && p.earlier[name] == nil {
			return nil, nil, refuse("output/in-the-way", "%s is in the way and modelsmith did not write it; move it, or pass --force to replace it and keep a copy", p.path(name))
		} else if !p.force {
			return nil, nil, refuse("output/edited", "%s was edited outside the markers of own code; move the edit between them, or pass --force to replace the file and keep a copy", p.path(name))
		}
	}
	for _, region := range p.written {
		if !region.isPlaced {
			doomed = append(doomed, region.file)
		}
	}
	slices.Sort(doomed)
	return texts, slices.Compact(doomed), nil
}

func (p *project) fill(name, content string) string {
	own, exists := p.written[name]
	if !exists {
		return content
	}
	own.isPlaced = true
	p.written[name] = own
	return own.content
}

func manifestText(hashes map[string][]uint64) string {
	var text strings.Builder
	text.WriteString(projectHeader)
	for _, name := range slices.Sorted(maps.Keys(hashes)) {
		for _, hash := range slices.Compact(slices.Sorted(slices.Values(hashes[name]))) {
			fmt.Fprintf(&text, "%016x  %s\n", hash, name)
		}
	}
	return text.String()
}
