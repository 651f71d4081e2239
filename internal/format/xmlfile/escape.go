package xmlfile

// AppendEscaped escapes text for an attribute or an element. Control characters that XML cannot
// hold become U+FFFD.
func AppendEscaped(dst []byte, text string) []byte {
	const special = 1<<' ' - 1 | 1<<'&' | 1<<'<' | 1<<'>' | 1<<'"'
	done := 0
	for i := range len(text) {
		c := text[i]
		if c >= 64 || uint64(special)>>c&1 == 0 {
			continue
		}
		dst = append(append(dst, text[done:i]...), replacement(c)...)
		done = i + 1
	}
	return append(dst, text[done:]...)
}

func replacement(c byte) string {
	switch c {
	case '&':
		return "&amp;"
	case '<':
		return "&lt;"
	case '>':
		return "&gt;"
	case '"':
		return "&quot;"
	case '\n':
		return "&#xA;"
	case '\r':
		return "&#xD;"
	case '\t':
		return "&#x9;"
	}
	return "\uFFFD"
}

// CanHold reports whether a text has none of the control characters that AppendEscaped replaces.
func CanHold(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' && c != '\t' && c != '\n' && c != '\r' {
			return false
		}
	}
	return true
}
