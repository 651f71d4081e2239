// Package sketch is the notation in which people read and write objects:
//
//	shelf1 : Shelf {
//	  attr label = 'A'
//	  ref items = book1, film1
//	}
//
// Its names, literals and comments are those of OCL.
package sketch

import (
	"slices"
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
func Print(m *model.Model) string {
	p := &printer{Model: m, names: make([]string, m.End()), classes: classNames(m.Meta)}
	objects := topDown(m)
	used := map[string]int{}
	for _, o := range objects {
		stem := stemOf(m.Class(o).Name)
		used[stem]++
		p.names[o] = stem + strconv.Itoa(used[stem])
	}
	for _, o := range objects {
		p.object(o)
	}
	return p.String()
}

func topDown(m *model.Model) []model.Object {
	order, stack := make([]model.Object, 0, m.Size()), slices.Collect(m.Roots())
	for slices.Reverse(stack); len(stack) > 0; {
		last := len(stack) - 1
		o := stack[last]
		order, stack = append(order, o), stack[:last]
		for _, f := range m.Class(o).Features {
			if f.Containment {
				for _, part := range m.Values(o, f) {
					stack = append(stack, model.Object(part))
				}
			}
		}
		slices.Reverse(stack[last:])
	}
	return order
}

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
	p.WriteString(p.names[o] + " : " + p.classes[p.Class(o)] + " {")
	end := "}\n"
	for _, f := range p.Class(o).Features {
		values := p.Values(o, f)
		if len(values) == 0 && f.HasDefault && !f.Many() && !f.Unsettable {
			values = []meta.Cell{f.Default}
		}
		if len(values) > 0 && f.Written() {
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

func (p *printer) value(f *meta.Feature, value meta.Cell) string {
	if f.Target != nil {
		return p.names[value]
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
