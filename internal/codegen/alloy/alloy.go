// Package alloy writes a Spec as an Alloy 6 module.
//
// A class is a signature and a feature a field, which is var if some operation changes it. An OCL value
// becomes an expression, with formulas for where it is null or invalid, so the three-valued logic is
// exact. Integers carry the span of their values, from which the bit width follows. A conjunct that has
// no translation is left out whole, and every such loss is a Remark.
package alloy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

// Options say what the module's commands search.
type Options struct {
	Bounds count.Bounds // with no Seed
	Bits   int          // the width of integers; 0 is as wide as they need
}

// A Module is the text of an .als file, and what it holds.
type Module struct {
	Text          string
	Objects, Bits int // the scope of its commands
	Commands      []string
	Remarks       []Remark
}

// A Remark names something that the module does not say, or says only roughly.
type Remark struct {
	LeftOut         bool
	Subject, Reason string
	Pos             diag.Pos
}

func (r Remark) String() string {
	if r.LeftOut {
		return r.Subject + " is left out: " + r.Reason
	}
	return r.Subject + ": " + r.Reason
}

// A translator holds what has been declared so far.
type translator struct {
	*contract.Contracts
	names
	bounds count.Bounds
	scope  scope
	own    ownNames

	classes      []*meta.Class // supertypes first
	sigs         map[*meta.Class]*sig
	features     []*meta.Feature // those that are fields
	fields       map[*meta.Feature]string
	lists        map[*meta.Feature]string
	changing     map[*meta.Feature]bool
	containments []*meta.Feature
	values

	definitions map[version]*definition
	tables      []*table
	tabled      map[*core.Function]bool    // whether it fits a table
	untabled    map[*core.Function]refusal // why its table has no fact
	helpers     []helper
	commands    []command
	remarks     []Remark
	widest      int // the largest magnitude of an integer
	inHand
}

// inHand is about the condition that is being translated.
type inHand struct {
	steps   int
	calling []*core.Function
	outside int // the calls around it, if it is the body of a table
	caveats []string
	// unreached is a size beyond the scope at which the outcome would change, or 0.
	unreached int
}

// Export translates a spec. An error is about the width, or a metamodel too large for Alloy.
func Export(spec *core.Spec, opts Options) (_ *Module, err error) {
	defer refuseWhole(&err)
	t := &translator{
		Contracts: contract.Read(spec), names: newNames(), bounds: opts.Bounds,
		lists: map[*meta.Feature]string{}, definitions: map[version]*definition{},
		tabled: map[*core.Function]bool{}, untabled: map[*core.Function]refusal{},
	}
	t.declareClasses()
	t.declareFields()
	facts := count.Read(spec, opts.Bounds)
	if err := t.chooseScope(facts, opts.Bits); err != nil {
		return nil, err
	}
	invariants, operations, limits := t.invariants(), t.operations(), t.limits(facts)
	structure, recursion := t.structure(), t.recursion()
	t.scope.bits = cmp.Or(opts.Bits, min(bitsFor(t.widest), t.scope.ceiling))
	structure.addBlock("fact "+t.own.ranges, t.ranges())
	functions := section{"Functions", t.calledHelpers(structure, recursion, invariants, operations, limits)}
	sections := []section{t.signatures(), t.valueSignatures(), structure, functions, recursion, invariants, operations, limits, t.commandSection()}
	t.remarkOnValues()
	t.remarkOnCapacity()

	m := &Module{Text: t.header(), Objects: t.scope.size.Max, Bits: t.scope.bits, Remarks: t.remarks}
	for _, s := range sections {
		m.Text += s.String()
	}
	for _, c := range t.commands {
		m.Commands = append(m.Commands, c.verb+" "+c.name)
	}
	return m, nil
}

