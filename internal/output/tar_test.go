package output

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"maps"
	"strings"
	"testing"
)

func TestTar(t *testing.T) {
	want := files{"a.xmi": "1", "é" + strings.Repeat("long", 40): strings.Repeat("2", tarBlock), "empty": ""}
	for _, commit := range []bool{true, false} {
		var stream bytes.Buffer
		sink := Tar(&stream)
		for name, text := range want {
			must(t, sink.Put(name, []byte(text)))
		}
		wantCode(t, sink.Put("../a", nil), "output/bad-name")
		wantEnd := io.ErrUnexpectedEOF
		if commit {
			must(t, sink.Commit())
			wantEnd = io.EOF
		}
		sink.Abort()

		got, reader := files{}, tar.NewReader(&stream)
		header, err := reader.Next()
		for ; err == nil; header, err = reader.Next() {
			data, err := io.ReadAll(reader)
			must(t, err)
			got[header.Name] = string(data)
			if header.ModTime.Unix() != 0 {
				t.Errorf("%s has the time %v", header.Name, header.ModTime)
			}
		}
		if !maps.Equal(got, want) || !errors.Is(err, wantEnd) {
			t.Errorf("read %v and then %v, want %v and %v", got, err, want, wantEnd)
		}
	}
}

func BenchmarkTar(b *testing.B) {
	sink, data := Tar(io.Discard), make([]byte, 1024)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		must(b, sink.Put("model-0000001.xmi", data))
	}
}
