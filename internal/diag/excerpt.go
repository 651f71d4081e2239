package diag

import (
	"strings"
	"unicode/utf8"
)

// Excerpt returns the first line of a range in its file, in three parts of which the range is the
// middle one. Indentation is dropped, and "..." stands for what is cut from a long line.
func (p Pos) Excerpt() (before, marked, after string) {
	const lead, width, ellipsis = 60, 120, "..."
	if p = p.InFile(); p.Source == nil {
		return "", "", ""
	}
	_, start := p.Source.lineOf(p.Start)
	before = strings.TrimLeft(p.Source.Text[start:p.Start], " \t")
	if len(before) > lead+len(ellipsis) {
		before = ellipsis + before[runeStart(before, len(before)-lead):]
	}
	rest := p.Source.Text[p.Start:]
	shown := rest[:runeStart(rest, width-len(before))]
	if end := strings.IndexAny(shown, "\r\n"); end >= 0 {
		shown = shown[:end]
	}
	marked = shown[:min(max(0, p.End-p.Start), len(shown))]
	after = shown[len(marked):]
	if len(rest) > len(shown) && rest[len(shown)] != '\r' && rest[len(shown)] != '\n' {
		after += ellipsis
	}
	// Copies, so that a message does not keep a large file in memory.
	return strings.Clone(before), strings.Clone(marked), strings.Clone(after)
}

// runeStart returns the last offset, up to at, that does not split a character.
func runeStart(text string, at int) int {
	if at >= len(text) {
		return len(text)
	}
	for least := max(0, at-utf8.UTFMax+1); at > least && !utf8.RuneStart(text[at]); {
		at--
	}
	return at
}
