package derive

import (
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/role"
)

// A plan is a language before it is written.
type plan struct {
	kind    Kind
	domain  *meta.Metamodel
	roles   *role.Roles
	classes []*class
	enums   []*enum
	names   namespace // of classifiers

	derivations map[*meta.Feature]string // of the derived features that it keeps
	copies      map[*meta.Class]*class
	enumCopies  map[*meta.DataType]*enum
	featureName map[*meta.Class]namespace // by the domain's class
	everywhere  namespace                 // the names of all the domain's features
}

type class struct {
	name, key  string // key is the usual name of one of the template
	origin     *meta.Class
	abstract   bool
	supers     []*class
	features   []*feature
	invariants [][2]string // names and texts
}

type feature struct {
	name, key    string
	origin       *meta.Feature
	typ          string // a URI
	lower, upper int
	reference    bool
	opposite     string
	derivation   string
	defaultValue *string

	containment, unordered, repeats, unsettable, id bool
}

type enum struct {
	name     string
	literals []meta.Literal
}

// A namespace holds names as EMF compares them when it looks for ones that are too alike.
type namespace map[string]bool

func folded(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// claim takes a name that is free in all the namespaces: the one wished for, or that with a prefix and a number.
func claim(wish, prefix string, spaces ...namespace) string {
	if wish = meta.Identifier(wish); wish == "" {
		wish = "unnamed"
	}
	name := wish
	for n := 1; slices.ContainsFunc(spaces, func(s namespace) bool { return s[folded(name)] }); n++ {
		if name = meta.Identifier(prefix) + title(wish); n > 1 {
			name += strconv.Itoa(n)
		}
	}
	for _, s := range spaces {
		s[folded(name)] = true
	}
	return name
}

func title(name string) string {
	runes := []rune(name)
	return strings.ToUpper(string(runes[:min(1, len(runes))])) + string(runes[min(1, len(runes)):])
}

func newPlan(kind Kind, mm *meta.Metamodel, roles *role.Roles, derivations map[*meta.Feature]string) *plan {
	p := &plan{
		kind: kind, domain: mm, roles: roles, derivations: derivations, names: namespace{}, everywhere: namespace{},
		copies: map[*meta.Class]*class{}, enumCopies: map[*meta.DataType]*enum{}, featureName: map[*meta.Class]namespace{},
	}
	for _, c := range mm.Classes {
		if p.featureName[c] = (namespace{}); p.keepsClass(c) && c != mm.Object {
			p.copies[c] = &class{name: claim(c.Name, title(c.Package.Name), p.names), origin: c, abstract: c.Abstract && !c.Implicit && !p.isRelaxed()}
			p.classes = append(p.classes, p.copies[c])
		}
	}
	p.copyFeatures()
	for _, c := range p.classes {
		for _, super := range c.origin.Supers {
			if copied := p.copies[super]; copied != nil && !slices.Contains(c.supers, copied) {
				c.supers = append(c.supers, copied)
			}
		}
	}
	switch kind {
	case Input:
		p.addTemplate(inputTemplate + p.setters())
	case Trace:
		p.addTemplate(traceTemplate)
	case Pattern:
		p.addTemplate(patternTemplate)
	case Test:
		p.addTemplate(patternTemplate + testTemplate)
	}
	return p
}

// isRelaxed reports whether instances are patterns, which may be partial.
func (p *plan) isRelaxed() bool { return p.kind == Pattern || p.kind == Test }

func (p *plan) keepsClass(c *meta.Class) bool {
	return p.kind != Design && p.kind != Input || !p.roles.Transient(c)
}

// keepsFeature leaves out what it cannot compute, except from patterns, which may ask about it.
func (p *plan) keepsFeature(f *meta.Feature) bool {
	switch stated := p.roles.Of(f); {
	case f.Hidden || f.Auxiliary || f.Static || p.copies[f.Owner] == nil || f.Fault == meta.NoType || f.Data != nil && f.Data.Kind == meta.FeatureMap:
		return false
	case p.isRelaxed():
		return true
	case p.kind == Design && stated != role.Static, p.kind == Input && stated == role.Runtime:
		return false
	}
	return !f.Derived || f.Group != nil || p.derivations[f] != ""
}

func (p *plan) copyFeatures() {
	heirs, copies := map[*meta.Class][]namespace{}, map[*meta.Feature]*feature{}
	for _, c := range p.domain.Classes {
		for _, ancestor := range c.Ancestors {
			heirs[ancestor] = append(heirs[ancestor], p.featureName[c])
		}
	}
	for _, f := range p.domain.Features {
		if p.keepsFeature(f) {
			copied := p.copyFeature(f)
			copied.name, copied.origin = claim(f.Name, strings.ToLower(f.Owner.Name), heirs[f.Owner]...), f
			copies[f], p.everywhere[folded(copied.name)] = copied, true
			p.copies[f.Owner].features = append(p.copies[f.Owner].features, copied)
		}
	}
	for f, copied := range copies {
		back := f.Opposite
		if copies[back] != nil && back != f && !p.isRelaxed() && back.Owner == f.Target && back.Target == f.Owner {
			copied.opposite = "#//" + p.copies[back.Owner].name + "/" + copies[back].name
			if copied.repeats = false; f.IsContainer() { // a state or an input holds the roots
				copied.lower, copied.upper = 0, 1
			}
		}
	}
}

func (p *plan) copyFeature(f *meta.Feature) *feature {
	copied := &feature{upper: max(f.Upper, 1), reference: f.Target != nil, derivation: p.derivations[f]}
	if f.Target != nil {
		copied.typ = p.classURI(f.Target)
	}
	if p.isRelaxed() {
		if f.Target == nil { // conditions, of which there may be several
			copied.typ, copied.upper = builtin("EString"), meta.Unbounded
		}
		return copied
	}
	if !f.Transient && f.Group == nil {
		copied.lower = min(f.Lower, copied.upper)
	}
	copied.containment, copied.unordered, copied.repeats = f.Containment, !f.Ordered, !f.Unique && f.Target == nil
	if f.Data != nil {
		copied.typ, copied.unsettable, copied.id = p.dataURI(f.Data), f.Unsettable, f.IsID && p.kind == Design && !p.inheritsID(f)
		if f.HasDefault && f.DefaultLiteral != nil {
			copied.defaultValue = new(defaultOf(p.domain, f))
		}
	}
	return copied
}

// inheritsID reports whether some class would have another ID attribute before this one.
func (p *plan) inheritsID(f *meta.Feature) bool {
	return slices.ContainsFunc(p.domain.Classes, func(c *meta.Class) bool {
		return c.Is(f.Owner) && c.Features[slices.IndexFunc(c.Features, func(id *meta.Feature) bool { return id.IsID })] != f
	})
}

func (p *plan) classURI(c *meta.Class) string {
	if c == p.domain.Object {
		return "ecore:EClass " + meta.EcoreURI + "#//EObject"
	}
	return "#//" + p.copies[c].name
}
