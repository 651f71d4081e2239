package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// writeGrowthInputs makes the inputs of the growth part, at that many times the usual size.
func writeGrowthInputs(dir string, times int) error {
	err := os.MkdirAll(filepath.Join(dir, "many"), 0o777)
	write := func(name, text string) {
		err = cmp.Or(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	write("org.ecore", ecoreFile("org", orgClasses))
	write("org.ocl", orgOCL)
	write("org.mtest", orgTests(3*times))
	write("copy.atl", orgATL)
	write("wide.xmi", organisation(1, 1000*times, 1, 0))
	write("deep.xmi", organisation(9*times, 100, 1, 0))
	write("linked.xmi", organisation(1, 200*times, 50, 0))
	write("small.xmi", organisation(1, 5*times, 1, 0))
	write("big.ecore", ecoreFile("big", bigClasses(7*times)))
	write("big.ocl", bigOCL(7*times))
	for i := range 30 * times {
		write(fmt.Sprintf("many/%d.xmi", i), organisation(1+i%3, 2+i%7, i%3, uint64(i)))
	}
	return err
}

const namespaces = `xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"`

func ecoreFile(name, classes string) string {
	classes = strings.NewReplacer(
		"<class ", `<eClassifiers xsi:type="ecore:EClass" `, "</class>", "</eClassifiers>",
		"<attr ", `<eStructuralFeatures xsi:type="ecore:EAttribute" `, "<ref ", `<eStructuralFeatures xsi:type="ecore:EReference" `,
		`eType="E`, `eType="ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//E`).Replace(classes)
	return fmt.Sprintf(`<ecore:EPackage %s xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore" name=%q nsURI="urn:%[2]s" nsPrefix=%[2]q>%s</ecore:EPackage>`,
		namespaces, name, classes)
}

const orgClasses = `
<class name="Unit">
  <attr name="name" lowerBound="1" eType="EString"/>
  <ref name="units" upperBound="-1" eType="#//Unit" containment="true"/>
  <ref name="staff" upperBound="-1" eType="#//Person" containment="true" eOpposite="#//Person/unit"/>
</class>
<class name="Person">
  <attr name="id" iD="true" lowerBound="1" eType="EString"/>
  <attr name="age" eType="EInt"/>
  <ref name="unit" eType="#//Unit" eOpposite="#//Unit/staff"/>
  <ref name="boss" eType="#//Person"/>
  <ref name="knows" upperBound="-1" eType="#//Person"/>
</class>`

const orgOCL = `package org
context Unit
inv named: Unit.allInstances()->isUnique(name)
inv staffDiffer: staff->forAll(a, b | a <> b implies a.id <> b.id)
context Person
inv adult: age >= 18 and age <= 99
inv ownID: Person.allInstances()->select(p | p.id = self.id)->size() = 1
inv bossIsColleague: boss <> null implies unit.staff->includes(boss)
inv nobodyIsOwnBoss: boss <> null implies boss->closure(boss)->excludes(self)
inv knowsOthers: knows->forAll(p | p <> self and p.age > 0)
endpackage
`

const orgATL = `-- @path Org=org.ecore
-- @path New=org.ecore
module Copy;
create OUT : New from IN : Org;
helper context Org!Person def: reports : Sequence(Org!Person) = Org!Person.allInstancesFrom('IN')->select(p | p.boss = self);
rule Unit { from s : Org!Unit to t : New!Unit (name <- s.name, units <- s.units, staff <- s.staff) }
rule Person { from s : Org!Person to t : New!Person (id <- s.id, age <- s.age + s.reports->size(), boss <- s.boss, knows <- s.knows) }
`

// organisation is a valid model of nested units. Each person knows some others, anywhere in it.
func organisation(depth, staff, known int, seed uint64) string {
	random, people := rand.New(rand.NewPCG(seed, 0)), depth*staff
	var xmi strings.Builder
	fmt.Fprintf(&xmi, "<org:Unit %s xmlns:org=\"urn:org\" name=\"unit0\">\n", namespaces)
	for person := range people {
		rank := person % staff
		if rank == 0 && person > 0 {
			fmt.Fprintf(&xmi, "<units name=\"unit%d\">\n", person/staff)
		}
		fmt.Fprintf(&xmi, `<staff id="p%d" age="%d"`, person, 18+random.IntN(50))
		if rank > 0 {
			fmt.Fprintf(&xmi, ` boss="p%d"`, person-1-random.IntN(rank))
		}
		var others []string
		for links, other := min(known, people-1), person; len(others) < links; {
			other += 1 + random.IntN((people-1)/links)
			others = append(others, fmt.Sprintf("p%d", other%people))
		}
		fmt.Fprintf(&xmi, " knows=%q/>\n", strings.Join(others, " "))
	}
	return xmi.String() + strings.Repeat("</units>", depth-1) + "</org:Unit>\n"
}

// bigClasses is a metamodel in which a class inherits from an earlier one or is contained in one.
func bigClasses(classes int) string {
	random := rand.New(rand.NewPCG(1, 0))
	supertypes, features := make([]string, classes), make([]string, classes)
	for c := range classes {
		features[c] += fmt.Sprintf(`<attr name="n%d" eType="EInt"/><attr name="s%[1]d" lowerBound="1" eType="EString"/>
			<ref name="r%[1]d" upperBound="%d" eType="#//C%d"/>`, c, []int{1, -1}[c%2], random.IntN(classes))
		if c == 0 {
			continue
		}
		if earlier := random.IntN(c); earlier > 0 && c%3 > 0 {
			supertypes[c] = fmt.Sprintf(` eSuperTypes="#//C%d"`, earlier)
		} else {
			features[earlier] += fmt.Sprintf(`<ref name="k%d" upperBound="-1" eType="#//C%[1]d" containment="true"/>`, c)
		}
	}
	var text strings.Builder
	for c := range classes {
		fmt.Fprintf(&text, "<class name=\"C%d\"%s>%s</class>\n", c, supertypes[c], features[c])
	}
	return text.String()
}

// bigOCL has an invariant for each class.
func bigOCL(classes int) string {
	forms := []string{
		"n# >= 3 and n# < 40", "r#->size() <= 2", "s#.size() > 2", "n# > 0 implies r#->notEmpty()",
		"C#.allInstances()->isUnique(n#)", "r#->forAll(x | x <> self)", "n# = r#->size() + 1",
	}
	var text strings.Builder
	for c := range classes {
		text.WriteString(strings.ReplaceAll("context C# inv i#: "+forms[c%len(forms)]+"\n", "#", fmt.Sprint(c)))
	}
	return "package big\n" + text.String() + "endpackage\n"
}

func orgTests(tests int) string {
	var text strings.Builder
	text.WriteString("metamodel \"org.ecore\"\nconstraints \"org.ocl\"\nbounds at most 2 Unit, at most 5 Person\n")
	for i := range tests {
		fmt.Fprintf(&text, []string{
			"positive example t%d { p : Person { attr age = %d } extension rules: p => reference 2 Person. }\n",
			"negative example t%d { p : Person { attr age = %d ref boss = q } q : Person { ref boss = p } }\n",
		}[i%2], i, 18+i%80)
	}
	return text.String()
}
