package output

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// A merge moves a run's files into a folder that exists, while it holds that folder's area.
//
// It decides everything before it touches anything. Then it installs an interim manifest, which
// owns both the old contents and the new, so that wherever it is killed every file is whole and
// known to be ours. If a step fails, the steps before it are undone.
type merge struct {
	*folderSink
	interim, final *manifestWriter
	steps          []step // one for each entry of the interim manifest
}

type step uint8

const (
	keep step = iota
	add
	replace
	remove
	disown // edited, and not in the way
	forget // only the manifest changes
)

const (
	interimName = reserved + "-interim"
	finalName   = reserved + "-final"
)

func (m *merge) run() error {
	if err := m.plan(); err != nil {
		return err
	}
	if len(m.steps) > 0 && slices.Max(m.steps) == keep {
		return nil
	}
	if err := os.Rename(m.staged(interimName), m.path(manifestName)); err != nil {
		return err
	}
	// Removal comes first, or where case is ignored it could take a new file for an old one.
	if err := m.apply(remove, add, replace); err != nil {
		return err
	}
	if m.LeftAlone != nil {
		if _, err := m.each(disown, len(m.steps), func(name string) error { m.LeftAlone(name); return nil }); err != nil {
			return err
		}
	}
	return os.Rename(m.staged(finalName), m.path(manifestName))
}

// apply takes all steps of each kind in turn, or else none.
func (m *merge) apply(kinds ...step) error {
	if len(kinds) == 0 {
		return nil
	}
	done, err := m.each(kinds[0], len(m.steps), func(name string) error { return m.take(kinds[0], name, false) })
	if err == nil {
		err = m.apply(kinds[1:]...)
	}
	if err != nil {
		_, _ = m.each(kinds[0], done, func(name string) error { return m.take(kinds[0], name, true) })
	}
	return err
}

// take makes or undoes one step. What leaves the folder waits in the stage until that is discarded.
func (m *merge) take(s step, name string, undo bool) error {
	from, to := m.staged(name), m.path(name)
	if s == replace {
		return swap(from, to)
	}
	if s == remove {
		from, to = to, m.staged(fmt.Sprintf("%s-old-%x", reserved, xxhash.Sum64String(name)))
	}
	if undo {
		from, to = to, from
	}
	return os.Rename(from, to)
}

// swapByRenames exchanges two files where the system cannot do so in one step. The old one is set aside
// by a second link if it can have one, so that a kill never finds its name empty.
func swapByRenames(staged, published string) error {
	aside := filepath.Join(filepath.Dir(staged), reserved+"-aside")
	_ = os.Remove(aside) // a swap that failed may have left it
	if os.Link(published, aside) != nil {
		if err := os.Rename(published, aside); err != nil {
			return err
		}
	}
	if err := os.Rename(staged, published); err != nil {
		_ = os.Rename(aside, published)
		return err
	}
	return os.Rename(aside, staged)
}

// each calls do for those of the first n names that have the wanted step, and returns how many
// names it got past. It reads them from the interim manifest, which is installed.
func (m *merge) each(wanted step, n int, do func(name string) error) (int, error) {
	if !slices.Contains(m.steps[:n], wanted) {
		return n, nil
	}
	manifest, err := openManifest(m.path(manifestName))
	if err != nil {
		return 0, err
	}
	for i, s := range m.steps[:n] {
		if name := manifest.next().name; s == wanted && name != "" {
			if err := do(name); err != nil {
				return i, cmp.Or(cannotWrite(m.path(name), err), manifest.close())
			}
		}
	}
	return n, manifest.close()
}

// plan writes the interim and final manifests to the stage, and fills in the steps.
func (m *merge) plan() (err error) {
	closing := func(closeFile func() error) { err = cmp.Or(err, closeFile()) }
	earlier, err := m.openManifest()
	if err != nil {
		return err
	}
	defer closing(earlier.close)
	current, err := openManifest(m.staged(manifestName))
	if err != nil {
		return err
	}
	defer closing(current.close)
	if m.interim, err = createManifest(m.staged(interimName)); err != nil {
		return err
	}
	defer closing(m.interim.close)
	if m.final, err = createManifest(m.staged(finalName)); err != nil {
		return err
	}
	defer closing(m.final.close)
	return m.join(earlier, current)
}

func (m *merge) join(earlier, current *manifestReader) error {
	old, now := earlier.next(), current.next()
	for old.name != "" || now.name != "" {
		var s step
		var err error
		switch {
		case old.name == now.name:
			s, err = m.planWrite(old, now.hashes[0])
			old, now = earlier.next(), current.next()
		case now.name == "" || old.name != "" && compareNames(old.name, now.name) < 0:
			s, err = m.planLeftover(old)
			old = earlier.next()
		default:
			s, err = m.planWrite(entry{name: now.name}, now.hashes[0])
			now = current.next()
		}
		if err != nil {
			return err
		}
		m.steps = append(m.steps, s)
	}
	return nil
}

// planWrite decides about a name that this run has put, with that hash.
func (m *merge) planWrite(old entry, hash uint64) (step, error) {
	s, found, err := m.inspect(old)
	if err := cmp.Or(err, m.mayWrite(old.name, s)); err != nil {
		return keep, err
	}
	m.interim.add(old.name, hash)
	m.final.add(old.name, hash)
	switch {
	case s == ours && found == hash && len(old.hashes) == 1:
		return keep, nil
	case s == ours && found == hash:
		return forget, nil // the second hash, which a killed run left
	case m.intact.has(old.name, hash):
		return keep, refuse("output/changed", "%s changed during this run, so nothing was written; run it again", m.path(old.name))
	case s == absent:
		return add, nil
	case s == ours:
		m.interim.add(old.name, found)
	}
	return replace, nil
}

// planLeftover decides about a file of an earlier run that this run has not put.
func (m *merge) planLeftover(old entry) (step, error) {
	m.interim.add(old.name, old.hashes...)
	if m.Foreign != nil && m.Foreign(old.name) {
		m.final.add(old.name, old.hashes...)
		return keep, nil
	}
	s, _, err := m.inspect(old)
	switch s {
	case input:
		m.final.add(old.name, old.hashes...)
		return keep, err
	case ours:
		return remove, err
	case absent:
		return forget, err
	default:
		return disown, err
	}
}
