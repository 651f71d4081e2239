package output

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cespare/xxhash/v2"
	"pgregory.net/rapid"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

type files = map[string]string

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func start(dir string, opts FolderOptions, content files) (Sink, error) {
	sink, err := Folder(dir, opts)
	if err != nil {
		return nil, err
	}
	for name, text := range content { // in no order, on purpose
		if err := sink.Put(name, []byte(text)); err != nil {
			sink.Abort()
			return nil, err
		}
	}
	return sink, nil
}

func run(dir string, opts FolderOptions, content files) error {
	sink, err := start(dir, opts, content)
	if err != nil {
		return err
	}
	defer sink.Abort()
	return sink.Commit()
}

// tree returns everything under dir but manifests, with "/" as the content of a folder.
func tree(t failer, dir string) files {
	t.Helper()
	found := files{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, e fs.DirEntry, err error) error {
		switch {
		case err != nil || path == "." || e.Name() == manifestName:
		case e.IsDir():
			found[path] = "/"
		default:
			found[path] = read(t, filepath.Join(dir, path))
		}
		return err
	}))
	return found
}

func read(t failer, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func write(t failer, path, text string) {
	t.Helper()
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

func wantTree(t failer, dir string, want files) {
	t.Helper()
	if got := tree(t, dir); !maps.Equal(got, want) {
		t.Fatalf("the folder holds %v, want %v", got, want)
	}
}

func wantCode(t failer, err error, code string, words ...string) {
	t.Helper()
	if d, ok := errors.AsType[*diag.Diagnostic](err); !ok || d.Code != code {
		t.Fatalf("got error %v, want %s", err, code)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Fatalf("%q does not mention %q", err, word)
		}
	}
}

func symlink(t *testing.T, target, link string) {
	t.Helper()
	if err := os.Symlink(target, link); err != nil {
		t.Skipf("no symbolic links here: %v", err)
	}
}

func everything(string) bool { return true }

// A folderModel is the rules of a folder, stated over maps.
type folderModel struct{ disk, manifest files }

func (m *folderModel) run(content files, force bool) (leftAlone []string, ok bool) {
	for name := range content {
		if text, there := m.disk[name]; there && m.manifest[name] != text && !force {
			return nil, false
		}
	}
	for name, text := range m.manifest {
		if m.disk[name] == text {
			delete(m.disk, name)
		} else if m.disk[name] != "" && content[name] == "" {
			leftAlone = append(leftAlone, name)
		}
	}
	maps.Copy(m.disk, content)
	m.manifest = content
	slices.SortFunc(leftAlone, compareNames)
	return leftAlone, true
}

func TestFolderFollowsItsRules(t *testing.T) {
	names := rapid.SampledFrom([]string{"a", "b", "m9", "m10", "é  x"})
	texts := rapid.SampledFrom([]string{"1", "2", "3"})
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		dir := filepath.Join(root, "suite")
		must(t, os.RemoveAll(dir))
		must(t, run(dir, FolderOptions{}, nil))
		model := folderModel{disk: files{}}
		for range 8 {
			switch name := names.Draw(t, "name"); rapid.IntRange(0, 3).Draw(t, "user") {
			case 0:
				model.disk[name] = texts.Draw(t, "edit")
				write(t, filepath.Join(dir, name), model.disk[name])
			case 1:
				delete(model.disk, name)
				must(t, os.RemoveAll(filepath.Join(dir, name)))
			}
			content := rapid.MapOf(names, texts).Draw(t, "content")
			var told []string
			opts := FolderOptions{Force: rapid.Bool().Draw(t, "force"), LeftAlone: func(name string) { told = append(told, name) }}
			if rapid.Bool().Draw(t, "planned") {
				opts.Planned = func(name string) bool { return content[name] != "" }
			}
			err := run(dir, opts, content)
			if leftAlone, ok := model.run(content, opts.Force); ok != (err == nil) || !slices.Equal(told, leftAlone) {
				t.Fatalf("got %v and was told of %v; want success %v and %v", err, told, ok, leftAlone)
			}
			wantTree(t, dir, model.disk)
		}
	})
}

func TestFailedRunLeavesNothing(t *testing.T) {
	root := t.TempDir()
	dir := filepath.Join(root, "deep", "er", "suite")
	sink, err := start(dir, FolderOptions{}, files{"a": "1"})
	must(t, err)
	sink.Abort()
	wantTree(t, root, files{})

	large := strings.Repeat("x", largestQueued+1)
	must(t, run(dir, FolderOptions{}, files{"a": large}))
	wantCode(t, run(dir, FolderOptions{}, files{"a": "2", strings.Repeat("n", 300): "too long a name"}), "output/write", dir)
	wantCode(t, run(dir, FolderOptions{}, files{"a": "2", "../b": "1"}), "output/bad-name")
	wantTree(t, root, files{"deep": "/", "deep/er": "/", "deep/er/suite": "/", "deep/er/suite/a": large})
}

