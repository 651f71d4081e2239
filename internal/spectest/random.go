package spectest

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

type draft struct {
	t        *rapid.T
	names    []string
	features map[string][]string
	ends     []end
	// attributes are those of A beside the Boolean, by name.
	attributes []string
	// wild expressions may depend on order, recur, and use what SAT cannot encode.
	wild bool
	// callable tells that the operation of A is defined.
	callable  bool
	variables int
}

type end struct {
	owner, name, target string
	many                bool
}

// Random draws the texts of a small metamodel and its OCL, for Spec. Beside containments and a Boolean
// it has at most that many cross references and attributes, so that Enumerate can list its models.
func Random(t *rapid.T, features int) (metamodel, ocl string) {
	d := &draft{t: t}
	metamodel, ocl = d.metamodel(features), d.operation()
	for i := range d.below(4) {
		context := d.pick(d.names...)
		condition := d.condition(context, "self", 2)
		if d.oneIn(2) { // most single conditions are too easily false
			condition += " or " + d.condition(context, "self", 2)
		}
		ocl += fmt.Sprintf("context %s inv i%d: %s\n", context, i, condition)
	}
	return metamodel, ocl
}

// RandomValue is like Random, but its one invariant is "let v = E in true" for any kind of expression E.
func RandomValue(t *rapid.T) (metamodel, ocl string) {
	d := &draft{t: t, wild: true}
	metamodel, ocl = d.metamodel(8), d.operation()
	at := place{d.pick(d.names...), "self", 3}
	objects, _ := d.objects(at)
	value := d.pick(d.condition(at.class, at.self, at.depth), d.integer(at), d.integers(at), objects)
	return metamodel, ocl + fmt.Sprintf("context %s inv: let v = %s in true\n", at.class, value)
}

func (d *draft) metamodel(features int) (metamodel string) {
	d.names, d.features = []string{"A", "B", "C"}[:rapid.IntRange(1, 3).Draw(d.t, "classes")], map[string][]string{}
	for i := range rapid.IntRange(0, 2).Draw(d.t, "containments") {
		d.addReference(fmt.Sprint("part", i), true, false)
	}
	for i := range features - rapid.IntRange(0, features).Draw(d.t, "fewer features") {
		if mayBeBag := i == 1; d.oneIn(2) {
			d.addAttribute(mayBeBag)
		} else {
			d.addReference(fmt.Sprint("link", i), false, mayBeBag && d.oneIn(2))
		}
	}
	d.features["A"] = append(d.features["A"], "on:Bool[1,1]")
	for i, name := range d.names {
		head := name
		if i > 0 && d.oneIn(3) {
			head += " < " + d.pick(d.names[:i]...)
		}
		if len(d.names) > 1 && d.oneIn(8) {
			head = "abstract " + head
		}
		metamodel += fmt.Sprintf("%s { %s }\n", head, strings.Join(d.features[name], " "))
	}
	return metamodel
}

func (d *draft) addAttribute(mayBeBag bool) {
	declaration := d.pick("n:Small[1,1]", "s:String", "c:Colour[1,1]", "n:Small[1,1]!", "s:String[1,1]")
	if mayBeBag && d.oneIn(2) {
		declaration = d.pick("ns:Small[0,2]~", "ns:Small[2,2]~", "ns:Small[1,2]")
	}
	if d.wild && d.oneIn(3) {
		declaration = d.pick("n:Int[1,1]", "n:Long[1,1]", "r:Real[1,1]", "ns:Small[0,*]~", "d:Date")
	}
	if name, _, _ := strings.Cut(declaration, ":"); !slices.Contains(d.attributes, name) {
		d.attributes, d.features["A"] = append(d.attributes, name), append(d.features["A"], declaration)
	}
}

// below hashes its draw, since rapid favours the ends of a range.
func (d *draft) below(n int) int {
	return int(rapid.Uint32().Draw(d.t, "choice")*2654435761>>16) % n
}

func (d *draft) pick(options ...string) string { return options[d.below(len(options))] }

func (d *draft) oneIn(n int) bool { return d.below(n) == n-1 }

func (d *draft) addReference(name string, containment, bag bool) {
	from, to := d.pick(d.names...), d.pick(d.names...)
	anyBounds := []string{"[0,*]", "[0,1]", "[0,2]", "[1,1]", "[0,*]", "[0,1]", "[1,*]", "[2,2]"}
	declare := func(prefix string, e end, bounds, opposite string) {
		e.many = !strings.HasSuffix(bounds, ",1]")
		d.ends, d.features[e.owner] = append(d.ends, e), append(d.features[e.owner], prefix+e.name+":"+e.target+bounds+opposite)
	}
	prefix, opposite, backBounds := "", "", anyBounds
	if containment {
		prefix, backBounds = "*", []string{"[0,1]", "[1,1]"}
	}
	if bag {
		if opposite = "~"; !d.wild {
			anyBounds = []string{"[0,2]", "[1,2]", "[2,2]"} // or there would be no end of models
		}
	} else if d.oneIn(2) {
		opposite = "#" + name + "Of"
		declare("", end{owner: to, name: name + "Of", target: from}, d.pick(backBounds...), "#"+name)
	}
	declare(prefix, end{owner: from, name: name, target: to}, d.pick(anyBounds...), opposite)
}

func (d *draft) condition(class, self string, depth int) string {
	if d.oneIn(2) {
		return d.richCondition(place{class, self, depth})
	}
	own := d.endsOf(class)
	number := func() string { return d.pick("1", "0", "2") }
	inner := d.variable()
	switch kind := d.below(12); {
	case kind == 0 && depth > 0:
		return "(" + d.condition(class, self, depth-1) + d.pick(" and ", " or ", " implies ") + d.condition(class, self, depth-1) + ")"
	case kind == 1 && depth > 0:
		return "(not (" + d.condition(class, self, depth-1) + "))"
	case kind == 2 && class == "A":
		return self + ".on"
	case kind == 3:
		return self + d.pick(".oclIsKindOf(", ".oclIsTypeOf(") + d.pick(d.names...) + ")"
	case kind == 4 && depth > 0:
		over := d.pick(d.names...)
		return fmt.Sprintf("%s.allInstances()->%s(%s | %s)", over, d.pick("forAll", "exists"), inner, d.condition(over, inner, depth-1))
	case kind <= 5 || len(own) == 0:
		return d.pick(d.names...) + ".allInstances()->size()" + d.comparison() + d.pick(number(), d.pick(d.names...)+".allInstances()->size()")
	default:
		e, other := rapid.SampledFrom(own).Draw(d.t, "end"), rapid.SampledFrom(own).Draw(d.t, "other end")
		path := self + "." + e.name
		switch {
		case kind == 6:
			return path + "->size()" + d.comparison() + self + "." + other.name + "->size()" + d.pick("", " + 1", " * 2")
		case kind == 7 && depth > 0:
			return fmt.Sprintf("%s->%s(%s | %s)", path, d.pick("forAll", "exists", "one"), inner, d.condition(e.target, inner, depth-1))
		case kind == 8:
			return path + d.pick("->includes(", "->excludes(") + self + ")"
		case kind == 9 && !e.many:
			return path + d.pick(" = null", " <> null", ".oclIsUndefined()", ".oclIsKindOf(A)")
		}
		return path + d.pick("", "->select(oclIsKindOf("+d.pick(d.names...)+"))") + "->size()" + d.comparison() + number()
	}
}
