package alloy

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	lineWidth = 100
	indent    = "  "
)

func (b binder) String() string { return b.name + ": " + b.domain.text }

func (c connective) String() string {
	return [...]string{"", "and", "or", "implies", "all", "some"}[c]
}

// String returns the formula on one line.
func (f *formula) String() string {
	switch {
	case f.size > longest:
		refuse("its translation is too long")
	case f.isTrue():
		return "no none"
	case f.isFalse():
		return "some none"
	case f.connective == literal:
		return f.text
	case f.connective >= universal:
		head, body := f.quantifiers()
		return head + " | " + body.String()
	}
	operands := make([]string, len(f.args))
	for i, arg := range f.args {
		operands[i] = arg.operand()
	}
	return strings.Join(operands, " "+f.connective.String()+" ")
}

func (f *formula) operand() string {
	if len(f.args) == 0 {
		return f.String()
	}
	return "(" + f.String() + ")"
}

// quantifiers joins a row of like quantifiers into one.
func (f *formula) quantifiers() (head string, body *formula) {
	head, body = f.connective.String()+" "+f.binder.String(), f.args[0]
	for declared := f.name; body.connective == f.connective && !mentions(declared, body.name); body = body.args[0] {
		head, declared = head+", "+body.binder.String(), declared+" "+body.name
	}
	return head, body
}

// lines breaks a formula that does not fit after the margin at its connectives.
func (f *formula) lines(margin string) string {
	if text := f.String(); len(margin)+len(text) <= lineWidth || len(f.args) == 0 {
		return text
	}
	inner := margin + indent
	if f.connective >= universal {
		head, body := f.quantifiers()
		return head + " |\n" + inner + body.lines(inner)
	}
	operands := make([]string, len(f.args))
	for i, arg := range f.args {
		if operands[i] = arg.lines(inner); len(arg.args) > 0 {
			operands[i] = "(" + operands[i] + ")"
		}
	}
	return strings.Join(operands, "\n"+margin+f.connective.String()+" ")
}

// A block is the lines between braces.
type block []string

func (b *block) require(f *formula) {
	for _, part := range f.conjuncts() {
		*b = append(*b, part.lines(indent))
	}
}

func (b *block) comment(text string) { *b = append(*b, comment(text, indent)) }

// after returns a paragraph: the head, and the block in braces.
func (b block) after(head string) string {
	switch {
	case len(b) == 0:
		return head + " {}"
	case len(b) == 1 && len(head)+len(b[0]) < lineWidth-len(" {  }") && !strings.Contains(b[0], "--"):
		return head + " { " + b[0] + " }"
	}
	return head + " {\n" + indent + strings.Join(b, "\n"+indent) + "\n}"
}

// comment wraps any text, so that none of it can end the comment. Its first line lacks the margin.
func comment(text, margin string) string {
	var out strings.Builder
	out.WriteString("--")
	column := len(margin) + out.Len()
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }) {
		width := 1 + utf8.RuneCountInString(word)
		if column+width > lineWidth && out.Len() > len("--") {
			out.WriteString("\n" + margin + "--  ")
			column = len(margin) + len("--  ")
		}
		out.WriteString(" " + strings.ToValidUTF8(word, "?"))
		column += width
	}
	return out.String()
}

// A section is a titled row of paragraphs.
type section struct {
	title      string
	paragraphs []string
}

func (s *section) add(paragraph string) { s.paragraphs = append(s.paragraphs, paragraph) }

// addBlock adds a paragraph unless its block is empty.
func (s *section) addBlock(head string, b block) {
	if len(b) > 0 {
		s.add(b.after(head))
	}
}

// String keeps paragraphs of one line together.
func (s *section) String() string {
	if len(s.paragraphs) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("\n-- " + s.title + " " + strings.Repeat("-", lineWidth-len(s.title)-len("--  ")) + "\n")
	apart := true
	for _, paragraph := range s.paragraphs {
		long := strings.Contains(paragraph, "\n")
		if apart || long {
			out.WriteString("\n")
		}
		out.WriteString(paragraph + "\n")
		apart = long
	}
	return out.String()
}
