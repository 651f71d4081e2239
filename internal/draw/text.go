package draw

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/modelsmith-dev/modelsmith/internal/layout"
)

const (
	fontFamily  = "Helvetica, Arial, 'Liberation Sans', Arimo, sans-serif"
	textSize    = 12.0
	labelFont   = 11.0
	headSize    = 13.0
	lineHeight  = 16.0
	widestRow   = 340.0
	longestRow  = 200 // characters
	longestName = 100
)

// asciiWidths has the advance of each character from the space on, in 18ths of the font's size, counted
// from 'a' for 1. The fonts of fontFamily agree on them.
const asciiWidths = "eegjjpldffgkefee" + "jjjjjjjjjjeekkkj" + "sllmmlknmeiljomn" + "lnmlkmlqllkeeeij" + "fjjijjejjddidojj" + "jjfiejimiiifefk"

// advance returns the width of a character in ems. Beyond ASCII the font is unknown, so it errs on the wide side.
func advance(r rune) float64 {
	switch {
	case r >= ' ' && r <= '~':
		return float64(asciiWidths[r-' ']-'a'+1) / 18
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case strings.ContainsRune("ÆæŒœЖЩЮШЫФМжщюшыфљњЉЊ", r):
		return 1.05
	case r < 0x530 || r >= 0x1e00 && r < 0x2000: // Latin, Greek and Cyrillic
		if unicode.IsUpper(r) {
			return 0.8
		}
		return 0.65
	case r < 0x900 || unicode.In(r, unicode.Thai, unicode.Lao): // Armenian, Hebrew and Arabic too
		return 0.8
	case r == '…' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) || r >= 0x3000 && r < 0x3100 || r >= 0xff00 && r < 0xffa0:
		return 1.02
	}
	return 1.4
}

func textWidth(text string, size float64) float64 {
	ems := 0.0
	for _, r := range text {
		ems += advance(r)
	}
	return math.Ceil(ems * size * 1.03)
}

// boldWidth allows for the most that a bold character is wider.
func boldWidth(text string, size float64) float64 {
	return textWidth(text, size) + math.Ceil(size/18*float64(utf8.RuneCountInString(text)))
}

func labelSize(text string) layout.Size {
	if text == "" {
		return layout.Size{}
	}
	return layout.Size{W: textWidth(shown(text), labelFont), H: labelFont + 3}
}

// visible spells out the characters that XML cannot hold, or that would rearrange the text around them.
func visible(text string) string {
	hidden := func(r rune) bool {
		return unicode.IsControl(r) || r >= 0x2028 && (unicode.Is(unicode.Bidi_Control, r) || r&0xfffe == 0xfffe)
	}
	if text = strings.ToValidUTF8(text, "\uFFFD"); !strings.ContainsFunc(text, hidden) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if hidden(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// shown returns a name as a picture shows it, cut short if it is very long.
func shown(text string) string { return shortened(text, longestName) }

// folded returns the lines of a compartment, in which a long row goes on indented.
func folded(rows []string) (lines []string) {
	for _, row := range rows {
		for i, line := range wrap(shortened(row, longestRow), textSize, widestRow) {
			if i > 0 {
				line = "    " + line
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func shortened(text string, most int) string {
	count := 0
	for at := range text {
		if count++; count > most {
			return visible(text[:at]) + "…"
		}
	}
	return visible(text)
}

// wrap breaks a text into lines of at most that width, after a comma or else at a space where it can.
func wrap(text string, size, width float64) (lines []string) {
	start, space, comma, used := 0, 0, 0, 0.0
	for at, r := range text {
		if used += advance(r) * size * 1.03; used > width {
			if comma > (start+at)/2 {
				space = comma
			} else if space <= start {
				space = at
			}
			lines, start = append(lines, text[start:space]), space
			used = textWidth(text[start:at]+string(r), size)
		}
		if r == ' ' {
			if space = at + 1; strings.HasSuffix(text[:at], ",") {
				comma = space
			}
		}
	}
	return append(lines, text[start:])
}
