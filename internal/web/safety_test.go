package web_test

import (
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/web"
)

func TestItListensOnLoopbackBehindARandomToken(t *testing.T) {
	workspace(t)
	first, err := url.Parse(serve(t).URL())
	must(t, err)
	second, err := url.Parse(serve(t).URL())
	must(t, err)
	if !netip.MustParseAddrPort(first.Host).Addr().IsLoopback() {
		t.Errorf("it listens on %s", first.Host)
	}
	if len(first.Path) < 26 || first.Path == second.Path {
		t.Errorf("the tokens are %s and %s", first.Path, second.Path)
	}
}

func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	workspace(t, "library")
	b := serve(t)
	own, err := url.Parse(b.URL())
	must(t, err)
	origin, action := "http://"+own.Host, own.Path+"api/source?file=library/library.ocl"
	for _, c := range []struct {
		path, header, value string
		want                int
	}{
		{action, "", "", http.StatusOK},
		{action, "Origin", origin, http.StatusOK},
		{action, "Host", "localhost:" + own.Port(), http.StatusOK},
		{own.Path, "Sec-Fetch-Site", "cross-site", http.StatusOK},
		{strings.TrimSuffix(own.Path, "/"), "", "", http.StatusOK},
		{"/", "", "", http.StatusForbidden},
		{"/api/source?file=library/library.ocl", "", "", http.StatusForbidden},
		{"/x" + action[2:] + "x", "Host", "localhost", http.StatusForbidden},
		{own.Path[:len(own.Path)-2] + "/app.js", "", "", http.StatusForbidden},
		{action, "Host", "rebound.invalid:" + own.Port(), http.StatusForbidden},
		{action, "Origin", "http://elsewhere.invalid", http.StatusForbidden},
		{action, "Origin", "http://127.0.0.1:1", http.StatusForbidden},
		{action, "Origin", "null", http.StatusForbidden},
		{action, "Sec-Fetch-Site", "same-site", http.StatusForbidden},
		{action, "Method", http.MethodPost, http.StatusMethodNotAllowed},
		{own.Path + "library/library.ocl", "", "", http.StatusNotFound},
		{own.Path + "../server.go", "", "", http.StatusNotFound},
	} {
		request := b.request(origin + c.path)
		switch c.header {
		case "":
		case "Host":
			request.Host = c.value
		case "Method":
			request.Method = c.value
		default:
			request.Header.Set(c.header, c.value)
		}
		response, body := b.do(request)
		if response.StatusCode != c.want || c.want != http.StatusOK && (strings.Contains(body, "inv ") || strings.Contains(body, own.Path)) {
			t.Errorf("%v: got %s, %.80q", c, response.Status, body)
		}
		if policy := response.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none';") || strings.Contains(policy, "unsafe") {
			t.Errorf("%v: the policy is %q", c, policy)
		}
	}
}

