package hunt

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

const floodVariable = "MODELSMITH_TEST_FLOOD"

// TestAFloodOfOutputIsStopped is its own subject, which makes a sparse file and then waits to be ended.
func TestAFloodOfOutputIsStopped(t *testing.T) {
	const limit = time.Minute
	if output := os.Getenv(floodVariable); output != "" {
		if os.WriteFile(output, nil, 0o600) == nil && os.Truncate(output, maxOutput+1) == nil {
			time.Sleep(limit)
		}
		return
	}
	dir := t.TempDir()
	output := filepath.Join(dir, OutputName)
	t.Setenv(floodVariable, output)
	c := &Command{Args: []string{os.Args[0], "-test.run=^" + t.Name() + "$", OutputMark}}
	start := time.Now()
	failure, err := c.run(t.Context(), nil, filepath.Join(dir, InputName), output, limit)
	if err != nil || failure == nil || !slices.Equal(failure.Causes, []string{"flood"}) {
		t.Fatalf("got %+v, %v", failure, err)
	}
	if time.Since(start) >= limit {
		t.Error("only the time-out ended the program")
	}
}
