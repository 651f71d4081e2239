package core

import "github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"

// InScope checks an expression of another language, in which some variables have values. The features
// of implicit, which is one of them or nil, need no source.
func (s *Spec) InScope(written *syntax.Expr, variables []*Var, implicit *Var) (*Expr, error) {
	c := &checker{names: s.names, pkg: s.Meta.Packages[0]}
	for _, v := range variables {
		c.scope = append(c.scope, binding{v.Name, v})
	}
	if implicit != nil {
		c.implicit = []*Var{implicit}
	}
	checked := c.expr(written)
	return checked, c.errors.Err()
}

// Text returns the expression of the clause as it must read in any Complete OCL file.
func (c *Clause) Text() string { return c.portable(c.text) }
