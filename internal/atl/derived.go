package atl

import (
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// derived computes a feature by the metamodel's OCL, which stands in for Eclipse's generated code
// and delegates. It is false if there is no such OCL.
func (m *machine) derived(object value, f *meta.Feature) (value, bool) {
	index, o := object.ModelIndex(), object.Object()
	s := m.stores[index]
	derivation := s.of.spec.Derivation(f, s.Class(o))
	if derivation == nil {
		if s.Len(o, f) == 0 && f.Opposite == nil {
			m.warn(warning{loss: underived, feature: f})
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
	case eval.Real:
		return eval.DoubleValue(v.Real())
	case eval.Bool, eval.String:
		return v
	}
	return value{}
}
