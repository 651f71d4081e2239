package atl

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// A builtin is an operation of ATL's library on some receivers.
type builtin struct {
	on     receivers
	arity  int
	apply  meaning
	isJava bool // it is a method that EMFVM finds by reflection, after all helpers
}

// A meaning computes a result from a receiver and its arguments.
type meaning func(c *caller, a []value) value

// A catalogue lists the operations with a name. The first that applies to a receiver counts.
type catalogue map[string][]builtin

// library is set on first use, which also spares the package a cycle of initializations.
func library() catalogue {
	libraryOnce.Do(func() {
		theLibrary = make(catalogue, 192)
		theLibrary.addNumbers()
		theLibrary.addMathematics()
		theLibrary.addStrings()
		theLibrary.addJavaStrings()
		theLibrary.addCollections()
		theLibrary.addOrdered()
		theLibrary.addSetsAndMaps()
		theLibrary.addReflection()
		theLibrary.addGeneral()
	})
	return theLibrary
}

var (
	libraryOnce sync.Once
	theLibrary  catalogue
)

// add lists an operation under each of some names.
func (l catalogue) add(names string, on receivers, arity int, apply meaning) {
	for name := range strings.FieldsSeq(names) {
		l[name] = append(l[name], builtin{on, arity, apply, false})
	}
}

func (l catalogue) addJava(names string, on receivers, arity int, apply meaning) {
	for name := range strings.FieldsSeq(names) {
		l[name] = append(l[name], builtin{on, arity, apply, true})
	}
}

// isJavaMethod reports whether EMFVM would find a method that we lack, so that it is no crash there.
func isJavaMethod(name string, sort receivers) bool {
	known := "getClass hashCode"
	switch {
	case sort == onString:
		known += " writeTo writeToWithCharset getBytes toCharArray codePointAt compareToIgnoreCase intern strip isBlank repeat valueOf subSequence"
	case sort&(onCollection|onMap) != 0:
		known += " add addAll remove removeAll retainAll clear put putAll set iterator toArray entrySet subList"
	case sort&(onObject|onClass) != 0:
		known += " refInvokeOperation getInstanceById eResource eAllContents eCrossReferences eContainingFeature eContainmentFeature eGet eSet eIsSet eIsProxy getEStructuralFeature"
	case sort&(onNumber|onSymbol) != 0:
		known += " longValue floatValue shortValue byteValue compareTo isNaN isInfinite getTime"
	case sort&(onTuple|onModule) != 0:
		known += " asMap"
	}
	return slices.Contains(strings.Fields(known), name)
}

// hasEffect reports whether an operation of the library changes something, or reads what changes.
func hasEffect(name string) bool {
	return slices.Contains([]string{"debug", "println", "refSetValue", "refUnsetValue", "refGetValue", "newInstance", "newInstanceIn", "resolveTemp"}, name)
}

// same is Java's equals, for which 1 is not 1.0, and an ordered set is a set.
func same(a, b value) bool {
	const sets = onSet | onOrderedSet
	if sortOf(a)&sets != 0 && sortOf(b)&sets != 0 {
		return eval.Equal(a.As(eval.Set), b.As(eval.Set))
	}
	return eval.Equal(a, b)
}

func (c *caller) same(a, b value) bool {
	c.spend(min(a.Weight(), b.Weight()))
	return same(a, b)
}

func (l catalogue) addGeneral() {
	l.add("=", onAny, 1, func(c *caller, a []value) value { return eval.BoolValue(c.same(a[0], a[1])) })
	l.addJava("equals", onAny, 1, func(c *caller, a []value) value { return eval.BoolValue(c.same(a[0], a[1])) })
	l.add("<>", onAny, 1, func(c *caller, a []value) value { return eval.BoolValue(!c.same(a[0], a[1])) })
	l.add("oclIsUndefined", onAny, 0, func(_ *caller, a []value) value { return eval.BoolValue(a[0].Kind() == eval.Null) })
	l.add("toString", onString|onNumber|onSymbol, 0, func(c *caller, a []value) value { return eval.StringValue(c.javaText(a[0])) })
	l.add("toString", onAny, 0, func(c *caller, a []value) value { return eval.StringValue(c.prettyText(a[0])) })
	l.add("debug", onAny, 0, func(c *caller, a []value) value { return c.debug(a[0], "") })
	l.add("debug", onAny, 1, func(c *caller, a []value) value { return c.debug(a[0], c.javaText(a[1])) })
	l.add("println", onString, 0, func(c *caller, a []value) value {
		if c.log != nil {
			fmt.Fprintln(c.log, a[0].Text())
		}
		return c.missing(c.name)
	})
	l.add("not", onBoolean, 0, func(_ *caller, a []value) value { return eval.BoolValue(!a[0].IsTrue()) })
	l.add("and", onBoolean, 1, func(c *caller, a []value) value { return eval.BoolValue(a[0].IsTrue() && c.boolean(a[1])) })
	l.add("or", onBoolean, 1, func(c *caller, a []value) value { return eval.BoolValue(a[0].IsTrue() || c.boolean(a[1])) })
	l.add("xor", onBoolean, 1, func(c *caller, a []value) value { return eval.BoolValue(a[0].IsTrue() != c.boolean(a[1])) })
	l.add("implies", onBoolean, 1, func(c *caller, a []value) value { return eval.BoolValue(!a[0].IsTrue() || c.boolean(a[1])) })
	l.addJava("booleanValue", onBoolean, 0, func(_ *caller, a []value) value { return a[0] })
	l.add("resolveTemp", onModule, 2, func(c *caller, a []value) value { return c.resolveTemp(a[1], a[2]) })
}

