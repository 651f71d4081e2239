package web_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func followsFiles(p tab) {
	p.sees(".troubles", "childHasGuardian")
	p.sees(".exhibit:has(img)", "8 classes")
	p.click(".troubles a.place", "overdue.xmi:16")
	p.sees(".line.target + .remark", "guardian is null")
	save(p, "library/overdue.xmi", read(p, "library/town.xmi"))
	p.sees(".verdict", "valid, 11 objects")
	p.until("!document.querySelector('.remark')")

	p.visit("file=later/copy.xmi")
	p.sees(".empty", "not in the folder")
	save(p, "later/copy.xmi", read(p, "library/town.xmi"))
	p.sees(".tree a[aria-current]", "copy.xmi")
	p.sees(".node", "Robin")
	save(p, "library/library.ocl", "context Book inv: pagez > 0")
	p.sees(".failure", "did you mean pages?")
	p.click(".companions .chip", "library.ocl")
	p.sees(".equivalent", "draw library/library.ecore later/copy.xmi -o copy.svg")
	p.sees(".inspector", "It is valid")
}

const shot = "document.querySelector('.canvas > svg')?.style.transform"

func exploresDiagrams(p tab) {
	p.click(".node[data-name=Book]", "")
	p.sees(".inspector", "Book::hasPages")
	p.sees(".equivalent", "modelsmith draw library/library.ecore library/library.ocl -o library.svg")
	fitted := p.value(shot)
	p.do(chromedp.DragAndDropXY(400, 400, 460, 430))
	p.until("%s != %q", shot, fitted)
	panned := p.value(shot)
	p.click("[aria-label='Zoom in']", "")
	p.until("%s.split('scale')[1] != %q", shot, strings.Split(panned, "scale")[1])
	zoomed := p.value(shot)
	save(p, "library/library.ecore", edited(p, "library/library.ecore", `"keywords"`, `"keyterms"`))
	p.sees(".inspector", "keyterms")
	p.until("%s == %q", shot, zoomed)

	p.click(".tree a", "overdue.xmi")
	p.click(".node.violating", "Kit")
	p.sees(".inspector .problem", "guardian <> null is false")
	p.do(chromedp.Reload())
	p.sees(".inspector .slots", "'m2'")
	p.click(".inspector .button", "Show only what is near")
	p.sees(".equivalent", "--around member2 --depth 1")
	p.until("document.querySelectorAll('.node').length == 3")
}

func worksByKeys(p tab) {
	p.sees(".pulse", "Watching")
	p.press("/town" + kb.Enter)
	p.sees(".node", "Robin")
	tabTo := func(selector string) {
		p.Helper()
		for presses := 0; p.value("document.activeElement.matches('"+selector+"')") != "true"; presses++ {
			if p.press(kb.Tab); presses > 30 {
				p.Fatalf("Tab does not reach %s", selector)
			}
		}
	}
	tabTo(".canvas")
	p.press(kb.ArrowDown)
	p.sees(".inspector h2", "library1")
	p.press(kb.ArrowDown)
	p.until("document.querySelector('.inspector h2').textContent != 'library1'")
	fitted := p.value(shot)
	p.press("+")
	p.until("%s != %q", shot, fitted)
	p.press("0" + kb.Escape)
	p.until("%s == %q", shot, fitted)
	p.sees(".inspector", "It is valid")

	p.do(chromedp.EmulateViewport(390, 800))
	p.until("!document.querySelector('.sidebar').checkVisibility() && document.querySelector('.content').scrollWidth <= 390")
	p.press("/" + kb.ArrowDown + kb.Enter)
	p.sees("h1", "library.ecore")
	tabTo(`[data-key="tab find"]`)
	p.press(kb.Enter)
	p.sees(".banner", "Found a model")
	p.until("document.activeElement.textContent == 'Find'")
}

// endless takes all the work that an evaluation is allowed, which is seconds.
const endless = "Sequence{1..1000}->forAll(a, b, c | (a + b + c).toString().toUpperCase().size() > 0)"

