package codegen

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
)

// java prints the expressions and members of Java 17.
type java struct{ *plan }

const javaKeywords = `abstract assert boolean break byte case catch char class const continue default do double else enum
	extends false final finally float for goto if implements import instanceof int interface long native new null package
	permits private protected public record return sealed short static strictfp super switch synchronized this throw throws
	transient true try var void volatile while yield java org`

func (j java) runtime(name string) string { return imported(j.name + ".ocl." + name) }

func (j java) dialect() dialect {
	kind, guard, isKeyword := j.runtime("Kind"), j.runtime("Violation")+".Kind", among(javaKeywords)
	firstPackage, _, _ := strings.Cut(j.name, ".") // a variable would hide it from a qualified name
	return dialect{
		mixesNumbers: true,
		keywords:     func(name string) bool { return isKeyword(name) || name == firstPackage },
		inherited:    among("model className invariant create equals hashCode toString getClass wait notify notifyAll clone finalize"),
		null:         "null", end: ";", ifOpen: "if (%s) {", loopOpen: "for (%[2]s %[1]s : %[3]s) {",
		unbounded:  j.runtime("Feature") + ".MANY",
		kinds:      [...]string{kind + ".SET", kind + ".ORDERED_SET", kind + ".BAG", kind + ".SEQUENCE"},
		guardKinds: [...]string{guard + ".INVARIANT", guard + ".MULTIPLICITY", guard + ".PRECONDITION", guard + ".POSTCONDITION"},
		modelType:  j.runtime("Model"), contractType: j.runtime("Contract"),
		modelOf:      "%.0smodel()",
		newContract:  j.runtime("Contract") + " %s = new " + j.runtime("Contract") + "(%s);",
		allInstances: "%s.allInstances(%s.class)",
		result:       "%s.<%s>result()", atPre: "%[1]s.%[3]satPre(%[2]s)", existing: "%s.existing(%s)",
		call: "%s.call(%s)", change: "%s.change(%s)",
		methodValue: "this::%[2]s", size: "size()", all: "stream().allMatch", some: "stream().anyMatch",
		toArgument: "%s", copyOut: j.runtime("OclCollections") + ".copy(%s)",
		stub: "throw new " + j.runtime("MissingBodyException") + "();%.0s",
	}
}

func (java) isSplit(c *class) bool         { return c.isMixin }
func (java) implName(c *class) string      { return c.name + "Impl" }
func (java) methodName(name string) string { return name }

func (java) literalName(enum string, l meta.Literal, names *namespace) string {
	return enum + "." + take(constantName(l.Name), names)
}

func (java) getterWords(f *meta.Feature) []string {
	switch all := words(constantName(f.Name)); {
	case f.Data == nil || f.Data.Kind != meta.Bool || !f.HasDefault:
		return []string{"get", featureWord(f)}
	case all[0] == "IS" && len(all) > 1:
		return []string{f.Name}
	}
	return []string{"is", f.Name}
}

func (j java) typeOf(s shape) string {
	if s.isPrimitive() && !s.nullable {
		return [...]string{"boolean", "int", "long", "double"}[s.form-boolForm]
	}
	return j.typeArgument(s)
}

func (j java) argumentType(s shape) string { return j.typeOf(s) }
func (java) hasNull(s shape) bool          { return !s.isPrimitive() }

func (j java) typeArgument(s shape) string {
	switch {
	case s.form == enumForm:
		return j.enum(s.enum).name
	case s.form == objectForm && j.class(s.class) == nil:
		return j.runtime("Entity")
	case s.form == objectForm:
		return j.class(s.class).name
	case s.form == collectionForm:
		return imported("java.util.Collection") + "<" + j.typeArgument(*s.elem) + ">"
	case s.form == tableForm:
		return j.runtime("Table")
	}
	return imported("java." + [...]string{
		nothingForm: "lang.Object", boolForm: "lang.Boolean", intForm: "lang.Integer", longForm: "lang.Long",
		doubleForm: "lang.Double", bigIntForm: "math.BigInteger", decimalForm: "math.BigDecimal", numberForm: "lang.Number",
		textForm: "lang.String", dateForm: "time.Instant", anyForm: "lang.Object",
	}[s.form])
}

// quote writes only ASCII. It uses \u only beyond that, since javac reads it before it reads strings.
func (java) quote(s string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(s)) {
		switch at := strings.IndexRune("\"\\\n\r\t", rune(unit)); {
		case at >= 0:
			out.WriteString(`\` + `"\nrt`[at:at+1])
		case unit < ' ' || unit == 0x7f:
			fmt.Fprintf(&out, `\%03o`, unit)
		case unit > 0x7f:
			fmt.Fprintf(&out, `\u%04x`, unit)
		default:
			out.WriteByte(byte(unit))
		}
	}
	return `"` + out.String() + `"`
}

func (java) pattern(_ *core.Expr, text string) (string, *diag.Diagnostic) { return text, nil }

func (java) fixedInt(n int64, s shape) value {
	if s.form == longForm {
		return value{shape: s, code: strconv.FormatInt(n, 10) + "L"}
	}
	return value{shape: s, code: strconv.FormatInt(n, 10)}
}

func (j java) cast(v value, to shape) value {
	return value{code: "(" + j.typeOf(to.withNull(false)) + ") " + v.operand(primary), level: unary}
}

