package meta

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Parse reads a value as EMF does. For a kind that is held as text it only checks the spelling,
// and the cell means nothing. It leaves facets to Check.
func (t *DataType) Parse(text string) (Cell, error) {
	if cell, ok := t.parse(text); ok {
		return cell, nil
	}
	return 0, fmt.Errorf("%s is not a value of %s%s", Quote(text), t.Name, t.expectation())
}

// Quote quotes a value for a message, and cuts a long one short.
func Quote(text string) string {
	const most = 60
	if utf8.RuneCountInString(text) > most {
		return fmt.Sprintf("%.*q...", most, text)
	}
	return strconv.Quote(text)
}

func (t *DataType) parse(text string) (Cell, bool) {
	if t.Schema {
		text = strings.TrimSpace(text)
	}
	switch t.Kind {
	case Bool:
		yes := strings.EqualFold(text, "true") || t.Schema && text == "1"
		return BoolCell(yes), yes || strings.EqualFold(text, "false") || t.Schema && text == "0"
	case Int:
		n, err := strconv.ParseInt(text, 10, 64)
		return Cell(n), err == nil && t.Min <= n && n <= t.Max
	case Real:
		x, ok := t.parseReal(strings.TrimSpace(text))
		return RealCell(x), ok
	case Enum:
		if t.byText != nil {
			cell, ok := t.byText[text]
			return cell, ok
		}
		for i := range t.Literals {
			if t.Literals[i].Text == text {
				return Cell(i), true
			}
		}
		return 0, false
	case Char:
		return 0, text != ""
	case BigInt:
		return 0, isInteger(text)
	case Decimal:
		return 0, isDecimal(text)
	case Date:
		return 0, isDate(text)
	case Bytes:
		return 0, len(text)%2 == 0 && strings.Trim(text, "0123456789abcdefABCDEF") == ""
	}
	return 0, true
}

func (t *DataType) expectation() string {
	switch t.Kind {
	case Bool:
		return ": expected true or false"
	case Int:
		return fmt.Sprintf(": expected a whole number from %d to %d", t.Min, t.Max)
	case Real, Decimal:
		return ": expected a number such as -1.5"
	case Date:
		return ": expected a date such as 2024-02-29 or 2024-02-29T13:45:00.000+0100"
	case Bytes:
		return ": expected pairs of hexadecimal digits"
	case Enum:
		const most = 8
		var texts []string
		for _, literal := range t.Literals[:min(most, len(t.Literals))] {
			texts = append(texts, literal.Text)
		}
		if len(t.Literals) > most {
			texts = append(texts, "...")
		}
		return ": expected one of {" + strings.Join(texts, ", ") + "}"
	}
	return ""
}

// parseReal follows Java's Double.valueOf, which takes a suffix such as 1.5f and overflows to infinity.
func (t *DataType) parseReal(text string) (float64, bool) {
	magnitude := unsigned(text)
	if magnitude == "NaN" {
		return math.NaN(), true
	}
	if magnitude != "Infinity" && (magnitude != "INF" || !t.Schema) {
		if magnitude == "" || !isDigits(magnitude[:1]) && magnitude[0] != '.' || strings.Contains(text, "_") {
			return 0, false
		}
		if strings.ContainsAny(text[len(text)-1:], "fFdD") {
			text = text[:len(text)-1]
		}
	}
	x, err := strconv.ParseFloat(text, t.realBits())
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}

func unsigned(text string) string {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return text[1:]
	}
	return text
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return true
}

func isInteger(text string) bool {
	digits := unsigned(text)
	return digits != "" && isDigits(digits)
}

func isDecimal(text string) bool {
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		if _, err := strconv.ParseInt(text[i+1:], 10, 32); err != nil {
			return false
		}
		text = text[:i]
	}
	whole, fraction, _ := strings.Cut(unsigned(text), ".")
	return len(whole)+len(fraction) > 0 && isDigits(whole) && isDigits(fraction)
}

// isDate follows EMF, whose most lenient format takes whatever begins as yyyy-MM-dd does.
func isDate(text string) bool {
	year, rest, _ := strings.Cut(strings.TrimPrefix(strings.TrimLeft(text, " \t"), "-"), "-")
	month, day, _ := strings.Cut(rest, "-")
	return year != "" && month != "" && day != "" && isDigits(year) && isDigits(month) && isDigits(day[:1])
}

// Canonical returns the text that a model holds for a spelling that Parse accepts.
func (t *DataType) Canonical(text string) string {
	switch t.Kind {
	case Char: // EMF takes what is no number for its first character
		code, err := strconv.ParseInt(text, 10, 32)
		if err != nil {
			first, _ := utf8.DecodeRuneInString(text)
			code = int64(utf16.AppendRune(nil, first)[0])
		}
		return strconv.Itoa(int(uint16(code)))
	case BigInt:
		text = strings.TrimSpace(text)
		digits := strings.TrimLeft(unsigned(text), "0")
		if digits == "" {
			return "0"
		} else if text[0] == '-' {
			return "-" + digits
		}
		return digits
	case Decimal:
		return strings.TrimSpace(text)
	case Bytes:
		return strings.ToUpper(strings.TrimSpace(text))
	}
	return text
}

// Append spells a value of a kind that is held in a cell.
func (t *DataType) Append(dst []byte, c Cell) []byte {
	switch t.Kind {
	case Bool:
		return strconv.AppendBool(dst, c != 0)
	case Int:
		return strconv.AppendInt(dst, c.Int(), 10)
	case Enum:
		return append(dst, t.Literals[c].Text...)
	}
	return t.appendReal(dst, c.Real())
}

// appendReal follows Java's Double.toString: 1.0, 0.001, 1.0E7, 1.5E-4.
func (t *DataType) appendReal(dst []byte, x float64) []byte {
	if math.IsNaN(x) {
		return append(dst, "NaN"...)
	}
	if math.Signbit(x) {
		dst, x = append(dst, '-'), -x
	}
	switch {
	case math.IsInf(x, 0) && t.Schema:
		return append(dst, "INF"...)
	case math.IsInf(x, 0):
		return append(dst, "Infinity"...)
	}
	format := byte('E')
	if x == 0 || 1e-3 <= x && x < 1e7 {
		format = 'f'
	}
	var buffer [32]byte
	digits, exponent, scientific := bytes.Cut(strconv.AppendFloat(buffer[:0], x, format, -1, t.realBits()), []byte("E"))
	dst = append(dst, digits...)
	if bytes.IndexByte(digits, '.') < 0 {
		dst = append(dst, ".0"...)
	}
	if scientific {
		dst = append(dst, 'E')
		if exponent[0] == '-' {
			dst = append(dst, '-')
		}
		dst = append(dst, bytes.TrimLeft(exponent[1:], "0")...)
	}
	return dst
}

func (t *DataType) realBits() int {
	if t.Single {
		return 32
	}
	return 64
}

// DateLayout is how EMF writes a date.
const DateLayout = "2006-01-02T15:04:05.000-0700"
