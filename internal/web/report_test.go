package web_test

import (
	"strings"
	"testing"
)

func TestAReportDoesNotGrowWithTheSuite(t *testing.T) {
	workspace(t, "library")
	const command = "modelsmith generate library/library.ecore --size 3 -o - --html report.html >/dev/null -n "
	shell(t, command+"50")
	few := read(t, "report.html")
	shell(t, command+"50")
	if read(t, "report.html") != few {
		t.Error("the same run gave another report")
	}
	shell(t, command+"300")
	if many := read(t, "report.html"); len(many) > len(few)*11/10 || strings.Count(many, `"svg":`) != 48 {
		t.Errorf("the report of 50 models has %d bytes, and that of 300 has %d", len(few), len(many))
	}
}

func TestEveryPictureOfTheExamplesIsDrawn(t *testing.T) {
	workspace(t, "house", "staffing")
	shell(t, "modelsmith test house/units.mtest house/plans.mtest staffing --html report.html")
	_, data, _ := strings.Cut(read(t, "report.html"), `id="data">`)
	data, _, _ = strings.Cut(data, "</script>")
	figures := decoded[struct{ Figures []answer }](t, []byte(data)).Figures
	for _, f := range figures {
		if !strings.Contains(string(f.Result), "svg") {
			t.Errorf("a figure is %+v", f)
		}
	}
	if len(figures) < 5 {
		t.Errorf("there are %d figures", len(figures))
	}
}
