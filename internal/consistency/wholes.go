package consistency

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

// wholeFault finds a second whole: one that is shown, or one that the class needs and the first cannot be.
func (t *trial) wholeFault(o int32, k *kind) fault {
	holders := t.holders(o, k)
	if len(holders) == 0 {
		return nil
	}
	first := holders[0]
	at := slices.IndexFunc(k.ends, func(e *end) bool {
		return e.opposite.Composite && e.Lower > 0 && !t.excused[first.whole] && (t.holder(e, first.whole) != first.holder || !t.may(first.whole, e.target))
	})
	if len(holders) == 1 && at < 0 {
		return nil
	}
	return func() *diag.Diagnostic {
		d := diag.New(t.objects[o].Name.Pos, "consistent/two-wholes", "%v is a part twice", &t.objects[o])
		for _, h := range holders {
			note(d, h.pos, "it is a part of %v", &t.objects[h.whole])
		}
		if len(holders) == 1 {
			d.Message = t.objects[o].Name.Text + " needs a second whole"
			note(d, k.ends[at].pos, "%s", k.ends[at].lowerRule())
		}
		for _, h := range slices.CompactFunc(holders, func(a, b held) bool { return a.up == b.up }) {
			d.Notes = append(d.Notes, rule{demand: oneWhole, end: h.up.opposite}.note())
		}
		return d
	}
}

type held struct {
	holder
	up  *end
	pos diag.Pos
}

// holders returns the first two that an object of a class is sure to have.
func (t *trial) holders(o int32, k *kind) (found []held) {
	for _, e := range k.ends {
		if !e.opposite.Composite {
			continue
		}
		for _, a := range t.partners(o, e, t.must) {
			if h := t.holder(e, a.other); len(found) == 0 || len(found) == 1 && found[0].holder != h {
				found = append(found, held{h, e, *a.pos})
			}
		}
	}
	return found
}

// sureHolder returns the holder that an object has whatever its class.
func (t *trial) sureHolder(o int32) (sure held, ok bool) {
	for i, k := range t.domains[o] {
		found := t.holders(o, k)
		if len(found) == 0 || i > 0 && found[0].holder != sure.holder {
			return sure, false
		}
		sure = found[0]
	}
	return sure, len(t.domains[o]) > 0
}

func (t *trial) findCycle() {
	walkedFrom := make([]int32, len(t.objects))
	for start := range t.all() {
		for o := start; walkedFrom[o] == 0; {
			walkedFrom[o] = start + 1
			h, ok := t.sureHolder(o)
			if !ok {
				break
			} else if o = h.whole; walkedFrom[o] == start+1 {
				t.clash(func() *diag.Diagnostic {
					d := diag.New(h.pos, "consistent/cycle", "%v is a part of itself", &t.objects[h.whole])
					return noted(d, h.up.opposite.pos, "%v is a composition", h.up.opposite)
				})
			}
		}
	}
}
