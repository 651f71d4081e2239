package cli

import (
	"regexp"
	"strings"
	"testing"
)

func TestEveryCommandHasAnExampleWithItsOwnFlags(t *testing.T) {
	flag := regexp.MustCompile(` --?([a-z][a-z-]*)`)
	quoted := regexp.MustCompile(`'[^']*'`)
	for _, cmd := range new(app).commands() {
		shown := false
		for line := range strings.Lines(strings.ReplaceAll(cmd.Example, "\\\n", "")) {
			_, call, isOwn := strings.Cut(quoted.ReplaceAllString(line, "''"), "modelsmith "+cmd.Name())
			for _, end := range []string{" -- ", " | ", " && "} {
				call, _, _ = strings.Cut(call, end)
			}
			shown = shown || isOwn
			for _, match := range flag.FindAllStringSubmatch(call, -1) {
				name := match[1]
				if name != "json" && cmd.Flags().Lookup(name) == nil && (len(name) > 1 || cmd.Flags().ShorthandLookup(name) == nil) {
					t.Errorf("an example of %s has the unknown flag%s", cmd.Name(), match[0])
				}
			}
		}
		if !shown {
			t.Errorf("the help of %s has no example", cmd.Name())
		}
	}
}
