package syntax

import (
	"strings"
	"unicode"
)

// NextJava returns the next token of a language with Java's comments and operators. Apart from ->
// and .., a symbol is one character.
func (s *Scanner) NextJava() Token {
	for {
		rest := strings.TrimLeftFunc(s.text[s.at:], unicode.IsSpace)
		s.at = len(s.text) - len(rest)
		switch {
		case rest == "":
			return s.Next()
		case strings.HasPrefix(rest, "//"):
			s.skipWhile(func(r rune) bool { return r != '\n' && r != '\r' })
		case strings.HasPrefix(rest, "/*"):
			length := strings.Index(rest[2:], "*/")
			if length < 0 {
				return s.Next()
			}
			s.at += length + len("/**/")
		case strings.IndexByte("(){}[];,=:<>?!&%~-", rest[0]) >= 0 && !strings.HasPrefix(rest, "->"):
			s.at++
			return Token{Symbol, rest[:1], s.at - 1, s.at}
		default:
			start := s.at
			kind, text := s.scan()
			return Token{kind, text, start, s.at}
		}
	}
}
