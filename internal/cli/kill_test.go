//go:build linux && (amd64 || arm64)

package cli

import (
	"errors"
	"os"
	"runtime"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// fatalCall names the variable that holds the number of a system call. The kernel kills the test
// binary, when that stands in for modelsmith, as it first makes the call.
const fatalCall = "MODELSMITH_TEST_FATAL_CALL"

func init() { //nolint:gochecknoinits // TestMain is for every system, and this for one
	call, err := strconv.ParseUint(os.Getenv(fatalCall), 10, 32)
	if err != nil {
		return
	}
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // the number of the call
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: uint32(call), Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_KILL_PROCESS},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := errors.Join(unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0), unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)); err != nil {
		panic(err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program))); errno != 0 {
		panic(errno)
	}
}

// killAt runs a command until it first makes a system call, which it must.
func (w workshop) killAt(call int, script string) {
	w.Helper()
	cmd := w.command(script)
	cmd.Env = append(cmd.Env, fatalCall+"="+strconv.Itoa(call))
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		w.Fatal(err)
	}
	if status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != unix.SIGSYS {
		w.Fatalf("%s was not killed at system call %d: %v\n%s", script, call, err, out)
	}
}
