package main

import "os"

// peakMemory returns 0, because the state of a process does not hold it on Windows.
func peakMemory(*os.ProcessState) int64 { return 0 }
