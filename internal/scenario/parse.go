// Package scenario has the tests of a reactive language: scenarios, properties, and suites that pair
// scenarios with models. It reads and checks them, and words their results. Package play runs them.
package scenario

import (
	"strconv"
	"strings"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/mtest"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/written"
	"github.com/modelsmith-dev/modelsmith/internal/scenario/play"
)

// Tests is the kind of test for one file, whose suites may name its scenarios.
func Tests() mtest.Kind {
	all := &registry{named: map[string]*definition{}, starts: map[string]*play.Start{}}
	return mtest.Kind{Keywords: []string{"scenario", "property", "suite"}, Parse: all.parse}
}

// A registry is what the tests of a file know of each other.
type registry struct {
	named  map[string]*definition
	suited []string               // the names in suites
	starts map[string]*play.Start // by path
}

// A definition is a scenario or a property as it is written:
//
//	scenario ::= "scenario" NAME ("{" (on | claim | phase | repeat | "fails")* "}" | "from" STRING on*)
//	property ::= "property" NAME "{" (on | claim | input | most | "fails")* "}"
//	on       ::= "on" (models | "all" "paths" | "some" "path" ["through" NAME])
//	phase    ::= ["immediately"] ("event" ["any"] pattern | ("when" | "assert") pattern [within] | "wait" [N ["steps"]])
//	repeat   ::= "repeat" "{" phase+ "}"
//	claim    ::= ("always" | "never") pattern | ["whenever" pattern] "eventually" (pattern | "deleted" NAME) [within]
//	within   ::= "within" N ("steps" | "ms" | "s" | "seconds" | "min" | "minutes")
//	input    ::= "input" pattern ["when" pattern]
//	most     ::= "at" "most" N "inputs" | "no" "inputs"
type definition struct {
	name       notation.Name
	isProperty bool
	saved      notation.Name // the file that holds the rest
	models     []*source
	fails      bool

	play.Script      // with nothing looked up until it is compiled
	pathsPos         diag.Pos
	deleted, through notation.Name
	inputs           []input
	mostInputs       int

	compiled bool
	errs     diag.List
}

type input struct{ event, guard *written.Pattern }

func (all *registry) parse(p *notation.Parser) *mtest.Test {
	if p.At("suite") {
		return all.parseSuite(p)
	}
	d := parseDefinition(p)
	all.named[d.name.Text] = d
	return &mtest.Test{Name: d.name, Kind: d.noun(), Check: func(f *mtest.File) (mtest.Run, error) { return all.check(f, d) }}
}

func (d *definition) noun() string {
	if d.isProperty {
		return "property"
	}
	return "scenario"
}

func parseDefinition(p *notation.Parser) *definition {
	d := &definition{isProperty: p.Advance().Is("property"), mostInputs: play.Unlimited}
	if d.name = p.Name("the name of the " + d.noun()); !d.isProperty && p.Accept("from") {
		for d.saved = p.String("the path of a saved scenario"); !p.Peek(1).Is(":") && p.At("on"); {
			d.parseOn(p)
		}
		return d
	}
	for p.Expect("{"); p.More() && !p.At("}"); {
		d.parseClause(p)
	}
	p.Expect("}")
	return d
}

func (d *definition) parseClause(p *notation.Parser) {
	switch start := p.Pos(); {
	case p.At("on"):
		d.parseOn(p)
	case p.Accept("fails"):
		d.fails = true
	case p.At("always"), p.At("never"), p.At("whenever"), p.At("eventually"):
		d.parseClaim(p)
	case d.isProperty:
		d.parseEnvironment(p)
	case d.Repeated > 0:
		p.Fail(start, "scenario/after-repeat", `a "repeat" goes on for ever, so no phase can follow it`)
	case p.Accept("repeat", "{"):
		for more := true; more; more = p.More() && !p.Accept("}") {
			d.Phases, d.Repeated = append(d.Phases, parsePhase(p)), d.Repeated+1
		}
	default:
		d.Phases = append(d.Phases, parsePhase(p))
	}
}

func (d *definition) parseOn(p *notation.Parser) {
	start, paths := p.Pos(), play.AllPaths
	switch p.Expect("on"); {
	case p.Accept("all"):
		p.Expect("paths")
	case p.Accept("some"):
		paths = play.SomePath
		if p.Expect("path"); p.Accept("through") {
			d.through = p.Name("a rule")
		}
	default:
		d.models = append(d.models, parseSources(p)...)
		return
	}
	if d.Paths != play.FirstPath {
		p.Fail(p.Since(start), "scenario/two-paths", "the paths are already chosen")
	}
	d.Paths, d.pathsPos = paths, p.Since(start)
}

