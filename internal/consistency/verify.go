package consistency

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/format/umlp"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// A verifier holds a witness to the definitions. It reads only the metamodel and the two diagrams,
// and nothing that the search has worked out.
type verifier struct {
	*umlp.Vocabulary
	objects []*sketch.Object
	index   map[string]int32
	classes []*meta.Class
	direct  [][]int32  // the instances, by class ID
	slots   [][]filled // by object
	needs   semantics.Keys
}

type filled struct {
	role     string
	partners []int32 // ascending
}

// verify returns the keys under which a witness is an object model of both diagrams, or why it is none.
func verify(mm *meta.Metamodel, trees bool, shown, witness *umlp.ObjectDiagram) (semantics.Keys, error) {
	v := &verifier{Vocabulary: umlp.NewVocabulary(mm), objects: witness.Objects, index: indexOf(witness.Objects)}
	if len(v.index) != len(v.objects) || len(v.objects) < len(shown.Objects) {
		return 0, errors.New("its objects are not distinct, or too few")
	}
	for _, o := range v.objects {
		slots, err := v.slotsOf(o)
		if err != nil {
			return 0, err
		}
		v.classes, v.slots = append(v.classes, v.Class(o.Type.Text)), append(v.slots, slots)
	}
	v.needIf(len(v.objects) == 0, semantics.Empty)
	v.needIf(len(v.objects) > len(shown.Objects), semantics.Objects|semantics.Links)
	for o, original := range shown.Objects {
		if err := v.keeps(o, original); err != nil {
			return 0, err
		}
	}
	err := cmp.Or(v.checkObjects(mm, witness.Stored), v.checkFurther(), v.checkLinks(mm, trees))
	return v.needs, err
}

func (v *verifier) needIf(condition bool, keys semantics.Keys) {
	if condition {
		v.needs |= keys
	}
}

func (v *verifier) slotsOf(o *sketch.Object) (slots []filled, err error) {
	for _, slot := range o.Slots {
		if slot.Nature != sketch.Reference || len(slot.Values) == 0 {
			continue
		}
		at := slices.IndexFunc(slots, func(f filled) bool { return f.role == slot.Feature.Text })
		if at < 0 {
			at, slots = len(slots), append(slots, filled{slot.Feature.Text, make([]int32, 0, len(slot.Values))})
		}
		for _, value := range slot.Values {
			partner, exists := v.index[value.Text]
			if !exists {
				return nil, fmt.Errorf("there is no object %s", value.Text)
			}
			slots[at].partners = append(slots[at].partners, partner)
		}
	}
	for i := range slots {
		slices.Sort(slots[i].partners)
		slots[i].partners = slices.Compact(slots[i].partners)
	}
	return slots, nil
}

func (v *verifier) partners(o int32, role string) []int32 {
	for _, slot := range v.slots[o] {
		if slot.role == role {
			return slot.partners
		}
	}
	return nil
}

func (v *verifier) holds(o int32, role string, partner int32) bool {
	_, found := slices.BinarySearch(v.partners(o, role), partner)
	return found
}

// keeps checks that an object is all that the diagram shows of it.
func (v *verifier) keeps(i int, original *sketch.Object) error {
	o, class := v.objects[i], v.classes[i]
	if o == original {
		return nil
	}
	switch was := v.Class(original.Type.Text); {
	case o.Name.Text != original.Name.Text, o.Type.Text != original.Type.Text && (class == nil || original.Type.Text != "" && (was == nil || !class.Is(was))):
		return fmt.Errorf("%s has lost its name or type", original.Name.Text)
	case original.Type.Text == "":
		v.needs |= semantics.Types
	default:
		v.needIf(class != was, semantics.Subtypes)
	}
	before, err := v.slotsOf(original)
	size := func(slots []filled) (n int) {
		for _, slot := range slots {
			n += len(slot.partners)
		}
		return n
	}
	for _, slot := range before {
		if slices.ContainsFunc(slot.partners, func(partner int32) bool { return !v.holds(int32(i), slot.role, partner) }) {
			return fmt.Errorf("%s has lost a link", o.Name.Text)
		}
	}
	v.needIf(size(v.slots[i]) > size(before), semantics.Links)
	shown, carried := attributesOf(original), attributesOf(o)
	for _, slot := range shown {
		if now := named(carried, slot.Feature.Text); now == nil || !v.keepsValues(slot, now, v.Features(class, slot.Feature.Text)) {
			return fmt.Errorf("%s has lost a value", o.Name.Text)
		}
	}
	v.needIf(len(carried) > len(shown), semantics.ODAttrs)
	return err
}

