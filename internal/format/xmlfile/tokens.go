package xmlfile

import (
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
)

// A token is a piece of a document with its offsets. The last one has an error, which is io.EOF if
// all went well.
type token struct {
	xml.Token
	start, end int
	err        error
}

func tokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		base := 0
		if strings.HasPrefix(text, "<?xml ") { // Decode has dealt with the declaration
			base = strings.IndexByte(text, '>') + 1
		}
		d := xml.NewDecoder(strings.NewReader(text[base:]))
		d.CharsetReader = func(string, io.Reader) (io.Reader, error) {
			return nil, errors.New("the declaration must come first in the file")
		}
		for t := (token{end: base}); t.err == nil; {
			if isCrowded(text[t.end:]) {
				t.err = errCrowded
			} else {
				t.Token, t.err = d.RawToken()
			}
			if t.start, t.end = t.end, base+int(d.InputOffset()); !yield(t) {
				return
			}
		}
	}
}

// MaxAttributes is how many attributes one tag may have.
const MaxAttributes = 20_000

var errCrowded = errors.New("too many attributes")

// isCrowded reports whether a text starts with a tag that has too many attributes. The decoder would
// gather them all first.
func isCrowded(text string) bool {
	const least = MaxAttributes * len(`a=""`)
	if len(text) < least || text[0] != '<' || text[1] == '!' || text[1] == '?' || strings.IndexByte(text[1:least], '<') >= 0 {
		return false
	}
	for range MaxAttributes + 1 {
		at := strings.IndexAny(text, `"'>`)
		if at < 0 || text[at] == '>' {
			return false
		}
		_, text, _ = strings.Cut(text[at+1:], text[at:at+1])
	}
	return true
}

// readAhead makes the tokens on another goroutine, for they are half the work of reading a model.
func readAhead(tokens iter.Seq[token]) iter.Seq[token] {
	const batchSize = 1024
	return func(yield func(token) bool) {
		batches, stop := make(chan []token, 4), make(chan struct{})
		defer close(stop)
		go func() {
			defer close(batches)
			batch := make([]token, 0, batchSize)
			for t := range tokens {
				if text, ok := t.Token.(xml.CharData); ok {
					t.Token = slices.Clone(text) // the decoder reuses it
				}
				if batch = append(batch, t); len(batch) < batchSize && t.err == nil {
					continue
				}
				select {
				case batches <- batch:
					batch = make([]token, 0, batchSize)
				case <-stop:
					return
				}
			}
		}()
		for batch := range batches {
			for _, t := range batch {
				if !yield(t) {
					return
				}
			}
		}
	}
}
