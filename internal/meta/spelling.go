package meta

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Parse reads a value as files spell it. For a kind that is held as text it only checks the
// spelling, and the cell means nothing.
func (t *DataType) Parse(text string) (Cell, error) {
	switch t.Kind {
	case Bool:
		if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
			return BoolCell(len(text) == len("true")), nil
		}
	case Int:
		if n, err := strconv.ParseInt(text, 10, 64); err == nil && t.Min <= n && n <= t.Max {
			return Cell(n), nil
		}
	case Real:
		if x, err := strconv.ParseFloat(text, t.realBits()); err == nil {
			return RealCell(x), nil
		}
	case Enum:
		for i, literal := range t.Literals {
			if literal.Text == text {
				return Cell(i), nil
			}
		}
	default:
		return 0, nil
	}
	return 0, fmt.Errorf("%q is not a value of %s", text, t.Name)
}

// Append spells a value of a kind that is held in a cell.
func (t *DataType) Append(dst []byte, c Cell) []byte {
	switch t.Kind {
	case Bool:
		return strconv.AppendBool(dst, c != 0)
	case Int:
		return strconv.AppendInt(dst, c.Int(), 10)
	case Enum:
		return append(dst, t.Literals[c].Text...)
	}
	switch x := c.Real(); {
	case math.IsInf(x, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(x, -1):
		return append(dst, "-Infinity"...)
	default:
		return strconv.AppendFloat(dst, x, 'G', -1, t.realBits())
	}
}

func (t *DataType) realBits() int {
	if t.Single {
		return 32
	}
	return 64
}
