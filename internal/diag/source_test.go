package diag

import (
	"strings"
	"testing"
)

func TestColumnsOnALongLine(t *testing.T) {
	const head = "é\n"
	src, column := &Source{Text: head + strings.Repeat("a€é𝄞b", 1000)}, 0
	for offset := range src.Text[len(head):] {
		column++
		if _, line, got := src.At(len(head)+offset, 0).Location(); line != 2 || got != column {
			t.Fatalf("column %d is given as %d:%d", column, line, got)
		}
	}
}
