package eval

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// FromCell returns the value of one cell of a feature.
func (env *Env) FromCell(f *meta.Feature, c meta.Cell) Value {
	if f.Target != nil {
		return ObjectValue(model.Object(c))
	}
	switch f.Data.Kind {
	case meta.Bool:
		return BoolValue(c != 0)
	case meta.Int:
		if c.Int() == -1 && isUnlimitedNatural(f.Data) {
			return RealValue(math.Inf(1))
		}
		return IntValue(c.Int())
	case meta.Real:
		return RealValue(c.Real())
	case meta.Enum:
		return EnumValue(f.Data, int(c))
	case meta.Char:
		code, _ := strconv.Atoi(env.model.Text(c)) // the store holds only valid spellings
		return StringValue(string(rune(code)))
	case meta.BigInt:
		return env.parseInteger(env.model.Text(c))
	case meta.Decimal:
		return parseReal(env.model.Text(c))
	case meta.Date:
		return env.date(env.model.Text(c))
	}
	return StringValue(env.model.Text(c))
}

// isUnlimitedNatural reports whether -1 stands for * in a type, as it does in UML's files.
func isUnlimitedNatural(t *meta.DataType) bool { return t.Name == "UnlimitedNatural" }

func spelledDate(t time.Time, text string) Value {
	v := StringValue(text)
	v.kind, v.bits = Date, uint64(t.UnixMilli())
	return v
}

// DateValue returns an instant, spelled as EMF writes it.
func DateValue(t time.Time) Value { return spelledDate(t, t.UTC().Format(meta.DateLayout)) }

// Instant returns the time of a Date.
func (v Value) Instant() time.Time { return time.UnixMilli(int64(v.bits)) }

// date reads the spellings that EMF writes. One without a zone is in UTC, wherever we run.
func (env *Env) date(text string) Value {
	for _, layout := range [...]string{
		"2006-1-2T15:4:5Z0700", "2006-1-2", "2006-1-2T15:4:5Z07:00", "2006-1-2T15:4:5", "2006-1-2T15:4", "2006-1-2Z07:00",
	} {
		if t, err := time.Parse(layout, strings.TrimSpace(text)); err == nil {
			return spelledDate(t, text)
		}
	}
	return env.undecided(diag.New(diag.Pos{}, "ocl/unsupported", "the date %s is not on the calendar", meta.Quote(text)))
}

// ToCell returns the cell that holds v in a feature, and false if v is no value of its type. It
// rounds a number for a float of 32 bits, and adds to the model any text that it needs.
func (env *Env) ToCell(f *meta.Feature, v Value) (meta.Cell, bool) {
	if f.Target != nil {
		return v.Object().Cell(), env.isInstance(v, f.Target)
	}
	t := f.Data
	if t.Kind.IsText() {
		text, ok := spelling(t, v)
		if !ok || len(text) > model.MaxText || t.Check(text) != nil {
			return 0, false
		}
		return env.model.NewText(t.Canonical(text)), true
	}
	cell, ok := plainCell(t, v)
	return cell, ok && (t.Facets == nil || t.Check(string(t.Append(nil, cell))) == nil)
}

func plainCell(t *meta.DataType, v Value) (meta.Cell, bool) {
	switch t.Kind {
	case meta.Bool:
		return meta.BoolCell(v.IsTrue()), v.kind == Bool
	case meta.Enum:
		return meta.Cell(v.bits), v.kind == Enum && v.enum() == t
	case meta.Real:
		x := v.Real()
		if t.Single {
			x = float64(float32(x))
		}
		return meta.RealCell(x), v.isNumber() && math.IsInf(x, 0) == math.IsInf(v.Real(), 0)
	}
	if isUnlimitedNatural(t) && math.IsInf(v.Real(), 1) {
		return math.MaxUint64, true
	}
	n := asInteger(v)
	return meta.Cell(n.Int()), n.isInt64() && t.Min <= n.Int() && n.Int() <= t.Max
}

func spelling(t *meta.DataType, v Value) (string, bool) {
	switch t.Kind {
	case meta.Char:
		r, width := utf8.DecodeRuneInString(v.Text())
		return strconv.Itoa(int(r)), v.kind == String && width > 0 && width == len(v.Text()) && r <= math.MaxUint16
	case meta.BigInt:
		n := asInteger(v)
		return spellNumber(n), n.kind == Int
	case meta.Decimal:
		return strconv.FormatFloat(v.Real(), 'f', -1, 64), v.isNumber()
	case meta.Date:
		return v.Text(), v.kind == Date
	}
	return v.Text(), v.kind == String
}
