package example

import (
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// comparison holds if some value at the end of the path compares so. An unset attribute is only
// equal to null, and neither less nor greater than anything.
func (c *compiler) comparison(a *atom, it operand) string {
	operator := " " + a.operator.Text + " "
	if a.other == nil && a.value.Kind == sketch.Null {
		return c.unset(a, it)
	}
	return c.someValue(a, it, a.path, func(left string, f *meta.Feature) string {
		if a.other == nil {
			return left + operator + c.literal(a.value, f, a.orders())
		}
		start, ok := c.object(a.value.Name(), it)
		if !ok {
			return "false"
		}
		return c.someValue(a, start, a.other, func(right string, other *meta.Feature) string {
			if x, y := elementType(f), elementType(other); !x.Conforms(y) && !y.Conforms(x) {
				return c.fail(a.operator.Pos, "example/wrong-type", "%v is %v, but %v is %v", f, x, other, y)
			}
			return left + operator + right
		})
	})
}

func (a *atom) orders() bool { return a.operator.Text != "=" && a.operator.Text != "<>" }

func elementType(f *meta.Feature) *core.Type {
	if t := core.FeatureType(f); !t.IsCollection() {
		return t
	}
	return core.FeatureType(f).Elem
}

// attribute returns the condition that the test holds of an attribute at the end of a path.
func (c *compiler) attribute(it operand, path []notation.Name, test func(value string, f *meta.Feature) string) string {
	return c.along(it, path, reference, func(last operand, name notation.Name) string {
		found := c.named(last.class, name)
		if len(found) > 0 && !slices.ContainsFunc(found, func(f *meta.Feature) bool { return f.Data != nil }) {
			return c.fail(name.Pos, "example/wrong-nature", "%v is a reference, not an attribute: write reference{via %s}", found[0], name.Text)
		}
		var ways []string
		for _, f := range found {
			if f.Data != nil {
				ways = append(ways, c.reading(last, f, func(value string) string { return test(value, f) }))
			}
		}
		return some(ways...)
	})
}

func (c *compiler) someValue(a *atom, it operand, path []notation.Name, test func(value string, f *meta.Feature) string) string {
	return c.attribute(it, path, func(value string, f *meta.Feature) string {
		switch kind := f.Data.Kind; {
		case a.orders() && (kind == meta.Bool || kind == meta.Enum || kind >= meta.Bytes):
			return c.fail(a.operator.Pos, "example/wrong-type", "the values of %v have no order: write = or <>", f.Data)
		case f.Many():
			element := c.variable(f.Name)
			return fmt.Sprintf("%s->exists(%s | %s)", value, element, bare(test(element, f)))
		case a.orders() && !f.HasDefault:
			return all(value+" <> null", test(value, f))
		}
		return test(value, f)
	})
}

func (c *compiler) unset(a *atom, it operand) string {
	if a.orders() {
		return c.fail(a.operator.Pos, "example/wrong-type", "null has no order: write = or <>")
	}
	return c.attribute(it, a.path, func(value string, _ *meta.Feature) string {
		if a.operator.Text == "=" {
			return value + "->isEmpty()"
		}
		return value + "->notEmpty()"
	})
}

// literal returns what OCL reads where an attribute has the value. As a limit, any number will do.
func (c *compiler) literal(v sketch.Value, f *meta.Feature, isLimit bool) string {
	m := model.New(c.spec.Meta)
	cell, err := v.Cell(m, f.Data)
	switch {
	case err == nil:
	case isLimit && (v.Kind == sketch.Integer || v.Kind == sketch.Real) && elementType(f).Conforms(core.Real):
		return v.Text
	default:
		return c.fail(v.Pos, "example/wrong-type", "%v", err)
	}
	if c.env == nil {
		c.env = eval.NewEnv(c.spec)
	}
	c.env.SetModel(m)
	text := eval.Printer{}.Print(c.env.FromCell(f, cell))
	switch f.Data.Kind {
	case meta.Date:
		return "EDate{" + text + "}"
	case meta.Enum:
		return c.subject.Spell(elementType(f)) + "::" + syntax.QuoteName(f.Data.Literals[cell].Name)
	}
	return text
}
