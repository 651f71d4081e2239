package web

import (
	"path/filepath"

	"github.com/modelsmith-dev/modelsmith"
)

func lint(r *request) (string, func() (*Document, error)) {
	return Command(words("lint"), r.inputs(), r.flags("enable")), func() (*Document, error) {
		opts := modelsmith.LintOptions{Config: modelsmith.LintConfigIn(filepath.Dir(r.query.Get("mm")))}
		for _, rules := range r.query["enable"] {
			opts.Settings = append(opts.Settings, modelsmith.LintSetting{Verb: "enable", Rules: rules})
		}
		report, spec, err := modelsmith.Lint(r.ctx, r.query.Get("mm"), r.loadOptions(), opts)
		if err != nil {
			return nil, err
		}
		r.dependOn(spec.Info().Files...)
		if opts.Config != "" {
			r.dependOn(opts.Config)
		}
		return Findings(spec, report), nil
	}
}

// Findings returns the document of a run of lint.
func Findings(spec *modelsmith.Spec, report *modelsmith.LintReport) *Document {
	d := &Document{view: "findings"}
	d.body = struct {
		*modelsmith.LintReport
		Figure int `json:"figure"`
	}{report, d.addPictureOf(spec, nil)}
	return d
}
