package match

// Restless suits a matcher, before its first search, to a model that changes all over between searches.
// To try some more candidates then costs less than to keep indexes of them.
func (m *Matcher) Restless() { m.few = 48 }
