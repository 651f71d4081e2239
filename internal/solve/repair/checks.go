package repair

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/model"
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

	cost  int  // of its last run
	stale bool // it is heavy, and was not run after an edit that disturbed it
	batch int  // how many of its faults one edit goes for, less one

	countedIn int32 // the check of the tally that counts its object, or 0
	tally     *tally
}

const boundsCheck = 0

// heavyCost is the work from which a check is too dear to run after every edit. Such a check reads
// much of the model, and so is disturbed by most edits: running it each time would be quadratic.
const heavyCost = 400

func (c *check) heavy() bool { return c.cost > heavyCost }

// A reader is a check that read a place, unless the check has been run again since.
type reader struct{ check, version int32 }

// A result is the outcome of running a check again, until its edit is kept or undone.
type result struct {
	check     int32
	penalty   int
	cost      int
	deferred  bool // it was not run to its end
	countedIn int32
	readsEnd  int
}

// ledger holds the checks of one model, and knows which of them an edit disturbs.
type ledger struct {
	checks     []check
	firstCheck []int32 // by object: that of its multiplicities, which its parts follow
	failing    []int32
	stale      []int32
	readers    [][]reader // by index of place
	wide       []reader   // read many places
	readAll    []reader   // do too, and are taken to read every place
	total      int        // of the penalties
	// thorough tells that all light checks have held once, so that heavy ones are now worth running.
	thorough bool

	round          int
	queue, waiting []int32
	results        []result
	reads          []model.Place
}