func parsePhase(p *notation.Parser) (phase play.Phase) {
	start := p.Pos()
	phase.Immediate = p.Accept("immediately")
	switch phase.Kind = play.Kind(p.Token.Text); {
	case p.Accept("event"):
		phase.AnyMatch, phase.Written = p.Accept("any"), written.ParsePattern(p)
		if p.At("within") {
			p.Fail(p.Pos(), "scenario/event-time-out", "an event happens at once, so it has no time-out")
		}
	case p.Accept("when"), p.Accept("assert"):
		phase.Written = written.ParsePattern(p)
		at := p.Pos()
		if phase.Steps, phase.Time = parseTimeout(p); phase.Steps == 1 {
			p.Fail(p.Since(at), "scenario/short-time-out", "a time-out is at least 2 steps, since the last of them ends the phase before it can match")
		}
	case p.Accept("wait"):
		if phase.Steps = 1; p.Token.Kind == syntax.Integer {
			phase.Steps = parseSteps(p)
			_ = p.Accept("steps") || p.Accept("step")
		}
	default:
		p.Expected(`a phase, which begins with "event", "when", "assert" or "wait"`)
	}
	phase.Pos = p.Since(start)
	return phase
}

func parseSteps(p *notation.Parser) int {
	pos, n := p.Pos(), p.Count()
	if n == 0 {
		p.Fail(pos, "scenario/short-time-out", "the number of steps cannot be 0")
	}
	return n
}

func parseTimeout(p *notation.Parser) (steps int, span time.Duration) {
	if !p.Accept("within") {
		return 0, 0
	}
	if p.Peek(1).Is("steps") || p.Peek(1).Is("step") {
		defer p.Advance()
		return parseSteps(p), 0
	}
	const longest = 1000 * time.Hour
	start := p.Pos()
	amount, err := strconv.ParseFloat(p.Token.Text, 64)
	if p.Token.Kind != syntax.Integer && p.Token.Kind != syntax.Real {
		p.Expected(`a time-out, such as "100 steps" or "2 s"`)
	}
	p.Advance()
	unit := map[string]time.Duration{"ms": time.Millisecond, "s": time.Second, "second": time.Second, "seconds": time.Second,
		"min": time.Minute, "minute": time.Minute, "minutes": time.Minute}[p.Token.Text]
	if !p.At("steps") && unit == 0 {
		p.Expected(`"steps", "ms", "s" or "min"`)
	}
	if p.Advance(); err != nil || amount*float64(unit) < 1 || amount*float64(unit) > float64(longest) {
		p.Fail(p.Since(start), "scenario/short-time-out", "a time-out in real time is more than 0 and at most %v hours", longest.Hours())
	}
	return 0, time.Duration(amount * float64(unit))
}

func (d *definition) parseClaim(p *notation.Parser) {
	start, claim := p.Pos(), &play.Claim{}
	if d.Claim != nil {
		p.Fail(start, "scenario/two-claims", "a %s makes one claim: give this one a %[1]s of its own", d.noun())
	}
	if d.Claim = claim; p.Accept("whenever") {
		claim.Trigger = &play.Part{Kind: play.Whenever, Written: written.ParsePattern(p)}
		if claim.Trigger.Pos, start = p.Since(start), p.Pos(); !p.At("eventually") {
			p.Expected(`"eventually"`)
		}
	}
	goal := &claim.Goal
	if goal.Kind = play.Kind(p.Advance().Text); claim.Trigger != nil && p.Accept("deleted") {
		d.deleted = p.Name("a label")
	} else {
		goal.Written = written.ParsePattern(p)
	}
	if at := p.Pos(); goal.Kind == play.Eventually {
		var span time.Duration
		if goal.Steps, span = parseTimeout(p); span > 0 {
			p.Fail(p.Since(at), "scenario/real-time", "a claim counts steps, and not real time")
		}
	}
	goal.Pos = p.Since(start)
}

func (d *definition) parseEnvironment(p *notation.Parser) {
	start, most := p.Pos(), 0
	switch {
	case p.Accept("input"):
		in := input{event: written.ParsePattern(p)}
		if p.Accept("when") {
			in.guard = written.ParsePattern(p)
		}
		d.inputs = append(d.inputs, in)
		return
	case p.Accept("at"):
		p.Expect("most")
		most = p.Count()
	case !p.Accept("no"):
		p.Expected(`"on", "input", "at most", or a claim: "always", "never", "whenever" or "eventually"`)
	}
	if !p.Accept("input") {
		p.Expect("inputs")
	}
	if d.mostInputs != play.Unlimited {
		p.Fail(p.Since(start), "test/duplicate-bound", "this bound is already set")
	}
	d.mostInputs = most
}

func indent(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString("  " + line)
	}
	return out.String()
}
