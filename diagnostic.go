package modelsmith

import (
	"fmt"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

// A Position is a place in a file. The zero Position is nowhere.
type Position struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`   // from 1
	Column int    `json:"column,omitempty"` // in characters, from 1
	// Before, Marked and After are the line around the place, cut short if it is long.
	Before, Marked, After string `json:"-"`
}

// String returns "file:line:col", or "" for nowhere.
func (p Position) String() string {
	if p.Line == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// A Diagnostic says what is wrong, and where.
type Diagnostic struct {
	Position `json:"position,omitzero"`
	Code     string `json:"code"` // stable, such as "xmi/unresolved"
	Message  string `json:"message"`
	Notes    []Note `json:"notes,omitempty"`
}

// String returns "file:line:col: message".
func (d Diagnostic) String() string {
	if d.Line == 0 {
		return d.Message
	}
	return d.Position.String() + ": " + d.Message
}

// A Note adds detail, or a second place, to a diagnostic.
type Note struct {
	Position Position `json:"position,omitzero"`
	Message  string   `json:"message"`
}

// Diagnostics returns each thing that an error of this package says is wrong.
func Diagnostics(err error) []Diagnostic {
	var all []Diagnostic
	for _, d := range diag.From(err) {
		all = append(all, newDiagnostic(d))
	}
	return all
}

func newDiagnostic(d *diag.Diagnostic) Diagnostic {
	plain := Diagnostic{Position: newPosition(d.Pos), Code: d.Code, Message: d.Message}
	for _, note := range d.Notes {
		plain.Notes = append(plain.Notes, Note{newPosition(note.Pos), note.Message})
	}
	return plain
}

func newPosition(pos diag.Pos) (p Position) {
	p.File, p.Line, p.Column = pos.Location()
	p.Before, p.Marked, p.After = pos.Excerpt()
	return p
}