func TestRefusalComesBeforeAnyWork(t *testing.T) {
	dir := t.TempDir()
	must(t, run(dir, FolderOptions{}, files{"ours": "1"}))
	write(t, filepath.Join(dir, "m2"), "mine")
	write(t, filepath.Join(dir, "m1"), "mine")
	_, err := Folder(dir, FolderOptions{Planned: everything})
	wantCode(t, err, "output/in-the-way", "m1", "--force")
	write(t, filepath.Join(dir, "ours"), "edited")
	_, err = Folder(dir, FolderOptions{Planned: everything})
	wantCode(t, err, "output/edited", "ours", "--force")
	must(t, os.Mkdir(filepath.Join(dir, "sub"), 0o700))
	_, err = Folder(dir, FolderOptions{Planned: everything, Force: true})
	wantCode(t, err, "output/not-a-file", "sub")
	_, err = Folder(filepath.Join(dir, "m1"), FolderOptions{})
	wantCode(t, err, "output/not-a-folder", "m1")
}

func TestInputsAndLinks(t *testing.T) {
	root := t.TempDir()
	dir, outside := filepath.Join(root, "suite"), filepath.Join(root, "outside")
	write(t, outside, "precious")
	must(t, run(dir, FolderOptions{}, files{"seed": "1"}))
	symlink(t, outside, filepath.Join(dir, "soft"))
	must(t, os.Link(outside, filepath.Join(dir, "hard")))
	symlink(t, dir, filepath.Join(root, "alias"))
	opts := FolderOptions{Force: true, Inputs: []string{outside, filepath.Join(root, "alias", "seed")}}
	for _, name := range []string{"seed", "soft", "hard"} {
		wantCode(t, run(dir, opts, files{name: "2"}), "output/over-input", name)
	}
	must(t, run(dir, opts, files{"a": "2"}))
	wantTree(t, dir, files{"a": "2", "seed": "1", "soft": "precious", "hard": "precious"})

	wantCode(t, run(dir, FolderOptions{}, files{"soft": "2"}), "output/in-the-way")
	must(t, run(dir, FolderOptions{Force: true}, files{"soft": "2", "hard": "2"}))
	wantTree(t, dir, files{"soft": "2", "hard": "2"})
	if got := read(t, outside); got != "precious" {
		t.Errorf("a link was written through: %q", got)
	}
}

func TestManifestIsUntrusted(t *testing.T) {
	root := t.TempDir()
	dir, outside := filepath.Join(root, "suite"), filepath.Join(root, "outside")
	must(t, run(dir, FolderOptions{}, files{"a": "1"}))
	write(t, outside, "1")
	hash := xxhash.Sum64String("1")
	write(t, filepath.Join(dir, manifestName), fmt.Sprintf("junk\r\n%[1]x  a\r\n%[1]x  ../outside\r\n%[1]x  %s\r\n", hash, outside))
	must(t, run(dir, FolderOptions{}, files{"b": "2"}))
	wantTree(t, root, files{"outside": "1", "suite": "/", "suite/b": "2"})
}

func TestIdenticalFilesAreNotRewritten(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	must(t, run(dir, FolderOptions{}, files{"a": "1", "b": "1"}))
	before, err := os.Stat(path)
	must(t, err)
	must(t, run(dir, FolderOptions{}, files{"a": "1", "b": "2"}))
	after, err := os.Stat(path)
	must(t, err)
	if !os.SameFile(before, after) {
		t.Error("an identical file was written again")
	}

	slow, err := start(dir, FolderOptions{}, files{"a": "1", "b": "3"})
	must(t, err)
	must(t, run(dir, FolderOptions{}, files{"c": "1"}))
	wantCode(t, slow.Commit(), "output/changed")
	wantTree(t, dir, files{"c": "1"})
}

func TestFailedCommitIsUndone(t *testing.T) {
	dir := t.TempDir()
	before := files{"removed": "old", "b": "old", "c": "old"}
	must(t, run(dir, FolderOptions{}, before))
	// Foreign is asked after every file is staged; losing one there makes the last step fail.
	loseStagedFile := func(string) bool {
		staged, err := filepath.Glob(filepath.Join(string(areaInside(dir)), "*", "c"))
		must(t, err)
		must(t, os.Remove(staged[0]))
		return false
	}
	wantCode(t, run(dir, FolderOptions{Foreign: loseStagedFile}, files{"added": "new", "b": "new", "c": "new"}), "output/write")
	wantTree(t, dir, before)
	must(t, run(dir, FolderOptions{}, files{"b": "newer"}))
	wantTree(t, dir, files{"b": "newer"})
}

