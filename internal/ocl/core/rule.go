package core

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// A Subject is a model whose objects a rule may name. Every model that the rule is evaluated on has
// those objects under the same ids, with those classes or subclasses.
type Subject struct {
	spec    *Spec
	named   map[string]*Var
	objects map[*Var]model.Object
}

// Naming returns the subject of a model, given the names of its objects by id.
func (s *Spec) Naming(m *model.Model, names []string) *Subject {
	subject := &Subject{spec: s, named: map[string]*Var{}, objects: map[*Var]model.Object{}}
	for o := range m.Objects() {
		v := &Var{names[o], ClassType(m.Class(o))}
		subject.named[v.Name], subject.objects[v] = v, o
	}
	return subject
}

// checker has in its scope, which is searched in order, only the objects that an expression may name,
// unless all are few enough to be offered as near names.
func (s *Subject) checker(written *syntax.Expr) *checker {
	const few = 50
	var names []string
	if len(s.named) <= few {
		names = slices.Sorted(maps.Keys(s.named))
	} else {
		names = syntax.Words(written.Pos.Text())
	}
	c := &checker{names: s.spec.names}
	for _, name := range names {
		if v := s.named[name]; v != nil {
			c.scope = append(c.scope, binding{name, v})
		}
	}
	return c
}

// Rule checks a condition that has no self. The objects that it names become constants.
func (s *Subject) Rule(src *diag.Source) (*Expr, error) {
	written, err := syntax.ParseExpr(src)
	if err != nil {
		return nil, err
	}
	c := s.checker(written)
	body := c.require(c.expr(written), Boolean, "a rule")
	for e := range body.Reachable() {
		if o, named := s.objects[e.Var]; named {
			e.Op, e.Var, e.Value = Const, nil, o
		}
	}
	return body, c.errors.Err()
}

// Respell checks a condition on a self of that class, if there is one. It returns the text of the
// condition with another name for self, wherever that is written or implied.
func (s *Subject) Respell(written *syntax.Expr, class *meta.Class, name string) (string, error) {
	c, self := s.checker(written), (*Var)(nil)
	if class != nil {
		self = &Var{"self", ClassType(class)}
		c.scope, c.implicit = append(c.scope, binding{"self", self}), []*Var{self}
	}
	var uses []diag.Pos
	for e := range c.require(c.expr(written), Boolean, "a condition").Reachable() {
		if e.Op == Variable && e.Var == self {
			uses = append(uses, e.Pos)
		}
	}
	slices.SortFunc(uses, func(a, b diag.Pos) int { return cmp.Compare(a.Start, b.Start) })
	var edits []edit
	for _, use := range slices.Compact(uses) {
		edits = append(edits, edit{start: use.Start, end: use.End, source: use.Source, text: name})
		if use.Start == use.End {
			edits[len(edits)-1].text += "."
		}
	}
	return strings.ReplaceAll(applyEdits(written.Pos, edits), "\r\n", "\n"), c.errors.Err()
}

// Spell returns the name of a type, qualified if it could mean anything else in a rule.
func (s *Subject) Spell(t *Type) string {
	if c := t.Class; c == s.spec.Meta.Object {
		return "OclElement"
	} else if c != nil && s.named[c.Name] != nil {
		return Qualified(c.Package, c.Name)
	}
	return s.spec.spell(t)
}
