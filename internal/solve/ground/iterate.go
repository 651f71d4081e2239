package ground

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// bodies returns the value of the body of an iteration for each item.
func (e *encoder) bodies(x *core.Expr, items []item) []item {
	results := make([]item, len(items))
	for i, it := range items {
		results[i] = item{it.when, e.with(x.Var, it.value, x.Args[1])}
	}
	return results
}

// iteration gives its meaning to an iteration over a defined collection.
func (e *encoder) iteration(x *core.Expr, c *value) *value {
	items := c.items
	switch x.Op {
	case core.ForAll, core.Exists:
		if !c.shape.IsUnique() && ofObjects(items) && len(items) > len(e.objects) {
			items = e.byObject(items)
		}
		return e.connect(x.Op == core.ForAll, e.bodies(x, items))
	case core.Select:
		tests, kept := e.bodies(x, items), slices.Clone(items)
		for i, test := range tests {
			kept[i].when = e.And(test.when, test.value.yes)
		}
		selected := e.collection(c.shape, kept)
		selected.inOrder = c.inOrder
		s := e.spoilt(tests)
		return e.unless(e.failing([]lit{s.invalid, e.holdsNull(&value{items: tests})}, []lit{s.vague}), selected)
	case core.Collect:
		var flat []item
		inOrder := c.inOrder
		for _, it := range e.bodies(x, items) {
			flat, inOrder = e.appendFlat(flat, it), inOrder && (it.value.kind != collectionKind || it.value.inOrder)
		}
		return e.gather(core.CollectionKind(c.shape.IsOrdered(), false), flat, inOrder)
	case core.IsUnique:
		keys := e.collection(core.BagType, e.bodies(x, items))
		var clashes []lit
		for i, key := range keys.items {
			clashes = append(clashes, e.And(key.when, e.includes(keys.items[:i], key.value)))
		}
		return e.boolean(keys.status, e.Or(clashes...).Not())
	}
	step := func(node *value) *value { return e.with(x.Var, node, x.Args[1]) }
	return e.reachable(items, step, x.Variant != core.WithoutSource, core.CollectionKind(c.shape.IsOrdered(), true))
}

// connect is a chain of ands, or of ors. A deciding operand outweighs invalid, and invalid null.
func (e *encoder) connect(and bool, operands []item) *value {
	deciding, yielding := func(v *value) lit { return v.no }, func(v *value) lit { return v.yes.Not() }
	if !and {
		deciding, yielding = func(v *value) lit { return v.yes }, func(v *value) lit { return v.no.Not() }
	}
	decided := e.some(operands, deciding)
	v := &value{kind: booleanKind, yes: e.some(operands, yielding).Not(), no: decided}
	if !and {
		v.yes, v.no = v.no, v.yes
	}
	v.vague = e.And(decided.Not(), e.some(operands, func(v *value) lit { return v.vague }))
	v.invalid = e.And(decided.Not(), v.vague.Not(), e.some(operands, func(v *value) lit { return v.invalid }))
	v.null = e.And(decided.Not(), v.vague.Not(), v.invalid.Not(), e.holdsNull(&value{items: operands}))
	return v
}

// fold is OCL's iterate.
func (e *encoder) fold(x *core.Expr, c *value) *value {
	result, stopped := e.translate(x.Args[2]), status{}
	for _, it := range c.items {
		restore := e.bind(x.Accumulator, result)
		next := e.with(x.Var, it.value, x.Args[1])
		restore()
		step := e.spoilt([]item{{it.when, next}})
		result, stopped = e.either(it.when, next, result), e.unless(stopped, &value{status: step}).status
	}
	return e.guess(e.orderMatters(c), e.unless(stopped, result))
}

// A graph is what the body of a closure spans.
type graph struct {
	nodes      []*value // objects, and null if the source may hold it
	successors map[*value]*value
}

