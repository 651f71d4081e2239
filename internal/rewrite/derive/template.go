package derive

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// A template has a line for each classifier, and an indented one for each feature:
//
//	Name [abstract] [< Super]
//	Name = literal literal ...
//		name Type[! or * or +] [contains] [= default]
//
// The marks stand for one, any number and at least one. A Type is of the template or of Ecore.
const (
	traceTemplate = `
Trace
	states State+ contains
	transitions Transition* contains
State
	objects EObject* contains
Transition
	from State!
	to State!
	rule EString!
	applied EBoolean = true
`
	inputTemplate = `
Input
	objects EObject* contains
	events Event* contains
Event
	wait EInt
	changes Change+ contains
Change abstract
`
	patternTemplate = `
Pattern
	elements PatternElement* contains
	condition EString = true
	forbids Pattern* contains
PatternElement abstract
	label EString
	matchSubtypes EBoolean = true
	pinned EBoolean
`
)

// setters adds to the input template a kind of Change for each event feature. Its features are the domain's.
func (p *plan) setters() string {
	var lines strings.Builder
	for _, f := range p.roles.Events() {
		if p.keepsFeature(f) {
			fmt.Fprintf(&lines, "%s < Change\n", setterKey(f))
		}
	}
	return lines.String()
}

func setterKey(f *meta.Feature) string { return "Set#" + strconv.Itoa(f.ID) }

func (p *plan) addTemplate(template string) {
	uris, classes := map[string]string{}, map[string]*class{}
	for line := range strings.Lines(template) {
		words := strings.Fields(line)
		switch {
		case len(words) == 0 || line[0] == '\t':
		case len(words) > 1 && words[1] == "=":
			e := &enum{name: claim(words[0], title(string(p.kind)), p.names)}
			for i, literal := range words[2:] {
				e.literals = append(e.literals, meta.Literal{Name: literal, Text: literal, Value: i})
			}
			p.enums, uris[words[0]] = append(p.enums, e), "#//"+e.name
		default:
			c := p.templateClass(words[0])
			c.abstract = len(words) > 1 && words[1] == "abstract"
			classes[c.key], uris[c.key] = c, "#//"+c.name
		}
	}
	for _, c := range p.copies {
		if element := classes["PatternElement"]; element != nil && c.supers == nil {
			c.supers = []*class{element}
		}
	}
	var owner *class
	for line := range strings.Lines(template) {
		if words := strings.Fields(line); line[0] == '\t' {
			owner.features = append(owner.features, p.templateFeature(owner, words, uris, classes))
		} else if n := len(words); n > 0 {
			if owner = classes[words[0]]; n > 2 && words[n-2] == "<" {
				owner.supers = []*class{classes[words[n-1]]}
			}
		}
	}
}

func (p *plan) templateClass(key string) *class {
	c, wish := &class{key: key}, key
	if number, isSetter := strings.CutPrefix(key, "Set#"); isSetter {
		id, _ := strconv.Atoi(number)
		f := p.domain.Features[id]
		value := p.copyFeature(f)
		value.name, value.key, value.lower, value.containment = "value", "value", 0, false
		c.features = []*feature{{name: "target", key: "target", typ: p.classURI(f.Owner), reference: true, lower: 1, upper: 1}, value}
		wish = "Set" + title(f.Owner.Name) + title(f.Name)
	}
	c.name, p.classes = claim(wish, title(string(p.kind)), p.names), append(p.classes, c)
	return c
}

func (p *plan) templateFeature(owner *class, words []string, uris map[string]string, classes map[string]*class) *feature {
	typ := strings.TrimRight(words[1], "!*+")
	mark := words[1][len(typ):]
	f := &feature{name: words[0], key: words[0], typ: uris[typ], upper: 1, reference: classes[typ] != nil || typ == "EObject"}
	if owner.key == "PatternElement" { // which the domain's classes inherit
		f.name = claim(f.key, "pattern", p.everywhere)
	}
	if typ == "EObject" {
		f.typ = p.classURI(p.domain.Object)
	} else if f.typ == "" {
		f.typ = builtin(typ)
	}
	if mark == "!" || mark == "+" {
		f.lower = 1
	}
	if mark == "*" || mark == "+" {
		f.upper = meta.Unbounded
	}
	if n := len(words); words[n-2] == "=" {
		f.defaultValue = &words[n-1]
	} else {
		f.containment = words[n-1] == "contains"
	}
	return f
}
