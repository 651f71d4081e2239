package xmlfile

import "testing"

func TestPathsOfURIsOnWindows(t *testing.T) {
	for _, c := range []struct{ path, volume, want string }{
		{"/C:/My models/a.ecore", "D:", "C:/My models/a.ecore"}, // as EMF writes it after file:
		{"///c:/a.ecore", "D:", "c:/a.ecore"},
		{`C:\models\a.ecore`, "D:", "C:/models/a.ecore"},
		{`..\a.ecore`, "D:", "../a.ecore"},
		{"/models/a.ecore", "D:", "D:/models/a.ecore"},
		{"////Host/share/a.ecore", `\\host\share`, "//Host/share/a.ecore"},
		{"////host/share2/a.ecore", `\\host\share`, ""},
		{`\\host\share\a.ecore`, "C:", ""},
	} {
		if got, isLocal := onWindows(c.path, c.volume); isLocal != (c.want != "") || isLocal && got != c.want {
			t.Errorf("%s on %s: got %s, %v; want %q", c.path, c.volume, got, isLocal, c.want)
		}
	}
}