func (e *encoder) span(sources []item, step func(*value) *value) (g graph, ok bool) {
	g.successors = map[*value]*value{}
	for pending := slices.Clone(sources); len(pending) > 0; pending = pending[1:] {
		node := pending[0].value
		if g.successors[node] != nil {
			continue
		}
		next := e.collection(core.BagType, e.appendFlat(nil, item{always, step(node)}))
		if !ofObjects(next.items) {
			return g, false
		}
		next.items = slices.DeleteFunc(e.byObject(next.items), func(it item) bool { return it.value == e.null })
		g.successors[node], pending = next, append(pending, next.items...)
	}
	// In a fixed order, so that closures from different sources share their gates.
	g.nodes = slices.SortedFunc(maps.Keys(g.successors), func(a, b *value) int {
		return slices.CompareFunc(a.options, b.options, func(a, b option) int { return a.id - b.id })
	})
	return g, true
}

// paths tells for each two nodes whether some steps lead from one to the other, by Warshall's method.
func (e *encoder) paths(g graph, place map[*value]int) [][]lit {
	var key []byte
	for _, node := range g.nodes {
		for _, it := range g.successors[node].items {
			key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(place[it.value]+1)), uint64(it.when))
		}
		key = append(key, 0)
	}
	if known := e.closures[string(key)]; known != nil {
		return known
	}
	e.spend(len(g.nodes) * len(g.nodes))
	reach := make([][]lit, len(g.nodes))
	for i, node := range g.nodes {
		reach[i] = make([]lit, len(g.nodes))
		for _, it := range g.successors[node].items {
			reach[i][place[it.value]] = it.when
		}
	}
	for via, onward := range reach {
		for from, row := range reach {
			if from == via || row[via] == never {
				continue
			}
			e.spend(len(row) / 4)
			for to := range row {
				if to != via && to != from {
					row[to] = e.Or(row[to], e.And(row[via], onward[to]))
				}
			}
		}
	}
	e.closeCycles(g, place, reach)
	e.closures[string(key)] = reach
	return reach
}

// closeCycles fills in the paths from each node to itself. It also states that a finite graph with
// an edge has a cycle, or else a last and a first node, which SAT would take very long to learn.
func (e *encoder) closeCycles(g graph, place map[*value]int, reach [][]lit) {
	entering, leaving := make([][]lit, len(reach)), make([]lit, len(reach))
	var cycles, lasts, firsts []lit
	for i, node := range g.nodes {
		steps := g.successors[node].items
		reach[i][i] = always
		reach[i][i] = e.some(steps, func(next *value) lit { return reach[place[next]][i] })
		cycles, leaving[i] = append(cycles, reach[i][i]), e.Or(presence(steps)...)
		for _, step := range steps {
			entering[place[step.value]] = append(entering[place[step.value]], step.when)
		}
	}
	for i, leaves := range leaving {
		enters := e.Or(entering[i]...)
		lasts, firsts = append(lasts, e.And(enters, leaves.Not())), append(firsts, e.And(leaves, enters.Not()))
	}
	e.Require(append(lasts, e.Or(leaving...).Not(), e.Or(cycles...))...)
	e.Require(append(firsts, e.Or(leaving...).Not(), e.Or(cycles...))...)
}

// reachable returns the objects that some steps lead to from the sources.
func (e *encoder) reachable(from []item, step func(*value) *value, withSources bool, shape core.TypeKind) *value {
	if !ofObjects(from) {
		return e.gap("a closure over values")
	}
	sources := e.byObject(from)
	g, ok := e.span(sources, step)
	if !ok {
		return e.gap("a closure over values")
	}
	place := map[*value]int{}
	for i, node := range g.nodes {
		place[node] = i
	}
	reach := e.paths(g, place)
	var members, visited []item
	for i, node := range g.nodes {
		e.spend(len(sources))
		reached := e.some(sources, func(source *value) lit { return reach[place[source]][i] })
		visits := e.Or(reached, e.some(sources, func(source *value) lit { return always.Is(source == node) }))
		if withSources {
			reached = visits
		}
		members, visited = append(members, item{reached, node}), append(visited, item{visits, g.successors[node]})
	}
	// Past a vague step the items mean nothing, so an invalid one there is not sure.
	s := status{vague: e.some(visited, func(v *value) lit { return v.vague })}
	s.invalid = e.And(s.vague.Not(), e.spoilt(visited).invalid)
	return e.unless(s, e.collection(shape, members))
}
