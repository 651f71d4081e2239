package codegen

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/output"
)

const javaWidth = 120

// file puts the package and the imports before some code. A name is qualified only where a class of
// the model hides it.
func (j java) file(folder, name, code, region string) output.Source {
	hasRegions := region != ""
	imports := map[string]bool{}
	code = resolveImports(code, func(qualified string) string {
		simple := qualified[strings.LastIndex(qualified, ".")+1:]
		if j.globals.taken[simple] && simple[0] <= 'Z' {
			return qualified
		}
		if !strings.HasPrefix(qualified, "java.lang.") {
			imports[qualified] = true
		}
		return simple
	})
	var out page
	out.lines("// "+notice(hasRegions), "package "+j.name+";", "")
	names := slices.SortedFunc(maps.Keys(imports), staticFirst)
	for i, name := range names {
		if i > 0 && strings.HasPrefix(names[i-1], "static ") && !strings.HasPrefix(name, "static ") {
			out.line("")
		}
		out.line("import %s;", name)
	}
	if hasRegions {
		out.lines(output.Region(region + " imports")...)
	}
	if hasRegions || len(imports) > 0 {
		out.line("")
	}
	return output.Source{Path: j.path(folder, name+".java"), Text: out.String() + indentJava(code)}
}

func staticFirst(a, b string) int {
	return strings.Compare(strings.Replace(a, "static ", " ", 1), strings.Replace(b, "static ", " ", 1))
}

func (j java) path(folder, file string) string {
	return path.Join("src", folder, "java", strings.ReplaceAll(j.name, ".", "/"), file)
}

func indentJava(code string) string {
	var out page
	var open []int // the indentation of each line that opened a block
	indent := 0
	for line := range strings.Lines(code) {
		line = strings.TrimSuffix(line, "\n")
		isCode := !isComment(line)
		if isCode && strings.HasPrefix(line, "}") {
			indent, open = open[len(open)-1], open[:len(open)-1]
		}
		for i, part := range wrap(line, max(javaWidth-indent-8, 60), false) {
			margin := indent + 8*min(i, 1)
			if strings.HasPrefix(part, "*") {
				margin++
			}
			out.lines(strings.TrimRight(strings.Repeat(" ", margin)+part, " "))
		}
		if isCode && strings.HasSuffix(line, "{") {
			open, indent = append(open, indent), indent+4
		}
	}
	return out.String()
}

