package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/modelsmith-dev/modelsmith"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

// printJSON prints the one document of a run with --json.
func (a *app) printJSON(document any) error {
	a.printedJSON = true
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// printError prints the diagnostics of an error to standard error.
func (a *app) printError(err error) { a.printDiagnostics(modelsmith.Diagnostics(err)) }

func (a *app) printDiagnostics(all []modelsmith.Diagnostic) {
	const most = 50
	for _, d := range all[:min(most, len(all))] {
		fmt.Fprint(a.stderr, render(d, styleFor(a.stderr)))
	}
	if len(all) > most {
		fmt.Fprintf(a.stderr, "and %s; --json lists them all\n", plural(len(all)-most, "more message"))
	}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// A style holds the escapes that colour text. The zero style has none.
type style struct{ bold, red, faint, reset string }

func styleFor(w io.Writer) style {
	if os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" || !showsEscapes(w) {
		return style{}
	}
	return style{bold: "\x1b[1m", red: "\x1b[31m", faint: "\x1b[2m", reset: "\x1b[0m"}
}

// render gives a diagnostic as text, with its source line and its notes.
func render(d modelsmith.Diagnostic, s style) string {
	var out strings.Builder
	message := strings.ReplaceAll(strings.TrimSpace(d.Message), "\n", "\n  ")
	fmt.Fprintf(&out, "%s%s:%s %s", s.bold, printable(cmp.Or(d.Position.String(), "modelsmith")), s.reset, printableLines(message))
	if d.Line > 0 {
		fmt.Fprintf(&out, " %s[%s]%s", s.faint, d.Code, s.reset)
	}
	out.WriteString("\n" + excerpt(d.Position, s))
	for _, note := range d.Notes {
		if out.WriteString("  "); note.Position.Line > 0 {
			out.WriteString(printable(note.Position.String()) + ": ")
		}
		out.WriteString(printable(note.Message) + "\n" + excerpt(note.Position, s))
	}
	return out.String()
}

func excerpt(p modelsmith.Position, s style) string {
	before, marked, after := printable(p.Before), printable(p.Marked), printable(p.After)
	if before+marked+after == "" {
		return ""
	}
	caret := "^" + strings.Repeat("~", max(0, utf8.RuneCountInString(marked)-1))
	return fmt.Sprintf("    %s%s%s\n    %*s%s%s%s\n", before, marked, after, utf8.RuneCountInString(before), "", s.red, caret, s.reset)
}

// printable keeps users' text from steering the terminal, by spelling out its control characters.
func printable(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			out.WriteByte(' ')
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n")
}

// plural returns "1 class" or "2 classes".
func plural(n int, noun string) string { return diag.Count(n, noun) }

// leftOut returns the line that says which OCL the flags kept out of a result, or "".
func (f *specFlags) leftOut(skipped []string) string {
	switch {
	case f.noOCL:
		return "OCL was left out (--no-ocl)\n"
	case len(skipped) > 0:
		return "left out (--skip): " + printable(strings.Join(skipped, ", ")) + "\n"
	}
	return ""
}
