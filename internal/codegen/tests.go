package codegen

import (
	"slices"
	"strconv"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/contract/cases"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// A testStyle is what differs between the tests of two languages. Strings are formats.
type testStyle struct {
	open         []string // make a model, and begin a change
	must, result string   // a call that must succeed, as a statement and as a value
	list         string   // of a type and the values
	repeat       string   // of a counter, its first and its last value
	numbered     string   // of a string and a counter
	assert       func(name string, args ...string) string
}

// A test writes one case.
type test struct {
	*state
	*cases.Case
}

func (p *plan) tests(c *class, all []*cases.Case) (tests []method) {
	names := newNamespace(func(name string) bool { return p.keywords(name) || p.inherited(name) })
	for _, one := range all {
		if one.Class != c.Class {
			continue
		}
		if body := (test{p.newState(), one}).body(); body != nil {
			tests = append(tests, method{member: member{name: take(lowerName(one.Name), names)}, doc: one.About, body: body})
		}
	}
	return tests
}

// body is nil if the types of the language leave no way to write the case.
func (t test) body() []string {
	for _, m := range []*model.Model{t.Before, t.After} {
		if m != nil && slices.ContainsFunc(newcomers(nil, m), func(o model.Object) bool { return t.class(m.Class(o)) == nil || m.Class(o).Abstract }) {
			return nil
		}
	}
	crowd := t.findCrowd(t.Before, t.named())
	for _, o := range crowd.members {
		t.crowded[o] = true
	}
	objects := slices.DeleteFunc(newcomers(nil, t.Before), func(o model.Object) bool { return t.crowded[o] })
	t.state.name(t.Before, objects)
	setup := t.must(t.edits(nil, t.Before)...)
	if len(crowd.members) > 0 {
		setup = append(setup, t.loopOver(t.Before, crowd)...)
	}
	action := t.action()
	if action == nil {
		return nil
	}
	if len(objects)+len(setup) == 0 {
		return slices.Concat(t.style.open[:1], action)
	}
	rest := slices.Concat(setup, t.must(t.model+"."+t.lang.methodName("commit")+"()"), []string{""}, action)
	return slices.Concat(t.style.open, t.declarations(t.Before, objects, rest), rest)
}

// named returns the objects that the action or its outcome mentions.
func (t test) named() (objects []model.Object) {
	edits, values := slices.Clone(t.Changes), slices.Clone(t.Result)
	if t.Edit != nil {
		edits = append(edits, *t.Edit)
	}
	if t.Call != nil {
		objects, values = append(objects, t.Call.Receiver), append(values, slices.Concat(t.Call.Args...)...)
		if stub := t.Call.Stub; stub != nil {
			edits, values = append(edits, stub.Edits...), append(values, stub.Result...)
		}
	}
	for _, edit := range edits {
		objects, values = append(objects, edit.Object), append(values, edit.Value...)
	}
	for _, v := range values {
		objects = append(objects, v.Object())
	}
	if t.Create != model.None {
		return newcomers(nil, t.Before)
	}
	return objects
}

// A step is a call, which may have a result.
type step struct {
	code      string
	hasResult bool
}

func (t test) action() []string {
	var call step
	switch {
	case t.Call != nil:
		call = t.invoke()
	case t.Edit != nil:
		call.code = t.edit(*t.Edit)
	default:
		call = t.create()
	}
	switch {
	case call.code == "":
		return nil
	case t.Refused != nil:
		body := t.attempts(nil, call.code)
		if call.hasResult && t.hasErrors {
			body = []string{"_, err := " + call.code, "return err"}
		}
		return []string{t.style.assert("assertRefused", t.model, t.guardKinds[t.Refused.Kind], t.lang.quote(t.Refused.Name), t.state.action("", body))}
	case !call.hasResult:
		return append(t.must(call.code), t.outcome()...)
	}
	result := format(t.style.result, call.code)
	if t.Call == nil || !t.HasResult {
		return append([]string{result + t.end}, t.outcome()...)
	}
	op := t.Call.Operation
	return append(t.expect(result, *t.operations[op].result, t.Result, op.Declared.Result.Ordered), t.outcome()...)
}

func (t test) canSpell(values contract.Value, s shape) bool {
	return len(values) > 0 || s.nullable || t.lang.hasNull(s)
}

func (t test) edit(e contract.Edit) string {
	f := t.properties[e.Feature]
	if f == nil || !f.isStored || !t.canSpell(e.Value, f.shape) {
		return ""
	}
	switch held := t.held(t.Before, e.Object, e.Feature); {
	case e.Verb == contract.Set:
		return t.assign(e.Object, f, e.Value, false)
	case e.Verb == contract.Remove && len(e.Value.Without(held.Without(e.Value))) == 0: // a remover would drop the others too
		return t.assign(e.Object, f, held.Without(e.Value), false)
	}
	return invocation(t.objects[e.Object].dot()+[...]member{contract.Add: f.adder, contract.Remove: f.remover}[e.Verb].name, t.spell(e.Value, f.elem))
}

func (t test) invoke() step {
	op, o, receiver := t.Call.Operation, t.operations[t.Call.Operation], t.objects[t.Call.Receiver].dot()
	var args []string
	for i, values := range t.Call.Args {
		if !t.canSpell(values, o.params[i]) {
			return step{}
		}
		if args = append(args, t.spell(values, o.params[i])); t.Call.Stub != nil && o.params[i].form == collectionForm {
			args[i] = t.collection(op.Params[i].Type.Kind, *o.params[i].elem, values).code
		}
	}
	stub := t.Call.Stub
	if stub == nil {
		return step{invocation(receiver+o.call.name, args...), o.result != nil}
	}
	var edits []string
	for _, e := range stub.Edits {
		edits = append(edits, t.edit(e))
	}
	guards := invocation(receiver+o.contract.name, args...)
	switch {
	case slices.Contains(edits, ""), o.result != nil && !t.canSpell(stub.Result, *o.result):
		return step{}
	case o.result == nil:
		return step{code: invocation(guards+"."+t.lang.methodName("run"), t.state.action("", t.attempts(nil, edits...)))}
	}
	result := derive(*o.result, t.spell(stub.Result, *o.result))
	if result.form == collectionForm && op.Result != nil {
		result = t.collection(op.Result.Type.Kind, *result.elem, stub.Result)
	}
	return step{format(t.dialect.call, guards, t.state.action(t.lang.typeOf(*o.result), t.attempts(&result, edits...))), true}
}

// create calls the constructor if that can make the state, and otherwise uses a batch.
func (t test) create() step {
	objects, c := newcomers(t.Before, t.After), t.class(t.After.Class(t.Create))
	t.state.name(t.After, objects)
	args, fits := []string{t.model}, len(objects) == 1 && c.hasFactory()
	for _, f := range c.required {
		values := contract.Held(t.env, t.After, t.Create, f.Feature)
		fits = fits && t.canSpell(values, f.shape) && !slices.ContainsFunc(values, func(v eval.Value) bool { return v.Object() == t.Create })
		args = append(args, t.spell(values, f.shape))
	}
	for _, f := range t.After.Class(t.Create).Slots {
		own := t.properties[f]
		isTaken := own != nil && slices.Contains(c.required, own)
		fits = fits && (isTaken || t.After.Len(t.Create, f) == 0 && (own == nil || t.initial(c, own) == nil))
	}
	if fits && t.After.Container(t.Create) == model.None {
		return step{invocation(t.lang.factory(c), args...), true}
	}
	body := t.attempts(nil, t.edits(t.Before, t.After)...)
	body = append(t.declarations(t.After, objects, body), body...)
	return step{code: invocation(t.model+"."+t.lang.methodName("batch"), t.state.action("", body))}
}

// outcome checks every feature that the action must change, at both ends of a link.
func (t test) outcome() (lines []string) {
	if t.After == nil {
		return nil
	}
	for _, o := range newcomers(nil, t.Before) {
		for _, f := range t.stored(t.Before, o) {
			old, now := contract.Held(t.env, t.Before, o, f.Feature), contract.Held(t.env, t.After, o, f.Feature)
			isEdited := t.Edit != nil && t.Edit.Object == o && t.Edit.Feature == f.Feature
			if f.Hidden || t.crowded[o] || !isEdited && slices.EqualFunc(old, now, eval.Equal) {
				continue
			}
			if slices.ContainsFunc(now, func(v eval.Value) bool { return t.crowded[v.Object()] || v.Object() >= t.Before.End() }) {
				lines = append(lines, t.style.assert("assertValue", strconv.Itoa(len(now)), t.count(t.read(t.objects[o], f))))
			} else {
				lines = append(lines, t.expect(t.read(t.objects[o], f).code, f.shape, now, f.Ordered && t.opposite(f) == nil)...)
			}
		}
	}
	if t.Create != model.None {
		all := derive(text, format(t.allInstances, t.model, t.lang.typeOf(objectOf(t.After.Class(t.Create)))))
		made := slices.DeleteFunc(newcomers(nil, t.After), func(o model.Object) bool { return !t.After.Class(o).Is(t.After.Class(t.Create)) })
		lines = append(lines, t.style.assert("assertValue", strconv.Itoa(len(made)), all.dot()+t.size))
	}
	return lines
}

func (t test) count(v value) string {
	if v.form != collectionForm {
		v = t.generic("OclCollections.asSet", v.shape, nil, v)
	}
	return v.dot() + t.size
}

func (t test) expect(actual string, s shape, values contract.Value, inOrder bool) []string {
	if s.form != collectionForm {
		return []string{t.style.assert("assertValue", t.spell(values, s.withNull(false)), actual)}
	}
	name := "assertInAnyOrder"
	if inOrder {
		name = "assertInOrder"
	}
	return []string{t.style.assert(name, append([]string{actual}, t.spellAll(values, *s.elem)...)...)}
}
