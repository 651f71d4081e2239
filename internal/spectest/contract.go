package spectest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

func parseOperations(text string, classes map[string]*meta.Class, types map[string]*meta.DataType) {
	typed := regexp.MustCompile(`(\w*):(\w+)(?:\[(\d+),(\d+|\*)\])?`)
	parameters := func(text string) (all []*meta.Parameter) {
		for _, m := range typed.FindAllStringSubmatch(text, -1) {
			all = append(all, &meta.Parameter{Name: m[1], Target: classes[m[2]], Data: types[m[2]], Lower: bound(m[3], 0), Upper: bound(m[4], 1), Ordered: true, Unique: true})
		}
		return all
	}
	for _, m := range regexp.MustCompile(`(?m)^\s*(\w+)::(\w+)\((.*)\)(.*)$`).FindAllStringSubmatch(text, -1) {
		op := &meta.Operation{Name: m[2], Owner: classes[m[1]], Parameters: parameters(m[3])}
		if result := parameters(m[4]); result != nil {
			op.Result = result[0]
		}
		op.Owner.Operations = append(op.Owner.Operations, op)
	}
}

// RandomContract is like Random, with an operation go(p, k) of an object and a Small number. Its
// postconditions mostly state new values, and some of its conditions are about the state after.
func RandomContract(t *rapid.T) (metamodel, ocl string) {
	d := &draft{t: t}
	metamodel, ocl = d.metamodel(2), d.operation()
	for i := range d.below(3) {
		context := d.pick(d.names...)
		ocl += fmt.Sprintf("context %s inv i%d: %s or %s\n", context, i, d.condition(context, "self", 2), d.condition(context, "self", 1))
	}
	owner, other := "A", d.pick(d.names...)
	var posts []string
	if len(d.ends) > 0 {
		e := rapid.SampledFrom(d.ends).Draw(t, "updated end")
		owner, other, posts = e.owner, e.target, []string{d.linking(e)}
	}
	for i, class := range []string{owner, other} {
		if class == "A" && (posts == nil || d.oneIn(2)) {
			posts = append(posts, d.setting([]string{"self", "p"}[i]))
		}
	}
	if d.oneIn(2) {
		posts = append(posts, d.condition(owner, "self", 2))
	}
	ocl += fmt.Sprintf("context %s::go(p : %s, k : Integer)\n", owner, other)
	for range d.below(3) {
		ocl += "pre: " + d.pick(d.condition(owner, "self", 1), d.condition(other, "p", 1), "k"+d.comparison()+d.integer(place{owner, "self", 1}), "p <> self") + "\n"
	}
	return metamodel + fmt.Sprintf("%s::go(p:%s[1,1] k:Small[1,1])\n", owner, other), ocl + "post: " + strings.Join(posts, "\npost: ") + "\n"
}

func (d *draft) linking(e end) string {
	forms := []string{"# = p", "# = null", "# <> #@pre", "# = if k > 0 then p else #@pre endif"}
	if e.many {
		forms = []string{"# = #@pre->including(p)", "# = #@pre->excluding(p)", "#->includes(p)", "#->excludes(p)", "#->isEmpty()", "#->size() = #@pre->size() + 1"}
	}
	return strings.ReplaceAll(d.pick(forms...), "#", "self."+e.name)
}

func (d *draft) setting(object string) string {
	forms := []string{"#.on", "#.on = not #.on@pre", "#.on = (k > 0)"}
	if slices.Contains(d.attributes, "n") {
		forms = append(forms, "#.n = #.n@pre + k", "#.n = k", "#.n = #.n@pre - 1", "#.n > #.n@pre")
	}
	return strings.ReplaceAll(d.pick(forms...), "#", object)
}
