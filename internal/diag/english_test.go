package diag

import "testing"

func TestEnglish(t *testing.T) {
	var got []string
	for n, noun := range []string{"Rack", "Entry", "Entry", "Key", "Class", "Shelf", "Families", "Box"} {
		got = append(got, Count(n, noun))
	}
	if text := Series(got, "or"); text != "0 Racks, 1 Entry, 2 Entries, 3 Keys, 4 Classes, 5 Shelves, 6 Families or 7 Boxes" {
		t.Error(text)
	}
}
