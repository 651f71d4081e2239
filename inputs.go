package modelsmith

import "slices"

// Inputs returns the files and folders that were read, which a report must not replace.
func (r *TestReport) Inputs() []string { return slices.Clone(r.inputs) }

// Inputs returns the files that were read, which a report must not replace.
func (r *LintReport) Inputs() []string { return slices.Clone(r.inputs) }

// Inputs returns the files that were read, which a report must not replace.
func (r *MutationReport) Inputs() []string { return slices.Clone(r.inputs) }
