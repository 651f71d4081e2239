package layout

import (
	"math"
	"slices"
)

// A Field is boxes that have their places, among which lines and labels look for room. Once it has
// done a fixed amount of work, lines are straight and labels lie where they would like to.
type Field struct {
	Solid []Rect
	Lines [][]Point // which a label would rather not lie on
	steps int
}

const (
	fieldSteps  = 40_000_000
	mostRounded = 16 // boxes that one line goes round
)

// crosses reports whether a segment passes through a box.
func crosses(p, q Point, box Rect) bool {
	if max(p.X, q.X) <= box.X || min(p.X, q.X) >= box.Right() || max(p.Y, q.Y) <= box.Y || min(p.Y, q.Y) >= box.Bottom() {
		return false
	}
	side := func(x, y float64) float64 { return (q.X-p.X)*(y-p.Y) - (q.Y-p.Y)*(x-p.X) }
	a, b, c, d := side(box.X, box.Y), side(box.Right(), box.Y), side(box.X, box.Bottom()), side(box.Right(), box.Bottom())
	return min(a, b, c, d) < 0 && max(a, b, c, d) > 0
}

// Route returns a short line that goes round the boxes, with so much air at their corners. It may cross
// those that hold its ends. If it finds no way, it is straight.
func (f *Field) Route(from, to Point, air float64) []Point {
	var rounded []Rect
	for path := []Point{from, to}; path != nil && len(rounded) <= mostRounded && f.steps < fieldSteps; path = f.shortest(from, to, rounded, air) {
		known := len(rounded)
		for _, box := range f.Solid {
			for i := 1; i < len(path); i++ {
				if f.steps++; crosses(path[i-1], path[i], box.Grown(Tolerance)) && !box.Holds(from) && !box.Holds(to) {
					rounded = append(rounded, box)
					break
				}
			}
		}
		if len(rounded) == known {
			return path
		} else if len(rounded) > mostRounded {
			break
		}
	}
	return []Point{from, to}
}

// shortest is Dijkstra's search over the corners of some boxes. It returns nil if they bar the way.
func (f *Field) shortest(from, to Point, boxes []Rect, air float64) (path []Point) {
	const bend = 20 // the length that a bend is worth
	points := []Point{to, from}
	for _, box := range boxes {
		r := box.Grown(air)
		points = append(points, Point{r.X, r.Y}, Point{r.Right(), r.Y}, Point{r.X, r.Bottom()}, Point{r.Right(), r.Bottom()})
	}
	length, next, done := slices.Repeat([]float64{math.Inf(1)}, len(points)), make([]int, len(points)), make([]bool, len(points))
	length[0] = 0
	for at := 0; at != 1; {
		done[at] = true
		nearest := -1
		for i, p := range points {
			if done[i] {
				continue
			}
			f.steps += len(boxes)
			if through := length[at] + p.Distance(points[at]) + bend; through < length[i] &&
				!slices.ContainsFunc(boxes, func(box Rect) bool { return crosses(p, points[at], box.Grown(Tolerance)) }) {
				length[i], next[i] = through, at
			}
			if nearest < 0 || length[i] < length[nearest] {
				nearest = i
			}
		}
		if at = nearest; math.IsInf(length[at], 1) {
			return nil
		}
	}
	for at := 1; at != 0; at = next[at] {
		path = append(path, points[at])
	}
	return append(path, to)
}

// Label returns the place on or beside one of the Lines that covers least, as near as it can to some fraction of
// the line's length. The place is solid from then on.
func (f *Field) Label(line int, size Size, fraction float64) (best Rect) {
	least := math.Inf(1)
	for _, shift := range []float64{0, -.1, .1, -.2, .2, -.3, .3} {
		at := along(f.Lines[line], min(max(fraction+shift, .05), .95))
		for _, side := range []Point{{}, {1, 0}, {0, -1}, {-1, 0}, {0, 1}} {
			place := Rect{at.X - size.W/2 + side.X*(size.W/2+4), at.Y - size.H/2 + side.Y*(size.H/2+4), size.W, size.H}
			if covered := f.covered(place.Grown(1), line); covered < least {
				best, least = place, covered
			}
			if least == 0 || f.steps >= fieldSteps {
				f.Solid = append(f.Solid, best)
				return best
			}
		}
	}
	f.Solid = append(f.Solid, best)
	return best
}

func (f *Field) covered(r Rect, own int) (area float64) {
	const lineArea = 40
	for i := 0; i < len(f.Solid) && f.steps < fieldSteps; i++ {
		if f.steps++; r.Meets(f.Solid[i]) {
			s := f.Solid[i]
			area += (min(r.Right(), s.Right()) - max(r.X, s.X)) * (min(r.Bottom(), s.Bottom()) - max(r.Y, s.Y))
		}
	}
	for i := 0; i < len(f.Lines) && f.steps < fieldSteps; i++ {
		for j, to := range f.Lines[i][1:] {
			if f.steps++; i != own && crosses(f.Lines[i][j], to, r) {
				area += lineArea
			}
		}
	}
	return area
}

// Length returns the length of a line.
func Length(line []Point) (sum float64) {
	for i, to := range line[1:] {
		sum += line[i].Distance(to)
	}
	return sum
}

func along(line []Point, fraction float64) Point {
	left := fraction * Length(line)
	for ; len(line) > 2 && line[0].Distance(line[1]) < left; line = line[1:] {
		left -= line[0].Distance(line[1])
	}
	return line[0].Towards(line[1], left)
}
