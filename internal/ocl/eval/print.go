package eval

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// A Printer spells values as OCL literals. The items of a set or a bag are sorted.
type Printer struct {
	Model     *model.Model
	Name      func(*model.Model, model.Object) string // nil for the class and the number
	MaxLength int                                     // in bytes, after which the rest is elided; 0 for no limit
}

// Print returns the literal of a value.
func (p Printer) Print(v Value) string {
	var out strings.Builder
	p.print(&out, v)
	return out.String()
}

func (p Printer) print(out *strings.Builder, v Value) {
	switch v.kind {
	case Null:
		out.WriteString("null")
	case Invalid:
		out.WriteString("invalid")
	case Bool:
		out.WriteString(strconv.FormatBool(v.IsTrue()))
	case Int, Real:
		out.WriteString(spellNumber(v))
	case String, Date:
		text := v.Text()
		if p.MaxLength > 0 && len(text) > p.MaxLength {
			text = strings.ToValidUTF8(text[:p.MaxLength], "") + "..."
		}
		out.WriteString(syntax.Quote(text))
	case Enum:
		out.WriteString(syntax.QuoteName(v.enum().Name) + "::" + syntax.QuoteName(v.enum().Literals[v.bits].Name))
	case Type:
		out.WriteString(v.typ().String())
	case Object:
		if o := v.Object(); p.Name != nil {
			out.WriteString(p.Name(p.Model, o))
		} else {
			out.WriteString(p.Model.Class(o).Name + " #" + strconv.Itoa(int(o)))
		}
	case Tuple:
		parts := v.Items()[0].typ().Parts
		p.printList(out, "Tuple", len(parts), func(i int) {
			out.WriteString(syntax.QuoteName(parts[i].Name) + " = ")
			p.print(out, v.Items()[i+1])
		})
	case Map:
		p.printList(out, "Map", int(v.length)/2, func(i int) {
			p.print(out, v.Items()[2*i])
			out.WriteString(" with ")
			p.print(out, v.Items()[2*i+1])
		})
	default:
		items := v.Items()
		if !v.kind.isOrdered() && (p.MaxLength == 0 || len(items) <= p.MaxLength) { // else most are elided
			items = slices.Clone(items)
			slices.SortStableFunc(items, printingOrder)
		}
		p.printList(out, (core.SetType + core.TypeKind(v.kind-Set)).String(), len(items), func(i int) { p.print(out, items[i]) })
	}
}

func (p Printer) printList(out *strings.Builder, name string, n int, printItem func(int)) {
	out.WriteString(name + "{")
	for i := range n {
		if i > 0 {
			out.WriteString(", ")
		}
		if p.MaxLength > 0 && out.Len() > p.MaxLength {
			out.WriteString("... " + strconv.Itoa(n-i) + " more")
			break
		}
		printItem(i)
	}
	out.WriteString("}")
}

func printingOrder(a, b Value) int {
	switch {
	case areComparable(a, b):
		return compare(a, b)
	case a.kind != b.kind:
		return cmp.Compare(a.kind, b.kind)
	case a.hasItems():
		return slices.CompareFunc(a.Items(), b.Items(), printingOrder)
	}
	return cmp.Compare(a.bits, b.bits)
}
