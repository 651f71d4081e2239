package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

const unmeasured = "-"

// table starts a Markdown table under a heading.
func (b *bench) table(title string, columns ...string) {
	fmt.Fprintf(b.out, "\n## %s\n\n", title)
	b.row(columns...)
	fmt.Fprintln(b.out, strings.Repeat("|---", len(columns))+"|")
}

func (b *bench) row(cells ...string) { fmt.Fprintln(b.out, "| "+strings.Join(cells, " | ")+" |") }

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

func megabytes(bytes int64) string {
	if bytes == 0 {
		return unmeasured
	}
	return fmt.Sprintf("%.0f MB", float64(bytes)/1e6)
}

func median(times []time.Duration) time.Duration {
	sorted := slices.Sorted(slices.Values(times))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}