func (v *verifier) keepsValues(shown, now *sketch.Slot, features []*meta.Feature) bool {
	if !umlp.IsOpen(shown) || features == nil || features[0].Data == nil {
		return slices.Equal(shown.Values, now.Values)
	}
	spelled := func(value sketch.Value) string { text, _ := value.Spelling(features[0].Data); return text }
	return !slices.ContainsFunc(shown.Values, func(value sketch.Value) bool {
		return !slices.ContainsFunc(now.Values, func(other sketch.Value) bool { return spelled(other) == spelled(value) })
	})
}

func (v *verifier) checkObjects(mm *meta.Metamodel, stored bool) error {
	v.direct = make([][]int32, len(mm.Classes))
	for i, o := range v.objects {
		class := v.classes[i]
		if o.Type.Text == "" || class != nil && class.Abstract {
			return fmt.Errorf("%s has no concrete class", o.Name.Text)
		} else if v.needIf(class == nil, semantics.Classes); class == nil {
			continue
		}
		v.direct[class.ID] = append(v.direct[class.ID], int32(i))
		carried := attributesOf(o)
		for _, f := range class.Features {
			drawn := f.Drawn()
			if slot := named(carried, drawn.Name); slot == nil && drawn.Mandatory && (!stored || !goesUnsaid(f)) {
				return fmt.Errorf("%s lacks %v", o.Name.Text, f)
			} else if slot != nil && drawn.Navigable && (f.Data == nil || umlp.Misfit(slot, f) != nil) {
				return fmt.Errorf("%s has a bad %v", o.Name.Text, f)
			}
		}
		for _, slot := range v.slots[i] {
			if features := v.Features(class, slot.role); features == nil || features[0].Target == nil {
				return fmt.Errorf("%v has no role %s", class, slot.role)
			}
		}
	}
	for _, class := range mm.Classes {
		n := 0
		for i := 0; class.Singleton && i < len(class.Concrete); i++ {
			n += len(v.direct[class.Concrete[i].ID])
		}
		if class.Singleton && n != 1 {
			return fmt.Errorf("there are %d of %v", n, class)
		}
	}
	return nil
}

// checkFurther checks that the attributes which a class does not declare are uniform.
func (v *verifier) checkFurther() error {
	type use struct {
		class *meta.Class
		name  string
	}
	direct, bearers, shapes := map[*meta.Class]int{}, map[use]int{}, map[use]umlp.Shape{}
	for i, o := range v.objects {
		class := v.classes[i]
		direct[class]++
		for _, slot := range attributesOf(o) {
			if class == nil || v.Features(class, slot.Feature.Text) != nil {
				continue
			}
			u := use{class, slot.Feature.Text}
			known := shapes[u]
			for part, shape := range umlp.ShapeOf(slot) {
				if known[part] = cmp.Or(known[part], shape); shape != "" && known[part] != shape {
					return fmt.Errorf("%v.%s has two types", class, u.name)
				}
			}
			bearers[u]++
			shapes[u], v.needs = known, v.needs|semantics.CDAttrs
		}
	}
	for u, n := range bearers {
		if n != direct[u.class] {
			return fmt.Errorf("only some have %v.%s", u.class, u.name)
		}
	}
	return nil
}
