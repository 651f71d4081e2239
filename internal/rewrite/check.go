package rewrite

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/watch"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// A Checker keeps watch on a model that was valid when it began. It runs again only the parts of invariants
// that have read what changed, and leaves it to the validator to confirm and to word a violation.
type Checker struct {
	machine *Machine
	env     *eval.Env
	duties  []duty
	byClass [][]int32 // the duties of each new object
	keys    []bool    // by feature ID: it takes part in a key, which only the validator checks
	ids     map[string]model.Object

	watches watch.Table
	due     []watch.Reader
	changed []model.Place
	reads   []model.Place
	places  []int
	work    int // steps of OCL, and objects that the validator has seen
}

// A duty is a conjunct of an invariant, for each object of a class, or once if that is nil. A leading forAll
// over a class or a stored reference is a duty of each element.
type duty struct {
	class      *meta.Class
	subject    *eval.Value
	code       eval.Code
	via        *meta.Feature // by which the objects of the invariant's context hold the element
	context    *meta.Class
	contextual *eval.Value
}

// Check returns the checker of a machine whose model is valid.
func (m *Machine) Check() *Checker {
	mm := m.Spec.Meta
	c := &Checker{machine: m, env: eval.NewEnv(m.Spec), byClass: make([][]int32, len(mm.Classes)), keys: make([]bool, len(mm.Features)), ids: map[string]model.Object{}}
	c.env.SetModel(m.Model)
	c.env.Reads = &c.reads
	for _, inv := range m.Spec.Invariants {
		for _, conjunct := range inv.Body.Conjuncts() {
			if m.mayChange(inv.Context, conjunct) {
				c.addDuty(inv, conjunct)
			}
		}
	}
	for _, f := range mm.Features {
		keys := f.Keys
		if f.Target != nil && f.Target.MapEntry {
			keys = f.Target.Features
		}
		for _, key := range keys {
			c.keys[f.ID], c.keys[key.ID] = true, true
		}
	}
	for o := range m.Model.Objects() {
		c.arrive(o)
	}
	m.matcher.Sync()
	m.matcher.Changed = func(place model.Place) {
		c.changed = append(c.changed, place)
		c.watches.Wake(m.Model.Index(place), func(r watch.Reader) { c.due = append(c.due, r) })
	}
	return c
}

func (c *Checker) addDuty(inv *core.Invariant, e *core.Expr) {
	d, number := duty{class: inv.Context, subject: c.env.Cell(inv.Self)}, int32(len(c.duties))
	switch global := !c.env.Mentions(e, inv.Self); {
	case e.Op == core.ForAll && e.Args[0].Op == core.AllInstances && global:
		d.class, d.subject, e = e.Args[0].Class, c.env.Cell(e.Var), e.Args[1]
	case e.Op == core.ForAll && e.Args[0].Op == core.Get && e.Args[0].Feature.Target != nil && e.Args[0].Args[0].Op == core.Variable:
		f := e.Args[0].Feature
		d, e = duty{class: f.Target, subject: c.env.Cell(e.Var), via: f, context: inv.Context, contextual: d.subject}, e.Args[1]
	case global:
		d.class, c.due = nil, append(c.due, watch.Reader{Work: number})
	}
	if d.code = c.env.Compile(e); d.class != nil {
		for _, class := range d.class.Instantiable {
			c.byClass[class.ID] = append(c.byClass[class.ID], number)
		}
	}
	c.duties = append(c.duties, d)
}

// arrive gives an object its duties, and reports whether its features are in order.
func (c *Checker) arrive(o model.Object) bool {
	class, sound := c.machine.Model.Class(o), true
	for _, number := range c.byClass[class.ID] {
		c.due = append(c.due, watch.Reader{Work: number, Object: o})
	}
	for _, f := range class.Features {
		sound = c.fits(o, f) && sound
	}
	return sound
}

func (c *Checker) fits(o model.Object, f *meta.Feature) bool {
	m := c.machine.Model
	n := m.Len(o, f)
	if f.IsID && n > 0 {
		id := m.Spell(f.Data, m.Values(o, f)[0])
		other := c.ids[id]
		if c.ids[id] = o; other != o && m.Exists(other) && c.bears(other, id) {
			return false
		}
	}
	return f.Derived || !c.keys[f.ID] && n <= max(f.Upper, 1) && (n >= f.Lower || f.HasDefault && !f.Unsettable)
}

func (c *Checker) bears(o model.Object, id string) bool {
	m := c.machine.Model
	return slices.ContainsFunc(m.Class(o).Features, func(f *meta.Feature) bool {
		return f.IsID && m.Len(o, f) > 0 && m.Spell(f.Data, m.Values(o, f)[0]) == id
	})
}

// Violations returns what is wrong with the model now, and describes that many at most.
func (c *Checker) Violations(most int) []validate.Violation {
	if c.surelyValid() {
		return nil
	}
	c.work += c.machine.Model.Size()
	return validate.New(c.machine.Spec).CheckScope(c.machine.Model, validate.Scope{Limit: most}).Violations
}

func (c *Checker) surelyValid() bool {
	m, valid := c.machine.Model, true
	c.machine.matcher.Sync()
	for _, place := range c.changed {
		switch f, class := m.Describe(place); {
		case class != nil:
		case m.Exists(place.Object) && f != nil:
			valid = c.fits(place.Object, f) && valid
		case m.Exists(place.Object):
			valid = c.arrive(place.Object) && valid
		case place.Object < m.End():
			for _, number := range c.byClass[m.ClassID(place.Object)] {
				c.watches.Drop(watch.Reader{Work: number, Object: place.Object})
			}
		}
	}
	for _, r := range c.due {
		d := &c.duties[r.Work]
		if d.class != nil && (!m.Exists(r.Object) || !m.Class(r.Object).Is(d.class)) {
			continue
		}
		c.reads, c.places = c.reads[:0], c.places[:0]
		valid = c.fulfils(d, r.Object) && valid
		for _, place := range c.reads {
			c.places = append(c.places, m.Index(place))
		}
		c.watches.Watch(r, c.places)
	}
	c.changed, c.due = c.changed[:0], c.due[:0]
	return valid
}

func (c *Checker) fulfils(d *duty, o model.Object) bool {
	m := c.machine.Model
	holds := func() bool {
		c.env.Release()
		*d.subject = eval.ObjectValue(o)
		value := d.code()
		c.work += c.env.Spent() + len(c.reads)
		return value.IsTrue() && c.env.Err() == nil
	}
	holdsFor := func(holder model.Object) bool {
		*d.contextual = eval.ObjectValue(holder)
		return !m.Class(holder).Is(d.context) || holds()
	}
	switch {
	case d.via == nil:
		return holds()
	case d.via.Containment:
		c.reads = append(c.reads, model.ContainerPlace(o))
		return m.ContainedBy(o) != d.via || holdsFor(m.Container(o))
	}
	c.reads = append(c.reads, model.FeaturePlace(o, d.via.Inverse))
	return !slices.ContainsFunc(m.Values(o, d.via.Inverse), func(holder meta.Cell) bool { return !holdsFor(model.Object(holder)) })
}
