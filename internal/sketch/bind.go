package sketch

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// The codes of faults. The first two are mistakes in the sketch itself, whatever the metamodel.
const (
	DuplicateObject = "sketch/duplicate-object"
	UnknownObject   = "sketch/unknown-object"
	UnknownType     = "sketch/unknown-type"
	UnknownFeature  = "sketch/unknown-feature"
	WrongNature     = "sketch/wrong-nature" // an attribute is used as a reference, or the reverse
	WrongType       = "sketch/wrong-type"   // of a value, or of a linked object
	Derived         = "sketch/derived"      // the feature stores nothing
	TwoContainers   = "sketch/two-containers"
	ContainsItself  = "sketch/containment-cycle"
)

// A Fault is a part of a sketch that was left out of its model.
type Fault struct {
	*diag.Diagnostic
	Object *Object
	Slot   *Slot // nil if the whole object is left out
}

// A Binding is the model of a sketch. It may break multiplicities and invariants, and hold instances
// of abstract classes: that is for the validator to say.
type Binding struct {
	Model *model.Model
	// Sources holds the sketch's object for each of the model's, by id. Ids rise in the sketch's order.
	Sources []*Object
	Faults  []Fault // in the sketch's order, those of whole objects first

	named map[string]model.Object // None for an object that is left out
}

// Bind makes a model of all that fits a metamodel. A link may be given at either end or at both.
func Bind(s *Sketch, mm *meta.Metamodel) *Binding {
	b := &binder{
		Binding: &Binding{Model: model.New(mm), Sources: []*Object{nil}, named: make(map[string]model.Object, len(s.Objects))},
		classes: map[string]*meta.Class{}, implied: map[link]int{}, stated: map[end][]meta.Cell{},
	}
	for _, o := range s.Objects {
		b.create(o)
	}
	for o := range b.Model.Objects() {
		for _, slot := range b.Sources[o].Slots {
			b.fill(o, slot)
		}
	}
	for at, order := range b.stated {
		b.Model.Arrange(at.object, at.feature, order)
	}
	for o := range b.Model.Objects() {
		for _, slot := range b.Sources[o].Order {
			b.sort(o, slot)
		}
	}
	return b.Binding
}

// Object returns the object with that name, or model.None.
func (b *Binding) Object(name string) model.Object { return b.named[name] }

// Names returns the name of each object, by its id.
func (b *Binding) Names() []string {
	names := make([]string, len(b.Sources))
	for o := range b.Model.Objects() {
		names[o] = b.Sources[o].Name.Text
	}
	return names
}

// Err returns the faults as a diag.List, or nil.
func (b *Binding) Err() error {
	var all diag.List
	for _, fault := range b.Faults {
		all = append(all, fault.Diagnostic)
	}
	all.Sort()
	return all.Err()
}

type link struct {
	from    model.Object
	feature *meta.Feature
	to      model.Object
}

type end struct {
	object  model.Object
	feature *meta.Feature
}

type binder struct {
	*Binding
	classes map[string]*meta.Class
	implied map[link]int // made from the other end, and not yet stated at this one
	// stated is the order that slots give to lists which the other end fills too.
	stated map[end][]meta.Cell
}

// mostSuggestions keeps the time for near names linear, however many faults there are.
const mostSuggestions = 20

func (b *binder) fail(o *Object, slot *Slot, pos diag.Pos, code, format string, args ...any) {
	b.Faults = append(b.Faults, Fault{diag.New(pos, code, format, args...), o, slot})
}

func (b *binder) create(o *Object) {
	if _, taken := b.named[o.Name.Text]; taken {
		b.fail(o, nil, o.Name.Pos, DuplicateObject, "there is already an object %s", o.Name.Text)
		return
	}
	b.named[o.Name.Text] = model.None
	class := b.classes[o.Type.Text]
	if o.Type.Text == "" {
		b.fail(o, nil, o.Name.Pos, UnknownType, "%s has no class", o.Name.Text)
		return
	} else if class == nil {
		var err error
		if class, err = b.Model.Meta.FindClass(o.Type.Text); err != nil {
			b.fail(o, nil, o.Type.Pos, UnknownType, "%v", err)
			return
		}
	}
	b.classes[o.Type.Text], b.named[o.Name.Text], b.Sources = class, b.Model.Create(class), append(b.Sources, o)
}

