package validate

import (
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// Name returns what a reader would call an object: `State "open"`, or for one with no name or ID,
// its number in the file and a named container: `Transition #7 in Machine "door"`.
func Name(m *model.Model, o model.Object) string {
	const furthest = 8
	if label := labelOf(m, o); label != "" {
		return m.Class(o).Name + " " + label
	}
	name := m.Class(o).Name + " #" + strconv.Itoa(int(o))
	for range furthest {
		if o = m.Container(o); o == model.None {
			break
		}
		if label := labelOf(m, o); label != "" {
			return name + " in " + m.Class(o).Name + " " + label
		}
	}
	return name
}

func labelOf(m *model.Model, o model.Object) string {
	label, best := "", 0
	for _, f := range m.Class(o).Features {
		if rank := labelRank(f); rank > best && m.Len(o, f) > 0 {
			if text := m.Spell(f.Data, m.Values(o, f)[0]); text != "" {
				label, best = meta.Quote(text), rank
			}
		}
	}
	return label
}

// labelRank says how well a feature's value would name its object.
func labelRank(f *meta.Feature) int {
	if f.Data == nil || f.Many() {
		return 0
	}
	switch name := strings.ToLower(f.Name); {
	case name == "name":
		return 4
	case f.IsID:
		return 3
	case name == "id" || name == "title" || name == "label" || name == "key":
		return 2
	case strings.HasSuffix(name, "name") && f.Data.Kind == meta.String:
		return 1
	}
	return 0
}
