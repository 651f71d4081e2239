package mmspec

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

const house = `
House { name:String[1,1]! *rooms:Room[2,*]#house *doors:Door[0,*] }
abstract Room { area:Real isLit:Bool house:House#rooms next:Room door:Door }
abstract Wet < Room { colour:Colour }
Bathroom < Wet
Toilet < Wet
LivingRoom < Room { *shelves:Shelf[0,4] }
Shelf { *shelves:Shelf[0,*] }
Door { sides:Room[1,2] Removable:Bool }`

func check(mm *meta.Metamodel, text string) (Verdict, error) {
	p := notation.NewParser(&diag.Source{Name: "p", Text: text})
	property := Parse(p)
	if err := p.Err(); err != nil {
		return Verdict{}, err
	}
	c, err := property.Bind(NewUniverse(mm))
	if err != nil {
		return Verdict{}, err
	}
	return c.Run(context.Background()), nil
}

func names(elements []Element) string {
	var all []string
	for _, e := range elements {
		all = append(all, e.Name)
	}
	return strings.Join(all, ", ")
}

// "no X => c." fails with the elements of which c is true, so it shows what a primitive means.
func TestPrimitives(t *testing.T) {
	mm := spectest.Spec(t, house, "").Meta
	for property, want := range map[string]string{
		"no element => name = 'door'":                                                   "Room.door",
		"no feature => name = some feature":                                             "LivingRoom.shelves, Shelf.shelves",
		"no element => prefix 'is'":                                                     "Room.isLit",
		"no class => suffix Room":                                                       "Room, LivingRoom",
		"no class => mentions 'room'":                                                   "Room, LivingRoom",
		"no feature => named-like some class":                                           "Room.house, Room.door",
		"no class => length > 6":                                                        "Bathroom, LivingRoom",
		"no feature => not camel-case":                                                  "Door.Removable",
		"no feature => pascal-case":                                                     "Door.Removable",
		"no attribute => verb":                                                          "Room.isLit",
		"no attribute => adjective":                                                     "Door.Removable",
		"no attribute => noun":                                                          "House.name, Room.area, Wet.colour",
		"no reference{owner House} => plural":                                           "House.rooms, House.doors",
		"no class => or{synonym-of 'Home', synonym-of Toilet}":                          "House, Bathroom",
		"no class => abstract":                                                          "Room, Wet",
		"no class => sub-to Room":                                                       "Wet, Bathroom, Toilet, LivingRoom",
		"no class => sub-to{depth 2} Room":                                              "Bathroom, Toilet",
		"no class => sub-to{depth <= 1, or-equal} Room":                                 "Room, Wet, LivingRoom",
		"no class => super-to 3..* class":                                               "Room",
		"no class => super-to every class{sub-to Wet}":                                  "Room, Wet",
		"no class => depth = 2":                                                         "Bathroom, Toilet",
		"no class => has Wet.colour":                                                    "Wet, Bathroom, Toilet",
		"no class => has{inherited} colour":                                             "Bathroom, Toilet",
		"no class => has{own} strictly 2 attribute":                                     "Room",
		"no class => reaches{containment} Shelf":                                        "House, LivingRoom, Shelf",
		"no class => reaches{jumps 2, containment} Shelf":                               "House",
		"no class => reaches{jumps 1, declared} Door":                                   "House, Room",
		"no class => reached-from{jumps 1} Shelf":                                       "Shelf",
		"no class => root":                                                              "House",
		"no class{abstract} => root{inheritance}":                                       "Room",
		"no class => not leaf":                                                          "Room, Wet",
		"no class => not leaf{containment}":                                             "House, LivingRoom, Shelf",
		"no class => held-by 2 reference":                                               "Shelf",
		"no datatype => type-of 2 attribute":                                            "Bool",
		"no feature => type Real":                                                       "Room.area",
		"no reference => target Door":                                                   "House.doors, Room.door",
		"no feature => lower 1..2":                                                      "House.name, House.rooms, Door.sides",
		"no feature{many} => upper <> *":                                                "LivingRoom.shelves, Door.sides",
		"no feature{required} => containment":                                           "House.rooms",
		"no reference => opposite":                                                      "House.rooms, Room.house",
		"no reference => opposite some reference{container}":                            "House.rooms",
		"no attribute => or{id, enumeration}":                                           "House.name, Wet.colour",
		"no attribute => not or{boolean, numeric, string}":                              "Wet.colour",
		"no class c => has{own} some reference{target c}":                               "Room, Shelf",
		"no class{abstract} => some class{name = 'Door'}":                               "Room, Wet",
		"no path{containment} => cyclic":                                                "Shelf.shelves -> Shelf",
		"no path{from House, to Shelf} => through Door":                                 "House.doors -> Door.sides -> LivingRoom.shelves -> Shelf",
		"no path{from Shelf} => length > 2":                                             "Shelf.shelves -> Shelf.shelves -> Shelf.shelves -> Shelf",
		"no path{from House, to Door} => not through House.doors":                       "House.rooms -> Room.door -> Door",
		"every path{from House, to Shelf} => through LivingRoom":                        "",
		"strictly 5 path{from House, length 1} => to some class{sub-to{or-equal} Room}": "",
		"every class{abstract} => super-to some class{not abstract}":                    "",
		"named: Room.next => upper = 2":                                                 "Room.next",
		"0..1 class{abstract} => exists":                                                "Room, Wet",
	} {
		v, err := check(mm, property+".")
		if err != nil || names(v.Failing) != want || v.Holds != (want == "") {
			t.Errorf("%s\n got %q (%s), %v\nwant %q", property, names(v.Failing), v.Summary, err, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	mm := spectest.Spec(t, house, "").Meta
	for property, want := range map[string]string{
		"every class => abstarct.":                                 "p:1:16: there is no condition abstarct (did you mean abstract?)",
		"evry class => abstract.":                                  `p:1:1: "evry" is no quantifier (did you mean every?)`,
		"every clas => abstract.":                                  "(did you mean class?)",
		"every class => sub-to Rom.":                               "p:1:23: the metamodel has no class Rom (did you mean Room?)",
		"every class => has Room.aera.":                            "(did you mean Room.area?)",
		"every class => sub-to{dept 1} Room.":                      "(did you mean depth?)",
		"every attribute => abstract.":                             "abstract is said of a class, not of an attribute",
		"every class => sub-to some attribute.":                    "sub-to takes a class, not an attribute",
		"every class => has some path.":                            "has takes a feature, not a path",
		"every class => exists.":                                   "cannot fail",
		"every class => sub-to some class abstract.":               "a filter is written in braces",
		"every path => through 2 class.":                           "through takes some, no or a name",
		"every class => abstract":                                  `expected ".", but the text ends`,
		"no class => " + strings.Repeat("sub-to some class{", 500): "nested more than",
	} {
		if _, err := check(mm, property); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s\n got %v\nwant %s", property, err, want)
		}
	}
}

// A clique of 40 classes has more simple paths than could ever be listed.
func TestNestingAndPathsCostNoProduct(t *testing.T) {
	var text strings.Builder
	for i := range 40 {
		fmt.Fprintf(&text, "C%d < Top { r:Top }\n", i)
	}
	mm := spectest.Spec(t, text.String()+"abstract Top", "").Meta
	for _, property := range []string{
		"no class => " + strings.Repeat("reaches some class{", 30) + "name = 'none'" + strings.Repeat("}", 30) + ".",
		"1000000 path{from C1, length = 25} => and{cyclic, through C2, not through C3}.",
	} {
		if v, err := check(mm, property); err != nil || !v.Holds {
			t.Errorf("%s: %+v, %v", property, v, err)
		}
	}
	if v, _ := check(mm, "no path => length > 900000000."); v.Undecided == "" {
		t.Errorf("got %+v, want a stated limit", v)
	}
}

func TestPathsAreCountedAsListingWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, _ := spectest.Random(t, 4)
		mm := spectest.Spec(t, text, "").Meta
		length, want := rapid.IntRange(1, 4).Draw(t, "length"), 0
		var list func(classes []*meta.Class, containment bool)
		list = func(classes []*meta.Class, containment bool) {
			n := len(classes) - 1
			if n > 0 && (classes[0] == classes[n] || containment && slices.Contains(classes[1:n], mm.Classes[0])) {
				want++
			}
			for _, f := range classes[n].Features {
				for _, c := range mm.Classes {
					if n < length && f.Target != nil && c.Is(f.Target) {
						list(append(slices.Clip(classes), c), containment && f.Containment)
					}
				}
			}
		}
		for _, c := range mm.Packages[0].Classes {
			list([]*meta.Class{c}, true)
		}
		v, err := check(mm, fmt.Sprintf("strictly %d path{length <= %d} => or{cyclic, and{containment, through A}}.", want, length))
		if err != nil || !v.Holds {
			t.Fatalf("%s, %v\n%s", v.Summary, err, text)
		}
	})
}

func TestSplitWords(t *testing.T) {
	for name, want := range map[string]string{"XMLFileName2": "xml file name", "start_date": "start date", "userIDs": "user ids", "größeÄnderung": "größe änderung"} {
		if got := strings.Join(splitWords(name), " "); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