func (m *machine) debug(v value, label string) value {
	text := m.prettyText(v)
	if label != "" {
		text = label + ": " + text
	}
	if m.log != nil {
		fmt.Fprintln(m.log, text)
	}
	return v
}

func (l catalogue) addReflection() {
	classOf := func(v value) *class { return v.Thing().(*class) }
	l.add("oclIsKindOf", onAny, 1, func(c *caller, a []value) value { return eval.BoolValue(c.conforms(a[0], a[1])) })
	l.add("oclIsTypeOf", onAny, 1, func(c *caller, a []value) value {
		return eval.BoolValue(c.conforms(a[0], a[1]) && c.typeOf(a[0]) == a[1] && a[1] != nativeType("OclAny"))
	})
	l.add("oclType", onAny, 0, func(c *caller, a []value) value { return c.typeOf(a[0]) })
	l.add("refImmediateComposite", onObject, 0, func(c *caller, a []value) value { return c.container(a[0]) })
	l.addJava("eContainer", onObject, 0, func(c *caller, a []value) value { return c.container(a[0]) })
	l.addJava("eContents", onObject, 0, func(c *caller, a []value) value { return c.contents(a[0]) })
	l.addJava("eClass", onObject, 0, func(c *caller, a []value) value { return c.typeOf(a[0]) })
	l.add("refGetValue", onAny, 1, func(c *caller, a []value) value {
		return (&reader{machine: c.machine, name: strings.Clone(c.text(a[1]))}).read(a[0])
	})
	l.add("refSetValue", onAny, 2, func(c *caller, a []value) value {
		c.set(a[0], strings.Clone(c.text(a[1])), nil, a[2])
		return a[0]
	})
	l.add("refUnsetValue", onAny, 1, func(c *caller, a []value) value {
		c.unset(a[0], strings.Clone(c.text(a[1])))
		return a[0]
	})
	l.add("allInstances", onClass, 0, func(c *caller, a []value) value { return c.allInstances(classOf(a[0])) })
	l.add("allInstancesFrom", onClass, 1, func(c *caller, a []value) value { return c.extent(c.storeNamed(c.text(a[1])), classOf(a[0])) })
	l.add("newInstance", onClass, 0, func(c *caller, a []value) value { return c.create(c.outputFor("", classOf(a[0])), classOf(a[0])) })
	l.add("newInstanceIn", onClass, 1, func(c *caller, a []value) value { return c.create(c.storeNamed(c.text(a[1])), classOf(a[0])) })
	l.addJava("getName", onClass, 0, func(c *caller, a []value) value { return c.aboutClass(classOf(a[0]), "name") })
	l.add("conformsTo", onClass|onType, 1, func(c *caller, a []value) value {
		switch sort := sortOf(a[0]); {
		case sort != sortOf(a[1]):
			return c.expected("a type of the same sort", a[1])
		case sort == onClass:
			return eval.BoolValue(classOf(a[0]).is(classOf(a[1])))
		}
		return eval.BoolValue(a[0].Thing().(native).instances&^a[1].Thing().(native).instances == 0)
	})
}

func (m *machine) conforms(v, typ value) bool {
	switch t := typ.Thing().(type) {
	case *class:
		return m.isKind(v, t)
	case native:
		return t.instances&sortOf(v) != 0
	}
	m.expected("a type", typ)
	return false
}

func (m *machine) typeOf(v value) value {
	if v.Kind() == eval.Object {
		return m.classOf(v).value()
	}
	return eval.HandleValue(&natives[slices.IndexFunc(natives[:], func(t any) bool { return t.(native).instances&sortOf(v) != 0 })])
}

// aboutClass reads a feature of a class, which is an EClass to ATL.
func (m *machine) aboutClass(c *class, name string) value {
	var classes []*meta.Class
	switch name {
	case "name":
		return eval.StringValue(c.Name)
	case "abstract":
		return eval.BoolValue(c.Abstract && !c.Implicit)
	case "interface":
		return eval.BoolValue(c.Interface)
	case "eSuperTypes":
		classes = c.Supers
	case "eAllSuperTypes":
		classes = allSupers(c.Class, nil)
	default:
		if strings.HasPrefix(name, "e") || strings.HasPrefix(name, "instance") {
			return m.crash(KindUnsupported, "reading %s of a class is not supported", name)
		}
		return m.crash(kindNoFeature, "a class has no feature %s", name)
	}
	base := len(m.args)
	for _, other := range classes {
		m.args = append(m.args, c.of.classes[other.ID].value())
	}
	return m.gather(eval.Sequence, base)
}

// allSupers lists each ancestor after its own, as EMF does.
func allSupers(c *meta.Class, all []*meta.Class) []*meta.Class {
	for _, super := range c.Supers {
		if !slices.Contains(all, super) {
			all = append(allSupers(super, all), super)
		}
	}
	return all
}
