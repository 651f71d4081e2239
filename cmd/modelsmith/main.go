// Command modelsmith tests what modellers build. See its --help.
package main

import (
	"os"

	"github.com/modelsmith-dev/modelsmith/internal/cli"
)

func main() { os.Exit(cli.Main()) }
