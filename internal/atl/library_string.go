package atl

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// Positions in strings count UTF-16 units, as Java's do.

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func units(s string) []uint16 { return utf16.Encode([]rune(s)) }

func lengthOf(s string) int {
	if isASCII(s) {
		return len(s)
	}
	return len(units(s))
}

// scanned returns a string that an operation is about to go through, and pays for that.
func (m *machine) scanned(v value) string {
	s := m.text(v)
	m.spend(len(s) / 8)
	return s
}

// concatenation extends the last long string in place, which makes a loop that appends linear.
func (m *machine) concatenation(a, b string) value {
	const longText = 1024
	size := len(a) + len(b)
	if len(a) >= longText && size <= eval.MaxText && a == m.longest.String() {
		m.spend(len(b)) // which pays for its growth too
		m.longest.WriteString(b)
		return eval.StringValue(m.longest.String())
	}
	if !m.env.SpendText(size) {
		m.giveUp()
	}
	if len(a) < longText {
		return eval.StringValue(a + b)
	}
	m.longest.Reset()
	m.longest.Grow(size)
	m.longest.WriteString(a)
	m.longest.WriteString(b)
	return eval.StringValue(m.longest.String())
}

// substring takes the units from first up to, but without, end, both counted from 0.
func (m *machine) substring(v value, first, end int) value {
	s := m.scanned(v)
	switch length := lengthOf(s); {
	case first < 0 || end > length || first > end:
		return m.crash(kindOutOfRange, "there are no characters %d to %d in %s", first+1, end, meta.Quote(s))
	case length == len(s):
		return eval.StringValue(s[first:end])
	}
	return eval.StringValue(string(utf16.Decode(units(s)[first:end])))
}

func (m *machine) compareText(a, b value) int {
	s, t := m.scanned(a), m.text(b)
	if isASCII(s) || isASCII(t) {
		return strings.Compare(s, t)
	}
	return slices.Compare(units(s), units(t))
}

// ocl returns the meaning of an operation that is the same in OCL's library, under that name.
func ocl(name string) meaning {
	return func(c *caller, a []value) value {
		for _, arg := range a {
			c.text(arg)
		}
		if c.borrowed == nil {
			c.borrowed = c.env.TextOperation(&core.Expr{Name: name, Pos: c.e.Pos})
		}
		return c.borrowed(a)
	}
}

func position(find func(s, t string) int) meaning {
	return func(c *caller, a []value) value {
		s := c.scanned(a[0])
		offset := find(s, c.text(a[1]))
		if offset > 0 {
			offset = lengthOf(s[:offset])
		}
		return wrapped(offset)
	}
}

func (l catalogue) addStrings() {
	l.add("+ concat", onString, 1, func(c *caller, a []value) value { return c.concatenation(a[0].Text(), c.javaText(a[1])) })
	l.add("size", onString, 0, func(c *caller, a []value) value { return wrapped(lengthOf(c.scanned(a[0]))) })
	l.add("<", onString, 1, func(c *caller, a []value) value { return eval.BoolValue(c.compareText(a[0], a[1]) < 0) })
	l.add("<=", onString, 1, func(c *caller, a []value) value { return eval.BoolValue(c.compareText(a[0], a[1]) <= 0) })
	l.add(">", onString, 1, func(c *caller, a []value) value { return eval.BoolValue(c.compareText(a[0], a[1]) > 0) })
	l.add(">=", onString, 1, func(c *caller, a []value) value { return eval.BoolValue(c.compareText(a[0], a[1]) >= 0) })
	l.add("substring", onString, 2, func(c *caller, a []value) value {
		return c.substring(a[0], int(truncated(c.number(a[1])))-1, int(truncated(c.number(a[2]))))
	})
	l.add("indexOf", onString, 1, position(strings.Index))
	l.add("lastIndexOf", onString, 1, position(strings.LastIndex))
	l.add("toUpper", onString, 0, ocl("toUpper"))
	l.add("toLower", onString, 0, ocl("toLower"))
	l.add("toSequence", onString, 0, ocl("characters"))
	l.add("startsWith", onString, 1, ocl("startsWith"))
	l.add("endsWith", onString, 1, ocl("endsWith"))
	l.add("regexReplaceAll", onString, 2, ocl("replaceAll"))
	l.add("split", onString, 1, func(c *caller, a []value) value { return c.split(c.scanned(a[0]), c.text(a[1])) })
	l.add("replaceAll", onString, 2, func(c *caller, a []value) value { // of the first characters only
		return eval.StringValue(strings.ReplaceAll(c.scanned(a[0]), c.substring(a[1], 0, 1).Text(), c.substring(a[2], 0, 1).Text()))
	})
	l.add("toInteger", onString, 0, func(c *caller, a []value) value {
		n, err := strconv.ParseInt(c.scanned(a[0]), 10, 32)
		if err != nil {
			c.crash(kindBadValue, "%s is not an Integer", meta.Quote(a[0].Text()))
		}
		return wrapped(n)
	})
	l.add("toReal", onString, 0, func(c *caller, a []value) value {
		cell, err := (&meta.DataType{Kind: meta.Real}).Parse(c.scanned(a[0]))
		if err != nil {
			c.crash(kindBadValue, "%s is not a Real", meta.Quote(a[0].Text()))
		}
		return eval.DoubleValue(cell.Real())
	})
}