// javadoc makes text harmless in a comment: it can close none, and holds no escape, tag or markup.
func javadoc(text string) string {
	var out strings.Builder
	for i, r := range text {
		switch rest := text[i:]; {
		case r > 0x7e, r == '&', r == '@' && (i == 0 || strings.ContainsAny(text[i-1:i], " {*")), strings.HasPrefix(rest, `\u`), strings.HasPrefix(rest, "*/"):
			fmt.Fprintf(&out, "&#%d;", r)
		case r == '<':
			out.WriteString("&lt;")
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func (java) comment(out *page, doc, ocl string) {
	doc = javadoc(strings.Join(commentLines(doc), " "))
	lines := commentLines(ocl)
	if len(lines) == 0 {
		if doc != "" {
			out.line("/** %s */", doc)
		}
		return
	}
	opening, closing := "<pre>{@code", "}</pre>"
	isPlain := !strings.ContainsFunc(ocl, func(r rune) bool { return r > 0x7e }) && !strings.Contains(ocl, "*/") && !strings.Contains(ocl, `\u`) &&
		strings.Count(ocl, "{") == strings.Count(ocl, "}") && strings.Count(ocl, "@") == strings.Count(ocl, "@pre")
	if !isPlain {
		opening, closing = "<pre>", "</pre>"
	}
	out.lines("/**", "* "+doc, "*", "* "+opening)
	for _, line := range lines {
		if !isPlain {
			line = javadoc(line)
		}
		out.lines("* " + line)
	}
	out.lines("* "+closing, "*/")
}

func javaSignature(m method) string {
	var params []string
	for _, p := range m.params {
		params = append(params, p.typ+" "+p.name)
	}
	if m.result == "" {
		m.result = "void"
	}
	return m.result + " " + invocation(m.name, params...)
}

func (j java) method(out *page, m method, modifiers string) {
	out.line("")
	j.comment(out, m.doc, m.ocl)
	out.lines(modifiers + javaSignature(m) + " {")
	out.lines(m.body...)
	out.line("}")
}

// isInInterface reports whether the interface of a method's owner declares it.
func isInInterface(m method) bool { return m.access >= internal && m.owner.isSplit }

func (j java) classFiles(c *classText) (files []output.Source) {
	var interfaces []string
	for _, super := range c.supers {
		if super.isSplit {
			interfaces = append(interfaces, super.name)
		}
	}
	if c.isSplit {
		files, interfaces = append(files, j.interfaceFile(c, interfaces)), []string{c.name}
	}
	if !c.hasImpl() {
		return files
	}
	var out page
	j.classHead(&out, c, interfaces)
	out.lines(c.fields...)
	out.lines("", "/** Makes a blank "+c.name+", which is allowed only within a batch. */")
	access := "public"
	if c.Abstract {
		access = "protected"
	}
	out.lines(access+" "+c.impl+"("+j.modelType+" model) {", "super(model);")
	out.lines(c.setup...)
	out.line("}")
	override := "@" + imported("java.lang.Override") + "\n"
	if m := c.constructor; m != nil {
		m.name, m.result = "create", c.impl
		j.method(&out, *m, "public static ")
	}
	for _, m := range c.methods {
		modifiers := [...]string{"private ", "", "", "public "}[m.access]
		if isInInterface(m) {
			modifiers = "public "
		}
		if m.overrides || isInInterface(m) {
			modifiers = override + modifiers
		}
		if !m.overrides || m.access != public {
			j.method(&out, m, modifiers)
		}
	}
	if !c.Abstract {
		name := method{result: j.typeOf(text), body: []string{"return " + j.quote(j.spec.Meta.ClassName(c.Class)) + ";"}}
		name.name = "className"
		j.method(&out, name, override+"public ")
	}
	out.line("")
	out.lines(append(output.Region(c.name+" members"), "}")...)
	return append(files, j.file("main", c.impl, strings.Replace(out.String(), "{\n\n", "{\n", 1), c.name))
}

func (j java) classHead(out *page, c *classText, interfaces []string) {
	modifier, base := "final ", j.runtime("AbstractEntity")
	if c.base != nil {
		base = c.base.impl
	}
	j.comment(out, "The class "+c.Name+" of the model.", "")
	if c.isBase || c.Abstract {
		out.line(`@%s("this-escape")`, imported("java.lang.SuppressWarnings"))
		if modifier = ""; c.Abstract {
			modifier = "abstract "
		}
	}
	if len(interfaces) > 0 {
		base += " implements " + strings.Join(interfaces, ", ")
	}
	out.line("public %sclass %s extends %s {", modifier, c.impl, base)
}

func (j java) interfaceFile(c *classText, supers []string) output.Source {
	if len(supers) == 0 {
		supers = []string{j.runtime("Entity")}
	}
	var out page
	j.comment(&out, "The type "+c.Name+" of the model.", "")
	out.line("public interface %s extends %s {", c.name, strings.Join(supers, ", "))
	for _, m := range c.methods {
		if isInInterface(m) && m.owner == c.class {
			out.line("")
			j.comment(&out, m.doc, m.ocl)
			out.line("%s;", javaSignature(m))
		}
	}
	out.line("")
	out.lines(append(output.Region(c.name+" interface members"), "}")...)
	return j.file("main", c.name, strings.Replace(out.String(), "{\n\n", "{\n", 1), c.name+" interface")
}

func (j java) enumFile(e *enum) output.Source {
	var out page
	j.comment(&out, "The enumeration "+e.Name+" of the model.", "")
	out.line("public enum %s {", e.name)
	var constants []string
	for i, l := range e.Literals {
		constants = append(constants, invocation(e.literals[i][len(e.name)+1:], j.quote(l.Name)))
	}
	name := j.typeOf(text)
	out.lines(strings.Join(constants, ",\n")+";", "", "private final "+name+" literal;", "", e.name+"("+name+" literal) {", "this.literal = literal;", "}", "")
	out.lines("/** Returns the name that the literal has in the model. */", "@"+imported("java.lang.Override"))
	out.lines("public "+name+" toString() {", "return literal;", "}", "}")
	return j.file("main", e.name, out.String(), "")
}

func (j java) helperFile(functions []method) output.Source {
	var out page
	out.lines("/** The functions of the OCL that are methods of no class. */", "final class "+j.helperName+" {", "private "+j.helperName+"() {}")
	for _, m := range functions {
		j.method(&out, m, "static ")
	}
	out.line("}")
	return j.file("main", j.helperName, out.String(), j.helperName)
}

func (j java) assertion(name string) string {
	return imported("static " + j.name + ".ocl.ModelAssertions." + name)
}

func (j java) testStyle() testStyle {
	return testStyle{
		open: []string{j.modelType + " model = new " + j.modelType + "();", "model.begin();"},
		must: "%s;", result: "%s", list: "%.0s" + imported("java.util.List") + ".of(%s)",
		repeat: "for (int %[1]s = %[2]d; %[1]s <= %[3]d; %[1]s++) {", numbered: "%s + %s",
		assert: func(name string, args ...string) string { return invocation(j.assertion(name), args...) + ";" },
	}
}

func (j java) testFile(name string, c *class, tests []method) output.Source {
	var out page
	out.line("/** Tests the guards of %s on real objects. */", c.name)
	out.line("@%s(%s.class)", imported("org.junit.jupiter.api.extension.ExtendWith"), j.runtime("SkipMissingBodies"))
	out.line("class %s {", name)
	for _, m := range tests {
		j.method(&out, m, "@"+imported("org.junit.jupiter.api.Test")+"\n")
	}
	out.line("}")
	return j.file("test", name, strings.Replace(out.String(), "{\n\n", "{\n", 1), "")
}

func (j java) projectFiles(tests []string) []output.Source {
	last := j.name[strings.LastIndex(j.name, ".")+1:]
	pom := strings.NewReplacer("GROUP", j.name, "ARTIFACT", last).Replace(supportFile("support/pom.xml"))
	files := []output.Source{{Path: "pom.xml", Text: pom, IsStarter: true}}
	for _, folder := range []string{"main", "test"} {
		for name, code := range supportFiles("support/java/" + folder) {
			code = "// " + notice(false) + "\npackage " + j.name + "." + strings.TrimPrefix(code, "package ")
			files = append(files, output.Source{Path: j.path(folder, "ocl/"+name), Text: code})
		}
	}
	if len(tests) > 0 {
		const api = "org.junit.platform.suite.api."
		var out page
		name := j.typeName(upperName(last, "suite"))
		out.lines("/** Runs all the generated tests. */", "@"+imported(api+"Suite"), "@"+imported(api+"SelectClasses")+"({")
		out.lines(strings.Join(tests, ".class,\n")+".class", "})", "public class "+name+" {}")
		files = append(files, j.file("test", name, out.String(), ""))
	}
	return files
}
