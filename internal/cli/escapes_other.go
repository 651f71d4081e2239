//go:build !windows

package cli

import "io"

func showsEscapes(w io.Writer) bool { return isTerminal(w) }
