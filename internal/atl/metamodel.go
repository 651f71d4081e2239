package atl

import (
	"maps"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
)

// A metamodel is one as ATL sees it: a flat space of names. Two names for one file share it.
type metamodel struct {
	*meta.Metamodel
	spec    *core.Spec
	name    string
	classes []class // by ID
	byName  map[string]*class
}

// A class is a class as a value.
type class struct {
	*meta.Class
	of    *metamodel
	thing any // itself, for a handle to point at
	// falsehoods are the attributes that ATL reads as false while they are unset.
	falsehoods []*meta.Feature
}

func newMetamodel(name string, spec *core.Spec) *metamodel {
	mm := spec.Meta
	m := &metamodel{Metamodel: mm, spec: spec, name: name, classes: make([]class, len(mm.Classes)), byName: map[string]*class{}}
	for _, origin := range [...]meta.Origin{meta.Builtin, meta.Imported, meta.Main} { // the last of a name counts
		for _, c := range mm.Classes {
			if c.Package.Origin != origin {
				continue
			}
			own := &m.classes[c.ID]
			*own = class{Class: c, of: m, thing: own}
			for _, f := range c.Features {
				if isFalsehood(f) {
					own.falsehoods = append(own.falsehoods, f)
				}
			}
			qualified := c.Name
			for p := c.Package; p != nil; p = p.Parent {
				qualified = p.Name + "::" + qualified
			}
			m.byName[c.Name], m.byName[qualified] = own, own
		}
	}
	return m
}

// isFalsehood follows ATL, which makes a data type that is only named Boolean a primitive one.
func isFalsehood(f *meta.Feature) bool {
	return f.Data != nil && f.Data.ByName && f.Data.Name == "Boolean" && !f.Many() && !f.HasDefault
}

func (m *metamodel) class(name string) *class {
	if m == nil {
		return nil
	}
	return m.byName[name]
}

func (m *metamodel) suggest(name string) string {
	return diag.Suggest(name, slices.Sorted(maps.Keys(m.byName)))
}

func (c *class) value() value { return eval.HandleValue(&c.thing) }

func (c *class) is(other *class) bool { return c.of == other.of && c.Is(other.Class) }

// feature returns the feature with a name, or crashes. It tries first a guess, from any metamodel.
func (m *machine) feature(c *class, name string, guess *meta.Feature) *meta.Feature {
	if all := c.of.Features; guess != nil && guess.ID < len(all) && all[guess.ID] == guess && c.Is(guess.Owner) {
		return guess
	}
	f := c.Feature(name)
	if f == nil && name == "__xmiID__" {
		m.crash(KindUnsupported, "__xmiID__ is not supported")
	} else if f == nil {
		m.checkLibraries(name)
		m.crashLazily(kindNoFeature, func() string {
			names := make([]string, len(c.Features))
			for i, other := range c.Features {
				names[i] = other.Name
			}
			return c.Name + " has no feature " + name + diag.Suggest(name, names)
		})
	}
	return f
}
