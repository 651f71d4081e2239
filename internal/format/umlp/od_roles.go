package umlp

import (
	"cmp"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// A linkForm is all that decides which slots a link shows. Like its roles, those are given by the
// side whose objects they hold.
type linkForm struct {
	association string
	direction
	roles, types [2]string
}

// A reading is one way to lay an association along a link.
type reading struct {
	feature   *meta.Feature
	types     [2]*meta.Class
	roles     [2]string
	navigable [2]bool
}

func (r *resolver) readings() (all []reading) {
	var mirrored []reading
	for _, f := range r.mm.Features {
		if f.Target == nil || !f.Drawn().Navigable {
			continue
		}
		forth := reading{f, [2]*meta.Class{f.Owner, f.Target}, [2]string{defaultRole(f.Owner.Name), f.Drawn().Name}, [2]bool{WayBack(f) != "", true}}
		if f.Opposite != nil {
			forth.roles[0] = f.Opposite.Drawn().Name
		}
		if all = append(all, forth); !forth.navigable[0] {
			mirrored = append(mirrored, reading{f, [2]*meta.Class{f.Target, f.Owner}, [2]string{forth.roles[1], forth.roles[0]}, [2]bool{true, false}})
		}
	}
	return append(all, mirrored...)
}

// rolesOf returns the slots that a link shows, with "" for a side that it does not show. What the
// link leaves out comes from the association that its name, its other role or a default role picks.
func (r *resolver) rolesOf(l linkForm, pos diag.Pos) (shown [2]string) {
	points := [2]bool{l.left, l.right}
	plain := !l.left && !l.right
	var best []reading
	if plain || l.left && l.roles[0] == "" || l.right && l.roles[1] == "" {
		best = r.bestReadings(l)
	}
	for _, reading := range best {
		if first := best[0].feature; reading.feature == first.Opposite {
			continue // the mirror image of an association of a class with itself
		}
		for side, role := range reading.roles {
			if role = cmp.Or(l.roles[side], role); !points[side] && (!plain || !reading.navigable[side]) {
				continue
			} else if shown[side] != "" && shown[side] != role {
				r.errors.Add(pos, "od/ambiguous", "this link needs a role: it could be of %v or of %v", best[0].feature, reading.feature)
				return shown
			}
			shown[side] = role
		}
		if reading.types[0] == reading.types[1] {
			break
		}
	}
	if best != nil {
		return shown
	}
	if foreign := [2]bool{r.isForeign(l.types[0]), r.isForeign(l.types[1])}; plain && foreign[0] != foreign[1] {
		points = [2]bool{foreign[1], foreign[0]}
	} else if plain {
		points = [2]bool{l.roles[0] != "", l.roles[1] != "" || l.roles[0] == ""}
	}
	for side := range shown {
		shown[side] = only(points[side], cmp.Or(l.roles[side], defaultRole(cmp.Or(simpleName(l.types[side]), untyped))))
	}
	return shown
}

func (r *resolver) isForeign(typeName string) bool { return typeName != "" && r.Class(typeName) == nil }

func (r *resolver) bestReadings(l linkForm) (best []reading) {
	most := 0
	for _, reading := range r.readings() {
		if rank := r.rank(l, reading); rank > most {
			best, most = append(best[:0], reading), rank
		} else if rank == most && rank > 0 {
			best = append(best, reading)
		}
	}
	return best
}

// rank says how well a reading suits a link, or is 0 if it does not.
func (r *resolver) rank(l linkForm, g reading) int {
	points := [2]bool{l.left, l.right}
	plain := !l.left && !l.right
	picked, exact := false, 0
	for side, end := range g.types {
		shows := g.navigable[side] && (plain || points[side])
		switch written := l.roles[side]; {
		case written == g.roles[side], written == "" && shows && l.roles[1-side] == "" && g.roles[side] == defaultRole(end.Name):
			picked = true
		case written == "":
			picked = picked || shows && l.association == g.roles[side]
		case g.navigable[side] || g.feature.Member != nil:
			return 0
		}
		if class := r.Class(l.types[side]); class != nil && class.Is(end) {
			exact++
		} else if l.types[side] != "" && (class == nil || !slices.ContainsFunc(class.Concrete, func(c *meta.Class) bool { return c.Is(end) })) {
			return 0
		}
	}
	rank := 1 + exact
	switch {
	case !plain && !(l.left && g.navigable[0]) && !(l.right && g.navigable[1]):
		return 0
	case l.association != "" && g.feature.Drawn().Association == l.association:
		rank += 16
	case !picked:
		return 0
	case l.association != "" && slices.Contains(g.roles[:], l.association):
		rank += 8
	}
	if l.left && l.right && g.navigable[0] && g.navigable[1] {
		rank += 4
	}
	return rank
}
