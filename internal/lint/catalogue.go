package lint

// This file holds the 30 quality properties of López-Fernández, Guerra and de Lara, in mmSpec.

const solverGroup, ownGroup = "solver", "own"

// catalogue returns all built-in rules, at their default levels.
func catalogue() (all []*Rule) {
	for _, group := range []struct {
		name  string
		rules []*Rule
	}{
		{solverGroup, solverRules()}, {"contracts", contractRules()},
		{"design", designRules()}, {"practice", practiceRules()}, {"naming", namingRules()}, {"metrics", metricRules()},
	} {
		for _, rule := range group.rules {
			rule.Group, rule.usual, all = group.name, rule.Level, append(all, rule)
		}
	}
	return all
}

func property(code, name, message, fix, text string) *Rule {
	return &Rule{Code: code, Name: name, Message: message, Fix: fix, Property: text}
}

func (r *Rule) at(level Level) *Rule {
	r.Level = level
	return r
}

func (r *Rule) upTo(limit int) *Rule {
	r.Limit = limit
	return r
}

func (r *Rule) guessed() *Rule {
	r.Heuristic = true
	return r
}

func designRules() []*Rule {
	return []*Rule{
		property("D01", "repeated-attribute", "{name} is repeated in every subclass of a superclass", "move it up to the superclass",
			`no attribute a => owner some class{sub-to{depth 1} some class{super-to{depth 1} 2 class,
  super-to{depth 1} no class{has{own} no attribute{name = a, type some datatype{type-of a}}}}}.`),
		property("D02", "isolated-class", "{name} takes part in no reference and no hierarchy", "connect it to another class, or remove it",
			`no class{2 class} => and{sub-to no class, super-to no class, has no reference, type-of no reference}.`),
		property("D03", "single-subclass", "{name} is abstract and has just one subclass", "merge the two classes",
			`no class{abstract} => super-to{depth 1} strictly 1 class.`),
		property("D04", "containment-cycle", "{name} lies on a cycle of containments", "make one of them a plain reference, unless the objects are meant to nest",
			`no reference r{containment} => target some class{super-to{or-equal} some class{
  reaches{containment, or-equal} some class{has r}}}.`),
		property("D05", "abstract-under-concrete", "{name} is abstract and extends a concrete class", "make the superclass abstract, or the subclass concrete",
			`no class{abstract} => sub-to{depth 1} some class{not abstract}.`),
		property("D06", "mutual-containment", "{name} and its opposite are both containments", "make one end a plain reference",
			`no reference{containment} => opposite some reference{containment}.`).at(Error),
		property("D07", "overridden-attribute", "{name} has the name of an inherited feature", "remove or rename it, since a file can give only the inherited one a value",
			`no attribute a => owner some class{has{inherited} some feature{name = a}}.`).at(Warning),
		property("D08", "zero-upper-bound", "{name} has the upper bound 0", "raise the bound, or remove the feature",
			`no feature => upper = 0.`).at(Warning),
		property("D09", "mandatory-container", "{name} has two possible containers, and one of them is mandatory", "make the reference to the container optional",
			`no class{sub-to no class{held-by 2 reference, held-by some reference{opposite some reference{required}}}}
  => and{held-by 2 reference, held-by some reference{opposite some reference{required}}}.`),
		property("D10", "contains-own-superclass", "{name} requires a part of its owner's own class or superclass, so nesting may never end",
			"make it optional, or see that some subclass needs no such part",
			`no reference r{containment, required} => target some class{super-to{or-equal} some class{has{own} r}}.`),
	}
}

func practiceRules() []*Rule {
	return []*Rule{
		property("BP01", "diamond", "{name} inherits from one class by two routes", "remove one of the generalisations",
			`no class c => sub-to some class{super-to{or-equal} 2 class{super-to{depth 1} c}}.`),
		property("BP02", "no-concrete-subclass", "{name} is abstract and has no concrete descendant", "add a concrete subclass, or make the class concrete",
			`every class{abstract} => super-to some class{not abstract}.`),
		property("BP03", "no-root", "no root class contains all the others", "add a class that contains the rest, so that a model is one tree",
			`some class r{not abstract} => no class{not abstract, not reached-from{containment, or-equal} r}.`),
		property("BP04", "two-containers", "{name} has two possible containers", "keep one containment, and make the others plain references",
			`no class{sub-to no class{held-by 2 reference}} => held-by 2 reference.`),
		property("BP05", "unused-concrete-top", "{name} is concrete, heads a hierarchy and takes part in no association", "make it abstract",
			`no class{not abstract, root{inheritance}, not leaf} => and{has no reference, type-of no reference}.`),
		property("BP06", "missing-opposite", "{name} is answered by a reference that is not its opposite", "declare the two as opposites, if they are the ends of one association",
			`no reference r{not opposite, not derived} => owner some class c{
  type-of some reference{not opposite, not derived, owner some class{not is c, type-of r}}}.`),
	}
}

func namingRules() []*Rule {
	return []*Rule{
		property("N01", "attribute-repeats-class", "{name} repeats the name of its class", "drop the name of the class from it",
			`no attribute a => mentions some class{has{own} a}.`),
		property("N02", "attribute-named-as-class", "{name} is named like a class", "make it a reference to that class, or rename it",
			`no attribute => named-like some class.`),
		property("N03", "association-not-verb", "{name} is named by no verb phrase", "name it for what it does, as in owns or worksFor",
			`every reference{not containment, not container} => or{verb, opposite some reference{verb}}.`).guessed(),
		property("N04", "class-name", "{name} is named by no singular noun phrase in Pascal case", "name it for one instance, as in LivingRoom",
			`every class => and{pascal-case, noun, not plural}.`).guessed(),
		property("N05", "long-name", "{name} has a name of more characters than the limit of {limit}", "shorten it",
			`every element => length <= {limit}.`).upTo(50),
		property("N06", "feature-case", "{name} is not named in camel case", "begin in lower case and join the words, as in startDate",
			`every feature => camel-case.`),
		property("N07", "attribute-not-noun", "{name} is named by no noun phrase", "name it for its value, as in startDate",
			`every attribute{not boolean} => noun.`).guessed(),
		property("N08", "boolean-not-verb", "{name} is a Boolean named by no verb phrase", "name it as a statement, as in isOpen or hasKey",
			`every attribute{boolean} => verb.`).guessed(),
		property("N09", "synonyms", "{name} has a synonym among the classes", "merge the classes, or name them for what sets them apart",
			`no class => synonym-of some class.`).guessed(),
	}
}

func metricRules() []*Rule {
	return []*Rule{
		property("M01", "many-attributes", "{name} declares more attributes than the limit of {limit}", "move those that belong together into a class of their own",
			`every class => has{own} 0..{limit} attribute.`).upTo(10),
		property("M02", "fan-out", "{name} refers to more classes than the limit of {limit}", "split it, or give the classes a common superclass",
			`every class => reaches{jumps 1, declared} 0..{limit} class.`).upTo(5),
		property("M03", "fan-in", "{name} is referred to by more classes than the limit of {limit}", "move the references up to a common superclass",
			`every class => reached-from{jumps 1, declared} 0..{limit} class.`).upTo(5),
		property("M04", "deep-hierarchy", "{name} has more levels above it than the limit of {limit}", "merge the levels that add little",
			`every class => depth <= {limit}.`).upTo(5),
		property("M05", "many-subclasses", "{name} has more direct subclasses than the limit of {limit}", "group them under further abstract classes, or use an enumeration",
			`every class => super-to{depth 1} 0..{limit} class.`).upTo(10),
	}
}
