package atl

import (
	"math"
	"strconv"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// wrapped returns an integer of 32 bits.
func wrapped[T int | int64 | int32](n T) value { return eval.IntValue(int64(int32(n))) }

// truncated is Java's cast of a double to an int.
func truncated(x float64) int64 {
	if math.IsNaN(x) {
		return 0
	}
	return int64(max(math.MinInt32, min(x, math.MaxInt32)))
}

func arithmetic(whole func(a, b int64) int64, fractional func(a, b float64) float64) meaning {
	return func(c *caller, a []value) value {
		if a[0].Kind() == eval.Int && a[1].Kind() == eval.Int {
			return wrapped(whole(a[0].Int(), a[1].Int()))
		}
		return eval.DoubleValue(fractional(a[0].Real(), c.number(a[1])))
	}
}

func comparison(holds func(a, b float64) bool) meaning {
	return func(c *caller, a []value) value { return eval.BoolValue(holds(a[0].Real(), c.number(a[1]))) }
}

func (c *caller) divisor(v value) int64 {
	if c.integer(v) == 0 {
		c.crash(kindOutOfRange, "division by zero")
	}
	return v.Int()
}

func (l catalogue) addNumbers() {
	l.add("+", onNumber, 1, arithmetic(func(a, b int64) int64 { return a + b }, func(a, b float64) float64 { return a + b }))
	l.add("-", onNumber, 1, arithmetic(func(a, b int64) int64 { return a - b }, func(a, b float64) float64 { return a - b }))
	l.add("*", onNumber, 1, arithmetic(func(a, b int64) int64 { return a * b }, func(a, b float64) float64 { return a * b }))
	l.add("/", onNumber, 1, func(c *caller, a []value) value { return eval.DoubleValue(a[0].Real() / c.number(a[1])) })
	l.add("div", onInteger, 1, func(c *caller, a []value) value { return wrapped(a[0].Int() / c.divisor(a[1])) })
	l.add("mod", onInteger, 1, func(c *caller, a []value) value { return wrapped(a[0].Int() % c.divisor(a[1])) })
	l.add("=", onNumber, 1, comparison(func(a, b float64) bool { return a == b }))
	l.add("<", onNumber, 1, comparison(func(a, b float64) bool { return a < b }))
	l.add("<=", onNumber, 1, comparison(func(a, b float64) bool { return a <= b }))
	l.add(">", onNumber, 1, comparison(func(a, b float64) bool { return a > b }))
	l.add(">=", onNumber, 1, comparison(func(a, b float64) bool { return a >= b }))
	l.add("max", onInteger, 1, func(c *caller, a []value) value { return wrapped(max(a[0].Int(), truncated(c.number(a[1])))) })
	l.add("min", onInteger, 1, func(c *caller, a []value) value { return wrapped(min(a[0].Int(), truncated(c.number(a[1])))) })
	l.add("abs", onInteger, 0, func(_ *caller, a []value) value { return wrapped(max(a[0].Int(), -a[0].Int())) })
	l.add("max", onReal, 1, func(c *caller, a []value) value { return eval.DoubleValue(max(a[0].Real(), c.number(a[1]))) })
	l.add("min", onReal, 1, func(c *caller, a []value) value { return eval.DoubleValue(min(a[0].Real(), c.number(a[1]))) })
	l.add("floor", onNumber, 0, func(_ *caller, a []value) value { return wrapped(truncated(math.Floor(a[0].Real()))) })
	l.add("round", onNumber, 0, func(_ *caller, a []value) value { return wrapped(truncated(math.Floor(a[0].Real() + 0.5))) })
	for name, base := range map[string]int{"toHexString": 16, "toBinaryString": 2} {
		l.add(name, onInteger, 0, func(_ *caller, a []value) value {
			return eval.StringValue(strconv.FormatUint(uint64(uint32(a[0].Int())), base))
		})
	}
	l.addJava("intValue", onNumber|onSymbol, 0, func(c *caller, a []value) value { return wrapped(truncated(c.number(a[0]))) })
	l.addJava("doubleValue", onNumber|onSymbol, 0, func(c *caller, a []value) value { return eval.DoubleValue(c.number(a[0])) })
}

func (l catalogue) addMathematics() {
	for name, f := range map[string]func(float64) float64{
		"abs": math.Abs, "sqrt": math.Sqrt, "exp": math.Exp, "log": math.Log,
		"tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
		"sin":       func(x float64) float64 { sin, _ := sinCos(x); return sin },
		"cos":       func(x float64) float64 { _, cos := sinCos(x); return cos },
		"toDegrees": func(x float64) float64 { return x * (180 / math.Pi) },
		"toRadians": func(x float64) float64 { return x * (math.Pi / 180) },
	} {
		l.add(name, onNumber, 0, func(c *caller, a []value) value {
			if name == "sin" || name == "cos" {
				c.spend(500)
			}
			return eval.DoubleValue(f(a[0].Real()))
		})
	}
}
