package hunt

import (
	"regexp"
	"slices"
)

// An excerpt keeps the start and the end of a stream, so that a program that prints for ever does no
// harm. Of the middle it keeps the first match of what is sought.
type excerpt struct {
	sought            *regexp.Regexp // may be nil
	head, found, tail []byte
	cut               bool
}

func (e *excerpt) Write(p []byte) (int, error) {
	const kept = 16 << 10
	n := min(len(p), kept-len(e.head))
	e.head, e.tail = append(e.head, p[:n]...), append(e.tail, p[n:]...)
	if len(e.tail) <= kept {
		return len(p), nil
	}
	if e.sought != nil && e.found == nil {
		window := e.tail
		if !e.cut {
			window = slices.Concat(e.head, e.tail)
		}
		e.found = append(e.found, e.sought.Find(window)...)
	}
	e.tail, e.cut = e.tail[:copy(e.tail, e.tail[len(e.tail)-kept:])], true
	return len(p), nil
}

func (e *excerpt) String() string {
	const gap = "\n...\n"
	switch {
	case e.found != nil:
		return string(e.head) + gap + string(e.found) + gap + string(e.tail)
	case e.cut:
		return string(e.head) + gap + string(e.tail)
	}
	return string(e.head) + string(e.tail)
}
