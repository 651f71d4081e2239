package atl

import (
	"math"
	"math/big"
)

// sinCos rounds correctly for angles of ordinary size, as Java's all but always does. Package math
// is often off in the last digit, which shows once a coordinate is made a string.
func sinCos(x float64) (sin, cos float64) {
	const largest, precision = 64, 256
	if x == 0 || !(math.Abs(x) < largest) {
		return math.Sincos(x)
	}
	number := func(x float64) *big.Float { return big.NewFloat(x).SetPrec(precision) }
	sums, term, angle := [2]*big.Float{number(0), number(0)}, number(1), number(x)
	for n := 0; n < 2 || term.MantExp(nil) > -precision/2; n++ { // the terms of both series, in turn
		sums[n%2].Add(sums[n%2], term)
		if term.Mul(term, angle).Quo(term, number(float64(n+1))); n%2 == 1 {
			term.Neg(term)
		}
	}
	cos, _ = sums[0].Float64()
	sin, _ = sums[1].Float64()
	return sin, cos
}
