package atl

import (
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// javaText is what a string's + appends. Java adds an address to the name of an object or of the
// undefined value, where we add the object's number, or nothing.
func (m *machine) javaText(v value) string {
	if v.Kind() == eval.String {
		return v.Text()
	}
	return string(m.spell(nil, v, false))
}

// prettyText is what toString gives for all but strings, numbers and literals.
func (m *machine) prettyText(v value) string { return string(m.spell(nil, v, true)) }

func (m *machine) spell(out []byte, v value, pretty bool) []byte {
	if m.spend(1 + len(v.Text())/8); len(out) > eval.MaxText && !m.env.SpendText(len(out)) {
		m.giveUp()
	}
	switch sort := sortOf(v); {
	case sort == onString && pretty:
		return append(append(append(out, '\''), v.Text()...), '\'')
	case sort == onSymbol && v.Tag() == enumTag && pretty:
		return append(append(out, '#'), v.Text()...)
	case sort == onSymbol && v.Tag() == uint64(meta.Char):
		code, _ := strconv.Atoi(v.Text())
		return append(out, string(rune(code))...)
	case sort == onString, sort == onSymbol:
		return append(out, v.Text()...)
	case sort == onBoolean:
		return strconv.AppendBool(out, v.IsTrue())
	case sort == onInteger:
		return strconv.AppendInt(out, v.Int(), 10)
	case sort == onReal:
		return (&meta.DataType{Kind: meta.Real}).Append(out, meta.RealCell(v.Real()))
	case sort == onUndefined:
		return append(out, "OclUndefined"...)
	case sort == onObject:
		return append(out, m.objectName(v, pretty)...)
	case sort == onClass:
		c := v.Thing().(*class)
		return append(out, c.of.name+"!"+c.Name...)
	case sort == onType:
		return append(out, v.Thing().(native).name...)
	case sort == onModule:
		return append(out, m.module.Unit.Name.Text+" : ASMModule"...)
	case sort == 0:
		return append(out, pick(pretty, "<null>", "null")...)
	}
	return m.spellItems(out, v, pretty)
}

func (m *machine) objectName(object value, pretty bool) string {
	c, s := m.classOf(object), m.stores[object.ModelIndex()]
	if !pretty {
		return c.Name + "@" + s.Name + "#" + strconv.Itoa(int(object.Object()))
	}
	if f := c.Feature("name"); f != nil && !f.Many() {
		if name := m.get(object, f); name.Kind() == eval.String {
			return s.Name + "!" + name.Text()
		}
	}
	return s.Name + "!<unnamed>"
}

func (m *machine) spellItems(out []byte, v value, pretty bool) []byte {
	opening, closing, items := "[", "]", v.Items()
	if kind := v.Kind(); pretty || kind == eval.Tuple {
		opening, closing = strings.TrimSuffix(m.typeOf(v).Thing().(native).name, "Type")+" {", "}"
	} else if kind == eval.Map {
		opening, closing = "{", "}"
	}
	out = append(out, opening...)
	for i := 0; i < len(items); i++ {
		if i > 0 {
			out = append(out, ", "...)
		}
		switch {
		case v.Kind() == eval.Tuple:
			names, parts := v.Parts()
			if items = parts; i < len(parts) {
				out = m.spell(append(append(out, names[i].Name...), pick(pretty, " = ", "=")...), parts[i], pretty)
			}
		case v.Kind() == eval.Map:
			out = m.spell(append(out, pick(pretty, "(", "")...), items[i], pretty)
			i++
			out = append(m.spell(append(out, pick(pretty, ", ", "=")...), items[i], pretty), pick(pretty, ")", "")...)
		default:
			out = m.spell(out, items[i], pretty)
		}
	}
	return append(out, closing...)
}

func pick(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

// describe names a value for a message.
func (m *machine) describe(v value) string {
	switch sort := sortOf(v); sort {
	case 0:
		return m.lacking + ", which has no value"
	case onUndefined:
		return "undefined"
	case onString:
		return "the String " + meta.Quote(v.Text())
	case onBoolean, onInteger, onReal:
		return "the " + m.prettyText(m.typeOf(v)) + " " + m.prettyText(v)
	case onSymbol:
		return pick(v.Tag() == enumTag, "the literal ", "the value ") + m.prettyText(v)
	case onObject:
		return "an object of the class " + m.classOf(v).Name
	case onClass, onType:
		return "the type " + m.prettyText(v)
	case onModule:
		return "the module"
	case onTuple:
		return "a Tuple"
	default:
		return pick(sort == onOrderedSet, "an ", "a ") + m.prettyText(m.typeOf(v))
	}
}
