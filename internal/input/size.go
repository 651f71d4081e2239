package input

import (
	"fmt"
	"io"
	"io/fs"
)

// The most bytes that are read, by what they are.
const (
	MaxText  = 8 << 20   // a file in one of the text languages
	MaxTree  = 128 << 20 // an object diagram, or XML that is read as a whole: a metamodel or a drawing
	MaxModel = 1 << 30   // XMI, which is read as a stream
	MaxPipe  = 256 << 20 // whatever does not tell its size beforehand
)

// A TooLargeError is the limit in bytes that a file has passed.
type TooLargeError int

func (e TooLargeError) Error() string {
	return fmt.Sprintf("it is larger than the limit of %d MiB", int(e)>>20)
}

// ReadFile returns the bytes of a file that has at most so many.
func ReadFile(path string, limit int) ([]byte, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if size := info.Size(); size == 0 || !info.Mode().IsRegular() {
		limit = min(limit, MaxPipe)
		if data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1)); len(data) <= limit {
			return data, err
		}
	} else if size <= int64(limit) {
		data := make([]byte, size)
		_, err = io.ReadFull(file, data)
		return data, err
	}
	return nil, &fs.PathError{Op: "read", Path: path, Err: TooLargeError(limit)}
}
