package count

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// probeWork keeps a large seed from costing more than the search. A probe that runs out shows nothing.
const probeWork = 10_000

// A prober finds facts by evaluating each conjunct on one bare object. If it fails having read only
// one feature, it fails wherever that feature has the same value, whatever the shape of the OCL.
type prober struct {
	env   *eval.Env
	model *model.Model
	reads []model.Place
}

func (f *Facts) probe() {
	if len(f.Spec.Invariants) == 0 {
		return
	}
	p := &prober{env: eval.NewEnv(f.Spec), model: model.New(f.Spec.Meta)}
	p.env.SetModel(p.model)
	p.env.Reads = &p.reads
	for _, inv := range f.Spec.Invariants {
		for _, c := range inv.Context.Concrete {
			p.model.Reset()
			self := p.model.Create(c)
			*p.env.Cell(inv.Self) = eval.ObjectValue(self)
			for _, conjunct := range inv.Body.Conjuncts() {
				p.try(reader{Facts: f, reason: Reason{Invariant: inv}, context: c}, conjunct, self)
			}
		}
	}
	if seed := f.Bounds.Seed; seed != nil && f.Bounds.seedIsTyped() {
		p.env.SetModel(seed)
		f.rows = append(f.rows, p.seedFaults(f.Spec, seed)...)
	}
}

func (p *prober) try(r reader, conjunct *core.Expr, self model.Object) {
	failed := p.fails(conjunct)
	if len(p.reads) == 0 {
		if failed {
			r.rows = append(r.rows, Row{Reason: r.reason, When: []*meta.Class{r.context}, Min: 1})
		}
		return
	}
	place := p.reads[0]
	f, _ := p.model.Describe(place)
	if f == nil {
		return
	}
	readOnlyPlace := func() bool {
		return !slices.ContainsFunc(p.reads, func(read model.Place) bool { return read != place })
	}
	if failed && readOnlyPlace() {
		r.exactly(f, featureFact{Quota: Quota{Range: Range{1, meta.Unbounded}}})
	}
	if f.Data == nil || f.Many() {
		return
	}
	d := anyValue()
	for value := range Choices(f.Data) {
		if p.model.Set(self, f, meta.Cell(value)); p.fails(conjunct) && readOnlyPlace() {
			d.Excluded = append(d.Excluded, value)
		}
	}
	if p.model.Clear(self, f); d.Excluded != nil {
		r.exactly(f, featureFact{domain: &d})
	}
}

// exactly records a fact that need not hold in subclasses, where the conjunct may take another path.
func (r reader) exactly(f *meta.Feature, fact featureFact) {
	fact.exact = true
	r.feature(f, fact)
}

func (p *prober) fails(conjunct *core.Expr) bool {
	p.env.Release()
	p.env.Allow(probeWork)
	p.reads = p.reads[:0]
	return !p.env.Eval(conjunct).IsTrue() && p.env.Err() == nil
}
