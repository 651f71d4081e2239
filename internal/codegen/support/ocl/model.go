// Package ocl is what generated code needs at run time: models whose changes are checked and can be
// undone, and the operations of the Object Constraint Language. It uses only the standard library.
package ocl

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// A Model is a set of objects that keep their constraints. The zero Model is empty and ready for use.
//
// Each constructor, setter, operation or Batch is a change. When the outermost change ends, the
// constraints that read what it wrote are checked. If one fails, or there is an error
// or a panic, the whole change is undone.
//
// A model and its objects are not safe for concurrent use, even for reading: confine them to one
// goroutine, or guard every use with one mutex. Different models share nothing.
type Model struct {
	all     extent
	extents map[reflect.Type]*extent
	log     []edit
	changes []int // the length of the log when each change under way began
	pending []*check
	read    map[*watched]bool // by the running check; nil if none runs
	lastID  int64
	depth   int // of recursive calls

	identifiers map[string]int // how many objects have each ID
}

// An edit is one write, with the means to make it again and to undo it.
type edit struct{ apply, revert func() }

type extent struct {
	watched
	objects items
}

// Batch makes several changes as one, so that the model need be valid only after the last.
func (m *Model) Batch(body func() error) error {
	m.Begin()
	if err := m.orRollback(body); err != nil {
		return err
	}
	return m.Commit()
}

// Change is like Batch, for a body with a result.
func Change[T any](m *Model, body func() (T, error)) (result T, err error) {
	var value T
	if err := m.Batch(func() (err error) { value, err = body(); return err }); err != nil {
		return result, err
	}
	return value, nil
}

// Begin starts a change, which Commit or Rollback must end. Changes nest.
func (m *Model) Begin() { m.changes = append(m.changes, len(m.log)) }

// Commit ends a change, and checks it if it is the outermost. One that breaks a constraint is undone,
// and the error is a *ViolationError.
func (m *Model) Commit() error {
	if len(m.changes) == 1 {
		if err := m.orRollback(m.checkPending); err != nil {
			return err
		}
		m.log = nil
	}
	m.end()
	return nil
}

// Rollback ends a change by undoing it.
func (m *Model) Rollback() { m.rewind(m.end()) }

// end returns the time at which the change began.
func (m *Model) end() (start int) {
	last := len(m.changes) - 1
	if last < 0 {
		panic("ocl: no change has begun")
	}
	if start, m.changes = m.changes[last], m.changes[:last]; last == 0 {
		for _, c := range m.pending {
			c.isPending = false
		}
		m.pending = nil
	}
	return start
}

func (m *Model) orRollback(step func() error) error {
	succeeded, depth := false, len(m.changes)
	defer func() {
		for !succeeded && len(m.changes) >= depth {
			m.Rollback()
		}
	}()
	stepErr, err := Evaluate(step)
	if err = cmp.Or(err, stepErr); err == nil && len(m.changes) != depth {
		err = errors.New("within a change, each Begin needs one Commit or Rollback")
	}
	succeeded = err == nil
	return err
}

// rewind undoes the edits after a time, and returns them.
func (m *Model) rewind(time int) []edit {
	later := slices.Clone(m.log[time:])
	for _, e := range slices.Backward(later) {
		e.revert()
	}
	m.log = m.log[:time]
	return later
}

// AllInstances returns a read-only view of the objects of a type, oldest first.
func AllInstances[T Entity](m *Model) *Collection[T] {
	e := m.extents[reflect.TypeFor[T]()]
	if e == nil {
		e = new(extent)
		for _, object := range m.all.objects.list {
			if IsKindOf[T](object) {
				e.objects.insert(len(e.objects.list), object)
			}
		}
		if m.extents == nil {
			m.extents = map[reflect.Type]*extent{}
		}
		m.extents[reflect.TypeFor[T]()] = e
	}
	m.noteRead(&e.watched)
	return (*Collection[T])(&e.objects)
}

// Delete removes an object, all that it contains, and every link to them. It visits every object.
func (m *Model) Delete(object Entity) error {
	return m.Batch(func() error {
		if err := m.owns(object); err != nil {
			return err
		}
		doomed := IncludingAll(Of(Set, object), EAllContents(object))
		for _, other := range m.all.objects.list {
			for _, f := range baseOf(other).features {
				f.removeIf(func(value any) bool {
					return IsKindOf[Entity](value) && (doomed.Contains(other) || doomed.Contains(value))
				})
			}
		}
		for gone := range doomed.Values() {
			m.schedule(gone.base().checks...)
			m.write(func() { m.setExists(gone, false) }, func() { m.setExists(gone, true) })
		}
		return nil
	})
}

// String returns every object with all its values, a line for each.
func (m *Model) String() string {
	var text strings.Builder
	for _, object := range m.all.objects.list {
		fmt.Fprintln(&text, object, baseOf(object).features)
	}
	return text.String()
}

func (m *Model) checkPending() error {
	checks := slices.SortedFunc(slices.Values(m.pending), func(a, b *check) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.object.id, b.object.id), cmp.Compare(a.name, b.name))
	})
	sources := make([]map[*watched]bool, len(checks))
	var violations []Violation
	defer func() { m.read = nil }()
	for i, c := range checks {
		m.read = map[*watched]bool{}
		if sources[i] = m.read; c.object.exists && !Holds(c.condition) {
			violations = append(violations, c.violation())
		}
	}
	if violations != nil {
		return &ViolationError{violations}
	}
	for i, c := range checks {
		c.watch(sources[i])
	}
	return nil
}

func (m *Model) owns(object Entity) error {
	if plain(object) == nil {
		return errors.New("the object is nil")
	}
	if b := object.base(); b.model != m || !b.exists {
		return fmt.Errorf("%s is not in this model", object)
	}
	return nil
}

func (m *Model) setExists(object Entity, exists bool) {
	b := object.base()
	b.reidentify(func() { b.exists = exists })
	update := func(e *extent) {
		at, _ := slices.BinarySearchFunc(e.objects.list, b.id, func(other any, id int64) int { return cmp.Compare(baseOf(other).id, id) })
		if exists {
			e.objects.insert(at, object)
		} else {
			e.objects.delete(at)
		}
		m.noteWrite(&e.watched)
	}
	update(&m.all)
	for t, e := range m.extents {
		if reflect.TypeOf(object).AssignableTo(t) {
			update(e)
		}
	}
}

func (m *Model) schedule(checks ...*check) {
	for _, c := range checks {
		if !c.isPending {
			c.isPending, m.pending = true, append(m.pending, c)
		}
	}
}

func (m *Model) noteRead(source *watched) {
	if m.read != nil {
		m.read[source] = true
	}
}

func (m *Model) noteWrite(source *watched) {
	for c := range source.readers {
		m.schedule(c)
	}
}

func (m *Model) write(apply, revert func()) {
	if m.read != nil {
		panic("ocl: an operation that an invariant calls must not change the model")
	}
	apply()
	m.log = append(m.log, edit{apply, revert})
}

// Enter counts a recursive call until the function that it returns is called. Endless recursion, as a
// cycle of links can cause, then ends in an error rather than in the death of the program.
func (m *Model) Enter() (leave func()) {
	const deepest = 100_000
	if m.depth >= deepest {
		panic(failure{fmt.Errorf("calls lie more than %d deep", deepest)})
	}
	m.depth++
	return func() { m.depth-- }
}