func evaluates(p tab) {
	p.sees(".log .chip", "allInstances")
	p.click("textarea", "")
	p.press("memb" + kb.Tab + ".age" + kb.Enter)
	p.sees(".output", "Sequence{41, 12}")
	p.sees(".equivalent", "modelsmith eval members.age library/library.ecore")
	p.press(kb.ArrowUp + "s" + kb.Enter)
	p.sees(".output .problem", "did you mean age?")
	save(p, "library/town.xmi", edited(p, "library/town.xmi", `age="41"`, `age="42"`))
	p.sees(".output", "Sequence{42, 12}")
	p.do(chromedp.Reload())
	p.sees(".output", "Sequence{42, 12}")

	p.visit("file=library/town.xmi&tab=console&e=name&e=" + url.QueryEscape(endless))
	eventually(p, "it evaluates", func() bool { return atWorkIn("ocl/eval") })
	p.sees(".output", "Town library")
	p.click(".entry:last-child .button", "Cancel")
	p.sees(".output", "Cancelled")
	eventually(p, "cancelling stops it", func() bool { return !atWorkIn("ocl/eval") })
}

func recoversFromASlowInvariant(p tab) {
	ocl := read(p, "library/library.ocl")
	p.sees(".inspector", "It is valid")
	save(p, "library/library.ocl", "context Library"+strings.Repeat(" inv: "+endless, 20))
	p.sees(".working", "Cancel")
	save(p, "library/library.ocl", "context Library inv vast: Sequence{1..100000000}->asSet()->size() > 0")
	p.sees(".verdict .warning", "1 invariant undecided")
	p.sees(".inspector .banner.warning", "1 invariant undecided")
	eventually(p, "the invariants that are gone are checked no more", func() bool { return !atWorkIn("ocl/eval") })
	save(p, "library/library.ocl", ocl)
	p.sees(".verdict", "valid, 11 objects")
}

func showsTestsAsTheyEnd(p tab) {
	const header = `language "philosophers.rules"`
	save(p, "philosophers/dining.mtest", header+` property Table { on "five.xmi" always { t : Table } }`)
	p.sees(".verdict", "1 of 1 test passed")
	p.click(".tabs a", "Source")
	save(p, "philosophers/dining.mtest", header+`
		property NoTable { on "five.xmi" never { t : Table } }
		property Long { on 10000 generated models bounds strictly 12 Philosopher, no Grip, strictly 1 Table always { t : Table } }`)
	p.until("!document.querySelector('.verdict').textContent") // that pass was of another text
	for _, hidden := range []bool{true, false} {
		p.value(fmt.Sprintf(`Object.defineProperty(document, "hidden", {value: %v, configurable: true}).dispatchEvent(new Event("visibilitychange"))`, hidden))
		eventually(p, "files are checked only while the tab is in sight", func() bool { return atWorkIn("suite.") != hidden })
	}
	p.click(".tabs a", "Tests")
	p.sees(".preview .problem", "NoTable")
	p.sees(".working", "0 of 1 passed")
	p.click(".working button", "Cancel")
	p.sees(".empty", "Cancelled")
	p.sees(".pulse", "Watching")
	eventually(p, "the check in the background stops too", func() bool { return !atWorkIn("suite.") })
}

func searches(p tab) {
	p.sees(".stats", "3 models")
	p.sees(".chart tr:has(.meter)", "Multiplicities")
	p.sees(".missed summary", "Multiplicities")
	p.sees(".equivalent", "--models 3 --size 8..10 -o suite")
	p.until("fetch(document.querySelector('[data-key=download]').href).then(r => r.text()).then(tar => tar.includes('model-0003.xmi'))")
	p.click(".exhibit:has(img)", "model-0002.xmi")
	p.sees("dialog .node", "Library")
	p.press(kb.Escape)

	p.click(".tabs a", "Find")
	p.sees(".banner", "Found a model of 2 objects")
	p.sees(".node", "Shelf")
	p.click("[name=size]", "")
	p.press("3" + kb.Tab + kb.Tab + "members->exists(age < 6)" + kb.Enter)
	p.sees(".conflict .excerpt", "inv plausibleAge")
	p.click(".conflict a.place", "library.ocl")
	p.sees(".line.target", "plausibleAge")

	p.visit("file=library/library.ecore&tab=coverage")
	p.sees(".stats", "2 models")
	p.visit("file=library/library.ecore&tab=lint&style=yes")
	p.sees(".problems", "N03")
}

