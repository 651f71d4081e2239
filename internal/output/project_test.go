package output

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

func sourceWith(path, generated string, regions ...string) Source {
	lines := []string{generated}
	for _, name := range regions {
		lines = append(lines, Region(name, "stub")...)
	}
	return Source{Path: path, Text: strings.Join(lines, "\n") + "\n"}
}

// projectText returns all that a folder holds, with the path before each file.
func projectText(t *testing.T, dir string) (all string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && path != projectManifest {
			var data []byte
			data, err = os.ReadFile(filepath.Join(dir, path))
			all += "== " + path + "\n" + string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestProjectLosesNothing(t *testing.T) {
	starter := func(text string) Source { return Source{Path: "build", Text: text, IsStarter: true} }
	first := []Source{sourceWith("src/a/A", "old", "A.f"), starter("version 1")}
	for _, c := range []struct {
		name           string
		file, from, to string // the developer's edit
		next           Source
		force          bool
		code           string
		rescues        int
		want, unwanted string
	}{
		{"a region stays", "src/a/A", "stub", "mine", sourceWith("src/a/A", "new", "A.f"), false, "", 0, "new\n// BEGIN own code: A.f\nmine\n", "old"},
		{"also by force", "src/a/A", "stub", "mine", sourceWith("src/a/A", "new", "A.f"), true, "", 0, "mine", "old"},
		{"it moves with its package", "src/a/A", "stub", "mine", sourceWith("src/b/A", "new", "A.f"), false, "", 0, "src/b/A\nnew\n// BEGIN own code: A.f\nmine", "src/a"},
		{"a renamed operation", "src/a/A", "stub", "mine", sourceWith("src/a/A", "new", "A.g"), false, "", 1, "mine", "A.g\nmine"},
		{"a removed class", "src/a/A", "stub", "mine", sourceWith("src/a/B", "new"), true, "", 1, "mine", "== src/a/A"},
		{"an untouched stub goes", "src/a/A", "", "", sourceWith("src/a/B", "new"), false, "", 0, "src/a/B", "stub"},
		{"other line ends are no edit", "src/a/A", "\n", "\r\n", sourceWith("src/a/A", "new"), false, "", 0, "new", "stub"},
		{"an edit outside", "src/a/A", "old", "mine", sourceWith("src/a/A", "new", "A.f"), false, "output/edited", 0, "mine", "new"},
		{"that by force", "src/a/A", "old", "mine", sourceWith("src/a/A", "new", "A.f"), true, "", 1, "mine", "== src/a/A\nmine"},
		{"a lost marker", "src/a/A", "stub\n// END own code", "mine", sourceWith("src/a/A", "new", "A.f"), true, "", 1, "mine", "old\nnew"},
		{"a repeated marker", "src/a/A", "stub", "one\n// END own code\n// BEGIN own code: A.f\ntwo", sourceWith("src/a/A", "new", "A.f"), true, "", 1, "two", "stub"},
		{"an edited starter", "build", "1", "mine", first[0], true, "", 0, "version mine", "version 2"},
		{"an untouched starter", "build", "", "", first[0], false, "", 0, "version 2", "version 1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			if _, err := Project(dir, first, false, nil); err != nil {
				t.Fatal(err)
			}
			data, _ := os.ReadFile(filepath.Join(dir, c.file))
			if err := os.WriteFile(filepath.Join(dir, c.file), []byte(strings.ReplaceAll(string(data), c.from, c.to)), 0o666); err != nil {
				t.Fatal(err)
			}
			for _, wantRescues := range []int{c.rescues, 0} { // the second run has nothing to do
				rescues, err := Project(dir, []Source{c.next, starter("version 2")}, c.force, nil)
				if (err == nil) != (c.code == "") || err != nil && diag.From(err)[0].Code != c.code || len(rescues) != wantRescues {
					t.Errorf("the error is %v and the rescues are %v, want %q and %d", err, rescues, c.code, wantRescues)
				}
				if all := projectText(t, dir); !strings.Contains(all, c.want) || strings.Contains(all, c.unwanted) {
					t.Errorf("want %q and not %q in\n%s", c.want, c.unwanted, all)
				}
			}
		})
	}
}

func TestProjectSparesInputsAndFollowsNoLink(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	input := filepath.Join(dir, "input")
	if err := os.WriteFile(input, []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := Project(dir, []Source{{Path: "first"}, {Path: "input"}}, true, []string{input}); err == nil || projectText(t, dir) != "== input\nmine" {
		t.Errorf("the error is %v, and the folder holds\n%s", err, projectText(t, dir))
	}
	if err := os.Symlink(elsewhere, filepath.Join(dir, "src")); err != nil {
		t.Skip(err)
	}
	if _, err := Project(dir, []Source{{Path: "src/A"}}, true, nil); err == nil || projectText(t, elsewhere) != "" {
		t.Errorf("the error is %v, and the other folder holds\n%s", err, projectText(t, elsewhere))
	}
}
