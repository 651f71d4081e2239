package codegen

import (
	"math"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// facets returns a function that tells whether the facets of a type allow a value, given its spelling.
// It is empty if there are none. The conditions are those of meta.DataType.Check.
func (t *translator) facets(d *meta.DataType) string {
	if d == nil || d.Facets == nil {
		return ""
	}
	spelling := t.variable("text", text)
	defer t.forget(spelling)
	allowed := t.allows(d, spelling)
	if allowed.constant == true {
		return ""
	}
	return t.function(allowed, boolean, t.param(spelling)).code
}

func (t *translator) allows(d *meta.DataType, spelling value) value {
	switch d.Kind {
	case meta.Enum:
		var names []value
		for _, l := range d.Literals {
			if d.Check(l.Text) == nil {
				names = append(names, t.textOf(l.Name))
			}
		}
		return t.isAmong(spelling, names)
	case meta.Char, meta.Date:
		return t.coerce(t.refuse(d.Pos, "the facets of %v, whose values have no one spelling", d), boolean)
	}
	all, isList := truth(true), false
	for from := d; from != nil && from.Facets != nil; from = from.Facets.Base {
		isList = isList || from.Facets.Item != nil
	}
	for from := d; from != nil && from.Facets != nil; from = from.Facets.Base {
		f := facetWriter{t, d, from.Facets, spelling}
		for _, condition := range [...]value{f.choices(), f.items(), f.patterns(), f.length(isList), f.bounds(), f.digits()} {
			all = connect(all, true, condition)
		}
	}
	return all
}

// A facetWriter translates one step in the derivation of a type.
type facetWriter struct {
	*translator
	data *meta.DataType
	*meta.Facets
	spelling value
}

// anyOf holds if one of some conditions does, or if there are none.
func anyOf[T any](options []T, condition func(T) value) value {
	some := truth(len(options) == 0)
	for _, option := range options {
		some = connect(some, false, condition(option))
	}
	return some
}

func (f facetWriter) choices() value {
	listed := anyOf(f.Enumeration, func(option string) value { return f.compare("==", "!=", option) })
	if _, isNumber := f.reader(); !isNumber && len(f.Enumeration) > 1 {
		var options []value
		for _, option := range f.Enumeration {
			options = append(options, f.textOf(option))
		}
		listed = f.isAmong(f.spelling, options)
	}
	return connect(listed, true, anyOf(f.Members, func(member *meta.DataType) value { return f.holds(f.spells(member, f.spelling)) }))
}

func (f facetWriter) words() value {
	return f.plan.call("Strings.tokenize", collectionOf(text), f.spelling, f.textOf(" \t\n\r"), truth(false))
}

func (f facetWriter) items() value {
	if f.Item == nil {
		return truth(true)
	}
	item := f.variable("", text)
	defer f.forget(item)
	return f.quantify(f.words(), true, loop{item, f.spells(f.Item, item)})
}

// spells tells whether any text, as a list or a union holds it, is a value of a type.
func (t *translator) spells(d *meta.DataType, spelling value) value {
	const whole, fraction = `[+-]?[0-9]+`, `[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?`
	f, formed := facetWriter{t, d, new(meta.Facets), spelling}, truth(true)
	switch d.Kind {
	case meta.Enum:
		for _, l := range d.Literals {
			if d.Check(l.Text) == nil {
				f.Enumeration = append(f.Enumeration, l.Text)
			}
		}
		return connect(truth(len(f.Enumeration) > 0), true, f.choices())
	case meta.Bool:
		formed = f.matches("true|false|0|1")
	case meta.Int:
		f.Lower.Text, f.Upper.Text = strconv.FormatInt(d.Min, 10), strconv.FormatInt(d.Max, 10)
		formed = connect(f.matches(whole), true, f.bounds())
	case meta.BigInt:
		formed = f.matches(whole)
	case meta.Decimal:
		formed = f.matches(fraction)
	case meta.Real:
		formed = f.matches(fraction + "|-?INF|NaN")
	case meta.Bytes:
		formed = f.matches("([0-9a-fA-F]{2})*")
	}
	if d.Facets == nil {
		return formed
	}
	return connect(formed, true, t.allows(d, spelling))
}

func (f facetWriter) matches(pattern string) value {
	return f.plan.call("Strings.matches", boolean, f.spelling, f.textOf(pattern))
}

func (f facetWriter) patterns() value {
	return anyOf(f.Patterns, func(p *meta.Pattern) value {
		const longest = 60_000 // of a string in a class file
		compiled, err := p.Regexp()
		if err != nil || len(compiled.String()) > longest {
			return f.coerce(f.refuse(f.data.Pos, "the pattern %s of %v", meta.Quote(p.Text), f.data), boolean)
		}
		// Java reads what Go does here, but for && as the intersection of classes.
		return f.matches(strings.ReplaceAll(compiled.String(), "&&", `&\&`))
	})
}

func (f facetWriter) length(isList bool) value {
	length, unit := f.plan.call("Strings.length", integer, f.spelling), 1
	if isList {
		length = derive(integer, f.words().dot()+f.size)
	} else if f.data.Kind == meta.Bytes {
		unit = 2
	}
	fits := truth(true)
	if f.MinLength > 0 {
		fits = compare(length, ">=", "<", f.count(unit*f.MinLength))
	}
	if f.MaxLength != nil {
		fits = connect(fits, true, compare(length, "<=", ">", f.count(unit**f.MaxLength)))
	}
	return fits
}

func (f facetWriter) count(n int) value { return f.integerOf(int64(min(n, math.MaxInt32)), integer) }

func (f facetWriter) bounds() value {
	within := func(b meta.Bound, strict, opposite string) value {
		switch {
		case b.Text == "":
			return truth(true)
		case b.Exclusive:
			return f.compare(strict, opposite+"=", b.Text)
		}
		return f.compare(strict+"=", opposite, b.Text)
	}
	return connect(within(f.Lower, ">", "<"), true, within(f.Upper, "<", ">"))
}

// reader names the function that reads the numbers of the type.
func (f facetWriter) reader() (name string, isNumber bool) {
	switch f.data.Kind {
	case meta.Int, meta.BigInt:
		return "Strings.toInteger", true
	case meta.Real, meta.Decimal:
		return "Strings.toReal", true
	}
	return "", false
}

// compare orders numbers by value, and all else as text.
func (f facetWriter) compare(operator, opposite, limit string) value {
	a, b := f.spelling, f.textOf(limit)
	if read, isNumber := f.reader(); isNumber {
		x, err := strconv.ParseFloat(limit, 64)
		switch a = f.plan.call(read, number, a).failing(); {
		case err != nil, math.IsNaN(x):
			return f.coerce(f.refuse(f.data.Pos, "the facet %s of %v, which is no number", meta.Quote(limit), f.data), boolean)
		case math.Abs(x) >= 1<<53 && strings.Trim(limit, "+-0123456789") == "":
			b = f.plan.call("Strings.toInteger", number, b)
		default:
			b = f.realOf(x)
		}
	}
	return compare(f.plan.call("Ocl.compare", integer, a, b), operator, opposite, f.count(0))
}

func (f facetWriter) digits() value {
	atMost := func(n int, ignored string) value {
		digits := f.plan.call("Strings.replaceAll", text, f.spelling, f.textOf(ignored), f.textOf(""))
		return compare(f.plan.call("Strings.length", integer, digits), "<=", ">", f.count(n))
	}
	fits := truth(true)
	if f.TotalDigits > 0 {
		fits = atMost(f.TotalDigits, `^[+-]?0+|[+.-]`)
	}
	if f.FractionDigits != nil {
		fits = connect(fits, true, atMost(*f.FractionDigits, `^[^.]*\.?`))
	}
	return fits
}
