package consistency

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

func (v *verifier) instances(class *meta.Class) func(yield func(int32) bool) {
	return func(yield func(int32) bool) {
		for _, c := range class.Concrete {
			for _, o := range v.direct[c.ID] {
				if !yield(o) {
					return
				}
			}
		}
	}
}

// A place is where a part lies.
type place struct {
	whole int32 // from 1
	role  string
}

func (v *verifier) checkLinks(mm *meta.Metamodel, trees bool) error {
	places, referrers := make([]place, len(v.objects)), make([]int, len(v.objects))
	for _, f := range mm.Features {
		if f.Target == nil || f.Derived || !f.Drawn().Navigable {
			continue
		}
		if err := v.checkRole(f, trees, places, referrers); err != nil {
			return err
		}
	}
	if trees && hasCycle(places) {
		return errors.New("an object is a part of itself")
	}
	return nil
}

func (v *verifier) checkRole(f *meta.Feature, trees bool, places []place, referrers []int) error {
	forth, back := distinct(f), meta.Member{Upper: meta.Unbounded}
	if f.Opposite != nil && !f.Opposite.Derived {
		back = f.Opposite.Drawn()
	}
	if !back.Navigable { // ends that have no slot may share a name without sharing their links
		back.Name = strconv.Itoa(f.ID)
	}
	for o := range v.instances(f.Owner) {
		partners := v.partners(o, forth.Name)
		if len(partners) < forth.Lower || len(partners) > forth.Upper {
			return fmt.Errorf("%s breaks the multiplicity of %v", v.objects[o].Name.Text, f)
		}
		for _, partner := range partners {
			referrers[partner]++
			if class := v.classes[partner]; class == nil || !class.Is(f.Target) || back.Navigable && !v.holds(partner, back.Name, o) {
				return fmt.Errorf("%s has a bad partner in %v", v.objects[o].Name.Text, f)
			}
			if forth.Composite && !lay(&places[partner], o, forth, trees) || back.Composite && !lay(&places[o], partner, back, trees) {
				return fmt.Errorf("a part has two wholes by %v", f)
			}
		}
	}
	for o := range v.instances(f.Target) {
		if referrers[o] < back.Lower || referrers[o] > back.Upper {
			return fmt.Errorf("%s breaks the multiplicity of %v", v.objects[o].Name.Text, f.Opposite)
		}
		referrers[o] = 0
	}
	return nil
}

func lay(part *place, whole int32, end meta.Member, trees bool) bool {
	at := place{whole: whole + 1}
	if trees {
		at.role = end.Name
	}
	*part = cmp.Or(*part, at)
	return *part == at
}

func hasCycle(places []place) bool {
	walkedFrom := make([]int, len(places))
	for start := range places {
		o := int32(start)
		for ; o >= 0 && walkedFrom[o] == 0; o = places[o].whole - 1 {
			walkedFrom[o] = start + 1
		}
		if o >= 0 && walkedFrom[o] == start+1 {
			return true
		}
	}
	return false
}
