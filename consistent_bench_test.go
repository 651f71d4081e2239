package modelsmith_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith"
)

const campus = `classdiagram campus {
  abstract class Person { String name; }
  class Student extends Person { int year; }
  class Teacher extends Person;
  class Course { String title; }
  class Hall;
  association [100..300] Student (students) <-> (courses) Course [100..150];
  association [1] Teacher (teacher) <-> (teaches) Course [2..3];
  composition [1] Hall (hall) <-> (hosts) Course [0..100];
}`

// repeated writes a line for each number below n.
func repeated(n int, line func(i int) string) string {
	var out strings.Builder
	for i := range n {
		out.WriteString(line(i) + "\n")
	}
	return out.String()
}

// staff is a whole state of examples/staffing with that many objects, a quarter of them employees and a quarter managers.
func staff(objects int) string {
	return repeated(objects/4, func(i int) string {
		return fmt.Sprintf(`m%d:Manager { name = "M%[1]d"; contract = permanent; experience = 5; };
e%[1]d:Employee { name = "E%[1]d"; contract = temporary; };
s%[1]d:Task { start = "2024-03-04"; priority = 1; };
t%[1]d:Task { start = "2024-05-06"; priority = 2; };
link e%[1]d (doneBy) <-> (worksOn) s%[1]d, t%[1]d;
link e%[1]d -> (managedBy) m%[1]d;`, i)
	})
}

// term has 1,000 objects, of which that many are known to be students and 200 to be courses, and 5,000 links.
func term(students int) string {
	return repeated(1000, func(i int) string {
		switch {
		case i < 200:
			return fmt.Sprintf("o%d:Course {};", i)
		case i < 200+students:
			return fmt.Sprintf("o%d:Person { year = 1; };", i)
		}
		return fmt.Sprintf("o%d:Object {};", i)
	}) + repeated(5000, func(i int) string { return fmt.Sprintf("link o%d -> (courses) o%d;", 200+i%500, i*i%199) })
}

// stranded has numbers that work out, but its last course finds too few students with room.
func stranded() string {
	names := func(stem string, n int) string {
		return strings.ReplaceAll(strings.TrimSpace(repeated(n, func(i int) string { return fmt.Sprint(stem, i) })), "\n", ", ")
	}
	return repeated(500, func(i int) string { return fmt.Sprintf("a%d:A {}; b%[1]d:B {};", i) }) +
		"link " + names("a", 300) + " -> (b) " + names("b", 300) + ";"
}

// BenchmarkConsistent times what the command does: reading both files, the verdict, and the witness or the relaxations.
func BenchmarkConsistent(b *testing.B) {
	reviewed, err := os.ReadFile("examples/staffing/reviewed.cd")
	if err != nil {
		b.Fatal(err)
	}
	const regular = "classdiagram regular { class A; class B; association [300] A -> B [300]; }"
	for _, c := range []struct{ name, cd, od, allow, want string }{
		{"100000 strict", string(reviewed), staff(100_000), "", modelsmith.Consistent},
		{"100000 strict inconsistent", string(reviewed), staff(100_000) + "late:Employee {};", "", modelsmith.Inconsistent},
		{"1000 open", campus, term(300), "links types subtypes odAttrs", modelsmith.Consistent},
		{"1000 open with more objects", campus, term(800), "objects links types subtypes odAttrs", modelsmith.Consistent},
		{"1000 open inconsistent by counting", campus, term(700), "links types subtypes odAttrs", modelsmith.Inconsistent},
		{"1000 open inconsistent by flow", regular, stranded(), "links types", modelsmith.Inconsistent},
	} {
		cd, od := filepath.Join(b.TempDir(), "bench.cd"), filepath.Join(b.TempDir(), "bench.od")
		if os.WriteFile(cd, []byte(c.cd), 0o600) != nil || os.WriteFile(od, []byte("objectdiagram bench {\n"+c.od+"}"), 0o600) != nil {
			b.Fatal("cannot write the diagrams")
		}
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				semantics, _ := modelsmith.ChooseSemantics("", strings.Fields(c.allow)...)
				got, err := readPair(b, cd, od).Check(b.Context(), modelsmith.CheckOptions{Semantics: semantics})
				if err != nil || got.Verdict != c.want {
					b.Fatalf("%+v, %v", got, err)
				} else if got.Witness != nil && got.Witness.AddedLinks > 0 {
					b.ReportMetric(float64(len(got.Witness.OD())), "witness-bytes")
				}
			}
		})
	}
	b.Run("all", func(b *testing.B) {
		for b.Loop() {
			if got, err := readPair(b, "examples/staffing/reviewed.cd", "examples/staffing/review.od").CheckAll(b.Context(), 0); err != nil || got.Consistent != 36 {
				b.Fatalf("%+v, %v", got, err)
			}
		}
	})
}

func readPair(tb testing.TB, cd, od string) *modelsmith.ObjectDiagram {
	tb.Helper()
	spec, err := modelsmith.Load(cd, modelsmith.LoadOptions{})
	if err != nil {
		tb.Fatal(err)
	}
	d, err := spec.ReadObjectDiagram(od)
	if err != nil {
		tb.Fatal(err)
	}
	return d
}
