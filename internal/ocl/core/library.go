package core

import "slices"

// Names of Library nodes that OCL has no operation for.
const (
	Unknown = "unknown" // has no value that we can know; Value says why
	Stored  = "stored"  // the derived Feature of a, known only if the model holds values for it
	AtPre   = "@pre"    // a, whose last step reads the state before the operation
)

// A shape is a family of types in a signature.
type shape uint8

const (
	anything shape = iota // null too
	aBoolean
	anInteger
	aReal
	aString
	anOrderable
	anOpaque
	anObject
	aType
	aCollection
	anOrdered
	aUnique
	someNumbers
	someOrderables
	aMap

	// Results that depend on the receiver and the arguments.
	lowered     // lower works it out
	itsOwn      // the receiver's type
	itsElement  // of a collection; the values of a map
	common      // of the receiver and the argument
	widened     // the receiver's, with elements that include the last argument
	widenedAll  // the receiver's, with elements that include those of the argument
	someStrings // Sequence(String)
)

func (s shape) String() string {
	return [...]string{
		"OclAny", "Boolean", "Integer", "Real", "String", "a number, a string or a date", "a data value", "an object", "a type",
		"Collection", "Sequence or OrderedSet", "Set or OrderedSet", "numbers", "numbers, strings or dates", "Map",
	}[s]
}

func (s shape) fits(t *Type) bool {
	switch s {
	case anything:
		return true
	case aBoolean, anInteger, aReal, aString:
		return t.Conforms([...]*Type{Boolean, Integer, Real, String}[s-aBoolean])
	case anOrderable:
		return aReal.fits(t) || aString.fits(t) || t.isDate()
	case anOpaque:
		return t.Kind == OpaqueType
	case anObject:
		return t.Kind == ObjectType || t.Kind == AnyType || t.Kind == VoidType
	case aType:
		return t.Kind == ClassifierType
	case aCollection:
		return t.IsCollection()
	case anOrdered:
		return t.Kind.IsOrdered()
	case aUnique:
		return t.Kind.IsUnique()
	case someNumbers:
		return t.IsCollection() && aReal.fits(t.Elem)
	case someOrderables:
		return t.IsCollection() && anOrderable.fits(t.Elem)
	default:
		return t.Kind == MapType
	}
}

// A Signature is an operation of the library. Either lower defines it by other nodes, or it is a
// Library node, to which every back end must give a meaning.
type Signature struct {
	receiver shape
	Name     string
	params   []shape
	result   shape
}

// LibraryNames returns the operations that are always Library nodes.
func LibraryNames() (all []string) {
	for _, s := range library {
		if s.result != lowered {
			all = append(all, s.Name)
		}
	}
	return all
}

// findSignature returns the first signature that fits a receiver and its arguments, or nil.
func findSignature(name string, args []*Expr) *Signature {
	for i := range library {
		s := &library[i]
		if s.Name == name && s.receiver.fits(args[0].Type) &&
			slices.EqualFunc(s.params, args[1:], func(s shape, arg *Expr) bool { return s.fits(arg.Type) || arg.Type.Kind == VoidType }) {
			return s
		}
	}
	return nil
}

type of = []shape