func (j java) convert(v value, to shape) value {
	leaf, depth := to.leaf()
	switch isWithin := v.within(to); {
	case isWithin && v.form != nothingForm && to.form != collectionForm:
		return value{shape: to, code: v.code, level: v.level, isLoose: true, isBoxed: v.isBoxed || v.nullable}
	case isWithin:
		return value{shape: to, code: j.support("Ocl.cast", []shape{to}, v.code), isBoxed: true}
	case depth > 0:
		return value{shape: to, code: j.support("Ocl.asEach", []shape{to}, j.typeArgument(leaf)+".class", strconv.Itoa(depth), v.code)}
	}
	return value{shape: to, code: j.support("Ocl.as", nil, j.typeArgument(to)+".class", v.code), isBoxed: true}
}

func (j java) exact(v value) value {
	if !v.isLoose {
		return v
	}
	return derive(v.shape, j.support("Ocl.cast", []shape{v.shape}, v.code), v).boxed()
}

func (j java) typeArguments(types []shape) string {
	if len(types) == 0 {
		return ""
	}
	var names []string
	for _, s := range types {
		names = append(names, j.typeArgument(s))
	}
	return "<" + strings.Join(names, ", ") + ">"
}

func (j java) support(name string, types []shape, args ...string) string {
	class, method, _ := strings.Cut(name, ".")
	return invocation(j.runtime(class)+"."+j.typeArguments(types)+method, args...)
}

func (j java) isKind(v value, class *meta.Class) value {
	wanted := j.typeOf(objectOf(class))
	if !v.isLoose && (v.form == anyForm || v.form == objectForm && class.Is(v.class)) {
		return derive(boolean, v.operand(primary)+" instanceof "+wanted, v).binding(comparison)
	}
	return j.plan.call("Ocl.isKindOf", boolean, value{code: wanted + ".class"}, v)
}

func (java) sameText(a, b value) value {
	return derive(boolean, invocation(a.dot()+"equals", b.code), a, b)
}

func (java) lambda(params []param, _ string, body []string) string {
	var names []string
	for _, p := range params {
		names = append(names, p.name)
	}
	head := invocation("", names...)
	if len(names) == 1 {
		head = names[0]
	}
	switch len(body) {
	case 0:
		return head + " -> {}"
	case 1:
		return head + " -> " + strings.TrimSuffix(strings.TrimPrefix(body[0], "return "), ";")
	}
	return head + " -> {\n" + strings.Join(body, "\n") + "\n}"
}

func (j java) inline(v value) value {
	if v.condition == nil {
		v.code, v.isBoxed = j.support("Ocl.block", []shape{v.shape}, j.lambda(nil, "", j.returns(v, v.shape))), true
		return v
	}
	then, otherwise := j.coerce(*v.then, v.shape), j.coerce(*v.rest, v.shape)
	if v.form != objectForm { // or numbers would be promoted, and null unboxed
		then, otherwise = j.exact(then), j.exact(otherwise)
	}
	v.code = v.condition.operand(disjunction) + " ? " + then.operand(disjunction) + " : " + otherwise.code
	v.level, v.isLoose, v.isBoxed = conditional, then.isLoose || otherwise.isLoose, true
	return v
}

func (j java) declare(name string, v value) string {
	return j.typeOf(v.shape) + " " + name + " = " + v.code + ";"
}

func (j java) lazy(name string, s shape, supplier string) (declaration, use string) {
	declaration = imported("java.util.function.Supplier") + j.typeArguments([]shape{s}) + " " + name
	return declaration + " = " + j.support("Ocl.lazy", nil, supplier) + ";", name + ".get()"
}

func (java) ignore(string) []string { return nil }
func (java) enter(string) []string  { return nil } // the machine throws StackOverflowError

func (j java) fromArgument(kind, argument string) string {
	return j.support("OclCollections.convert", nil, kind, argument)
}

func (java) self(c *class) value {
	return value{shape: objectOf(c.Class), code: "this", isSelf: true, isSimple: true, isLoose: c.isSplit}
}

func (j java) blank(c *class, name, model string) string {
	if name != "" {
		name = c.impl + " " + name + " = "
	}
	return name + "new " + c.impl + "(" + model + ");"
}

func (java) factory(c *class) string     { return c.impl + ".create" }
func (j java) helper(name string) string { return j.helperName + "." + name }

func (j java) field(_ *class, f *property, defaultValue string) (declaration, setup string) {
	holder, args := j.runtime("One"), []string{"this", j.quote(f.key)}
	if f.Many() {
		holder, args = j.runtime("Many"), append(args, j.kindOf(f.kind()).code)
	} else if defaultValue != "" {
		args = append(args, defaultValue)
	}
	return "private final " + holder + j.typeArguments([]shape{f.elem}) + " " + f.field + " = " + invocation("new "+holder+"<>", args...) + ";", ""
}

func (j java) read(f *property, field string) (result, code string) {
	switch elem := j.typeArguments([]shape{f.elem}); {
	case !f.Many():
		return j.typeOf(f.shape), field + ".get()"
	case f.kind() == core.SetType:
		return imported("java.util.Set") + elem, field + ".asSet()"
	default:
		return imported("java.util.List") + elem, field + ".asList()"
	}
}

func (java) invariant(_ *class, name, method string, message ...string) string {
	return invocation("invariant", append([]string{name, "this::" + method}, message...)...) + ";"
}
