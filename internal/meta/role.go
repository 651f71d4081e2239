package meta

// A Role is the far end of a reference that has no opposite. Only OCL navigates it.
type Role struct {
	Name          string
	Many, Ordered bool
}
