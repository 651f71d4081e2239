package example

import (
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/mtest"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

const (
	school = `
School { *classes:Class[1,*]#school *people:Person[0,*] }
Class { code:String[1,1]! school:School[1,1]#classes teacher:Teacher[1,1]#teaches tags:String[0,*] kit:Colour *parts:Box[0,*] }
abstract Person { age:Int friends:Person[0,*] born:Date }
Teacher < Person { teaches:Class[1,2]#teacher }
Pupil < Person
Box { *inner:Box[0,*] }`
	schoolRules = `
context Teacher inv adult: age >= 18
context Class inv coded: code.size() > 0
context School inv staffed: classes->exists(teacher <> null)
context Pupil inv few: Pupil.allInstances()->size() < 3`
	whole = `s : School { ref classes = c  ref people = t }  c : Class { code = 'a'  ref teacher = t }  t : Teacher { age = 30 } `
)

func TestUnits(t *testing.T) {
	spec := spectest.Spec(t, school, schoolRules)
	for text, passes := range map[string]bool{
		"model m {" + whole + "}": true,
		"model m {" + whole + "fails because: missing feature c.code }":                                                   false,
		"model m { c : Class {} }":                                                                                        false,
		"fragment m { c : Class {} }":                                                                                     true,
		"fragment m { t : Teacher {} }":                                                                                   true,
		"fragment m { s : School {} }":                                                                                    true,
		"fragment m { t : Teacher { age = 3 } }":                                                                          false,
		"fragment m { t : Teacher { age = 3 } fails because: constraint violation on t. }":                                true,
		"fragment m { t : Teacher { age = 3 } fails because: constraint violation [adult] on t }":                         true,
		"fragment m { t : Teacher { age = 3 } fails because: constraint violation Teacher::adult on t }":                  true,
		"fragment m { t : Teacher { age = 3 } fails because: constraint violation coded on t }":                           false,
		"fragment m { a : Pupil {} b : Pupil {} c : Pupil {} fails because: constraint violation few on c }":              true,
		"fragment m { p : Person {} fails because: abstract type of p }":                                                  true,
		"fragment m { p : Person { size = 1 } fails because: abstract type of p }":                                        false,
		"fragment m { p : Person { size = 1 } fails at least because: abstract type of p }":                               true,
		"fragment m { p : Person { size = 1 } fails because: abstract type of p, nonexistent feature p.size }":            true,
		"fragment m { p : Pupil {} fails at least because: abstract type of p }":                                          false,
		"fragment m { p : Pupil { age = 'old' } fails because: mismatch on type of p.age }":                               true,
		"fragment m { p : Pupil { age = 3000000000 } fails because: mismatch on type of p.age }":                          true,
		"fragment m { p : Pupil { age = 1, 2 } fails because: mismatch on multiplicity of p.age }":                        true,
		"fragment m { p : Pupil { ref age = p } fails because: mismatch on nature of p.age }":                             true,
		"fragment m { p : Pupil { friends = 1 } fails because: mismatch on nature of p.friends }":                         true,
		"fragment m { p : Pupil { friends = p, p } fails because: duplicate value of p.friends }":                         true,
		"fragment m { a : Class { code = 'x' } b : Class { code = 'x' } fails because: duplicate value of a.code }":       true,
		"fragment m { a : Box { inner = c } b : Box { inner = c } c : Box {} fails because: mismatch on container of c }": true,
		"fragment m { a : Box { inner = a } fails because: mismatch on container of a }":                                  true,
		// Only the other end says that there are too many.
		"fragment m { c : Class {} t : Teacher { age = 20 teaches = c } u : Teacher { age = 20 teaches = c } fails because: mismatch on multiplicity of c.teacher }": true,
		"model m { c : Class { code = 'a' teacher = t } t : Teacher { age = 30 } fails because: missing container of c }":                                            true,
		"model m { t : Teacher { age = 30 } fails because: missing incoming reference to t }":                                                                        true,
		"model m { t : Teacher { age = 30 } fails because: missing feature t.teaches }":                                                                              true,
		"model m { t : Teacher { age = 30 } fails because: mismatch on multiplicity of t.teaches }":                                                                  true,
		"model m { t : Teacher { age = 30 } fails at least because: missing container of t }":                                                                        false,
		// What follows from a stated reason need not be stated.
		"model m {" + strings.Replace(whole, "'a'", "1", 1) + "fails because: mismatch on type of c.code }":            true,
		"model m {" + strings.Replace(whole, "Teacher", "Robot", 1) + "fails because: nonexistent type of t }":         true,
		"model m {" + strings.Replace(whole, "Teacher", "Pupil", 1) + "fails because: mismatch on type of c.teacher }": true,
	} {
		if result := run(t, spec, text); (result.Status == mtest.Passed) != passes {
			t.Errorf("%s\nis %v: %s %v", text, result.Status, result.Summary, result.Notes)
		}
	}
}

func TestSeeds(t *testing.T) {
	spec := spectest.Spec(t, school, schoolRules)
	for text, exists := range map[string]bool{
		"p : Person {} extension rules: p => reference some Class.":                                               true,
		"p : Person {} c : Class { ref teacher = p } extension rules: no Teacher.":                                false,
		"p : Person { age = 9 } c : Class { ref teacher = p }":                                                    false,
		"p : Person { age = 19 } c : Class { ref teacher = p }":                                                   true,
		"p : Pupil { friends = p } extension rules: p => reference strictly 3 Person.":                            true,
		"p : Pupil { friends = null } extension rules: p => reference some Person.":                               false,
		"c : Class { tags = 'a', 'b' } extension rules: c => attr tags = 'b'.":                                    true,
		"a : Box { inner = b } b : Box { inner = a }":                                                             false,
		"p : Pupil { born = '2001-02-03' } extension rules: some Pupil => attr born < p.born.":                    true,
		"Pupil : Pupil {} extension rules: 2 new Pupil.":                                                          false,
		"some : Pupil {} no : Pupil {} extension rules: some => reference no. no => reference no Pupil.":          true,
		"p : Pupil {} extension rules: p => ocl{ Person.allInstances()->exists(p | p.age > age + 5) }.":           true,
		"extension rules: some Class => and{attr kit = Colour::blue, attr tags <> null, attr teacher.age > 1.5}.": true,
	} {
		if result := run(t, spec, "example e { "+text+" }"); result.Status == mtest.Undecided || (result.Status == mtest.Passed) != exists {
			t.Errorf("%s\nis %v: %s %v", text, result.Status, result.Summary, result.Notes)
		}
	}
}

// A default bound limits the proof, and hides no counterexample that construction can reach.
func TestCounterexampleBeyondTheDefaultBound(t *testing.T) {
	spec := spectest.Spec(t, "Bag { *beads:Bead[0,*] full:Bool }\nBead", "context Bag inv: full implies beads->size() >= 12")
	result := run(t, spec, "negative example e { extension rules: some Bag => attr full = true. }")
	if result.Status != mtest.Failed || result.Summary != "found a counterexample of 13 objects, and the bounds allow none smaller" {
		t.Errorf("%v: %s", result.Status, result.Summary)
	}
}

// Each text marks the place of its mistake with ^.
func TestMistakes(t *testing.T) {
	spec, rules := spectest.Spec(t, school, schoolRules), "example e { ann : Pupil {} extension rules: "
	for text, want := range map[string]string{
		"negative ^exmple e {}":                                                   "(did you mean example?)",
		"example e { p : ^Pupl {} }":                                              "(did you mean Pupil?)",
		"example e { p : Pupil { ^agee = 1 } }":                                   "(did you mean age?)",
		"example e { p : Pupil { ^atr age = 1 } }":                                "(did you mean attr?)",
		"example e { ann : Pupil { friends = ^anne } }":                           "(did you mean ann?)",
		"example e { c : Class { kit = ^bleu } }":                                 "(did you mean blue?)",
		"example e { c : Class { code = ^abc } }":                                 "write it in quotes",
		"example e { c : Class { teacher = ^c } }":                                "holds objects of Teacher",
		"example e { p : Pupil {} ^p : Pupil {} }":                                "there is already an object p",
		"example e { p : Pupil { ^q : Pupil {} }":                                 `the "}" that ends p`,
		"example e { ^extention rules: }":                                         "(did you mean extension?)",
		"example e { bounds ^6 Pupil }":                                           `"at most 6"`,
		"example e { bounds ^no Pupil p : Pupil {} }":                             "but a seed has 1",
		"example e { bounds 0..2 ^Pupl }":                                         "(did you mean Pupil?)",
		rules + "^anne => reference ann. }":                                       "(did you mean ann?)",
		rules + "^evry Pupil. }":                                                  "(did you mean every?)",
		rules + "ann => reference ^evry Pupil. }":                                 "(did you mean every?)",
		rules + "ann => reference ^Pupil. }":                                      "a class needs a quantifier",
		rules + "ann => ^refrence ann. }":                                         "(did you mean reference?)",
		rules + "ann => reference{via ^frends} ann. }":                            "(did you mean friends?)",
		rules + "ann => reach{via ^frends} ann. }":                                "(did you mean friends?)",
		rules + "ann => contain{via ^friends} ann. }":                             "is no composition",
		rules + "ann => reference{via ^age} ann. }":                               "is an attribute",
		rules + "ann => attr ^friends = ann. }":                                   "is a reference",
		rules + "ann => attr age = ^'x'. }":                                       "is not a value of Int",
		rules + "ann => attr age ^= self.born. }":                                 "is Integer, but",
		rules + "some Class => attr kit ^< red. }":                                "have no order",
		rules + "ann => ocl{ ^agee > 1 }. }":                                      "(did you mean age?)",
		rules + "ann => ocl{ ^age }. }":                                           "must be Boolean",
		rules + "^3..1 Pupil. }":                                                  "is empty",
		rules + "some Pupil ^}":                                                   `the "." that ends a rule`,
		rules + "some Pupil.^":                                                    "but the text ends",
		rules + "^// none\n}":                                                     "a comment starts with --",
		rules + "ann => " + strings.Repeat("not ", 100) + "^not reference ann. }": "nested more than 100 deep",
		"model m { fails because: mismatch on ^typ of a.b }":                      "(did you mean type?)",
		"model m { ann : Pupil {} fails because: abstract type of ^anne }":        "(did you mean ann?)",
		"model m { p : Pupil {} fails because: missing feature p.^agee }":         "(did you mean age?)",
		"model m { p : Pupil {} fails because: constraint violation ^adlt on p }": "(did you mean adult?)",
		"fragment m { p : Pupil {} fails because: ^missing container of p }":      "only a model can",
	} {
		_, err := check(spec, strings.Replace(text, "^", "", 1))
		if all := diag.From(err); len(all) == 0 || !strings.Contains(all[0].Message, want) || all[0].Pos.InFile().Start != strings.Index(text, "^") {
			t.Errorf("%s\ngot %v, want %s", text, err, want)
		}
	}
}

func TestAnAssertionOfWhatCannotBeMissingSaysWhy(t *testing.T) {
	spec := spectest.Spec(t, "Box { *inner:Box[0,*] size:Int[1,1] label:String }", "")
	for assertion, want := range map[string]string{
		"missing container of b":  "(Box has no mandatory reference to a container)",
		"missing feature b.size":  "(Box.size has a default, so it always has a value)",
		"missing feature b.label": "(Box.label is optional)",
	} {
		got := run(t, spec, "model m { b : Box {} fails because: "+assertion+" }")
		if got.Status != mtest.Failed || !strings.HasSuffix(got.Notes[0].Message, want) {
			t.Errorf("%s is %v: %v", assertion, got.Status, got.Notes)
		}
	}
}
