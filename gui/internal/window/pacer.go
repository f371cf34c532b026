package window

import (
	"sync"
	"time"
)

const (
	// floodBytes of output in one frame is more than anyone reads.
	floodBytes = 16 << 10
	// restFactor keeps drawing to a third of the time under a flood, and maxRest keeps a slow renderer moving.
	restFactor = 2
	maxRest    = 40 * time.Millisecond
	// assumedRefresh stands in for a display whose rate is not known.
	assumedRefresh = time.Second / 60
)

// pacedWindow is implemented by the patched Gio's window.
type pacedWindow interface {
	LastFrame() (paced bool, waited time.Duration)
}

// drawnFrame is what the pacer needs to know of a frame.
type drawnFrame struct {
	received int           // bytes of output that it brought
	paced    bool          // the display holds back the next frame until it can show it
	waited   time.Duration // the time spent waiting for the display, which uses no CPU
}

// pacer asks for frames on behalf of output. An echo is drawn at once. A flood is drawn
// at the display's rate, unless that would take too much time from parsing.
// It is safe for concurrent use.
type pacer struct {
	invalidate func()

	mu        sync.Mutex
	began     time.Time
	lastCost  time.Duration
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

func (p *pacer) end(frame drawnFrame) {
	p.mu.Lock()
	p.drawing = false
	p.notBefore = p.began.Add(p.interval(frame))
	wanted := p.wanted
	p.wanted = false
	p.mu.Unlock()
	if wanted {
		p.request()
	}
}

// interval is the least time from the start of this frame to the start of the next.
func (p *pacer) interval(frame drawnFrame) time.Duration {
	cost := time.Since(p.began) - frame.waited
	usual := min(cost, p.lastCost) // one slow frame is no reason to drop the next
	p.lastCost = cost
	if frame.received < floodBytes {
		return 0
	}
	interval := cost + min(restFactor*usual, maxRest)
	if !frame.paced {
		return max(interval, assumedRefresh)
	}
	return interval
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