var library = [...]Signature{
	{anything, "=", of{anything}, lowered},
	{anything, "<>", of{anything}, lowered},
	{anything, "oclIsUndefined", nil, lowered},
	{anything, "oclIsInvalid", nil, aBoolean},
	{anything, "oclIsNew", nil, aBoolean},
	{anything, "oclAsSet", nil, lowered},
	{anything, "oclType", nil, lowered},
	{anything, "oclIsKindOf", of{aType}, aBoolean},
	{anything, "oclIsTypeOf", of{aType}, aBoolean},
	{anything, "oclAsType", of{aType}, lowered},
	{anything, "toString", nil, aString},

	{anObject, "oclContainer", nil, lowered},
	{anObject, "oclContents", nil, lowered},
	{anObject, "oclModelType", nil, lowered},
	{anObject, "oclModelTypes", nil, lowered},
	{anObject, "oclIsModelKindOf", of{aType}, lowered},
	{anObject, "oclAsModelType", of{aType}, lowered},
	{anObject, "eContainer", nil, lowered},
	{anObject, "eContents", nil, lowered},
	{anObject, "eAllContents", nil, lowered},
	{anObject, "eCrossReferences", nil, lowered},
	{anObject, "eContainingFeature", nil, lowered},
	{anObject, "eContainmentFeature", nil, lowered},
	{anObject, "eClass", nil, lowered},
	{anObject, "eIsProxy", nil, lowered},

	{aType, "allInstances", nil, lowered},
	{aType, "conformsTo", of{aType}, aBoolean},
	{aType, "isSuperTypeOf", of{aType}, lowered},

	{aBoolean, "not", nil, lowered},
	{aBoolean, "and", of{aBoolean}, lowered},
	{aBoolean, "or", of{aBoolean}, lowered},
	{aBoolean, "xor", of{aBoolean}, lowered},
	{aBoolean, "implies", of{aBoolean}, lowered},

	{aReal, "+", of{aReal}, lowered},
	{aReal, "-", of{aReal}, lowered},
	{aReal, "*", of{aReal}, lowered},
	{aReal, "/", of{aReal}, aReal},
	{aReal, "-", nil, lowered},
	{aReal, "abs", nil, itsOwn},
	{aReal, "floor", nil, anInteger},
	{aReal, "round", nil, anInteger},
	{aReal, "max", of{aReal}, common},
	{aReal, "min", of{aReal}, common},
	{anInteger, "div", of{anInteger}, anInteger},
	{anInteger, "mod", of{anInteger}, anInteger},
	{anInteger, "toInteger", nil, anInteger},
	{anInteger, "toUnlimitedNatural", nil, anInteger},

	{anOrderable, "<", of{anOrderable}, lowered},
	{anOrderable, ">", of{anOrderable}, lowered},
	{anOrderable, "<=", of{anOrderable}, lowered},
	{anOrderable, ">=", of{anOrderable}, lowered},
	{anOrderable, "compareTo", of{anOrderable}, lowered},
	{anOpaque, "<", of{anOpaque}, lowered},
	{anOpaque, ">", of{anOpaque}, lowered},
	{anOpaque, "<=", of{anOpaque}, lowered},
	{anOpaque, ">=", of{anOpaque}, lowered},

	{aString, "size", nil, lowered},
	{aString, "+", of{aString}, lowered},
	{aString, "concat", of{aString}, aString},
	{aString, "substring", of{anInteger, anInteger}, aString},
	{aString, "at", of{anInteger}, aString},
	{aString, "characters", nil, someStrings},
	{aString, "indexOf", of{aString}, anInteger},
	{aString, "lastIndexOf", of{aString}, anInteger},
	{aString, "startsWith", of{aString}, aBoolean},
	{aString, "endsWith", of{aString}, aBoolean},
	{aString, "equalsIgnoreCase", of{aString}, aBoolean},
	{aString, "toUpperCase", nil, aString},
	{aString, "toLowerCase", nil, aString},
	{aString, "toUpper", nil, aString},
	{aString, "toLower", nil, aString},
	{aString, "trim", nil, aString},
	{aString, "toInteger", nil, anInteger},
	{aString, "toReal", nil, aReal},
	{aString, "toBoolean", nil, aBoolean},
	{aString, "matches", of{aString}, aBoolean},
	{aString, "replaceAll", of{aString, aString}, aString},
	{aString, "replaceFirst", of{aString, aString}, aString},
	{aString, "substituteAll", of{aString, aString}, aString},
	{aString, "substituteFirst", of{aString, aString}, aString},
	{aString, "tokenize", nil, someStrings},
	{aString, "tokenize", of{aString}, someStrings},
	{aString, "tokenize", of{aString, aBoolean}, someStrings},

	{aCollection, "size", nil, lowered},
	{aCollection, "isEmpty", nil, lowered},
	{aCollection, "notEmpty", nil, lowered},
	{aCollection, "includes", of{anything}, lowered},
	{aCollection, "excludes", of{anything}, lowered},
	{aCollection, "includesAll", of{aCollection}, lowered},
	{aCollection, "excludesAll", of{aCollection}, lowered},
	{aCollection, "count", of{anything}, anInteger},
	{aCollection, "including", of{anything}, lowered},
	{aCollection, "excluding", of{anything}, lowered},
	{aCollection, "includingAll", of{aCollection}, lowered},
	{aCollection, "excludingAll", of{aCollection}, lowered},
	{aCollection, "union", of{aCollection}, lowered},
	{aCollection, "intersection", of{aCollection}, lowered},
	{aCollection, "product", of{aCollection}, lowered},
	{aCollection, "flatten", nil, lowered},
	{aCollection, "asSet", nil, lowered},
	{aCollection, "asOrderedSet", nil, lowered},
	{aCollection, "asBag", nil, lowered},
	{aCollection, "asSequence", nil, lowered},
	{aCollection, "selectByKind", of{aType}, lowered},
	{aCollection, "selectByType", of{aType}, lowered},
	{someNumbers, "sum", nil, lowered},
	{someOrderables, "max", nil, itsElement},
	{someOrderables, "min", nil, itsElement},

	{aUnique, "-", of{aCollection}, lowered},
	{aUnique, "symmetricDifference", of{aUnique}, lowered},

	{anOrdered, "at", of{anInteger}, itsElement},
	{anOrdered, "first", nil, itsElement},
	{anOrdered, "last", nil, itsElement},
	{anOrdered, "indexOf", of{anything}, anInteger},
	{anOrdered, "reverse", nil, itsOwn},
	{anOrdered, "append", of{anything}, widened},
	{anOrdered, "prepend", of{anything}, widened},
	{anOrdered, "insertAt", of{anInteger, anything}, widened},
	{anOrdered, "appendAll", of{aCollection}, widenedAll},
	{anOrdered, "prependAll", of{aCollection}, widenedAll},
	{anOrdered, "subSequence", of{anInteger, anInteger}, itsOwn},
	{anOrdered, "subOrderedSet", of{anInteger, anInteger}, itsOwn},

	{aMap, "at", of{anything}, itsElement},
	{aMap, "keys", nil, lowered},
	{aMap, "values", nil, lowered},
	{aMap, "size", nil, lowered},
	{aMap, "isEmpty", nil, lowered},
	{aMap, "notEmpty", nil, lowered},
	{aMap, "includes", of{anything}, lowered},
	{aMap, "excludes", of{anything}, lowered},
	{aMap, "includes", of{anything, anything}, lowered},
	{aMap, "excludes", of{anything, anything}, lowered},
	{aMap, "includesAll", of{aCollection}, lowered},
	{aMap, "excludesAll", of{aCollection}, lowered},
	{aMap, "includesValue", of{anything}, lowered},
	{aMap, "excludesValue", of{anything}, lowered},
	{aMap, "includesMap", of{aMap}, aBoolean},
	{aMap, "excludesMap", of{aMap}, aBoolean},
	{aMap, "including", of{anything, anything}, lowered},
	{aMap, "excluding", of{anything, anything}, lowered},
	{aMap, "excluding", of{anything}, lowered},
	{aMap, "excludingAll", of{aCollection}, lowered},
	{aMap, "includingMap", of{aMap}, common},
	{aMap, "excludingMap", of{aMap}, itsOwn},
}
