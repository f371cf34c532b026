package text

import (
	"regexp"
	"sync"
)

const (
	keptBytes = 16 << 10 // at each end

	// Next returns pieces without limit up to liveBudget. After that, it returns only a short excerpt on every tenth call.
	liveBudget   = 64 << 10
	excerptBytes = 512
	excerptEvery = 10
)

// Capture keeps the start and the end of a stream in constant memory. It is safe for concurrent use.
type Capture struct {
	// Keep raises the number of bytes that are kept at each end.
	Keep int

	mu         sync.Mutex
	head, tail []byte // tail holds at least the last kept bytes, and may overlap head
	total      int64
	shown      int64 // how far Next has got
	live       int   // bytes that Next has returned
	calls      int
}

// Write implements io.Writer.
func (c *Capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.total += int64(len(p))
	c.head = append(c.head, p[:min(len(p), c.kept()-len(c.head))]...)
	c.tail = append(c.tail, p[max(0, len(p)-c.kept()):]...)
	if len(p) >= c.kept() || len(c.tail) > 2*c.kept() {
		c.tail = append(c.tail[:0], c.tail[len(c.tail)-c.kept():]...)
	}
	return len(p), nil
}

// String returns the cleaned stream, with a mark where its middle is left out.
func (c *Capture) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	afterHead := c.total - int64(len(c.head))
	if afterHead <= int64(c.kept()) {
		return Clean(string(c.head) + c.last(afterHead))
	}
	head, tail := wholeHead(string(c.head)), wholeTail(c.last(int64(c.kept())))
	return Clean(head) + gap(c.total-int64(len(head)+len(tail))) + Clean(tail)
}

// Len is the number of bytes written so far.
func (c *Capture) Len() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.total
}

// Since returns the cleaned end of what was written after the first offset bytes, and the offset for the next call.
func (c *Capture) Since(offset int64) (string, int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	pending := c.total - offset
	if pending <= int64(c.kept()) {
		return Clean(c.last(pending)), c.total
	}
	tail := wholeTail(c.last(int64(c.kept())))
	return gap(pending-int64(len(tail))) + Clean(tail), c.total
}

func (c *Capture) kept() int { return max(c.Keep, keptBytes) }

func (c *Capture) last(n int64) string { return string(c.tail[len(c.tail)-int(n):]) }

// unfinished is compiled lazily, because that is slow.
var unfinished = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\r|\x1b(\[[0-?]*[ -/]*|[\]PX^_][^\a\x1b\n]{0,500}\x1b?|[ -/]*))$`)
})

// Next returns the cleaned text since the last call, and how many bytes before it were
// dropped. Unless the stream has ended, it holds back half a character or escape sequence.
func (c *Capture) Next(ended bool) (piece string, skipped int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	limit := int64(keptBytes)
	c.calls++
	if c.live >= liveBudget {
		limit = excerptBytes
		if !ended && c.calls%excerptEvery != 0 {
			return "", 0
		}
	}
	pending := c.total - c.shown
	piece = c.last(min(pending, limit))
	if pending > limit {
		piece = wholeTail(piece)
	}
	skipped = pending - int64(len(piece))
	if !ended {
		piece = piece[:len(piece)-max(partialRune(piece), len(unfinished().FindString(piece)))]
	}
	c.shown += skipped + int64(len(piece))
	c.live += len(piece)
	return Clean(piece), skipped
}
