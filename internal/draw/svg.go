package draw

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
)

// A palette has the colours of one theme.
type palette struct{ paper, ink, faint, line, box, head, enum, added, addedHead, fault, faultHead string }

func light() palette {
	return palette{"#ffffff", "#1f2328", "#59636e", "#57606a", "#ffffff", "#dfeaf7", "#f5eed6", "#1a7f37", "#d9f4df", "#cf222e", "#ffe3e0"}
}

func dark() palette {
	return palette{"#0d1117", "#e6edf3", "#a5afba", "#8b949e", "#161b22", "#1f3550", "#40391f", "#3fb950", "#173f24", "#ff7b72", "#58211f"}
}

// style has every rule under the picture's own class, since in a web page it applies to all the page.
func (c palette) style(scope string) string {
	return strings.NewReplacer("&", scope, "PAPER", c.paper, "INK", c.ink, "FAINT", c.faint, "LINE", c.line, "BOX", c.box, "HEAD", c.head,
		"ENUM", c.enum, "ADDED", c.added, "TOADD", c.addedHead, "FAULT", c.fault, "WRONG", c.faultHead).Replace(`
& .paper{fill:PAPER} & .ink{fill:INK} & .faint{fill:FAINT} & .box{fill:BOX} & .head{fill:HEAD} & .enumeration .head{fill:ENUM}
& .line{fill:none;stroke:LINE} & .solid{fill:LINE;stroke:LINE} & .hollow{fill:PAPER;stroke:LINE} & .on-badge{fill:PAPER}
& .new .head{fill:TOADD} & .new .line,& .new .solid{stroke:ADDED} & .new .solid,& .added{fill:ADDED}
& .violating .head{fill:WRONG} & .violating .line,& .violating .solid{stroke:FAULT;stroke-width:2} & .violating .solid,& .fault{fill:FAULT}
`)
}

type svg struct {
	xmlfile.Markup
	bounds  layout.Rect
	painted map[layout.Rect]bool // labels, which the lines of one port share
	spatial bool
}

const (
	margin     = 20
	badge      = 8 // its radius
	mostFaults = 30
)

func (p *Picture) svg() []byte {
	body := &svg{painted: map[layout.Rect]bool{}, spatial: p.Spatial}
	edges := func() {
		for _, e := range p.Edges {
			body.edge(e)
		}
	}
	if !p.Spatial {
		edges()
	}
	for _, n := range p.Nodes {
		body.node(n)
	}
	if p.Spatial {
		edges()
	}
	body.key(p)
	page := body.bounds.Grown(margin)
	page = layout.Rect{X: math.Floor(page.X), Y: math.Floor(page.Y), W: math.Ceil(page.W), H: math.Ceil(page.H)}
	theme := "modelsmith themed"
	if slices.ContainsFunc(p.Nodes, func(n *Node) bool { return n.Shape != nil }) {
		theme = "modelsmith" // a legend's colours were chosen for white paper
	}
	var file svg
	file.Put(`<svg xmlns="http://www.w3.org/2000/svg" class="%" width="%" height="%" viewBox="% % % %" font-family="%" font-size="%" role="img">`+"\n",
		theme, page.W, page.H, page.X, page.Y, page.W, page.H, fontFamily, textSize)
	file.Put("<title>%</title>\n<style>"+light().style(".modelsmith")+"@media (prefers-color-scheme:dark){"+dark().style(".modelsmith.themed")+"}\n</style>\n", visible(p.Title))
	file.rect("paper", page, 6)
	return append(append(append(file.Markup, '\n'), body.Markup...), "</svg>\n"...)
}

func tenths(x float64) float64 { return math.Round(x*10)/10 + 0 }

func (s *svg) rect(class string, r layout.Rect, radius float64) {
	s.Put(`<rect class="%" x="%" y="%" width="%" height="%" rx="%"/>`, class, tenths(r.X), tenths(r.Y), tenths(r.W), tenths(r.H), radius)
}

// text writes one line, whose middle is at y. The attributes end in a space, and hold no user's text.
func (s *svg) text(attributes string, x, y, size float64, text string) {
	s.Put(`<text `+attributes+`x="%" y="%" font-size="%" xml:space="preserve">%</text>`, tenths(x), tenths(y+size*.35), size, text)
}

// open starts the group of a node or an edge.
func (s *svg) open(kind string, m Marks) {
	if m.New {
		kind += " new"
	}
	if len(m.Faults) > 0 {
		kind += " violating"
	}
	s.Put(`<g class="%"`, kind)
}

func (s *svg) path(class string, points []layout.Point, closed bool) {
	s.Put(`<path class="%" d="`, class)
	for i, at := range points {
		s.Put([...]string{"M% %", "L% %"}[min(i, 1)], tenths(at.X), tenths(at.Y))
	}
	if closed {
		s.Put("Z")
	}
	s.Put(`"/>`)
}

