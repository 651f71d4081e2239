package modelsmith

import (
	"fmt"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

// Summary says what was found, and whether a smaller model may exist.
func (f *Found) Summary() (what, smallness string) {
	if what = "a model of " + diag.Count(f.Size(), "object"); f.Roots > 1 {
		what += " under " + diag.Count(f.Roots, "root")
	}
	if f.UndecidedSize == 0 {
		return what, "the bounds allow none smaller"
	}
	if smallness = fmt.Sprintf("there may be a smaller one, since size %d was left undecided", f.UndecidedSize); f.TimedOut {
		smallness += " when the time ran out"
	}
	return what, smallness
}

// Lead returns the words that come before the Conflict, or "" if it is empty.
func (e *NoModelError) Lead() string {
	return [...]string{"", "This rules it out", "These cannot all hold"}[min(len(e.Conflict), 2)]
}

// Advice says in sentences how far the proof reaches, and which bounds to change.
func (e *NoModelError) Advice() (sentences []string) {
	switch {
	case len(e.Conflict) == 0:
		return nil
	case e.AnyBounds:
		return []string{"This holds for every size and count, so changing those cannot help."}
	case e.AnySize:
		sentences = []string{"This is proved for these bounds only, whatever the --size."}
	default:
		sentences = []string{"This is proved for these bounds only."}
	}
	switch sizes := e.NearestSizes; len(sizes) {
	case 1:
		sentences = append(sentences, fmt.Sprintf("The nearest possible size is %d.", sizes[0]))
	case 2:
		sentences = append(sentences, fmt.Sprintf("The nearest possible sizes are %d and %d.", sizes[0], sizes[1]))
	}
	for _, r := range e.Remedies {
		sentences = append(sentences, r.sentence())
	}
	return sentences
}

func (r Remedy) sentence() string {
	verb, outcome := "Lowering", "gives a model"
	if r.Raise {
		verb = "Raising"
	}
	if !r.Verified {
		outcome = "satisfies the counting; no model was built to confirm it"
	}
	if r.Size > 0 {
		outcome = fmt.Sprintf("with --size %d %s", r.Size, outcome)
	}
	return fmt.Sprintf("%s %s to %d %s.", verb, r.Bound, r.To, outcome)
}

// Lead returns the words that come before the Blockers, or "" if there is nothing to tell.
func (e *UndecidedError) Lead() string {
	switch {
	case e.Attempts > 0:
		return "What blocked most of the " + diag.Count(e.Attempts, "attempt")
	case len(e.Blockers) > 0:
		return "What stands in the way"
	}
	return ""
}

// Advice says in sentences what to try next.
func (e *UndecidedError) Advice() []string {
	switch {
	case e.Attempts == 0 && len(e.Blockers) > 0:
		return nil
	case e.TimedOut:
		return []string{"Try a longer --timeout, or a smaller --size."}
	}
	return []string{"Try another --size or more --attempts, or leave an invariant out with --skip."}
}
