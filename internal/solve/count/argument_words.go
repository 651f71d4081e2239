package count

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// inNumbers tells the argument as a chain: each claim turns the numbers known so far into another,
// until one is too large. It returns nil for an argument of another shape, such as a cycle.
func (a *arguer) inNumbers(claims []claim) (sentences []string) {
	var known, ceilings, steps []claim
	for _, c := range claims {
		switch {
		case c.kind == ruleClaim && c.offer.groups == nil:
			ceilings = append(ceilings, c)
		case c.when != nil || c.need.groups != nil:
			steps = append(steps, c)
		case c.reason.Bound == "" || c.reason.Invariant != nil || c.reason == SeedReason:
			sentences = append(sentences, a.statement(c))
			fallthrough
		default:
			known = append(known, c)
		}
	}
	for {
		if last := a.excess(known, ceilings); last != "" {
			return append(sentences, last)
		}
		var sentence string
		var conclusion *claim
		at := slices.IndexFunc(steps, func(c claim) bool {
			sentence, conclusion = a.step(c, known, ceilings)
			return sentence != ""
		})
		if at < 0 {
			return nil
		}
		if sentences = append(sentences, sentence); conclusion == nil {
			return sentences
		}
		known, steps = append(known, *conclusion), slices.Delete(steps, at, at+1)
	}
}

func (a *arguer) applies(c claim, known []claim) bool {
	return c.when == nil || a.fewest(known, c.when) > 0
}

// excess words how what is known breaks a ceiling, if it does.
func (a *arguer) excess(known, ceilings []claim) string {
	for _, c := range ceilings {
		switch {
		case !a.applies(c, known):
		case c.need.groups == nil && c.need.constant > c.offer.constant:
			return a.statement(c)
		case len(c.need.groups) == 1:
			g := c.need.groups[0]
			if n, room := a.fewest(known, g.classes), c.offer.constant-c.need.constant; n > 0 && n*g.each > room {
				return fmt.Sprintf("there must be at least %s, but %v allows %s", a.some(n, g.classes), c.reason, atMost(room/g.each))
			}
		}
	}
	return ""
}

// step words one claim in numbers, if they are known. With no conclusion, it ends the argument.
func (a *arguer) step(c claim, known, ceilings []claim) (sentence string, conclusion *claim) {
	if !a.applies(c, known) || c.need.groups != nil && c.need.constant+c.offer.constant != 0 {
		return "", nil
	}
	needy, need := a.evaluate(c.need, func(classes []*meta.Class) int { return a.fewest(known, classes) })
	if need == 0 || need >= Endless || len(needy) < len(c.need.groups) {
		return "", nil
	}
	opening := diag.Series(needy, "and") + verb(needy, " need") + " "
	switch c.kind {
	case linksClaim:
		opening += diag.Count(need, "link") + " to " + a.plural(c.of)
	case partsClaim:
		opening += a.some(need, c.of) + " inside"
	case placesClaim:
		opening += diag.Count(need, "place") + " in a container"
	default:
		opening = a.statement(c)
	}
	plain := slices.DeleteFunc(slices.Clone(ceilings), func(c claim) bool { return c.when != nil || c.reason.Invariant != nil })
	offers, offer := a.evaluate(c.offer, func(classes []*meta.Class) int { return a.most(plain, classes) })
	switch {
	case offer < need && len(offers) > 0 && (c.kind == linksClaim || c.kind == placesClaim):
		return fmt.Sprintf("%s, but %s%s at most %d", opening, diag.Series(offers, "and"), verb(offers, " take"), offer), nil
	case c.offer.groups == nil && (c.kind == linksClaim || c.kind == placesClaim):
		return opening + ", but nothing can take any", nil
	case len(c.offer.groups) != 1 || c.offer.constant != 0:
		return "", nil
	}
	g := c.offer.groups[0]
	least := (need + g.each - 1) / g.each
	conclusion = &claim{need: tally{constant: least}, offer: tallyOf(g.classes)}
	switch {
	case c.kind == linksClaim || c.kind == placesClaim:
		opening += fmt.Sprintf(", and each %s takes at most %d", a.singular(g.classes), g.each)
	case c.kind != ruleClaim:
		return opening, conclusion
	}
	return fmt.Sprintf("%s, so %s at least %s", opening, thereAre(least), a.some(least, g.classes)), conclusion
}

// evaluate returns the groups that have objects, such as "52 Racks", and the total up to Endless.
func (a *arguer) evaluate(t tally, size func([]*meta.Class) int) (groups []string, total int) {
	total = t.constant
	for _, g := range t.groups {
		if n := size(g.classes); n > 0 {
			groups, total = append(groups, a.some(n, g.classes)), min(total+n*min(g.each, Endless), Endless)
		}
	}
	return groups, total
}

// inSymbols tells the argument as inequalities.
func (a *arguer) inSymbols(claims []claim) (sentences []string) {
	for _, c := range claims {
		sentences = append(sentences, a.statement(c))
	}
	return append(sentences, "no whole numbers of objects satisfy all of this")
}

