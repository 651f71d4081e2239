package atl

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
)

// A loss is a way in which an output may lack what the module's author meant it to hold.
type loss uint8

const (
	unmatchedSource loss = iota
	unresolvedSource
	otherOutput
	surplusValues
	controlCharacters
	underived
)

// A warning counts the losses of one kind at one place. Most runs are only compared, so it is worded on demand.
type warning struct {
	loss    loss
	at      *diag.Pos
	feature *meta.Feature
	first   Source // of the objects that were left out
	count   int
}

func (m *machine) warn(w warning) {
	all := &m.result.warnings
	i := slices.IndexFunc(*all, func(earlier warning) bool { return earlier.at == m.at && earlier.loss == w.loss })
	if i < 0 {
		w.at = m.at
		i, *all = len(*all), append(*all, w)
	}
	(*all)[i].count++
}

// leaveOut drops a reference to another model, as Eclipse does by default.
func (m *machine) leaveOut(v value) {
	w := warning{loss: otherOutput, first: m.source(v)}
	if m.isSource(v) {
		if w.loss = unmatchedSource; m.linkOf(v).rule != nil {
			w.loss = unresolvedSource
		}
	}
	m.warn(w)
}

// Warnings says where a run that did not crash has dropped values, or has read one that it could not compute.
func (r *Result) Warnings() (all diag.List) {
	for _, w := range r.warnings {
		switch pos := r.module.locate(*w.at); w.loss {
		case unmatchedSource:
			all.Add(pos, "atl/left-out", "this binding leaves out %s that no rule matches, such as %s", diag.Count(w.count, "source object"), w.first)
		case unresolvedSource:
			all.Add(pos, "atl/left-out", "this leaves out %s, such as %s: only a binding puts its image in place of a source, so use resolveTemp",
				diag.Count(w.count, "source object"), w.first)
		case otherOutput:
			all.Add(pos, "atl/left-out", "this leaves out %s of an output, such as %s: a model cannot refer to another", diag.Count(w.count, "object"), w.first)
		case surplusValues:
			all.Add(pos, "atl/first-only", "%s holds one value, so it takes only the first of a collection (%s)", w.feature, diag.Count(w.count, "time"))
		case controlCharacters:
			all.Add(pos, "atl/control-character", "XMI cannot hold the control characters in %s of %s, and has U+FFFD for them", diag.Count(w.count, "value"), w.feature)
		case underived:
			all.Add(pos, "atl/underived", "%s reads as unset: it is derived, but by no OCL, and the model holds no value for it", w.feature)
		}
	}
	return all
}
