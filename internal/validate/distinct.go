package validate

import (
	"encoding/binary"
	"fmt"
	"strings"
	"unsafe"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

const duplicate = "validate/duplicate"

// identities holds the memory with which values, keys and IDs are told apart.
type identities struct {
	ids   textSet  // of the whole model
	local textSet  // of one list
	marks []uint32 // by object: the last list that it was seen in
	list  uint32
}

// A textSet maps texts to objects, and allocates nothing once it has been as large before.
type textSet struct {
	holders map[string]model.Object
	texts   []byte
}

// reset drops a map that is far larger than needed, since clearing takes the time of its peak.
func (s *textSet) reset(expected int) {
	const small = 64
	if s.holders == nil || len(s.holders) > small*(expected+small) {
		s.holders = map[string]model.Object{}
	}
	clear(s.holders)
	s.texts = s.texts[:0]
}

// claim takes the text that has been appended since start, and returns who had it first, or None.
func (s *textSet) claim(start int, holder model.Object) model.Object {
	text := unsafe.String(unsafe.SliceData(s.texts[start:]), len(s.texts)-start)
	first := s.holders[text]
	if first == model.None {
		s.holders[text] = holder
	}
	return first
}

func (s *structure) forgetIDs() {
	if len(s.ids.texts) > 0 {
		s.ids.reset(s.model.Size())
	}
}

// appendIdentity appends bytes that are the same only for equal values.
func (s *structure) appendIdentity(dst []byte, f *meta.Feature, value meta.Cell) []byte {
	if f.Data == nil || !f.Data.Kind.IsText() {
		return binary.LittleEndian.AppendUint64(dst, uint64(value))
	}
	text := s.model.Text(value)
	return append(binary.AppendUvarint(dst, uint64(len(text))), text...)
}

func (s *structure) checkUnique(o model.Object, f *meta.Feature, values []meta.Cell) {
	i := s.repeatedIn(f, values)
	if i < 0 {
		return
	}
	s.fail(duplicate, o, f, model.None, func() string {
		if f.Data != nil {
			return fmt.Sprintf("has %s twice in %s, which is unique", meta.Quote(s.model.Spell(f.Data, values[i])), f.Name)
		}
		return fmt.Sprintf("has %s twice in %s, which is unique", Name(s.model, model.Object(values[i])), f.Name)
	})
}

// repeatedIn returns the place of a value that came before, or -1.
func (s *structure) repeatedIn(f *meta.Feature, values []meta.Cell) int {
	if f.Data != nil {
		s.local.reset(len(values))
		for i, value := range values {
			start := len(s.local.texts)
			s.local.texts = s.appendIdentity(s.local.texts, f, value)
			if s.local.claim(start, 1) != model.None {
				return i
			}
		}
		return -1
	}
	if s.list++; s.list == 0 || len(s.marks) < int(s.model.End()) {
		s.marks, s.list = make([]uint32, 2*int(s.model.End())), 1
	}
	for i, target := range values {
		if s.marks[target] == s.list {
			return i
		}
		s.marks[target] = s.list
	}
	return -1
}

func (s *structure) checkKeys(o model.Object, r *rule, values []meta.Cell) {
	m := s.model
	s.local.reset(len(values))
	for _, value := range values {
		target, start := model.Object(value), len(s.local.texts)
		for _, key := range r.keys {
			if m.Class(target).Is(key.Owner) {
				s.local.texts = s.appendKey(s.local.texts, target, key)
			}
		}
		if first := s.local.claim(start, target); first != model.None && first != target {
			s.fail("validate/duplicate-key", target, r.feature, first, func() string {
				names := make([]string, len(r.keys))
				for i, key := range r.keys {
					names[i] = key.Name
				}
				return fmt.Sprintf("has the same %s as another in the %s of %s", strings.Join(names, " and "), r.feature.Name, Name(m, o))
			})
		}
	}
}

func (s *structure) appendKey(dst []byte, o model.Object, key *meta.Feature) []byte {
	values := s.model.Values(o, key)
	if len(values) == 0 && key.HasDefault {
		return s.appendIdentity(append(dst, 1), key, key.Default)
	}
	dst = binary.AppendUvarint(dst, uint64(len(values)))
	for _, value := range values {
		dst = s.appendIdentity(dst, key, value)
	}
	return dst
}

// checkID follows EMF: IDs are compared as files spell them, across classes, and one that equals its
// default counts as unset.
func (s *structure) checkID(o model.Object, f *meta.Feature) {
	m, values := s.model, s.model.Values(o, f)
	if len(values) != 1 || f.Data.Kind == meta.Enum && int(values[0]) >= len(f.Data.Literals) || s.isDefault(f, values[0]) {
		return
	}
	document := 0
	if s.report != nil && s.report.scope.Document != nil {
		document = s.report.scope.Document(o)
	}
	start := len(s.ids.texts)
	if start == 0 {
		s.ids.reset(m.Size())
	}
	s.ids.texts = binary.AppendUvarint(s.ids.texts, uint64(document))
	if f.Data.Kind.IsText() {
		id := m.Text(values[0])
		s.ids.texts = append(s.ids.texts, id...)
		if strings.HasPrefix(id, "/") {
			s.fail("validate/bad-id", o, f, model.None, func() string {
				return fmt.Sprintf("has the ID %s, which EMF would take for a path", meta.Quote(id))
			})
		}
	} else {
		s.ids.texts = f.Data.Append(s.ids.texts, values[0])
	}
	if first := s.ids.claim(start, o); first != model.None {
		s.fail("validate/duplicate-id", o, f, first, func() string {
			return fmt.Sprintf("has the ID %s, which another object has too", meta.Quote(m.Spell(f.Data, values[0])))
		})
	}
}

func (s *structure) isDefault(f *meta.Feature, value meta.Cell) bool {
	if !f.HasDefault || f.Unsettable {
		return false
	}
	return value == f.Default || f.Data.Kind.IsText() && s.model.Text(value) == s.model.Text(f.Default)
}
