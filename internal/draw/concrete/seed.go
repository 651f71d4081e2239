package concrete

import (
	"fmt"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// A Condition is OCL that names the objects of a seed.
type Condition struct {
	Words, OCL string
	Pos        diag.Pos
}

// Kept returns the conditions under which the drawn objects of a seed can keep their places: a search
// may add no spatial link between two of them.
func (s Spatial) Kept(seed *model.Model, sources []*sketch.Object) (all []Condition) {
	var drawn []model.Object
	for o := range model.Object(len(sources)) {
		if sources[o] != nil && sources[o].Place.W > 0 {
			drawn = append(drawn, o)
		}
	}
	references := s.references()
	for _, a := range drawn {
		var parts []string
		for _, f := range references {
			var others []string
			for _, b := range drawn {
				if fits(f, seed.Class(a), seed.Class(b)) && !seed.Linked(a, f, b) && seed.Len(a, f) < f.Upper &&
					(f.Opposite == nil || seed.Len(b, f.Opposite) < f.Opposite.Upper) {
					others = append(others, syntax.QuoteName(sources[b].Name.Text))
				}
			}
			if others != nil {
				parts = append(parts, fmt.Sprintf("%s->excludesAll(Set{%s})", of(syntax.QuoteName(sources[a].Name.Text), f), strings.Join(others, ", ")))
			}
		}
		if name := sources[a].Name; parts != nil {
			all = append(all, Condition{"the place of " + name.Text + " in the drawing", strings.Join(parts, " and "), name.Pos})
		}
	}
	return all
}
