package web_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/web/folder"
)

type status struct{ Path, State, Summary string }

func (b bench) statuses() map[string]status {
	all := map[string]status{}
	for line := range strings.Lines(b.get("statuses")) {
		s := decoded[struct{ Status status }](b, []byte(line)).Status
		all[s.Path] = s
	}
	return all
}

// folder waits until the files are as a condition wants them.
func (b bench) folder(wanted func(files map[string]folder.File) bool) {
	for version := 0; ; {
		state, files := decoded[folder.State](b, b.ask(fmt.Sprint("folder?after=", version)).Result), map[string]folder.File{}
		for _, f := range state.Files {
			files[f.Path] = *f
		}
		if version = state.Version; wanted(files) {
			return
		}
	}
}

// saved saves a file, and waits until the server has seen that.
func (b bench) saved(path, text string) {
	var before int
	b.folder(func(files map[string]folder.File) bool { before = files[path].Revision; return true })
	save(b, path, text)
	b.folder(func(files map[string]folder.File) bool { return files[path].Revision > before })
}

func TestFilesFindTheirMetamodels(t *testing.T) {
	workspace(t, "library", "house", "staffing")
	save(t, "house/stray.library", "\ufeff"+read(t, "library/town.xmi"))
	save(t, "rules/imported.ocl", "import '../house/house.ecore'\ncontext Room inv: true")
	save(t, "library/variant.ocl", "package library context Book inv: pages > 5 endpackage")
	save(t, "pom.xml", `<project xmlns="urn:other"/>`)
	save(t, "library/town.xmi~", read(t, "library/town.xmi"))
	serve(t).folder(func(files map[string]folder.File) bool {
		for path, want := range map[string]string{
			"house/stray.library":        "model library/library.ecore false",
			"house/cottage.graphml":      "model house/house.ecore false",
			"staffing/review.od":         "diagram staffing/reviewed.cd false",
			"staffing/reviewed.ocl":      "constraints staffing/reviewed.cd false",
			"rules/imported.ocl":         "constraints house/house.ecore false",
			"library/variant.ocl":        "constraints library/library.ecore true",
			"house/house.legend.graphml": "  false", "pom.xml": "  false", "library/town.xmi~": "  false",
		} {
			if f := files[path]; fmt.Sprintf("%s %s %v", f.Kind, f.Metamodel, f.Optional) != want {
				t.Errorf("%s is %+v, want %s", path, f, want)
			}
		}
		return true
	})
}

func TestVerdictsFollowTheFiles(t *testing.T) {
	workspace(t, "library")
	b := serve(t)
	expect := func(want map[string]string) {
		t.Helper()
		got := b.statuses()
		for path, state := range want {
			if got[path].State != state {
				t.Errorf("%s is %+v, want %s", path, got[path], state)
			}
		}
	}
	expect(map[string]string{"library/town.xmi": "ok", "library/overdue.xmi": "error"})
	ocl := read(t, "library/library.ocl")
	b.saved("library/library.ocl", edited(t, "library/library.ocl", "age >= 6", "age >= 60"))
	expect(map[string]string{"library/town.xmi": "error", "library/library.ocl": "ok"})
	b.saved("library/library.ocl", "context Book inv: pagez > 0")
	expect(map[string]string{"library/town.xmi": "blocked", "library/library.ecore": "blocked", "library/library.ocl": "error"})
	b.saved("library/library.ocl", ocl)
	b.saved("new/deep/copy.xmi", read(t, "library/town.xmi"))
	expect(map[string]string{"library/town.xmi": "ok", "new/deep/copy.xmi": "ok"})
	must(t, os.RemoveAll("new"))
	b.folder(func(files map[string]folder.File) bool { return files["new/deep/copy.xmi"].Path == "" })
}

func TestAFileIsFollowedBehindALinkToItsFolder(t *testing.T) {
	workspace(t, "library")
	if err := os.Symlink("library", "door"); err != nil {
		t.Skip("this test needs symbolic links:", err)
	}
	save(t, "tests/town.mtest", `metamodel "../door/library.ecore" constraints "../door/library.ocl" model town { from "../door/town.xmi" }`)
	b := serve(t)
	before := b.statuses()["tests/town.mtest"]
	b.saved("library/library.ocl", edited(t, "library/library.ocl", "age >= 6", "age >= 60"))
	if after := b.statuses()["tests/town.mtest"]; before.State != "ok" || after.State != "error" {
		t.Errorf("it was %+v and is %+v", before, after)
	}
}

func TestAResultIsKeptUntilItsOwnFilesChange(t *testing.T) {
	workspace(t, "library")
	b, question := serve(t), "eval?"+town+"&expression=name"
	first := b.ask(question)
	b.saved("library/overdue.xmi", read(t, "library/town.xmi"))
	if again := b.ask(question); again.Revision != first.Revision {
		t.Error("a change to another file made it work again")
	}
	// Neither the size nor the time of this save tells it from the file before.
	old, err := os.Stat("library/town.xmi")
	must(t, err)
	save(t, ".next", edited(t, "library/town.xmi", "Town library", "City library"))
	must(t, os.Chtimes(".next", old.ModTime(), old.ModTime()))
	must(t, os.Rename(".next", "library/town.xmi"))
	eventually(t, "the answer is the new name", func() bool { return strings.Contains(b.get(question), "City") })
}
