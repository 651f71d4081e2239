package atl

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

func (c *caller) find(in, v value) int { return c.finder.Find(c.env, in, v) }

func (m *machine) itemAt(in, position value) value {
	i, items := m.integer(position), in.Items()
	if i < 1 || i > len(items) {
		return m.crash(kindOutOfRange, "there is no element %d in a collection of %s", i, diag.Count(len(items), "element"))
	}
	return items[i-1]
}

// with adds items to a collection, or to a set those that it lacks.
func (c *caller) with(to value, more ...value) value {
	switch kind := to.Kind(); {
	case kind == eval.Sequence:
		return c.env.Extended(to, more...)
	case len(more) == 1 && kind != eval.Bag && c.find(to, more[0]) >= 0:
		return to
	case len(more) == 1 && (kind == eval.OrderedSet || kind == eval.Set && more[0].Kind() == eval.Object):
		return c.env.Extended(to, more[0])
	}
	base := len(c.args)
	c.args = append(append(c.args, to.Items()...), more...)
	made := c.made(to.Kind(), c.args[base:], len(to.Items()))
	c.args = c.args[:base]
	return made
}

// filtered keeps the items of a collection that pass a test.
func (c *caller) filtered(of value, keep func(value) bool) value {
	base := len(c.args)
	c.spend(of.Weight())
	for _, item := range of.Items() {
		if keep(item) {
			c.args = append(c.args, item)
		}
	}
	made := c.made(of.Kind(), c.args[base:], len(of.Items()))
	c.args = c.args[:base]
	return made
}

func (c *caller) holder(in value) func(value) bool {
	c.collection(in)
	return func(v value) bool { return c.find(in, v) >= 0 }
}

func negated(test func(value) bool) func(value) bool { return func(v value) bool { return !test(v) } }

func conversion(to eval.Kind) meaning {
	return func(c *caller, a []value) value {
		switch from := a[0].Kind(); {
		case from == to, to == eval.Sequence, to == eval.OrderedSet && from == eval.Set:
			return a[0].As(to)
		case to == eval.Set && from == eval.OrderedSet && len(a[0].Items()) > 0 && a[0].Items()[0].Kind() == eval.Object:
			return a[0].As(to)
		}
		return c.made(to, a[0].Items(), len(a[0].Items()))
	}
}

func (l catalogue) addCollections() {
	l.add("size", onCollection, 0, func(_ *caller, a []value) value { return wrapped(len(a[0].Items())) })
	l.add("isEmpty", onCollection|onMap, 0, func(_ *caller, a []value) value { return eval.BoolValue(len(a[0].Items()) == 0) })
	l.add("notEmpty", onCollection, 0, func(_ *caller, a []value) value { return eval.BoolValue(len(a[0].Items()) > 0) })
	l.add("includes contains", onCollection, 1, func(c *caller, a []value) value { return eval.BoolValue(c.find(a[0], a[1]) >= 0) })
	l.add("excludes", onCollection, 1, func(c *caller, a []value) value { return eval.BoolValue(c.find(a[0], a[1]) < 0) })
	l.add("includesAll containsAll", onCollection, 1, func(c *caller, a []value) value {
		c.spend(c.collection(a[1]).Weight())
		return eval.BoolValue(!slices.ContainsFunc(a[1].Items(), negated(c.holder(a[0]))))
	})
	l.add("excludesAll", onCollection, 1, func(c *caller, a []value) value {
		c.spend(c.collection(a[1]).Weight())
		return eval.BoolValue(!slices.ContainsFunc(a[1].Items(), c.holder(a[0])))
	})
	l.add("count", onCollection, 1, func(c *caller, a []value) value {
		return wrapped(len(c.filtered(a[0].As(eval.Sequence), func(v value) bool { return same(v, a[1]) }).Items()))
	})
	l.add("including", onCollection, 1, func(c *caller, a []value) value { return c.with(a[0], a[1:]...) })
	l.add("excluding", onCollection, 1, func(c *caller, a []value) value {
		found := false // a bag loses only one
		return c.filtered(a[0], func(v value) bool {
			drop := same(v, a[1]) && (!found || a[0].Kind() != eval.Bag)
			found = found || drop
			return !drop
		})
	})
	l.add("union", onCollection&^onBag, 1, func(c *caller, a []value) value { return c.with(a[0], c.collection(a[1]).Items()...) })
	l.add("flatten", onCollection, 0, func(c *caller, a []value) value {
		flat := c.valid(c.env.Flattened(a[0]))
		if kind := flat.Kind(); flat != a[0] && (kind == eval.Set || kind == eval.Bag) {
			return c.made(kind, flat.Items(), 0)
		}
		return flat
	})
	l.add("sum", onCollection, 0, func(c *caller, a []value) value {
		var pair [2]value
		plus := newCaller(c.machine, c.e, "+")
		for i, item := range a[0].Items() {
			if c.spend(1); i > 0 {
				pair[1] = item
				item = c.valid(plus.call(pair[:]))
			}
			pair[0] = item
		}
		return pair[0]
	})
	l.add("asSequence", onCollection, 0, conversion(eval.Sequence))
	l.add("asOrderedSet", onCollection, 0, conversion(eval.OrderedSet))
	l.add("asSet", onCollection, 0, conversion(eval.Set))
	l.add("asBag", onCollection, 0, conversion(eval.Bag))
}