// statement words a claim without the help of others.
func (a *arguer) statement(c claim) string {
	formula := a.sum(c.need) + " ≤ " + a.sum(c.offer)
	switch c.kind {
	case rootClaim:
		return "a model has at least " + a.some(1, c.offer.classes()) + ", its first root"
	case targetsClaim:
		return fmt.Sprintf("each %s needs at least %s for %s", a.singular(c.when), a.some(c.need.constant, c.offer.classes()), c.feature.Name)
	case linksClaim:
		return fmt.Sprintf("of the links of %v to %s, %s, and %s, so %s",
			c.feature, a.plural(c.of), a.each(c.need, "needs at least"), a.each(c.offer, "takes at most"), formula)
	case partsClaim:
		return fmt.Sprintf("of the %s, %s%s, so %s", a.plural(c.of), a.each(c.need, "contains at least"), roots("at least", c.need), formula)
	case placesClaim:
		return fmt.Sprintf("of the %s, %s%s, so %s", a.plural(c.of), a.each(c.offer, "contains at most"), roots("at most", c.offer), formula)
	}
	condition := ""
	if c.when != nil {
		condition = "if there is any " + a.singular(c.when) + ", "
	}
	switch {
	case c.need.groups == nil && c.offer.groups == nil && c.when != nil && c.need.constant > c.offer.constant:
		return fmt.Sprintf("%v allows no %s", c.reason, a.singular(c.when))
	case c.need.groups == nil && len(c.offer.groups) == 1 && c.offer.groups[0].each == 1 && c.offer.constant == 0:
		return fmt.Sprintf("%s%v demands at least %s", condition, c.reason, a.some(c.need.constant, c.offer.classes()))
	case c.offer.groups == nil && len(c.need.groups) == 1 && c.need.groups[0].each == 1 && c.need.constant == 0:
		return fmt.Sprintf("%s%v allows at most %s", condition, c.reason, a.some(c.offer.constant, c.need.classes()))
	}
	return fmt.Sprintf("%s%v demands %s", condition, c.reason, formula)
}

func (a *arguer) each(t tally, does string) string {
	var clauses []string
	for _, g := range t.groups {
		clauses = append(clauses, fmt.Sprintf("each %s %s %d", a.singular(g.classes), does, g.each))
	}
	if clauses == nil {
		return "no object " + strings.Fields(does)[0] + " any"
	}
	return strings.Join(clauses, ", ")
}

func roots(limit string, t tally) string {
	switch t.constant {
	case 0:
		return ""
	case 1:
		return ", and " + limit + " 1 is a root"
	}
	return fmt.Sprintf(", and %s %d are roots", limit, t.constant)
}

// sum spells a tally, with #Rack for the number of Racks.
func (a *arguer) sum(t tally) string {
	var terms []string
	for _, g := range t.groups {
		for _, name := range a.names(g.classes) {
			if strings.Contains(name, " ") {
				name = "(" + name + ")"
			}
			if name = "#" + name; g.each != 1 {
				name = fmt.Sprintf("%d × %s", g.each, name)
			}
			terms = append(terms, name)
		}
	}
	if t.constant != 0 || terms == nil {
		terms = append(terms, strconv.Itoa(t.constant))
	}
	return strings.Join(terms, " + ")
}

func atMost(n int) string {
	if n < 1 {
		return "none"
	}
	return "at most " + strconv.Itoa(n)
}

func thereAre(n int) string {
	if n == 1 {
		return "there is"
	}
	return "there are"
}

func verb(subjects []string, stem string) string {
	if len(subjects) == 1 && strings.HasPrefix(subjects[0], "1 ") {
		return stem + "s"
	}
	return stem
}

func (a *arguer) some(n int, classes []*meta.Class) string {
	if n == 1 {
		return "1 " + a.singular(classes)
	}
	return strconv.Itoa(n) + " " + a.plural(classes)
}

func (a *arguer) singular(classes []*meta.Class) string {
	return diag.Series(a.few(classes, "object"), "or")
}

func (a *arguer) plural(classes []*meta.Class) string {
	names := a.few(classes, "objects")
	for i := range min(len(names), mostNames) {
		names[i] = diag.Plural(names[i])
	}
	return diag.Series(names, "or")
}

const mostNames = 4

// few cuts a long list of names short, with the noun for the rest.
func (a *arguer) few(classes []*meta.Class, noun string) []string {
	names := a.names(classes)
	if len(names) <= mostNames {
		return names
	}
	return append(names[:mostNames], noun+" of "+diag.Count(len(names)-mostNames, "more class"))
}

// names splits a set of concrete classes among the most general classes that it wholly includes.
// A "plain Van" is one of no subclass.
func (a *arguer) names(classes []*meta.Class) (names []string) {
	if len(classes) == 0 {
		return []string{"object that these roots cannot hold"}
	}
	for left := slices.Clone(classes); len(left) > 0; {
		name, covered := "plain "+left[0].Name, left[:1:1]
		var best *meta.Class
		for _, c := range left[0].Ancestors {
			members := among(c.Concrete, a.alive)
			if within(members, left) && (best == nil || len(members) > len(covered) || len(members) == len(covered) && c.Is(best)) {
				name, covered, best = c.Name, members, c
			}
		}
		if len(covered) == len(a.Alive) && len(covered) > 1 {
			name = "object"
		}
		names, left = append(names, name), slices.DeleteFunc(slices.Clone(left), func(c *meta.Class) bool { return slices.Contains(covered, c) })
	}
	return names
}
