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

// click waits until the element is still and the mouse would hit it, and presses there.
func (p tab) click(selector, text string) {
	p.Helper()
	p.until(`(async e => {
		if (!e) return false;
		e.scrollIntoView({block: "nearest"});
		const box = e.getBoundingClientRect();
		await new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)));
		return JSON.stringify(box) == JSON.stringify(e.getBoundingClientRect()) && e.contains(document.elementFromPoint(...window.spot = [box.x + box.width / 2, box.y + box.height / 2]));
	})(%s)`, element(selector, text))
	var x, y float64
	_, err := fmt.Sscanf(p.value("spot"), "%g,%g", &x, &y)
	must(p, err)
	p.do(chromedp.MouseClickXY(x, y))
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
		{"search", "library", "file=library/library.ecore&tab=generate&models=3&size=8..10", searches},
		{"cancel", "library", "file=library/library.ecore&tab=generate&models=100000000&size=6", stopsSearches},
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
