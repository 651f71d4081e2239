// Package layout gives boxes their places. It knows nothing of models.
//
// Layered arranges a graph in levels, and routes its lines. Solve places boxes that must contain,
// adjoin, align with or overlap one another, or says which of those demands clash. A Field finds
// room for lines and labels among boxes that have their places.
//
// Lengths are in pixels, and y grows downwards.
package layout

import "math"

// A Point is a place.
type Point struct{ X, Y float64 }

// Towards returns the point at that distance from p on the way to q.
func (p Point) Towards(q Point, distance float64) Point {
	whole := p.Distance(q)
	if whole == 0 {
		return p
	}
	return Point{p.X + (q.X-p.X)*distance/whole, p.Y + (q.Y-p.Y)*distance/whole}
}

// Distance returns the length of the line from p to q.
func (p Point) Distance(q Point) float64 { return math.Hypot(q.X-p.X, q.Y-p.Y) }

// A Size is a width and a height.
type Size struct{ W, H float64 }

// A Rect is a box with its top left corner.
type Rect struct{ X, Y, W, H float64 }

// Size returns the width and the height.
func (r Rect) Size() Size { return Size{r.W, r.H} }

// Right returns the x of the right edge.
func (r Rect) Right() float64 { return r.X + r.W }

// Bottom returns the y of the bottom edge.
func (r Rect) Bottom() float64 { return r.Y + r.H }

// Centre returns the middle of the box.
func (r Rect) Centre() Point { return Point{r.X + r.W/2, r.Y + r.H/2} }

// Grown returns the box with a margin on every side.
func (r Rect) Grown(margin float64) Rect {
	return Rect{r.X - margin, r.Y - margin, r.W + 2*margin, r.H + 2*margin}
}

// Meets reports whether two boxes share some area.
func (r Rect) Meets(s Rect) bool {
	return r.X < s.Right() && s.X < r.Right() && r.Y < s.Bottom() && s.Y < r.Bottom()
}

// Holds reports whether a point is in the box, or on its edge.
func (r Rect) Holds(p Point) bool {
	return r.X <= p.X && p.X <= r.Right() && r.Y <= p.Y && p.Y <= r.Bottom()
}

// Union returns the least box that holds both. The zero Rect is nothing.
func (r Rect) Union(s Rect) Rect {
	if r == (Rect{}) {
		return s
	} else if s == (Rect{}) {
		return r
	}
	x, y := min(r.X, s.X), min(r.Y, s.Y)
	return Rect{x, y, max(r.Right(), s.Right()) - x, max(r.Bottom(), s.Bottom()) - y}
}

// Exit returns where the line from the box's centre towards p leaves it.
func (r Rect) Exit(p Point) Point {
	c := r.Centre()
	reach := max(math.Abs(p.X-c.X)/(r.W/2), math.Abs(p.Y-c.Y)/(r.H/2))
	if !(reach > 0) {
		return c
	}
	return Point{c.X + (p.X-c.X)/reach, c.Y + (p.Y-c.Y)/reach}
}

func (r Rect) transposed() Rect { return Rect{r.Y, r.X, r.H, r.W} }

// groups is a partition of the numbers from 0, as a forest of parents.
type groups []int

func newGroups(n int) groups {
	g := make(groups, n)
	for i := range g {
		g[i] = i
	}
	return g
}

// first returns the least member of a number's group.
func (g groups) first(i int) int {
	for ; g[i] != i; i = g[i] {
		g[i] = g[g[i]]
	}
	return i
}

func (g groups) join(i, j int) {
	i, j = g.first(i), g.first(j)
	g[max(i, j)] = min(i, j)
}

// members lists each group in ascending order, and gives the index of each number's group.
func (g groups) members() (all [][]int, of []int) {
	of = make([]int, len(g))
	for i := range g {
		if of[i] = of[g.first(i)]; g[i] == i {
			of[i], all = len(all), append(all, nil)
		}
		all[of[i]] = append(all[of[i]], i)
	}
	return all, of
}
