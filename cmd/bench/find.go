package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The verdicts of a search, as the table shows them.
const (
	found     = "found"
	none      = "none"
	undecided = "undecided"
	timedOut  = "time-out"
)

// A trial is the worst of some runs of one tool on one scope.
type trial struct {
	verdicts  []string // each once
	elapsed   time.Duration
	peakBytes int64
}

func (t *trial) add(verdict string, o outcome) {
	if !slices.Contains(t.verdicts, verdict) {
		t.verdicts = append(t.verdicts, verdict)
	}
	t.elapsed, t.peakBytes = max(t.elapsed, o.elapsed), max(t.peakBytes, o.peakBytes)
}

func (t *trial) verdict() string { return cmp.Or(strings.Join(t.verdicts, ", "), unmeasured) }

func (t *trial) decided() bool { return t.verdict() == found || t.verdict() == none }

func (t *trial) time() string {
	if t.verdicts == nil || slices.Contains(t.verdicts, timedOut) {
		return unmeasured
	}
	return milliseconds(t.elapsed)
}

func (b *bench) find() error {
	scopes, err := b.readScopes(1, b.findSize)
	if err != nil {
		return err
	}
	b.table(fmt.Sprintf("Find: whole process, worst of %d seeds, limit %v", b.findSeeds, b.findTimeout),
		"Problem", "Objects", "Verdict", "Time", "Peak memory", "Accepted", "Alloy's verdict", "Alloy's time", "Ratio")
	beyondAlloy := map[string]int{} // the size of a problem at which it ran out of time
	for _, s := range scopes {
		ours, accepted, err := b.tryFind(s)
		if err != nil {
			return err
		}
		var alloy trial
		if size, beyond := beyondAlloy[s.name()]; !beyond || s.size < size {
			if alloy, err = b.tryAlloy(s); err != nil {
				return err
			}
		}
		ratio := unmeasured
		if alloy.verdict() == timedOut {
			beyondAlloy[s.name()] = s.size
		} else if ours.decided() && ours.verdict() == alloy.verdict() {
			ratio = fmt.Sprintf("%.0f", alloy.elapsed.Seconds()/ours.elapsed.Seconds())
		}
		b.row(s.name(), strconv.Itoa(s.size), ours.verdict(), ours.time(), megabytes(ours.peakBytes), accepted, alloy.verdict(), alloy.time(), ratio)
	}
	return nil
}

// search runs a command under the limit for one search. It is false if that ended it.
func (b *bench) search(command []string) (o outcome, ended bool, err error) {
	limited := *b
	limited.timeout = b.findTimeout
	if o, err = limited.execute(command, nil); errors.Is(err, context.DeadlineExceeded) {
		return o, false, nil
	}
	return o, true, err
}

// tryFind also returns how many of the models found the judge accepts.
func (b *bench) tryFind(s scope) (t trial, accepted string, err error) {
	dir, models := b.freshFolder(), 0
	for seed := 1; seed <= b.findSeeds; seed++ {
		command := []string{b.binary, "find", s.metamodel, s.ocl, "--seed", strconv.Itoa(seed), "-o", filepath.Join(dir, fmt.Sprint(seed, ".xmi"))}
		o, ended, err := b.search(append(command, s.flags()...))
		verdict, known := map[int]string{0: found, 1: none, 3: undecided}[o.status]
		switch {
		case err != nil:
			return t, "", err
		case !known:
			return t, "", fmt.Errorf("%s: exit status %d\n%s", s.name(), o.status, o.stderr)
		case !ended:
			verdict = timedOut
		case verdict == found:
			models++
		}
		t.add(verdict, o)
	}
	if models == 0 || len(b.judge) == 0 {
		return t, unmeasured, nil
	}
	stats, err := b.askJudge(s.job, dir)
	if errors.Is(err, context.DeadlineExceeded) {
		return t, timedOut, nil
	}
	return t, fmt.Sprintf("%s of %d", stats["models"], models), err
}

// tryAlloy runs PROBLEM.als, if there is one, with the scope's counts after each "exactly".
func (b *bench) tryAlloy(s scope) (t trial, err error) {
	model, err := os.ReadFile(strings.TrimSuffix(s.ocl, ".ocl") + ".als")
	if len(b.alloy) == 0 || errors.Is(err, os.ErrNotExist) {
		return t, nil
	} else if err != nil {
		return t, err
	}
	for _, count := range s.counts {
		class, n, _ := strings.Cut(count, "=")
		model = regexp.MustCompile(`exactly \d+ `+regexp.QuoteMeta(class)+`\b`).ReplaceAllLiteral(model, []byte("exactly "+n+" "+class))
	}
	file := b.freshFolder() + ".als"
	if err := os.WriteFile(file, model, 0o600); err != nil {
		return t, err
	}
	o, ended, err := b.search(append(slices.Clone(b.alloy), file))
	switch words := strings.Fields(o.stdout); {
	case !ended:
		t.add(timedOut, o)
	case slices.Contains(words, "UNSAT"):
		t.add(none, o)
	case slices.Contains(words, "SAT"):
		t.add(found, o)
	default:
		t.add("failed", o)
	}
	return t, err
}