func stopsSearches(p tab) {
	idle := func() bool { return !searching() }
	p.sees(".progress", " of 100,000,000")
	p.click(".progress button", "Cancel")
	p.sees(".empty", "Cancelled")
	eventually(p, "cancelling stops the search", idle)

	p.press(kb.Enter) // the focus has gone to the button that starts it again
	eventually(p, "it starts again", searching)
	save(p, "library/overdue.xmi", read(p, "library/town.xmi"))
	p.until("!document.querySelector('.tree .badge.error')") // the page is alive meanwhile
	p.click(".tabs a", "Diagram")
	p.sees(".node", "Shelf")
	eventually(p, "leaving the view stops the search", idle)

	p.value("history.back()")
	eventually(p, "it starts again", searching)
	p.close()
	eventually(p, "closing the tab stops the search", idle)
}

func drawsTests(p tab) {
	p.sees(".empty", "nothing to show yet")
	for name := range strings.FieldsSeq("house/house.ecore house/house.ocl house/house.legend.graphml " +
		"elevator/elevator.ecore elevator/elevator.ocl elevator/elevator.legend.graphml elevator/elevator.rules elevator/three-floors.xmi") {
		save(p, filepath.Base(name), read(p, filepath.Join(examples, name)))
	}
	save(p, "plans.mtest", `metamodel "house.ecore" constraints "house.ocl" induced constraints
		bounds strictly 1 House, at most 3 Room, at most 3 Door
		positive example some_house {}
		negative example no_house {}`)
	save(p, "lift.mtest", lift)
	p.click(".tree a", "plans.mtest")
	p.sees(".detail header", "no_house")
	p.sees(".detail .node[data-class=Bathroom]:has(rect[fill='#D3E9F8'])", "") // the legend's colour, in a floor plan
	p.sees(".detail .command", "--run '^no_house$'")

	p.click(".tree a", "lift.mtest")
	p.sees(".told", "Start")
	p.sees(".phase[aria-current=step]", "Event")
	p.sees(".node[data-name=lift]:has(image)", "")
	p.until("decodeURIComponent(document.querySelector('.phase img')?.src).includes('<image')")
	p.value("window.first = document.querySelector('.canvas svg').innerHTML")
	p.click("[aria-label='Next step']", "")
	p.sees(".told", "Step 1")
	p.until("document.querySelector('.canvas svg').innerHTML != first && document.querySelector('.node.marked')")
	p.click("[aria-label='Last step']", "")
	p.sees(".phase[aria-current=step]:has(.is-ok)", "Assert")
	p.do(chromedp.Reload())
	p.sees(".phase[aria-current=step]", "Assert")
}

const lift = `language "elevator.rules"
scenario Called {
  on "three-floors.xmi"
  event { up : UpButton { pressed = true  requests = f : Floor { nr = 1 } } }
  assert { e : Elevator { currentfloor = f : Floor { nr = 1 } } } within 100 steps
}`

