package codegen

import (
	"strconv"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// golang prints the expressions and members of Go. A class with no subclass is a pointer to a struct.
// Any other is an interface, with a struct that its subclasses embed.
type golang struct{ *plan }

const goKeywords = `break case chan const continue default defer else fallthrough for func go goto if import interface map package
	range return select struct switch type var any bool error false float64 int int64 new nil string true init main
	ocl ocltest big math time sync strconv testing err result self`

func (g golang) runtime(name string) string { return imported(g.name+"/ocl") + "." + name }

func (g golang) dialect() dialect {
	return dialect{
		exportsByCase: true, hasErrors: true, wideInts: true,
		keywords: among(goKeywords),
		// The rest have signatures that go vet knows.
		inherited: among(`Base String setUp Error Format Scan Seek GobDecode GobEncode MarshalJSON MarshalXML UnmarshalJSON UnmarshalXML
			ReadByte ReadFrom ReadRune UnreadByte UnreadRune WriteByte WriteTo`),
		null: "nil", ifOpen: "if %s {", loopOpen: "for _, %[1]s := range %[3]s {",
		unbounded:  g.runtime("Unbounded"),
		kinds:      [...]string{g.runtime("Set"), g.runtime("OrderedSet"), g.runtime("Bag"), g.runtime("Sequence")},
		guardKinds: [...]string{g.runtime("Invariant"), g.runtime("Multiplicity"), g.runtime("Precondition"), g.runtime("Postcondition")},
		modelType:  "*" + g.runtime("Model"), contractType: "*" + g.runtime("Contract"),
		modelOf: g.runtime("ModelOf(%s)"), newContract: "%s := " + g.runtime("NewContract(%s)"),
		allInstances: g.runtime("AllInstances[%[2]s](%[1]s)"),
		result:       g.runtime("Result[%[2]s](%[1]s)"), atPre: g.runtime("AtPre(%[1]s, %[2]s)"), existing: g.runtime("Existing(%s, %s)"),
		call: g.runtime("Call(%s, %s)"), change: g.runtime("Change(%s, %s)"),
		methodValue: "%s%s", size: "Len()", all: "All", some: "Any", toArgument: "%s.Slice()", copyOut: "%s.Slice()",
		stub: "return %s" + g.runtime("ErrMissingBody"),
	}
}

func (golang) isSplit(c *class) bool                { return c.Abstract || len(c.heirs) > 1 }
func (golang) implName(c *class) string             { return lowerName(c.name, "impl") }
func (golang) methodName(name string) string        { return strings.ToUpper(name[:1]) + name[1:] }
func (golang) getterWords(f *meta.Feature) []string { return []string{featureWord(f)} }
func (golang) typeArguments([]shape) string         { return "" }

func (g golang) literalName(enum string, l meta.Literal, _ *namespace) string {
	name := l.Name
	if name == strings.ToUpper(name) {
		name = strings.ToLower(name)
	}
	return take(upperName(enum, name), g.globals)
}

func (golang) hasNull(s shape) bool {
	return !s.isPrimitive() && s.form != textForm && s.form != dateForm && s.form != enumForm
}

func (g golang) typeArgument(s shape) string { return g.typeOf(s) }

func (g golang) argumentType(s shape) string {
	if s.form == collectionForm {
		return "[]" + g.typeOf(*s.elem)
	}
	return g.typeOf(s)
}

func (g golang) typeOf(s shape) string {
	switch {
	case s.nullable && !g.hasNull(s):
		return "*" + g.typeOf(s.withNull(false))
	case s.form == enumForm:
		return g.enum(s.enum).name
	case s.form == objectForm && g.class(s.class) == nil:
		return g.runtime("Entity")
	case s.form == objectForm && g.class(s.class).isSplit:
		return g.class(s.class).name
	case s.form == objectForm:
		return "*" + g.class(s.class).name
	case s.form == collectionForm:
		return "*" + g.runtime("Collection") + "[" + g.typeOf(*s.elem) + "]"
	case s.form == numberForm:
		return g.runtime("Number")
	case s.form == tableForm:
		return "*" + g.runtime("Entries")
	}
	return [...]string{
		nothingForm: "any", boolForm: "bool", intForm: "int", longForm: "int64", doubleForm: "float64", textForm: "string", anyForm: "any",
		bigIntForm: "*" + importStart + "math/big" + importEnd + ".Int", decimalForm: "*" + importStart + "math/big" + importEnd + ".Rat",
		dateForm: importStart + "time" + importEnd + ".Time",
	}[s.form]
}

func (golang) quote(s string) string { return strconv.Quote(s) }

func (golang) pattern(e *core.Expr, text string) (string, *diag.Diagnostic) {
	return eval.GoPattern(e, text)
}

func (golang) fixedInt(n int64, s shape) value {
	if n != int64(int32(n)) {
		return value{shape: s, code: "int64(" + strconv.FormatInt(n, 10) + ")"}
	}
	return value{shape: s, code: strconv.FormatInt(n, 10), isLoose: s.form == longForm}
}

func (g golang) cast(v value, to shape) value {
	return value{code: invocation(g.typeOf(to.withNull(false)), v.code)}
}

// isInterface reports whether null is a nil interface, and so stays nil in another interface.
func (g golang) isInterface(s shape) bool {
	return s.form == numberForm || s.form == anyForm || s.form == objectForm && !strings.HasPrefix(g.typeOf(s), "*")
}

func (g golang) convert(v value, to shape) value {
	switch {
	case g.isInterface(to) && v.form != nothingForm && v.within(to) && (!v.nullable || g.isInterface(v.shape)):
		return value{shape: to, code: v.code, level: v.level, isLoose: true}
	case v.same(to.withNull(false)):
		return value{shape: to, code: g.support("Ocl.pointer", nil, g.exact(v).code)}
	}
	return value{shape: to, code: g.support("Ocl.as", []shape{to}, v.code)}
}

func (g golang) exact(v value) value {
	if v.isLoose && v.constant != (null{}) {
		v.code, v.level, v.isLoose = invocation(g.typeOf(v.shape), v.code), primary, false
	}
	return v
}

func (g golang) support(name string, types []shape, args ...string) string {
	name = g.methodName(name[strings.Index(name, ".")+1:])
	if len(types) > 0 {
		var names []string
		for _, s := range types {
			names = append(names, g.typeOf(s))
		}
		name += "[" + strings.Join(names, ", ") + "]"
	}
	return invocation(g.runtime(name), args...)
}

func (g golang) isKind(v value, class *meta.Class) value {
	return derive(boolean, g.support("Ocl.isKindOf", []shape{objectOf(class)}, v.code), v)
}

func (golang) sameText(a, b value) value { return compare(a, "==", "!=", b) }

func goParameters(params []param) string {
	var all []string
	for _, p := range params {
		all = append(all, p.name+" "+p.typ)
	}
	return invocation("", all...)
}

func (golang) lambda(params []param, result string, body []string) string {
	head := "func" + goParameters(params) + " " + result
	const short = 70
	if len(body) == 1 && !strings.Contains(body[0], "\n") && len(resolveImports(head+body[0], func(string) string { return "ocl" })) < short {
		return head + " { " + body[0] + " }"
	}
	return head + " {\n" + strings.Join(body, "\n") + "\n}"
}

func (g golang) inline(v value) value {
	v.code = g.lambda(nil, g.typeOf(v.shape), g.returns(v, v.shape)) + "()"
	return v
}

func (g golang) declare(name string, v value) string {
	if v.isLoose {
		return "var " + name + " " + g.typeOf(v.shape) + " = " + v.code
	}
	return name + " := " + v.code
}

func (golang) lazy(name string, _ shape, supplier string) (declaration, use string) {
	return name + " := " + imported("sync") + ".OnceValue(" + supplier + ")", name + "()"
}

func (golang) ignore(name string) []string { return []string{"_ = " + name} }
func (golang) enter(model string) []string { return []string{"defer " + model + ".Enter()()"} }
func (golang) helper(name string) string   { return name }
func (golang) factory(c *class) string     { return c.constructors[0] }
func receiverOf(c *class) string           { return strings.ToLower(c.name[:1]) }

func (g golang) fromArgument(kind, argument string) string {
	return g.support("OclCollections.of", nil, kind, argument+"...")
}

func (golang) self(c *class) value {
	v := value{shape: objectOf(c.Class), code: receiverOf(c), receiver: receiverOf(c) + ".", isSelf: true, isSimple: true}
	if c.isSplit {
		v.code += ".self"
	}
	return v
}

func (golang) blank(c *class, name, model string) string {
	if name != "" {
		name += " := "
	}
	return name + invocation(c.constructors[1], model)
}

func (g golang) field(c *class, f *property, defaultValue string) (declaration, setup string) {
	holder, args := "One", []string{receiverOf(c), g.quote(f.key)}
	if f.Many() {
		holder, args = "Many", append(args, g.kindOf(f.kind()).code)
	} else if defaultValue != "" {
		args = append(args, defaultValue)
	}
	holder += "[" + g.typeOf(f.elem) + "]"
	return f.field + " *" + g.runtime(holder), g.fieldOf(c, f) + " = " + invocation(g.runtime("New"+holder), args...)
}

func (g golang) read(f *property, field string) (result, code string) {
	if g.isPointer(f.shape) {
		return g.typeOf(f.shape), field + ".OrNil()"
	}
	return g.typeOf(f.shape), field + ".Get()"
}

func (g golang) invariant(c *class, name, method string, message ...string) string {
	return invocation(g.runtime("AddInvariant"), append([]string{receiverOf(c), name, receiverOf(c) + "." + method}, message...)...)
}
