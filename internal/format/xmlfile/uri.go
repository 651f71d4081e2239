package xmlfile

import (
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
)

// Unescape decodes the %XX of a URI. Text that is not escaped properly stands for itself.
func Unescape(uri string) string {
	if text, err := url.PathUnescape(uri); err == nil {
		return text
	}
	return uri
}

// LocalPath returns the file that a URI with no fragment names, when it is written in the file
// from. It is false for a URI of any scheme but file:.
func LocalPath(uri, from string) (string, bool) {
	scheme, rest, found := strings.Cut(uri, ":")
	switch {
	case found && scheme == "file":
		if uri = rest; strings.HasPrefix(rest, "//") && !strings.HasPrefix(rest, "///") {
			return "", false // on another host
		}
	case found && len(scheme) > 1 && !strings.Contains(scheme, "/"), strings.HasPrefix(uri, "//"):
		return "", false
	}
	path := Unescape(uri)
	if runtime.GOOS == "windows" {
		if path, found = onWindows(path, filepath.VolumeName(Absolute(from))); !found {
			return "", false
		}
	}
	if path = filepath.FromSlash(path); filepath.IsAbs(path) {
		return filepath.Clean(path), true
	}
	return filepath.Join(filepath.Dir(from), path), true
}

// onWindows respells the path of a URI that is written in a file on that volume. A drive comes after a
// slash there, as in file:/C:/a. It is false for a share other than the file's own, which is on the network.
func onWindows(path, volume string) (_ string, isLocal bool) {
	path, volume = strings.ReplaceAll(path, `\`, "/"), strings.ReplaceAll(volume, `\`, "/")
	rest := strings.TrimLeft(path, "/")
	switch slashes := len(path) - len(rest); {
	case strings.Index(rest, ":/") == 1:
		return rest, true
	case slashes == 0:
		return path, true
	case slashes == 1 || slashes == len("///"):
		return volume + "/" + rest, true
	}
	return "//" + rest, strings.HasPrefix(strings.ToLower("//"+rest), strings.ToLower(volume)+"/")
}

// Absolute returns the one spelling of a path by which files are told apart.
func Absolute(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// RelativeURI returns the URI by which a file in the folder dir refers to the file at path.
func RelativeURI(dir, path string) string {
	path = Absolute(path)
	relative, err := filepath.Rel(Absolute(dir), path)
	if err != nil { // on another volume
		return (&url.URL{Scheme: "file", Path: "/" + filepath.ToSlash(path)}).String()
	}
	return (&url.URL{Path: filepath.ToSlash(relative)}).String()
}

// IsTypeHint reports whether a word of a reference's value is no target, but names the class of the
// next one, as in "ecore:EClass other.ecore#//A".
func IsTypeHint(word string) bool {
	return word[0] != '/' && strings.Contains(word, ":") && !strings.Contains(word, "#")
}
