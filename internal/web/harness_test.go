package web_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/modelsmith-dev/modelsmith"
	"github.com/modelsmith-dev/modelsmith/internal/cli"
	"github.com/modelsmith-dev/modelsmith/internal/tooltest"
	"github.com/modelsmith-dev/modelsmith/internal/web"
)

// patience is for a busy machine under the race detector. No test waits that long unless it fails.
const patience = 60 * time.Second

var examples, _ = filepath.Abs("../../examples")

// TestMain puts modelsmith on the PATH, for the commands that the page shows.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"modelsmith": func() { os.Exit(cli.Main()) }})
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// workspace makes a folder with copies of some examples, and works in it. It has a parent of its own.
func workspace(tb testing.TB, folders ...string) {
	tb.Helper()
	dir := filepath.Join(tb.TempDir(), "served")
	must(tb, os.Mkdir(dir, 0o700))
	for _, name := range folders {
		must(tb, os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(examples, name))))
	}
	tb.Chdir(dir)
}

func read(tb testing.TB, path string) string {
	tb.Helper()
	data, err := os.ReadFile(path)
	must(tb, err)
	return string(data)
}

// save writes a file as careful editors do, by renaming another over it.
func save(tb testing.TB, path, text string) {
	tb.Helper()
	draft := filepath.Join(filepath.Dir(path), ".draft")
	must(tb, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(draft, []byte(text), 0o600), os.Rename(draft, path)))
}

// edited returns a file's text with pairs of old and new replaced.
func edited(tb testing.TB, path string, pairs ...string) string {
	tb.Helper()
	text := read(tb, path)
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(text, pairs[i]) {
			tb.Fatalf("%s lacks %q", path, pairs[i])
		}
		text = strings.ReplaceAll(text, pairs[i], pairs[i+1])
	}
	return text
}

// shell runs a command line as a user would, and returns its standard output whatever its verdict.
func shell(tb testing.TB, command string) string {
	tb.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(tb.Context(), tooltest.Program(tb, "sh"), "-c", command)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GORACE=atexit_sleep_ms=0"), &stderr
	out, err := cmd.Output()
	if code := cmd.ProcessState.ExitCode(); code != 0 && code != 1 {
		tb.Fatalf("%s: %v\n%s%s", command, err, out, &stderr)
	}
	return string(out)
}

// A bench is a workbench for the working folder. Since that is the process's, no two are at work at once.
type bench struct {
	testing.TB
	*web.Server
}

func serve(tb testing.TB) bench {
	tb.Helper()
	server, err := web.Listen(web.Options{})
	must(tb, err)
	server.AddFaults()
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- server.Serve(ctx) }()
	tb.Cleanup(func() {
		stop()
		must(tb, <-done)
	})
	return bench{tb, server}
}

func (b bench) do(request *http.Request) (*http.Response, string) {
	b.Helper()
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: patience}).Do(request)
	must(b, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(b, err)
	return response, string(body)
}

func (b bench) request(address string) *http.Request {
	request, err := http.NewRequestWithContext(b.Context(), http.MethodGet, address, nil)
	must(b, err)
	return request
}

// get returns the whole answer to an action, whose query is written with no escapes.
func (b bench) get(question string) string {
	b.Helper()
	action, plain, _ := strings.Cut(question, "?")
	query := url.Values{}
	for pair := range strings.FieldsFuncSeq(plain, func(r rune) bool { return r == '&' }) {
		key, value, _ := strings.Cut(pair, "=")
		query.Add(key, value)
	}
	_, body := b.do(b.request(b.URL() + "api/" + action + "?" + query.Encode()))
	return body
}

type answer struct {
	Command  string
	Result   json.RawMessage
	Revision int
	Errors   []modelsmith.Diagnostic
}

// ask folds the events of an answer into one.
func (b bench) ask(question string) (a answer) {
	b.Helper()
	for line := range strings.Lines(b.get(question)) {
		must(b, json.Unmarshal([]byte(line), &a))
	}
	return a
}

func decoded[T any](tb testing.TB, data []byte) (value T) {
	tb.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		tb.Fatalf("%v in %q", err, data)
	}
	return value
}

// eventually waits for a condition that nothing announces.
func eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	tick, late := time.Tick(10*time.Millisecond), time.After(patience)
	for !holds() {
		select {
		case <-tick:
		case <-late:
			tb.Fatal("it never came true that " + what)
		}
	}
}

// atWorkIn reports whether any goroutine of the process is in a package under internal.
func atWorkIn(name string) bool {
	stacks := make([]byte, 1<<20)
	return bytes.Contains(stacks[:runtime.Stack(stacks, true)], []byte("/internal/"+name))
}

func searching() bool { return atWorkIn("generate.") || atWorkIn("solve") }

const (
	library = "mm=library/library.ecore&ocl=library/library.ocl"
	town    = library + "&model=library/town.xmi"
	review  = "mm=staffing/reviewed.cd&ocl=staffing/reviewed.ocl&model=staffing/review.od"
)

// questions has one or more for each action.
var questions = []string{
	"outline?" + library,
	"source?file=library/library.ocl",
	"validate?" + library + "&model=library/overdue.xmi",
	"draw?" + library + "&figure=1",
	"draw?" + town + "&figure=1",
	"draw?mm=house/house.ecore&model=house/cottage.graphml&figure=1",
	"eval?" + town + "&expression=members->select(age < 18).name",
	"generate?" + library,
	"generate?" + library + "&download=",
	"find?" + library + "&count=Loan=2&figure=1",
	"coverage?" + town,
	"lint?" + library,
	"test?file=house/plans.mtest&figure=2",
	"test?file=staffing/staffing.mtest",
	"semantics?",
	"consistent?" + review + "&allow=odAttrs,subtypes&figure=1",
	"consistent?" + review + "&all=",
}
