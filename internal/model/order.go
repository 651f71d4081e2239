package model

import "slices"

// TopDown returns the objects in the order in which a file lists them.
func (m *Model) TopDown() []Object {
	order, stack := make([]Object, 0, m.Size()), slices.Collect(m.Roots())
	for slices.Reverse(stack); len(stack) > 0; {
		last := len(stack) - 1
		o := stack[last]
		order, stack = append(order, o), stack[:last]
		for _, f := range m.Class(o).Features {
			if f.Containment {
				for _, part := range m.Values(o, f) {
					stack = append(stack, Object(part))
				}
			}
		}
		slices.Reverse(stack[last:])
	}
	return order
}
