package window

import (
	"sync"
	"time"
)

const (
	// floodBytes of output in one frame is more than anyone reads.
	floodBytes = 16 << 10
	// floodInterval is the least time from frame to frame under a flood.
	floodInterval = time.Second / 60
	// From torrentBytes on, whole screens pass between frames; half the frames show as much.
	torrentBytes = 256 << 10
	maxRest      = 40 * time.Millisecond
)

// pacer asks for frames on behalf of output. An echo is drawn at once. Under a
// flood, drawing rests between frames so that it does not starve parsing.
// It is safe for concurrent use.
type pacer struct {
	invalidate func()

	mu        sync.Mutex
	began     time.Time
	drawing   bool
	wanted    bool // output came during the frame
	notBefore time.Time
	timer     *time.Timer
}

func (p *pacer) begin() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.began, p.drawing = time.Now(), true
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
}

func (p *pacer) end(received int) {
	p.mu.Lock()
	now := time.Now()
	p.drawing, p.notBefore = false, now
	if took := now.Sub(p.began); received >= floodBytes {
		interval := floodInterval
		if received >= torrentBytes {
			interval *= 2
		}
		p.notBefore = now.Add(max(interval-took, min(2*took, maxRest)))
	}
	wanted := p.wanted
	p.wanted = false
	p.mu.Unlock()
	if wanted {
		p.request()
	}
}

func (p *pacer) request() {
	p.mu.Lock()
	now := false
	switch wait := time.Until(p.notBefore); {
	case p.drawing:
		p.wanted = true
	case wait <= 0:
		now = true
	case p.timer == nil:
		p.timer = time.AfterFunc(wait, p.invalidate)
	}
	p.mu.Unlock()
	if now {
		p.invalidate()
	}
}
