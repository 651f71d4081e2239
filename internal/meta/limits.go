package meta

import "github.com/modelsmith-dev/modelsmith/internal/diag"

// The limits of a metamodel. The last three bound tables that grow faster than its files.
const (
	MaxClasses  = 10_000
	MaxFeatures = 100_000
	MaxOwn      = 10_000      // features that one class declares
	MaxLineage  = 5_000_000   // generalizations at or above each class, summed over the classes
	MaxSlots    = 10_000_000  // features and hidden inverses of each class, inherited ones too, summed likewise
	maxOffsets  = 100_000_000 // features whose place differs from class to class, times the classes
)

// A Declaration is what a format knows of a class before there is a metamodel.
type Declaration[T any] struct {
	Name   string
	Pos    diag.Pos
	Supers []T
}

// Lineages returns each class with all its supertypes after it, the nearest first. The error is for a cycle
// or a limit. A format calls it before any work that grows with the depth of inheritance.
func Lineages[T comparable](classes []T, declared func(T) Declaration[T]) ([][]T, error) {
	if len(classes) > MaxClasses {
		return nil, TooManyClasses(declared(classes[MaxClasses]).Pos)
	}
	lineages, reachedFrom, links := make([][]T, len(classes)), make(map[T]int, len(classes)), 0
	for i, c := range classes {
		all := []T{c}
		for next := 0; next < len(all); next++ {
			ancestor := declared(all[next])
			for _, super := range ancestor.Supers {
				if super == c {
					return nil, diag.New(declared(c).Pos, "meta/inheritance-cycle", "%s inherits from itself through %s", declared(c).Name, ancestor.Name)
				} else if reachedFrom[super] != i+1 {
					all, reachedFrom[super] = append(all, super), i+1
				}
			}
			links += len(ancestor.Supers)
		}
		if lineages[i] = all; links > MaxLineage {
			return nil, diag.Limit(declared(c).Pos, "inheritance is too deep: summed over the classes, more than the limit of %d generalizations lie above them", MaxLineage)
		}
	}
	return lineages, nil
}

// TooManyClasses is the refusal of the class after MaxClasses.
func TooManyClasses(pos diag.Pos) *diag.Diagnostic {
	return diag.Limit(pos, "the metamodel has more than the limit of %d classes", MaxClasses)
}

// TooManyFeatures is the refusal of a class with more than MaxOwn.
func TooManyFeatures(pos diag.Pos, class string) *diag.Diagnostic {
	return diag.Limit(pos, "%s declares more than the limit of %d features", class, MaxOwn)
}

// Declared describes a class to Lineages.
func (c *Class) Declared() Declaration[*Class] { return Declaration[*Class]{c.Name, c.Pos, c.Supers} }

// checkWidth refuses too many features.
func (mm *Metamodel) checkWidth() error {
	if len(mm.Features) > MaxFeatures {
		return diag.Limit(mm.Features[MaxFeatures].Pos, "the metamodel has more than the limit of %d features", MaxFeatures)
	}
	for _, c := range mm.Classes {
		if len(c.Own) > MaxOwn {
			return TooManyFeatures(c.Pos, c.Name)
		}
	}
	return nil
}
