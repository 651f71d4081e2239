package hunt

import (
	"os/exec"
	"strconv"
)

// runWithDescendants runs a command, and if that is cancelled ends all that it started.
func runWithDescendants(cmd *exec.Cmd) error {
	cmd.Cancel = func() error { return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() }
	return cmd.Run()
}
