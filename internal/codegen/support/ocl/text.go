package ocl

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// In the operations on strings a character is a code point, and positions count from 1.

// Length returns the number of characters.
func Length(s string) int { return utf8.RuneCountInString(s) }

// Substring returns the characters from one position to another, both included.
func Substring(s string, first, last int) string {
	require(1 <= first && first <= last && last <= Length(s), "there are no characters at those positions")
	return string([]rune(s)[first-1 : last])
}

// CharacterAt returns the character at a position.
func CharacterAt(s string, position int) string { return Substring(s, position, position) }

// Characters returns the Sequence of the characters.
func Characters(s string) *Collection[string] { return Of(Sequence, strings.Split(s, "")...) }

// Tokenize returns the runs between delimiters, and if asked each delimiter too.
func Tokenize(s, delimiters string, withDelimiters bool) *Collection[string] {
	var tokens []string
	for s != "" {
		end := strings.IndexAny(s, delimiters)
		wanted := end != 0 || withDelimiters
		if end < 0 {
			end = len(s)
		} else if end == 0 {
			_, end = utf8.DecodeRuneInString(s)
		}
		if wanted {
			tokens = append(tokens, s[:end])
		}
		s = s[end:]
	}
	return Of(Sequence, tokens...)
}

// IndexOf returns the first position of a part, or 0.
func IndexOf(s, part string) int { return position(s, strings.Index(s, part)) }

// LastIndexOf returns the last position of a part, or 0.
func LastIndexOf(s, part string) int { return position(s, strings.LastIndex(s, part)) }

func position(s string, offset int) int {
	if offset < 0 {
		return 0
	}
	return Length(s[:offset]) + 1
}

// StartsWith reports whether s starts with a part.
func StartsWith(s, part string) bool { return strings.HasPrefix(s, part) }

// EndsWith reports whether s ends with a part.
func EndsWith(s, part string) bool { return strings.HasSuffix(s, part) }

// EqualsIgnoreCase reports whether two strings differ at most in case.
func EqualsIgnoreCase(s, other string) bool { return strings.EqualFold(s, other) }

// ToUpperCase converts each character on its own. A sharp s becomes SS.
func ToUpperCase(s string) string { return strings.ToUpper(strings.ReplaceAll(s, "ß", "SS")) }

// ToLowerCase converts each character on its own.
func ToLowerCase(s string) string { return strings.ToLower(s) }

// Trim drops spaces and control characters at both ends.
func Trim(s string) string { return strings.TrimFunc(s, func(r rune) bool { return r <= ' ' }) }

// ToInteger reads an integer of any size.
func ToInteger(s string) Number { return shrink(BigInteger(s)) }

// ToReal reads a real.
func ToReal(s string) float64 {
	x, err := strconv.ParseFloat(s, 64)
	require(err == nil && strings.Trim(s, "0123456789+-.eE") == "", "a string is no number")
	return x
}

// ToBoolean reports whether s is "true".
func ToBoolean(s string) bool { return s == "true" }

// Date reads a date such as 2024-02-29T12:00:00Z.
func Date(s string) time.Time { return Must(time.Parse(time.RFC3339, s)) }

// Spell spells a string, a number, a Boolean, a literal or null.
func Spell(value any) string {
	if value = plain(value); value == nil {
		return "null"
	}
	if TypeOf(value) != "Real" {
		return fmt.Sprint(value)
	}
	switch x := nearestReal(value); {
	case math.IsInf(x, 1):
		return "*"
	case x == 0:
		return "0.0"
	case math.Abs(x) < 1e-6 || math.Abs(x) >= 1e21:
		return strconv.FormatFloat(x, 'e', -1, 64)
	case x == math.Trunc(x):
		return strconv.FormatFloat(x, 'f', -1, 64) + ".0"
	default:
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
}

// SubstituteAll replaces every occurrence of a part.
func SubstituteAll(s, part, replacement string) string {
	return strings.ReplaceAll(s, part, replacement)
}

// SubstituteFirst replaces the first occurrence of a part.
func SubstituteFirst(s, part, replacement string) string {
	return strings.Replace(s, part, replacement, 1)
}

// Matches reports whether all of s matches a regular expression.
func Matches(s, pattern string) bool {
	whole := compile(pattern)
	whole.Longest()
	match := whole.FindStringIndex(s)
	return match != nil && match[1]-match[0] == len(s)
}

// ReplaceAll replaces every match of a regular expression. In the replacement $1 is a group.
func ReplaceAll(s, pattern, replacement string) string { return replace(s, pattern, replacement, -1) }

// ReplaceFirst replaces the first match of a regular expression.
func ReplaceFirst(s, pattern, replacement string) string { return replace(s, pattern, replacement, 1) }

func compile(pattern string) *regexp.Regexp {
	compiled, err := regexp.Compile(pattern)
	require(err == nil, "a regular expression is malformed")
	return compiled
}

func replace(s, pattern, replacement string, limit int) string {
	var out strings.Builder
	done := 0
	for _, match := range compile(pattern).FindAllStringSubmatchIndex(s, limit) {
		out.WriteString(s[done:match[0]])
		expand(&out, replacement, s, match)
		done = match[1]
	}
	return out.String() + s[done:]
}

// expand writes a replacement in which $1 is a group and a backslash quotes.
func expand(out *strings.Builder, replacement, s string, match []int) {
	for {
		at := strings.IndexAny(replacement, `$\`)
		if at < 0 {
			out.WriteString(replacement)
			return
		}
		require(at+1 < len(replacement), "a replacement is malformed")
		out.WriteString(replacement[:at])
		if group := 2 * int(replacement[at+1]-'0'); replacement[at] == '\\' {
			out.WriteByte(replacement[at+1])
		} else if require(group < min(len(match), 20), "there is no such group"); match[group] >= 0 {
			out.WriteString(s[match[group]:match[group+1]])
		}
		replacement = replacement[at+2:]
	}
}
