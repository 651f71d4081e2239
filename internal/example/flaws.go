package example

import (
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/draw/concrete"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// A flaw is one thing that is wrong with the objects of a unit.
type flaw struct {
	claims  []claim // that are true of it, the most telling first
	object  string
	members []string // the names of its feature or invariant
	// others are further objects of which it is as true.
	others    []string
	pos       diag.Pos
	message   string
	details   []diag.Note
	undecided bool
	// An excused flaw comes of something that is left out. It can be asserted, but need not be.
	excused bool
}

func (f *flaw) meets(a assertion) bool {
	return slices.Contains(f.claims, a.claim) && (a.object.Text == f.object || slices.Contains(f.others, a.object.Text)) &&
		(a.member.Text == "" || slices.Contains(f.members, a.member.Text))
}

// notes tell of the flaw, beginning with the assertion that states it.
func (f *flaw) notes() []diag.Note {
	text := f.message
	if a := (assertion{claim: f.claims[0], object: notation.Name{Text: f.object}}); !f.undecided {
		a.member.Text = f.members[0]
		text = a.String() + ": " + text
	}
	notes := []diag.Note{{Pos: f.pos, Message: text}}
	for _, detail := range f.details {
		notes = append(notes, diag.Note{Pos: detail.Pos, Message: "  " + detail.Message})
	}
	return notes
}

// claimOf returns the claim that is true of a fault, or "" if it is a mistake in the test itself.
func claimOf(fault sketch.Fault) claim {
	switch fault.Code {
	case sketch.UnknownType:
		return nonexistentType
	case sketch.UnknownFeature:
		return nonexistentFeature
	case sketch.WrongNature:
		return wrongNature
	case sketch.WrongType:
		return wrongType
	case sketch.TwoContainers, sketch.ContainsItself:
		return wrongContainer
	}
	return ""
}

// namer replaces what the validator calls objects by their names in the sketch, and any further pairs.
func namer(bound *sketch.Binding, pairs ...string) *strings.Replacer {
	objects, bearers := slices.Collect(bound.Model.Objects()), map[string]int{}
	labels := make([]string, bound.Model.End())
	for _, o := range objects {
		labels[o] = validate.Name(bound.Model, o)
		bearers[labels[o]]++
	}
	slices.SortStableFunc(objects, func(a, b model.Object) int { return len(labels[b]) - len(labels[a]) }) // Room #12 before Room #1
	for _, o := range objects {
		if bearers[labels[o]] == 1 {
			pairs = append(pairs, labels[o], bound.Sources[o].Name.Text)
		}
	}
	return strings.NewReplacer(pairs...)
}

type slot struct {
	object  model.Object
	feature *meta.Feature
}

// An inspector finds flaws.
type inspector struct {
	*sketch.Binding
	spec     *core.Spec
	fragment bool
	// lacking are the slots whose values are not all there: for a fault, or in a fragment.
	lacking map[slot]bool
	flaws   []*flaw
	env     *eval.Env
	names   *strings.Replacer
}

func findFlaws(spec *core.Spec, bound *sketch.Binding, fragment bool) []*flaw {
	in := &inspector{Binding: bound, spec: spec, fragment: fragment, lacking: map[slot]bool{}}
	for _, fault := range bound.Faults {
		in.addFault(fault)
	}
	in.noteDanglingLinks()
	violations := validate.New(spec).Check(concrete.Located(bound.Model)).Violations
	if len(violations) > 0 {
		in.names = namer(bound)
	}
	for _, v := range violations { // those of structure come first
		in.addViolation(v)
	}
	return in.flaws
}

func (in *inspector) addFault(fault sketch.Fault) {
	f := &flaw{claims: []claim{claimOf(fault)}, object: fault.Object.Name.Text, members: []string{""}, pos: fault.Pos, message: fault.Message}
	if in.flaws = append(in.flaws, f); fault.Slot == nil {
		return
	}
	o := in.Object(f.object)
	feature := in.Model.Class(o).Feature(fault.Slot.Feature.Text)
	f.members[0], in.lacking[slot{o, feature}] = fault.Slot.Feature.Text, true
	for _, v := range fault.Slot.Values {
		if feature == nil || feature.Target == nil {
			break
		}
		in.lacking[slot{in.Object(v.Text), feature.Inverse}] = true
		if f.claims[0] == wrongContainer && feature.Containment && v.Pos == fault.Pos {
			f.object = v.Text
		}
	}
}

// noteDanglingLinks finds the slots that name an object of no known class, or that one may be linked to.
func (in *inspector) noteDanglingLinks() {
	for _, fault := range in.Faults {
		if fault.Slot != nil {
			continue
		}
		for _, s := range fault.Object.Slots {
			for _, v := range s.Values {
				if target := in.Object(v.Text); target != model.None {
					for _, f := range in.Model.Class(target).Slots {
						in.lacking[slot{target, f}] = in.lacking[slot{target, f}] || f.Inverse != nil && f.Inverse.Name == s.Feature.Text
					}
				}
			}
		}
	}
	for o := range in.Model.Objects() {
		for _, s := range in.Sources[o].Slots {
			f := in.Model.Class(o).Feature(s.Feature.Text)
			if f != nil && f.Target != nil && slices.ContainsFunc(s.Values, func(v sketch.Value) bool { return v.Kind != sketch.Null && in.Object(v.Text) == model.None }) {
				in.lacking[slot{o, f}] = true
			}
		}
	}
}

func (in *inspector) addViolation(v validate.Violation) {
	source := in.Sources[v.Object]
	f := &flaw{object: source.Name.Text, members: []string{""}, pos: source.Name.Pos, undecided: v.Undecided}
	f.message = f.object + " " + in.names.Replace(v.Message)
	if v.Feature != nil {
		f.members[0] = v.Feature.Name
		if at := slices.IndexFunc(source.Slots, func(s *sketch.Slot) bool { return s.Feature.Text == v.Feature.Name }); at >= 0 {
			f.pos = source.Slots[at].Pos
		}
	}
	switch v.Code {
	case "validate/abstract":
		f.claims = []claim{abstractType}
	case "validate/too-many":
		f.claims = []claim{multiplicity}
	case "validate/too-few":
		at := slot{v.Object, v.Feature}
		f.claims, f.excused = in.claimsOfLack(at), in.lacking[at]
		if in.fragment {
			in.lacking[at] = true
			return
		}
	case "validate/duplicate", "validate/duplicate-id", "validate/duplicate-key":
		f.claims = []claim{duplicateValue}
		if v.Code == "validate/duplicate-id" && in.Model.Exists(v.Other) {
			f.others = []string{in.Sources[v.Other].Name.Text}
		}
	default:
		if f.claims = []claim{wrongType}; v.Invariant != nil {
			in.describeInvariant(f, v)
		}
	}
	in.flaws = append(in.flaws, f)
}

func (in *inspector) claimsOfLack(at slot) []claim {
	claims := []claim{multiplicity}
	if in.Model.Len(at.object, at.feature) == 0 {
		claims = []claim{missingFeature, multiplicity}
	}
	if at.feature.Opposite != nil {
		claims = append(claims, missingIncoming)
	}
	if at.feature.IsContainer() {
		claims = append([]claim{missingContainer}, claims...)
	}
	return claims
}

// describeInvariant excuses an invariant that read a slot whose values are not all there. In a fragment, an
// attribute that is not given is unknown, whatever its default.
func (in *inspector) describeInvariant(f *flaw, v validate.Violation) {
	inv := v.Invariant
	f.claims, f.members = []claim{violation}, []string{inv.Name, inv.String()}
	for _, note := range v.Notes {
		f.details = append(f.details, diag.Note{Pos: note.Pos, Message: in.names.Replace(note.Message)})
	}
	if in.env == nil {
		in.env = eval.NewEnv(in.spec)
		in.env.SetModel(in.Model)
	}
	if !in.env.Mentions(inv.Body, inv.Self) { // the validator tells it once for all
		for o := range in.Model.Objects() {
			if in.Model.Class(o).Is(inv.Context) {
				f.others = append(f.others, in.Sources[o].Name.Text)
			}
		}
	}
	if v.Undecided {
		return
	}
	var reads []model.Place
	in.env.Release()
	in.env.Reads, *in.env.Cell(inv.Self) = &reads, eval.ObjectValue(v.Object)
	value := in.env.Eval(inv.Body)
	f.excused = in.fragment && !value.IsFalse() || slices.ContainsFunc(reads, func(place model.Place) bool {
		feature, _ := in.Model.Describe(place)
		return feature != nil && (in.lacking[slot{place.Object, feature}] || in.fragment && feature.Data != nil && in.Model.Len(place.Object, feature) == 0)
	})
}
