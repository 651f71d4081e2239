package layout

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

// A Graph is boxes and the lines between them.
type Graph struct {
	Boxes []Size // the least that each needs
	Lines []Line
	// Upright prefers levels from top to bottom, even where levels from left to right fit a page better.
	Upright bool
}

// An Order says how much it matters that a line's first end is on the earlier level.
type Order uint8

// The orders. Strict lines form no cycle, and only a very large and tangled graph turns one round.
const (
	Free Order = iota
	Preferred
	Strict
)

// A Line joins two boxes, or a box to itself.
type Line struct {
	Ends  [2]End
	Order Order
}

// An End is where a line meets a box.
type End struct {
	Box int
	// Share, unless 0, merges the ends that have the same Share at one side of a box.
	Share  int
	Tipped bool    // it has an arrowhead or the like
	Labels [2]Size // one for each side of the line; either may be zero
}

// A Plan has a place for each box of a graph, and a route for each line. It starts at (0, 0).
type Plan struct {
	Size
	Boxes  []Rect // a box grows to make room for its ends
	Routes []Route
}

// A Route runs from a line's first end to its second.
type Route struct {
	Points []Point
	Labels [2][2]Rect // by end
}

// ErrTangled is for a graph whose lines pass so many levels that no picture of it could be read.
var ErrTangled = errors.New("too many lines cross")

const (
	pageAspect = 1.5
	partGap    = 36 // between parts that no line joins
	// The work of a layout is its boxes, its lines, and the levels that those pass.
	mostWork   = 60_000
	easyWork   = 12_000 // past which the least work counts for more than the best picture
	searchWork = 1_600  // that may go into alternatives
)

// Layered arranges a graph so that no box or label meets another, and no line crosses a box.
func Layered(g Graph) (*Plan, error) {
	joined := newGroups(len(g.Boxes))
	for _, l := range g.Lines {
		joined.join(l.Ends[0].Box, l.Ends[1].Box)
	}
	boxes, partOf := joined.members()
	parts, lines, index := make([]Graph, len(boxes)), make([][]int, len(boxes)), make([]int, len(g.Boxes))
	for b, size := range g.Boxes {
		part := &parts[partOf[b]]
		index[b], part.Boxes, part.Upright = len(part.Boxes), append(part.Boxes, size), g.Upright
	}
	for i, l := range g.Lines {
		p := partOf[l.Ends[0].Box]
		l.Ends[0].Box, l.Ends[1].Box = index[l.Ends[0].Box], index[l.Ends[1].Box]
		parts[p].Lines, lines[p] = append(parts[p].Lines, l), append(lines[p], i)
	}
	plans, sizes := make([]*Plan, len(parts)), make([]Size, len(parts))
	for p := range parts {
		var err error
		if plans[p], err = bestPlan(&parts[p], searchWork*len(boxes[p])/len(g.Boxes)); err != nil {
			return nil, err
		}
		sizes[p] = plans[p].Size
	}
	corners, size := shelve(sizes)
	whole := &Plan{size, make([]Rect, len(g.Boxes)), make([]Route, len(g.Lines))}
	for p, plan := range plans {
		plan.transform(func(r Rect) Rect { return Rect{r.X + corners[p].X, r.Y + corners[p].Y, r.W, r.H} })
		for i, b := range boxes[p] {
			whole.Boxes[b] = plan.Boxes[i]
		}
		for i, l := range lines[p] {
			whole.Routes[l] = plan.Routes[i]
		}
	}
	return whole, nil
}

