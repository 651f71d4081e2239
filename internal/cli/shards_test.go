package cli

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/tooltest"
)

// A workshop is a folder in which a POSIX shell runs commands. $EX is the folder of the examples.
type workshop struct {
	*testing.T
	dir string
}

func newWorkshop(t *testing.T) workshop {
	t.Parallel()
	return workshop{t, t.TempDir()}
}

func (w workshop) command(script string) *exec.Cmd {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		w.Fatal(err)
	}
	cmd := exec.CommandContext(w.Context(), tooltest.Program(w, "sh"), "-c", script)
	cmd.Dir, cmd.Env = w.dir, append(os.Environ(), "EX="+examples, "GORACE=atexit_sleep_ms=0")
	return cmd
}

// run returns what a script prints, and its exit status.
func (w workshop) run(script string) (string, int) {
	cmd := w.command(script)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		w.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func (w workshop) succeed(script string) string {
	w.Helper()
	out, status := w.run(script)
	if status != 0 {
		w.Fatalf("%s: exit status %d\n%s", script, status, out)
	}
	return out
}

// tree returns the content of every file under a folder, and "/" for every folder, hidden or not.
func (w workshop) tree(dir string) map[string]string {
	files, root := map[string]string{}, os.DirFS(filepath.Join(w.dir, dir))
	_ = fs.WalkDir(root, ".", func(name string, e fs.DirEntry, err error) error { // a run may be changing it
		if data, _ := fs.ReadFile(root, name); err == nil && e.IsDir() {
			files[name] = "/"
		} else if err == nil {
			files[name] = string(data)
		}
		return nil
	})
	return files
}

const library = `"$EX/library/library.ecore" "$EX/library/library.ocl"`

// inShards has GNU parallel run three shards of a command at once.
func (w workshop) inShards(command string) string {
	tooltest.Program(w, "parallel")
	return `HOME=$PWD parallel -j 3 -I @ '` + command + `' ::: 1 2 3`
}

func TestShardsOfGenerateAddUp(t *testing.T) {
	w := newWorkshop(t)
	const generate = "modelsmith generate " + library + " -n 145 --size 5..9"
	w.succeed(generate + " -o whole")
	w.succeed(w.inShards(generate + " --shard @/3 -o shared"))
	w.succeed("mkdir gathered && " + w.inShards(generate+" --shard @/3 -o - | tar -xC gathered"))
	whole := w.tree("whole")
	if len(whole) != 145+2 || !maps.Equal(w.tree("shared"), whole) {
		t.Error("shards that share a folder differ from the single run")
	}
	if delete(whole, ".modelsmith-manifest"); !maps.Equal(w.tree("gathered"), whole) {
		t.Error("the archives of the shards differ from the single run")
	}
}

func TestShardsOfHuntAddUp(t *testing.T) {
	w := newWorkshop(t)
	const hunt = "modelsmith hunt " + library + " -n 20 "
	whole := w.succeed(hunt + `-- sh -c "cksum >> whole" && sort whole`)
	parts := w.succeed(w.inShards(hunt+`--shard @/3 -- sh -c "cksum >> part@"`) + " > log && sort part1 part2 part3")
	if sums := strings.Split(whole, "\n")[1:]; len(sums) != 20+1 || !slices.Equal(sums, strings.Split(parts, "\n")) {
		t.Errorf("the single run tried\n%s\nbut the shards\n%s", whole, parts)
	}
	// GNU parallel exits with the number of jobs that failed.
	if out, status := w.run(w.inShards(hunt + "--shard @/3 -o failures -- false")); status != 3 || len(w.tree("failures")) != 3+2 {
		t.Errorf("want a failure from each shard, but got status %d\n%s", status, out)
	}
}

func TestShardsOfMutateAddUp(t *testing.T) {
	w := newWorkshop(t)
	const mutate = `modelsmith mutate "$EX/catalogue/Library2Catalogue.atl" suite`
	w.succeed("modelsmith generate " + library + " -n 4 -o suite && mkdir parts")
	w.succeed(w.inShards(mutate + " --shard @/3 --json > parts/@.json"))
	for _, form := range []string{"", " --json"} {
		if whole, merged := w.succeed(mutate+form), w.succeed("modelsmith mutate --merge parts"+form); whole != merged {
			t.Errorf("the single run gives\n%s\nbut the shards\n%s", whole, merged)
		}
	}
}
