package core

import (
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// CompleteOCL returns all clauses as one Complete OCL file, which imports the given metamodel
// files and means the same as the clauses do where they stand.
func (s *Spec) CompleteOCL(imports ...string) string {
	var out strings.Builder
	for _, uri := range imports {
		out.WriteString("import " + syntax.Quote(uri) + "\n")
	}
	var pkg *meta.Package
	var context string
	for _, c := range s.Clauses {
		if c.Package != pkg {
			out.WriteString(changePackage(pkg, c.Package))
			pkg, context = c.Package, ""
		}
		if header := s.header(c); header != context {
			context = header
			out.WriteString("\ncontext " + header + "\n")
		}
		out.WriteString(s.clauseText(c) + "\n")
	}
	out.WriteString(changePackage(pkg, nil))
	return strings.TrimPrefix(out.String(), "\n")
}

func changePackage(from, to *meta.Package) (text string) {
	if from != nil {
		text = "\nendpackage\n"
	}
	if to != nil {
		text += "\npackage " + Qualified(to.Parent, to.Name) + "\n"
	}
	return text
}

// spell qualifies the names in a type only where they could mean something else.
func (s *Spec) spell(t *Type) string {
	return t.spell(func(p *meta.Package, name string) string {
		if len(s.names.classifiers[name]) > 1 || s.names.builtinType(name) != nil {
			return Qualified(p, name)
		}
		return syntax.QuoteName(name)
	})
}

func (s *Spec) header(c *Clause) string {
	context := s.spell(c.Context)
	if c.data != nil {
		context = syntax.QuoteName(c.data.Name)
	}
	switch {
	case c.selfName != "":
		return syntax.QuoteName(c.selfName) + " : " + context
	case c.Kind == DefClause:
	case c.Feature != nil:
		return context + "::" + syntax.QuoteName(c.Feature.Name) + " : " + s.spell(FeatureType(c.Feature))
	case c.signature != nil:
		return context + "::" + syntax.QuoteName(c.signature.Name) + s.parameters(c) + " : " + s.spell(c.signature.Result)
	}
	return context
}

func (s *Spec) parameters(c *Clause) string {
	declarations := make([]string, len(c.Params))
	for i, v := range c.Params {
		declarations[i] = syntax.QuoteName(c.paramNames[i]) + " : " + s.spell(v.Type)
	}
	return "(" + strings.Join(declarations, ", ") + ")"
}

func (s *Spec) clauseText(c *Clause) string {
	head := c.Kind.String()
	if c.Name != "" {
		head += " " + syntax.QuoteName(c.Name)
	}
	if c.Message != nil {
		head += "(" + c.portable(c.messageText) + ")"
	}
	head += ":"
	if f := c.Func; c.Kind == DefClause {
		if head += " " + syntax.QuoteName(f.Name); !f.isProperty {
			head += s.parameters(c)
		}
		if head += " : " + s.spell(f.Result) + " ="; f.isStatic {
			head = "static " + head
		}
	}
	return head + "\n  " + c.portable(c.text)
}

// An edit respells a piece of a clause that would mean something else in another file.
type edit struct {
	start, end int
	source     *diag.Source
	text       string
	closure    bool // the piece is the "closure(...)" of the classic engine
}

// respell replaces a path, which may be the qualifier at the start of a longer one.
func (c *checker) respell(p syntax.Path, text string) {
	scanner := syntax.NewScanner(&diag.Source{Text: p.Pos.Text()})
	var last syntax.Token
	for range 2*len(p.Names) - 1 {
		last = scanner.Next()
	}
	c.edits = append(c.edits, edit{start: p.Pos.Start, end: p.Pos.Start + last.End, source: p.Pos.Source, text: text})
}

func (c *checker) respellClosure(e *syntax.Expr) {
	c.edits = append(c.edits, edit{start: e.Path.Pos.End, end: e.Pos.End, source: e.Pos.Source, closure: true})
	c.edits = append(c.edits, edit{start: e.Path.Pos.Start, end: e.Path.Pos.End, source: e.Pos.Source, text: "collect"})
}

// portable returns source text of the clause as it must read in any Complete OCL file.
func (c *Clause) portable(pos diag.Pos) string {
	return strings.ReplaceAll(applyEdits(pos, c.respellings), "\r\n", "\n")
}

// applyEdits gives a classic closure one step of collect first, which leaves out the source.
func applyEdits(pos diag.Pos, edits []edit) string {
	var out strings.Builder
	for i, e := range edits {
		if e.source != pos.Source || e.start < pos.Start || e.end > pos.End {
			continue
		}
		out.WriteString(pos.Source.Text[pos.Start:e.start])
		if e.closure {
			arguments := applyEdits(pos.Source.At(e.start, e.end), edits[i+1:])
			e.text = arguments + "->excluding(null)->closure" + arguments
		}
		out.WriteString(e.text)
		pos.Start = e.end
	}
	return out.String() + pos.Text()
}