// bestPlan tries both directions and several breadths for a connected graph, the most promising first.
func bestPlan(g *Graph, budget int) (best *Plan, err error) {
	area := 0.0
	for _, size := range g.Boxes {
		area += (size.W + 2*boxGap) * (size.H + 2*boxGap)
	}
	var drafts []*draft
	links := linksOf(g)
	for _, sideways := range []bool{false, true} {
		var last []int
		for _, breadth := range []float64{math.Inf(1), 3, 2, 1.4, 1} {
			if level := levels(g, links, sideways, breadth*math.Sqrt(area)); !slices.Equal(level, last) {
				drafts, last = append(drafts, newDraft(g, level, sideways)), level
			}
		}
	}
	if !slices.ContainsFunc(drafts, func(d *draft) bool { return d.work <= easyWork }) {
		drafts = append(drafts, newDraft(g, fewestLevels(links), false), newDraft(g, fewestLevels(links), true))
	}
	cheapest := slices.MinFunc(drafts, func(a, b *draft) int { return a.work - b.work }).work
	drafts = slices.DeleteFunc(drafts, func(d *draft) bool { return d.work > min(mostWork, max(easyWork, cheapest*5/4)) })
	slices.SortStableFunc(drafts, func(a, b *draft) int { return cmp.Compare(a.estimate, b.estimate) })
	least, err := math.Inf(1), ErrTangled
	for _, d := range drafts {
		if budget -= d.work; best != nil && budget < 0 {
			break
		}
		var plan *Plan
		if plan, err = d.plan(); err != nil {
			continue
		} else if cost := d.cost(plan.Size, plan.meanLength()); cost < least {
			best, least = plan, cost
		}
	}
	if best == nil {
		return nil, err
	}
	return best, nil
}

// cost is low for a picture that fits a page at a large scale, and has short lines.
func (d *draft) cost(size Size, meanLength float64) float64 {
	const page = 760 // smaller pictures are shown no larger
	cost := max(size.W/pageAspect, size.H, page) + 2*meanLength
	cost += 30 * float64(len(d.rows)) // the more levels, the less they mean
	if d.Upright && d.sideways {
		return 1.4 * cost
	}
	return cost
}

func (p *Plan) meanLength() (sum float64) {
	for _, r := range p.Routes {
		sum += Length(r.Points)
	}
	return sum / float64(max(1, len(p.Routes)))
}

func (p *Plan) transform(change func(Rect) Rect) {
	for i, box := range p.Boxes {
		p.Boxes[i] = change(box)
	}
	for i := range p.Routes {
		r := &p.Routes[i]
		for j, at := range r.Points {
			moved := change(Rect{X: at.X, Y: at.Y})
			r.Points[j] = Point{moved.X, moved.Y}
		}
		for end := range r.Labels {
			for side, label := range r.Labels[end] {
				if label.W > 0 {
					r.Labels[end][side] = change(label)
				}
			}
		}
	}
}

// shelve sets parts in rows, the tallest first, at the width that fits a page best.
func shelve(parts []Size) (corners []Point, whole Size) {
	order, widest, area := make([]int, len(parts)), 0.0, 0.0
	for i, part := range parts {
		order[i], widest, area = i, max(widest, part.W), area+(part.W+partGap)*(part.H+partGap)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(parts[b].H, parts[a].H) })
	for _, stretch := range []float64{1, 1.2, 1.5} {
		at, size := shelveWithin(parts, order, stretch*max(widest, math.Sqrt(area*pageAspect)))
		if corners == nil || max(size.W/pageAspect, size.H) < max(whole.W/pageAspect, whole.H) {
			corners, whole = at, size
		}
	}
	return corners, whole
}

// shelveWithin stacks low parts beside tall ones, so that a row has few holes.
func shelveWithin(parts []Size, order []int, width float64) (corners []Point, whole Size) {
	corners = make([]Point, len(parts))
	var row, column Rect
	for n, i := range order {
		switch part := parts[i]; {
		case n == 0:
		case column.Bottom()+partGap+part.H <= row.Bottom() && column.X+part.W <= width:
			corners[i] = Point{column.X, column.Bottom() + partGap}
		case row.Right()+partGap+part.W <= width:
			corners[i], column = Point{row.Right() + partGap, row.Y}, Rect{}
		default:
			corners[i], row, column = Point{0, row.Bottom() + partGap}, Rect{}, Rect{}
		}
		placed := Rect{corners[i].X, corners[i].Y, parts[i].W, parts[i].H}
		row, column = row.Union(placed), column.Union(placed)
		whole = Size{max(whole.W, placed.Right()), max(whole.H, placed.Bottom())}
	}
	return corners, whole
}
