package syntax

import "strings"

// NextATL returns the next token as ATL reads it: it has three more symbols, and double quotes make
// a name rather than a string.
func (s *Scanner) NextATL() Token {
	t := s.Next()
	switch rest := s.text[t.Start:]; {
	case t.Kind == End:
	case t.Kind == String && rest[0] == '"':
		t.Kind = QuotedWord
	case rest[0] == '!' || rest[0] == '<':
		for _, symbol := range [...]string{"!", "<-", "<:="} {
			if strings.HasPrefix(rest, symbol) {
				s.at = t.Start + len(symbol)
				return Token{Symbol, symbol, t.Start, s.at}
			}
		}
	}
	return t
}

// MoveTo moves the scanner to an offset between two tokens.
func (s *Scanner) MoveTo(offset int) { s.at = offset }
