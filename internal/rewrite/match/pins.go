package match

// Pins returns the pinned labels of the pattern and of its negative conditions.
func (p *Pattern) Pins() (pins []Label) {
	for _, l := range p.Labels {
		if l.Pinned {
			pins = append(pins, l)
		}
	}
	for _, t := range p.tests {
		if t.kind == forbids {
			pins = append(pins, t.forbidden.Pins()...)
		}
	}
	return pins
}
