package ground

import (
	"math"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
	"github.com/modelsmith-dev/modelsmith/internal/solve/ground/logic"
)

// A text is encoded as a number and a length, and equals another if both agree. Number 0 is the empty
// text, and each known text has one too. There are numbers enough for all texts of a model to
// differ, and there are more texts of any length than that, so the encoding is exact.
type texts struct {
	known    []string
	numbers  map[string]int
	highest  int64 // number that a variable can have
	measured bool  // some condition asks for a length; otherwise all lengths are 0
}

func newTexts() texts { return texts{known: []string{""}, numbers: map[string]int{"": 0}} }

func (t *texts) intern(text string) int {
	n, ok := t.numbers[text]
	if !ok {
		text = strings.Clone(text)
		n, t.known = len(t.known), append(t.known, text)
		t.numbers[text] = n
	}
	return n
}

func (t *texts) lengthOf(text string) int64 {
	if !t.measured {
		return 0
	}
	return int64(utf8.RuneCountInString(text))
}

func (t *texts) text(text string) *value {
	return &value{kind: textKind, word: logic.Constant(int64(t.intern(text))), length: logic.Constant(t.lengthOf(text))}
}

// numberTexts numbers the texts of the defaults and of the models given, and leaves room for new ones.
func (e *encoder) numberTexts() {
	room := len(e.objects)
	if e.Scene != nil {
		room += len(e.Scene.Variables) * (listRoom + e.Scene.Room)
	}
	for _, f := range e.Spec.Meta.Features {
		if f.Data == nil || f.Data.Kind != meta.String || !e.matters(f) {
			continue
		}
		if f.HasDefault {
			e.intern(e.Spec.Meta.Constant(f.Default))
		}
		e.internValues(e.seed, f)
		e.internValues(e.Like, f)
		longest := 1
		for _, c := range e.Alive {
			if f.Many() && c.Is(f.Owner) {
				longest = max(longest, e.Slot(c.ID, f).Min+listRoom)
			}
		}
		room += 2 * longest * len(e.objects)
	}
	e.highest = 1<<bits.Len(uint(len(e.known)+room)) - 1
}

func (t *texts) internValues(m *model.Model, f *meta.Feature) {
	if m == nil {
		return
	}
	for _, c := range f.Owner.Concrete {
		for _, o := range m.Extent(c) {
			for _, cell := range m.Values(o, f) {
				t.intern(m.Text(cell))
			}
		}
	}
}

func (e *encoder) anyText(lengths count.Range) (v *value, modest lit) {
	if e.highest == 0 {
		e.numberTexts()
	}
	v = &value{kind: textKind, word: e.Integer(0, e.highest), length: logic.Constant(0)}
	if !e.measured {
		return v, always
	}
	least := int64(max(lengths.Min, 0))
	v.length = e.Integer(least, min(int64(lengths.Max), math.MaxInt32))
	e.Require(e.Xor(e.Equal(v.word, logic.Constant(0)), e.Equal(v.length, logic.Constant(0))).Not())
	tooLong := e.Less(logic.Constant(longestText), v.length)
	e.Require(e.strict.Not(), tooLong.Not())
	return v, e.Within(v.length, 0, least+modestLength)
}

// A speller gives each number and length of an answer its own text.
type speller struct {
	*texts
	spelled map[[2]int64]string
	next    map[int64]int // by length
}

func (s *speller) spell(number, length int64) string {
	if number < int64(len(s.known)) && s.lengthOf(s.known[number]) == length {
		return s.known[number]
	}
	key := [2]int64{number, length}
	if !s.measured {
		length = 4
	}
	length = min(length, longestText)
	for s.spelled[key] == "" {
		s.next[length]++
		if text := nthText(s.next[length]-1, int(length)); s.numbers[text] == 0 {
			s.spelled[key] = text
		}
	}
	return s.spelled[key]
}

// nthText counts in small letters. If they run out, the first character becomes an ideograph.
func nthText(n, length int) string {
	const letters, firstIdeograph = 26, 0x4E00
	text := make([]rune, length)
	for i := length - 1; i > 0; i-- {
		text[i], n = 'a'+rune(n%letters), n/letters
	}
	if text[0] = 'a' + rune(n); n >= letters {
		text[0] = firstIdeograph + rune(n)
	}
	return string(text)
}
