package mtest

import (
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
)

// OneLine returns a part of a test as it is written, without its line breaks and comments.
func OneLine(pos diag.Pos) string {
	var out strings.Builder
	text, end := pos.Text(), 0
	for p := notation.NewParser(&diag.Source{Text: text}); p.More(); {
		t := p.Advance()
		if t.Start > end {
			out.WriteByte(' ')
		}
		out.WriteString(text[t.Start:t.End])
		end = t.End
	}
	return out.String()
}