func (r *Repairer) startChecks() {
	for i := range r.readers {
		r.readers[i] = r.readers[i][:0]
	}
	r.checks, r.firstCheck = append(r.checks[:0], check{weight: 1}), append(r.firstCheck[:0], 0)
	r.failing, r.stale, r.total, r.thorough = r.failing[:0], r.stale[:0], 0, false
	r.wide, r.readAll = r.wide[:0], r.readAll[:0]
	for _, p := range r.ofModel {
		r.checks = append(r.checks, check{part: p, weight: 1})
	}
	r.addChecks()
	for id := 0; id < len(r.checks) && !r.halt(); id++ {
		r.progressAt = r.work
		r.rerun(int32(id), true)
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

func (r *Repairer) startRound() {
	r.round++
	r.queue, r.results, r.reads = r.queue[:0], r.results[:0], r.reads[:0]
}

func (r *Repairer) enqueue(id int32) {
	if c := &r.checks[id]; c.round != r.round {
		c.round, r.queue = r.round, append(r.queue, id)
	}
}

func (r *Repairer) enqueueObject(o model.Object) {
	for i := range 1 + len(r.ofClass[r.m.ClassID(o)]) {
		r.enqueue(r.firstCheck[o] + int32(i))
	}
}

// disturb starts a round with the checks that the edits since the mark may have changed.
func (r *Repairer) disturb(mark model.Mark) {
	r.addChecks()
	r.startRound()
	for place := range r.m.Changes(mark) {
		switch o := place.Object; {
		case o == model.None:
			r.enqueue(boundsCheck)
		case place == model.ContainerPlace(o):
			r.enqueueObject(o)
		default:
			r.enqueue(r.firstCheck[o])
		}
		if index := r.m.Index(place); index < len(r.readers) {
			r.enqueueReaders(&r.readers[index])
		}
	}
	r.enqueueReaders(&r.readAll)
}

func (r *Repairer) enqueueReaders(list *[]reader) {
	*list = r.current(*list)
	for _, reader := range *list {
		r.enqueue(reader.check)
	}
}

func (r *Repairer) current(list []reader) []reader {
	return slices.DeleteFunc(list, func(x reader) bool { return r.checks[x.check].version != x.version })
}

// run runs the queued checks, and returns the change in the weighted sum of penalties. Heavy checks
// wait for the light ones, and run only if they could still make the edit worth keeping. Even then
// they are left stale while that is cheaper, unless one is the focus of the edit.
func (r *Repairer) run(focus int32) (change int) {
	r.waiting = r.waiting[:0]
	atStake, cost := 0, 0
	for _, id := range r.queue {
		switch c := &r.checks[id]; {
		case c.heavy():
			r.waiting, atStake, cost = append(r.waiting, id), atStake+c.weight*c.penalty, cost+c.cost
		case c.part == nil || c.part.counts == nil:
			change += r.try(id, id != focus)
		}
	}
	change += r.runTallies()
	hopeless := change > atStake && focus != noFocus
	const affordable = 64 // work for each object
	for _, id := range r.waiting {
		if !hopeless && (id == focus || r.thorough && cost < affordable*r.m.Size()) {
			change += r.try(id, false)
		} else {
			c := &r.checks[id]
			r.results = append(r.results, result{id, c.penalty, c.cost, true, c.countedIn, len(r.reads)})
		}
	}
	return change
}

// noFocus is the focus of an edit that is kept whatever it costs.
const noFocus = -1

func (r *Repairer) try(id int32, capped bool) (change int) {
	r.env.Reads = &r.reads
	outcome := r.evaluate(id, capped)
	r.env.Reads, outcome.readsEnd = nil, len(r.reads)
	r.results = append(r.results, outcome)
	r.work += 1 + outcome.cost/4
	if c := &r.checks[id]; !outcome.deferred {
		return r.stageWeight(c) * (outcome.penalty - c.penalty)
	}
	return 0
}

// rerun brings one check up to date.
func (r *Repairer) rerun(id int32, capped bool) {
	r.startRound()
	if r.enqueue(id); r.checks[id].part == nil || r.checks[id].part.counts == nil {
		r.try(id, capped)
	}
	r.runTallies()
	r.keep()
}

// refresh runs the stale checks, and reports whether that leaves any failing. Many will have become
// light, and those come first.
func (r *Repairer) refresh() bool {
	for _, capped := range [...]bool{true, false} {
		stale := r.stale
		r.stale, r.thorough = nil, r.thorough || !capped
		for _, id := range stale {
			if r.checks[id].stale && !r.halt() {
				before := r.work
				r.checks[id].stale = false
				r.rerun(id, capped)
				r.progressAt += r.work - before // a check must be run once, however dear
			}
		}
		if len(r.failing) > 0 {
			return true
		}
	}
	return false
}

// keep makes the last results the present state.
func (r *Repairer) keep() {
	start := 0
	for _, result := range r.results {
		c := &r.checks[result.check]
		if c.version++; result.deferred && !c.stale {
			r.stale = append(r.stale, result.check)
		} else if !result.deferred {
			r.noteReads(r.reads[start:result.readsEnd], reader{result.check, c.version})
		}
		if r.following && result.penalty > c.penalty {
			r.broken = append(r.broken, result.check)
		}
		r.recount(result)
		r.setPenalty(result.check, result.penalty)
		start, c.stale, c.cost = result.readsEnd, result.deferred, result.cost
	}
}

func (r *Repairer) setPenalty(id int32, penalty int) {
	switch c := &r.checks[id]; {
	case c.penalty == 0 && penalty > 0:
		c.failing, r.failing = int32(len(r.failing)), append(r.failing, id)
	case c.penalty > 0 && penalty == 0:
		last := r.failing[len(r.failing)-1]
		r.failing[c.failing], r.checks[last].failing = last, c.failing
		r.failing = r.failing[:len(r.failing)-1]
	}
	r.total, r.checks[id].penalty = r.total+penalty-r.checks[id].penalty, penalty
}

// noteReads keeps memory linear where each of many objects has a check that reads much of the model.
func (r *Repairer) noteReads(places []model.Place, by reader) {
	const manyPlaces, mostWide = 1000, 256
	if len(places) > manyPlaces {
		if r.wide = r.current(r.wide); len(r.wide) == mostWide {
			r.readAll = append(r.readAll, by)
			return
		}
		r.wide = append(r.wide, by)
	}
	for _, place := range places {
		r.noteRead(r.m.Index(place), by)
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
		list = r.current(list)
		list = slices.Grow(list, len(list))
	}
	r.readers[index] = append(list, by)
}
