package scenario

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/match"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/written"
	"github.com/modelsmith-dev/modelsmith/internal/scenario/play"
)

// following compiles a pattern that is given the labels that it names of an earlier one, which may be nil.
// It is given no others, as its own labels could not match their objects.
func (d *definition) following(earlier *match.Pattern, later *written.Pattern) (p *match.Pattern, shared []int) {
	var given []match.Label
	for i := 0; earlier != nil && i < len(earlier.Labels); i++ {
		if l := earlier.Labels[i]; namesLabel(later, l.Name) {
			given, shared = append(given, l), append(shared, i)
		}
	}
	p, err := d.Language.Pattern(later, given...)
	d.note(err)
	return p, shared
}

func namesLabel(p *written.Pattern, label string) bool {
	uses := func(e *syntax.Expr) bool { return isFreeIn(label, e) }
	return slices.ContainsFunc(p.Conditions, uses) ||
		slices.ContainsFunc(p.Forbidden, func(inner *written.Pattern) bool { return namesLabel(inner, label) }) ||
		slices.ContainsFunc(p.Objects, func(o *written.Object) bool {
			return o.Label.Text == label || slices.ContainsFunc(o.Slots, func(s *written.Slot) bool { return slices.ContainsFunc(s.Values, uses) })
		})
}

// isFreeIn reports whether an expression has a name that is no member of something, and no variable of its own.
func isFreeIn(name string, e *syntax.Expr) bool {
	if e == nil {
		return false
	}
	free, declared := written.Bare(e) == name || isFreeIn(name, e.Source), false
	for _, decl := range append(slices.Clip(e.Decls), e.Accumulator) {
		if decl != nil {
			free, declared = free || !declared && isFreeIn(name, decl.Init), declared || decl.Name == name || decl.With != nil && decl.With.Name == name
		}
	}
	return free || !declared && slices.ContainsFunc(e.Args, func(arg *syntax.Expr) bool { return isFreeIn(name, arg) })
}

// borrowsLabel reports, as an error too, whether a phase speaks of a label that only an earlier one declares.
func (d *definition) borrowsLabel(phase int) bool {
	declares := func(p play.Phase, label string) bool {
		return p.Written != nil && slices.ContainsFunc(p.Written.Objects, func(o *written.Object) bool { return o.Label.Text == label && o.Class.Text != "" })
	}
	p := d.Phases[phase]
	for i := 0; p.Written != nil && i < len(p.Written.Objects); i++ {
		label := p.Written.Objects[i].Label
		if !declares(p, label.Text) && slices.ContainsFunc(d.Phases[:phase], func(p play.Phase) bool { return declares(p, label.Text) }) {
			d.errs.Add(label.Pos, "scenario/unknown-label",
				"%s is a label of an earlier phase, and each has its own: describe the object again, pin it with @, or claim whenever { } eventually { }", label.Text)
			return true
		}
	}
	return false
}

// checkPins refuses a pinned label that names no object of a model.
func (d *definition) checkPins(start play.Start, model string) (errs diag.List) {
	for _, pin := range d.Pins() {
		if !slices.Contains(start.Names, pin.Name) {
			errs.Add(pin.Pos, "scenario/unknown-object", "%s has no object by the name %s%s", model, pin.Name, diag.Suggest(pin.Name, start.Names))
		}
	}
	return errs
}
