package lint

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/mmspec"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// A Config says which rules run, and how.
type Config struct {
	Rules  []*Rule
	Effort int // a factor on the solver's work

	ignored map[*Rule][]*regexp.Regexp // patterns of subjects
}

// MaxEffort keeps the work within an int of 32 bits.
const MaxEffort = 500

// NewConfig returns the defaults.
func NewConfig() *Config {
	return &Config{Rules: catalogue(), Effort: 1, ignored: map[*Rule][]*regexp.Regexp{}}
}

func (c *Config) rule(code string) *Rule {
	return c.Rules[slices.IndexFunc(c.Rules, func(r *Rule) bool { return r.Code == code })]
}

func (c *Config) wants(codes ...string) bool {
	return slices.ContainsFunc(codes, func(code string) bool { return c.rule(code).Level != Off })
}

func (c *Config) ignores(r *Rule, subject string) bool {
	return slices.ContainsFunc(c.ignored[r], func(pattern *regexp.Regexp) bool { return pattern.MatchString(subject) })
}

// wildcard compiles a pattern in which only * is special.
func wildcard(pattern string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(pattern, "\uFFFD"))
	return regexp.MustCompile("(?s)^" + strings.ReplaceAll(quoted, `\*`, ".*") + "$")
}

// Select returns the rules with a code, a name or a group. The group style is the whole catalogue of properties.
func (c *Config) Select(word notation.Name) (rules []*Rule, err error) {
	var known []string
	for _, r := range c.Rules {
		words := []string{r.Code, r.Name, r.Group, "all"}
		if r.Property != "" && r.Group != ownGroup {
			words = append(words, "style")
		}
		if known = append(known, words...); slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(w, word.Text) }) {
			rules = append(rules, r)
		}
	}
	if rules == nil {
		d := diag.New(word.Pos, "lint/unknown-rule", "there is no rule or group %s%s", word.Text, diag.Suggest(word.Text, known))
		d.Notes = []diag.Note{note("modelsmith lint --rules lists them")}
		return nil, d
	}
	return rules, nil
}

// Set applies one of the verbs enable, disable, warn and error. To enable a rule that is on leaves its level.
func (c *Config) Set(verb string, word notation.Name) error {
	rules, err := c.Select(word)
	for _, r := range rules {
		switch verb {
		case "enable":
			r.Level = cmp.Or(r.Level, r.usual, Warning)
		case "disable":
			r.Level = Off
		case "warn":
			r.Level = Warning
		case "error":
			r.Level = Error
		default:
			return diag.New(diag.Pos{}, "usage", "a setting is enable, disable, warn or error, not %q", verb)
		}
	}
	return err
}

// SetLimit sets the threshold of a rule, and turns it on.
func (c *Config) SetLimit(word notation.Name, limit int) error {
	const most = 1_000_000
	rules, err := c.Select(word)
	switch {
	case err != nil:
		return err
	case len(rules) > 1 || rules[0].Limit == 0:
		return diag.New(word.Pos, "lint/no-limit", "%s has no threshold; N05 and M01 to M05 have one each", word.Text)
	case limit < 1 || limit > most:
		return diag.New(word.Pos, "lint/limit-range", "the threshold of %s must be from 1 to %d", word.Text, most)
	}
	rules[0].Limit, rules[0].Level = limit, cmp.Or(rules[0].Level, Warning)
	return nil
}

// Read applies a file of settings, in their order:
//
//	setting ::= ("enable" | "disable" | "warn" | "error") RULE ("," RULE)*
//	          | "limit" RULE "=" N | "effort" N | "ignore" RULE "for" STRING ("," STRING)*
//	          | "rule" RULE ":" property ["message" STRING] ["fix" STRING]
func (c *Config) Read(src *diag.Source) error {
	p := notation.NewParser(src)
	var errs diag.List
	for p.More() {
		if err := c.readSetting(p); p.Err() == nil {
			errs = append(errs, diag.From(err)...)
		}
	}
	return append(errs, diag.From(p.Err())...).Err()
}

func (c *Config) readSetting(p *notation.Parser) error {
	word := func() notation.Name { return mmspec.Word(p, "a rule or a group") }
	switch {
	case p.At("enable"), p.At("disable"), p.At("warn"), p.At("error"):
		var errs diag.List
		verb := p.Advance().Text
		for _, name := range notation.Commas(p, word) {
			errs = append(errs, diag.From(c.Set(verb, name))...)
		}
		return errs.Err()
	case p.Accept("limit"):
		name := word()
		p.Expect("=")
		return c.SetLimit(name, p.Count())
	case p.Accept("effort"):
		pos := p.Pos()
		return c.SetEffort(pos, p.Count())
	case p.Accept("ignore"):
		rules, err := c.Select(word())
		p.Expect("for")
		for _, subject := range notation.Commas(p, func() notation.Name { return p.String("a class, Class.feature or Class::invariant") }) {
			for _, r := range rules {
				c.ignored[r] = append(c.ignored[r], wildcard(subject.Text))
			}
		}
		return err
	case p.Accept("rule"):
		return c.readRule(p, word())
	}
	p.Expected("enable, disable, warn, error, limit, effort, ignore or rule")
	return nil
}

// SetEffort sets the factor on the solver's work.
func (c *Config) SetEffort(pos diag.Pos, effort int) error {
	if effort < 1 || effort > MaxEffort {
		return diag.New(pos, "lint/limit-range", "the effort must be from 1 to %d", MaxEffort)
	}
	c.Effort = effort
	return nil
}

func (c *Config) readRule(p *notation.Parser, name notation.Name) error {
	p.Expect(":")
	r := &Rule{Code: name.Text, Name: name.Text, Group: ownGroup, Level: Warning, own: mmspec.Parse(p)}
	r.Property, r.Heuristic = r.own.Pos.Text(), r.own.Heuristic
	for p.Peek(1).Kind == syntax.String {
		switch {
		case p.Accept("message"):
			r.Message = p.String("a message").Text
		case p.Accept("fix"):
			r.Fix = p.String("a fix").Text
		default:
			p.Expected("message or fix")
		}
	}
	if _, err := c.Select(name); err == nil || strings.EqualFold(name.Text, ownGroup) {
		return diag.New(name.Pos, "lint/duplicate-rule", "there is already a rule or group %s", name.Text)
	}
	c.Rules = append(c.Rules, r)
	return nil
}