// outsiders puts files that hold the word Secret beside the served folder, and inside it every way to name them.
func outsiders(t *testing.T) {
	const header = `<ecore:EPackage xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" name="%[1]s" nsURI="urn:%[1]s">%s</ecore:EPackage>`
	parent, err := filepath.Abs("..")
	must(t, err)
	extending := func(name, uri string) string {
		return fmt.Sprintf(header, name, `<eClassifiers xsi:type="ecore:EClass" name="A" eSuperTypes="`+uri+`#//Base"/>`)
	}
	for path, text := range map[string]string{
		"../far/far.ecore": fmt.Sprintf(header, "far", `<eClassifiers xsi:type="ecore:EClass" name="Base">`+
			`<eStructuralFeatures xsi:type="ecore:EReference" name="Secret" eType="#//Base"/></eClassifiers>`),
		"../far/far.ocl":        "context Secret inv: true",
		"../far/far.cd":         "classdiagram far { class Base { int Secret; } Secret }",
		"../far/far.xmi":        edited(t, "library/town.xmi", `name="Ames"`, `name="Secret"`),
		"../far/far.graphml":    "<graphml Secret>",
		"../far/far.lint":       "enable Secret",
		"../far/far.config":     "Secret",
		"../far/far.rules":      "Secret",
		"../far/SecretName.xmi": "",
		"relative.ecore":        extending("relative", "../far/far.ecore"),
		"absolute.ecore":        extending("absolute", "file:"+filepath.ToSlash(parent)+"/far/far.ecore"),
		"platform.ecore":        extending("platform", "platform:/resource/far/far.ecore"),
		"beside.ecore":          extending("beside", "urn:far"),
		"imports.ocl":           "import '../far/far.ocl'",
		"imports.cd":            "import door.far.*; classdiagram imports { class A extends Base; }",
		"href.xmi":              edited(t, "library/town.xmi", `pages="180" authors="ames"/>`, `pages="180"><authors href="../far/far.xmi#ames"/></items>`),
		"located.xmi":           `<far:Base xmlns:far="urn:far" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="urn:far ../far/far.ecore" Secre="x"/>`,
		"metamodel.mtest":       `metamodel "../far/far.ecore" model m { b : Base { ref Secre = b } }`,
		"from.mtest":            `metamodel "library/library.ecore" model m { from "../far/SecreName.xmi" }`,
		"legend.mtest":          `metamodel "house/house.ecore" legend "../far/far.graphml" model m { from "house/cottage.graphml" }`,
		"path.mtest":            `metamodel "beside.ecore" path "../far" model m { b : A { ref Secre = b } }`,
		"language.mtest":        `language "../far/far.rules"`,
		"far.rules":             `metamodel "library/library.ecore" constraints "../far/far.ocl"`,
		"far.atl":               "-- @path Far=../far/far.ecore\nmodule far; create OUT : Far from IN : Far; rule R { from s : Far!Base to t : Far!Base (Secre <- s) }",
	} {
		save(t, path, text)
	}
	for name := range strings.FieldsSeq("house.legend.graphml examples.mtest units.mtest properties.mtest") {
		must(t, os.Remove("house/"+name))
	}
	for link, target := range map[string]string{
		"door": "../far", "linked.ecore": "../far/far.ecore", "linked.ocl": filepath.Join(parent, "far/far.ocl"), "linked.xmi": "door/far.xmi",
		"library/modelsmith.lint": "../../far/far.lint", "house/house.legend.graphml": "../../far/far.graphml",
	} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip("this test needs symbolic links:", err)
		}
	}
}

// Each question is put twice. Its answer has the secret if the parent folder is served, and so the test can fail.
func TestItReadsOnlyInsideItsFolder(t *testing.T) {
	workspace(t, "library", "house", "staffing")
	outsiders(t)
	asked := []string{
		"source?file=@linked.ocl", "draw?mm=@../far/far.ecore&figure=1", "draw?mm=@door/far.ecore&figure=1", "draw?mm=@linked.ecore&figure=1",
		"draw?mm=@relative.ecore&figure=1", "draw?mm=@absolute.ecore&figure=1", "draw?mm=@platform.ecore&figure=1", "draw?mm=@beside.ecore&figure=1",
		"validate?mm=@imports.cd", "validate?mm=@library/library.ecore&ocl=@imports.ocl", "validate?mm=@library/library.ecore&ocl=@linked.ocl",
		"draw?mm=@library/library.ecore&model=@href.xmi&figure=1", "draw?mm=@library/library.ecore&model=@linked.xmi&figure=1",
		"validate?mm=@relative.ecore&model=@located.xmi", "find?mm=@library/library.ecore&from=@../far/far.xmi",
		"validate?mm=@house/house.ecore&model=@house/cottage.graphml", "lint?mm=@library/library.ecore",
		"consistent?mm=@staffing/first.cd&model=@staffing/start.od&semantics=@../far/far.config",
		"test?file=@metamodel.mtest", "test?file=@from.mtest", "test?file=@legend.mtest", "test?file=@path.mtest", "test?file=@language.mtest",
	}
	put := func(t *testing.T, prefix string, leaks bool) {
		b := serve(t)
		for _, question := range asked {
			if body := b.get(strings.ReplaceAll(question, "@", prefix)); strings.Contains(body, "Secret") != leaks {
				t.Errorf("%s gives %.600s", question, body)
			}
		}
	}
	t.Run("confined", func(t *testing.T) {
		put(t, "", false)
		b := serve(t)
		if all := b.get("folder") + b.get("statuses"); strings.Contains(all, "Secret") || !strings.Contains(all, "outside the folder") {
			t.Errorf("the folder is shown as %s", all)
		}
	})
	t.Run("from above", func(t *testing.T) {
		t.Chdir("..")
		put(t, "served/", true)
	})
}

