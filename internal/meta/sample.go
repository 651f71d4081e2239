package meta

import "regexp/syntax"

// SampleMatch returns a text that a regular expression matches, unless it has anchors or word
// boundaries in odd places. Each repetition goes fewer than spread beyond its least.
func SampleMatch(re *syntax.Regexp, choose func(n int) int, spread int) string {
	return string(appendSample(nil, re, choose, spread))
}
