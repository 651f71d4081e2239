package atl

// A field is an attribute of the module.
type field struct {
	value       value
	assignments int
}

// restless is the number of assignments from which a field counts as changing all the time, as a
// counter does. Then no index rests on it, and so none is lost by the next assignment.
const restless = 8

func (m *machine) readField(name string) value {
	f, exists := m.fields[name]
	if !exists {
		m.checkLibraries(name)
		return m.missing(name)
	}
	if f.assignments >= restless {
		m.volatile++
	}
	return f.value
}

func (m *machine) setField(name string, v value) {
	earlier := m.fields[name].assignments
	if m.fields[name] = (field{m.env.Keep(v), earlier + 1}); earlier < restless {
		m.revision++
	}
}
