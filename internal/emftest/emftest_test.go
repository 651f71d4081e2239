package emftest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/emftest"
)

const metamodel = `<ecore:EPackage xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" name="tree" nsURI="urn:tree" nsPrefix="tree">
  <eAnnotations source="http://www.eclipse.org/emf/2002/Ecore">
    <details key="validationDelegates" value="http://www.eclipse.org/emf/2002/Ecore/OCL/Pivot"/>
  </eAnnotations>
  <eClassifiers xsi:type="ecore:EClass" name="Node">
    <eAnnotations source="http://www.eclipse.org/emf/2002/Ecore"><details key="constraints" value="c"/></eAnnotations>
    <eAnnotations source="http://www.eclipse.org/emf/2002/Ecore/OCL/Pivot"><details key="c" value="true"/></eAnnotations>
    <eStructuralFeatures xsi:type="ecore:EReference" name="kids" upperBound="2" eType="#//Node" containment="true"/>
    <eStructuralFeatures xsi:type="ecore:EReference" name="friend" eType="#//Node"/>
    <eStructuralFeatures xsi:type="ecore:EAttribute" name="age" eType="#//Integer"/>
  </eClassifiers>
  <eClassifiers xsi:type="ecore:EDataType" name="Integer" instanceClassName="int"/>
</ecore:EPackage>`

func TestJudge(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "café au lait")
	write := func(name, text string) string {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	model := func(name, attributes, content string) string {
		return write(name, fmt.Sprintf(`<t:Node xmlns:t="urn:tree" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" %s>%s</t:Node>`, attributes, content))
	}
	tree := write("tree.ecore", metamodel)
	good := filepath.Dir(model("good/1.xmi", `xsi:schemaLocation="urn:tree ../tree.ecore"`, `<kids friend="/"/>`))
	rejected := map[string]emftest.Job{
		"at most 2":        {Metamodel: tree, Models: model("crowded.xmi", "", "<kids/><kids/><kids/>")},
		"'colour'":         {Metamodel: tree, Models: model("unknown.xmi", `colour="red"`, "")},
		"unresolved proxy": {Metamodel: tree, Models: model("dangling.xmi", "", `<friend href="absent.xmi#/"/>`)},
		"'urn:tree'":       {Models: model("lost.xmi", "", "")},
		"'old'":            {Metamodel: write("untyped.ecore", strings.Replace(metamodel, `instanceClassName="int"`, "", 1)), Models: model("aged.xmi", `age="1"`, `<kids age="old"/>`)},
		"'kids'":           {Metamodel: write("twice.ecore", strings.Replace(metamodel, `"friend"`, `"kids"`, 1))},
	}
	var jobs []emftest.Job
	var causes []string
	for cause, job := range rejected {
		jobs, causes = append(jobs, job), append(causes, cause)
	}
	for i, result := range emftest.Judge(t, jobs...) {
		if !strings.Contains(fmt.Sprint(result), causes[i]) {
			t.Errorf("want a problem with %s, got %v", causes[i], result)
		}
	}
	for _, result := range emftest.Accept(t, emftest.Job{Metamodel: tree, Models: good}, emftest.Job{Models: good}) {
		if len(result.Models) != 1 || result.Models[0].Objects != 2 {
			t.Errorf("want one model of two objects, got %v", result.Models)
		}
	}
}
