package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/modelsmith-dev/modelsmith"
)

// tellVerdict prints a "none" or an "undecided" as the result that it is, and returns the error that
// ends the command with its status. Any other error it returns as it is.
func (a *app) tellVerdict(err error, footer string) error {
	var status int
	var text string
	var document any
	if none, ok := errors.AsType[*modelsmith.NoModelError](err); ok {
		status, text = exitNo, noModelText(none, styleFor(a.stdout))
		document = struct {
			Verdict string `json:"verdict"`
			*modelsmith.NoModelError
		}{"none", none}
	} else if open, ok := errors.AsType[*modelsmith.UndecidedError](err); ok {
		status, text = exitUndecided, undecidedText(open, styleFor(a.stdout))
		document = struct {
			Verdict string `json:"verdict"`
			*modelsmith.UndecidedError
		}{"undecided", open}
	} else {
		return err
	}
	return cmp.Or(a.printResult(document, text+footer), exit(status, nil))
}

// printResult prints the document if JSON was asked for, and else the text.
func (a *app) printResult(document any, text string) error {
	if a.json {
		return a.printJSON(document)
	}
	_, err := io.WriteString(a.stdout, text)
	return err
}

func noModelText(e *modelsmith.NoModelError, s style) string {
	text := s.bold + printable(e.Message) + s.reset + "\n"
	switch len(e.Conflict) {
	case 0:
		return text
	case 1:
		text += "This rules it out:\n" + reasonsText(e.Conflict, s)
	default:
		text += "These cannot all hold:\n" + reasonsText(e.Conflict, s)
	}
	if len(e.Argument) > 0 {
		text += "Counting shows why:\n"
	}
	for _, sentence := range e.Argument {
		text += "  " + printable(sentence) + "\n"
	}
	switch {
	case e.AnyBounds:
		return text + "This holds for every size and count, so changing those cannot help.\n"
	case e.AnySize:
		text += "This is proved for these bounds only, whatever the --size.\n"
	default:
		text += "This is proved for these bounds only.\n"
	}
	switch sizes := e.NearestSizes; len(sizes) {
	case 1:
		text += fmt.Sprintf("The nearest possible size is %d.\n", sizes[0])
	case 2:
		text += fmt.Sprintf("The nearest possible sizes are %d and %d.\n", sizes[0], sizes[1])
	}
	for _, r := range e.Remedies {
		text += remedyText(r)
	}
	return text
}

func remedyText(r modelsmith.Remedy) string {
	verb, outcome := "Lowering", "gives a model"
	if r.Raise {
		verb = "Raising"
	}
	if !r.Verified {
		outcome = "satisfies the counting; no model was built to confirm it"
	}
	if r.Size > 0 {
		outcome = fmt.Sprintf("with --size %d %s", r.Size, outcome)
	}
	return fmt.Sprintf("%s %s to %d %s.\n", verb, printable(r.Bound), r.To, outcome)
}

func undecidedText(e *modelsmith.UndecidedError, s style) string {
	const most = 5
	text := s.bold + printable(e.Message) + s.reset + "\n"
	switch {
	case e.Attempts > 0:
		text += fmt.Sprintf("What blocked most of the %s:\n", plural(e.Attempts, "attempt")) + reasonsText(e.Blockers[:min(len(e.Blockers), most)], s)
	case len(e.Blockers) > 0:
		return text + "What stands in the way:\n" + reasonsText(e.Blockers, s)
	}
	if e.TimedOut {
		return text + "Try a longer --timeout, or a smaller --size.\n"
	}
	return text + "Try another --size or more --attempts, or leave an invariant out with --skip.\n"
}

func reasonsText(reasons []modelsmith.Reason, s style) string {
	var out strings.Builder
	for _, r := range reasons {
		if out.WriteString("  "); r.Position.Line > 0 {
			out.WriteString(printable(r.Position.String()) + ": ")
		}
		if out.WriteString(printable(cmp.Or(r.Sentence, r.Text))); r.Attempts > 0 {
			fmt.Fprintf(&out, " (%s)", plural(r.Attempts, "attempt"))
		}
		if out.WriteString("\n"); r.Invariant != "" {
			out.WriteString(excerpt(r.Position, s))
		}
	}
	return out.String()
}
