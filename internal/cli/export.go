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
	output string
}

func exportFormats() []string { return []string{"ecore", "ocl"} }

func (a *app) exportCommand() *cobra.Command {
	var flags exportFlags
	cmd := &cobra.Command{
		Use:   "export FORMAT MM [OCL...] -o FILE",
		Short: "Write a metamodel as Ecore, or its constraints as OCL",
		Long: `Write a metamodel or its constraints in another form. FORMAT is one of:

  ecore  the metamodel that generated instances conform to, as one file
  ocl    all constraints, embedded ones too, as one Complete OCL file`,
		Example: `  modelsmith export ecore shop.uml -o shop.ecore
  modelsmith export ocl shop.uml rules.ocl -o all.ocl`,
		Args:              flags.check,
		ValidArgsFunction: completeExport,
		RunE:              func(_ *cobra.Command, args []string) error { return a.export(&flags, args[0], args[1:]) },
	}
	flags.registerInduced(cmd)
	flags.register(cmd)
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "the `FILE` to write, or - for standard output")
	return cmd
}

func completeExport(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return exportFormats(), cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveDefault
}

func (f *exportFlags) check(cmd *cobra.Command, args []string) error {
	formats := strings.Join(exportFormats(), " or ")
	if len(args) == 0 {
		return usageError(cmd, "name a format: %s", formats)
	}
	if !slices.Contains(exportFormats(), args[0]) {
		return usageError(cmd, "the format is %s, and not %s%s", formats, args[0], diag.Suggest(args[0], exportFormats()))
	}
	if err := needsMetamodel(cmd, args[1:]); err != nil {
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
	return nil
}

func (a *app) export(flags *exportFlags, format string, args []string) error {
	spec, _, err := flags.load(args)
	if err != nil {
		return err
	}
	info := spec.Info()
	var data []byte
	switch format {
	case "ecore":
		data = spec.Ecore()
		if slices.ContainsFunc(args, load.IsOCL) {
			fmt.Fprintln(a.stderr, "the constraints of .ocl files are not in the Ecore file; export ocl writes them")
		}
	case "ocl":
		data = spec.OCL(filepath.Dir(flags.output))
		if fmt.Fprint(a.stderr, flags.leftOut(info.Skipped)); flags.induced {
			fmt.Fprintln(a.stderr, "the constraints of a grid need its coordinates, which export ecore --induced adds to the metamodel")
		}
	}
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
