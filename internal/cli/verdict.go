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
	if len(e.Conflict) == 0 {
		return text
	}
	if text += e.Lead() + ":\n" + reasonsText(e.Conflict, s); len(e.Argument) > 0 {
		text += "Counting shows why:\n"
	}
	return text + sentencesText(e.Argument, "  ") + sentencesText(e.Advice(), "")
}

func undecidedText(e *modelsmith.UndecidedError, s style) string {
	const most = 5
	text, blockers := s.bold+printable(e.Message)+s.reset+"\n", e.Blockers
	if e.Attempts > 0 {
		blockers = blockers[:min(len(blockers), most)]
	}
	if e.Lead() != "" {
		text += e.Lead() + ":\n" + reasonsText(blockers, s)
	}
	return text + sentencesText(e.Advice(), "")
}

func sentencesText(sentences []string, indent string) string {
	var out strings.Builder
	for _, sentence := range sentences {
		out.WriteString(indent + printable(sentence) + "\n")
	}
	return out.String()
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
