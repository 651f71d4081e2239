//go:build unix

package hunt

import (
	"os/exec"
	"syscall"
)

// runWithDescendants runs a command, and ends all that it started along with it.
func runWithDescendants(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() { _ = cmd.Cancel() }() // it fails if nothing is left
	return cmd.Wait()
}
