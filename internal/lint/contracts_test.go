package lint

import (
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

// gaps returns each finding's code and subject with the guard that it breaks, and a ? for each open question.
func gaps(tb testing.TB, spec *core.Spec) string {
	tb.Helper()
	config := NewConfig()
	for _, r := range config.Rules {
		if r.Group != "contracts" {
			r.Level = Off
		}
	}
	report, err := Run(tb.Context(), spec, config)
	if err != nil {
		tb.Fatal(err)
	}
	var lines []string
	for _, f := range report.Findings {
		if lines = append(lines, f.Rule.Code); f.Counterexample != nil {
			lines[len(lines)-1] += " " + f.Counterexample.Breaks
		}
	}
	return strings.Join(lines, ", ") + strings.Repeat("?", len(report.Open))
}

func university(tb testing.TB) *core.Spec {
	tb.Helper()
	project, err := load.Open("../../examples/university/university.uml", load.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return project.Spec
}

func TestFindsTheGapsOfTheUniversity(t *testing.T) {
	const want = "C03 Student::enrolSubject::oneMore, C04 Student::oneCareer, C03 Student::enrolDegreeCareer::oneMore, " +
		"C03 Teacher::askForBeingNominated::oneMore, C04 Subject::capacity, C03 Subject::addStudent::oneMore"
	if got := gaps(t, university(t)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestContractsAreFaultedOrProved(t *testing.T) {
	const metamodel = `Account { balance:Int[1,1] limit:Int[1,1] rate:Real[1,1] owners:Owner[1,3] fans:Owner[0,*] *cards:Card[0,*] }
Owner { age:Int[1,1] }
Card { pin:Int[1,1] }
Account::go(n:Int[1,1] x:Real[1,1] o:Owner[1,1] other:Account)
`
	const invariants = `context Account inv covered: balance >= -limit inv limited: limit >= 0 inv rated: rate <= 0.25
inv few: fans->size() < 50 inv adults: fans->forAll(age >= 18)
context Card inv secret: pin > 0
context Account::go(n : Integer, x : Real, o : Owner, other : Account) `
	for contract, want := range map[string]string{
		"pre: n > 0 post: balance = balance@pre + n":                "",
		"pre: n > 0 post: balance = balance@pre - n":                "C04 Account::covered",
		"pre: n <= balance + limit post: balance = balance@pre - n": "",
		"pre: x < 0.3 post: rate = x":                               "C04 Account::rated",
		"pre: x + rate < 0.2 post: rate = rate@pre + x":             "",
		"pre: n > 0 pre: n + limit < 0":                             "C01",
		"pre: other = null":                                         "",
		"post: limit < 0":                                           "C02",
		"post: limit = limit + 1":                                   "C02",
		"post: balance < balance@pre":                               "C05 Account::covered",
		"post: balance > balance@pre":                               "",
		"post: balance >= -limit - 1":                               "",
		"body: balance + 1":                                         "C06",
		"body: owners->including(o)":                                "C04 Account.owners",
		"pre: owners->size() > 1 body: owners->excluding(o)":        "",
		"pre: o.age > 20 body: fans->including(o)":                  "C04 Account::few",
		"pre: fans->size() < 49 body: fans->including(o)":           "C04 Account::adults",
		"post: o.age = n":                                           "C04 Account::adults",

		"pre: o.age > 20 and fans->size() < 49 and fans->excludes(o) body: fans->including(o) post: fans->size() = fans@pre->size() + 1": "",
		"pre: n > 0 and n <= balance post: balance = balance@pre - n and other.balance = other.balance@pre + n":                          "C03 Account::go::post1",
		"post: cards->exists(c | c.oclIsNew() and c.pin = n)":                                                                            "C05 Card::secret",
	} {
		if got := gaps(t, spectest.Spec(t, metamodel, invariants+contract)); got != want {
			t.Errorf("%s\ngot %q, want %q", contract, got, want)
		}
	}
}

func TestListsAndUndefinedValues(t *testing.T) {
	const metamodel = "Stack { capacity:Int[1,1] items:Int[0,*] below:Stack }\nStack::go(n:Int[1,1])\nStack::ask(n:Int[1,1]):Int[1,1]"
	const do, ask = "context Stack::go(n : Integer) ", "context Stack::ask(n : Integer) : Integer "
	for contract, want := range map[string]string{
		do + "pre: items->size() < capacity body: items->including(n)":                                 "",
		do + "pre: items->size() <= capacity body: items->including(n)":                                "C04 Stack::bounded",
		do + "pre: items->size() < capacity post: items->includes(n)":                                  "",
		do + "post: items->isEmpty()":                                                                  "",
		do + "pre: items->size() > 1 post: items = items@pre->subOrderedSet(1, items@pre->size() - 1)": "",
		do + "pre: items->notEmpty() post: items = items@pre->subOrderedSet(1, items@pre->size() - 1)": "C03 ",
		do + "post: below.items->isEmpty()":                                                            "C03 ",
		ask + "post: result = items->last()":                                                           "C03 ",
		ask + "pre: items->notEmpty() post: result = items->last()":                                    "",
		ask + "post: result = if items->isEmpty() then 0 else items->last() endif":                     "",
		ask + "pre: n >= 0 post: result = capacity.div(n)":                                             "C03 ",
		ask + "pre: n > 0 post: result = capacity.div(n)":                                              "",
		ask + "pre: n > 0 body: below.capacity":                                                        "C03 ",
		ask + "pre: below <> null body: below.capacity":                                                "",
	} {
		if got := gaps(t, spectest.Spec(t, metamodel, "context Stack inv bounded: items->size() <= capacity "+contract)); got != want {
			t.Errorf("%s\ngot %q, want %q", contract, got, want)
		}
	}
}

func TestOnlyTheVersionThatRunsIsBlamed(t *testing.T) {
	spec := spectest.Spec(t, "Account { balance:Int[1,1] }\nSavings < Account\nAccount::take(n:Int[1,1])", `
context Savings inv noDebt: balance >= 0
context Account::take(n : Integer) pre: n > 0 post: balance = balance@pre - n
context Savings::take(n : Integer) pre: n <= balance`)
	if got := gaps(t, spec); got != "" {
		t.Errorf("got %s", got)
	}
}

func BenchmarkUniversityContracts(b *testing.B) {
	spec := university(b)
	for b.Loop() {
		gaps(b, spec)
	}
}