func TestSwapByRenames(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "a"), "1")
	write(t, filepath.Join(dir, "b"), "2")
	must(t, swapByRenames(filepath.Join(dir, "a"), filepath.Join(dir, "b")))
	wantTree(t, dir, files{"a": "2", "b": "1"})
}

func TestShardsAtOnceAddUp(t *testing.T) {
	const shards = 6
	whole, parts := files{}, make([]files, shards)
	for i := range parts {
		parts[i] = files{}
		for n := i; n < 60; n += shards {
			parts[i][fmt.Sprint("m", n)] = fmt.Sprint(n)
		}
		maps.Copy(whole, parts[i])
	}
	reference, root := t.TempDir(), t.TempDir()
	must(t, run(reference, FolderOptions{}, whole))
	for round := range 10 {
		dir := filepath.Join(root, fmt.Sprint(round))
		var group sync.WaitGroup
		for _, part := range parts {
			group.Go(func() {
				planned := func(name string) bool { return part[name] != "" }
				if err := run(dir, FolderOptions{Planned: planned, Foreign: everything}, part); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		wantTree(t, dir, whole)
		if read(t, filepath.Join(dir, manifestName)) != read(t, filepath.Join(reference, manifestName)) {
			t.Fatal("the shards' manifest differs from that of one run")
		}
		must(t, os.RemoveAll(dir))
		wantTree(t, root, files{})
	}
}

// TestMain lets the test binary act as a run that stops, to be killed, before or inside Commit.
func TestMain(m *testing.M) {
	dir := os.Getenv("OUTPUT_TEST_VICTIM")
	if dir == "" {
		os.Exit(m.Run())
	}
	stop := func(string) {
		fmt.Println("stopped")
		_, _ = os.Stdin.Read(make([]byte, 1))
	}
	sink, err := start(dir, FolderOptions{LeftAlone: stop}, files{"a": "new", "c": "new"})
	if err != nil {
		panic(err)
	}
	if os.Getenv("OUTPUT_TEST_COMMIT") != "" {
		panic(sink.Commit())
	}
	stop("")
}

func killRun(t *testing.T, dir string, env ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(append(os.Environ(), "OUTPUT_TEST_VICTIM="+dir), env...)
	_, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	_, err = bufio.NewReader(out).ReadString('\n')
	must(t, err)
	must(t, cmd.Process.Kill())
	_ = cmd.Wait()
}

func TestNextRunCleansUpAfterAKill(t *testing.T) {
	root := t.TempDir()
	dir := filepath.Join(root, "suite")
	killRun(t, dir)
	if _, err := os.Stat(dir); err == nil || len(tree(t, root)) == 0 {
		t.Fatal("want a stage and no folder")
	}
	must(t, run(dir, FolderOptions{}, files{"a": "old", "b": "old"}))
	wantTree(t, root, files{"suite": "/", "suite/a": "old", "suite/b": "old"})

	killRun(t, dir)
	if got := tree(t, dir); got["a"] != "old" || got["b"] != "old" || got["c"] != "" {
		t.Fatalf("a killed run changed the folder: %v", got)
	}

	write(t, filepath.Join(dir, "b"), "edited")
	killRun(t, dir, "OUTPUT_TEST_COMMIT=1")
	must(t, run(dir, FolderOptions{}, files{"a": "newer"}))
	wantTree(t, root, files{"suite": "/", "suite/a": "newer", "suite/b": "edited"})
}

func BenchmarkFolder(b *testing.B) {
	for _, state := range []string{"new", "empty", "identical", "different"} {
		for _, count := range []int{50, 500} {
			b.Run(fmt.Sprint(state, "/", count), func(b *testing.B) {
				root, data := b.TempDir(), make([]byte, 1024)
				for i := 0; b.Loop(); i++ {
					dir := filepath.Join(root, fmt.Sprint(i))
					switch state {
					case "empty":
						must(b, os.Mkdir(dir, 0o700))
					case "identical":
						dir = root
					case "different":
						dir, data[0] = root, byte(i)
					}
					sink, err := Folder(dir, FolderOptions{Planned: everything})
					must(b, err)
					for n := range count {
						must(b, sink.Put(fmt.Sprintf("model-%03d.xmi", n), data))
					}
					must(b, sink.Commit())
				}
			})
		}
	}
}
