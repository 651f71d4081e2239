package model

// Reserve makes room for the model to become so many times its size, which spares a reader of a
// large file the copying and the garbage of growing step by step.
func (m *Model) Reserve(times float64) {
	m.objects, m.slots, m.text = Reserved(m.objects, times), Reserved(m.slots, times), Reserved(m.text, times)
}

// Reserved returns a copy of a list with room for it to become so many times as long. Unlike
// slices.Grow it does not touch the room, which then costs no memory until it is used.
func Reserved[T any](list []T, times float64) []T {
	return append(make([]T, 0, int(float64(len(list))*times)), list...)
}
