package ocl

import "slices"

// A Contract is the guards of one call of an operation.
type Contract struct {
	receiver      *Base
	before, after []*check
	start         int
	lastOldID     int64
	result        any
}

// NewContract starts a contract with no guards.
func NewContract(receiver Entity) *Contract { return &Contract{receiver: receiver.base()} }

func (c *Contract) check(kind ConstraintKind, name string, condition func() bool, message ...func() any) *check {
	return &check{kind: kind, name: name, object: c.receiver, condition: condition, message: message}
}

// Multiplicity bounds the number of values of an argument, of which nil has none.
func (c *Contract) Multiplicity(name string, argument any, lower, upper int) {
	count := len(valuesOf(argument))
	c.before = append(c.before, c.check(Multiplicity, name,
		func() bool { return lower <= count && count <= upper }, func() any { return miscount(count, lower, upper) }))
}

// Range bounds each value of an integer argument.
func (c *Contract) Range(name string, argument any, least, most int64) {
	c.before = append(c.before, c.check(ValueRange, name,
		func() bool { return inRange(valuesOf(argument), least, most) }, outOfRange(least, most)))
}

// Facets demands that the facets of a data type allow the spelling of each value of an argument.
func (c *Contract) Facets(name string, argument any, dataType string, allows func(string) bool) {
	c.before = append(c.before, c.check(Facet, name, func() bool { return areAllowed(valuesOf(argument), allows) }, notAllowed(dataType)))
}

func valuesOf(argument any) []any {
	switch value := plain(argument).(type) {
	case nil:
		return nil
	case *items:
		return value.list
	default:
		return []any{value}
	}
}

// Requires adds a precondition. A message is its author's account of a violation.
func (c *Contract) Requires(name string, condition func() bool, message ...func() any) {
	c.before = append(c.before, c.check(Precondition, name, condition, message...))
}

// Ensures adds a postcondition. A message is its author's account of a violation.
func (c *Contract) Ensures(name string, condition func() bool, message ...func() any) {
	c.after = append(c.after, c.check(Postcondition, name, condition, message...))
}

// Run runs a body between the guards, as one change.
func (c *Contract) Run(body func() error) error {
	m := c.receiver.model
	if err := m.owns(c.receiver); err != nil {
		return err
	}
	return m.Batch(func() error {
		if err := enforce(c.before); err != nil {
			return err
		}
		c.start, c.lastOldID = len(m.log), m.lastID
		if err := body(); err != nil {
			return err
		}
		return enforce(c.after)
	})
}

// Call runs a body with a result between the guards, as one change.
func Call[T any](c *Contract, body func() (T, error)) (result T, err error) {
	if err := c.Run(func() (err error) { c.result, err = body(); return err }); err != nil {
		return result, err
	}
	return Result[T](c), nil
}

// Result returns what the body returned.
func Result[T any](c *Contract) T {
	result, _ := c.result.(T) // nil is the zero value
	return result
}

// AtPre evaluates an expression in the state before the body ran, as OCL's @pre does.
func AtPre[T any](c *Contract, expression func() T) T {
	m := c.receiver.model
	later := m.rewind(c.start)
	defer func() {
		for _, e := range later {
			e.apply()
		}
		m.log = append(m.log, later...)
	}()
	value := expression()
	if view, ok := plain(value).(*items); ok {
		return As[T](&items{kind: view.kind, list: slices.Clone(view.list)})
	}
	return value
}

// Existing returns a value, and is invalid if that is an object that the body made.
func Existing[T any](c *Contract, value T) T {
	require(plain(value) == nil || !c.OclIsNew(value), "a new object has no state before the call")
	return value
}

// OclIsNew reports whether a value is an object that the body made.
func (c *Contract) OclIsNew(value any) bool {
	return IsKindOf[Entity](Defined(value)) && baseOf(value).id > c.lastOldID
}

func enforce(checks []*check) error {
	for _, c := range checks {
		if !Holds(c.condition) {
			return &ViolationError{[]Violation{c.violation()}}
		}
	}
	return nil
}
