package meta

// A Member is a feature as a class diagram draws it, which Ecore cannot always say.
type Member struct {
	// Name is the attribute's or the role's. Features of one class that share it hold the same values,
	// if they are Navigable.
	Name         string
	Association  string // its name, if it has one
	Lower, Upper int
	Navigable    bool
	Composite    bool // its values are parts of its owner
	// Mandatory attributes are carried by every object, even if their value is an empty list.
	Mandatory bool
	// Entries are the types of the keys and values of a map, which is held as text. Either may be nil.
	Entries [2]*DataType
	PerKey  *KeyBounds // of a qualified end that has any
}

// KeyBounds limit the partners under each value of a qualifier that is in use.
type KeyBounds struct {
	Lower, Upper int
	Attribute    string // of the partner, if that is the key
	Ample        bool   // each link could have a key of its own
}

// Drawn returns the feature as a class diagram has it.
func (f *Feature) Drawn() Member {
	if f.Member != nil {
		return *f.Member
	}
	return Member{
		Name: f.Name, Lower: f.Lower, Upper: max(f.Upper, 1), Navigable: !f.Hidden, Composite: f.Containment,
		Mandatory: f.Data != nil && f.Lower > 0 && !f.Derived && !f.Static,
	}
}
