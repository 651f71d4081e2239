package play

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite"
	"github.com/modelsmith-dev/modelsmith/internal/scenario/state"
)

// A scout finds the links of spots, on a machine of its own.
type scout struct {
	*product
	base     rewrite.Mark
	worn     int   // work since the model was copied; negative before the first time
	at       int32 // the model that the machine holds
	found    []link
	findings []finding
	spent    int // work in this round
}

// A report is on a row of spots, or on the first of them if the scout had to stop.
type report struct {
	finder   *state.Store
	from     int32
	findings []finding
}

// A finding is on one spot.
type finding struct {
	links           []link
	work, matching  int
	resting, biased bool
}

const (
	spotsInReport = 64
	// In a round a scout makes at most so many reports, and stops early past these bytes or this work.
	reportsInRound = 16
	bytesInRound   = 1 << 22
	workInRound    = 1 << 24
	workOfSpot     = 1 << 27
)

// scouted returns the finding on a spot, and the store that has drafted its models.
func (x *search) scouted(id int32) (*state.Store, *finding) {
	for len(x.reports) > 0 && id >= x.reports[0].from+spotsInReport {
		x.reports = x.reports[1:]
	}
	if len(x.reports) == 0 || int(id-x.reports[0].from) >= len(x.reports[0].findings) {
		x.round(id)
	}
	r := &x.reports[0]
	return r.finder, &r.findings[id-r.from]
}

// round sends out the scouts to the spots from one on.
func (x *search) round(from int32) {
	reports := (len(x.spots) - int(from) + spotsInReport - 1) / spotsInReport
	scouts := min(runtime.GOMAXPROCS(0), (reports+1)/2)
	for len(x.scouts) < scouts {
		x.scouts = append(x.scouts, &scout{product: x.newProduct(x.start, x.store.Fork()), at: state.AtBase, worn: -1})
	}
	x.reports = make([]report, 0, min(reports, scouts*reportsInRound))
	for i := range cap(x.reports) {
		x.reports = append(x.reports, report{from: from + int32(i*spotsInReport)})
	}
	var next atomic.Int32
	var others sync.WaitGroup
	var crash atomic.Pointer[error]
	for _, s := range x.scouts[1:scouts] {
		others.Go(func() {
			defer diag.Catch(func(err error) { crash.Store(&err) })
			s.patrol(x, &next)
		})
	}
	x.scouts[0].patrol(x, &next)
	if others.Wait(); crash.Load() != nil {
		panic(*crash.Load())
	}
}

// patrol makes reports that no other scout has taken.
func (s *scout) patrol(x *search, next *atomic.Int32) {
	s.store.Forget()
	s.found, s.findings, s.spent = s.found[:0], s.findings[:0], 0
	for !s.tired(x.ctx) {
		i := int(next.Add(1)) - 1
		if i >= len(x.reports) {
			return
		}
		r := &x.reports[i]
		start, end := len(s.findings), min(r.from+spotsInReport, int32(len(x.spots)))
		for id := r.from; id < end && !s.tired(x.ctx); id++ {
			s.findings = append(s.findings, s.visit(x.spots[id], x.isFirst(id)))
		}
		r.finder, r.findings = s.store, s.findings[start:]
	}
}

func (s *scout) tired(ctx context.Context) bool {
	const linkBytes = 64
	return s.store.Drafted()+linkBytes*len(s.found) > bytesInRound || s.spent > workInRound || s.spent > 0 && ctx.Err() != nil
}

// visit also judges the model, at the first spot that has it.
func (s *scout) visit(from spot, first bool) (f finding) {
	const costOfMatching, costOfLink = 20, 30
	start, cause, matched := len(s.found), running, s.m.Work()
	s.work, s.store.Work, s.biased = 0, 0, false
	s.m.ClearErr()
	if judges := first && s.Claim != nil; judges || !s.passesBlindly(from.cursor) {
		if s.load(from.model); judges {
			cause = s.judge()
		}
	}
	if cause == running {
		s.links(from, func(l link) bool {
			s.found = append(s.found, l)
			f.resting = f.resting || l.cause == running && l.pick == 0 && s.idle && from.node == 0 && !from.atInput
			return s.store.Work <= workOfSpot
		})
	}
	err := s.m.Err()
	if s.store.Work > workOfSpot {
		s.at, s.worn, cause, err = state.AtBase, -1, Limit, diag.New(diag.Pos{}, "rules/limit", "the states that follow one state take more than %d MB", workOfSpot>>20)
	}
	if cause != running {
		s.found = append(s.found, link{pick: noMove, cause: cause, err: err, to: from})
	}
	f.links, f.matching, f.biased = s.found[start:], s.m.Work()-matched, s.biased
	f.work = s.store.Work + costOfMatching*s.work + costOfLink*len(f.links)
	if s.spent += f.work + f.matching; s.worn >= 0 {
		s.worn += f.work
	}
	return f
}

// load puts a state into the machine.
func (s *scout) load(number int32) {
	// A model does not free the texts and lists that it no longer holds.
	const mostWear = 1 << 18
	switch {
	case number == s.at:
		return
	case s.worn < 0 || s.worn > mostWear+100*s.store.Base().Size():
		s.m.Commit()
		s.m.Model.CopyFrom(s.store.Base())
		s.m.Reset()
		s.base, s.worn, s.at = s.m.Mark(), 0, state.AtBase
	case !s.store.Stable():
		s.m.Undo(s.base)
		s.at = state.AtBase
	}
	s.at, s.marks = number, s.store.Restore(s.at, number, s.m.Model, s.marks[:0])
}

// passesBlindly reports whether the next move is an input point at which nothing looks at the model.
func (s *Script) passesBlindly(c cursor) bool {
	e := s.Environment
	return c.atInput && e != nil && (len(e.Inputs) == 0 || int(c.spent) == e.Most) && !c.owing && (s.Claim == nil || s.Claim.Trigger == nil)
}
