package input

import (
	"errors"
	"fmt"
	"os"
	"testing"
)

func TestAPipeIsReadUpToTheLimit(t *testing.T) {
	const limit = 1 << 20
	confinement.Store(nil) // which other tests leave behind
	for size, want := range map[int]error{limit: nil, 100 * limit: TooLargeError(limit)} {
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = r.Close() })
		path := fmt.Sprint("/dev/fd/", r.Fd())
		if _, err := os.Stat(path); err != nil {
			t.Skip("this test needs /dev/fd:", err)
		}
		go func() {
			defer w.Close()
			for block, n := make([]byte, limit), 0; n < size; n += limit {
				if _, err := w.Write(block); err != nil {
					return
				}
			}
		}()
		if data, err := ReadFile(path, limit); !errors.Is(err, want) || err == nil && len(data) != size {
			t.Errorf("of %d bytes: got %d, %v", size, len(data), err)
		}
	}
}
