package cli

import (
	"io"
	"os"

	"golang.org/x/sys/windows"
)

// showsEscapes asks a terminal to obey escapes, which the classic console does only on request.
func showsEscapes(w io.Writer) bool {
	if !isTerminal(w) {
		return false
	}
	var mode uint32
	console := windows.Handle(w.(*os.File).Fd())
	return windows.GetConsoleMode(console, &mode) == nil && windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
