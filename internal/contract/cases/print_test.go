package cases

import (
	"fmt"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
)

// describe returns a line for each case: its name, the size of its state and its action.
func describe(s *Suite) string {
	var out strings.Builder
	for _, c := range s.Cases {
		names := sketch.Names(c.Before, nil)
		spell := func(values ...Value) string {
			var all []string
			for _, value := range values {
				if len(value) == 0 {
					all = append(all, "null")
				}
				for _, v := range value {
					text := eval.Printer{Model: c.Before, Name: func(_ *model.Model, o model.Object) string { return names[o] }}.Print(v)
					if len(v.Text()) > 20 {
						text = fmt.Sprint(len(v.Text()), " letters")
					}
					all = append(all, text)
				}
			}
			return strings.Join(all, ", ")
		}
		edit := func(e Edit) string {
			return fmt.Sprintf("%s.%v %s(%s)", names[e.Object], e.Verb, e.Feature.Name, spell(e.Value))
		}
		fmt.Fprintf(&out, "%v: %s: %d: ", c.Class, c.Name, c.Before.Size())
		switch {
		case c.Edit != nil:
			out.WriteString(edit(*c.Edit))
		case c.Call == nil:
			fmt.Fprintf(&out, "%d new", c.After.Size()-c.Before.Size())
		default:
			fmt.Fprintf(&out, "%s(%s)", names[c.Call.Receiver], spell(c.Call.Args...))
			for i := 0; c.Call.Stub != nil && i < len(c.Call.Stub.Edits); i++ {
				out.WriteString(" does " + edit(c.Call.Stub.Edits[i]))
			}
		}
		if c.HasResult {
			out.WriteString(" = " + spell(c.Result))
		}
		out.WriteString("\n")
	}
	for _, m := range s.Missing {
		fmt.Fprintf(&out, "missing: %s: %s\n", m.What, m.Why)
	}
	return out.String()
}
