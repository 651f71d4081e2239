package web

import (
	"context"
	"sync"
	"time"

	"github.com/modelsmith-dev/modelsmith"
)

// An ended test is shown while others of its file still run.
type ended struct {
	Name    string                `json:"name"`
	Status  modelsmith.TestStatus `json:"status"`
	Summary string                `json:"summary,omitempty"`
}

// A testLog holds the tests of a run that have ended.
type testLog struct {
	mutex sync.Mutex
	tests []ended
}

func (l *testLog) add(name string, status modelsmith.TestStatus, summary string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.tests = append(l.tests, ended{name, status, summary})
}

func (l *testLog) after(n int) []ended {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.tests[n:]
}

// relayEnded sends the tests of a run as they end, whichever request began it, and has the response to itself
// until it is stopped. If the run is begun anew, some tests are sent twice.
func (r *request) relayEnded(key string) (stop func()) {
	if r.silent {
		return func() {}
	}
	ctx, cancel := context.WithCancel(r.ctx)
	var relay sync.WaitGroup
	relay.Go(func() {
		for sent, tick := map[any]int{}, time.Tick(refreshRate); ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
			if log, ok := r.running.Load(key); ok {
				if tests := log.(*testLog).after(sent[log]); len(tests) > 0 {
					sent[log] += len(tests)
					r.send(event{Ended: tests})
				}
			}
		}
	})
	return func() {
		cancel()
		relay.Wait()
	}
}
