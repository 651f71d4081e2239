package output

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A manifest is a header, then a line "HASH  NAME" for each file, in the order of compareNames.
// Being sorted, manifests are merged as streams and do not depend on which shard finished first.
// While a commit is under way a name has two lines, for the old content and the new.
//
// The hash is XXH64, ten times faster than SHA-256. It detects edits and is no signature.
const (
	manifestName   = reserved + "-manifest"
	manifestHeader = "# Files that modelsmith wrote and may replace, with their XXH64 hashes."
)

// An entry says that a file is ours if its content has one of the hashes.
type entry struct {
	name   string
	hashes []uint64
}

// compareNames puts shorter names first, so that numbered files ascend whether padded or not.
func compareNames(a, b string) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

// A hasher hashes files through one buffer.
type hasher struct{ buffer []byte }

func (h *hasher) file(path string) (uint64, error) {
	file, err := openToRead(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	if h.buffer == nil {
		h.buffer = make([]byte, 64<<10)
	}
	digest := xxhash.New()
	_, err = io.CopyBuffer(digest, file, h.buffer)
	return digest.Sum64(), err
}

type manifestWriter struct {
	file   io.WriteCloser
	buffer *bufio.Writer
}

func createManifest(path string) (*manifestWriter, error) {
	file, err := createNew(path)
	if err != nil {
		return nil, err
	}
	w := &manifestWriter{file, bufio.NewWriterSize(file, 16<<10)}
	_, _ = w.buffer.WriteString(manifestHeader + "\n") // close reports a failure
	return w, nil
}

func (w *manifestWriter) add(name string, hashes ...uint64) {
	for _, hash := range hashes {
		var bytes [8]byte
		binary.BigEndian.PutUint64(bytes[:], hash)
		line := append(hex.AppendEncode(w.buffer.AvailableBuffer(), bytes[:]), "  "...)
		_, _ = w.buffer.Write(append(append(line, name...), '\n')) // close reports a failure
	}
}

func (w *manifestWriter) close() error { return cmp.Or(w.buffer.Flush(), w.file.Close()) }

// A manifestReader skips the lines that it cannot trust, whose files are then not ours.
type manifestReader struct {
	file  io.ReadCloser
	lines *bufio.Scanner
	ahead entry // the next line; it has no name at the end
}

func openManifest(path string) (*manifestReader, error) {
	file, err := openToRead(path)
	if err != nil {
		return nil, err
	}
	return readManifest(file), nil
}

func readManifest(file io.ReadCloser) *manifestReader {
	r := &manifestReader{file: file, lines: bufio.NewScanner(file)}
	r.advance()
	return r
}

func (r *manifestReader) advance() {
	for r.ahead = (entry{}); r.lines.Scan(); {
		digits, name, _ := strings.Cut(r.lines.Text(), "  ")
		if hash, err := strconv.ParseUint(digits, 16, 64); err == nil && isPlainName(name) {
			r.ahead = entry{name, []uint64{hash}}
			return
		}
	}
}

// next returns the next entry in ascending order, which has no name at the end.
func (r *manifestReader) next() entry {
	e := r.ahead
	for r.advance(); r.ahead.name != "" && compareNames(r.ahead.name, e.name) <= 0; r.advance() {
		if r.ahead.name == e.name {
			e.hashes = append(e.hashes, r.ahead.hashes...)
		}
	}
	return e
}

// close returns the error that ended the reading early, if one did.
func (r *manifestReader) close() error { return cmp.Or(r.lines.Err(), r.file.Close()) }

// sortManifest puts in order the lines of a run whose names did not ascend.
func sortManifest(path string) error {
	r, err := openManifest(path)
	if err != nil {
		return err
	}
	var entries []entry
	for ; r.ahead.name != ""; r.advance() {
		entries = append(entries, r.ahead)
	}
	if err := cmp.Or(r.close(), os.Remove(path)); err != nil {
		return err
	}
	slices.SortFunc(entries, func(a, b entry) int { return compareNames(a.name, b.name) })
	w, err := createManifest(path)
	if err != nil {
		return err
	}
	for _, e := range entries {
		w.add(e.name, e.hashes...)
	}
	return w.close()
}
