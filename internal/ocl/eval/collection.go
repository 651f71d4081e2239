package eval

import (
	"cmp"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

func (env *Env) literal(e *core.Expr) Code {
	items, kind := env.operands(e.Args), kindOf(e.Type.Kind)
	return func() Value { return env.distinct(kind, env.pop(env.pushAll(items))) }
}

func (env *Env) asSet(e *core.Expr) Code {
	a := env.operand(e.Args[0])
	return func() Value {
		v := a.value()
		if v.kind == Null {
			return env.copyOf(Set, nil)
		}
		return env.copyOf(Set, []Value{v})
	}
}

func (env *Env) convert(c Value, kind Kind) Value {
	if kind.isUnique() && !c.kind.isUnique() {
		return env.distinct(kind, c.Items())
	}
	// It shares the items, but must not be taken for c where results are remembered.
	return env.wrap(cmp.Or(kind, c.kind), c.Items(), c.weight(), c.depth())
}

func isList(e *core.Expr) bool { return e.Op == core.Get && e.Feature.Many() }

// size counts what the model holds without copying it.
func (env *Env) size(e *core.Expr) Code {
	switch of := e.Args[0]; {
	case of.Op == core.AllInstances:
		return func() Value { return IntValue(int64(env.population(of.Class))) }
	case isList(of):
		source, f := env.operand(of.Args[0]), of.Feature
		return func() Value {
			if object := source.value(); object.kind == Object {
				return IntValue(int64(len(env.held(object, f))))
			}
			return InvalidValue()
		}
	}
	a := env.operand(e.Args[0])
	return func() Value {
		if c := a.value(); c.IsCollection() {
			return IntValue(int64(c.length))
		}
		return InvalidValue()
	}
}

func (env *Env) includes(e *core.Expr) Code {
	b := env.operand(e.Args[1])
	switch of := e.Args[0]; {
	case of.Op == core.AllInstances:
		return func() Value {
			env.read(model.ExtentPlace(of.Class))
			if v := b.value(); v.kind != Invalid {
				return BoolValue(env.isInstance(v, of.Class) && env.model.Exists(v.Object()))
			}
			return InvalidValue()
		}
	case isList(of) && of.Feature.Target != nil:
		source, f := env.operand(of.Args[0]), of.Feature
		return func() Value {
			object, v := source.value(), b.value()
			if object.kind != Object || v.kind == Invalid {
				return InvalidValue()
			}
			return BoolValue(env.linked(object.Object(), f, v))
		}
	}
	a, search := env.searched(e), new(finder)
	return func() Value {
		c, v := a.value(), b.value()
		if !c.IsCollection() || v.kind == Invalid {
			return InvalidValue()
		}
		return BoolValue(search.find(env, c, v) >= 0)
	}
}

func (env *Env) union(e *core.Expr) Code {
	a, b, declared := env.operand(e.Args[0]), env.operand(e.Args[1]), kindOf(e.Type.Kind)
	return func() Value {
		x, y := a.value(), b.value()
		if !x.IsCollection() || !y.IsCollection() {
			return InvalidValue()
		}
		kind, height := cmp.Or(declared, x.kind), len(env.stack)
		if declared == Null && e.Args[1].Op != core.Collection && x.kind != y.kind && !(x.kind.isUnique() && y.kind.isUnique()) {
			kind = Bag
		}
		env.stack = append(env.stack, x.Items()...)
		if kind.isUnique() && x.kind.isUnique() && y.length == 1 {
			if scan(x.Items(), 1, y.Items()[0]) < 0 {
				env.push(y.Items()[0])
			}
			return env.copyOf(kind, env.pop(height))
		}
		env.stack = append(env.stack, y.Items()...)
		return env.distinct(kind, env.pop(height))
	}
}

// count tallies a long collection that it is asked about twice running, as a finder indexes one.
func (env *Env) count(e *core.Expr) Code {
	a, b := env.searched(e), env.operand(e.Args[1])
	var serial uint64
	var tally *set
	return func() Value {
		c, v := a.value(), b.value()
		if !c.IsCollection() || v.kind == Invalid || !env.spend(v.weight()) {
			return InvalidValue()
		}
		if c.length <= short || c.serial() != serial {
			serial, tally = c.serial(), nil
			env.spend(c.weight())
			return IntValue(occurrences(c.Items(), v))
		}
		if tally == nil {
			tally = new(set)
			for _, item := range c.Items() {
				tally.add(item)
			}
		}
		if at := tally.find(v); at >= 0 {
			return IntValue(int64(tally.counts[at]))
		}
		return IntValue(0)
	}
}

func occurrences(items []Value, v Value) (count int64) {
	for _, item := range items {
		if Equal(item, v) {
			count++
		}
	}
	return count
}

// collective gives their meaning to the library's operations on any collection c.
func (env *Env) collective(e *core.Expr, c, arg Value) Value {
	height := len(env.stack)
	if !env.spend(c.weight() + arg.weight()) {
		return InvalidValue()
	}
	switch e.Name {
	case "flatten":
		env.pushFlat(c)
		return env.distinct(c.kind, env.pop(height))
	case "intersection":
		env.pushMatches(c, arg, true)
		return env.distinct(kindOf(core.CollectionKind(false, c.kind.isUnique() || arg.kind.isUnique())), env.pop(height))
	case "symmetricDifference":
		env.pushMatches(c, arg, false)
		env.pushMatches(arg, c, false)
		return env.copyOf(Set, env.pop(height))
	default:
		return env.product(e.Type.Elem, c, arg)
	}
}

// pushMatches pushes the items of a that pair off with one of b, or else those that do not.
func (env *Env) pushMatches(a, b Value, paired bool) {
	stock := borrowSet()
	defer stock.release()
	for _, item := range b.Items() {
		stock.add(item)
	}
	for _, item := range a.Items() {
		if stock.take(item) == paired {
			env.push(item)
		}
	}
}

func (env *Env) product(pair *core.Type, a, b Value) Value {
	firsts, seconds, height := env.convert(a, Set).Items(), env.convert(b, Set).Items(), len(env.stack)
	if !env.room(4 * len(firsts) * len(seconds)) {
		return InvalidValue()
	}
	for _, first := range firsts {
		for _, second := range seconds {
			env.push(env.copyOf(Tuple, []Value{typeValue(pair), first, second}))
		}
	}
	return env.copyOf(Set, env.pop(height))
}

func (env *Env) integerRange(first, last Value) Value {
	span := env.arithmetic(core.Subtract, last, first)
	if span.kind != Int || !env.room(int(max(0, min(span.Int(), MaxItems)+1))) {
		return InvalidValue()
	}
	items := env.arena.allocate(int(max(0, span.Int()+1)))
	for i := range items {
		items[i] = env.arithmetic(core.Add, first, IntValue(int64(i)))
	}
	return env.wrap(Sequence, items, len(items), 1)
}

// position turns an index that counts from 1 into one that counts from 0, if it is at most last.
func position(index Value, last int) (int, bool) {
	return int(index.Int() - 1), index.kind == Int && 1 <= index.Int() && index.Int() <= int64(last)
}

// ordered gives their meaning to the operations that go by position in c.
func (env *Env) ordered(name string, c Value, args []Value) Value {
	items := c.Items()
	switch name {
	case "first":
		return itemAt(items, IntValue(1))
	case "last":
		return itemAt(items, IntValue(int64(len(items))))
	case "at":
		return itemAt(items, args[0])
	case "reverse":
		reversed := env.copyOf(c.kind, items)
		slices.Reverse(reversed.Items())
		return reversed
	case "append":
		return env.insert(c, len(items), args)
	case "prepend":
		return env.insert(c, 0, args)
	case "appendAll":
		return env.insert(c, len(items), args[0].Items())
	case "prependAll":
		return env.insert(c, 0, args[0].Items())
	case "insertAt":
		if at, ok := position(args[0], len(items)+1); ok {
			if result := env.insert(c, at, args[1:]); at < int(result.length) {
				return result
			}
		}
	default:
		first, firstOK := position(args[0], len(items))
		if last, lastOK := position(args[1], len(items)); firstOK && lastOK && first <= last {
			return env.copyOf(c.kind, items[first:last+1])
		}
	}
	return InvalidValue()
}

func itemAt(items []Value, index Value) Value {
	if at, ok := position(index, len(items)); ok {
		return items[at]
	}
	return InvalidValue()
}

// insert moves the values that an ordered set holds already.
func (env *Env) insert(c Value, at int, values []Value) Value {
	moved, height := borrowSet(), len(env.stack)
	defer moved.release()
	if c.kind.isUnique() {
		for _, v := range values {
			moved.add(v)
		}
		values = moved.items
	}
	for _, item := range c.Items() {
		if moved.find(item) < 0 {
			env.push(item)
		}
	}
	env.stack = slices.Insert(env.stack, min(height+at, len(env.stack)), values...)
	return env.copyOf(c.kind, env.pop(height))
}
