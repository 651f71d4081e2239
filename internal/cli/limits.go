package cli

import (
	"github.com/spf13/cobra"

	"github.com/modelsmith-dev/modelsmith"
)

func registerRunLimits(cmd *cobra.Command, limits *modelsmith.RunLimits, steps bool) {
	if steps {
		cmd.Flags().IntVar(&limits.MaxSteps, "max-steps", 0, "leave a scenario undecided after `N` steps in one phase with no time-out (default 1000000)")
	}
	cmd.Flags().IntVar(&limits.MaxStates, "max-states", modelsmith.DefaultMaxStates, "leave an exploration undecided after `N` configurations")
}
