package window

import (
	"testing"
	"testing/synctest"
	"time"
)

// floodRate counts the frames of one second of endless output. A refresh of 0 is a display that holds no frame back.
func floodRate(refresh, cost time.Duration, received int) (frames int) {
	asked := make(chan struct{}, 1)
	p := pacer{invalidate: func() { asked <- struct{}{} }}
	for start := time.Now(); time.Since(start) < time.Second; frames++ {
		p.begin()
		time.Sleep(cost)
		p.request()
		frame := drawnFrame{received: received, paced: refresh > 0}
		if frame.paced {
			frame.waited = refresh - time.Since(start)%refresh
			time.Sleep(frame.waited)
		}
		p.end(frame)
		<-asked
	}
	return frames
}

func TestAFloodIsDrawnAtTheDisplaysRateWhileFramesAreCheap(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		name          string
		refresh, cost time.Duration
		received      int
		least, most   int
	}{
		{"60 Hz", time.Second / 60, 5 * ms, 1 << 20, 60, 61},
		{"240 Hz", time.Second / 240, ms, 1 << 20, 240, 241},
		{"240 Hz and a slow frame", time.Second / 240, 4 * ms, 1 << 20, 80, 85},
		{"an unknown rate", 0, ms, 1 << 20, 60, 61},
		{"a very slow renderer", 0, 60 * ms, 1 << 20, 10, 11},
		{"little output", 0, 2 * ms, 100, 500, 500},
	} {
		synctest.Test(t, func(t *testing.T) {
			if got := floodRate(c.refresh, c.cost, c.received); got < c.least || got > c.most {
				t.Errorf("%s: %d frames a second, want %d to %d", c.name, got, c.least, c.most)
			}
		})
	}
}
