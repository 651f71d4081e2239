package meta

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode"
)

// MaxPattern is the most bytes in a Pattern.
const MaxPattern = 10_000

// A Pattern is a regular expression of XML Schema. It is compiled when it is first used.
type Pattern struct {
	Text string
	// Loose patterns also match some texts that are no values, so examples are not made from them.
	Loose bool

	once     sync.Once
	compiled *regexp.Regexp
	err      error
}

// Regexp returns the pattern in Go's syntax, anchored at both ends.
func (p *Pattern) Regexp() (*regexp.Regexp, error) {
	p.once.Do(func() { p.compiled, p.err = regexp.Compile("^(?:" + translate(p.Text) + ")$") })
	return p.compiled, p.err
}

func (p *Pattern) check(text string) error {
	compiled, err := p.Regexp()
	if err != nil {
		return fmt.Errorf("its pattern %s cannot be checked: %w", Quote(p.Text), err)
	}
	if !compiled.MatchString(text) {
		return fmt.Errorf("it does not match %s", Quote(p.Text))
	}
	return nil
}

// translate rewrites a pattern in Go's syntax.
func translate(pattern string) string {
	var out strings.Builder
	for rest := pattern; rest != ""; {
		var piece string
		switch rest[0] {
		case '^', '$':
			piece, rest = `\`+rest[:1], rest[1:]
		case '[':
			piece, rest = translateClass(rest)
		case '\\':
			piece, rest = translateEscape(rest)
			piece = "[" + piece + "]"
		default:
			piece, rest = rest[:1], rest[1:]
		}
		out.WriteString(piece)
	}
	return out.String()
}

// translateEscape returns what a class must hold to match the escape at the start of text.
func translateEscape(text string) (members, rest string) {
	const nameStart, nameRest, word = `\p{L}_:`, `\p{L}_:\p{M}\p{Nd}.\-`, `\p{L}\p{M}\p{N}\p{S}`
	end := min(2, len(text))
	if strings.HasPrefix(text, `\p{`) || strings.HasPrefix(text, `\P{`) {
		end = max(end, strings.IndexByte(text, '}')+1)
	}
	switch members, rest = text[:end], text[end:]; members {
	case `\i`:
		members = nameStart
	case `\I`:
		members = complement("[" + nameStart + "]")
	case `\c`:
		members = nameRest
	case `\C`:
		members = complement("[" + nameRest + "]")
	case `\w`:
		members = word
	case `\W`:
		members = `\p{P}\p{Z}\p{C}`
	case `\d`:
		members = `\p{Nd}`
	case `\D`:
		members = `\P{Nd}`
	case `\p{IsBasicLatin}`:
		members = `\x00-\x7F`
	case `\p{IsLatin-1Supplement}`:
		members = `\x{80}-\x{FF}`
	}
	return members, rest
}

// translateClass translates the class at the start of text, which may subtract another: [a-z-[x]].
func translateClass(text string) (class, rest string) {
	// Every NCName has these two, whose ranges would fill pages of generated code.
	for _, escape := range [...]string{`\i`, `\c`} {
		if rest, ok := strings.CutPrefix(text, "["+escape+"-[:]]"); ok {
			members, _ := translateEscape(escape)
			return "[" + strings.Replace(members, ":", "", 1) + "]", rest
		}
	}
	class, rest = "[", text[1:]
	for rest != "" && rest[0] != ']' {
		var piece string
		switch {
		case rest[0] == '\\':
			piece, rest = translateEscape(rest)
		case strings.HasPrefix(rest, "-["):
			piece, rest = translateClass(rest[1:])
			return "[^" + complement(class+"]") + complement("["+complement(piece)+"]") + "]", strings.TrimPrefix(rest, "]")
		default:
			piece, rest = rest[:1], rest[1:]
		}
		class += piece
	}
	return class + "]", strings.TrimPrefix(rest, "]")
}

// complement returns the ranges of the characters that a class lacks.
func complement(class string) string {
	// The second member keeps the parser from making a literal of a class of one.
	tree, err := syntax.Parse(class+`|\x{10FFFF}`, syntax.Perl)
	if err != nil {
		return class
	}
	var out strings.Builder
	next := rune(0)
	for i := 0; i+1 < len(tree.Rune); i += 2 {
		if next < tree.Rune[i] {
			fmt.Fprintf(&out, `\x{%X}-\x{%X}`, next, tree.Rune[i]-1)
		}
		next = tree.Rune[i+1] + 1
	}
	return out.String() + `\x{10FFFF}`
}

// samples returns texts that match, the same on every run.
func (p *Pattern) samples() []string {
	compiled, err := p.Regexp()
	if err != nil || p.Loose {
		return nil
	}
	tree, _ := syntax.Parse(compiled.String(), syntax.Perl)
	random := rand.NewPCG(1, 1)
	texts := make([]string, 64)
	for i := range texts {
		texts[i] = string(appendSample(nil, tree, func(n int) int { return int(random.Uint64() % uint64(n)) }, 2+i/8))
	}
	return texts
}

// appendSample appends a match, in which each repetition goes fewer than spread beyond its least.
func appendSample(dst []rune, re *syntax.Regexp, choose func(n int) int, spread int) []rune {
	times := 1
	switch re.Op {
	case syntax.OpLiteral:
		return append(dst, re.Rune...)
	case syntax.OpCharClass:
		return appendMember(dst, re.Rune, choose)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return append(dst, 'a'+rune(choose(26)))
	case syntax.OpAlternate:
		return appendSample(dst, re.Sub[choose(len(re.Sub))], choose, spread)
	case syntax.OpQuest:
		times = choose(2)
	case syntax.OpStar:
		times = choose(spread)
	case syntax.OpPlus:
		times = 1 + choose(spread)
	case syntax.OpRepeat:
		if times = re.Min + choose(spread); re.Max >= 0 {
			times = min(times, re.Max)
		}
	}
	for ; times > 0 && len(dst) < longestExample; times-- {
		for _, sub := range re.Sub {
			dst = appendSample(dst, sub, choose, max(2, spread/2))
		}
	}
	return dst
}

// appendMember prefers letters and digits of ASCII, then its other visible characters.
func appendMember(dst, ranges []rune, choose func(n int) int) []rune {
	var plain, visible []rune
	for i := 0; i < len(ranges); i += 2 {
		for r := max(ranges[i], '!'); r <= min(ranges[i+1], '~'); r++ {
			if visible = append(visible, r); unicode.IsLetter(r) || unicode.IsDigit(r) {
				plain = append(plain, r)
			}
		}
	}
	for _, members := range [][]rune{plain, visible} {
		if len(members) > 0 {
			return append(dst, members[choose(len(members))])
		}
	}
	if len(ranges) == 0 {
		return dst
	}
	return append(dst, ranges[len(ranges)-1])
}
