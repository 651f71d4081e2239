package eval

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A pattern is a regular expression as Java writes them.
type pattern struct {
	compiled *regexp.Regexp   // nil if it is malformed or beyond us
	beyondUs *diag.Diagnostic // set if Java would take it
}

type patternKey struct {
	text string
	e    *core.Expr
}

const maxPatterns = 256

func (env *Env) pattern(e *core.Expr, text string) *regexp.Regexp {
	p := env.patterns[patternKey{text, e}]
	if p == nil {
		if len(env.patterns) >= maxPatterns || env.patterns == nil {
			env.patterns = map[patternKey]*pattern{}
		}
		env.spend(1000 + 100*len(text))
		p = compilePattern(e, text)
		env.patterns[patternKey{strings.Clone(text), e}] = p
	}
	if p.beyondUs != nil {
		env.undecided(p.beyondUs)
	}
	return p.compiled
}

func compilePattern(e *core.Expr, text string) *pattern {
	if len(text) > meta.MaxPattern {
		return &pattern{beyondUs: diag.New(e.Pos, "ocl/limit", "a pattern has more than %d bytes", meta.MaxPattern)}
	}
	translated, lacking := translatePattern(text)
	compiled, err := regexp.Compile(translated)
	if err == nil && e.Name == "matches" {
		compiled, err = regexp.Compile(`\A(?:` + translated + `)\z`)
	}
	if fault := new(syntax.Error); errors.As(err, &fault) {
		switch fault.Code {
		case syntax.ErrMissingBracket, syntax.ErrMissingParen, syntax.ErrUnexpectedParen, syntax.ErrMissingRepeatArgument, syntax.ErrTrailingBackslash:
			return &pattern{}
		}
		lacking = fault.Expr
	}
	if lacking != "" {
		return &pattern{beyondUs: diag.New(e.Pos, "ocl/unsupported", "%s in the pattern %s is not supported", meta.Quote(lacking), meta.Quote(text))}
	}
	return &pattern{compiled: compiled}
}

// translatePattern respells what Go writes differently. It returns what Go would misread.
func translatePattern(text string) (translated, lacking string) {
	var out strings.Builder
	inClass := false
	for text != "" {
		piece, length := text[:1], 1
		switch {
		case text[0] == '\\':
			piece, length = translateEscape(text, inClass)
		case inClass && (text[0] == '[' || strings.HasPrefix(text, "&&")):
			return "", text[:min(2, len(text))]
		case text[0] == '[' || text[0] == ']':
			inClass = text[0] == '['
		}
		out.WriteString(piece)
		text = text[length:]
	}
	return out.String(), ""
}

func translateEscape(text string, inClass bool) (piece string, length int) {
	if quoted, ok := strings.CutPrefix(text, `\Q`); ok {
		quoted, rest, _ := strings.Cut(quoted, `\E`)
		return regexp.QuoteMeta(quoted), len(text) - len(rest)
	}
	if strings.HasPrefix(text, `\u`) && len(text) >= len(`\u0000`) {
		return `\x{` + text[2:6] + `}`, len(`\u0000`)
	}
	for name := range strings.FieldsSeq("Lower Upper ASCII Alpha Digit Alnum Punct Graph Print Blank Cntrl XDigit Space") {
		if escape := `\p{` + name + `}`; strings.HasPrefix(text, escape) {
			if piece = "[:" + strings.ToLower(name) + ":]"; !inClass {
				piece = "[" + piece + "]"
			}
			return piece, len(escape)
		}
	}
	length = min(2, len(text))
	return text[:length], length
}

// MatchCost returns the steps of a search for a pattern, which may try all its parts at each byte.
func MatchCost(s, pattern string) int { return len(s) * (1 + len(pattern)/8) }

func (env *Env) matches(e *core.Expr, s, text string) Value {
	compiled := env.pattern(e, text)
	if compiled == nil || !env.spend(MatchCost(s, text)) {
		return InvalidValue()
	}
	return BoolValue(compiled.MatchString(s))
}

func (env *Env) replace(e *core.Expr, s, text, replacement string) Value {
	compiled, limit := env.pattern(e, text), MaxItems
	if e.Name == "replaceFirst" {
		limit = 1
	}
	if compiled == nil || !env.room(len(s)) || !env.spend(MatchCost(s, text)) {
		return InvalidValue()
	}
	out, done := make([]byte, 0, len(s)), 0
	for _, match := range compiled.FindAllStringSubmatchIndex(s, limit) {
		before := len(out)
		out, done = append(out, s[done:match[0]]...), match[1]
		if out = env.expand(out, replacement, s, match); out == nil || !env.roomForText(len(out)-before) {
			return InvalidValue()
		}
	}
	return StringValue(string(out) + s[done:])
}

// expand appends a replacement in which $1 is a group and \ quotes. It is nil if there is no such group.
func (env *Env) expand(out []byte, replacement, s string, match []int) []byte {
	for i := 0; i < len(replacement); i++ {
		switch c := replacement[i]; {
		case c != '$' && c != '\\':
			out = append(out, c)
			continue
		case i+1 == len(replacement):
			return nil
		}
		i++
		switch group := 2 * int(replacement[i]-'0'); {
		case replacement[i-1] == '\\':
			out = append(out, replacement[i])
		case group >= min(len(match), 20) || len(out) > MaxText && !env.roomForText(len(out)):
			return nil
		case match[group] >= 0:
			out = append(out, s[match[group]:match[group+1]]...)
		}
	}
	if len(out) > MaxText && !env.roomForText(len(out)) {
		return nil
	}
	return out
}