func TestOtherFilesAreNotShown(t *testing.T) {
	workspace(t)
	save(t, "password.txt", "Secret")
	save(t, ".hidden/x.ocl", "Secret")
	b := serve(t)
	if all := b.get("source?file=password.txt") + b.get("source?file=.hidden/x.ocl"); strings.Contains(all, "Secret") {
		t.Error(all)
	}
}

func snapshot(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			files[path] = fmt.Sprint(info.Size(), info.ModTime())
		}
		return err
	}))
	return files
}

func TestItWritesNothing(t *testing.T) {
	workspace(t, "library", "house", "staffing")
	parent, err := filepath.Abs("..")
	must(t, err)
	for _, variable := range []string{"HOME", "TMPDIR", "XDG_CACHE_HOME"} {
		t.Setenv(variable, parent)
	}
	before, b := snapshot(t, parent), serve(t)
	for _, action := range web.Actions() {
		if !slices.ContainsFunc(questions, func(q string) bool { return strings.HasPrefix(q, action+"?") }) {
			t.Errorf("no question asks for %s", action)
		}
	}
	for _, question := range questions {
		if body := b.get(question); body == "" || strings.Contains(body, `"errors":[`) {
			t.Errorf("%s gives %.300s", question, body)
		}
	}
	if after := snapshot(t, parent); !maps.Equal(before, after) {
		t.Errorf("the files were %v and are %v", before, after)
	}
}

// Package floors shows that only hunt runs programs, and that only it and output write. This shows that the
// workbench asks for neither.
func TestItRunsNoProgram(t *testing.T) {
	forbidden := regexp.MustCompile(`internal/(hunt|output)"|"os/exec"|\.(Hunt|Replay|Export)\w*\(|\.Write(File|Suite|Pictures|JUnit|SARIFFile|Mutants|Found|Minimal)\(`)
	here, _ := filepath.Glob("*.go")
	below, _ := filepath.Glob("folder/*.go")
	for _, file := range append(here, below...) {
		if found := forbidden.FindString(read(t, file)); found != "" && !strings.HasSuffix(file, "_test.go") {
			t.Errorf("%s has %s", file, found)
		}
	}
	if len(here) == 0 || !forbidden.MatchString(read(t, "../cli/hunt.go")) {
		t.Error("the search would not find a call that runs a program")
	}
}

func TestItOutlivesPanicsAndBadFiles(t *testing.T) {
	workspace(t, "library")
	for extension := range strings.FieldsSeq("ecore uml cd ocl xmi graphml od mtest rules atl") {
		save(t, "bad/empty."+extension, "")
		save(t, "bad/binary."+extension, "\xff\xfe<\x00?\x00\x01\x02{{{'")
	}
	b := serve(t)
	for _, question := range []string{"panic", "bad-figure?figure=1", "bad-figure?figure=1"} {
		if errs := b.ask(question).Errors; len(errs) != 1 || errs[0].Code != "internal" {
			t.Errorf("%s gives %v", question, errs)
		}
	}
	for _, question := range []string{
		"draw?", "draw?" + library + "&figure=9", "draw?" + library + "&around=Nothing&figure=1", "generate?" + library + "&size=x",
		"generate?" + library + "&models=0", "find?" + library + "&seed=-1", "consistent?" + town + "&allow=objects", "test?", "folder?after=x",
	} {
		if errs := b.ask(question).Errors; len(errs) == 0 || errs[0].Code == "internal" {
			t.Errorf("%s gives %v", question, errs)
		}
	}
	states := b.statuses()
	if states["bad/binary.ecore"].State != "error" || states["bad/binary.mtest"].State != "error" || states["library/town.xmi"].State != "ok" {
		t.Errorf("got %v", states)
	}
}
