package eval

import (
	"cmp"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A join speeds up an iteration whose body is decided by an inequality, as that of
//
//	Person.allInstances()->forAll(p | p.name = self.name implies p = self)
//
// is. It looks up the few items whose keys (p.name) may equal the probes (self.name), and hands
// only those to the iteration. The others would have made no difference.
type join struct {
	env          *Env
	v            *core.Var
	keys, probes []Code
}

// A joinIndex holds the positions of the items of one collection.
type joinIndex struct {
	byHash  []hashedItem
	keyless []int32 // items with an invalid key, which no probe rules out
}

type hashedItem struct {
	hash     uint64
	position int32
}

func (env *Env) joined(e *core.Expr, apply func(Value) Value) func(Value) Value {
	j := &join{env: env, v: e.Var}
	if e.Op == core.ForAll || e.Op == core.Exists || e.Op == core.Select {
		j.findEqualities(e.Args[1], e.Op == core.ForAll)
	}
	if j.keys == nil {
		return apply
	}
	return func(c Value) Value {
		key := application{e, c.serial()}
		if env.joins[key] == nil {
			index := j.index(c)
			if env.Exhausted() {
				return InvalidValue()
			}
			env.joins[key] = index
		}
		return apply(j.candidates(c, env.joins[key]))
	}
}

// findEqualities finds those that make e evaluate to outcome by being false.
func (j *join) findEqualities(e *core.Expr, outcome bool) {
	switch {
	case e.Op == core.Not:
		j.findEqualities(e.Args[0], !outcome)
	case e.Op == core.And && !outcome, e.Op == core.Or && outcome:
		j.findEqualities(e.Args[0], outcome)
		j.findEqualities(e.Args[1], outcome)
	case e.Op == core.Equal && !outcome && e.Variant == core.Plain:
		for i, key := range e.Args {
			if probe := e.Args[1-i]; slices.Equal(j.env.node(key).free, []*core.Var{j.v}) && !j.env.Mentions(probe, j.v) {
				j.keys, j.probes = append(j.keys, j.env.Compile(key)), append(j.probes, j.env.Compile(probe))
			}
		}
	}
}

// hash reports false if a value is invalid or undecided. The body might never have asked for it.
func (j *join) hash(codes []Code) (sum uint64, ok bool) {
	env := j.env
	outer, mark := env.err, env.arena.used
	env.err, ok = nil, true
	for _, code := range codes {
		v := code()
		sum, ok = mix(sum+Hash(v)), ok && v.kind != Invalid && env.err == nil
	}
	if env.arena.used = mark; !env.Exhausted() || outer != nil {
		env.err = outer
	}
	return sum, ok
}

func (j *join) index(c Value) *joinIndex {
	index, cell := &joinIndex{byHash: make([]hashedItem, 0, c.length)}, j.env.Cell(j.v)
	for i, item := range c.Items() {
		*cell = item
		if sum, ok := j.hash(j.keys); ok {
			index.byHash = append(index.byHash, hashedItem{sum, int32(i)})
		} else {
			index.keyless = append(index.keyless, int32(i))
		}
	}
	slices.SortFunc(index.byHash, func(a, b hashedItem) int { return cmp.Compare(a.hash, b.hash) })
	return index
}

func (j *join) candidates(c Value, index *joinIndex) Value {
	sum, ok := j.hash(j.probes)
	if !ok {
		return c
	}
	positions := append(make([]int32, 0, 8), index.keyless...)
	at, _ := slices.BinarySearchFunc(index.byHash, sum, func(item hashedItem, sum uint64) int { return cmp.Compare(item.hash, sum) })
	for ; at < len(index.byHash) && index.byHash[at].hash == sum; at++ {
		if positions = append(positions, index.byHash[at].position); len(positions) > int(c.length)/4 {
			return c
		}
	}
	slices.Sort(positions)
	height := len(j.env.stack)
	for _, i := range positions {
		j.env.push(c.Items()[i])
	}
	if few := j.env.copyOf(c.kind, j.env.pop(height)); few.IsCollection() {
		return few
	}
	return c
}
