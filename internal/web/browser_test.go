package web_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/modelsmith-dev/modelsmith/internal/tooltest"
)

// launch starts the one browser of all flows.
func launch(t *testing.T) context.Context {
	var path string
	var err error
	for _, name := range []string{"google-chrome", "chromium-browser", "chromium"} {
		if path == "" {
			path, err = exec.LookPath(name)
		}
	}
	if err != nil {
		tooltest.Missing(t, "Chromium", err)
	}
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(path), chromedp.WindowSize(1360, 900), chromedp.StartTimeout(patience), chromedp.Flag("no-sandbox", os.Getuid() == 0)}
	for flag := range strings.FieldsSeq("headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync") {
		options = append(options, chromedp.Flag(flag, true))
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	browser, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	must(t, chromedp.Do(browser))
	return browser
}

// A tab fails its test if its page throws, or breaks the content security policy.
type tab struct {
	*testing.T
	ctx   context.Context
	close func()
}

func openTab(browser context.Context, t *testing.T, address string) tab {
	ctx, cancel := chromedp.NewContext(browser)
	messages, heard := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for m, err := range messages {
			if err == nil && m.Source != "network" && (m.IsException() || m.Type == "error") {
				t.Errorf("%s:%d: %s", m.URL, m.Line+1, m.Text)
			}
		}
	}()
	p := tab{t, ctx, func() { cancel(); <-heard }}
	t.Cleanup(p.close)
	p.do(chromedp.Navigate(address))
	return p
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	must(p, chromedp.Do(ctx, steps...))
}

func (p tab) value(expression string) string {
	p.Helper()
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("(async () => String(await ("+expression+")))()", chromedp.EvalAwaitPromise))
	must(p, err)
	return text
}

func (p tab) until(format string, args ...any) {
	p.Helper()
	condition := fmt.Sprintf(format, args...)
	for tick, late := time.Tick(15*time.Millisecond), time.After(patience); p.value("!!await ("+condition+")") != "true"; {
		select {
		case <-tick:
		case <-late:
			p.Fatalf("it never came true that %s; the page reads:\n%s", condition, p.value("(document.querySelector('main') ?? document.body).innerText"))
		}
	}
}

func element(selector, text string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].find(e => e.textContent.includes(%q) && e.checkVisibility())", selector, text)
}

// sees waits for a visible element that has some text.
func (p tab) sees(selector, text string) {
	p.Helper()
	p.until("%s", element(selector, text))
}

// aim gives the middle of an element, and has the page ignore the next click if it lands on any other.
const aim = `((e, selector, text) => {
	if (!e) return false;
	e.scrollIntoView({block: "nearest"});
	const box = e.getBoundingClientRect();
	window.guard?.abort();
	window.guard = new AbortController();
	window.hit = false;
	addEventListener("click", event => {
		window.hit = event.target.closest(selector)?.textContent.includes(text) ?? false;
		if (!hit) event.preventDefault(), event.stopImmediatePropagation();
	}, {capture: true, once: true, signal: guard.signal});
	return window.spot = [box.x + box.width / 2, box.y + box.height / 2];
})(%s, %q, %q)`

// click presses the mouse on an element, and again if the page has moved or replaced it between aiming and pressing.
func (p tab) click(selector, text string) {
	p.Helper()
	eventually(p, "a click lands on "+selector+" "+text, func() bool {
		p.until(aim, element(selector, text), selector, text)
		var x, y float64
		_, err := fmt.Sscanf(p.value("spot"), "%g,%g", &x, &y)
		must(p, err)
		p.do(chromedp.MouseClickXY(x, y))
		return p.value("hit") == "true"
	})
}

func (p tab) press(keys string) {
	p.Helper()
	p.do(chromedp.KeyEvent(keys))
}

func (p tab) visit(hash string) {
	p.Helper()
	p.value(fmt.Sprintf("location.hash = %q", hash))
}

func TestInABrowser(t *testing.T) {
	browser := launch(t)
	for _, flow := range []struct {
		name     string
		examples string
		hash     string
		run      func(tab)
	}{
		{"files", "library", "", followsFiles},
		{"diagrams", "library", "file=library/library.ecore", exploresDiagrams},
		{"keyboard", "library", "", worksByKeys},
		{"console", "library", "file=library/town.xmi&tab=console", evaluates},
		{"slow", "library", "file=library/town.xmi", recoversFromASlowInvariant},
		{"search", "library", "file=library/library.ecore&tab=generate&models=3&size=8..10", searches},
		{"cancel", "library", "file=library/library.ecore&tab=generate&models=100000000&size=6", stopsSearches},
		{"early", "philosophers", "file=philosophers/dining.mtest", showsTestsAsTheyEnd},
		{"tests", "", "", drawsTests},
		{"consistency", "staffing", "file=staffing/review.od", switchesSemantics},
		{"markup", "library", "", keepsTextAsText},
	} {
		t.Run(flow.name, func(t *testing.T) {
			workspace(t, strings.Fields(flow.examples)...)
			flow.run(openTab(browser, t, serve(t).URL()+"#"+flow.hash))
		})
	}
	t.Run("reports", func(t *testing.T) {
		workspace(t, "library", "catalogue", "elevator")
		opensReports(openTab(browser, t, "about:blank"))
	})
}

func TestTheModulesAreWellTyped(t *testing.T) {
	if out, err := exec.CommandContext(t.Context(), tooltest.Program(t, "tsc"), "-p", "page").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
