package graphml

import (
	"html"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

// labelText returns the words that a label shows. yEd takes one that begins with <html> for markup.
func labelText(src *diag.Source) Text {
	if !strings.HasPrefix(strings.ToLower(src.Text), "<html") {
		return Text{strings.TrimSpace(src.Text), src}
	}
	var plain strings.Builder
	for piece := range strings.SplitSeq(strings.Join(strings.Fields(src.Text), " ")[1:], "<") {
		tag, words, _ := strings.Cut(piece, ">")
		name, _, _ := strings.Cut(strings.ToLower(strings.Trim(tag, "/ ")), " ")
		if slices.Contains([]string{"br", "p", "div", "li", "tr", "hr"}, name) {
			plain.WriteByte('\n')
		}
		if !strings.EqualFold(tag, "style") {
			plain.WriteString(html.UnescapeString(words))
		}
	}
	text := strings.TrimSpace(plain.String())
	return Text{text, &diag.Source{Text: text, Outer: func(int) diag.Pos { return src.At(0, 0) }}}
}
