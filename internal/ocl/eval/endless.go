package eval

import "slices"

// A watch tells when a function calls itself with the arguments of a call that is still under way,
// which can never end. It is Brent's method: it remembers only the call at the last power of two.
// Cyclic models are common, and would otherwise each recurse to the limit.
type watch struct {
	depth     int
	witness   []Value
	witnessAt int // its depth, or 0
}

// enter reports whether the call can end.
func (w *watch) enter(args []Value) bool {
	const shallow = 8
	if w.witnessAt > 0 && slices.Equal(args, w.witness) {
		return false
	}
	if w.depth++; w.depth >= shallow && w.depth&(w.depth-1) == 0 && !slices.ContainsFunc(args, Value.hasItems) {
		w.witness, w.witnessAt = append(w.witness[:0], args...), w.depth
	}
	return true
}

func (w *watch) leave() {
	if w.depth--; w.depth < w.witnessAt {
		w.witnessAt = 0
	}
}
