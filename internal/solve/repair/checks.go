package repair

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/build"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// A check is a part on an object. With no part it is the object's multiplicities, or with no object
// either, the bounds.
type check struct {
	part    *part
	object  model.Object
	penalty int
	weight  int
	version int32 // of its reads
	failing int32 // its place in the list of failing checks
	round   int   // in which it was last queued
}

const boundsCheck = 0

// A reader is a check that read a place, unless the check has been run again since.
type reader struct{ check, version int32 }

// A result is the outcome of running a check again, until its edit is kept or undone.
type result struct {
	check    int32
	penalty  int
	readsEnd int
}

// ledger holds the checks of one model, and knows which of them an edit disturbs.
type ledger struct {
	checks     []check
	firstCheck []int32 // by object: that of its multiplicities, which its parts follow
	failing    []int32
	readers    [][]reader // by index of place
	total      int        // of the penalties

	round   int
	queue   []int32
	results []result
	reads   []model.Place
}

func (r *Repairer) startChecks() {
	for i := range r.readers {
		r.readers[i] = r.readers[i][:0]
	}
	r.checks, r.firstCheck, r.failing, r.total = append(r.checks[:0], check{weight: 1}), append(r.firstCheck[:0], 0), r.failing[:0], 0
	for _, p := range r.ofModel {
		r.checks = append(r.checks, check{part: p, weight: 1})
	}
	r.addChecks()
	for id := range r.checks {
		r.queue = append(r.queue[:0], int32(id))
		r.run()
		r.keep()
	}
}

// addChecks adds the checks of the objects that have none yet.
func (r *Repairer) addChecks() {
	for o := model.Object(len(r.firstCheck)); o < r.m.End(); o++ {
		r.firstCheck = append(r.firstCheck, int32(len(r.checks)))
		r.checks = append(r.checks, check{object: o, weight: 1})
		for _, p := range r.ofClass[r.m.ClassID(o)] {
			r.checks = append(r.checks, check{part: p, object: o, weight: 1})
		}
	}
}

// dropChecks drops the checks of objects whose creation was undone.
func (r *Repairer) dropChecks() {
	if end := r.m.End(); int(end) < len(r.firstCheck) {
		r.checks, r.firstCheck = r.checks[:r.firstCheck[end]], r.firstCheck[:end]
	}
}

// disturbed queues the checks that the edits since the mark may have changed.
func (r *Repairer) disturbed(mark model.Mark) {
	r.addChecks()
	r.round++
	r.queue = r.queue[:0]
	enqueue := func(id int32) {
		if c := &r.checks[id]; c.round != r.round {
			c.round, r.queue = r.round, append(r.queue, id)
		}
	}
	for place := range r.m.Changes(mark) {
		switch o := place.Object; {
		case o == model.None:
			enqueue(boundsCheck)
		case place == model.ContainerPlace(o):
			for i := range 1 + len(r.ofClass[r.m.ClassID(o)]) {
				enqueue(r.firstCheck[o] + int32(i))
			}
		default:
			enqueue(r.firstCheck[o])
		}
		if index := r.m.Index(place); index < len(r.readers) {
			for _, reader := range r.current(index) {
				enqueue(reader.check)
			}
		}
	}
}

func (r *Repairer) current(index int) []reader {
	r.readers[index] = slices.DeleteFunc(r.readers[index], func(x reader) bool { return r.checks[x.check].version != x.version })
	return r.readers[index]
}

// run runs the queued checks, and returns the change in the weighted sum of penalties.
func (r *Repairer) run() (change int) {
	r.results, r.reads, r.env.Reads = r.results[:0], r.reads[:0], &r.reads
	for _, id := range r.queue {
		c := &r.checks[id]
		penalty := r.penalty(c)
		change += c.weight * (penalty - c.penalty)
		r.results = append(r.results, result{id, penalty, len(r.reads)})
	}
	r.env.Reads = nil
	r.work += len(r.queue) + len(r.reads)/4
	return change
}