// inserted follows EMFVM, in which an ordered set takes nothing after its last element this way.
func (c *caller) inserted(in value, index int, v value) value {
	items := in.Items()
	switch {
	case in.Kind() == eval.OrderedSet && (index < 0 || index >= len(items)):
		return in
	case index < 0 || index > len(items):
		return c.crash(kindOutOfRange, "there is no position %d in a collection of %s", index+1, diag.Count(len(items), "element"))
	}
	base := len(c.args)
	c.args = append(append(append(c.args, items[:index]...), v), items[index:]...)
	return c.gather(in.Kind(), base)
}

func (l catalogue) addOrdered() {
	const onOrdered = onSequence | onOrderedSet
	l.add("append", onOrdered, 1, func(c *caller, a []value) value { return c.with(a[0], a[1:]...) })
	l.add("prepend", onOrdered, 1, func(c *caller, a []value) value { return c.inserted(a[0], 0, a[1]) })
	l.add("insertAt", onOrdered, 2, func(c *caller, a []value) value { return c.inserted(a[0], c.integer(a[1])-1, a[2]) })
	l.add("indexOf", onOrdered, 1, func(c *caller, a []value) value { return wrapped(c.find(a[0], a[1]) + 1) })
	l.add("at", onSequence, 1, func(c *caller, a []value) value { return c.itemAt(a[0], a[1]) })
	l.addJava("get", onSequence, 1, func(c *caller, a []value) value { return c.itemAt(a[0], wrapped(c.integer(a[1])+1)) })
	l.add("first", onOrdered, 0, func(c *caller, a []value) value {
		if len(a[0].Items()) == 0 && a[0].Kind() == eval.Sequence {
			return value{}
		}
		return c.itemAt(a[0], wrapped(1))
	})
	l.add("last", onOrdered, 0, func(_ *caller, a []value) value {
		if items := a[0].Items(); len(items) > 0 {
			return items[len(items)-1]
		}
		return value{}
	})
	l.add("subSequence", onSequence, 2, func(c *caller, a []value) value {
		if c.integer(a[1]) > c.integer(a[2]) {
			return eval.SharedEmpty()
		}
		c.itemAt(a[0], a[1])
		c.itemAt(a[0], a[2])
		return c.env.Sliced(a[0], c.integer(a[1])-1, c.integer(a[2]))
	})
	l.add("subOrderedSet", onOrderedSet, 2, func(c *caller, a []value) value {
		items := a[0].Items()
		end := max(0, min(c.integer(a[2]), len(items)))
		return c.env.CollectionOf(eval.OrderedSet, items[min(max(0, c.integer(a[1])-1), end):end])
	})
}

func (l catalogue) addSetsAndMaps() {
	l.add("intersection", onSet, 1, func(c *caller, a []value) value { return c.filtered(a[0], c.holder(a[1])) })
	l.add("-", onSet, 1, func(c *caller, a []value) value { return c.filtered(a[0], negated(c.holder(a[1]))) })
	l.add("symetricDifference", onSet, 1, func(c *caller, a []value) value { // as ATL spells it
		ours, theirs := c.filtered(a[0], negated(c.holder(a[1]))), c.filtered(a[1], negated(c.holder(a[0])))
		return c.with(ours, theirs.Items()...)
	})
	l.add("get", onMap, 1, func(c *caller, a []value) value {
		if i := c.find(a[0], a[1]); i >= 0 {
			return a[0].Items()[i+1]
		}
		return value{}
	})
	l.add("including", onMap, 2, func(c *caller, a []value) value {
		if c.find(a[0], a[1]) < 0 {
			return c.env.Extended(a[0], a[1:]...)
		}
		return c.env.MapOf(slices.Concat(a[0].Items(), a[1:]))
	})
	l.add("union", onMap, 1, func(c *caller, a []value) value {
		if a[1].Kind() != eval.Map {
			c.expected("a Map", a[1])
		}
		return c.env.MapOf(slices.Concat(a[0].Items(), a[1].Items()))
	})
	l.add("getKeys", onMap, 0, func(c *caller, a []value) value { return c.column(a[0], 0, eval.Set) })
	l.add("getValues", onMap, 0, func(c *caller, a []value) value { return c.column(a[0], 1, eval.Bag) })
	l.addJava("keySet", onMap, 0, l["getKeys"][0].apply)
	l.addJava("values", onMap, 0, l["getValues"][0].apply)
	l.addJava("size", onMap, 0, func(_ *caller, a []value) value { return wrapped(len(a[0].Items()) / 2) })
	l.addJava("containsKey", onMap, 1, func(c *caller, a []value) value { return eval.BoolValue(c.find(a[0], a[1]) >= 0) })
}

// column returns the keys of a map, or its values.
func (m *machine) column(of value, which int, kind eval.Kind) value {
	base := len(m.args)
	for entry := range slices.Chunk(of.Items(), 2) {
		m.args = append(m.args, entry[which])
	}
	return m.gather(kind, base)
}
