package eval

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

func (env *Env) arithmetic(op core.Op, a, b Value) Value {
	if a.isInt64() && b.isInt64() {
		x, y := int64(a.bits), int64(b.bits)
		switch {
		case op == core.Add && (x+y > x) == (y > 0):
			return IntValue(x + y)
		case op == core.Subtract && (x-y < x) == (y > 0):
			return IntValue(x - y)
		case op == core.Multiply && x == int64(int32(x)) && y == int64(int32(y)):
			return IntValue(x * y)
		}
	}
	switch {
	case !isFinite(a) || !isFinite(b):
		return InvalidValue()
	case a.kind == Int && b.kind == Int:
		return env.exact([...]bigOperation{(*big.Int).Add, (*big.Int).Sub, (*big.Int).Mul}[op-core.Add], a, b)
	case op == core.Add:
		return finite(a.Real() + b.Real())
	case op == core.Subtract:
		return finite(a.Real() - b.Real())
	}
	return finite(a.Real() * b.Real())
}

type bigOperation func(result, a, b *big.Int) *big.Int

func (env *Env) exact(operation bigOperation, a, b Value) Value {
	return env.bounded(operation(new(big.Int), a.big(), b.big()))
}

func (env *Env) bounded(n *big.Int) Value {
	if n.BitLen() > MaxIntBits && !env.exceed("an integer would have more than %d bits", MaxIntBits) || !env.spend(n.BitLen()/8) {
		return InvalidValue()
	}
	return bigValue(n)
}

// isFinite is false of *, on which there is no arithmetic.
func isFinite(v Value) bool { return v.kind == Int || v.kind == Real && !math.IsInf(v.Real(), 0) }

func finite(x float64) Value {
	if math.IsInf(x, 0) {
		return InvalidValue()
	}
	return RealValue(x)
}

// asInteger returns a whole number as an Int, and anything else as invalid.
func asInteger(v Value) Value {
	switch x := v.Real(); {
	case v.kind == Int:
		return v
	case !isFinite(v) || x != math.Trunc(x):
		return InvalidValue()
	case math.Abs(x) < 1<<63:
		return IntValue(int64(x))
	default:
		n, _ := big.NewFloat(x).Int(nil)
		return bigValue(n)
	}
}

func (env *Env) sum(c Value) Value {
	total := IntValue(0)
	env.spend(int(c.length))
	for _, item := range c.Items() {
		total = env.arithmetic(core.Add, total, item)
	}
	return total
}

// numeric gives their meaning to the operations on a number a, with b if they have an argument.
func (env *Env) numeric(name string, a, b Value) Value {
	switch x := a.Real(); {
	case name == "toUnlimitedNatural" && x >= 0:
		return a
	case !isFinite(a) || !isFinite(b) || name == "toUnlimitedNatural":
		return InvalidValue()
	case name == "/":
		return finite(x / b.Real())
	case name == "abs" && x < 0:
		return env.arithmetic(core.Subtract, IntValue(0), a)
	case name == "div" || name == "mod":
		return env.divide(name == "mod", a, b)
	case name == "abs" || a.kind == Int:
		return a
	case name == "round" && x-math.Floor(x) >= 0.5:
		return asInteger(RealValue(math.Ceil(x)))
	default:
		return asInteger(RealValue(math.Floor(x)))
	}
}

// divide rounds towards zero.
func (env *Env) divide(remainder bool, a, b Value) Value {
	small := a.isInt64() && b.isInt64() && b.Int() != -1
	switch {
	case a.kind != Int || b.Int() == 0:
		return InvalidValue()
	case small && remainder:
		return IntValue(a.Int() % b.Int())
	case small:
		return IntValue(a.Int() / b.Int())
	case remainder:
		return env.exact((*big.Int).Rem, a, b)
	}
	return env.exact((*big.Int).Quo, a, b)
}

// extreme returns the greatest of the values if sign is 1, and the least if it is -1.
func extreme(values []Value, sign int) Value {
	if len(values) == 0 {
		return InvalidValue()
	}
	best := values[0]
	for _, v := range values {
		if !areComparable(v, best) {
			return InvalidValue()
		}
		if compare(v, best)*sign > 0 {
			best = v
		}
	}
	return best
}

func (env *Env) parseInteger(text string) Value {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return IntValue(n)
	}
	if len(text) > MaxIntBits && strings.Trim(text[1:], "0123456789") == "" {
		env.exceed("an integer would have more than %d bits", MaxIntBits)
	} else if n, ok := new(big.Int).SetString(text, 10); ok {
		return env.bounded(n)
	}
	return InvalidValue()
}

func parseReal(text string) Value {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || strings.Trim(text, "0123456789+-.eE") != "" {
		return InvalidValue()
	}
	return RealValue(x)
}

// spellNumber returns the OCL literal of a number. That of a Real has a point or an exponent.
func spellNumber(v Value) string {
	switch x := v.Real(); {
	case v.isInt64():
		return strconv.FormatInt(v.Int(), 10)
	case v.kind == Int:
		return v.big().String()
	case math.IsInf(x, 0):
		return strings.Replace(strconv.FormatFloat(x, 'g', -1, 64), "+Inf", "*", 1)
	case x == 0:
		return "0.0"
	case math.Abs(x) < 1e-6 || math.Abs(x) >= 1e21:
		return strconv.FormatFloat(x, 'e', -1, 64)
	case x == math.Trunc(x):
		return strconv.FormatFloat(x, 'f', -1, 64) + ".0"
	default:
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
}
