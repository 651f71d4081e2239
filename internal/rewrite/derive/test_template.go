package derive

// testTemplate follows patternTemplate in the test language.
const testTemplate = `
TestEngine
	running RunningTestCase* contains
	testcases TestCase* contains
RunningTestCase
	testcase EString!
	status Status
	phase EInt
	steps_spent EIntegerObject
	time_spent EDoubleObject
Status = notexecuted inprogress passed failed error
TestCase
	name EString!
	model EString
	paths Paths
	phases Phase+ contains
Paths = first all some
Phase abstract
	pattern Pattern! contains
	next Phase
Event < Phase
Check abstract < Phase
	immNext Phase
	limit LivelockResolution contains
When < Check
Assert < Check
LivelockResolution
	steps EIntegerObject
	seconds EDoubleObject
`
