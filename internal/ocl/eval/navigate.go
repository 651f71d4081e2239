package eval

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

func (env *Env) get(e *core.Expr) Code {
	source, f := env.operand(e.Args[0]), e.Feature
	if f.Many() {
		return func() Value { return env.many(source.value(), f) }
	}
	return func() Value { return env.single(source.value(), f) }
}

// held returns the cells of a feature of an object.
func (env *Env) held(object Value, f *meta.Feature) []meta.Cell {
	o := model.Object(object.bits)
	env.read(model.FeaturePlace(o, f))
	return env.model.Values(o, f)
}

func (env *Env) single(object Value, f *meta.Feature) Value {
	if object.kind != Object {
		return InvalidValue()
	}
	switch cells := env.held(object, f); {
	case len(cells) > 0 && f.Target != nil:
		return Value{kind: Object, bits: uint64(cells[0])}
	case len(cells) > 0:
		return env.FromCell(f, cells[0])
	case f.HasDefault:
		return env.FromCell(f, f.Default)
	}
	return Value{}
}

func (env *Env) many(object Value, f *meta.Feature) Value {
	if object.kind != Object {
		return InvalidValue()
	}
	cells, kind := env.held(object, f), kindOf(core.CollectionKind(f.Ordered, f.Unique))
	return env.list(model.FeaturePlace(object.Object(), f), kind, len(cells), func(items []Value) bool {
		if f.Target != nil {
			for i, cell := range cells {
				items[i] = Value{kind: Object, bits: uint64(cell)}
			}
			return true
		}
		for i, cell := range cells {
			items[i] = env.FromCell(f, cell)
		}
		return !slices.ContainsFunc(items, isInvalid)
	})
}

// stored reads a derived feature that OCL does not derive. An empty one tells us nothing.
func (env *Env) stored(e *core.Expr) Code {
	source, get := env.operand(e.Args[0]), env.get(e)
	why := diag.New(e.Pos, "ocl/not-defined", "the derived feature %s has no OCL derivation, and the model holds no value for it", e.Feature)
	return func() Value {
		if object := source.value(); object.kind == Object && len(env.held(object, e.Feature)) == 0 {
			return env.undecided(why)
		}
		return get()
	}
}

func (env *Env) population(class *meta.Class) (n int) {
	env.read(model.ExtentPlace(class))
	for _, c := range core.Instantiable(class) {
		n += env.model.Count(c)
	}
	return n
}

func (env *Env) instances(class *meta.Class) Value {
	return env.list(model.ExtentPlace(class), Set, env.population(class), func(items []Value) bool {
		for _, c := range core.Instantiable(class) {
			extent := env.model.Extent(c)
			for i, o := range extent {
				items[i] = Value{kind: Object, bits: uint64(o)}
			}
			items = items[len(extent):]
		}
		return true
	})
}

func (env *Env) container(e *core.Expr) Code {
	source := env.operand(e.Args[0])
	return func() Value {
		o := source.value().Object()
		if o == model.None {
			return InvalidValue()
		}
		env.read(model.ContainerPlace(o))
		return ObjectValue(env.model.Container(o))
	}
}

func (env *Env) isInstance(v Value, class *meta.Class) bool {
	return v.kind == Object && env.model.Class(model.Object(v.bits)).Is(class)
}

func (env *Env) classTest(e *core.Expr) Code {
	source, class, op := env.operand(e.Args[0]), e.Class, e.Op
	nullConforms := e.Variant != core.NullIsFalse
	return func() Value {
		v := source.value()
		switch {
		case v.kind == Invalid:
			return v
		case op == core.IsType:
			return BoolValue(v.kind == Object && env.model.ClassID(v.Object()) == class.ID)
		}
		conforms := env.isInstance(v, class) || v.kind == Null && nullConforms
		switch {
		case op == core.IsKind:
			return BoolValue(conforms)
		case conforms:
			return v
		}
		return InvalidValue()
	}
}

// pushTargets pushes what an object contains, or else what it refers to across the tree.
func (env *Env) pushTargets(object Value, contained bool) {
	for _, f := range env.model.Class(object.Object()).Features {
		if f.Target != nil && f.Containment == contained && !f.IsContainer() {
			for _, cell := range env.held(object, f) {
				env.push(ObjectValue(model.Object(cell)))
			}
		}
	}
}

// pushDescendants pushes all that an object contains, each before its own contents.
func (env *Env) pushDescendants(object Value) {
	for pending := []Value{object}; len(pending) > 0; {
		next, height := pending[len(pending)-1], len(env.stack)
		env.pushTargets(next, true)
		children := env.pop(height)
		slices.Reverse(children)
		pending = append(pending[:len(pending)-1], children...)
		if next != object {
			env.push(next)
		}
	}
}

// reflection gives their meaning to the operations that every object has.
func (env *Env) reflection(e *core.Expr, object Value) Value {
	if object.kind != Object {
		return InvalidValue()
	}
	o, height := object.Object(), len(env.stack)
	switch e.Name {
	case "eContents", "eCrossReferences":
		env.pushTargets(object, e.Name == "eContents")
		return env.distinct(OrderedSet, env.pop(height))
	case "eAllContents":
		env.pushDescendants(object)
		return env.copyOf(OrderedSet, env.pop(height))
	}
	env.read(model.ContainerPlace(o))
	switch holder := env.model.ContainedBy(o); {
	case holder != nil && e.Name == "eContainingFeature":
		return env.copyOf(Tuple, []Value{typeValue(e.Type), StringValue(holder.Name)})
	case holder != nil && slices.Contains(e.Value.([]*meta.Feature), holder):
		return ObjectValue(env.model.Container(o))
	}
	return Value{}
}
