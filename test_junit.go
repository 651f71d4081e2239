package modelsmith

import (
	"encoding/xml"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/output"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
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
// skipped one as a success. So is a file that could not run.
func (r *TestReport) JUnit() []byte {
	var all junitSuites
	for _, file := range r.Files {
		suite := junitSuite{Name: file.Name, Output: file.Detail()}
		tests := file.Tests
		if file.Status == TestError {
			tests = []*TestResult{file}
		}
		for _, test := range tests {
			c := newJUnitCase(file.Name, test)
			suite.Cases = append(suite.Cases, c)
			suite.count(c)
			all.count(c)
		}
		all.Suites = append(all.Suites, suite)
	}
	data, _ := xml.MarshalIndent(all, "", "  ") // these types always have an encoding
	return append(append([]byte(xml.Header), data...), '\n')
}

// WriteJUnit writes JUnit's bytes whole or not at all, and never over an input of the tests.
func (r *TestReport) WriteJUnit(path string) error { return output.File(path, r.JUnit(), r.inputs) }

func (n *junitCounts) count(c junitCase) {
	if n.Tests++; c.Failure != nil {
		n.Failures++
	} else if c.Error != nil {
		n.Errors++
	}
}

func newJUnitCase(file string, test *TestResult) junitCase {
	c := junitCase{Name: test.Name, Class: file, File: file, Line: test.Position.Line}
	problem := &junitProblem{Message: test.Summary, Type: string(test.Status), Text: test.account()}
	switch test.Status {
	case TestPassed:
		c.Output = test.Summary
	case TestFailed:
		c.Failure = problem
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
