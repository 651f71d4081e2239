package modelsmith

import (
	"bytes"
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelsmith-dev/modelsmith/internal/output"
)

// A sarifObject is an object of SARIF 2.1.0. Its keys are written in sorted order.
type sarifObject = map[string]any

// WriteSARIF writes the report as a SARIF 2.1.0 log. Open questions are notifications, not results.
func (r *LintReport) WriteSARIF(w io.Writer) error {
	rules, results, notifications := []sarifObject{}, []sarifObject{}, []sarifObject{}
	for _, rule := range r.rules {
		rules = append(rules, sarifObject{
			"id": rule.Code, "name": rule.Name, "shortDescription": sarifText(rule.Summary),
			"help":                 sarifText(strings.TrimSpace(rule.Fix + "\n\n" + rule.Property)),
			"defaultConfiguration": sarifObject{"level": rule.Level}, "properties": sarifObject{"tags": []string{rule.Group}},
		})
	}
	for _, f := range r.Findings {
		results = append(results, r.sarifResult(f))
	}
	for _, open := range r.Undecided {
		notifications = append(notifications, sarifObject{
			"level": "note", "message": sarifText("undecided: " + open.Question + ": " + open.Why), "locations": sarifLocations(open.Position),
		})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(sarifObject{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", "version": "2.1.0",
		"runs": []sarifObject{{
			"tool": sarifObject{"driver": sarifObject{"name": "modelsmith", "rules": rules}}, "columnKind": "unicodeCodePoints", "results": results,
			"invocations": []sarifObject{{"executionSuccessful": true, "toolExecutionNotifications": notifications}},
		}},
	})
}

// WriteSARIFFile writes the log whole or not at all, and never over an input.
func (r *LintReport) WriteSARIFFile(path string) error {
	var data bytes.Buffer
	if err := r.WriteSARIF(&data); err != nil {
		return err
	}
	return output.File(path, data.Bytes(), r.inputs)
}

func (r *LintReport) sarifResult(f Finding) sarifObject {
	lines, related := []string{f.Message}, []sarifObject{}
	for _, note := range f.Notes {
		lines = append(lines, note.Message)
		for _, location := range sarifLocations(note.Position) {
			location["id"], location["message"] = len(related), sarifText(note.Message)
			related = append(related, location)
		}
	}
	if f.Fix != "" {
		lines = append(lines, "fix: "+f.Fix)
	}
	result := sarifObject{
		"ruleId": f.Code, "ruleIndex": slices.IndexFunc(r.rules, func(rule LintRule) bool { return rule.Code == f.Code }),
		"level": f.Level, "message": sarifText(strings.Join(lines, "\n")), "locations": sarifLocations(f.Position), "relatedLocations": related,
	}
	if c := f.Counterexample; c != nil {
		// One operation may have several gaps.
		result["properties"], f.Subject = sarifObject{"counterexample": c}, f.Subject+" "+c.Breaks
	}
	if f.Subject != "" {
		result["partialFingerprints"] = sarifObject{"subject/v1": f.Subject}
	}
	return result
}

// sarifText escapes what SARIF would take for a placeholder or a link.
func sarifText(text string) sarifObject {
	return sarifObject{"text": strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`).Replace(text)}
}

func sarifLocations(p Position) []sarifObject {
	if p.Line == 0 {
		return []sarifObject{}
	}
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(p.File))}
	if filepath.IsAbs(p.File) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return []sarifObject{{"physicalLocation": sarifObject{
		"artifactLocation": sarifObject{"uri": uri.String()}, "region": sarifObject{"startLine": p.Line, "startColumn": p.Column},
	}}}
}
