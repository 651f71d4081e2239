package eval

import (
	"strings"
	"unicode/utf8"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// bytesPerStep prices the work on a string.
const bytesPerStep = 8

func (env *Env) length(e *core.Expr) Code {
	a := env.operand(e.Args[0])
	return func() Value {
		if s := a.value(); s.kind == String && env.spend(int(s.length)/bytesPerStep) {
			return IntValue(int64(utf8.RuneCountInString(s.Text())))
		}
		return InvalidValue()
	}
}

// roomForText reports whether the limits allow a string of that many bytes, and pays for it.
func (env *Env) roomForText(size int) bool {
	if size > MaxText {
		return env.exceed("a string would have more than %d bytes", MaxText)
	}
	return env.spend(size / bytesPerStep)
}

// textual returns the meaning of an operation on a string, or nil.
func (env *Env) textual(e *core.Expr) meaning {
	apply := env.textOperation(e)
	if apply == nil {
		return nil
	}
	return func(args []Value) Value {
		size := 0
		for _, arg := range args {
			size += int(arg.length)
		}
		if !env.roomForText(size) {
			return InvalidValue()
		}
		return apply(args[0].Text(), args[min(1, len(args)-1)].Text(), args[1:])
	}
}

// textOperation returns a function of the receiver s, the first argument t if that is a string,
// and all arguments.
func (env *Env) textOperation(e *core.Expr) func(s, t string, args []Value) Value {
	switch e.Name {
	case "concat":
		return func(s, t string, _ []Value) Value { return StringValue(s + t) }
	case "substring", "at":
		return func(s, _ string, args []Value) Value { return substring(s, args[0], args[len(args)-1]) }
	case "characters":
		return func(s, _ string, _ []Value) Value { return env.split(s, func(rune) bool { return true }, true) }
	case "tokenize":
		return env.tokenize
	case "indexOf":
		return func(s, t string, _ []Value) Value { return characterIndex(s, strings.Index(s, t)) }
	case "lastIndexOf":
		return func(s, t string, _ []Value) Value { return characterIndex(s, strings.LastIndex(s, t)) }
	case "startsWith":
		return func(s, t string, _ []Value) Value { return BoolValue(strings.HasPrefix(s, t)) }
	case "endsWith":
		return func(s, t string, _ []Value) Value { return BoolValue(strings.HasSuffix(s, t)) }
	case "equalsIgnoreCase":
		return func(s, t string, _ []Value) Value { return BoolValue(strings.EqualFold(s, t)) }
	case "toUpperCase", "toUpper":
		return func(s, _ string, _ []Value) Value {
			return StringValue(strings.ToUpper(strings.ReplaceAll(s, "ß", "SS")))
		}
	case "toLowerCase", "toLower":
		return func(s, _ string, _ []Value) Value { return StringValue(strings.ToLower(s)) }
	case "trim":
		return func(s, _ string, _ []Value) Value {
			return StringValue(strings.TrimFunc(s, func(r rune) bool { return r <= ' ' }))
		}
	case "toInteger":
		return func(s, _ string, _ []Value) Value { return env.parseInteger(s) }
	case "toReal":
		return func(s, _ string, _ []Value) Value { return parseReal(s) }
	case "toDate":
		return func(s, _ string, _ []Value) Value { return env.date(s) }
	case "toBoolean":
		return func(s, _ string, _ []Value) Value { return BoolValue(s == "true") }
	case "substituteAll":
		return func(s, old string, args []Value) Value {
			return env.substitute(s, old, args[1].Text(), strings.Count(s, old))
		}
	case "substituteFirst":
		return func(s, old string, args []Value) Value { return env.substitute(s, old, args[1].Text(), 1) }
	case "matches":
		return func(s, pattern string, _ []Value) Value { return env.matches(e, s, pattern) }
	case "replaceAll", "replaceFirst":
		return func(s, pattern string, args []Value) Value { return env.replace(e, s, pattern, args[1].Text()) }
	}
	return nil
}

func substring(s string, from, to Value) Value {
	count := utf8.RuneCountInString(s)
	first, firstOK := position(from, count)
	last, lastOK := position(to, count)
	switch {
	case !firstOK || !lastOK || first > last:
		return InvalidValue()
	case count == len(s):
		return StringValue(s[first : last+1])
	}
	return StringValue(string([]rune(s)[first : last+1]))
}

// characterIndex counts from 1, and is 0 for an offset of -1.
func characterIndex(s string, offset int) Value {
	if offset < 0 {
		return IntValue(0)
	}
	return IntValue(int64(utf8.RuneCountInString(s[:offset]) + 1))
}

func (env *Env) substitute(s, old, replacement string, times int) Value {
	if !env.roomForText(len(s) + times*len(replacement)) {
		return InvalidValue()
	}
	return StringValue(strings.Replace(s, old, replacement, times))
}

func (env *Env) tokenize(s, delimiters string, args []Value) Value {
	if len(args) == 0 {
		delimiters = " \t\n\r\f"
	}
	return env.split(s, func(r rune) bool { return strings.ContainsRune(delimiters, r) }, len(args) == 2 && args[1].IsTrue())
}

// split returns the runs between delimiters, and if asked each delimiter too.
func (env *Env) split(s string, isDelimiter func(rune) bool, withDelimiters bool) Value {
	height := len(env.stack)
	for s != "" && len(env.stack)-height <= MaxItems {
		end, wanted := strings.IndexFunc(s, isDelimiter), true
		if end < 0 {
			end = len(s)
		} else if end == 0 {
			_, end = utf8.DecodeRuneInString(s)
			wanted = withDelimiters
		}
		if wanted {
			env.push(StringValue(s[:end]))
		}
		s = s[end:]
	}
	return env.copyOf(Sequence, env.pop(height))
}

func (env *Env) toString(v Value) Value {
	switch v.kind {
	case String, Date:
		return StringValue(v.Text())
	case Enum:
		return StringValue(v.enum().Literals[v.bits].Name)
	}
	text := Printer{Model: env.model, MaxLength: MaxText}.Print(v)
	if !env.roomForText(len(text)) {
		return InvalidValue()
	}
	return StringValue(text)
}