func switchesSemantics(p tab) {
	p.sees(".banner", "Inconsistent under strict")
	p.sees(".problems", "dana shows no name")
	p.sees("[data-key=ObjectsOD][aria-disabled=true]", "objects implies links")
	p.click("[data-key=ObjectsOD]", "")
	p.click("[data-key=TypesOD]", "")
	p.sees("[data-key=ClassesCD][aria-disabled=true]", "not both classes and types")
	p.sees(".equivalent", "--allow types")
	p.click("[data-key=AttributesOD]", "")
	p.sees("[data-key=ObjectTypingOD]", "makes it consistent")
	p.do(chromedp.Focus(chromedp.CSS("[data-key=ObjectTypingOD]")))
	p.press(" ")
	p.sees(".banner", "Consistent under strict + odAttrs, types, subtypes")
	p.sees(".node", "retyped from Employee")
	p.click(".presets .chip", "testing")
	p.sees("[data-key=EmptyOMCD][aria-checked=true]", "")
	p.click(".banner .button", "allow odAttrs and subtypes")
	p.sees(".banner", "Consistent under")
}

// If either became markup, the page would have an element named injected.
const (
	markup        = `</script></text></title><injected a="'"/><!--`
	escapedMarkup = `&lt;/script>&lt;/text>&lt;/title>&lt;injected a=&quot;'&quot;/>&lt;!--`
	markupFile    = `library/<injected>"&.xmi`
)

func saveMarkup(p tab) {
	save(p, markupFile, edited(p, "library/overdue.xmi", `name="Kit"`, `name="`+escapedMarkup+`"`, `name="Ames"`, `name="left&#x202e;right"`))
}

func (p tab) hasNoMarkup() {
	p.Helper()
	if p.value("document.querySelector('injected, parsererror')") != "null" {
		p.Errorf("text became markup at %s", p.value("location"))
	}
}

func keepsTextAsText(p tab) {
	saveMarkup(p)
	p.sees(".troubles", "<injected>")
	p.hasNoMarkup()
	p.click(".tree a", "<injected>")
	p.click(".node.violating", "</script></text>")
	p.sees(".inspector .slots", "</title><injected")
	p.until("document.querySelector('.zoomer a').download == '_injected_.svg'")
	p.hasNoMarkup()
	p.click(".tabs a", "Console")
	p.click("textarea", "")
	p.press("members.name" + kb.Enter)
	p.sees(".output", markup[:33])
	p.hasNoMarkup()
	p.click(".tabs a", "Source")
	p.sees(".remark", "<injected")
	p.hasNoMarkup()
	save(p, "turned.ocl", "-- left\u202eright")
	p.click(".tree a", "turned.ocl")
	p.sees(".source", `left\u202eright`)
}

func opensReports(p tab) {
	saveMarkup(p)
	save(p, "elevator/lift.mtest", lift)
	open := func(command string) {
		p.Helper()
		path := filepath.Join(p.TempDir(), "report.html") // with no other file beside it
		shell(p, "modelsmith "+command+" --html report.html")
		must(p, os.Rename("report.html", path))
		p.do(chromedp.Navigate("file://" + filepath.ToSlash(path)))
		p.sees(".command", "--html report.html")
	}
	const spec = "library/library.ecore library/library.ocl "
	open("test elevator/lift.mtest")
	p.click("[aria-label='Last step']", "")
	p.sees(".phase[aria-current=step]", "Assert")
	p.sees(".node[data-name=lift]:has(image)", "")
	open("generate " + spec + "-n 2 --size 8 -o suite")
	p.sees(".exhibit:has(img)", "model-0002.xmi")
	open("generate " + spec + "--where 'members->exists(age < 6)' --size 3 -o none")
	p.sees(".conflict", "inv plausibleAge")
	open("coverage " + spec + "'" + markupFile + "'")
	p.click(".exhibit", "<injected>")
	p.sees("dialog .node", "</script></text>")
	p.hasNoMarkup()
	open("lint " + spec + "--disable solver --enable naming")
	p.sees(".problems", "N03")
	p.sees(".node.marked", "Book")
	open("mutate catalogue/Library2Catalogue.atl library/town.xmi --operators semantic")
	p.click(".line.warning + .remark summary", "survived")
	p.sees(".diff del", "")
	p.until("performance.getEntriesByType('resource').length == 0")
}
