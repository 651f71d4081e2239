package repair

import (
	"regexp/syntax"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/solve/count"
)

func (r *Repairer) text(e *core.Expr) (string, bool) {
	if v := r.env.Eval(e); v.Kind() == eval.String {
		return v.Text(), true
	}
	return "", false
}

// makeTextMatch edits towards making a test on a string true. It is false if e is no such test.
func (r *Repairer) makeTextMatch(e *core.Expr) bool {
	if e.Op != core.Library || len(e.Args) != 2 {
		return false
	}
	text, _ := r.text(e.Args[0])
	operand, ok := r.text(e.Args[1])
	switch {
	case !ok:
		return false
	case e.Name == "startsWith":
		text = operand + text
	case e.Name == "endsWith":
		text += operand
	case e.Name == "equalsIgnoreCase":
		text = operand
	case e.Name == "matches":
		pattern, err := syntax.Parse(operand, syntax.Perl)
		if err != nil {
			return false
		}
		text = meta.SampleMatch(pattern, r.Below, 2+r.Below(12))
	default:
		return false
	}
	r.assign(e.Args[0], eval.StringValue(text))
	return true
}

// assignText edits towards giving an operation on strings a value. It is false if it cannot.
func (r *Repairer) assignText(e *core.Expr, want string) bool {
	if e.Op != core.Library || len(e.Args) == 0 {
		return false
	}
	edited := e.Args[0]
	text, ok := r.text(edited)
	switch e.Name {
	case "concat":
		var other *core.Expr
		var left bool
		edited, other, left = r.sides(e)
		if rest, _ := r.text(other); left {
			want = strings.TrimSuffix(want, rest)
		} else {
			want = strings.TrimPrefix(want, rest)
		}
	case "substring", "at":
		from, to, runes := r.env.Eval(e.Args[1]), r.env.Eval(e.Args[len(e.Args)-1]), []rune(text)
		if !ok || from.Kind() != eval.Int || to.Kind() != eval.Int || from.Int() < 1 || from.Int() > to.Int()+1 || to.Int() > int64(len(runes)) {
			return false
		}
		want = string(runes[:from.Int()-1]) + want + string(runes[to.Int():])
	case "toUpperCase", "toUpper", "toLowerCase", "toLower", "trim":
	default:
		return false
	}
	r.assign(edited, eval.StringValue(want))
	return true
}

// assignPosition makes the text that e looks for occur once, at that position, or at 0 not at all.
func (r *Repairer) assignPosition(e *core.Expr, position int) {
	text, _ := r.text(e.Args[0])
	sought, ok := r.text(e.Args[1])
	if !ok || sought == "" {
		r.shake(e)
		return
	}
	if text = strings.ReplaceAll(text, sought, ""); position > 0 {
		runes := []rune(text)
		for len(runes) < position {
			runes = append(runes, 'a'+rune(r.Below(26)))
		}
		text = string(runes[:position-1]) + sought + string(runes[position-1:])
	}
	r.assign(e.Args[0], eval.StringValue(text))
}

func (r *Repairer) assignLength(e *core.Expr, length int) {
	if e = r.follow(e); e == nil {
		return
	}
	if e.Op == core.Get && e.Feature.Data.Kind == meta.String {
		if o := r.object(e.Args[0]); o != model.None && r.slot(o, e.Feature) != nil {
			s := r.slot(o, e.Feature)
			r.put(o, s, r.builder.Text(s, count.Range{Min: length, Max: length}))
			return
		}
	}
	r.shake(e)
}
