package codegen

import (
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/output"
)

// A dialect is what differs between languages and takes no code to say. Strings with % are formats.
type dialect struct {
	exportsByCase bool // public names are upper case
	hasErrors     bool // a method that can fail returns an error, and does not throw
	mixesNumbers  bool // a comparison converts its operands by itself
	wideInts      bool // an int can hold more than 32 bits
	keywords      func(string) bool
	inherited     func(string) bool // names of members that are taken in every class

	null, end, ifOpen, loopOpen string
	unbounded                   string
	kinds                       [4]string // of collections, in the order of core.TypeKind
	guardKinds                  [4]string // in the order of contract.GuardKind
	modelType, contractType     string
	modelOf, newContract        string
	allInstances                string // of a model and a type
	result, atPre, call, change string // of a contract or a model, and an argument; result has a type
	existing                    string // of a contract and a value
	methodValue                 string // of a receiver and a name
	size, all, some             string
	toArgument, copyOut         string // a collection as a setter takes it, and as a loop can range over it
	stub                        string // of a body that is yet to be written; it takes the results before the error
}

// A param is a variable with its type.
type param struct{ name, typ string }

// A language prints what the plan and the translator have decided.
type language interface {
	dialect() dialect
	// isSplit reports whether a class becomes an interface, with an implementation beside it.
	isSplit(c *class) bool
	implName(c *class) string
	literalName(enum string, l meta.Literal, names *namespace) string
	getterWords(f *meta.Feature) []string
	methodName(name string) string // of the support library

	typeOf(s shape) string
	typeArgument(s shape) string
	argumentType(s shape) string        // as public methods take it
	typeArguments(types []shape) string // of a method, where inference could go wrong
	hasNull(s shape) bool               // whether the type holds null even if the shape is not nullable
	quote(s string) string
	pattern(e *core.Expr, text string) (string, *diag.Diagnostic)
	fixedInt(n int64, s shape) value
	cast(v value, to shape) value // between primitive numbers
	convert(v value, to shape) value
	exact(v value) value
	// support calls a function of the support library, named as Class.method.
	support(name string, typeArguments []shape, args ...string) string
	isKind(v value, class *meta.Class) value
	sameText(a, b value) value
	lambda(params []param, result string, body []string) string
	// inline gives code to a value that is statements.
	inline(v value) value
	declare(name string, v value) string
	lazy(name string, s shape, supplier string) (declaration, use string)
	ignore(name string) []string
	fromArgument(kind, argument string) string

	self(c *class) value
	blank(c *class, name, model string) string // makes an object, and declares the name unless that is empty
	factory(c *class) string
	helper(name string) string
	enter(model string) []string // at the start of a recursive function
	field(c *class, f *property, defaultValue string) (declaration, setup string)
	read(f *property, field string) (result, code string)
	invariant(c *class, name, method string, message ...string) string

	testStyle() testStyle
	classFiles(text *classText) []output.Source
	enumFile(e *enum) output.Source
	helperFile(functions []method) output.Source
	testFile(name string, c *class, tests []method) output.Source
	projectFiles(tests []string) []output.Source
}

// A method is one of a class, or a function.
type method struct {
	member
	doc, ocl  string // ocl is quoted below doc
	params    []param
	result    string // empty if it has none
	canFail   bool
	overrides bool
	toWrite   string // the operation whose body the developer must write here
	body      []string
}

// classText is all that is printed of a class.
type classText struct {
	*class
	fields, setup []string
	constructor   *method // nil if the class is abstract
	methods       []method
}