// keep makes the last results the present state.
func (r *Repairer) keep() {
	start := 0
	for _, result := range r.results {
		c := &r.checks[result.check]
		c.version++
		for _, place := range r.reads[start:result.readsEnd] {
			r.noteRead(r.m.Index(place), reader{result.check, c.version})
		}
		start = result.readsEnd
		switch {
		case c.penalty == 0 && result.penalty > 0:
			c.failing, r.failing = int32(len(r.failing)), append(r.failing, result.check)
		case c.penalty > 0 && result.penalty == 0:
			last := r.failing[len(r.failing)-1]
			r.failing[c.failing], r.checks[last].failing = last, c.failing
			r.failing = r.failing[:len(r.failing)-1]
		}
		r.total, c.penalty = r.total+result.penalty-c.penalty, result.penalty
	}
}

func (r *Repairer) noteRead(index int, by reader) {
	for len(r.readers) <= index {
		r.readers = append(r.readers, nil)
	}
	list := r.readers[index]
	if n := len(list); n > 0 && list[n-1] == by {
		return
	}
	if len(list) == cap(list) {
		list = r.current(index)
		list = slices.Grow(list, len(list))
	}
	r.readers[index] = append(list, by)
}

func (r *Repairer) penalty(c *check) int {
	switch {
	case c.object != model.None && !r.m.Exists(c.object):
		return 0
	case c.part == nil && c.object == model.None:
		shortfall, _ := r.Shortfall(r.population)
		return shortfall + r.size.Miss(r.m.Size()) + r.rootsMiss()
	case c.part == nil:
		return r.multiplicityPenalty(c.object, nil)
	}
	r.env.Release()
	if !r.bind(c) || r.env.Eval(c.part.expr).IsTrue() && r.env.Err() == nil {
		return 0
	}
	return max(r.distance(c.part.expr, true), 1)
}

func (r *Repairer) population(c *meta.Class) int { return len(r.m.Extent(c)) }

func (r *Repairer) rootsMiss() int {
	if r.Limits.Roots == nil {
		return 0
	}
	roots := 0
	for _, c := range r.Facts.Roots {
		for _, o := range r.m.Extent(c) {
			if r.m.Container(o) == model.None {
				roots++
			}
		}
	}
	return r.Limits.Roots.Miss(roots)
}

// multiplicityPenalty counts the values that an object has too few or too many, and calls visit with
// each slot at fault.
func (r *Repairer) multiplicityPenalty(o model.Object, visit func(*count.Slot)) (penalty int) {
	for _, s := range r.Classes[r.m.ClassID(o)].Slots {
		miss := s.Miss(r.m.Len(o, s.Feature))
		for _, q := range s.Quotas {
			miss += q.Miss(build.Among(r.m, o, s.Feature, q.Of))
		}
		if miss > 0 && (count.Limitation(s.Feature) == "" || r.m.Len(o, s.Feature) == 0) {
			if penalty += miss; visit != nil {
				visit(s)
			}
		}
	}
	return penalty
}

// bind gives the variables of a check their values. It is false if the check does not apply.
func (r *Repairer) bind(c *check) bool {
	p, self := c.part, c.object
	if p.element != nil {
		*r.env.Cell(p.element) = eval.ObjectValue(c.object)
	}
	switch {
	case p.via != nil:
		self = r.m.Container(c.object)
		if r.m.ContainedBy(c.object) != p.via || !r.m.Class(self).Is(p.context) {
			return false
		}
	case p.anySelf:
		r.reads = append(r.reads, model.ExtentPlace(p.context))
		return slices.ContainsFunc(p.context.Concrete, func(c *meta.Class) bool { return r.population(c) > 0 })
	case self == model.None:
		self = r.first
	}
	*r.env.Cell(p.self) = eval.ObjectValue(self)
	return true
}
