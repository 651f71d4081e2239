package consistency

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
	"github.com/modelsmith-dev/modelsmith/internal/format/umlp"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
)

func (f *formula) constrainEnds(o int32) {
	var holders []holder
	held := map[holder][]logic.Lit{}
	var composition *end
	for _, e := range f.endsOf(o) {
		var links []logic.Lit
		for partner, link := range f.linked(o, e) {
			if links = append(links, link); e.Navigable {
				f.demand(rule{demand: linkType, end: e}, o, link.Not(), f.isA(partner, e.target))
			}
			if e.Navigable && e.opposite.Navigable {
				f.demand(rule{demand: linkType, end: e}, o, link.Not(), f.slots[cell{partner, e.opposite.role, o}])
			}
			if h := f.t.holder(e, partner); e.opposite.Composite {
				if held[h] == nil {
					holders = append(holders, h)
				}
				held[h], composition = append(held[h], link), e.opposite
			}
		}
		if e.most() < len(links) {
			f.demand(rule{demand: upperBound, end: e}, o, f.AtLeast(e.most()+1, links).Not())
		}
		if f.exact {
			f.demand(rule{demand: lowerBound, end: e}, o, f.isA(o, e.owner).Not(), f.AtLeast(e.Lower, links))
		}
	}
	var wholes []logic.Lit
	for _, h := range holders {
		wholes = append(wholes, f.Or(held[h]...))
	}
	f.demand(rule{demand: oneWhole, end: composition}, o, f.AtLeast(2, wholes).Not())
}

// forbidCycles puts each part deeper than its whole.
func (f *formula) forbidCycles() {
	depths := map[int32]logic.Word{}
	depth := func(o int32) logic.Word {
		if _, made := depths[o]; !made {
			depths[o] = f.Integer(0, int64(len(f.domains)))
		}
		return depths[o]
	}
	for _, e := range f.t.ends {
		for o := int32(0); int(o) < len(f.domains) && e.Composite && f.t.canCycle(e); o++ {
			for part, link := range f.linked(o, e) {
				if link != logic.False {
					f.demand(rule{demand: noCycle, end: e}, part, link.Not(), f.Less(depth(o), depth(part)))
				}
			}
		}
	}
}

// count stands in for a lower bound where the links are left out: there are partners enough, with room enough.
func (f *formula) count(e *end) {
	owners, targets := f.extent(e.owner), f.extent(e.target)
	lower := f.guard(rule{demand: lowerBound, end: e}).Not()
	f.Require(lower, f.Or(owners...).Not(), f.AtLeast(e.Lower, targets))
	if most := e.opposite.most(); most != meta.Unbounded {
		need := f.Add(f.Multiply(f.Count(owners), logic.Constant(int64(e.Lower))), logic.Constant(int64(f.census.excess[e.id])))
		room := f.Multiply(f.Count(targets), logic.Constant(int64(most)))
		f.Require(lower, f.guard(rule{demand: upperBound, end: e.opposite}).Not(), f.Less(room, need).Not())
	}
}

// A further attribute is one that a class does not declare.
type further struct {
	name    string
	present logic.Lit
	shapes  [len(umlp.Shape{})][]option // by part
}

type option struct {
	shape  string
	chosen logic.Lit
}

// constrainFurther gives each class, for each attribute that it does not declare, at most one shape.
func (f *formula) constrainFurther() {
	all := map[*kind][]*further{}
	f.eachChoice(func(o int32, k *kind, is logic.Lit) {
		for _, slot := range f.t.further(o, k) {
			at := slices.IndexFunc(all[k], func(a *further) bool { return a.name == slot.Feature.Text })
			if at < 0 {
				at, all[k] = len(all[k]), append(all[k], &further{name: slot.Feature.Text, present: f.Input()})
			}
			needs := []logic.Lit{all[k][at].present}
			for part, shape := range umlp.ShapeOf(slot) {
				if shape != "" {
					needs = append(needs, f.choose(&all[k][at].shapes[part], shape))
				}
			}
			f.demand(rule{demand: uniformity, class: k.Class}, o, is.Not(), f.And(needs...))
		}
	})
	f.eachChoice(func(o int32, k *kind, is logic.Lit) {
		for _, a := range all[k] {
			if !f.t.keys.Has(semantics.ODAttrs) && f.t.objects[o].attribute(a.name) == nil {
				f.demand(rule{demand: uniformity, class: k.Class}, o, is.Not(), a.present.Not())
			}
		}
	})
}

// choose returns the literal of a shape among some that exclude each other.
func (f *formula) choose(options *[]option, shape string) logic.Lit {
	if at := slices.IndexFunc(*options, func(o option) bool { return o.shape == shape }); at >= 0 {
		return (*options)[at].chosen
	}
	chosen := f.Input()
	for _, other := range *options {
		f.Require(chosen.Not(), other.chosen.Not())
	}
	*options = append(*options, option{shape, chosen})
	return chosen
}

func (f *formula) eachChoice(visit func(o int32, k *kind, is logic.Lit)) {
	for o, domain := range f.t.domains {
		for i, k := range domain {
			visit(int32(o), k, f.is[o][i])
		}
	}
}