func (s *svg) edge(e *Edge) {
	s.open("edge "+e.Kind, e.Marks)
	if s.Put(` data-from="%" data-to="%"`, visible(e.Ends[0].Node.Name), visible(e.Ends[1].Node.Name)); e.Feature != "" {
		s.Put(` data-feature="%"`, visible(e.Feature))
	}
	s.Put(">")
	s.curve(e)
	last := len(e.Points) - 1
	s.tip(e.Ends[0].Tip, e.Points[0], e.Points[1])
	s.tip(e.Ends[1].Tip, e.Points[last], e.Points[last-1])
	for _, end := range e.Ends {
		for i, at := range end.Labels {
			if at.W == 0 || s.painted[at] {
				continue
			}
			if s.painted[at], s.bounds = true, s.bounds.Union(at); s.spatial {
				s.rect("paper", at.Grown(1), 3)
			}
			s.text([...]string{`class="ink" `, `class="faint" `}[i]+`text-anchor="middle" `, at.Centre().X, at.Centre().Y, labelFont, shown(end.Texts[i]))
		}
	}
	if at := e.NameAt; e.Name != "" {
		s.bounds = s.bounds.Union(at)
		s.rect("paper", at.Grown(1), 3)
		s.text(`class="ink" text-anchor="middle" font-style="italic" `, at.Centre().X, at.Centre().Y, labelFont, shown(e.Name))
	}
	if from, to := e.Points[last/2], e.Points[last/2+1]; len(e.Faults) > 0 {
		s.numbers(from.Towards(to, from.Distance(to)/2), e.Faults)
	}
	s.Put("</g>\n")
}

// curve draws a line with its corners rounded.
func (s *svg) curve(e *Edge) {
	const radius = 12
	s.Put(`<path class="line" d="M% %`, tenths(e.Points[0].X), tenths(e.Points[0].Y))
	for i, at := range e.Points[1:] {
		if s.bounds = s.bounds.Union(layout.Rect{X: at.X, Y: at.Y, W: 1, H: 1}); i+2 == len(e.Points) {
			s.Put(`L% %"`, tenths(at.X), tenths(at.Y))
			break
		}
		before, after := e.Points[i], e.Points[i+2]
		in, out := at.Towards(before, min(radius, at.Distance(before)/4)), at.Towards(after, min(radius, at.Distance(after)/4))
		s.Put("L% %Q% % % %", tenths(in.X), tenths(in.Y), tenths(at.X), tenths(at.Y), tenths(out.X), tenths(out.Y))
	}
	if e.Dashed {
		s.Put(` stroke-dasharray="6 4"`)
	}
	s.Put("/>")
}

func (s *svg) tip(tip Tip, at, from layout.Point) {
	unit := at.Towards(from, 1)
	dx, dy := unit.X-at.X, unit.Y-at.Y
	point := func(along, aside float64) layout.Point {
		return layout.Point{X: at.X + along*dx - aside*dy, Y: at.Y + along*dy + aside*dx}
	}
	switch tip {
	case Arrow:
		s.path("line", []layout.Point{point(9, 4.5), at, point(9, -4.5)}, false)
	case Triangle:
		s.path("hollow", []layout.Point{point(13, 7), at, point(13, -7)}, true)
	case Diamond:
		s.path("solid", []layout.Point{point(8, 4.5), at, point(8, -4.5), point(16, 0)}, true)
	case Plain:
	}
}

func (s *svg) badge(class string, at layout.Point, radius float64, text string) {
	width := max(2*radius, boldWidth(text, radius*1.3)+radius*.6)
	box := layout.Rect{X: at.X - width/2, Y: at.Y - radius, W: width, H: 2 * radius}
	s.bounds = s.bounds.Union(box)
	s.rect(class, box, radius)
	s.text(`class="on-badge" text-anchor="middle" font-weight="bold" `, at.X, at.Y, tenths(radius*1.3), text)
}

func (s *svg) numbers(at layout.Point, faults []int) {
	text := strconv.Itoa(faults[0])
	if len(faults) == 2 {
		text += "," + strconv.Itoa(faults[1])
	} else if len(faults) > 2 {
		text += "…"
	}
	s.badge("fault", at, badge, text)
}

// key explains the marks, under the picture.
func (s *svg) key(p *Picture) {
	left, y, width := s.bounds.X, s.bounds.Bottom()+margin+badge, max(s.bounds.W, 440)
	entry := func(class, mark, text string) {
		if mark != "" {
			s.badge(class, layout.Point{X: left + badge + 2, Y: y}, badge, mark)
		}
		for _, line := range wrap(shortened(text, 600), textSize, width-4*badge) {
			s.text(`class="ink" `, left+3.5*badge, y, textSize, line)
			s.bounds = s.bounds.Union(layout.Rect{X: left, Y: y - badge, W: 3.5*badge + textWidth(line, textSize), H: 2 * badge})
			y += lineHeight
		}
		y += 5
		s.Put("\n")
	}
	if slices.ContainsFunc(p.Nodes, func(n *Node) bool { return n.New }) || slices.ContainsFunc(p.Edges, func(e *Edge) bool { return e.New }) {
		entry("added", "+", "new: not in the seed")
	}
	for i, message := range p.Faults[:min(len(p.Faults), mostFaults)] {
		entry("fault", strconv.Itoa(i+1), message)
	}
	if len(p.Faults) > mostFaults {
		entry("", "", fmt.Sprintf("and %d more", len(p.Faults)-mostFaults))
	}
}
