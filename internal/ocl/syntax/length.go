package syntax

import "github.com/modelsmith-dev/modelsmith/internal/diag"

// MaxTokens bounds a file of expressions, of which each token takes some hundreds of bytes once compiled.
const MaxTokens = 1_000_000

// CheckLength refuses a text with too many tokens.
func CheckLength(src *diag.Source, scan func(*Scanner) Token) error {
	if len(src.Text) <= MaxTokens {
		return nil
	}
	s := NewScanner(src)
	for range MaxTokens {
		if scan(&s).Kind == End {
			return nil
		}
	}
	if t := scan(&s); t.Kind != End {
		return diag.Limit(src.At(t.Start, t.End), "the file has more than the limit of %d words and symbols", MaxTokens)
	}
	return nil
}
