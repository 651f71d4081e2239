package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

// A progress is a bar on a terminal, which appears only once a run has proved long.
type progress struct {
	done, total atomic.Int64
	stopped     chan struct{}
	drawing     sync.WaitGroup
}

func startProgress(w io.Writer, unit string) *progress {
	p := &progress{stopped: make(chan struct{})}
	if file, ok := w.(*os.File); ok && showsEscapes(w) {
		p.drawing.Go(func() { p.draw(file, unit) })
	}
	return p
}

func (p *progress) update(done, total int) {
	p.total.Store(int64(total))
	p.done.Store(int64(done))
}

// stop removes the bar.
func (p *progress) stop() {
	close(p.stopped)
	p.drawing.Wait()
}

func (p *progress) draw(w *os.File, unit string) {
	const delay, period, clearLine = 500 * time.Millisecond, 100 * time.Millisecond, "\r\x1b[K"
	start := time.Now()
	for wait := delay; ; wait = period {
		select {
		case <-p.stopped:
			fmt.Fprint(w, clearLine)
			return
		case <-time.After(wait):
			line := progressLine(int(p.done.Load()), int(p.total.Load()), unit, time.Since(start))
			if columns, _, err := term.GetSize(int(w.Fd())); err == nil && columns > 0 {
				line = line[max(len(line)-columns+1, 0):] // a line that wraps cannot be redrawn
			}
			fmt.Fprint(w, clearLine+line)
		}
	}
}

func progressLine(done, total int, unit string, elapsed time.Duration) string {
	const width = 24
	if done == 0 {
		return fmt.Sprintf("searching, %v", elapsed.Round(time.Second))
	}
	filled := width * done / total
	left := time.Duration(float64(elapsed) * float64(total-done) / float64(done))
	return fmt.Sprintf("[%s%s] %d/%d %s, %v left", strings.Repeat("=", filled), strings.Repeat(" ", width-filled), done, total, unit, left.Round(time.Second))
}
