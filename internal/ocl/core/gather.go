package core

import (
	"errors"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

func (c *compiler) gatherEmbedded(embedded []Embedded) {
	for _, e := range embedded {
		if e.Kind != MessageClause {
			c.add(c.embeddedUnit(e))
		}
	}
	for _, e := range embedded {
		if e.Kind != MessageClause {
			continue
		}
		message := c.embeddedUnit(e)
		for _, u := range c.units {
			if u.Kind == InvariantClause && u.Name == e.Name && u.Context.Class == message.Context.Class && u.data == message.data {
				u.message, u.errors = message.body, append(u.errors, message.errors...)
			}
		}
	}
}

func (c *compiler) embeddedUnit(e Embedded) *unit {
	u := &unit{
		Clause:  Clause{Kind: e.Kind, Name: e.Name, Feature: e.Feature, Operation: e.Operation, Pos: e.Source.At(0, len(e.Source.Text))},
		checker: checker{names: c.spec.names, classic: e.Classic, imports: e.Imports}, inMetamodel: true,
	}
	if e.Kind == BodyClause && IsInvariant(e.Operation) {
		u.Kind, u.Name, u.Operation = InvariantClause, e.Operation.Name, nil
	}
	owner := classifier{class: e.Class, data: e.DataType}
	switch {
	case e.Class != nil:
	case e.Feature != nil:
		owner.class = e.Feature.Owner
	case e.Operation != nil:
		owner.class = e.Operation.Owner
	}
	if u.Context = owner.typ(); owner.class != nil {
		u.pkg, u.contextName = owner.class.Package, owner.class.Name
	} else {
		u.pkg, u.contextName, u.data = e.DataType.Package, e.DataType.Name, e.DataType
	}
	var err error
	u.body, err = syntax.ParseExpr(e.Source)
	errors.As(err, &u.errors)
	return u
}

// IsInvariant knows an operation that EMF's validator calls by its signature.
func IsInvariant(op *meta.Operation) bool {
	return ParameterType(op.Result) == Boolean && len(op.Parameters) == 2 &&
		op.Parameters[0].Data != nil && op.Parameters[0].Data.Name == "EDiagnosticChain"
}

func (c *compiler) gatherFile(file *syntax.File) {
	unresolved := 0
	for _, context := range file.Contexts {
		head := unit{checker: checker{names: c.spec.names, imports: file.Imports}, Clause: Clause{selfName: context.Self}}
		head.resolveContext(context)
		if unresolved += len(head.errors); unresolved > diag.MaxErrors {
			c.errors.Add(context.Path.Pos, "ocl/limit", "checking stops here, after %d mistakes in contexts", diag.MaxErrors)
			return
		}
		for _, written := range context.Clauses {
			u := head
			u.errors, u.edits = slices.Clone(head.errors), nil
			u.takeClause(written, context)
			c.add(&u)
		}
	}
}

func (u *unit) takeClause(written *syntax.Clause, context *syntax.Context) {
	for u.Kind < DefClause && u.Kind.String() != written.Keyword {
		u.Kind++
	}
	u.Name, u.Pos = written.Name, written.Pos
	if u.Kind == InvariantClause || u.Kind == DefClause {
		u.Feature, u.Operation, u.paramNames, u.operationPath = nil, nil, nil, syntax.Path{}
	}
	if u.Kind == DefClause {
		u.definition = written
	}
	switch {
	case written.Fault != nil:
		u.errors = append(u.errors, written.Fault)
	case u.Context == faulty:
		if u.Name == "" && u.Kind != InvariantClause && u.Kind != DefClause {
			u.Name = context.Path.Last()
		}
	case (u.Kind == DeriveClause || u.Kind == InitClause) && u.Feature == nil:
		u.fail(written.Pos, "ocl/misplaced-clause", "%s needs a property as its context, as in: context Class::property : Type", u.Kind)
	case BodyClause <= u.Kind && u.Kind <= PostClause && !context.IsOperation:
		u.fail(written.Pos, "ocl/misplaced-clause", "%s needs an operation as its context, as in: context Class::operation() : Type", u.Kind)
	default:
		u.body, u.message = written.Body, written.Message
	}
}

func (u *unit) resolvePackage(path syntax.Path) {
	for _, matches := range [...]func(*meta.Package, []string) bool{u.leadsTo, namedWithGaps} {
		if i := slices.IndexFunc(u.mm.Packages, func(p *meta.Package) bool { return matches(p, path.Names) }); i >= 0 {
			u.pkg = u.mm.Packages[i]
			return
		}
	}
	var all []string
	for _, p := range u.mm.Packages {
		all = append(all, p.Name)
	}
	hint := diag.Suggest(path.Last(), all)
	if hint == "" {
		hint = " (the metamodel's is " + all[0] + ")"
	}
	u.fail(path.Pos, "ocl/unknown-package", "there is no package %s%s", path, hint)
}

// namedWithGaps lets a declaration leave out some of the packages around p, as Dresden OCL does.
func namedWithGaps(p *meta.Package, names []string) bool {
	last := len(names) - 1
	if !named(p, names[last:]) {
		return false
	}
	for ; p != nil && last >= 0; p = p.Parent {
		if named(p, names[last:last+1]) {
			last--
		}
	}
	return last < 0
}

func (u *unit) resolveContext(context *syntax.Context) {
	if context.Package.Names != nil {
		u.resolvePackage(context.Package)
	}
	path := context.Path
	isMember := context.IsOperation || context.Type != nil ||
		slices.ContainsFunc(context.Clauses, func(c *syntax.Clause) bool { return c.Keyword == "derive" || c.Keyword == "init" })
	if isMember && len(path.Names) > 1 {
		path = path.Qualifier()
	} else if context.IsOperation {
		u.Context = u.fail(path.Pos, "ocl/unknown-operation", "an operation's context needs its class, as in Class::%s()", path).Type
		return
	}
	u.contextName = path.Last()
	if k, ok := u.findClassifier(path); ok {
		u.Context, u.data, u.pkg = k.typ(), k.data, k.pkg
	} else if u.Context = u.namedType(path); u.Context == Any {
		u.Context = ClassType(u.mm.Object)
	}
	switch {
	case u.Context == faulty || len(path.Names) == len(context.Path.Names):
	case u.Context.Kind != ObjectType:
		u.Context = u.fail(path.Pos, "ocl/type-mismatch", "%s is no class", path).Type
	case context.IsOperation:
		u.resolveOperation(context)
	default:
		u.resolveFeature(context.Path)
	}
}

func (u *unit) resolveFeature(path syntax.Path) {
	name := path.Last()
	if u.Feature = u.Context.Class.Feature(name); u.Feature == nil {
		u.Context = u.fail(path.Pos, "ocl/unknown-property", "%s has no property %s%s", u.Context, name, diag.Suggest(name, u.propertyNames(u.Context))).Type
	}
}

// resolveOperation needs the types of the parameters only to tell overloads apart.
func (u *unit) resolveOperation(context *syntax.Context) {
	name := context.Path.Last()
	var declared []*Type
	for _, d := range context.Params {
		u.paramNames, declared = append(u.paramNames, d.Name), append(declared, u.declaredType(d))
	}
	exact := func(op *meta.Operation) bool {
		return slices.EqualFunc(op.Parameters, declared, func(p *meta.Parameter, t *Type) bool { return ParameterType(p).Same(t) })
	}
	for _, class := range u.Context.Class.Ancestors {
		for _, op := range class.Operations {
			if op.Name == name && len(op.Parameters) == len(declared) && (u.Operation == nil || exact(op) && !exact(u.Operation)) {
				u.Operation = op
			}
		}
	}
	u.operationPath, u.paramTypes = context.Path, declared
}
