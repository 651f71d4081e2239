package output

import (
	"io"
	"path/filepath"
	"strings"
	"testing"
)

// FuzzManifest holds the reader to what merging relies on, whatever the file says.
func FuzzManifest(f *testing.F) {
	f.Add(manifestHeader + "\n00000000000000ff  a\n0000000000000001  a\r\n2  b.xmi\n3  ../c\n4  /d\n5  sub/e\n6  " + manifestName + "\n7  a\n")
	f.Fuzz(func(t *testing.T, text string) {
		r, last := readManifest(io.NopCloser(strings.NewReader(text))), ""
		for e := r.next(); e.name != ""; last, e = e.name, r.next() {
			if compareNames(last, e.name) >= 0 || len(e.hashes) == 0 {
				t.Fatalf("%q follows %q, with the hashes %v", e.name, last, e.hashes)
			}
			if !filepath.IsLocal(e.name) || filepath.Clean(e.name) == "." || strings.HasPrefix(e.name, reserved) {
				t.Fatalf("%q is no file of the folder's", e.name)
			}
		}
	})
}
