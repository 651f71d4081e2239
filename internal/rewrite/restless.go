package rewrite

// Restless suits a new machine to an exploration, which puts one state after another into its model.
func (m *Machine) Restless() { m.matcher.Restless() }
