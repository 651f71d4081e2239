package core

import "github.com/modelsmith-dev/modelsmith/internal/meta"

// Host is the Name of a Library node whose meaning comes from a language that is lowered to the
// core, such as ATL. Its Value tells that language what to do with the Args.
const Host = "(host)"

// Derivation returns the function by which OCL computes a feature for a class, or nil if it does not.
func (s *Spec) Derivation(f *meta.Feature, c *meta.Class) *Function {
	if root := s.names.derived[f]; root != nil && root.For(c).Body.Name != Stored {
		return root.For(c)
	}
	return nil
}
