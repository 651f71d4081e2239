package repair

import (
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// Mending in stages grows a valid part of the model, as a mason lays bricks. All objects start
// dormant, with their checks off. A stage wakes one and mends it, waking as few others as it can;
// if it fails it is undone. Links between settled objects are never cut. Each new object thus
// attaches to the part that stands, which tends to keep the whole connected, acyclic and free of
// waste without any check that reads all of it.
type stages struct {
	dormant int      // objects; 0 unless stages are under way
	states  []state  // by object
	places  []int32  // by object: its index in its cohort
	cohorts []cohort // by class ID

	awake     []model.Object // in this stage
	waking    []model.Object // by the edit on trial
	wakeLimit int
}

type state uint8

const (
	dormant state = iota
	waking
	awake
	settled
)

// A cohort holds the objects of a class, the dormant ones last.
type cohort struct {
	objects []model.Object
	woken   int
	// started counts the stages that its objects began, and refused those that failed for good.
	started, refused int
	// tries and successes are those of its stages, by the number of other objects allowed.
	tries, successes [maxWoken + 1]int
}

const (
	maxWoken      = 4
	stageTries    = 24 // at each number of other objects
	stagePatience = 12 // steps for each object that may be woken
)

func (r *Repairer) isDormant(o model.Object) bool { return r.dormant > 0 && r.states[o] == dormant }

func (r *Repairer) isWaking(o model.Object) bool {
	return r.dormant > 0 && o != model.None && r.states[o] == waking
}

func (r *Repairer) mayWake() bool { return len(r.awake) < r.wakeLimit }

func (r *Repairer) dormantOf(c *meta.Class) []model.Object {
	return r.cohorts[c.ID].objects[r.cohorts[c.ID].woken:]
}

func (r *Repairer) wokenOf(c *meta.Class) []model.Object {
	return r.cohorts[c.ID].objects[:r.cohorts[c.ID].woken]
}

// mendInStages ends with every check on. What it could not settle is left failing.
func (r *Repairer) mendInStages() {
	r.stages = stages{
		dormant: r.m.Size() + 1, // one more, so that the last stage is like the others
		states:  make([]state, r.m.End()), places: make([]int32, r.m.End()), cohorts: make([]cohort, len(r.Classes)),
	}
	for o := range r.m.Objects() {
		c := &r.cohorts[r.m.ClassID(o)]
		r.places[o], c.objects = int32(len(c.objects)), append(c.objects, o)
	}
	r.startChecks()
	for c := r.nextClass(); c != nil && !r.halt(); c = r.nextClass() {
		if r.cohorts[c.ID].started++; !r.settle(c) {
			r.cohorts[c.ID].refused++
		}
	}
	r.dormant = 0
	r.startChecks()
}

// nextClass keeps the classes in proportion. One that stages mostly wake in passing goes last, or its
// objects would be spent on nothing.
func (r *Repairer) nextClass() (next *meta.Class) {
	best := 0
	for _, class := range r.Alive {
		c := &r.cohorts[class.ID]
		left := len(c.objects) - c.woken
		if left == 0 || c.refused > 2+c.woken/32 {
			continue
		}
		urgency := (left << 30) / (len(c.objects) + c.refused)
		if c.woken > 2*c.started+2 {
			urgency -= urgency / 8
		}
		if next == nil || urgency > best || urgency == best && len(c.objects) < len(r.cohorts[next.ID].objects) {
			next, best = class, urgency
		}
	}
	return next
}

func (r *Repairer) settle(class *meta.Class) bool {
	c := &r.cohorts[class.ID]
	for others := range c.tries {
		for try := 0; try < stageTries && (c.successes[others] > 0 || c.tries[others] < 2*stageTries) && !r.halt(); try++ {
			objects := r.dormantOf(class)
			if c.tries[others]++; r.stage(objects[r.Below(len(objects))], others) {
				c.successes[others]++
				return true
			}
		}
	}
	return false
}

func (r *Repairer) stage(o model.Object, others int) bool {
	r.m.Commit()
	mark, failedBefore := r.m.Mark(), len(r.failing)
	r.awake, r.wakeLimit = r.awake[:0], 1+others
	r.wake(o)
	r.startRound()
	r.enqueueObject(o)
	r.run(noFocus)
	r.keep()
	for steps := stagePatience * (2 + others); steps > 0 && len(r.failing) > failedBefore; steps-- {
		r.step()
	}
	if len(r.failing) <= failedBefore {
		for _, o := range r.awake {
			r.states[o] = settled
		}
		return true
	}
	r.disturb(mark)
	r.m.Undo(mark)
	for _, o := range r.awake {
		r.states[o], r.dormant = dormant, r.dormant+1
		r.cohorts[r.m.ClassID(o)].woken--
		r.enqueueObject(o)
	}
	r.run(noFocus)
	r.keep()
	return false
}

func (r *Repairer) wake(o model.Object) {
	c := &r.cohorts[r.m.ClassID(o)]
	other := c.objects[c.woken]
	c.objects[c.woken], c.objects[r.places[o]] = o, other
	r.places[o], r.places[other] = int32(c.woken), r.places[o]
	c.woken++
	r.states[o], r.dormant, r.awake = awake, r.dormant-1, append(r.awake, o)
}

// keepsStage reports whether the edits since the mark cut no settled link, and wake few enough objects.
func (r *Repairer) keepsStage(mark model.Mark) bool {
	if r.dormant == 0 {
		return true
	}
	for change := range r.m.Edits(mark) {
		switch o := change.Object; {
		case !change.Removed && r.states[o] == dormant:
			r.states[o], r.waking = waking, append(r.waking, o)
		case change.Removed && change.Feature.Target != nil && r.states[o] == settled && r.states[change.Value] == settled:
			return false
		}
	}
	return len(r.awake)+len(r.waking) <= r.wakeLimit
}

func (r *Repairer) enqueueWaking() {
	for _, o := range r.waking {
		r.enqueueObject(o)
	}
}

func (r *Repairer) finishWaking(kept bool) {
	for _, o := range r.waking {
		if r.states[o] = dormant; kept {
			r.wake(o)
		}
	}
	r.waking = r.waking[:0]
}
