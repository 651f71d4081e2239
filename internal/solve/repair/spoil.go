package repair

import (
	"math"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// Spoil makes one edit towards an instance that breaks an invariant, which need not be among the rules.
func (r *Repairer) Spoil(m *model.Model, inv *core.Invariant) {
	r.m, r.first, r.size = m, m.FirstRoot(), count.Any
	r.fuel, r.batch, r.reach, r.sparing = walkFuel, 1, math.MaxInt, false
	if r.focus = r.sample(inv.Context.Concrete, nil); r.focus == model.None {
		return
	}
	r.env.SetModel(m)
	r.env.Release()
	clear(r.definitions)
	defer m.Commit()
	mark := m.Mark()
	*r.env.Cell(inv.Self) = eval.ObjectValue(r.focus)
	r.makeTruth(inv.Body, false)
	r.tidy(mark, m.Size())
}
