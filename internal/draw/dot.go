package draw

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/format/graphml"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
)

// A dot is a file for Graphviz, which lays it out afresh unless places carry meaning.
type dot struct {
	strings.Builder
	*Picture
	// escaper serves both quoted strings and HTML labels: in each, Graphviz reads entities and backslashes.
	escaper *strings.Replacer
}

func (p *Picture) dot() []byte {
	d := &dot{Picture: p, escaper: strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", `\`, `\\`, "]", "&#93;", "\n", `\n`)}
	fmt.Fprintf(d, "digraph \"%s\" {\n  graph [bgcolor=white, fontname=Helvetica, nodesep=0.6, ranksep=0.9, pad=0.2]\n", d.text(p.Title))
	d.WriteString("  node [fontname=Helvetica, fontsize=12, shape=plain]\n  edge [fontname=Helvetica, fontsize=10, dir=both, labeldistance=2.2]\n")
	if p.Spatial {
		d.WriteString("  graph [layout=neato, inputscale=72]\n")
	}
	for i, n := range p.Nodes {
		d.node(i, n)
	}
	index := p.index()
	for _, e := range p.Edges {
		d.edge(index[e.Ends[0].Node], index[e.Ends[1].Node], e)
	}
	d.WriteString("}\n")
	return []byte(d.String())
}

func (d *dot) text(text string) string { return d.escaper.Replace(shown(text)) }

func (d *dot) close(m Marks) {
	if remarks := d.remarks(m); remarks != "" {
		fmt.Fprintf(d, `, tooltip="%s"`, d.escaper.Replace(remarks))
	}
	d.WriteString("]\n")
}

func (d *dot) node(i int, n *Node) {
	if fmt.Fprintf(d, "  n%d [", i); n.Shape == nil {
		d.table(n)
	} else {
		d.shape(n)
	}
	if d.Spatial {
		fmt.Fprintf(d, `, pos="%g,%g!"`, tenths(n.Box.Centre().X), tenths(-n.Box.Centre().Y))
	}
	d.close(n.Marks)
}

func (d *dot) table(n *Node) {
	line, head := n.colours()
	heading := "<b>" + d.text(cmp.Or(n.Heading, " ")) + "</b>"
	if n.Abstract {
		heading = "<i>" + heading + "</i>"
	} else if n.Kind == "object" {
		heading = "<u>" + heading + "</u>"
	}
	if n.Stereotype != "" {
		heading = "«" + d.text(n.Stereotype) + "»<br/>" + heading
	}
	fmt.Fprintf(d, `label=<<table border="0" cellborder="1" cellspacing="0" cellpadding="5" color="%s"><tr><td bgcolor="%s">%s</td></tr>`, line, head, heading)
	for _, rows := range append(n.Compartments[:], []string{n.further()}) {
		if len(rows) > 0 && rows[0] != "" {
			d.WriteString(`<tr><td align="left">`)
			for _, line := range folded(rows) {
				d.WriteString(d.escaper.Replace(line) + `<br align="left"/>`)
			}
			d.WriteString("</td></tr>")
		}
	}
	d.WriteString("</table>>")
}

func (d *dot) shape(n *Node) {
	s, name := n.Shape, "box"
	switch s.Shape {
	case "ellipse", "diamond", "triangle", "hexagon", "octagon", "parallelogram":
		name = s.Shape
	case "trapezoid":
		name = "trapezium"
	}
	line := cmp.Or(s.Border.Colour, light().line)
	if n.New || len(n.Faults) > 0 {
		line, _ = n.colours()
	}
	fmt.Fprintf(d, `shape=%s, fixedsize=true, width=%.3f, height=%.3f, style=filled, fillcolor="%s", color="%s", fontcolor="%s", fontsize=%g, label="%s"`,
		name, n.Box.W/72, n.Box.H/72, cmp.Or(s.Fill, "none"), line, cmp.Or(s.Caption.Colour, "black"), s.Caption.FontSize, d.text(s.Caption.Text.Text))
	if s.Caption.Placement == graphml.TopLeft {
		d.WriteString(", labelloc=t")
	}
}

func (d *dot) edge(from, to int, e *Edge) {
	tips := [...]string{Plain: "none", Arrow: "vee", Triangle: "empty", Diamond: "diamond"}
	line, _ := e.colours()
	fmt.Fprintf(d, `  n%d -> n%d [arrowtail=%s, arrowhead=%s, color="%s"`, from, to, tips[e.Ends[0].Tip], tips[e.Ends[1].Tip], line)
	for i, end := range e.Ends {
		if text := strings.TrimSpace(end.Texts[0] + " " + end.Texts[1]); text != "" {
			// Graphviz makes room for a label, but lets headlabels collide.
			fmt.Fprintf(d, `, %s="%s"`, [...]string{"taillabel", "label"}[i], d.text(text))
		}
	}
	if e.Name != "" {
		fmt.Fprintf(d, `, xlabel="%s"`, d.text(e.Name))
	}
	if e.Dashed {
		d.WriteString(", style=dashed")
	}
	if e.order == layout.Strict {
		d.WriteString(", weight=4")
	}
	d.close(e.Marks)
}
