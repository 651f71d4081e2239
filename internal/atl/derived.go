package atl

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// An Underived is a derived feature that a run has read as unset, for want of OCL to compute it.
type Underived struct {
	Pos     diag.Pos
	Feature *meta.Feature
}

// derived computes a feature by the metamodel's OCL, which stands in for Eclipse's generated code
// and delegates. It is false if there is no such OCL.
func (m *machine) derived(object value, f *meta.Feature) (value, bool) {
	index, o := object.ModelIndex(), object.Object()
	s := m.stores[index]
	derivation := s.of.spec.Derivation(f, s.Class(o))
	if derivation == nil {
		noted := &m.result.Underived
		if s.Len(o, f) == 0 && f.Opposite == nil && !slices.ContainsFunc(*noted, func(u Underived) bool { return u.Feature == f }) {
			*noted = append(*noted, Underived{m.module.locate(*m.at), f})
		}
		return value{}, false
	}
	if s.IsLoose() {
		m.crash(KindUnsupported, "%s cannot be derived in a model that holds an object of the wrong class", f)
	}
	if s.ocl == nil || s.ocl.Model().Meta != s.Meta {
		s.ocl = eval.NewEnv(s.of.spec)
	}
	s.ocl.SetModel(s.Model)
	s.ocl.Release()
	*s.ocl.Cell(derivation.Self) = eval.ObjectValue(o)
	v := s.ocl.Eval(derivation.Body)
	if m.spend(s.ocl.Spent()); s.ocl.Err() != nil {
		m.crash(KindUnsupported, "%s cannot be derived: %s", f, diag.From(s.ocl.Err())[0].Message)
	}
	if !f.Many() {
		return fromOCL(index, f, v), true
	}
	items := slices.DeleteFunc(slices.Clone(v.Items()), value.IsUndefined)
	for i, item := range items {
		items[i] = fromOCL(index, f, item)
	}
	return m.valid(m.env.CollectionOf(eval.Sequence, items)), true
}

// fromOCL takes invalid for undefined, as the derived features of Ecore do.
func fromOCL(index int, f *meta.Feature, v value) value {
	switch v.Kind() {
	case eval.Object:
		return eval.ObjectIn(index, v.Object())
	case eval.Enum:
		if int(v.Int()) < len(f.Data.Literals) {
			return eval.SymbolValue(enumTag, f.Data.Literals[v.Int()].Text)
		}
	case eval.Date:
		return eval.SymbolValue(uint64(meta.Date), v.Text())
	case eval.Int:
		return wrapped(v.Int())
	case eval.Bool, eval.Real, eval.String:
		return v
	}
	return value{}
}
