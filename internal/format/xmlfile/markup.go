package xmlfile

import (
	"math"
	"strconv"
	"strings"
)

// A Markup is a document that is being written, for formats that are mostly fixed text.
type Markup []byte

// Put appends a template, with each % replaced by the next value. A string is escaped, so it stays
// text; a float64 is rounded to six decimal places; an int or a bool is spelled as Go does.
func (m *Markup) Put(template string, values ...any) {
	for _, value := range values {
		before, after, _ := strings.Cut(template, "%")
		*m, template = append(*m, before...), after
		switch v := value.(type) {
		case string:
			*m = AppendEscaped(*m, v)
		case float64:
			*m = strconv.AppendFloat(*m, math.Round(v*1e6)/1e6, 'f', -1, 64)
		case int:
			*m = strconv.AppendInt(*m, int64(v), 10)
		case bool:
			*m = strconv.AppendBool(*m, v)
		}
	}
	*m = append(*m, template...)
}
