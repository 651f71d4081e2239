package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/modelsmith-dev/modelsmith"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

// codeFlags are the flags of export that only java and go take.
type codeFlags struct {
	modelsmith.CodeOptions
	force bool
	cmd   *cobra.Command
}

func (f *codeFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	cmd.Flags().StringVar(&f.Package, "package", "", "java, go: the `NAME` of the Java package or the Go module (default: after the metamodel)")
	cmd.Flags().BoolVar(&f.NoTests, "no-tests", false, "java, go: write no unit tests")
	cmd.Flags().BoolVar(&f.force, "force", false, "java, go: replace files that were edited outside the markers of own code, and keep copies")
}

func (f *codeFlags) suits(format, output string) error {
	if format == "java" || format == "go" {
		if output == "" || output == "-" {
			return usageError(f.cmd, "name the folder of the project with -o")
		}
		return nil
	}
	for _, name := range []string{"package", "no-tests", "force"} {
		if f.cmd.Flags().Changed(name) {
			return usageError(f.cmd, "--%s is for export java and export go, and not %s", name, format)
		}
	}
	return nil
}

func (a *app) exportJava(flags *exportFlags, args []string) error {
	return a.exportCode(flags, "java", (*modelsmith.Spec).Java, args)
}

func (a *app) exportGo(flags *exportFlags, args []string) error {
	return a.exportCode(flags, "go", (*modelsmith.Spec).Go, args)
}

type codeGenerator func(*modelsmith.Spec, context.Context, modelsmith.CodeOptions) (*modelsmith.Code, error)

func (a *app) exportCode(flags *exportFlags, format string, generate codeGenerator, args []string) error {
	spec, _, err := flags.load(args)
	if err != nil {
		return err
	}
	code, err := generate(spec, flags.code.cmd.Context(), flags.code.CodeOptions)
	if err != nil {
		return err
	}
	rescued, err := code.Write(flags.output, flags.code.force)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(struct {
			Format    string              `json:"format"`
			Folder    string              `json:"folder"`
			Metamodel modelsmith.SpecInfo `json:"metamodel"`
			*modelsmith.Code
			Rescued []modelsmith.RescuedFile `json:"rescued,omitempty"`
		}{format, flags.output, spec.Info(), code, rescued})
	}
	a.printDiagnostics(code.Warnings)
	_, err = io.WriteString(a.stdout, describeCode(flags.output, code, rescued)+flags.leftOut(spec.Info().Skipped))
	return err
}

func describeCode(folder string, code *modelsmith.Code, rescued []modelsmith.RescuedFile) string {
	lines := []string{fmt.Sprintf("wrote %s: %s and %s in %s", folder, diag.Count(code.Classes, "class"), diag.Count(code.Tests, "test"), code.Package)}
	list := func(heading string, items []string) {
		const most = 10
		if len(items) > most+1 {
			items = append(items[:most:most], fmt.Sprintf("and %d more, which --json lists", len(items)-most))
		}
		if len(items) > 0 {
			lines = append(lines, heading)
		}
		for _, item := range items {
			lines = append(lines, "  "+item)
		}
	}
	list("the model gives no body, so yours goes between the markers of own code:", code.Bodiless)
	var impossible, notFound []string
	for _, missing := range code.Untested {
		if missing.Proved {
			impossible = append(impossible, missing.What)
		} else {
			notFound = append(notFound, missing.What+": "+missing.Why)
		}
	}
	list("not tested, because there is no such case:", impossible)
	list("not tested, because no case was found:", notFound)
	for _, file := range rescued {
		lines = append(lines, fmt.Sprintf("%s held code of yours that has no place now; a copy is %s", file.File, file.Copy))
	}
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n") + "\n"
}
