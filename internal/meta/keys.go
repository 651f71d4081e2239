package meta

// DistinctBy returns the features in one of which any two objects of a reference must differ: its
// Keys, or the key of a map's entries.
func (f *Feature) DistinctBy() []*Feature {
	if f.Target != nil && f.Target.MapEntry {
		if key := f.Target.Feature("key"); key != nil {
			return []*Feature{key}
		}
	}
	return f.Keys
}
