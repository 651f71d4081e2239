package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/modelsmith-dev/modelsmith"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/load"
	"github.com/modelsmith-dev/modelsmith/internal/output"
)

type exportFlags struct {
	specFlags
	alloy  alloyFlags
	code   codeFlags
	output string
}

// An exportFormat is one value of FORMAT.
type exportFormat struct {
	name, summary, example string
	// run gets the arguments after FORMAT. Most formats are one file; see exportFile.
	run func(a *app, flags *exportFlags, args []string) error
}

func exportTable() []exportFormat {
	return append([]exportFormat{
		{"alloy", "an Alloy 6 module, with commands that find a model and check each operation", "shop.uml --size 8 -o shop.als", (*app).exportAlloy},
		{"ecore", "the metamodel that generated instances conform to, as one file", "shop.uml -o shop.ecore", (*app).exportEcore},
		{"go", "a Go module whose objects keep the constraints, with unit tests", "shop.uml --package example.com/shop -o shop-go", (*app).exportGo},
		{"java", "the same as a Maven project, with JUnit 5 tests", "shop.uml rules.ocl -o shop-java", (*app).exportJava},
		{"ocl", "all constraints, embedded ones too, as one Complete OCL file", "shop.uml rules.ocl -o all.ocl", (*app).exportOCL},
	}, languageFormats()...)
}

func exportFormats() (names []string) {
	for _, format := range exportTable() {
		names = append(names, format.name)
	}
	return names
}

func (a *app) exportCommand() *cobra.Command {
	var flags exportFlags
	var summaries, examples []string
	for _, format := range exportTable() {
		summaries = append(summaries, fmt.Sprintf("  %-7s  %s", format.name, format.summary))
		if format.example != "" {
			examples = append(examples, "  modelsmith export "+format.name+" "+format.example)
		}
	}
	cmd := &cobra.Command{
		Use:     "export FORMAT MM [OCL...] -o PATH",
		Short:   "Write a metamodel and its constraints in another language",
		Long:    "Write a metamodel or its constraints in another form. FORMAT is one of:\n\n" + strings.Join(summaries, "\n"),
		Example: strings.Join(examples, "\n"),
		Args:    flags.check,
		RunE: func(_ *cobra.Command, args []string) error {
			return exportTable()[slices.Index(exportFormats(), args[0])].run(a, &flags, args[1:])
		},
	}
	flags.registerInduced(cmd)
	flags.register(cmd)
	flags.alloy.register(cmd)
	flags.code.register(cmd)
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "the `PATH` to write, or - for standard output")
	return cmd
}

func (f *exportFlags) check(cmd *cobra.Command, args []string) error {
	formats := diag.Series(exportFormats(), "or")
	if len(args) == 0 {
		return usageError(cmd, "name a format: %s", formats)
	}
	if !slices.Contains(exportFormats(), args[0]) {
		return usageError(cmd, "the format is %s, and not %s%s", formats, args[0], diag.Suggest(args[0], exportFormats()))
	}
	if err := needsMetamodel(cmd, args[1:]); err != nil {
		return err
	}
	if err := f.code.suits(args[0], f.output); err != nil {
		return err
	}
	_, models := f.split(args[1:])
	json, _ := cmd.Flags().GetBool("json")
	switch {
	case len(models) > 0:
		return usageError(cmd, "%s is no .ocl file, and export takes no models", models[0])
	case f.output == "":
		return usageError(cmd, "name the file to write with -o, or give -o - for standard output")
	case f.output == "-" && json:
		return usageError(cmd, "--json and -o - both need standard output")
	}
	return f.alloy.suits(cmd, args[0])
}

func (a *app) exportEcore(flags *exportFlags, args []string) error {
	spec, _, err := flags.load(args)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(args, load.IsOCL) {
		fmt.Fprintln(a.stderr, "the constraints of .ocl files are not in the Ecore file; export ocl writes them")
	}
	return a.exportFile(flags, "ecore", spec.Ecore(), spec.Info())
}

func (a *app) exportOCL(flags *exportFlags, args []string) error {
	spec, _, err := flags.load(args)
	if err != nil {
		return err
	}
	info := spec.Info()
	if fmt.Fprint(a.stderr, flags.leftOut(info.Skipped)); flags.induced {
		fmt.Fprintln(a.stderr, "the constraints of a grid need its coordinates, which export ecore --induced adds to the metamodel")
	}
	return a.exportFile(flags, "ocl", spec.OCL(filepath.Dir(flags.output)), info)
}

// exportFile writes the result of a format that is one file, and says so.
func (a *app) exportFile(flags *exportFlags, format string, data []byte, info modelsmith.SpecInfo) (err error) {
	if flags.output == "-" {
		_, err = a.stdout.Write(data)
		return err
	}
	if err := output.File(flags.output, data, info.Files); err != nil {
		return err
	}
	if a.json {
		return a.printJSON(struct {
			Format    string              `json:"format"`
			File      string              `json:"file"`
			Metamodel modelsmith.SpecInfo `json:"metamodel"`
		}{format, flags.output, info})
	}
	_, err = fmt.Fprintf(a.stdout, "wrote %s\n", printable(flags.output))
	return err
}
