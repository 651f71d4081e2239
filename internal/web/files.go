package web

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/input"
	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/web/folder"
)

// These actions show one metamodel or model as it stands.

func outline(r *request) (string, func() (*Document, error)) {
	return "", func() (*Document, error) {
		spec, err := r.spec()
		if err != nil {
			return nil, err
		}
		return &Document{body: spec.Outline()}, nil
	}
}

// source gives only files that the workbench lists, and so no key or password that lies beside them.
func source(r *request) (string, func() (*Document, error)) {
	const largest = 8 << 20
	return "", func() (*Document, error) {
		file := r.query.Get("file")
		r.dependOn(file)
		if !slices.ContainsFunc(r.folder.Files, func(f *folder.File) bool { return f.Path == file }) {
			return nil, usage("%s is not among the files of the workbench", file)
		} else if info, err := input.Stat(file); err == nil && info.Size() > largest {
			return nil, usage("%s has more than %d MB, which is too much to show as text", file, largest>>20)
		}
		text, err := load.ReadText(file)
		if err != nil {
			return nil, xmlfile.FileError(file, err)
		}
		return &Document{body: map[string]string{"text": text}}, nil
	}
}

func drawFile(r *request) (string, func() (*Document, error)) {
	command := func(opts modelsmith.DrawOptions) string {
		output := named(cmp.Or(r.query.Get("model"), r.query.Get("mm")), ".svg")
		return Command(words("draw"), r.inputs(), drawFlags(opts), r.flags("abstract"), words("-o", output))
	}
	depth, errDepth := r.number("depth", 1)
	opts := modelsmith.DrawOptions{Around: r.query["around"], Depth: depth, Abstract: r.query.Has("abstract")}
	return command(opts), func() (*Document, error) {
		spec, m, err := r.subject()
		if err = cmp.Or(errDepth, err); err != nil {
			return nil, err
		}
		if opts.Around == nil && !r.query.Has("whole") {
			opts = legibly(r.ctx, spec, m, opts)
		}
		d := &Document{command: command(opts)}
		d.body = struct {
			Figure int      `json:"figure"`
			Around []string `json:"around,omitempty"`
			Depth  int      `json:"depth"`
		}{d.addFigure(func(ctx context.Context) (*modelsmith.Picture, error) { return drawAs(ctx, spec, m, opts) }), opts.Around, opts.Depth}
		return d, nil
	}
}

func (r *request) validate(m *modelsmith.Model) modelsmith.Report {
	const most = 100 // as on the command line
	return m.Validate(modelsmith.ValidateOptions{Limit: most, Done: r.ctx.Done()})
}

func validate(r *request) (string, func() (*Document, error)) {
	return Command(words("validate"), r.inputs(), r.flags()), func() (*Document, error) {
		spec, m, err := r.subject()
		if err != nil {
			return nil, err
		}
		var body struct {
			Metamodel modelsmith.SpecInfo     `json:"metamodel"`
			Warnings  []modelsmith.Diagnostic `json:"warnings,omitempty"`
			Model     *modelsmith.Report      `json:"model,omitempty"`
			Parts     []string                `json:"parts,omitempty"` // by violation
		}
		if body.Metamodel, body.Warnings = spec.Info(), spec.Warnings(); m != nil {
			body.Model = new(r.validate(m))
			body.Parts = m.PartsAtFault(body.Model.Violations)
		}
		return &Document{body: body}, nil
	}
}

func evaluate(r *request) (string, func() (*Document, error)) {
	expression, end := r.query.Get("expression"), words()
	if strings.HasPrefix(expression, "--") || expression == "-h" {
		end = words("--")
	}
	return Command(words("eval"), r.flags(), end, words(expression), r.inputs()), func() (*Document, error) {
		spec, m, err := r.subject()
		if err != nil {
			return nil, err
		}
		eval := spec.Eval
		if m != nil {
			eval = m.Eval
		}
		value, err := eval(r.ctx, expression)
		return &Document{body: value}, err
	}
}
