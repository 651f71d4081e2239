package meta

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Identifier returns what a UML name, which may hold any character, is called in a metamodel: a
// name that Ecore, XML and OCL all accept.
func Identifier(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, strings.TrimSpace(name))
	if first, _ := utf8.DecodeRuneInString(name); unicode.IsDigit(first) {
		return "_" + name
	}
	return name
}
