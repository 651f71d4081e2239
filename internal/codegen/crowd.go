package codegen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/contract"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// A crowd is many objects that are alike but for a number in their strings. A test makes them in a loop,
// after all others, so a crowd is found only where that changes no order that matters.
type crowd struct {
	members []model.Object
	first   int // the number of the first
}

// splitNumber parts a text such as name12.
func splitNumber(text string) (stem string, n int) {
	stem = strings.TrimRight(text, "0123456789")
	if n, err := strconv.Atoi(text[len(stem):]); err == nil && stem+strconv.Itoa(n) == text {
		return stem, n
	}
	return text, -1
}

// looks describes an object without the one number that ends some of its strings, and returns that.
func (s *state) looks(m *model.Model, o model.Object) (description string, number int) {
	description, number = m.Class(o).Name, -1
	for _, f := range m.Class(o).Slots {
		for _, v := range s.held(m, o, f) {
			spelling := eval.Printer{Model: m}.Print(v)
			if stem, n := splitNumber(v.Text()); v.Kind() == eval.String && !f.Many() && n >= 0 && (number < 0 || n == number) {
				spelling, number = fmt.Sprintf("%q+", stem), n
			}
			description += fmt.Sprint(" ", f.ID, "=", spelling)
		}
	}
	return description + fmt.Sprint(" in ", m.Container(o), m.ContainedBy(o)), number
}

// findCrowd returns the longest run of like objects that the action does not name.
func (s *state) findCrowd(m *model.Model, named []model.Object) (best crowd) {
	const least = 8
	var run crowd
	var last string
	for _, o := range newcomers(nil, m) {
		if slices.Contains(named, o) {
			continue
		}
		description, number := s.looks(m, o)
		if description != last || number >= 0 && number != run.first+len(run.members) {
			run, last = crowd{first: number}, description
		}
		if run.members = append(run.members, o); len(run.members) > len(best.members) {
			best = run
		}
	}
	if len(best.members) < least || s.orderMatters || s.linksWithin(m, best.members) {
		return crowd{}
	}
	return best
}

func (s *state) linksWithin(m *model.Model, members []model.Object) bool {
	return slices.ContainsFunc(m.Class(members[0]).Slots, func(f *meta.Feature) bool {
		return slices.ContainsFunc(s.held(m, members[0], f), func(v eval.Value) bool { return slices.Contains(members, v.Object()) })
	})
}

// loopOver makes the members of a crowd, with the links to and from them.
func (s *state) loopOver(m *model.Model, c crowd) []string {
	o := c.members[0]
	counter := s.variable("i", integer).code
	s.objects[o] = s.variable("", objectOf(m.Class(o)))
	var calls []string
	for _, f := range s.stored(m, o) {
		values := s.held(m, o, f.Feature)
		if len(values) == 0 || !s.leadsLink(f) {
			continue
		}
		call := s.assign(o, f, values, true)
		if stem, n := splitNumber(values[0].Text()); values[0].Kind() == eval.String && !f.Many() && n >= 0 && n == c.first {
			numbered := derive(text, format(s.style.numbered, s.lang.quote(stem), counter)).binding(sum)
			call = invocation(s.objects[o].dot()+f.setter.name, s.coerce(numbered, f.shape).code)
		}
		calls = append(calls, call)
	}
	for other := range m.Objects() {
		for _, f := range s.stored(m, other) {
			for _, v := range s.held(m, other, f.Feature) {
				if v.Object() == o && s.leadsLink(f) {
					calls = append(calls, s.assign(other, f, contract.Value{v}, true))
				}
			}
		}
	}
	first := c.first
	if first < 0 {
		first = 1
	}
	body := s.must(calls...)
	return slices.Concat([]string{format(s.style.repeat, counter, first, first+len(c.members)-1)}, s.declarations(m, c.members[:1], body), body, []string{"}"})
}
