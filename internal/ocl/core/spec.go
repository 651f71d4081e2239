package core

import (
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// A Spec is a metamodel with its checked OCL. It is immutable, so goroutines share it freely.
type Spec struct {
	Meta       *meta.Metamodel
	Invariants []*Invariant
}

// An Invariant must be true of every instance of its context, subclasses included.
type Invariant struct {
	Name    string
	Context *meta.Class
	Self    *Var
	Body    *Expr
	Pos     diag.Pos
}

func (inv *Invariant) String() string { return inv.Context.Name + "::" + inv.Name }