func (b *binder) fill(o model.Object, slot *Slot) {
	source := b.Sources[o]
	f, err := b.Model.Class(o).FindFeature(slot.Feature.Text)
	switch {
	case err != nil:
		b.fail(source, slot, slot.Feature.Pos, UnknownFeature, "%v", err)
	case f.Target == nil && slot.Nature == Reference:
		b.fail(source, slot, slot.Feature.Pos, WrongNature, "%v is an attribute, not a reference", f)
	case f.Target != nil && (slot.Nature == Attribute || slices.ContainsFunc(slot.Values, isLiteral)):
		b.fail(source, slot, slot.Feature.Pos, WrongNature, "%v is a reference, not an attribute", f)
	case f.Derived || f.Auxiliary:
		b.fail(source, slot, slot.Feature.Pos, Derived, "%v is derived, so it cannot be given a value", f)
	default:
		for _, v := range slot.Values {
			if v.Kind != Null && f.Target == nil {
				b.addValue(o, slot, f, v)
			} else if v.Kind != Null {
				b.addLink(o, slot, f, v)
			}
		}
	}
}

func isLiteral(v Value) bool { return v.Kind != Name && v.Kind != Null && v.Kind != Spelled }

func (b *binder) addValue(o model.Object, slot *Slot, f *meta.Feature, v Value) {
	if cell, err := v.Cell(b.Model, f.Data); err != nil {
		b.fail(b.Sources[o], slot, v.Pos, WrongType, "%v", err)
	} else {
		b.Model.Add(o, f, cell)
	}
}

func (b *binder) addLink(o model.Object, slot *Slot, f *meta.Feature, v Value) {
	m, source := b.Model, b.Sources[o]
	target, known := b.named[v.Text]
	whole, part := o, target
	if f.IsContainer() {
		whole, part = target, o
	}
	switch l, owning := (link{o, f, target}), f.Containment || f.IsContainer(); {
	case !known:
		hint := ""
		if len(b.Faults) < mostSuggestions {
			hint = diag.Suggest(v.Text, b.Names())
		}
		b.fail(source, slot, v.Pos, UnknownObject, "there is no object %s%s", v.Text, hint)
	case target == model.None: // it has a fault of its own
	case !m.Class(target).Is(f.Target):
		b.fail(source, slot, v.Pos, WrongType, "%v holds objects of %v, but %s is of %v", f, f.Target, v.Text, m.Class(target))
	case b.implied[l] > 0:
		b.implied[l]--
		b.state(l)
	case owning && m.Container(part) != model.None:
		b.fail(source, slot, v.Pos, TwoContainers, "%s is already contained in %s.%s",
			b.Sources[part].Name.Text, b.Sources[m.Container(part)].Name.Text, m.ContainedBy(part).Name)
	case owning && m.WouldContainItself(part, whole):
		b.fail(source, slot, v.Pos, ContainsItself, "%s would contain itself", b.Sources[part].Name.Text)
	default:
		m.Add(o, f, target.Cell())
		if back := (link{target, f.Opposite, o}); f.Opposite != nil && back != l {
			b.implied[back]++
		}
		b.state(l)
	}
}

func (b *binder) state(l link) {
	if at := (end{l.from, l.feature}); l.feature.Opposite != nil && l.feature.Many() {
		b.stated[at] = append(b.stated[at], l.to.Cell())
	}
}

func (b *binder) sort(o model.Object, order *Slot) {
	if f := b.Model.Class(o).Feature(order.Feature.Text); f != nil && f.Target != nil && !f.Derived {
		cells := make([]meta.Cell, len(order.Values))
		for i, v := range order.Values {
			cells[i] = b.named[v.Text].Cell()
		}
		b.Model.Arrange(o, f, cells)
	}
}
