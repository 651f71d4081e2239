package web

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
)

// pictureBudget is the most bytes of pictures in one report.
const pictureBudget = 4 << 20

// A Heading says what a report is of.
type Heading struct {
	Title   string `json:"title"`
	Subject string `json:"subject"`
	Command string `json:"command"`
	Summary string `json:"-"`                // the verdict as text, for where scripts do not run
	Caveat  string `json:"caveat,omitempty"` // such as the constraints that were left out
}

// HTML returns the document as one file that needs no other. The same document gives the same bytes.
func (d *Document) HTML(h Heading) ([]byte, error) {
	data, err := json.Marshal(struct { // it escapes < and >, so that no text can end the element
		Heading
		View     string            `json:"view"`
		Document event             `json:"document"`
		Figures  []json.RawMessage `json:"figures"`
	}{h, d.view, event{Result: d.body}.withExcerpts(), d.drawWithinBudget()})
	if err != nil {
		return nil, err
	}
	script, style := bundle("report.js", map[string]bool{}), asset("base.css")+asset("views.css")
	policy := lockdown + "img-src data:; script-src " + digest(script) + "; style-src " + digest(style)
	var file xmlfile.Markup
	file.Put(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="%">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:image/svg+xml;base64,%">
<title>%: %</title>
`, policy, base64.StdEncoding.EncodeToString([]byte(asset("icon.svg"))), h.Title, h.Subject)
	file = append(file, "<style>"+style+"</style>\n"...)
	file.Put("<noscript><main class=\"report\"><h1>%: %</h1><pre>%</pre><p>The details need scripts, which are switched off here. Save this file and open it.</p></main></noscript>\n", h.Title, h.Subject, h.Summary)
	return append(file, `<script type="application/json" id="data">`+string(data)+"</script>\n"+`<script type="module">`+script+"</script>\n"...), nil
}

// drawWithinBudget draws those first that matter most, and stops drawing when the budget is spent.
func (d *Document) drawWithinBudget() []json.RawMessage {
	drawn, left := make([]json.RawMessage, len(d.figures)), pictureBudget
	order := make([]int, len(d.figures))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return d.figures[a].rank - d.figures[b].rank })
	for _, i := range order {
		if left > 0 {
			drawn[i], _ = json.Marshal(d.figures[i].event(context.Background()).withExcerpts()) // it is plain data
			left -= len(drawn[i])
		}
	}
	return drawn
}

// asset has the line ends that a browser hashes, however the file was checked out.
func asset(name string) string {
	data, _ := page.ReadFile("page/" + name) // a test opens each report
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// bundle joins a module and those that it imports into one. For that, each import is one line and renames
// nothing, and no two modules declare the same name.
func bundle(name string, done map[string]bool) string {
	if done[name] {
		return ""
	}
	done[name] = true
	var imported, own strings.Builder
	for line := range strings.Lines(asset(name)) {
		if _, from, ok := strings.Cut(line, ` from "./`); ok && strings.HasPrefix(line, "import ") {
			imported.WriteString(bundle(strings.TrimSuffix(from, "\";\n"), done))
		} else {
			own.WriteString(line)
		}
	}
	return imported.String() + own.String()
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
