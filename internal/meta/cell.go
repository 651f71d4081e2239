package meta

import "math"

// A Cell is one value of a feature, read according to the feature's type: an object id, 0 or 1,
// an int64, the bits of a float64, the index of an enumeration literal, or a handle to a text.
type Cell uint64

// ConstantBit marks the handle of a text that the metamodel holds, rather than a model.
const ConstantBit Cell = 1 << 63

// BoolCell returns the cell of a Boolean.
func BoolCell(b bool) Cell {
	if b {
		return 1
	}
	return 0
}

// RealCell returns the cell of a real number.
func RealCell(x float64) Cell { return Cell(math.Float64bits(x)) }

// Real reads the cell as a real number.
func (c Cell) Real() float64 { return math.Float64frombits(uint64(c)) }

// Int reads the cell as an integer.
func (c Cell) Int() int64 { return int64(c) }

// Constant returns the text of a handle that has ConstantBit.
func (mm *Metamodel) Constant(c Cell) string { return mm.constants[c&^ConstantBit] }
