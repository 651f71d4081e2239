package main

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// preconditions holds CASE.ocl for each case whose original crashes on conforming models.
//
//go:embed preconditions
var preconditions embed.FS

// The suites of a case, as the names of their folders. Those marked "any" ignore its preconditions.
const (
	defaultSuite, anyDefaultSuite = "default", "any-default"
	singles, anySingles           = "singles", "any-singles"
	peerSuite, extraSuite         = "peer", "extra"
)

// scores has the real engine score our suites and the peer's, on each case's own mutants or else on ours.
func (b *bench) scores() error {
	originals, err := filepath.Glob(filepath.Join(b.atlCases, "*", "original.atl"))
	if len(originals) == 0 {
		return errors.Join(fmt.Errorf("%s holds no case", b.atlCases), err)
	}
	b.table("Mutation scores on the real engine", "Case", "Mutants", "Killed by anything", "Default suite", "Of those",
		"With no preconditions", fmt.Sprintf("Peer, %d of 10", b.seeds), "One of 10, mean", "With no preconditions", "Peer, mean")
	for _, original := range originals {
		if err := b.scoresRow(atlCase(filepath.Dir(original))); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) scoresRow(c atlCase) error {
	suites := b.freshFolder()
	mutants, constrained, err := b.writeSuites(c, suites)
	if err != nil {
		return err
	}
	matrix, err := b.realMatrix(c, mutants, suites)
	if err != nil {
		return err
	}
	total := len(matrix.verdicts)
	killed := func(suite string) string { n, _ := matrix.kills(suite); return strconv.Itoa(n) }
	mean := func(suite string) string {
		_, kills := matrix.kills(suite)
		return fmt.Sprintf("%.1f%%", 100*float64(kills)/float64(total*b.seeds))
	}
	anyKilled, anyMean := unmeasured, unmeasured
	if constrained {
		anyKilled, anyMean = killed(anyDefaultSuite), mean(anySingles)
	}
	ours, _ := matrix.kills(defaultSuite)
	all, _ := matrix.kills("")
	b.row(filepath.Base(string(c)), strconv.Itoa(total), strconv.Itoa(all), strconv.Itoa(ours), fmt.Sprintf("%.2f%%", 100*float64(ours)/float64(all)),
		anyKilled, killed(peerSuite), mean(singles), anyMean, mean(peerSuite))
	return nil
}

// writeSuites returns the folder of the mutants, and whether the case has preconditions.
func (b *bench) writeSuites(c atlCase, suites string) (mutants string, constrained bool, err error) {
	metamodels, err := c.metamodelFlags()
	if err != nil {
		return "", false, err
	}
	folder := func(names ...string) string { return filepath.Join(append([]string{suites}, names...)...) }
	commands := [][]string{append(slices.Clone(b.peer), c.file("source.ecore"), strconv.Itoa(b.seeds), "10", folder(peerSuite))}
	generate := func(suite, ones string, ocl ...string) {
		command := slices.Concat([]string{b.binary, "generate", c.file("source.ecore")}, ocl)
		commands = append(commands, slices.Concat(command, []string{"-o", folder(suite)}))
		for i := range b.seeds {
			seed := strconv.Itoa(i + 1)
			commands = append(commands, slices.Concat(command, []string{"-n", "1", "--size", "10", "--seed", seed, "-o", folder(ones, seed)}))
		}
	}
	var ocl []string
	if text, missing := preconditions.ReadFile("preconditions/" + filepath.Base(string(c)) + ".ocl"); missing == nil {
		ocl = []string{b.freshFolder() + ".ocl"}
		if err := os.WriteFile(ocl[0], text, 0o600); err != nil {
			return "", false, err
		}
		generate(anyDefaultSuite, anySingles)
	}
	generate(defaultSuite, singles, ocl...)
	mutate := slices.Concat([]string{b.binary, "mutate", c.file("original.atl")}, ocl, metamodels)
	mutants = c.file("mutants")
	if _, missing := os.Stat(mutants); missing != nil {
		mutants = b.freshFolder()
		commands = append(commands, slices.Concat(mutate, []string{"--emit", mutants}))
	}
	commands = append(commands, slices.Concat(mutate, []string{folder(defaultSuite), "--mutants", mutants, "--strengthen", folder(extraSuite)}))
	for _, command := range commands {
		if _, err := b.succeed(command, nil); err != nil {
			return "", false, err
		}
	}
	return mutants, ocl != nil, nil
}

// kills counts the mutants that the models in a folder kill, and the kills of each model in all.
func (m *matrix) kills(suite string) (mutants, kills int) {
	for _, letters := range m.verdicts {
		before := kills
		for i, name := range m.models {
			if first, _, _ := strings.Cut(filepath.ToSlash(name), "/"); (suite == "" || first == suite) && letters[i] != '.' {
				kills++
			}
		}
		if kills > before {
			mutants++
		}
	}
	return mutants, kills
}
