package sessions

import (
	"io"
	"sync"
)

// maxAhead is small enough that Ctrl+C stops heavy output at once.
const maxAhead = 128 << 10

// readAhead reads a program's output while the last of it is being parsed. A
// pseudo-terminal holds 4 KiB, so its writer would otherwise wait for the parser.
type readAhead struct {
	mu      sync.Mutex
	changed sync.Cond
	unread  []byte
	ended   bool
}

func newReadAhead(from io.Reader) *readAhead {
	r := &readAhead{}
	r.changed.L = &r.mu
	go func() {
		buffer := make([]byte, 32<<10)
		for ended := false; !ended; {
			n, err := from.Read(buffer)
			ended = err != nil
			r.mu.Lock()
			for len(r.unread) >= maxAhead {
				r.changed.Wait()
			}
			r.unread, r.ended = append(r.unread, buffer[:n]...), ended
			r.mu.Unlock()
			r.changed.Signal()
		}
	}()
	return r
}

// next waits for output, and returns none at its end. It reuses the buffer of used, the previous result.
func (r *readAhead) next(used []byte) []byte {
	r.mu.Lock()
	defer r.changed.Signal()
	defer r.mu.Unlock()
	for len(r.unread) == 0 && !r.ended {
		r.changed.Wait()
	}
	output := r.unread
	r.unread = used[:0]
	return output
}
