package derive

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/written"
)

// PutPattern adds a pattern, which a language has accepted, to an instance of the pattern or test language.
//
// An attribute holds the text after its "=", or that with any other operator. A link between labels is a
// link, and what else a pattern says of references joins its condition.
func (d *Derived) PutPattern(into *model.Model, p *written.Pattern) (model.Object, error) {
	return instance{d, into}.putPattern(p, map[string]model.Object{})
}

func (in instance) putPattern(p *written.Pattern, outer map[string]model.Object) (model.Object, error) {
	pattern, labels, own := in.m.Create(in.template["Pattern"]), maps.Clone(outer), map[string]model.Object{}
	for _, o := range p.Objects {
		if err := in.putElement(pattern, o, labels, own); err != nil {
			return model.None, err
		}
	}
	var conditions []string
	for _, o := range p.Objects {
		for _, slot := range o.Slots {
			conditions = append(conditions, in.putSlot(own[o.Label.Text], o.Label.Text, slot, labels)...)
		}
	}
	for _, condition := range p.Conditions {
		conditions = append(conditions, condition.Pos.Text())
	}
	if len(conditions) > 1 {
		conditions = []string{"(" + strings.Join(conditions, ") and (") + ")"}
	}
	for _, condition := range conditions {
		in.m.Add(pattern, in.parts["Pattern.condition"], in.m.NewText(condition))
	}
	for _, forbidden := range p.Forbidden {
		inner, err := in.putPattern(forbidden, labels)
		if err != nil {
			return model.None, err
		}
		in.m.Add(pattern, in.parts["Pattern.forbids"], inner.Cell())
	}
	return pattern, nil
}

// putElement makes the element of a label. One of an outer pattern gets a second, with the same label.
func (in instance) putElement(pattern model.Object, o *written.Object, labels, own map[string]model.Object) error {
	name, class := o.Label.Text, (*meta.Class)(nil)
	if known := labels[name]; own[name] != model.None {
		return nil
	} else if known != model.None {
		class = in.m.Class(known)
	} else if domain, err := in.domain.FindClass(o.Class.Text); err == nil {
		class = in.classes[domain]
	}
	if class == nil {
		return diag.New(o.Label.Pos, "rules/unsupported", "the pattern language has no element for %s: give it a class of the metamodel where it first stands", name)
	}
	element := in.m.Create(class)
	in.m.Add(pattern, in.parts["Pattern.elements"], element.Cell())
	if in.m.Add(element, in.parts["PatternElement.label"], in.m.NewText(name)); o.Pinned {
		in.m.Add(element, in.parts["PatternElement.pinned"], meta.BoolCell(true))
	}
	own[name], labels[name] = element, element
	return nil
}

// putSlot stores what an element can hold of a slot, and returns the rest as conditions.
func (in instance) putSlot(element model.Object, label string, slot *written.Slot, labels map[string]model.Object) (conditions []string) {
	class := in.origins[in.m.Class(element)]
	f := class.Feature(slot.Feature.Text)
	copied, read := in.features[f], syntax.QuoteName(label)+"."+syntax.QuoteName(f.Name)
	if copied != nil && f.Target == nil {
		if text := in.m.NewText(strings.TrimPrefix(slot.Operator+" "+slot.ValuesText(), "= ")); !slices.Contains(in.texts(element, copied), in.m.Text(text)) {
			in.m.Add(element, copied, text)
		}
		return nil
	}
	for _, value := range slot.Values {
		target, equal := labels[written.Bare(value)], slot.Operator == "="
		switch {
		case copied != nil && equal && target != model.None && in.m.Class(target).Is(copied.Target) && in.m.Len(element, copied) < copied.Upper:
			if !in.m.Linked(element, copied, target) {
				in.m.Add(element, copied, target.Cell())
			}
		case !f.Many():
			conditions = append(conditions, read+" "+slot.Operator+" "+ownTerms(label, class, value))
		case written.IsNull(value):
			conditions = append(conditions, read+"->size() "+slot.Operator+" 0")
		default:
			conditions = append(conditions, read+"->includes("+ownTerms(label, class, value)+") "+slot.Operator+" true")
		}
	}
	return conditions
}

// ownTerms spells the value of a slot for a condition, in which the features of its object need a source.
func ownTerms(label string, class *meta.Class, value *syntax.Expr) string {
	switch text := value.Pos.Text(); {
	case slices.ContainsFunc(syntax.Words(text), func(word string) bool { return class.Feature(word) != nil }):
		return "Sequence{" + syntax.QuoteName(label) + "}->collectNested(" + text + ")->first()"
	case written.IsNull(value) || written.Bare(value) != "":
		return text
	default:
		return "(" + text + ")"
	}
}

func (in instance) texts(o model.Object, f *meta.Feature) (all []string) {
	for _, cell := range in.m.Values(o, f) {
		all = append(all, in.m.Text(cell))
	}
	return all
}

// PatternText returns a Pattern of an instance as written.ParsePattern reads it.
func (d *Derived) PatternText(from *model.Model, pattern model.Object) string {
	in, parts := instance{d, from}, []string{"{"}
	var conditions []string
	for _, cell := range from.Values(pattern, d.parts["Pattern.elements"]) {
		element := model.Object(cell)
		if parts = append(parts, in.elementText(element)); in.number(element, "PatternElement.matchSubtypes") == 0 {
			conditions = append(conditions, in.label(element)+".oclIsTypeOf("+in.className(element)+")")
		}
	}
	if condition := strings.TrimSpace(in.text(pattern, d.parts["Pattern.condition"])); condition != "true" && condition != "" {
		conditions = append(conditions, condition)
	}
	for _, condition := range conditions {
		parts = append(parts, "where "+condition)
	}
	for _, forbidden := range from.Values(pattern, d.parts["Pattern.forbids"]) {
		parts = append(parts, "unless "+d.PatternText(from, model.Object(forbidden)))
	}
	return strings.Join(append(parts, "}"), "\n")
}

func (in instance) label(element model.Object) string {
	if label := in.text(element, in.parts["PatternElement.label"]); label != "" {
		return syntax.QuoteName(label)
	}
	return "_" + strconv.Itoa(int(element))
}

func (in instance) elementText(element model.Object) string {
	text := in.label(element) + " : " + in.className(element) + " {"
	if in.number(element, "PatternElement.pinned") != 0 {
		text = "@" + text
	}
	for _, copied := range in.m.Class(element).Features {
		f := in.sources[copied]
		for _, cell := range in.m.Values(element, copied) {
			if f == nil {
				break
			} else if f.Target != nil {
				text += " " + syntax.QuoteName(f.Name) + " = " + in.label(model.Object(cell)) + " "
			} else if value := strings.TrimSpace(in.m.Text(cell)); value != "" {
				if !slices.ContainsFunc(append(written.Comparisons(), "+=", "-="), func(operator string) bool { return strings.HasPrefix(value, operator) }) {
					value = "= " + value
				}
				text += " " + syntax.QuoteName(f.Name) + " " + value + " "
			}
		}
	}
	return text + "}"
}
