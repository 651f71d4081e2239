package alloy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// An operation is being written as predicates over its receiver and its arguments.
type operation struct {
	*translator
	*contract.Operation
	section *section
	name    string
	// declarations and arguments are those of every predicate.
	declarations []string
	arguments    []expr
	in           *env
	required     block // what the declarations cannot say of the parameters
}

func (t *translator) operations() section {
	s := section{title: "Operations"}
	for _, op := range t.Operations {
		receivers := t.classSet(t.Receivers(op))
		if op.Kind == contract.Rejected {
			t.remark(Remark{true, "the body of " + op.String(), op.Why.Message, op.Why.Pos})
		}
		if receivers.isNone() || len(op.Pre)+len(op.Post)+len(op.Updates) == 0 {
			continue
		}
		resume := t.apart()
		o := &operation{translator: t, Operation: op, section: &s, name: t.declare(op.Class.Name + "_" + op.Declared.Name)}
		o.declareParameters(receivers)
		o.write()
		resume()
	}
	return s
}

func (o *operation) declareParameters(receivers expr) {
	self, item, _ := o.bind("self", receivers)
	o.declarations, o.arguments, o.in = []string{self.String()}, []expr{item}, new(env).with(o.Self, defined(item))
	for i, v := range o.Params {
		o.declareParameter(v, o.Declared.Parameters[i])
	}
	if o.Result != nil && !o.HasBody() {
		o.declareParameter(o.Result, o.Declared.Result)
	}
}

func (o *operation) declareParameter(v *core.Var, p *meta.Parameter) {
	// A parameter is like a feature that conditions calculate with.
	like := &meta.Feature{Lower: p.Lower, Upper: p.Upper, Target: p.Target, Data: p.Data, HasDefault: p.Upper <= 1 && p.Data != nil && p.Data.Primitive}
	if p.AnyKind {
		like.Upper = meta.Unbounded
	}
	o.scope.computed[like] = true
	b, item, _ := o.bind(v.Name, o.valuesOf(like))
	if b.domain.isNone() {
		b.domain = o.instances(o.Spec.Meta.Object)
		o.required.require(no(item))
	}
	keyword := multiplicity(like)
	if keyword == "one" {
		o.declarations = append(o.declarations, b.String())
	} else {
		o.declarations = append(o.declarations, b.name+": "+keyword+" "+b.domain.text)
	}
	o.arguments = append(o.arguments, item)
	if isWhole(p.Data) {
		item.span = o.scope.rangeOf(like).span
		o.remark(Remark{Subject: "integers", Reason: fmt.Sprintf("parameters stay from %d to %d", -o.scope.window, o.scope.window)})
		o.required.require(o.between(item, item.span))
		item.span = item.span.hull(span{})
	}
	switch {
	case v.Type.IsCollection():
		item.most = b.domain.most
		o.in = o.in.with(v, setOf(v.Type.Elem, item))
		o.state(&o.required, "the parameter "+v.Name+" of "+o.String(), o.Declared.Pos, func() *formula {
			if !v.Type.Kind.IsUnique() {
				o.approximate("it holds no value twice")
			}
			return o.sized(item, count.Range{Min: p.Lower, Max: like.Upper})
		})
	case keyword == "one":
		o.in = o.in.with(v, o.single(v.Type, item, truth(false)))
	default:
		o.in = o.in.with(v, o.single(v.Type, item, no(item)))
	}
}

// predicate writes one, and returns the formula that it holds.
func (o *operation) predicate(suffix string, body block) *formula {
	if len(body) == 0 {
		return truth(true)
	}
	name := o.name
	if suffix != "" {
		name = o.declare(name + "_" + suffix)
	}
	o.section.add(body.after("pred " + name + "[" + strings.Join(o.declarations, ", ") + "]"))
	return call(name, o.arguments...)
}

func (o *operation) guards(into block, guards []*contract.Guard, in *env) block {
	for _, g := range guards {
		into.comment(g.Body.Pos.Text())
		o.condition(&into, g.Kind.String()+" "+g.Name, g.Body, in)
	}
	return into
}

func (o *operation) write() {
	pre := o.predicate("pre", o.guards(o.required, o.Pre, o.in))
	var change block
	effect, runs := "frame", o.HasBody() && o.body(&change)
	if runs {
		effect = "body"
	} else {
		o.frame(&change)
	}
	step := o.predicate(effect, change)
	post := o.predicate("post", o.guards(nil, o.Post, o.in.inState(true)))
	var whole block
	whole.require(and(pre, step, post))
	called, valid := o.predicate("", whole), call(o.own.invariants)
	states := 1
	if len(o.changing) > 0 {
		valid, states = temporal("after", valid), 2
	}
	if len(o.Pre) > 0 {
		o.ask("run", "canBeCalled", "Can "+o.String()+" be called?", pre, 1)
	}
	o.ask("run", "canSucceed", "Can a call meet its postconditions and end in a valid state?", and(called, valid), states)
	if runs && len(o.Post) > 0 {
		o.ask("check", "meetsPost", "Does its body always meet its postconditions?", implies(and(pre, step), post), states)
	}
	if len(o.Frame) > 0 {
		o.ask("check", "keepsInvariants", "Does every call that meets the contract keep the invariants?", implies(called, valid), states)
	}
}

func (o *operation) ask(verb, suffix, about string, f *formula, states int) {
	quantifier := "some "
	if verb == "check" {
		quantifier = "all "
	}
	line := quantifier + strings.Join(o.declarations, ", ") + " |\n" + indent + indent + f.lines(indent+indent)
	o.commands = append(o.commands, command{verb, o.declare(o.name + "_" + suffix), about, block{line}, states})
}

// body states the whole of the next state, if it can.
func (o *operation) body(into *block) bool {
	var result *value
	stated := o.state(into, "the body of "+o.String(), o.Declared.Pos, func() *formula {
		e := &edits{operation: o, next: map[*meta.Feature]expr{}, sound: truth(true)}
		if o.Value != nil && len(o.Post) > 0 {
			result = o.translate(o.Value, o.in)
			e.sound = not(result.invalid)
		}
		for _, u := range o.Updates {
			e.update(u)
		}
		holds := []*formula{e.sound}
		for _, f := range e.edited {
			holds = append(holds, equal(o.field(f, true), e.next[f]))
		}
		return and(append(holds, o.unchanged(e.edited)...)...)
	})
	if o.Result != nil {
		o.in = o.in.with(o.Result, result)
	}
	return stated
}

// unchanged says so of every field but some, and their other ends.
func (o *operation) unchanged(but []*meta.Feature) (all []*formula) {
	for _, f := range o.features {
		if o.changing[f] && !slices.Contains(but, f) && !slices.Contains(but, f.Opposite) {
			all, but = append(all, equal(o.field(f, true), o.field(f, false))), append(slices.Clip(but), f)
		}
	}
	return all
}
