package model

import "github.com/modelsmith-dev/modelsmith/internal/meta"

// Spell returns a value of a data type as files spell it. Like Text, it may share the model's memory.
func (m *Model) Spell(t *meta.DataType, value meta.Cell) string {
	if t.Kind.IsText() {
		return m.Text(value)
	}
	return string(t.Append(nil, value))
}
