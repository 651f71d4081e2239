package semantics

import (
	"slices"
	"strings"
	"unicode"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
)

// A decision selects a feature, or rules it out.
type decision struct {
	name     string
	selected bool
	pos      diag.Pos
}

// ReadFeatureIDE reads a configuration in FeatureIDE's XML, or in its older list of the selected
// features. As there, a file need not say what follows from the rest.
func ReadFeatureIDE(src *diag.Source) (Keys, error) {
	read := listed
	if strings.HasPrefix(strings.TrimSpace(src.Text), "<") {
		read = inXML
	}
	decisions, err := read(src)
	if err != nil {
		return 0, err
	}
	s, groups := selection{}, choices()
	other := map[string]string{}
	for _, group := range groups {
		strict, lenient := group.Children[0].Name, group.Children[1].Name
		other[strict], other[lenient] = lenient, strict
	}
	for _, d := range decisions {
		if err := s.take(d, other); err != nil {
			return 0, err
		}
	}
	s.propagate(other)
	var keys Keys
	for _, group := range groups {
		if strict, lenient := group.Children[0].Name, group.Children[1].Name; s.has(lenient) {
			keys |= group.Key
		} else if !s.has(strict) {
			return 0, diag.New(src.At(0, 0), "semantics/incomplete", "this configuration selects neither %s nor %s", strict, lenient)
		}
	}
	return keys, s.check()
}

func (s selection) take(d decision, other map[string]string) error {
	var names []string
	for _, f := range Tree().All() {
		names = append(names, f.Name)
	}
	at := slices.IndexFunc(names, func(name string) bool { return sameName(d.name, name) })
	if at < 0 {
		return diag.New(d.pos, "semantics/unknown-feature", "there is no feature %q%s", d.name, diag.Suggest(d.name, names))
	}
	leaf := names[at]
	switch {
	case other[leaf] == "" && !d.selected:
		return diag.New(d.pos, "semantics/illegal", "%s is mandatory", leaf)
	case other[leaf] == "":
		return nil
	case !d.selected:
		leaf = other[leaf]
	}
	if s.has(other[leaf]) {
		return diag.New(d.pos, "semantics/illegal", "exactly one of %s and %s must be selected", other[leaf], leaf)
	} else if !s.has(leaf) || d.selected {
		s[leaf] = d.pos
	}
	return nil
}

// propagate makes the open choices that a constraint forces. No two constraints share a choice, so
// one round is enough.
func (s selection) propagate(other map[string]string) {
	force := func(given, needed string) {
		if s.has(given) && !s.has(needed) && !s.has(other[needed]) {
			s[needed] = s[given]
		}
	}
	for _, c := range Constraints() {
		force(c.If, c.Then)
		if force(other[c.Then], other[c.If]); c.Mutual {
			force(c.Then, c.If)
			force(other[c.If], other[c.Then])
		}
	}
}

func listed(src *diag.Source) (all []decision, _ error) {
	offset := 0
	for line := range strings.Lines(strings.ReplaceAll(src.Text, "\r", "\n")) {
		at := offset
		if offset += len(line); strings.HasPrefix(line, "#") {
			continue
		}
		for name := range strings.FieldsFuncSeq(line, func(r rune) bool { return unicode.IsSpace(r) || r == '"' }) {
			at += strings.Index(src.Text[at:], name) + len(name)
			all = append(all, decision{name, true, src.At(at-len(name), at)})
		}
	}
	return all, nil
}

func inXML(src *diag.Source) (all []decision, _ error) {
	top, err := xmlfile.Parse(src)
	if err != nil {
		return nil, err
	} else if top.Name.Local != "configuration" && top.Name.Local != "extendedConfiguration" {
		return nil, diag.New(top.Pos, "semantics/not-a-configuration", "this is no FeatureIDE configuration: it is <%s>, and not <configuration>", top.Name.Local)
	}
	for e := range top.Named("feature") {
		for _, how := range [...]string{"automatic", "manual"} {
			if state := e.Get(how); state == "selected" || state == "unselected" {
				all = append(all, decision{e.Get("name"), state == "selected", e.AttrPos("name")})
				break
			}
		}
	}
	return all, nil
}
