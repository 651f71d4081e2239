package alloy

import (
	"fmt"
	"maps"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// A table stands for a recursive function without parameters, since Alloy's cannot call themselves.
// It is a field of the receiver, and a fact says that it equals the body. Wherever the recursion ends,
// that has one solution.
type table struct {
	*core.Function
	field    string
	changing bool
	// These name the sets of receivers for which the result is so. Only a collection has the last two.
	invalid, null, hasNull string
	fact                   block
}

// fitsTable reports whether a function is recursive, and a field can hold its result.
func (t *translator) fitsTable(f *core.Function) bool {
	fits, decided := t.tabled[f]
	if decided {
		return fits
	}
	held := f.Result
	if held.Kind.IsUnique() && !isNumber(held.Elem) {
		held = held.Elem
	}
	kinds := []core.TypeKind{core.BooleanType, core.IntegerType, core.RealType, core.StringType, core.EnumType}
	if len(f.Params) == 0 && slices.Contains(t.classes, f.Owner) && (slices.Contains(kinds, held.Kind) || held.Kind == core.ObjectType && t.sigs[held.Class] != nil) {
		fits = callsItself(f)
	}
	t.tabled[f] = fits
	return fits
}

func callsItself(f *core.Function) bool {
	bodies := &core.Expr{Op: core.Collection, Args: []*core.Expr{f.Body}}
	for _, override := range f.Overrides {
		bodies.Args = append(bodies.Args, override.Body)
	}
	for e := range bodies.Reachable() {
		if e.Op == core.Call && e.Func == f {
			return true
		}
	}
	return false
}

// tableOf returns the table of a call's function. If its body is refused, so is all that was built on it meanwhile.
func (t *translator) tableOf(call *core.Expr) *table {
	f := call.Func
	if why, refused := t.untabled[f]; refused {
		panic(why)
	} else if i := slices.IndexFunc(t.tables, func(tb *table) bool { return tb.Function == f }); i >= 0 {
		return t.tables[i]
	}
	tables, definitions, outer := t.tables, maps.Clone(t.definitions), t.inHand
	defer func() {
		cause := recover()
		if why, refused := cause.(refusal); refused {
			t.tables, t.definitions, t.untabled[f] = tables, definitions, t.located(why)
			cause = t.untabled[f]
		}
		if t.inHand = outer; cause != nil {
			panic(cause)
		}
	}()
	tb := &table{Function: f, field: t.declare(f.Name, f.Owner.Name+"_"+f.Name), changing: t.readsChange(call)}
	if tb.invalid = t.declare(tb.field + "_isInvalid"); f.Result.IsCollection() {
		tb.null, tb.hasNull = t.declare(tb.field+"_isNull"), t.declare(tb.field+"_hasNull")
	}
	t.tables, t.inHand = append(slices.Clip(tables), tb), inHand{calling: []*core.Function{f}, outside: outer.outside + len(outer.calling)}
	tb.fact.require(t.equation(tb))
	for _, caveat := range t.caveats {
		t.remark(Remark{false, tb.String(), caveat, f.Body.Pos})
	}
	return tb
}

func (tb *table) String() string { return tb.Owner.Name + "::" + tb.Name }

func (t *translator) equation(tb *table) *formula {
	defer t.apart()()
	receiver, self, _ := t.bind("self", t.instances(tb.Owner))
	held, body := t.lookUp(tb, self, false), t.dispatch(version{Function: tb.Function}, []*value{defined(self)})
	var same *formula
	switch {
	case tb.Result.IsCollection():
		items := t.asSet(body.items)
		same = and(iff(held.null, body.null), iff(held.items.hasNull, items.hasNull), equal(held.items.set, items.set))
	case isNumber(tb.Result):
		same = and(equal(held.atom, body.atom), t.between(held.atom, held.atom.span))
	default:
		same = equal(held.atom, t.atomOf(body))
	}
	holds := forAll(receiver, either(body.invalid, held.invalid, and(not(held.invalid), same)))
	if tb.changing {
		return temporal("always", holds)
	}
	return holds
}

func iff(a, b *formula) *formula { return either(b, a, not(a)) }

// lookUp returns the result for a receiver.
func (t *translator) lookUp(tb *table, receiver expr, after bool) *value {
	relation := func(name string) expr {
		if after && tb.changing {
			name += "'"
		}
		return named(name, 1)
	}
	field := relation(tb.field)
	if !tb.Result.IsCollection() {
		field.span = span{-t.scope.window, t.scope.window}
		result := receiver.join(field)
		return t.single(tb.Result, result, no(result)).unless(subset(receiver, relation(tb.invalid)))
	}
	field.most = t.atomsOf(tb.Result.Elem).most
	v := collected(&collection{elem: tb.Result.Elem, set: receiver.join(field), hasNull: subset(receiver, relation(tb.hasNull))})
	v.null = subset(receiver, relation(tb.null))
	return v.unless(subset(receiver, relation(tb.invalid)))
}

func (tb *table) prefix() string {
	if tb.changing {
		return "var "
	}
	return ""
}

func (t *translator) tableField(tb *table) string {
	if tb.Result.IsCollection() {
		return tb.prefix() + tb.field + ": set " + t.atomsOf(tb.Result.Elem).text
	}
	return tb.prefix() + tb.field + ": lone " + t.atomsOf(tb.Result).text
}

func (t *translator) recursion() section {
	s := section{title: "Recursion"}
	for _, tb := range t.tables {
		sets, reason := tb.invalid, "where its recursion would never end, it has any value that fits its body"
		if tb.Result.IsCollection() {
			sets += ", " + tb.null + ", " + tb.hasNull
		} else if isNumber(tb.Result) {
			reason += fmt.Sprintf("; its values stay from %d to %d", -t.scope.window, t.scope.window)
		}
		t.remark(Remark{false, tb.String(), reason, tb.Body.Pos})
		s.add(tb.prefix() + "sig " + sets + " in " + t.sigs[tb.Owner].name + " {}")
		s.add(comment(tb.Body.Pos.Text(), "") + "\n" + tb.fact.after("fact "+t.declare(tb.field+"_definition")))
	}
	return s
}
