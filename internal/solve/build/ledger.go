package build

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/trait"
)

// A ledgerPlan indexes the rows by class, so that a new object updates only its own.
type ledgerPlan struct {
	effects [][]effect // by class ID
	caps    [][]effect // those of them on rows that no other object can mend
	helpers []choice   // by row: the classes that raise its sum
	// opening lists the rows that an empty model breaks, those on the fewest classes first.
	opening []int32
}

type effect struct {
	row      int32
	sum      int32
	triggers int32
}

// A balance is the state of one row.
type balance struct{ sum, triggers int }

func (p *Plan) planLedger() {
	p.Rows = p.Demands()
	if p.Population != nil {
		for _, c := range p.Alive {
			n := p.Population[c.ID]
			p.Rows = append(p.Rows,
				count.Row{Terms: []count.Term{{Class: c, Coefficient: 1}}, Min: n},
				count.Row{Terms: []count.Term{{Class: c, Coefficient: -1}}, Min: -n})
		}
	}
	l := &p.ledger
	l.effects, l.caps, l.helpers = make([][]effect, len(p.classes)), make([][]effect, len(p.classes)), make([]choice, len(p.Rows))
	for i, row := range p.Rows {
		p.planRow(int32(i), row)
	}
	slices.SortStableFunc(l.opening, func(a, b int32) int { return len(l.helpers[a].options) - len(l.helpers[b].options) })
}

func (p *Plan) planRow(index int32, row count.Row) {
	l := &p.ledger
	var touched []*meta.Class
	effectOn := func(c *meta.Class) *effect {
		if n := len(l.effects[c.ID]); n == 0 || l.effects[c.ID][n-1].row != index {
			l.effects[c.ID], touched = append(l.effects[c.ID], effect{row: index}), append(touched, c)
		}
		return &l.effects[c.ID][len(l.effects[c.ID])-1]
	}
	for _, t := range row.Terms {
		effectOn(t.Class).sum += int32(t.Coefficient)
	}
	for _, c := range row.When {
		effectOn(c).triggers = 1
	}
	for _, c := range touched {
		if effectOn(c).sum > 0 && p.IsAlive(c) {
			p.addOption(&l.helpers[index], trait.OfClass(c.ID), 1, c.ID)
		}
	}
	if l.helpers[index].options == nil {
		for _, c := range touched {
			l.caps[c.ID] = append(l.caps[c.ID], *effectOn(c))
		}
	}
	if row.When == nil && row.Min > 0 {
		l.opening = append(l.opening, index)
	}
}

// breaks reports whether a row is broken in that state.
func (p *Plan) breaks(row int32, state balance) bool {
	return state.sum < p.Rows[row].Min && (state.triggers > 0 || p.Rows[row].When == nil)
}

func (b *Builder) broken(row int32) bool { return b.breaks(row, b.balances[row]) }

// enter books an object of a class, or takes one out if sign is -1.
func (b *Builder) enter(classID, sign int) {
	for _, e := range b.ledger.effects[classID] {
		state := &b.balances[e.row]
		state.sum += sign * int(e.sum)
		state.triggers += sign * int(e.triggers)
		if (e.sum < 0 || e.triggers > 0) && b.broken(e.row) {
			b.pending = append(b.pending, e.row)
		}
	}
}

// capped reports whether one more object of the class would break a row for good.
func (b *Builder) capped(classID int) bool {
	for _, e := range b.ledger.caps[classID] {
		state := b.balances[e.row]
		if b.breaks(e.row, balance{state.sum + int(e.sum), state.triggers + int(e.triggers)}) {
			return true
		}
	}
	return false
}

// Shortfall returns how far the class counts of a model are from satisfying the rows, and one of
// the rows that they break.
func (p *Plan) Shortfall(objects func(*meta.Class) int) (total int, broken *count.Row) {
	for i, row := range p.Rows {
		var state balance
		for _, t := range row.Terms {
			state.sum += t.Coefficient * objects(t.Class)
		}
		for _, c := range row.When {
			state.triggers += objects(c)
		}
		if p.breaks(int32(i), state) {
			total, broken = total+row.Min-state.sum, &p.Rows[i]
		}
	}
	return total, broken
}
