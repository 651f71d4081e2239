package consistency_test

import (
	"math/bits"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
)

// This file decides small pairs by trying every object model against the definitions. It shares
// nothing with the engine, not even a parser.

type classDiagram struct {
	classes      []class
	associations []association
	invariant    invariant
}

type class struct {
	abstract, singleton bool
	supers              []int
	declares            [2]bool // x, an int, and y, a String
}

type association struct {
	types, lower, upper [2]int // an upper bound of -1 is *
	roles               [2]string
	navigable           [2]bool
	composition         bool
}

type invariant struct {
	form    string // "" for none
	context int
}

const untyped, foreign = -1, -2

type shownObject struct {
	class  int
	values [2]string // of x and y: "", a digit or a string in quotes
}

type shownLink struct {
	from, to int
	role     string
}

type objectDiagram struct {
	objects []shownObject
	links   []shownLink
}

func (cd *classDiagram) is(sub, super int) bool {
	return sub >= 0 && (sub == super || slices.ContainsFunc(cd.classes[sub].supers, func(s int) bool { return cd.is(s, super) }))
}

func (cd *classDiagram) declares(c, attribute int) bool {
	for super := range cd.classes {
		if cd.is(c, super) && cd.classes[super].declares[attribute] {
			return true
		}
	}
	return false
}

const side = 5 // the most objects

// A relation has a bit for each ordered pair of objects.
type relation uint32

func pair(a, b int) relation { return 1 << (a*side + b) }

// row returns the partners of an object at an end, as a set.
func (r relation) row(end, o int) (partners uint) {
	for p := range side {
		if end == 1 && r&pair(o, p) != 0 || end == 0 && r&pair(p, o) != 0 {
			partners |= 1 << p
		}
	}
	return partners
}

type oracle struct {
	*classDiagram
	objectDiagram
	keys      semantics.Keys
	typing    []int
	relations []relation
}

// bruteForce reports whether there is a common object model with at most that many further objects.
func bruteForce(cd *classDiagram, od objectDiagram, keys semantics.Keys, further int) bool {
	o := &oracle{classDiagram: cd, objectDiagram: od, keys: keys}
	if !keys.Has(semantics.Objects) {
		further = 0
	}
	for size := len(od.objects); size <= len(od.objects)+further; size++ {
		if (size > 0 || keys.Has(semantics.Empty)) && o.chooseClasses(size) {
			return true
		}
	}
	return false
}

func (o *oracle) chooseClasses(size int) bool {
	next := len(o.typing)
	if next == size {
		return o.singletonsHold() && o.attributesHold() && o.rolesExist() && o.chooseLinks()
	}
	for c := foreign; c < len(o.classes); c++ {
		if c == untyped || c == foreign && !o.keys.Has(semantics.Classes) || c >= 0 && o.classes[c].abstract || next < len(o.objects) && !o.mayBe(o.objects[next].class, c) {
			continue
		}
		o.typing = append(o.typing, c)
		found := o.chooseClasses(size)
		if o.typing = o.typing[:next]; found {
			return true
		}
	}
	return false
}

func (o *oracle) mayBe(shown, c int) bool {
	if shown == untyped {
		return c >= 0 && o.keys.Has(semantics.Types)
	}
	return shown == c || shown >= 0 && o.keys.Has(semantics.Subtypes) && o.is(c, shown)
}

func (o *oracle) instances(c int) (all []int) {
	for i, own := range o.typing {
		if o.is(own, c) {
			all = append(all, i)
		}
	}
	return all
}

func (o *oracle) singletonsHold() bool {
	for c := range o.classes {
		if o.classes[c].singleton && len(o.instances(c)) != 1 {
			return false
		}
	}
	return true
}

// attributesHold tries, for each class and attribute, that its instances have none, numbers or strings.
func (o *oracle) attributesHold() bool {
	const none, numbers, strings = 0, 1, 2
	for c := range o.classes {
		for attribute := range 2 {
			options := []int{none}
			if o.declares(c, attribute) {
				options = []int{numbers + attribute}
			} else if o.keys.Has(semantics.CDAttrs) {
				options = []int{none, numbers, strings}
			}
			for i, shown := range o.objects {
				options = slices.DeleteFunc(options, func(option int) bool {
					switch value := shown.values[attribute]; {
					case o.typing[i] != c:
						return false
					case value == "":
						return option != none && !o.keys.Has(semantics.ODAttrs)
					default:
						return option == none || (option == strings) != (value[0] == '"')
					}
				})
			}
			if len(options) == 0 {
				return false
			}
		}
	}
	return true
}

