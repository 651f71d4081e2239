package atl

import (
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/atl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// wordsPerObject is how much the outputs and the trace may hold for each object that the limits allow.
const wordsPerObject = 64

// account pays for memory that lasts as long as the run.
func (m *machine) account(words int) {
	if m.stored += words; m.stored/wordsPerObject > m.limits.Objects {
		m.crash(KindLimit, "the run takes more memory than the limit of %d objects allows", m.limits.Objects)
	}
	m.spend(words)
}

// retain keeps a value until the run ends.
func (m *machine) retain(v value) value {
	const wordsPerValue = 3
	kept := m.env.Keep(v)
	if kept != v {
		m.account(wordsPerValue * v.Weight())
	}
	return kept
}

func (m *machine) noClass(t *syntax.Type) value {
	mm := m.module.metamodels[t.Metamodel.Text]
	switch m.at = &t.Pos; {
	case t.Metamodel.Text == "":
		return m.crash(kindNoClass, "%s cannot be used here", t.Name.Text)
	case mm == nil:
		return m.crash(kindNoClass, "the module has no metamodel named %s", t.Metamodel.Text)
	}
	return m.crashLazily(kindNoClass, func() string { return t.Metamodel.Text + " has no class " + t.Name.Text + mm.suggest(t.Name.Text) })
}

// outputFor returns the first output with a metamodel of that name, or of any name if it is empty.
func (m *machine) outputFor(metamodel string, c *class) int {
	for i, s := range m.stores {
		if s.isOutput && s.of == c.of && (metamodel == "" || s.Metamodel == metamodel) {
			return i
		}
	}
	m.crash(kindCreation, "%s cannot be created: no output has its metamodel", c.Name)
	return -1
}

func (m *machine) create(index int, c *class) value {
	s := m.stores[index]
	switch m.created++; {
	case !s.isOutput || s.of != c.of:
		m.crash(kindCreation, "%s cannot be created in the model %s", c.Name, s.Name)
	case c.Abstract && !c.Implicit:
		m.crash(kindCreation, "%s cannot be created: it is abstract", c.Name)
	case m.created > m.limits.Objects:
		m.crash(KindLimit, "the run creates more than %d objects", m.limits.Objects)
	}
	m.account(1 + 2*len(c.Slots))
	if s.Size() > max(s.reserved, 4096) { // growing in a few large steps saves most of the copying
		s.reserved = 3 * s.Size()
		s.Reserve(3.1)
	}
	o := s.Create(c.Class)
	for _, f := range c.falsehoods {
		s.Add(o, f, meta.BoolCell(false))
	}
	return eval.ObjectIn(index, o)
}

// writable returns the store of an object. ATL lets a block change an input, which is copied first.
func (m *machine) writable(object value) *store {
	if object.Kind() != eval.Object {
		if object.Kind() == eval.Tuple {
			m.crash(KindUnsupported, "assigning to a part of a tuple is not supported")
		}
		m.expected("an object", object)
	}
	s := m.stores[object.ModelIndex()]
	if !s.isOutput {
		if m.revision++; s.Model != s.own {
			s.blank().CopyFrom(s.Model)
			s.Model = s.own
		}
	}
	return s
}

func (m *machine) unset(object value, name string) {
	if object == thisModule() {
		m.set(object, name, nil, m.missing(name))
		return
	}
	s, o := m.writable(object), object.Object()
	f := s.classOf(o).feature(name, nil)
	if f == nil {
		m.noFeature(s.classOf(o), name)
	}
	s.clear(o, f)
}

func (s *store) clear(o model.Object, f *meta.Feature) {
	delete(s.sets, model.FeaturePlace(o, f))
	if s.Clear(o, f); isFalsehood(f) {
		s.Add(o, f, meta.BoolCell(false))
	}
}

// set is ATL's assignment: it adds to a many-valued feature, and passes over undefined values.
func (m *machine) set(object value, name string, guess *meta.Feature, v value) {
	if object == thisModule() {
		m.fields[name] = m.env.Keep(v)
		m.revision++
		return
	}
	if v.Kind() == eval.Null || v == nothing() {
		return
	}
	s, o := m.writable(object), object.Object()
	f := s.classOf(o).feature(name, guess)
	if f == nil {
		m.noFeature(s.classOf(o), name)
	}
	if f.ReadOnly && !f.Many() {
		m.crash(kindBinding, "%s cannot be changed", f)
	}
	if !v.IsCollection() {
		m.put(object, f, v, true)
		return
	}
	for _, item := range v.Items() {
		if item.Kind() == eval.Null {
			continue
		}
		if m.put(object, f, item, false); !f.Many() {
			return
		}
	}
	if !f.Many() && (f.Data == nil || f.Data.Kind != meta.Enum) {
		s.clear(o, f)
	}
}

// put adds a value to a many-valued feature, or makes it that of a single-valued one.
func (m *machine) put(object value, f *meta.Feature, v value, alone bool) {
	s, o := m.stores[object.ModelIndex()], object.Object()
	m.account(2)
	switch {
	case f.Data != nil && f.Data.Kind == meta.Enum:
		m.putCell(s, o, f, m.literalOf(f.Data, v))
	case v.Kind() == eval.Object && v.ModelIndex() != object.ModelIndex():
		m.leaveOut(v)
	case f.Data != nil:
		m.putCell(s, o, f, m.cellOf(s, f, v, alone))
	case v.Kind() != eval.Object:
		m.misfit(f, v)
	case !s.Class(v.Object()).Is(f.Target):
		if !f.Many() || f.Target.Package.Origin == meta.Builtin {
			m.misfit(f, v)
		}
		if s.Loosen(); !s.Linked(o, f, v.Object()) { // EMF checks a list only if it has generated code
			s.Add(o, f, v.Object().Cell())
		}
	case !s.Linked(o, f, v.Object()):
		if f.IsContainer() {
			m.checkOutside(s, v.Object(), o, f)
		}
		if !f.Many() {
			s.Clear(o, f)
		}
		if back := f.Opposite; back != nil && !back.Many() {
			s.Clear(v.Object(), back)
		}
		s.Add(o, f, v.Object().Cell())
	}
}

// checkOutside follows EMF, which refuses a cycle at once only if it is made from the child's side.
func (m *machine) checkOutside(s *store, container, child model.Object, f *meta.Feature) {
	hasContents := slices.ContainsFunc(s.Class(child).Features, func(f *meta.Feature) bool { return f.Containment && s.Len(child, f) > 0 })
	for left := s.Size(); left > 0 && container != model.None && (hasContents || container == child); left-- {
		if m.spend(1); container == child {
			m.crash(kindCycle, cycleMessage, s.Class(child).Name, f)
		}
		container = s.Container(container)
	}
}

const cycleMessage = "an object of the class %s ends up inside itself, by %s"

func (m *machine) misfit(f *meta.Feature, v value) {
	wanted := ""
	if f.Target != nil {
		wanted = f.Target.Name
	} else {
		wanted = f.Data.Name
	}
	m.crash(kindBinding, "%s takes %s, but this is %s", f, wanted, m.describe(v))
}

// leaveOut notes that a reference to another model is dropped, as Eclipse does by default.
func (m *machine) leaveOut(v value) {
	if v.ModelIndex() >= len(m.inputs) {
		return
	}
	all, pos := &m.result.LeftOut, m.module.locate(*m.at)
	i := slices.IndexFunc(*all, func(l LeftOut) bool { return l.Pos == pos })
	if i < 0 {
		i, *all = len(*all), append(*all, LeftOut{Pos: pos, First: Source{v.ModelIndex(), m.inputs[v.ModelIndex()].Model, v.Object()}})
	}
	(*all)[i].Count++
}

// putCell leaves a feature unset at its default, as EMF does.
func (m *machine) putCell(s *store, o model.Object, f *meta.Feature, cell meta.Cell) {
	equals := func(other meta.Cell) bool {
		return cell == other || f.Data.Kind.IsText() && s.Text(cell) == s.Text(other)
	}
	switch {
	case f.Many():
		if !f.Unique || !s.repeats(o, f, cell, equals) {
			s.Add(o, f, cell)
		}
	case f.HasDefault && !f.Unsettable && equals(f.Default):
		s.Clear(o, f)
	default:
		s.Set(o, f, cell)
	}
}

// repeats reports whether a list holds a value that is about to be added. A long list has a set beside it.
func (s *store) repeats(o model.Object, f *meta.Feature, cell meta.Cell, equals func(meta.Cell) bool) bool {
	held, place := s.Values(o, f), model.FeaturePlace(o, f)
	if len(held) < long {
		return slices.ContainsFunc(held, equals)
	}
	set := s.sets[place]
	if set == nil {
		set = map[string]bool{}
		for _, other := range held {
			set[s.Spell(f.Data, other)] = true
		}
		s.sets[place] = set
	}
	text := s.Spell(f.Data, cell)
	known := set[text]
	set[text] = true
	return known
}

func (m *machine) literalOf(t *meta.DataType, v value) meta.Cell {
	text := m.javaText(v)
	i := slices.IndexFunc(t.Literals, func(l meta.Literal) bool { return l.Text == text })
	if i < 0 {
		i = slices.IndexFunc(t.Literals, func(l meta.Literal) bool { return l.Name == text })
	}
	if i < 0 {
		text := strings.Clone(text)
		m.crashLazily(kindNoLiteral, func() string {
			var names []string
			for _, l := range t.Literals {
				names = append(names, l.Name)
			}
			return t.Name + " has no literal " + meta.Quote(text) + diag.Suggest(text, names)
		})
	}
	return meta.Cell(i)
}

// cellOf converts nothing, but for an integer that is alone, and not in a collection, to a real.
func (m *machine) cellOf(s *store, f *meta.Feature, v value, alone bool) meta.Cell {
	t, text := f.Data, v.Text()
	switch tag, kind := foreignTag(t), v.Kind(); {
	case tag != 0 && (kind != eval.Symbol || v.Tag() != tag):
		m.misfit(f, v)
	case tag != 0 && t.Kind == meta.Int:
		cell, _ := t.Parse(text) // it was spelled for a type with the same range
		return cell
	case t.Kind == meta.Bool && kind == eval.Bool:
		return meta.BoolCell(v.IsTrue())
	case t.Kind == meta.Int && kind == eval.Int:
		return meta.Cell(v.Int())
	case t.Kind == meta.Real && (kind == eval.Real || kind == eval.Int && alone):
		if t.Single {
			return meta.RealCell(float64(float32(v.Real())))
		}
		return meta.RealCell(v.Real())
	case t.Kind == meta.Opaque && kind != eval.Object:
		text = m.javaText(v)
	case tag == 0 && (t.Kind != meta.String || kind != eval.String):
		m.misfit(f, v)
	}
	m.account(len(text) / 8)
	return s.NewText(text)
}

// checkAcyclic crashes where Eclipse's engine would never finish tidying the output.
func (m *machine) checkAcyclic(s *store) {
	walks := cleared(s.pending, int(s.End())) // by object: the start of the first walk that met it
	s.pending = walks
	for start := range s.Objects() {
		o := start
		for ; o != model.None && walks[o] == model.None; o = s.Container(o) {
			walks[o] = start
		}
		if o != model.None && walks[o] == start {
			m.blame(eval.ObjectIn(slices.Index(m.stores, s), o), s.ContainedBy(o))
			m.crash(kindCycle, cycleMessage, s.Class(o).Name, s.ContainedBy(o))
		}
	}
}

// blame moves to the match that made the container of an object, and to its binding of a feature.
func (m *machine) blame(child value, f *meta.Feature) {
	m.at = &m.module.Unit.Name.Pos
	for _, l := range m.trace.links {
		if i := slices.Index(m.trace.targets(l), m.container(child)); i >= 0 {
			m.at, m.current = &l.rule.Name.Pos, activation{l.rule, m.trace.sources(l)}
			for _, b := range l.rule.targets[i].bindings {
				if b.Feature.Text == f.Name {
					m.at = &b.Feature.Pos
				}
			}
		}
	}
}
