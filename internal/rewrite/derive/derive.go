// Package derive generates the languages of an annotated metamodel, and turns traces, inputs and patterns
// into their instances.
//
// But for the runtime language, which is the metamodel itself, each is one flat package: copies of the
// domain's classes, and a template of classes that are the same for every domain. Where names clash, the
// domain keeps its own.
package derive

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/ecore"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmi"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/core"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite/role"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// A Kind names a generated language.
type Kind string

// The kinds.
const (
	Design  Kind = "design"
	Runtime Kind = "runtime"
	Input   Kind = "input"
	Trace   Kind = "trace"
	Pattern Kind = "pattern"
	Test    Kind = "test"
)

// Kinds returns all kinds.
func Kinds() []Kind { return []Kind{Design, Runtime, Input, Trace, Pattern, Test} }

// A Derived is a generated language. It is immutable.
type Derived struct {
	Ecore []byte
	Meta  *meta.Metamodel
	// File is the name under which instances seek the Ecore file, in their own folder.
	File string

	domain *meta.Metamodel
	roles  *role.Roles
	// The copies of the domain's classes and features, and the reverse.
	classes, origins  map[*meta.Class]*meta.Class
	features, sources map[*meta.Feature]*meta.Feature
	template          map[string]*meta.Class
	parts             map[string]*meta.Feature // of the template, as Class.feature
}

// Language generates a language of a project's metamodel.
func Language(kind Kind, project *load.Project) (*Derived, error) {
	if !slices.Contains(Kinds(), kind) {
		return nil, diag.New(diag.Pos{}, "rules/unknown-language", "there is no %s language: they are %v", kind, Kinds())
	}
	mm := project.Spec.Meta
	roles, err := role.Read(mm)
	if err != nil {
		return nil, err
	}
	name := filepath.Base(project.Files[0])
	d := &Derived{File: strings.TrimSuffix(name, filepath.Ext(name)) + "-" + string(kind) + ".ecore", domain: mm, roles: roles}
	switch kind {
	case Runtime:
		d.Ecore, d.Meta = project.Metamodel.Export(), mm
	case Design:
		err = d.design(project.Spec)
	default:
		err = d.read(newPlan(kind, mm, roles, nil))
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

// read loads what a plan gives, and pairs each element with what it was made for.
func (d *Derived) read(p *plan) error {
	d.Ecore = p.ecore()
	read, err := ecore.Read(d.File, ecore.Options{Source: &diag.Source{Name: d.File, Text: string(d.Ecore)}})
	if err != nil {
		return err
	}
	d.Meta, d.template, d.parts = read.Meta, map[string]*meta.Class{}, map[string]*meta.Feature{}
	d.classes, d.origins = map[*meta.Class]*meta.Class{}, map[*meta.Class]*meta.Class{}
	d.features, d.sources = map[*meta.Feature]*meta.Feature{}, map[*meta.Feature]*meta.Feature{}
	for i, planned := range p.classes {
		c := d.Meta.Packages[0].Classes[i]
		if planned.origin != nil {
			d.classes[planned.origin], d.origins[c] = c, planned.origin
		} else {
			d.template[planned.key] = c
		}
		for j, f := range planned.features {
			if f.origin != nil {
				d.features[f.origin], d.sources[c.Own[j]] = c.Own[j], f.origin
			} else {
				d.parts[planned.key+"."+f.key] = c.Own[j]
			}
		}
	}
	return nil
}

// Template returns a class of the template by its usual name, which a clash may have changed.
func (d *Derived) Template(name string) *meta.Class { return d.template[name] }

// Part returns a feature of the template by its usual name, as "Class.feature".
func (d *Derived) Part(name string) *meta.Feature { return d.parts[name] }

// Write returns an instance as XMI.
func (d *Derived) Write(m *model.Model) []byte {
	return xmi.NewWriter(d.Meta, xmi.WriteOptions{Dir: "."}).Append(nil, m)
}

// Read reads an instance, which must be all in one file and have the right structure.
func (d *Derived) Read(path string) (*model.Model, error) {
	src, err := xmlfile.Open(path)
	if err != nil {
		return nil, err
	}
	result, err := xmi.Read(d.Meta, src, func(string, string) (*diag.Source, error) { return nil, nil }) //nolint:nilnil // no such document
	if unknown, ok := errors.AsType[*xmi.UnknownPackageError](err); ok {
		return nil, diag.New(unknown.Pos, "load/other-metamodel", "this file uses the metamodel %s, and not %s", unknown.URI, d.Meta.Packages[0].URI)
	} else if err != nil {
		return nil, err
	}
	errs := slices.Concat(result.Faults, result.Warnings)
	if len(errs) == 0 {
		for _, v := range validate.New(&core.Spec{Meta: d.Meta}).CheckScope(result.Model, validate.Scope{Limit: 20}).Violations {
			errs.Add(result.Layout.Pos(v.Object), v.Code, "%s %s", validate.Name(result.Model, v.Object), v.Message)
		}
	}
	return result.Model, errs.Err()
}
