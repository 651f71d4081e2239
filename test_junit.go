package modelsmith

import (
	"encoding/xml"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelsmith-dev/modelsmith/internal/output"
	"github.com/modelsmith-dev/modelsmith/internal/suite"
)

type junitCounts struct {
	Tests    int       `xml:"tests,attr"`
	Failures int       `xml:"failures,attr"`
	Errors   int       `xml:"errors,attr"`
	Time     junitTime `xml:"time,attr"`
}

type junitTime time.Duration

// MarshalText gives seconds, never with an exponent, which the schemas forbid.
func (t junitTime) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", time.Duration(t).Seconds()), nil
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases  []junitCase `xml:"testcase"`
	Output string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr,omitempty"`
	Time    junitTime     `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns the report as JUnit XML. An undecided test is an error there, because servers count a
// skipped one as a success. So are a file that could not run and a scenario that ends in an error.
func (r *TestReport) JUnit() []byte {
	var all junitSuites
	for _, file := range r.Files {
		group := junitSuite{Name: file.Name, Output: file.Detail()}
		tests := file.Tests
		if file.Status == TestError {
			tests = []*TestResult{file}
		}
		for _, test := range tests {
			c := newJUnitCase(file.Name, test)
			group.Cases = append(group.Cases, c)
			group.count(c)
			all.count(c)
		}
		all.Suites = append(all.Suites, group)
	}
	data, _ := xml.MarshalIndent(all, "", "  ") // these types always have an encoding
	return append(append([]byte(xml.Header), data...), '\n')
}

// WriteJUnit writes JUnit's bytes whole or not at all, and never over an input of the tests, or as an
// .mtest file, which is what --junit *.mtest would ask for.
func (r *TestReport) WriteJUnit(path string) error {
	if suite.IsTestFile(path) {
		return badOption("%s is named as a file of tests: give the JUnit report a name such as report.xml", path)
	}
	return output.File(path, r.JUnit(), r.inputs)
}

func (n *junitCounts) count(c junitCase) {
	n.Time += c.Time
	if n.Tests++; c.Failure != nil {
		n.Failures++
	} else if c.Error != nil {
		n.Errors++
	}
}

func newJUnitCase(file string, test *TestResult) junitCase {
	class := filepath.ToSlash(strings.TrimSuffix(file, filepath.Ext(file))) // servers take what follows a dot for the class
	c := junitCase{Name: test.Name, Class: class, File: file, Line: test.Position.Line, Time: junitTime(test.Elapsed)}
	problem := &junitProblem{Message: test.Summary, Type: string(test.Status), Text: test.account()}
	switch test.Status {
	case TestPassed:
		c.Output = test.Summary
	case TestFailed:
		if c.Failure = problem; test.ScenarioResult != nil && test.Outcome == ScenarioError {
			c.Failure, c.Error, problem.Type = nil, problem, string(ScenarioError)
		}
	case TestError:
		problem.Message = test.Errors[0].String()
		fallthrough
	default:
		c.Error = problem
	}
	return c
}

// account tells all that went wrong in a test and its parts.
func (r *TestResult) account() string {
	var out strings.Builder
	for _, d := range r.Errors {
		out.WriteString(d.String() + "\n")
	}
	out.WriteString(r.Detail())
	for _, part := range r.Tests {
		if part.Status != TestPassed {
			out.WriteString(part.Name + ": " + part.Summary + "\n" + part.account())
		}
	}
	return out.String()
}
