package atl

import (
	"cmp"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/atl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A rule is a rule of one module, with all that it inherits.
type rule struct {
	*ruleBody
	index        int
	parent, root *rule
	children     []*rule
	variables    []variable
	targets      []target // its own first; the first of all stands for the sources
	// The first use of a variable before it exists, in the filter and in the values that come before the targets.
	earlyFilter, earlyValue *use
}

// link joins the members of a module, and finds what Eclipse's compiler would refuse.
func (m *Module) link() (faults diag.List) {
	for _, p := range m.placed {
		faults = append(faults, p.faults...)
	}
	m.linkModels(&faults)
	m.linkHelpers(&faults)
	byName := make(map[string]*rule, len(m.rules))
	for _, r := range m.rules {
		if byName[r.Name.Text] != nil {
			faults.Add(r.Name.Pos, "atl/duplicate", "there is already a rule named %s", r.Name.Text)
		}
		byName[r.Name.Text] = r
	}
	for _, r := range m.rules {
		if r.Extends.Text != "" {
			m.linkParent(r, byName[r.Extends.Text], &faults)
		}
	}
	var scope []*core.Var
	for _, r := range m.rules {
		r.inherit()
		m.checkPatterns(r, &faults)
		scope = r.checkScopes(scope[:0], &faults)
		if r.Kind == syntax.Matched || r.parent != nil {
			delete(byName, r.Name.Text)
		}
	}
	m.callable = byName
	return faults
}

func (m *Module) linkModels(faults *diag.List) {
	var all []Parameter
	for _, model := range slices.Concat(m.Unit.Inputs, m.Unit.Outputs) {
		p := Parameter{model.Name.Text, model.Metamodel.Text, m.projects[model.Metamodel.Text]}
		if p.Project == nil {
			faults.Add(model.Metamodel.Pos, "atl/not-found", "the metamodel %s has not been loaded", p.Metamodel)
		}
		if slices.ContainsFunc(all, func(earlier Parameter) bool { return earlier.Name == p.Name }) {
			faults.Add(model.Name.Pos, "atl/duplicate", "there is already a model named %s", p.Name)
		}
		all = append(all, p)
	}
	m.Inputs, m.Outputs = slices.Clip(all[:len(m.Unit.Inputs)]), all[len(m.Unit.Inputs):]
}

func (m *Module) linkHelpers(faults *diag.List) {
	if len(m.helpers) == 0 {
		return
	}
	checkHelpers(m.helpers[len(m.inherited):], faults)
	m.operations, m.attributes = map[string][]*helper{}, map[string][]*helper{}
	for _, h := range m.helpers {
		if name := h.Name.Text; h.IsOperation {
			m.operations[name] = append(m.operations[name], h)
		} else if h.Context != nil {
			m.attributes[name] = append(m.attributes[name], h)
		}
	}
}

func checkHelpers(helpers []*helper, faults *diag.List) {
	byName := make(map[string][]*helper, len(helpers))
	for _, h := range helpers {
		if slices.ContainsFunc(byName[h.Name.Text], h.clashes) {
			faults.Add(h.Name.Pos, "atl/duplicate", "there is already a helper named %s", h.Name.Text)
		}
		byName[h.Name.Text] = append(byName[h.Name.Text], h)
	}
}

// clashes is Eclipse's test of two helpers with one name. It tells classes apart only as contexts,
// and ATL's own types only as parameters.
func (h *helper) clashes(other *helper) bool {
	sort := func(t *syntax.Type) string {
		if t.Metamodel.Text != "" {
			return ""
		}
		return t.Name.Text
	}
	covers := func(a, b *helper) bool {
		return !slices.ContainsFunc(b.Params, func(p *syntax.Decl) bool {
			return !slices.ContainsFunc(a.Params, func(q *syntax.Decl) bool { return sort(p.Type) == sort(q.Type) })
		})
	}
	switch a, b := h.Context, other.Context; {
	case a == nil || b == nil:
		return a == b
	case sort(a) != "" || sort(b) != "":
		return sort(a) != "" && sort(b) != ""
	default:
		return a.Name.Text == b.Name.Text && h.IsOperation && other.IsOperation &&
			len(h.Params) == len(other.Params) && (covers(h, other) || covers(other, h))
	}
}

func (m *Module) linkParent(r, parent *rule, faults *diag.List) {
	above := parent
	for above != nil && above != r {
		above = above.parent
	}
	switch {
	case parent == nil:
		hint := faults.Suggest(r.Extends.Text, func() (names []string) {
			for _, other := range m.rules {
				names = append(names, other.Name.Text)
			}
			return names
		})
		faults.Add(r.Extends.Pos, "atl/unknown-rule", "there is no rule named %s%s", r.Extends.Text, hint)
	case above == r:
		faults.Add(r.Extends.Pos, "atl/inheritance", "%s extends itself", r.Name.Text)
	case parent.Kind == syntax.Called || (parent.Kind == syntax.Matched) != (r.Kind == syntax.Matched):
		faults.Add(r.Extends.Pos, "atl/inheritance", "a matched rule can extend only a matched rule, and a lazy rule only a lazy one")
	default:
		r.parent, parent.children = parent, append(parent.children, r)
	}
}

func (r *rule) inherit() {
	if r.root != nil {
		return
	}
	r.root, r.variables, r.targets = r, r.ownVariables, r.ownTargets
	if r.parent == nil {
		return
	}
	r.parent.inherit()
	r.root, r.variables, r.targets = r.parent.root, slices.Clip(r.variables), slices.Clone(r.targets)
	for i := range r.targets {
		if t := &r.targets[i]; t.iterator == nil {
			t.bindings = r.inheritedBindings(t.v)
		}
	}
	for _, v := range r.parent.variables {
		if !slices.ContainsFunc(r.ownVariables, func(own variable) bool { return own.v == v.v }) {
			r.variables = append(r.variables, v)
		}
	}
	for _, t := range r.parent.targets {
		if r.ownTarget(t.v) == nil {
			r.targets = append(r.targets, t)
		}
	}
}

func (r *ruleBody) ownTarget(v *core.Var) *target {
	if i := slices.IndexFunc(r.ownTargets, func(t target) bool { return t.v == v }); i >= 0 {
		return &r.ownTargets[i]
	}
	return nil
}

// inheritedBindings adds those of ancestors for features that are not bound yet. As in Eclipse,
// an ancestor with no target pattern takes all bindings away.
func (r *rule) inheritedBindings(v *core.Var) (all []*binding) {
	for ; r != nil; r = r.parent {
		if r.ToPos.Source == nil {
			return nil
		}
		if t, nearer := r.ownTarget(v), all; t != nil {
			for _, b := range t.bindings {
				if !slices.ContainsFunc(nearer, func(other *binding) bool { return other.Feature.Text == b.Feature.Text }) {
					all = append(all, b)
				}
			}
		}
	}
	return all
}

func (m *Module) checkPatterns(r *rule, faults *diag.List) {
	checkModel := func(name syntax.Name) {
		if name.Text != "" && m.parameter(name.Text) < 0 && m.metamodels[name.Text] == nil {
			faults.Add(name.Pos, "atl/unknown-model", "the module has no model named %s", name.Text)
		}
	}
	for i, source := range r.From {
		for _, name := range source.Models {
			checkModel(name)
		}
		isSource := func(p Parameter) bool { return p.Metamodel == source.Type.Metamodel.Text }
		if r.Kind == syntax.Matched && r.parent == nil && source.Models == nil && !slices.ContainsFunc(m.Inputs, isSource) {
			faults.Add(source.Type.Pos, "atl/not-a-source", "%s is not the metamodel of an input", cmp.Or(source.Type.Metamodel.Text, source.Type.Name.Text))
		}
		if !slices.Contains(r.root.params, r.params[i]) {
			faults.Add(source.Name.Pos, "atl/inheritance", "%s has no source variable named %s", r.root.Name.Text, source.Name.Text)
		}
	}
	lazy := r.Kind == syntax.Lazy || r.Kind == syntax.UniqueLazy
	if lazy && len(r.targets) == 0 && (!r.Abstract || r.children == nil) {
		faults.Add(r.Name.Pos, "atl/lazy-rule", "a lazy rule needs a target element")
	}
	for _, t := range r.To {
		if checkModel(t.Model); lazy && t.Iterator != nil {
			faults.Add(t.Name.Pos, "atl/lazy-rule", "a lazy rule cannot have a distinct foreach element")
		}
	}
}

// parameter returns the index of a model among the inputs and then the outputs, or -1.
func (m *Module) parameter(name string) int {
	named := func(p Parameter) bool { return p.Name == name }
	if i := slices.IndexFunc(m.Outputs, named); i >= 0 {
		return len(m.Inputs) + i
	}
	return slices.IndexFunc(m.Inputs, named)
}

// checkScopes checks that each variable is bound where it is used. It returns its scratch list.
func (r *rule) checkScopes(scope []*core.Var, faults *diag.List) []*core.Var {
	scope = append(scope, r.root.params...)
	for _, v := range r.variables {
		scope = append(scope, v.v)
	}
	for _, t := range r.targets {
		scope = append(scope, t.v)
	}
	born := len(r.root.params)
	checkEarly := func(uses []use) *use {
		checkUses(uses, scope, faults)
		if i := slices.IndexFunc(uses, func(u use) bool { return !slices.Contains(scope[:born], u.v) }); i >= 0 {
			return &uses[i]
		}
		return nil
	}
	r.earlyFilter = checkEarly(r.filterUses)
	for _, v := range r.variables {
		r.earlyValue = cmp.Or(r.earlyValue, checkEarly(v.uses))
		born++
	}
	for _, t := range r.targets {
		r.earlyValue = cmp.Or(r.earlyValue, checkEarly(t.earlyUses))
	}
	for _, t := range r.targets {
		for _, b := range t.bindings {
			checkUses(b.uses, scope, faults)
		}
	}
	checkUses(r.blockUses, scope, faults)
	return scope
}

func checkUses(uses []use, scope []*core.Var, faults *diag.List) {
	for _, u := range uses {
		if faults.Full() || slices.Contains(scope, u.v) {
			continue
		}
		names := []string{"thisModule"}
		for _, v := range scope {
			names = append(names, v.Name)
		}
		faults.Add(u.pos, "atl/unknown-variable", "there is no variable %s here%s", u.v.Name, diag.Suggest(u.v.Name, names))
	}
}
