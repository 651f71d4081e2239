package syntax

import "github.com/modelsmith-dev/modelsmith/internal/diag"

// ParseFile parses a Complete OCL document. A fault within a clause is left in that clause. Any
// other is an error: a diag.List of all the faults.
func ParseFile(src *diag.Source) (*File, error) {
	p := &fileParser{parser: newParser(src), file: &File{Source: src}}
	for p.token.Kind != End {
		start := p.token.Start
		p.topLevel()
		if p.failed {
			p.resume(start)
		}
	}
	if len(p.errors) > p.clauseFaults {
		return nil, p.errors
	}
	return p.file, nil
}

type fileParser struct {
	*parser
	file    *File
	pkg     Path
	context *Context

	clauseFaults int
}

// resume moves on to the next clause or context after the declaration that failed.
func (p *fileParser) resume(failedStart int) {
	p.failed, p.token = false, p.stopped
	for p.token.Kind != End && (p.token.Start == failedStart || !p.atDeclaration()) {
		p.advance()
	}
}

// atDeclaration tells the start of a context or a clause from a feature of the same name.
func (p *parser) atDeclaration() bool {
	if p.token.Kind != Word || !isStructural(p.token.Text) {
		return false
	}
	next := p.peek()
	named := next.isName() && level(next) == 0 && !next.is("with") && !isStructural(next.Text)
	return p.token.is("endpackage") || named || next.is(":")
}

func (p *fileParser) topLevel() {
	switch t := p.token; {
	case t.isImport():
		p.importLine()
	case p.accept("package"):
		p.pkg, p.context = p.path(), nil
	case p.pkg.Names != nil && p.accept("endpackage"):
		p.pkg, p.context = Path{}, nil
	case p.accept("context"):
		p.contextHeader()
	case p.context != nil && t.Kind == Word && isClauseKeyword(t.Text):
		p.context.Clauses = append(p.context.Clauses, p.clause())
	case p.context == nil:
		p.expected(`"context"`)
	default:
		p.expected(`a clause such as "inv"`)
	}
}

func (t Token) isImport() bool { return t.is("import") || t.is("include") || t.is("library") }

func (p *fileParser) importLine() {
	start := p.advance().Start
	var line Import
	if p.token.isName() && p.peek().is(":") {
		line.Alias = p.name()
		p.advance()
	}
	if p.token.Kind == String {
		line.URI = p.advance().Text
	} else {
		line.URI = p.name()
	}
	for p.accept("::") {
		if !p.accept("*") {
			p.name()
		}
	}
	line.Pos = p.since(start)
	p.accept(";")
	p.file.Imports = append(p.file.Imports, line)
}

func (p *fileParser) contextHeader() {
	c := &Context{Package: p.pkg, Path: p.path()}
	p.context, p.file.Contexts = c, append(p.file.Contexts, c)
	if len(c.Path.Names) == 1 && p.accept(":") {
		c.Self, c.Path = c.Path.Last(), p.path()
		return
	}
	if c.IsOperation = p.accept("("); c.IsOperation {
		c.Params = list(p.parser, ")", p.declaration)
	}
	if p.accept(":") && !p.atDeclaration() {
		c.Type = p.typ()
	}
}

func (p *fileParser) clause() *Clause {
	start := p.token.Start
	c := &Clause{Static: p.accept("static")}
	if c.Static && !p.token.is("def") {
		p.expected(`"def"`)
	}
	c.Keyword = p.advance().Text
	if p.token.Kind == Word || p.token.Kind == QuotedWord {
		c.Name = p.anyName()
	}
	c.Pos = p.since(start)
	if p.accept("(") {
		c.Message = p.expression()
		p.expect(")")
	}
	p.expect(":")
	if c.Keyword == "def" {
		p.definition(c)
	}
	c.Body = p.expression()
	p.accept(";")
	if t := p.token; t.Kind != End && !t.isImport() && (t.Kind != Word || !isStructural(t.Text)) {
		p.expected(`an operator, or a new clause such as "inv"`)
	}
	if p.failed {
		c.Fault = p.errors[len(p.errors)-1]
		p.clauseFaults++
	}
	return c
}

func (p *fileParser) definition(c *Clause) {
	start := p.token.Start
	c.Defines = &Decl{Name: p.name(), Pos: p.since(start)}
	if c.IsOperation = p.accept("("); c.IsOperation {
		c.Params = list(p.parser, ")", p.declaration)
	}
	if p.accept(":") && !p.token.is("=") {
		c.Defines.Type = p.typ()
	}
	p.expect("=")
}