func (l catalogue) addJavaStrings() {
	l.addJava("length", onString, 0, l["size"][0].apply)
	l.addJava("isEmpty", onString, 0, func(_ *caller, a []value) value { return eval.BoolValue(a[0].Text() == "") })
	l.addJava("contains", onString, 1, func(c *caller, a []value) value {
		return eval.BoolValue(strings.Contains(c.scanned(a[0]), c.text(a[1])))
	})
	l.addJava("toUpperCase", onString, 0, ocl("toUpper"))
	l.addJava("toLowerCase", onString, 0, ocl("toLower"))
	l.addJava("trim", onString, 0, ocl("trim"))
	l.addJava("matches", onString, 1, ocl("matches"))
	l.addJava("equalsIgnoreCase", onString, 1, ocl("equalsIgnoreCase"))
	l.addJava("replace", onString, 2, ocl("substituteAll"))
	l.addJava("replaceFirst", onString, 2, ocl("replaceFirst"))
	l.addJava("hashCode", onString|onInteger, 0, func(c *caller, a []value) value {
		c.spend(a[0].Weight())
		hash, _ := javaHash(a[0])
		return wrapped(hash)
	})
	l.addJava("charAt", onString, 1, func(c *caller, a []value) value {
		character := c.substring(a[0], c.integer(a[1]), c.integer(a[1])+1).Text()
		return eval.SymbolValue(uint64(meta.Char), strconv.Itoa(int(units(character)[0])))
	})
	l.addJava("compareTo", onString, 1, func(c *caller, a []value) value {
		s, t := units(c.scanned(a[0])), units(c.scanned(a[1]))
		for i := range min(len(s), len(t)) {
			if s[i] != t[i] {
				return wrapped(int(s[i]) - int(t[i]))
			}
		}
		return wrapped(len(s) - len(t))
	})
}

// split is Java's: it drops empty pieces at the end, and one before an empty match at the start.
func (c *caller) split(s, pattern string) value {
	compiled := c.env.Pattern(c.e, pattern)
	if compiled == nil {
		return c.giveUp()
	}
	c.spend(eval.MatchCost(s, pattern))
	base, done := len(c.args), 0
	for _, match := range compiled.FindAllStringIndex(s, -1) {
		if match[1] > 0 {
			c.args, done = append(c.args, eval.StringValue(s[done:match[0]])), match[1]
		}
	}
	c.args = append(c.args, eval.StringValue(s[done:]))
	for done > 0 && len(c.args) > base && c.args[len(c.args)-1].Text() == "" {
		c.args = c.args[:len(c.args)-1]
	}
	return c.gather(eval.Sequence, base)
}
