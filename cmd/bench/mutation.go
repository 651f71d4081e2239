package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An atlCase is a folder with original.atl, source.ecore, target.ecore and a file of the names that the
// module gives those two.
type atlCase string

func (c atlCase) file(name string) string { return filepath.Join(string(c), name) }

func (c atlCase) metamodelFlags() ([]string, error) {
	text, err := os.ReadFile(c.file("names"))
	names := strings.Fields(string(text))
	if err != nil || len(names) != 2 {
		return nil, errors.Join(fmt.Errorf("%s must hold two names", c.file("names")), err)
	}
	return []string{"--mm", names[0] + "=" + c.file("source.ecore"), "--mm", names[1] + "=" + c.file("target.ecore")}, nil
}

// verdicts hold, by mutant, a letter for each model on which the original runs.
type verdicts map[string]string

// mutation scores the mutants that come with a case, here and on the real engine, and compares every verdict.
func (b *bench) mutation() error {
	folders, err := filepath.Glob(filepath.Join(b.atlCases, "*", "mutants"))
	if len(folders) == 0 {
		return errors.Join(fmt.Errorf("no case in %s has mutants", b.atlCases), err)
	}
	b.table("Mutation analysis", "Case", "Mutants", "Models", "Verdicts", "That differ", "modelsmith", "Real engine", "Ratio")
	var ourTotal, theirTotal time.Duration
	for _, folder := range folders {
		ours, theirs, err := b.mutationRow(atlCase(filepath.Dir(folder)))
		if err != nil {
			return err
		}
		ourTotal, theirTotal = ourTotal+ours, theirTotal+theirs
	}
	b.row("All", "", "", "", "", milliseconds(ourTotal), milliseconds(theirTotal), fmt.Sprintf("%.0f", float64(theirTotal)/float64(ourTotal)))
	return nil
}

func (b *bench) mutationRow(c atlCase) (ourTime, theirTime time.Duration, err error) {
	suite, single := b.freshFolder(), b.freshFolder()
	for dir, flags := range map[string][]string{
		filepath.Join(suite, "default"): nil,
		filepath.Join(suite, "small"):   {"--size", "3..10", "--seed", "2"},
		filepath.Join(suite, "forests"): {"--roots", "2..3", "--seed", "3", "-n", "5"},
		filepath.Join(suite, "large"):   {"--size", "50", "--seed", "4", "-n", "5"},
		single:                          {"-n", "1"},
	} {
		if _, err := b.succeed(append([]string{b.binary, "generate", c.file("source.ecore"), "-o", dir}, flags...), nil); err != nil {
			return 0, 0, err
		}
	}
	if _, err := b.realMatrix(c, c.file("mutants"), single); err != nil { // fills its cache of compiled mutants
		return 0, 0, err
	}
	judged, errTheirs := b.realMatrix(c, c.file("mutants"), suite)
	ours, ourTime, errOurs := b.ourVerdicts(c, suite)
	if err := errors.Join(errTheirs, errOurs); err != nil {
		return 0, 0, err
	}
	theirs, theirTime := judged.verdicts, judged.elapsed
	all, differing := ours.against(theirs)
	b.row(filepath.Base(string(c)), strconv.Itoa(len(theirs)), strconv.Itoa(all/max(len(theirs), 1)), strconv.Itoa(all), strconv.Itoa(differing),
		milliseconds(ourTime), milliseconds(theirTime), fmt.Sprintf("%.0f", float64(theirTime)/float64(ourTime)))
	return ourTime, theirTime, nil
}

// against counts a verdict that only one side has as differing.
func (v verdicts) against(other verdicts) (all, differing int) {
	for name, letters := range v {
		if _, both := other[name]; !both {
			all, differing = all+len(letters), differing+len(letters)
		}
	}
	for name, letters := range other {
		for i := range max(len(letters), len(v[name])) {
			if all++; len(letters) != len(v[name]) || letters[i] != v[name][i] {
				differing++
			}
		}
	}
	return all, differing
}

// A matrix is what the real engine says.
type matrix struct {
	models   []string // those on which the original runs, as paths within their folder
	verdicts verdicts
	elapsed  time.Duration
}

func (b *bench) realMatrix(c atlCase, mutants, suite string) (*matrix, error) {
	file := b.freshFolder()
	options := []string{"env", "JAVA_OPTS=" + os.Getenv("JAVA_OPTS") + " -Dmatrix=" + file}
	o, err := b.succeed(slices.Concat(options, b.atlPeer, []string{"score", filepath.Base(string(c)), mutants, suite}), nil)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(file)
	m := &matrix{verdicts: verdicts{}, elapsed: o.elapsed}
	for line := range strings.Lines(string(text)) {
		if name, rest, _ := strings.Cut(line, "\t"); name != "#" {
			m.verdicts[name] = strings.TrimSpace(rest)
		} else {
			m.models = strings.Fields(strings.TrimPrefix(rest, suite))
		}
	}
	return m, err
}

func (b *bench) ourVerdicts(c atlCase, suite string) (verdicts, time.Duration, error) {
	metamodels, err := c.metamodelFlags()
	if err != nil {
		return nil, 0, err
	}
	command := append([]string{b.binary, "mutate", c.file("original.atl"), suite, "--mutants", c.file("mutants"), "--json"}, metamodels...)
	var o outcome
	var times []time.Duration
	for range b.runs {
		if o, err = b.succeed(command, nil); err != nil {
			return nil, 0, err
		}
		times = append(times, o.elapsed)
	}
	var report struct {
		Mutants []struct{ Name, Verdicts string }
	}
	err = json.Unmarshal([]byte(o.stdout), &report)
	all := verdicts{}
	for _, m := range report.Mutants {
		all[m.Name] = strings.ReplaceAll(m.Verdicts, "-", "")
	}
	return all, median(times), err
}
