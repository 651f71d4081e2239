package output

import (
	"cmp"
	"sync"
	"sync/atomic"
)

const (
	// writerCount is small because a folder lets in one new name at a time.
	writerCount = 2
	// The queue holds at most queueLength files of at most largestQueued bytes.
	queueLength   = 64
	largestQueued = 256 << 10
)

func writeNew(path string, data []byte) error {
	file, err := createNew(path)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return cmp.Or(err, file.Close())
}

// writers create files while the caller makes the next ones.
type writers struct {
	queue   chan queuedFile
	spare   chan []byte
	running sync.WaitGroup
	failure atomic.Pointer[error]
}

type queuedFile struct {
	path string
	data []byte
}

func startWriters() *writers {
	w := &writers{queue: make(chan queuedFile, queueLength), spare: make(chan []byte, queueLength+writerCount+1)}
	for range writerCount {
		w.running.Go(w.drain)
	}
	return w
}

func (w *writers) drain() {
	for file := range w.queue {
		w.write(file)
		w.spare <- file.data[:0]
	}
}

func (w *writers) write(file queuedFile) {
	if err := writeNew(file.path, file.data); err != nil {
		w.failure.CompareAndSwap(nil, new(err))
	}
}

// put queues a file and returns the first failure so far.
func (w *writers) put(path string, data []byte) error {
	if len(data) > largestQueued {
		w.write(queuedFile{path, data})
		return w.err()
	}
	var buffer []byte
	select {
	case buffer = <-w.spare:
	default:
	}
	w.queue <- queuedFile{path, append(buffer, data...)}
	return w.err()
}

// finish waits for the queued files and returns the first failure.
func (w *writers) finish() error {
	close(w.queue)
	w.running.Wait()
	return w.err()
}

func (w *writers) err() error {
	if failure := w.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}
