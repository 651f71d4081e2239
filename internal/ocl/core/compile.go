package core

import (
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

type names struct{}

// Compile checks and lowers all OCL of a sealed metamodel. The error is a diag.List.
func Compile(mm *meta.Metamodel, embedded []Embedded, files []*syntax.File, opts Options) (*Spec, error) {
	if len(embedded)+len(files) > 0 && !opts.NoOCL {
		return nil, diag.List{diag.New(diag.Pos{}, "ocl/unsupported", "OCL is not checked yet")}
	}
	return &Spec{Meta: mm, names: &names{}}, nil
}
