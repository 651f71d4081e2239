package cli

import "github.com/modelsmith-dev/modelsmith"

// languageFormats are the languages that follow from a metamodel with runtime and event annotations.
func languageFormats() (formats []exportFormat) {
	for _, row := range [][3]string{
		{"design", "Ecore: the metamodel without its runtime and event elements", "elevator.ecore -o elevator-design.ecore"},
		{"runtime", "Ecore: the whole metamodel, on which rules run"},
		{"input", "Ecore: the static and event elements, with sequences of events"},
		{"trace", "Ecore: the runtime language, with states and transitions"},
		{"pattern", "Ecore: the runtime language relaxed, with labels and conditions"},
		{"test", "Ecore: the pattern language, with test cases and their phases", "elevator.rules -o elevator-test.ecore"},
	} {
		run := func(a *app, flags *exportFlags, args []string) error { return a.exportLanguage(row[0], flags, args) }
		formats = append(formats, exportFormat{name: row[0], summary: row[1], example: row[2], run: run})
	}
	return formats
}

func (a *app) exportLanguage(kind string, flags *exportFlags, args []string) (err error) {
	var spec *modelsmith.Spec
	if isRules(args[0]) {
		var rules *modelsmith.Rules
		if rules, _, err = flags.loadRules(args); err == nil {
			spec = rules.Spec()
		}
	} else {
		spec, _, err = flags.load(args)
	}
	if err != nil {
		return err
	}
	language, err := spec.Language(kind)
	if err != nil {
		return err
	}
	info := spec.Info()
	if isRules(args[0]) {
		info.Files = append(info.Files, args[0])
	}
	return a.exportFile(flags, kind, language.Ecore, info)
}
