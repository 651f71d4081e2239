package eval

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strings"
)

// Equal reports whether two values are the same. Unlike OCL's =, it is true of two invalids.
func Equal(a, b Value) bool {
	if a.kind == Object {
		return b.kind == Object && a.bits == b.bits
	}
	return equalValues(a, b)
}

func equalValues(a, b Value) bool {
	if a.kind != b.kind {
		return a.isNumber() && b.isNumber() && a.length == b.length && compare(a, b) == 0
	}
	switch a.kind {
	case Int, Real:
		return compare(a, b) == 0
	case String:
		return a.Text() == b.Text()
	case Date:
		return a.bits == b.bits
	case Symbol:
		return a.bits == b.bits && a.Text() == b.Text()
	case Type:
		return a.typ().Same(b.typ()) && a.typ().String() == b.typ().String()
	case Tuple:
		return a.length == b.length && samePartNames(a, b) && slices.EqualFunc(a.Items()[1:], b.Items()[1:], Equal)
	case OrderedSet, Sequence:
		return slices.EqualFunc(a.Items(), b.Items(), Equal)
	case Set, Bag:
		return a.length == b.length && sameInAnyOrder(a.Items(), b.Items())
	case Map:
		return a.length == b.length && sharedEntries(a, b) == int(a.length)/2
	}
	return a == b
}

func samePartNames(a, b Value) bool {
	theirs := b.Items()[0].typ().Parts
	for i, part := range a.Items()[0].typ().Parts {
		if part.Name != theirs[i].Name {
			return false
		}
	}
	return true
}

// sameInAnyOrder compares two lists of the same length.
func sameInAnyOrder(a, b []Value) bool {
	stock := borrowSet()
	defer stock.release()
	for _, item := range a {
		stock.add(item)
	}
	return !slices.ContainsFunc(b, func(item Value) bool { return !stock.take(item) })
}

// compare orders two numbers, two strings or two dates.
func compare(a, b Value) int {
	switch {
	case a.kind == String:
		return strings.Compare(a.Text(), b.Text())
	case a.kind == Date || a.isInt64() && b.isInt64():
		return cmp.Compare(int64(a.bits), int64(b.bits))
	case a.Real() != b.Real() || a.kind == Real && b.kind == Real || math.Abs(a.Real()) < 1<<53:
		return cmp.Compare(a.Real(), b.Real())
	}
	return exactly(a).Cmp(exactly(b))
}

func exactly(number Value) *big.Float {
	if number.kind == Real {
		return big.NewFloat(number.Real())
	}
	return new(big.Float).SetInt(number.big())
}

func areComparable(a, b Value) bool {
	return a.isNumber() && b.isNumber() || a.kind == b.kind && (a.kind == String || a.kind == Date)
}

func mix(x uint64) uint64 {
	high, low := bits.Mul64(x^0x2545F4914F6CDD1D, 0x9E3779B97F4A7C15)
	return high ^ low
}

// Hash is the same for values that are Equal.
func Hash(v Value) uint64 {
	var sum uint64
	switch v.kind {
	case Int, Real:
		if x := v.Real(); x != 0 { // zero has two signs
			sum = math.Float64bits(x)
		}
	case String, Symbol:
		for _, b := range []byte(v.Text()) {
			sum = (sum + 1 + uint64(b)) * 0x9E3779B97F4A7C15
			sum ^= sum >> 32
		}
	case Type:
	case Tuple, OrderedSet, Sequence:
		for _, item := range v.Items() {
			sum = mix(sum + Hash(item))
		}
	case Set, Bag, Map:
		for _, item := range v.Items() {
			sum += Hash(item)
		}
	default:
		sum = v.bits
	}
	return mix(sum)
}
