package sketch

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

type printer struct {
	strings.Builder
	*model.Model
	names   []string // by object
	classes map[*meta.Class]string
}

// Print returns a model with each object before its parts, and with the features that a file would
// hold. The text has no control character but its line breaks.
func Print(m *model.Model) string { return PrintNamed(m, Names(m, nil)) }

// PrintNamed is Print with a name for each object, by its id.
func PrintNamed(m *model.Model, names []string) string {
	p := &printer{Model: m, names: names, classes: classNames(m.Meta)}
	for _, o := range m.TopDown() {
		p.object(o)
	}
	return p.String()
}

// Names returns a name for each object, by its id. An object that has none among those given, which
// are by id too, is named after its class and numbered.
func Names(m *model.Model, given []string) []string {
	names, taken, used := make([]string, m.End()), map[string]bool{}, map[string]int{}
	for _, name := range names[:copy(names, given)] {
		taken[name] = true
	}
	for _, o := range m.TopDown() {
		for stem := stemOf(m.Class(o).Name); names[o] == ""; {
			used[stem]++
			if name := stem + strconv.Itoa(used[stem]); !taken[name] {
				names[o] = name
			}
		}
	}
	return names
}

// Stem returns the name that objects of a class get before their number.
func Stem(class string) string { return stemOf(class[strings.LastIndex(class, ":")+1:]) }

// stemOf turns URLMap into urlMap. A stem never ends in a digit, so numbering cannot make two names equal.
func stemOf(class string) string {
	name := []rune(meta.Identifier(class))
	for i, r := range name {
		if !unicode.IsUpper(r) || i > 0 && i+1 < len(name) && unicode.IsLower(name[i+1]) {
			break
		}
		name[i] = unicode.ToLower(r)
	}
	if len(name) == 0 || unicode.IsDigit(name[len(name)-1]) {
		name = append(name, '_')
	}
	return string(name)
}

// classNames qualifies the classes that share their name.
func classNames(mm *meta.Metamodel) map[*meta.Class]string {
	bearers, names := map[string]int{}, map[*meta.Class]string{}
	for _, c := range mm.Classes {
		bearers[c.Name]++
	}
	for _, c := range mm.Classes {
		names[c] = syntax.QuoteName(c.Name)
		for p := c.Package; p != nil && bearers[c.Name] > 1; p = p.Parent {
			names[c] = syntax.QuoteName(p.Name) + "::" + names[c]
		}
	}
	return names
}

func (p *printer) object(o model.Object) {
	p.WriteString(syntax.QuoteName(p.names[o]) + " : " + p.classes[p.Class(o)] + " {")
	end := "}\n"
	for _, f := range p.Class(o).Features {
		values := p.Values(o, f)
		if len(values) == 0 && f.HasDefault && !f.Many() && !f.Unsettable {
			values = []meta.Cell{f.Default}
		}
		if len(values) > 0 && f.Written() && !f.Auxiliary {
			p.slot(f, values)
			end = "\n}\n"
		}
	}
	p.WriteString(end)
}

func (p *printer) slot(f *meta.Feature, values []meta.Cell) {
	const width, indent = 100, "    "
	keyword := "attr "
	if f.Target != nil {
		keyword = "ref "
	}
	lineStart := p.Builder.Len()
	p.WriteString("\n  " + keyword + syntax.QuoteName(f.Name) + " = ")
	for i, value := range values {
		text := p.value(f, value)
		if i > 0 && p.Builder.Len()-lineStart+len(", ")+len(text) > width {
			lineStart = p.Builder.Len() + 1
			p.WriteString(",\n" + indent)
		} else if i > 0 {
			p.WriteString(", ")
		}
		p.WriteString(text)
	}
}

// Literal returns a value of an attribute as Print spells it.
func Literal(m *model.Model, f *meta.Feature, value meta.Cell) string {
	return (&printer{Model: m}).value(f, value)
}

func (p *printer) value(f *meta.Feature, value meta.Cell) string {
	if f.Target != nil {
		return syntax.QuoteName(p.names[value])
	}
	switch text := p.Spell(f.Data, value); f.Data.Kind {
	case meta.Enum:
		return syntax.QuoteName(f.Data.Literals[value].Name)
	case meta.Bool, meta.Int, meta.Real, meta.BigInt, meta.Decimal:
		return text
	case meta.Char:
		if code, err := strconv.ParseUint(text, 10, 16); err == nil && !utf16.IsSurrogate(rune(code)) {
			text = string(rune(code))
		}
		return syntax.Quote(text)
	default:
		return syntax.Quote(text)
	}
}
