package gateway

import (
	"sync"
	"time"
)

// Pruning the ledger looks at each of its files, which is too much for every turn of a long run.
const (
	pruneAfterTime  = time.Minute
	pruneAfterBytes = 4 << 20
)

// pruneTimer says when the ledger should be pruned. It is safe for concurrent use.
type pruneTimer struct {
	mu      sync.Mutex
	last    time.Time
	written int
}

// due notes that bytes were written, and reports whether to prune now.
func (p *pruneTimer) due(bytes int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.written += bytes
	if p.written < pruneAfterBytes && time.Since(p.last) < pruneAfterTime {
		return false
	}
	p.last, p.written = time.Now(), 0
	return true
}

// reset makes the next request prune, as it must when the settings have changed.
func (p *pruneTimer) reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.last = time.Time{}
}
