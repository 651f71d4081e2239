package concrete

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/graphml"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// A Legend pairs looks with classes. The zero Legend has none.
type Legend struct {
	File    string
	Entries []*Entry
}

// An Entry is a node of a legend, whose label is `Class` or `Class { lit = true }`.
type Entry struct {
	*graphml.Node
	Class *meta.Class
	Slots []*sketch.Slot
	// Says has the value, as files spell it, of each attribute that Slots name.
	Says map[*meta.Feature]string
}

// ReadLegend reads a legend. Its groups and its plain text only arrange it, and are passed over.
func ReadLegend(src *diag.Source, mm *meta.Metamodel) (*Legend, error) {
	g, err := graphml.Read(src)
	if err != nil {
		return nil, err
	}
	var errs diag.List
	l := &Legend{File: src.Name}
	for i, n := range g.Nodes {
		if isRemark(n) || i+1 < len(g.Nodes) && g.Nodes[i+1].Group == n {
			continue
		}
		entry, err := readEntry(n, mm)
		if err != nil {
			errs = append(errs, diag.From(err)...)
		} else if twin := l.find(n.Look); twin != nil && twin.Look.Border == n.Look.Border {
			errs.Add(n.Pos, "legend/same-shape", "%s looks just like %s, so no drawing could tell them apart", entry, twin)
		} else {
			l.Entries = append(l.Entries, entry)
		}
	}
	return l, errs.Err()
}

// isRemark reports whether a node is a note, or text with no shape to be seen.
func isRemark(n *graphml.Node) bool {
	return n.Look.Kind == "UMLNoteNode" || n.Look.Kind == graphml.ShapeNode && n.Look.Fill == "" && n.Look.Border.Colour == ""
}

func readEntry(n *graphml.Node, mm *meta.Metamodel) (*Entry, error) {
	if len(n.Labels) == 0 {
		return nil, diag.New(n.Pos, "legend/no-label", "this %s has no label: write the name of its class on it", describe(n.Look))
	}
	p := notation.NewParser(n.Labels[0].Source)
	class, e := p.Path("a class"), &Entry{Node: n, Says: map[*meta.Feature]string{}}
	if p.Accept("{") {
		e.Slots = sketch.ParseSlots(p)
		p.Expect("}")
	}
	if p.More() {
		p.Expected("the end of the label, or values as in { lit = true }")
	}
	err := p.Err()
	if err != nil {
		return nil, err
	}
	if e.Class, err = mm.FindClass(class.Text); err != nil {
		return nil, diag.New(class.Pos, "legend/unknown-class", "%v", err)
	}
	for _, slot := range e.Slots {
		f, err := e.Class.FindFeature(slot.Feature.Text)
		if err == nil && (f.Data == nil || f.Many() || f.Derived || len(slot.Values) > 1) {
			err = fmt.Errorf("a shape can stand only for the one stored value of an attribute, which %v is not", f)
		} else if err == nil {
			e.Says[f], err = slot.Values[0].Spelling(f.Data)
		}
		if err != nil {
			return nil, diag.New(slot.Pos, "legend/bad-value", "%v", err)
		}
	}
	return e, nil
}

// String returns the entry's label.
func (e *Entry) String() string { return e.Labels[0].Text.Text }

// find returns the entry with that shape and fill, or that icon. The border only decides between several.
func (l *Legend) find(look graphml.Look) (found *Entry) {
	border := look.Border
	for _, e := range l.Entries {
		if look.Border = e.Look.Border; look == e.Look && (found == nil || border == look.Border) {
			found = e
		}
	}
	return found
}

// For returns the entry that suits an object best, or nil: that of the nearest class, with the most values.
func (l *Legend) For(m *model.Model, o model.Object) (best *Entry) {
	for _, e := range l.Entries {
		if m.Class(o).Is(e.Class) && e.holds(m, o) &&
			(best == nil || cmp.Or(len(e.Class.Ancestors)-len(best.Class.Ancestors), len(e.Says)-len(best.Says)) > 0) {
			best = e
		}
	}
	return best
}

func (e *Entry) holds(m *model.Model, o model.Object) bool {
	for f, text := range e.Says {
		if value, ok := m.Value(o, f); !ok || f.Data.Canonical(m.Spell(f.Data, value)) != text {
			return false
		}
	}
	return true
}

// missing words the error for a node whose look the legend lacks.
func (l *Legend) missing(n *graphml.Node) *diag.Diagnostic {
	what := describe(n.Look)
	if len(n.Labels) > 0 {
		what += " labelled " + meta.Quote(n.Labels[0].Text.Text)
	}
	if l.File == "" {
		d := diag.New(n.Pos, "drawing/unknown-shape", "the %s has no class, and there is no legend", what)
		d.Notes = []diag.Note{{Message: `name a legend with --legend, or label the shape "name : Class"`}}
		return d
	}
	d := diag.New(n.Pos, "drawing/unknown-shape", "the %s is not in the legend %s", what, l.File)
	if i := slices.IndexFunc(l.Entries, func(e *Entry) bool { return e.Look.Fill != "" && e.Look.Fill == n.Look.Fill }); i >= 0 {
		d.Notes = []diag.Note{{Message: fmt.Sprintf("the nearest is %s, the %s", l.Entries[i], describe(l.Entries[i].Look))}}
	}
	return d
}

func describe(look graphml.Look) string {
	switch {
	case look.Icon != "":
		return "icon"
	case look.Fill != "":
		return fmt.Sprintf("%s with fill %s", cmp.Or(look.Shape, look.Kind), look.Fill)
	}
	return cmp.Or(look.Shape, look.Kind, "node")
}
