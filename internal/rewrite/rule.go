package rewrite

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/match"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/role"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/written"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// A Rule rewrites a match: it computes all its values, then creates, then edits in the order written,
// and last deletes. An event is a Rule too.
type Rule struct {
	Name  string
	Index int // in its language; -1 for an event
	Pos   diag.Pos
	Left  *match.Pattern

	whole   *match.Pattern // the labels of Left, then those that it creates
	edits   []edit
	deleted []int
}

type binder struct {
	match.Binder
	language *Language
	roles    *role.Roles
}

func (l *Language) newBinder() *binder { return &binder{match.Binder{Spec: l.Spec}, l, l.Roles} }

func (b *binder) rule(w *written.Rule) *Rule {
	r := &Rule{Name: w.Name.Text, Pos: w.Name.Pos, Left: b.Pattern(w.Left, nil)}
	if r.Left == nil {
		return r
	}
	if slices.ContainsFunc(w.Right, func(o *written.Object) bool { return o.Pinned }) || len(r.Left.Pins()) > 0 {
		b.Errors.Add(r.Pos, "rules/misplaced", "a rule is for every model, so it cannot name an object with @")
	}
	r.whole = &match.Pattern{Labels: slices.Clone(r.Left.Labels)}
	before := len(b.Errors)
	for _, o := range w.Right {
		if o.Class.Text != "" {
			b.create(r, o)
		}
	}
	if len(b.Errors) > before {
		return r
	}
	for _, name := range w.Deleted {
		if label := b.Label(r.Left, name.Text, name.Pos); label >= 0 && !slices.Contains(r.deleted, label) {
			b.checkDeletable(r.Left.Labels[label].Class, name.Pos)
			r.deleted = append(r.deleted, label)
		}
	}
	for _, o := range w.Right {
		if label := b.Label(r.whole, o.Label.Text, o.Label.Pos); label >= 0 {
			for _, slot := range o.Slots {
				b.edit(r, label, slot)
			}
		}
	}
	return r
}

// create adds a label, unless the object only repeats one of the left side.
func (b *binder) create(r *Rule, o *written.Object) {
	class, name := b.Class(o), o.Label.Text
	switch at := r.whole.Find(name); {
	case class == nil, at >= 0 && at < len(r.Left.Labels) && r.Left.Labels[at].Class == class:
	case at >= 0:
		b.Errors.Add(o.Label.Pos, sketch.DuplicateObject, "%s is already a label, for an object of %s", name, r.whole.Labels[at].Class)
	case class.Abstract:
		b.Errors.Add(o.Class.Pos, "rules/abstract", "%s is abstract, so a rule cannot create one", class)
	case !b.roles.Transient(class):
		b.static(o.Class.Pos, class.Pos, "%s is static, so a rule cannot create one", class)
	case len(r.whole.Labels) == match.MaxLabels:
		b.Errors.Add(o.Label.Pos, "rules/limit", "a rule may have at most %d labels", match.MaxLabels)
	default:
		r.whole.Labels = append(r.whole.Labels, match.Label{Name: name, Class: class, Pos: o.Label.Pos, Var: &core.Var{Name: name, Type: core.ClassType(class)}})
	}
}

// checkDeletable refuses a class whose instances, or their parts, may belong to the design.
func (b *binder) checkDeletable(class *meta.Class, pos diag.Pos) {
	doomed := slices.Clone(class.Concrete)
	for i := 0; i < len(doomed); i++ {
		if c := doomed[i]; !b.roles.Transient(c) && c.Is(class) {
			b.static(pos, c.Pos, "%s is static, so a rule cannot delete one", c)
			return
		} else if !b.roles.Transient(c) {
			b.static(pos, c.Pos, "a rule cannot delete this, since it may contain a %s, which is static", c)
			return
		}
		for _, f := range doomed[i].Features {
			if f.Containment && !f.Derived {
				doomed = append(doomed, slices.DeleteFunc(slices.Clone(f.Target.Concrete), func(c *meta.Class) bool { return slices.Contains(doomed, c) })...)
			}
		}
	}
}

func (b *binder) static(pos, declared diag.Pos, format string, element any) {
	mark := "an annotation " + meta.ReactiveSource + " with the key runtime"
	if declared.Source != nil {
		if declared = declared.Source.At(declared.Start, declared.Start); strings.EqualFold(filepath.Ext(declared.Source.Name), ".cd") {
			mark = "the stereotype <<runtime>>"
		}
	}
	b.Errors.Add(pos, "rules/static", format, element).Notes = []diag.Note{{Pos: declared, Message: "if rules are to change it, give it " + mark}}
}
