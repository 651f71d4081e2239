package alloy

import (
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A helper is a function of the module, which is printed if something calls it.
type helper struct{ name, text string }

// A version is an OCL function as it reads one of the states.
type version struct {
	*core.Function
	static, after bool
}

// A definition gives the value of a call by the module's functions and predicates.
type definition struct {
	apply   func(args []expr) *value // nil if the body has to be written out at each call
	caveats []string
}

const deepestCalls = 100

func (t *translator) call(x *core.Expr, args []*value, after bool) *value {
	if t.outside+len(t.calling) >= deepestCalls {
		refuse("calls nest more than %d deep", deepestCalls)
	}
	f := version{x.Func, x.Variant == core.Static, after && t.readsChange(x)}
	if !f.static && t.fitsTable(f.Function) {
		return t.lookUp(t.tableOf(x), args[0].atom, after).needing(1, args...)
	}
	if slices.Contains(t.calling, f.Function) {
		refuse("%s is recursive, and takes parameters or gives what no field can hold", f.Name)
	}
	t.calling = append(t.calling, f.Function)
	v := t.invoke(f, args)
	t.calling = t.calling[:len(t.calling)-1] // a refusal leaves it, and so tells where it arose
	return v
}

// located adds to a refusal the innermost function in which it arose.
func (t *translator) located(why refusal) refusal {
	if len(t.calling) == 0 || strings.HasPrefix(string(why), "in ") {
		return why
	} else if name := t.calling[len(t.calling)-1].Name; !mentions(string(why), name) {
		return refusal("in "+name+", ") + why
	}
	return why
}

func (t *translator) invoke(f version, args []*value) *value {
	receivers, given := 1, make([]*value, len(args))
	for i, arg := range args {
		given[i] = arg.element()
	}
	if f.static {
		receivers = 0
	} else {
		given[0].null = truth(false)
	}
	if !f.takesAtoms() || slices.ContainsFunc(given, func(v *value) bool { return !v.null.isFalse() || v.atom.isNone() }) {
		return t.dispatch(f, given).needing(receivers, args...)
	}
	d := t.define(f)
	if d.apply == nil {
		return t.dispatch(f, given).needing(receivers, args...)
	}
	atoms := make([]expr, len(given))
	for i, v := range given {
		atoms[i] = v.atom
	}
	t.caveats = append(t.caveats, d.caveats...)
	return d.apply(atoms).needing(receivers, args...)
}

// readsChange reports whether the function of a call reads a feature that some operation changes.
func (t *translator) readsChange(x *core.Expr) bool {
	reads := contract.ReadsOf(&core.Expr{Op: core.Call, Func: x.Func})
	return slices.ContainsFunc(t.features, func(f *meta.Feature) bool { return t.changing[f] && reads.Notice(f) })
}

// takesAtoms reports whether the parameters need nothing said of them but their types. That of an
// integer would need its span.
func (f version) takesAtoms() bool {
	return f.Owner != nil && !f.static && !slices.ContainsFunc(f.Params, func(p *core.Var) bool {
		return p.Type.Kind != core.ObjectType && p.Type.Kind != core.EnumType && p.Type.Kind != core.StringType
	})
}

// dispatch translates the body that each class of the receiver runs.
func (t *translator) dispatch(f version, args []*value) (v *value) {
	for _, body := range slices.Backward(append(slices.Clip(f.Overrides), f.Function)) {
		runs := func(c *meta.Class) bool { return f.For(c) == body }
		if f.static && body != f.Function || !f.static && len(f.Overrides) > 0 && !slices.ContainsFunc(f.Owner.Concrete, runs) {
			continue
		}
		if body.Body.Type.IsCollection() && !f.Result.IsCollection() {
			refuse("it takes a collection for a single value")
		}
		in := (&env{after: f.after}).with(body.Self, args[0])
		for i, p := range body.Params {
			in = in.with(p, args[1+i])
		}
		if result := t.translate(body.Body, in); v == nil {
			v = result
		} else {
			v = t.pick(f.Result, subset(args[0].atom, t.instances(body.Owner)), result, v)
		}
	}
	if v == nil {
		return invalidValue() // no object can receive it
	}
	return v
}

func (t *translator) define(f version) *definition {
	if d := t.definitions[f]; d != nil {
		return d
	}
	defer t.apart()()
	var params []string
	var args []*value
	for _, p := range append([]*core.Var{f.Self}, f.Params...) {
		b, item, _ := t.bind(p.Name, t.atomsOf(p.Type))
		params, args = append(params, b.String()), append(args, defined(item))
	}
	before := len(t.caveats)
	body := t.dispatch(f, args)
	d := &definition{caveats: slices.Clone(t.caveats[before:])}
	if body.items.strands == nil && body.items.list == nil {
		d.apply = t.abstract(f, "["+strings.Join(params, ", ")+"]", body)
	}
	t.definitions[f] = d
	return d
}

// abstract gives a name to each part of a body's value that is not constant.
func (t *translator) abstract(f version, params string, body *value) func([]expr) *value {
	base := f.Name
	if f.after {
		base += "_after"
	}
	base = t.declare(base, f.Owner.Name+"_"+base)
	predicate := func(suffix string, holds *formula) func([]expr) *formula {
		if holds.isTrue() || holds.isFalse() {
			return func([]expr) *formula { return holds }
		}
		name, lines := base, block{}
		if lines.require(holds); suffix != "" {
			name = t.declare(base + "_" + suffix)
		}
		t.helpers = append(t.helpers, helper{name, lines.after("pred " + name + params)})
		return func(args []expr) *formula { return call(name, args...) }
	}
	null, invalid := predicate("isNull", body.null), predicate("isInvalid", body.invalid)
	var result func(args []expr) *value
	switch {
	case f.Result.Kind == core.BooleanType:
		yes, no := predicate("", body.yes), predicate("isFalse", body.no)
		result = func(args []expr) *value {
			v := boolean(yes(args))
			if !body.undefined().isFalse() {
				v.no = no(args)
			}
			return v
		}
	case f.Result.IsCollection():
		set, hasNull := t.function(base, params, "set", f.Result.Elem, body.items.set), predicate("hasNull", body.items.hasNull)
		result = func(args []expr) *value {
			return collected(&collection{elem: f.Result.Elem, set: set(args), hasNull: hasNull(args)})
		}
	default:
		atom := t.function(base, params, "lone", f.Result, t.atomOf(body))
		result = func(args []expr) *value { return defined(atom(args)) }
	}
	return func(args []expr) *value {
		v := result(args)
		v.null, v.invalid = null(args), invalid(args)
		return v
	}
}

func (t *translator) function(name, params, multiplicity string, of *core.Type, body expr) func([]expr) expr {
	if body.isNone() {
		return func([]expr) expr { return body }
	}
	head := "fun " + name + params + ": " + multiplicity + " " + t.atomsOf(of).text
	t.helpers = append(t.helpers, helper{name, block{body.text}.after(head)})
	return func(args []expr) expr {
		e := body.spelled(apply(name, args...).text)
		e.counted = body.counted
		return e
	}
}

// calledHelpers returns the functions that some sections call, directly or not. Each is defined after
// those that it calls.
func (t *translator) calledHelpers(sections ...section) (paragraphs []string) {
	called := map[string]bool{}
	read := func(text string) {
		for line := range strings.Lines(text) {
			code, _, _ := strings.Cut(line, "--")
			for word := range words(code) {
				called[word] = true
			}
		}
	}
	for _, s := range sections {
		read(s.String())
	}
	for _, h := range slices.Backward(t.helpers) {
		if called[h.name] {
			read(h.text)
			paragraphs = append(paragraphs, h.text)
		}
	}
	slices.Reverse(paragraphs)
	return paragraphs
}
