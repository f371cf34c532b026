package stream

import (
	"bytes"
	"errors"
	"io"
	"sync"
)

// copyUntil copies until it has read mark, which it leaves out. The mark's first byte occurs in it only once.
func copyUntil(to io.Writer, from io.Reader, mark []byte) (rest io.Reader, _ error) {
	buffer := make([]byte, 32<<10)
	for held := 0; ; {
		n, err := from.Read(buffer[held:])
		data := buffer[:held+n]
		if before, after, found := bytes.Cut(data, mark); found || err != nil {
			if errors.Is(err, io.EOF) {
				err = nil
			}
			_, failed := to.Write(before)
			return io.MultiReader(bytes.NewReader(after), from), errors.Join(err, failed)
		}
		end := bytes.LastIndexByte(data, mark[0])
		if end < 0 || !bytes.HasPrefix(mark, data[end:]) {
			end = len(data)
		}
		if _, err := to.Write(data[:end]); err != nil {
			return from, err
		}
		held = copy(buffer, data[end:])
	}
}

// closableWriter keeps output from reaching the caller's writer after Run has returned. It never fails,
// since a command whose output is not read would stall. It is safe for concurrent use.
type closableWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *closableWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.to != nil && len(p) > 0 {
		if _, err := w.to.Write(p); err != nil {
			w.to = nil
		}
	}
	return len(p), nil
}

func (w *closableWriter) shut() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.to = nil
}
