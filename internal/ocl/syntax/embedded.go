package syntax

import "github.com/modelsmith-dev/modelsmith/internal/diag"

// Seek moves the scanner to an offset that lies between two tokens.
func (s *Scanner) Seek(offset int) { s.at = offset }

// ParseExprAt parses the longest expression that starts at an offset of a text in another language,
// and returns the offset at which it ends.
func ParseExprAt(src *diag.Source, offset int) (e *Expr, end int, errs diag.List) {
	p := &parser{src: src, scanner: Scanner{text: src.Text, at: offset}, token: Token{End: offset}}
	p.advance()
	e = p.expression()
	return e, p.lastEnd, p.errors
}
