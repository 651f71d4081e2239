package ocl

import (
	"slices"
	"strconv"
	"strings"
)

// An Entity is an object of a model.
type Entity interface {
	String() string
	base() *Base
}

// Base is what every generated class embeds: its features, its checks and its place in a model.
type Base struct {
	model    *Model
	self     Entity
	class    string
	id       int64
	exists   bool // false once it is deleted, or the change that made it is undone
	features []*feature
	checks   []*check
	holder   *feature // holds the containment that holds the object, if any

	identifier func() (id string, isSet bool) // nil if the class has no ID
}

func (b *Base) base() *Base { return b }

func baseOf(object any) *Base { return object.(Entity).base() }

// String returns the class and the number of the object.
func (b *Base) String() string { return b.class + "#" + strconv.FormatInt(b.id, 10) }

// Adopt adds a new object to a model, which must be in the middle of a change.
func Adopt(m *Model, object Entity, class string) {
	if len(m.changes) == 0 {
		panic("ocl: a blank " + class + " can be made only within a batch")
	}
	m.lastID++
	b := object.base()
	*b = Base{model: m, self: object, class: class, id: m.lastID, holder: &feature{owner: b, values: items{kind: Sequence}}}
	m.write(func() { m.setExists(object, true) }, func() { m.setExists(object, false) })
}

// ModelOf returns the model that an object lives in.
func ModelOf(object Entity) *Model { return object.base().model }

// Self returns the whole object of which a struct is a part.
func Self[T Entity](part Entity) T { return part.base().self.(T) }

// AddInvariant declares an invariant, which is checked again whenever something that it read has
// changed. A message is its author's account of a violation.
func AddInvariant(object Entity, name string, condition func() bool, message ...func() any) {
	object.base().addCheck(Invariant, name, condition, message...)
}

func (b *Base) addCheck(kind ConstraintKind, name string, condition func() bool, message ...func() any) {
	c := &check{kind: kind, name: name, object: b, condition: condition, message: message}
	b.checks = append(b.checks, c)
	b.model.schedule(c)
}

func (b *Base) heldBy() *feature {
	if held := b.holder.read().list; len(held) > 0 {
		return held[0].(*feature)
	}
	return nil
}

// Container returns the object that contains another, or nil.
func Container(object Entity) Entity {
	if holder := object.base().heldBy(); holder != nil {
		return holder.owner.self
	}
	return nil
}

// ContainerBy returns the container of an object if one of some containments holds it, or else nil.
func ContainerBy(object Entity, containments ...string) Entity {
	if holder := object.base().heldBy(); holder != nil && slices.Contains(containments, holder.name) {
		return holder.owner.self
	}
	return nil
}

// EContainingFeature returns a tuple with the name of the containment that holds an object, or nil.
func EContainingFeature(object Entity) *Entries {
	if holder := object.base().heldBy(); holder != nil {
		return Table("name", holder.name[strings.LastIndex(holder.name, ".")+1:])
	}
	return nil
}

// EContents returns the objects that an object contains directly.
func EContents(object Entity) *Collection[Entity] { return targets(object, true) }

// ECrossReferences returns the objects that an object refers to, apart from its contents and its container.
func ECrossReferences(object Entity) *Collection[Entity] { return targets(object, false) }

// EAllContents returns all that an object contains, each before its own contents.
func EAllContents(object Entity) *Collection[Entity] {
	return Closure(EContents(object), func(part Entity) any { return EContents(part) })
}

func targets(object Entity, contained bool) *Collection[Entity] {
	found := &items{kind: OrderedSet}
	for _, f := range object.base().features {
		if f.isContainment != contained || strings.Contains(f.name, ".~") {
			continue
		}
		for _, value := range f.read().list {
			if back := f.oppositeAt(value); IsKindOf[Entity](value) && (back == nil || !back.isContainment) {
				found.add(value)
			}
		}
	}
	return (*Collection[Entity])(found)
}
