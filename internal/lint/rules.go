package lint

import (
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/mmspec"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
)

// A Level says what becomes of a rule's findings.
type Level uint8

// The levels.
const (
	Off Level = iota
	Warning
	Error
)

func (l Level) String() string { return [...]string{"off", "warning", "error"}[l] }

// A Rule is one thing that lint looks for.
type Rule struct {
	Code, Name, Group string
	Level             Level
	// Message has {name} for the element and {limit} for the Limit, as Property has. For the solver's
	// rules, whose findings have words of their own, it only describes them.
	Message, Fix string
	Property     string // in mmSpec, or empty for the solver's rules
	Limit        int    // a threshold, or 0 if it has none
	Heuristic    bool   // it guesses at English words

	usual Level            // before any setting
	own   *mmspec.Property // of a user's rule
}

func (r *Rule) withLimit(text string) string {
	return strings.ReplaceAll(text, "{limit}", strconv.Itoa(r.Limit))
}

// Source returns the property with its threshold.
func (r *Rule) Source() string {
	if r.own != nil {
		return r.Property
	}
	return r.withLimit(r.Property)
}

// Summary describes what the rule finds.
func (r *Rule) Summary() string {
	return r.say(r.parsed().Subject(), strings.Join(strings.Fields(r.Property), " "))
}

func (r *Rule) parsed() *mmspec.Property {
	if r.own != nil {
		return r.own
	}
	return mmspec.Parse(notation.NewParser(&diag.Source{Name: r.Code, Text: r.Source()}))
}

// say words a finding.
func (r *Rule) say(name, otherwise string) string {
	text := otherwise
	if r.Message != "" {
		text = strings.ReplaceAll(r.withLimit(r.Message), "{name}", name)
	}
	if r.Heuristic {
		text += " (a heuristic)"
	}
	return text
}

// The codes that Go code reports.
const (
	noInstance     = "S01"
	deadClass      = "S02"
	deadReference  = "S03"
	clash          = "S04"
	neverFails     = "S05"
	implied        = "S06"
	needsSubclass  = "S07"
	extensionPoint = "S08"
	banned         = "S09"
	unusedSoFar    = "S10"
	idleSoFar      = "S11"

	neverCallable   = "C01"
	neverSucceeds   = "C02"
	failsPost       = "C03"
	breaksInvariant = "C04"
	allowsBreach    = "C05"
	unusableBody    = "C06"
)

func rule(code, name string, level Level, message, fix string) *Rule {
	return &Rule{Code: code, Name: name, Level: level, Message: message, Fix: fix}
}

func contractRules() []*Rule {
	return []*Rule{
		rule(neverCallable, "never-callable", Error, "no valid state meets the preconditions of an operation",
			"correct or relax one of these"),
		rule(neverSucceeds, "never-succeeds", Error, "no valid outcome meets the postconditions of an operation",
			"correct or relax one of these"),
		rule(failsPost, "fails-postcondition", Error, "a call that meets its preconditions fails a postcondition, or needs an undefined value",
			"add a precondition that excludes this call, or correct the body or the postcondition"),
		rule(breaksInvariant, "breaks-invariant", Error, "a call that meets its preconditions breaks an invariant or a multiplicity",
			"add a precondition that excludes this call, or have the operation restore what it breaks"),
		rule(allowsBreach, "allows-breach", Warning, "the postconditions of an operation with no body allow an outcome that breaks an invariant or a multiplicity",
			"add a precondition that excludes this call, or a postcondition that excludes this outcome"),
		rule(unusableBody, "unusable-body", Warning, "the body of an operation is neither a query nor an update",
			"give the operation a result type, or rewrite the body"),
	}
}

func solverRules() []*Rule {
	return []*Rule{
		rule(noInstance, "no-instance", Error, "the metamodel has no valid model at all",
			"mend the other findings, which give the causes"),
		rule(deadClass, "dead-class", Error, "the multiplicities leave a class no instance",
			"relax one of these multiplicities"),
		rule(deadReference, "dead-reference", Error, "the multiplicities leave a reference no value",
			"relax one of these multiplicities, or remove the reference"),
		rule(clash, "clash", Error, "invariants contradict each other or the multiplicities, so that a class or a reference cannot be used",
			"correct or relax one of these"),
		rule(neverFails, "never-fails", Warning, "an invariant is true in every well-formed model",
			"remove it, or correct it to say what was meant"),
		rule(implied, "implied", Warning, "an invariant follows from others",
			"remove it, unless its own message is worth having"),
		rule(needsSubclass, "needs-subclass", Error, "a class needs an instance of an abstract class that has no concrete subclass",
			"add a concrete subclass, or turn this rule off if other metamodels are to supply it"),
		rule(extensionPoint, "extension-point", Warning, "a reference, a class that needs an interface or an imported class, or the whole metamodel waits for a concrete subclass",
			"add a concrete subclass, or turn this rule off if other metamodels are to supply it"),
		rule(banned, "banned", Warning, "one invariant, or an upper bound of 0, forbids a class or a reference outright",
			"remove what is forbidden, or turn this rule off if the ban is meant"),
		rule(unusedSoFar, "unusable-within-bounds", Warning, "no small model can use a class or a reference, and larger ones were not examined",
			"correct one of these invariants, or look for a larger model with modelsmith find"),
		rule(idleSoFar, "redundant-within-bounds", Warning, "an invariant excludes no small model that the rest allows, and larger ones were not examined",
			"remove it if larger models cannot break it either"),
	}
}
