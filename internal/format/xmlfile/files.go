package xmlfile

import (
	"bytes"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/modelsmith-dev/modelsmith/internal/input"
)

// IsFile reports whether a path leads to a regular file, and not to a folder, a pipe or a device.
func IsFile(path string) bool {
	info, err := input.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// SameFile reports whether two paths lead to one file.
func SameFile(a, b string) bool {
	first, errFirst := input.Stat(a)
	second, errSecond := input.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// IsXMLFile reports whether a file begins as XML does.
func IsXMLFile(path string) bool {
	if !IsFile(path) {
		return false
	}
	file, err := input.Open(path)
	if err != nil {
		return true // so that reading it reports why it cannot be read
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), 256))
	return bytes.HasPrefix(bytes.TrimSpace(head), []byte("<"))
}
