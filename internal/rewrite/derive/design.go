package derive

import (
	"maps"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// design makes the design language, with the derived features and invariants that mean something in it.
func (d *Derived) design(spec *core.Spec) error {
	derivations := map[*meta.Feature]string{}
	for _, clause := range spec.Clauses {
		if f := clause.Feature; f != nil && clause.Func != nil && f.Derived && f.Opposite == nil && !f.Containment &&
			clause.Context.Class == f.Owner && clause.Func.Overrides == nil && !d.readsState(clause.Body) {
			derivations[f] = clause.Text()
		}
	}
	for { // a derived feature that cannot stay takes those that read it along
		p, before := newPlan(Design, d.domain, d.roles, derivations), len(derivations)
		if err := d.read(p); err != nil {
			return err
		}
		design, err := core.Compile(d.Meta, nil, nil, core.Options{})
		if err != nil {
			return err
		}
		compiles := func(text string, context *meta.Class) bool {
			if d.classes[context] == nil {
				return false
			}
			_, _, err := design.Expression(&diag.Source{Text: text}, d.classes[context])
			return err == nil
		}
		if maps.DeleteFunc(derivations, func(f *meta.Feature, text string) bool { return !compiles(text, f.Owner) }); len(derivations) == before {
			d.carryInvariants(spec, p, compiles)
			d.Ecore = p.ecore()
			return nil
		}
	}
}

func (d *Derived) carryInvariants(spec *core.Spec, p *plan, compiles func(string, *meta.Class) bool) {
	taken := map[*class]namespace{}
	for _, clause := range spec.Clauses {
		if clause.Kind != core.InvariantClause || d.readsState(clause.Body) || !compiles(clause.Text(), clause.Context.Class) {
			continue
		}
		c := p.copies[clause.Context.Class]
		if taken[c] == nil {
			taken[c] = namespace{}
		}
		c.invariants = append(c.invariants, [2]string{claim(clause.Name, "also", taken[c]), clause.Text()})
	}
}

func (d *Derived) readsState(value *core.Expr) bool {
	for e := range value.Reachable() {
		if e.Op == core.Get && d.roles.Varies(e.Feature) || e.Op == core.AllInstances && d.roles.AdmitsTransient(e.Class) {
			return true
		}
	}
	return false
}