// refuseWhole, when deferred, makes an error of a refusal that is not about one condition.
func refuseWhole(err *error) {
	switch cause := recover().(type) {
	case nil:
	case refusal:
		*err = diag.Limit(diag.Pos{}, "the metamodel cannot be exported to Alloy: %s", string(cause))
	default:
		panic(cause)
	}
}

func (t *translator) header() string {
	main := t.Spec.Meta.Packages[0].Name
	lines := []string{comment("The metamodel "+main+" and its OCL, as modelsmith export alloy writes them for Alloy 6.", "")}
	for _, leftOut := range []bool{true, false} {
		heading := "Approximated:"
		if leftOut {
			heading = "LEFT OUT, so that an instance may be no valid model, and a check may miss a fault:"
		}
		for _, r := range t.remarks {
			if r.LeftOut != leftOut {
				continue
			}
			if heading != "" {
				lines, heading = append(lines, "--", comment(heading, "")), ""
			}
			lines = append(lines, comment("* "+r.Subject+": "+r.Reason+".", ""))
		}
	}
	return strings.Join(lines, "\n") + "\n\nmodule " + t.moduleName(main) + "\n"
}

func (t *translator) moduleName(name string) string {
	return first([]string{name, name + "_"}, func(name string) bool { return slices.Contains(strings.Fields(keywords), name) })
}

func (t *translator) remark(r Remark) {
	if !slices.Contains(t.remarks, r) {
		t.remarks = append(t.remarks, r)
	}
}

// approximate qualifies the condition in hand.
func (t *translator) approximate(format string, args ...any) {
	t.caveats = append(t.caveats, fmt.Sprintf(format, args...))
}

// state adds the formula that translate gives to a block, or else says there why it is left out.
func (t *translator) state(into *block, subject string, pos diag.Pos, translate func() *formula) (stated bool) {
	inUse := t.inUse
	t.inHand = inHand{}
	defer func() {
		if cause := recover(); cause != nil {
			why, refused := cause.(refusal)
			if !refused {
				panic(cause)
			}
			t.inUse, why = inUse, t.located(why)
			t.remark(Remark{true, subject, string(why), pos})
			into.comment("LEFT OUT: " + string(why))
		}
	}()
	var lines block
	lines.require(translate())
	for _, caveat := range t.caveats {
		t.remark(Remark{false, subject, caveat, pos})
	}
	if t.unreached > 0 {
		t.remark(Remark{Subject: "scope", Reason: fmt.Sprintf("%s has a limit that takes %d elements to reach, more than the scope holds, so no command tests that limit",
			strings.TrimPrefix(subject, "part of "), t.unreached)})
	}
	*into = append(*into, lines...)
	return true
}

// condition adds a Boolean expression to a block conjunct by conjunct, so that one with no
// translation does not take the others with it.
func (t *translator) condition(into *block, subject string, body *core.Expr, in *env) {
	parts := body.Conjuncts()
	for _, part := range parts {
		what := subject
		if len(parts) > 1 {
			what = "part of " + subject
		}
		t.state(into, what, part.Pos, func() *formula { return t.translate(part, in).yes })
	}
}

func (t *translator) invariants() section {
	s := section{title: "Invariants"}
	var all block
	for _, f := range t.features {
		if t.changing[f] {
			t.boundsOf(&all, f)
		}
	}
	for _, inv := range t.Spec.Invariants {
		instances := t.instances(inv.Context)
		if instances.isNone() {
			continue
		}
		name := t.declare(inv.Context.Name + "_" + inv.Name)
		self, item, release := t.bind("self", instances)
		var body block
		t.condition(&body, "invariant "+inv.String(), inv.Body, new(env).with(inv.Self, defined(item)))
		release()
		s.add(comment(inv.Body.Pos.Text(), "") + "\n" + body.after("pred "+name+"["+self.String()+"]"))
		all.require(forAll(self, call(name, item)))
	}
	s.add(all.after("pred " + t.own.invariants))
	s.add("fact { " + t.own.invariants + " }")
	return s
}
