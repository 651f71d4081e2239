package ocl

import (
	"cmp"
	"math"
	"math/big"
	"reflect"
)

// A Number is an int, an int64 or a *big.Int, which are integers, or a float64 or a *big.Rat, which
// are reals. It serves where int and int64 could overflow. A result that is not finite is invalid.
type Number = any

// Finite returns a real, and is invalid if it is not finite.
func Finite(x float64) float64 {
	require(!math.IsInf(x, 0) && !math.IsNaN(x), "a number is not finite")
	return float64(x) // the conversion rounds, so that no processor fuses two operations
}

// Infinity returns the infinity with a sign. The positive one is OCL's *.
func Infinity(sign int) float64 { return math.Inf(sign) }

// Unlimited reads an UnlimitedNatural, in which -1 stands for *.
func Unlimited(n Number) Number {
	if Equal(n, -1) {
		return math.Inf(1)
	}
	return n
}

// Add returns a + b.
func Add(a, b Number) Number {
	return apply(a, b, (*big.Int).Add, func(x, y float64) float64 { return x + y })
}

// Subtract returns a - b.
func Subtract(a, b Number) Number {
	return apply(a, b, (*big.Int).Sub, func(x, y float64) float64 { return x - y })
}

// Multiply returns a * b.
func Multiply(a, b Number) Number {
	return apply(a, b, (*big.Int).Mul, func(x, y float64) float64 { return x * y })
}

// Divide returns a / b, which is real.
func Divide(a, b Number) float64 { return Finite(finiteReal(a) / finiteReal(b)) }

// Div divides integers, rounding towards zero.
func Div(a, b Number) Number { return shrink(new(big.Int).Quo(integer(a), divisor(b))) }

// Mod returns the remainder of Div.
func Mod(a, b Number) Number { return shrink(new(big.Int).Rem(integer(a), divisor(b))) }

// Abs returns the absolute value.
func Abs(a Number) Number {
	if finiteReal(a) < 0 {
		return Subtract(0, a)
	}
	return a
}

// Floor returns the greatest integer that is not above a.
func Floor(a Number) Number {
	if isInteger(a) {
		return a
	}
	return shrink(integer(math.Floor(finiteReal(a))))
}

// Round returns the nearest integer, and the greater of two.
func Round(a Number) Number {
	if x := finiteReal(a); !isInteger(a) && x-math.Floor(x) >= 0.5 {
		return Floor(math.Ceil(x))
	}
	return Floor(a)
}

// ToUnlimitedNatural returns a number that is not negative, and is otherwise invalid.
func ToUnlimitedNatural(a Number) Number {
	require(nearestReal(a) >= 0, "a natural number is negative")
	return a
}

// RequireInteger returns an integer or nil, and is invalid for a real.
func RequireInteger(a Number) Number {
	require(a == nil || isInteger(a), "a real is no integer")
	return a
}

// Sum returns the sum of numbers of any size.
func Sum(numbers collection) Number {
	total := Number(0)
	for _, number := range numbers.raw().list {
		total = Add(total, number)
	}
	return total
}

// SumInts returns the sum of integers of 32 bits, which cannot overflow.
func SumInts(numbers *Collection[int]) (total int64) {
	for number := range numbers.Values() {
		total += int64(number)
	}
	return total
}

// BigInteger reads a decimal integer of any size.
func BigInteger(digits string) *big.Int {
	n, ok := new(big.Int).SetString(digits, 10)
	require(ok, "a string is no integer")
	return n
}

// BigDecimal reads a decimal fraction of any size.
func BigDecimal(digits string) *big.Rat {
	x, ok := new(big.Rat).SetString(digits)
	require(ok, "a string is no number")
	return x
}

func isInteger(n Number) bool { return TypeOf(n) == "Integer" }

func isWhole(n Number) bool {
	x := nearestReal(n)
	return isInteger(n) || x == math.Trunc(x) && !math.IsInf(x, 0)
}

func nearestReal(n Number) (x float64) {
	switch n := n.(type) {
	case int:
		x = float64(n)
	case int64:
		x = float64(n)
	case float64:
		x = n
	case *big.Int:
		x, _ = n.Float64()
	case *big.Rat:
		x, _ = n.Float64()
	default:
		require(false, "a value is no number")
	}
	return x
}

func finiteReal(n Number) float64 {
	if isInteger(n) {
		return nearestReal(n)
	}
	return Finite(nearestReal(n))
}

func integer(n Number) *big.Int {
	switch n := n.(type) {
	case int:
		return big.NewInt(int64(n))
	case int64:
		return big.NewInt(n)
	case *big.Int:
		return n
	}
	whole, _ := big.NewFloat(finiteReal(n)).Int(nil)
	return whole
}

func divisor(n Number) *big.Int {
	require(integer(n).Sign() != 0, "a number is divided by zero")
	return integer(n)
}

func shrink(n *big.Int) Number {
	if n.IsInt64() {
		return n.Int64()
	}
	return n
}

func apply(a, b Number, exact func(result, a, b *big.Int) *big.Int, rounded func(x, y float64) float64) Number {
	if isInteger(a) && isInteger(b) {
		return shrink(exact(new(big.Int), integer(a), integer(b)))
	}
	return Finite(rounded(finiteReal(a), finiteReal(b)))
}

func compareNumbers(a, b Number) int {
	x, y := nearestReal(a), nearestReal(b)
	if x == y && math.Abs(x) >= 1<<53 && isWhole(a) && isWhole(b) {
		return integer(a).Cmp(integer(b))
	}
	return cmp.Compare(x, y)
}

// numberKey returns the one value that stands for all numbers that are equal to n.
func numberKey(n Number) any {
	if small, ok := n.(int); ok {
		return int64(small)
	}
	if !isWhole(n) {
		return nearestReal(n)
	}
	whole := integer(n)
	if whole.IsInt64() {
		return whole.Int64()
	}
	return compoundKey(whole.String())
}

// convertNumber returns a number as a value of a type if it fits, and anything else as it is.
func convertNumber(n any, to reflect.Type) any {
	switch {
	case !isInteger(n) && TypeOf(n) != "Real":
		return n
	case to == reflect.TypeFor[float64]():
		return nearestReal(n)
	case to == reflect.TypeFor[*big.Rat]():
		return BigDecimal(Spell(n))
	case !isWhole(n):
		return n
	}
	switch whole := integer(n); {
	case to == reflect.TypeFor[*big.Int]():
		return whole
	case to == reflect.TypeFor[int64]():
		return shrink(whole)
	case to == reflect.TypeFor[int]() && whole.IsInt64() && whole.Int64() == int64(int32(whole.Int64())):
		return int(whole.Int64())
	}
	return n
}

// detach copies a number that its holder could change in place.
func detach(value any) any {
	switch n := value.(type) {
	case *big.Int:
		return new(big.Int).Set(n)
	case *big.Rat:
		return new(big.Rat).Set(n)
	}
	return value
}