// ends yields the associations and ends by which an object has a slot.
func (o *oracle) ends(object int, role string) (found [][2]int) {
	for i, a := range o.associations {
		for end := range 2 {
			if a.navigable[end] && a.roles[end] == role && o.is(o.typing[object], a.types[1-end]) {
				found = append(found, [2]int{i, end})
			}
		}
	}
	return found
}

func (o *oracle) rolesExist() bool {
	return !slices.ContainsFunc(o.links, func(l shownLink) bool { return o.typing[l.from] != foreign && o.ends(l.from, l.role) == nil })
}

func (o *oracle) shownIn(object int, role string) (partners uint) {
	for _, l := range o.links {
		if l.from == object && l.role == role {
			partners |= 1 << l.to
		}
	}
	return partners
}

func (o *oracle) chooseLinks() bool {
	next := len(o.relations)
	if next == len(o.associations) {
		return o.partsHaveOneWhole() && o.invariantHolds()
	}
	var possible relation
	a := o.associations[next]
	for _, left := range o.instances(a.types[0]) {
		for _, right := range o.instances(a.types[1]) {
			if o.keys.Has(semantics.Links) || o.shownIn(left, a.roles[1])&(1<<right) != 0 || o.shownIn(right, a.roles[0])&(1<<left) != 0 {
				possible |= pair(left, right)
			}
		}
	}
	for r := possible; ; r = (r - 1) & possible {
		o.relations = append(o.relations, r)
		found := o.slotsHold(next) && o.chooseLinks()
		if o.relations = o.relations[:next]; found || r == 0 {
			return found
		}
	}
}

// slotsHold checks the multiplicities of the last association, and that its slots are those of the
// diagram and of every earlier association.
func (o *oracle) slotsHold(last int) bool {
	a := o.associations[last]
	for end := range 2 {
		for object, c := range o.typing {
			if !o.is(c, a.types[1-end]) {
				continue
			}
			partners := o.relations[last].row(end, object)
			if n := bits.OnesCount(partners); n < a.lower[end] || a.upper[end] >= 0 && n > a.upper[end] {
				return false
			} else if !a.navigable[end] {
				continue
			}
			if shown := o.shownIn(object, a.roles[end]); partners&shown != shown || partners != shown && !o.keys.Has(semantics.Links) {
				return false
			}
			for _, other := range o.ends(object, a.roles[end]) {
				if other[0] <= last && o.relations[other[0]].row(other[1], object) != partners {
					return false
				}
			}
		}
	}
	return true
}

// partsHaveOneWhole also wants trees if there is OCL: no cycle, and no part in two slots.
func (o *oracle) partsHaveOneWhole() bool {
	above := make([]int, len(o.typing))
	for part := range o.typing {
		wholes, slots := uint(0), map[any]bool{}
		for i, a := range o.associations {
			if row := o.relations[i].row(0, part); a.composition && row != 0 {
				wholes, slots[map[bool]any{true: a.roles[1], false: i}[a.navigable[1]]] = wholes|row, true
			}
		}
		if above[part] = bits.Len(wholes) - 1; bits.OnesCount(wholes) > 1 || len(slots) > 1 && o.invariant.form != "" {
			return false
		}
	}
	for _, whole := range above {
		for steps := 0; whole >= 0 && o.invariant.form != ""; steps, whole = steps+1, above[whole] {
			if steps > side {
				return false
			}
		}
	}
	return true
}

// invariantHolds counts on an x that is not shown to take whatever value suits.
func (o *oracle) invariantHolds() bool {
	x := func(object int) string {
		if object < len(o.objects) {
			return o.objects[object].values[0]
		}
		return ""
	}
	all := o.instances(o.invariant.context)
	for _, self := range all {
		var broken bool
		switch o.invariant.form {
		case "positive":
			broken = x(self) == "0"
		case "distinct":
			broken = x(self) != "" && slices.ContainsFunc(all, func(other int) bool { return other != self && x(other) == x(self) })
		case "two":
			broken = len(all) != 2
		case "complete":
			broken = o.typing[self] == o.invariant.context
		case "irreflexive":
			broken = o.relations[0]&pair(self, self) != 0
		case "linked":
			broken = o.relations[0].row(1, self) == 0
		}
		if broken {
			return false
		}
	}
	return true
}
