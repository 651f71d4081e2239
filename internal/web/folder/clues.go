package folder

import (
	"encoding/xml"
	"io"
	"path"
	"path/filepath"
	"strings"

	"github.com/modelsmith-dev/modelsmith"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/format/xmlfile"
	"github.com/modelsmith-dev/modelsmith/internal/input"
	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
)

// A Kind says what a file is to the workbench.
type Kind string

// The kinds. A Diagram is an object diagram, which may be partial on purpose.
const (
	Metamodel      Kind = "metamodel"
	Constraints    Kind = "constraints"
	Model          Kind = "model"
	Diagram        Kind = "diagram"
	Tests          Kind = "tests"
	Rules          Kind = "rules"
	Transformation Kind = "transformation"
	unknown        Kind = ""
)

const legendSuffix = ".legend.graphml"

func kindOf(name string) Kind {
	switch lower := strings.ToLower(name); path.Ext(lower) {
	case ".ecore", ".uml", ".cd":
		return Metamodel
	case ".ocl":
		return Constraints
	case ".xmi", ".model", ".graphml":
		if !strings.HasSuffix(lower, legendSuffix) {
			return Model
		}
	case ".od":
		return Diagram
	case ".mtest":
		return Tests
	case ".rules":
		return Rules
	case ".atl":
		return Transformation
	}
	return unknown
}

// Clues tell which metamodel a file belongs to, or by what a metamodel is known.
type clues struct {
	names []string // namespaces and names of packages
	paths []string // of the metamodels that it names
}

// cluesIn keeps the earlier clues of a file that is broken, as it is for a while under an editor.
func cluesIn(name string, earlier clues) (c clues) {
	defer diag.Catch(func(error) { c = earlier }) // its diagnostics will tell
	switch kindOf(name) {
	case Metamodel:
		c.names = packagesOf(name)
	case Constraints:
		c = cluesInOCL(name)
	case Tests, Rules:
		c.paths = metamodelLine(name)
	case Model, unknown:
		c.names = namespacesOf(name)
	case Diagram, Transformation:
	}
	if c.names == nil && c.paths == nil {
		return earlier
	}
	return c
}

// packagesOf returns their names and namespaces. Of Ecore it reads only the tags of packages, which is far
// faster than loading, and works whatever else is wrong with the file.
func packagesOf(name string) (names []string) {
	if !strings.EqualFold(path.Ext(name), ".ecore") {
		spec, err := modelsmith.Load(name, modelsmith.LoadOptions{NoOCL: true})
		if err != nil {
			return nil
		}
		outline := spec.Outline()
		return append(outline.Namespaces, outline.Packages...)
	}
	src, err := xmlfile.Open(name)
	if err != nil {
		return nil
	}
	for text := range strings.SplitSeq(src.Text, "<") {
		if !strings.Contains(text, "nsURI") {
			continue
		}
		for _, a := range firstTag("<" + text).Attr {
			if a.Name.Local == "name" || a.Name.Local == "nsURI" {
				names = append(names, a.Value)
			}
		}
	}
	return names
}

func cluesInOCL(name string) (c clues) {
	text, _ := load.ReadText(name)
	file, err := syntax.ParseFile(&diag.Source{Name: name, Text: text})
	if err != nil {
		return c
	}
	for _, line := range file.Imports {
		c.names = append(c.names, line.Resource())
		if target, ok := xmlfile.LocalPath(line.Resource(), name); ok {
			c.paths = append(c.paths, relative(target))
		}
	}
	for _, context := range file.Contexts {
		c.names = append(c.names, context.Package.Names...)
	}
	return c
}

func metamodelLine(name string) []string {
	text, _ := load.ReadText(name)
	if p := notation.NewParser(&diag.Source{Name: name, Text: text}); p.Accept("metamodel") {
		return []string{relative(filepath.Join(filepath.Dir(name), p.String("a path").Text))}
	}
	return nil
}

// namespacesOf returns those that the first tag of an XML file declares, its own first.
func namespacesOf(name string) (namespaces []string) {
	const enough = 16 << 10
	file, err := input.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, enough))
	src, err := xmlfile.Decode(name, head)
	if err != nil || !strings.HasPrefix(strings.TrimSpace(src.Text), "<") {
		return nil
	}
	_, body, declared := strings.Cut(src.Text, "?>") // it is decoded, whatever that says
	if !declared {
		body = src.Text
	}
	tag := firstTag(body)
	for _, a := range tag.Attr {
		if a.Name.Space == "xmlns" {
			namespaces = append(namespaces, a.Value)
		}
	}
	if tag.Name.Space == "" {
		return namespaces
	}
	return append([]string{tag.Name.Space}, namespaces...)
}

func firstTag(text string) xml.StartElement {
	for decoder := xml.NewDecoder(strings.NewReader(text)); ; {
		token, err := decoder.Token()
		if tag, ok := token.(xml.StartElement); ok || err != nil {
			return tag
		}
	}
}
