package output

import (
	"archive/tar"
	"bufio"
	"bytes"
	"io"
	"time"
)

const (
	tarBlock = 512
	// pipeCapacity is as much as one write to a pipe takes without waiting.
	pipeCapacity = 64 << 10
)

// Tar returns a sink that streams an archive, whose bytes depend only on the files put.
func Tar(w io.Writer) Sink {
	buffer := bufio.NewWriterSize(w, pipeCapacity)
	return &tarSink{buffer: buffer, archive: tar.NewWriter(buffer)}
}

type tarSink struct {
	buffer     *bufio.Writer
	archive    *tar.Writer
	unfinished bool // it has entries and no end
}

func (t *tarSink) Put(name string, data []byte) error {
	if err := checkName(name); err != nil {
		return err
	}
	t.unfinished = true
	header := tar.Header{Typeflag: tar.TypeReg, Name: name, Size: int64(len(data)), Mode: 0o644, ModTime: time.Unix(0, 0)}
	if err := t.archive.WriteHeader(&header); err != nil {
		return err
	}
	_, err := t.archive.Write(data)
	return err
}

func (t *tarSink) Commit() error {
	t.unfinished = false
	if err := t.archive.Close(); err != nil {
		return err
	}
	return t.buffer.Flush()
}

// Abort ends the stream inside an extended header. Most readers take a stream that stops between
// entries for a complete one, but they report this one, and extract no file from the last header.
func (t *tarSink) Abort() {
	if !t.unfinished {
		return
	}
	t.unfinished = false
	var ending bytes.Buffer
	header := tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "cut short"}}
	// The run has failed already, so further failures have nobody to tell.
	_ = tar.NewWriter(&ending).WriteHeader(&header)
	_ = t.archive.Flush()
	_, _ = t.buffer.Write(ending.Next(tarBlock + 1))
	_ = t.buffer.Flush()
}
