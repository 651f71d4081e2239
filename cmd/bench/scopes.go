package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A scope is a row of a table of scopes: a problem with the exact count of some classes.
type scope struct {
	job
	counts []string // as Class=N
}

func (s scope) flags() (flags []string) {
	for _, count := range s.counts {
		flags = append(flags, "--count", count)
	}
	return flags
}

// readScopes returns the rows of the chosen problems that have from least to most objects.
func (b *bench) readScopes(least, most int) (scopes []scope, err error) {
	text, err := os.ReadFile(b.scopes)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		if len(fields) < 2 || len(b.problems) > 0 && !slices.Contains(b.problems, fields[0]) {
			continue
		}
		if size, err := strconv.Atoi(fields[1]); err == nil && least <= size && size <= most {
			base := filepath.Join(filepath.Dir(b.scopes), fields[0])
			scopes = append(scopes, scope{job{base + ".ecore", base + ".ocl", 10, size}, fields[2:]})
		}
	}
	if scopes == nil {
		return nil, fmt.Errorf("%s has no such problem of %d to %d objects", b.scopes, least, most)
	}
	return scopes, nil
}

func (b *bench) hardProblems() error {
	scopes, err := b.readScopes(b.scopeSize, b.scopeSize)
	if err != nil {
		return err
	}
	b.judgedTable("Hard constraints with exact counts")
	for _, s := range scopes {
		if err := b.judgedRow(s.job, s.flags()...); err != nil {
			return err
		}
	}
	return nil
}
