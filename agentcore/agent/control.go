package agent

import (
	"context"
	"sync"
	"time"

	"hearth/agentcore/event"
)

// Control pauses a run before its next request, edit or command; what is under way is finished first.
// The zero value is ready, and it is safe for concurrent use.
type Control struct {
	mu      sync.Mutex
	resumed chan struct{} // nil unless paused
}

// Pause asks the run to stop at its next safe point, where it emits Paused.
func (c *Control) Pause() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.resumed == nil {
		c.resumed = make(chan struct{})
	}
}

// Resume ends a pause, or cancels a pause that has not begun.
func (c *Control) Resume() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.resumed != nil {
		close(c.resumed)
		c.resumed = nil
	}
}

// Paused reports whether Pause was called last.
func (c *Control) Paused() bool { return c.pause() != nil }

// Wait returns when there is no pause, or ctx has ended.
func (c *Control) Wait(ctx context.Context) {
	if resumed := c.pause(); resumed != nil {
		select {
		case <-resumed:
		case <-ctx.Done():
		}
	}
}

func (c *Control) pause() <-chan struct{} {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.resumed
}

// checkpoint blocks while the run is paused. It returns an error if the run must stop.
func (r *run) checkpoint(ctx context.Context) error {
	if resumed := r.task.Control.pause(); resumed != nil && ctx.Err() == nil {
		r.Emit(event.Paused{})
		r.await(func() {
			select {
			case <-resumed:
				r.Emit(event.Resumed{})
			case <-ctx.Done():
			}
		})
	}
	return ctx.Err()
}

// mayTouch is the checkpoint before anything that touches the machine. It also fails if the user has disabled the agent
// there meanwhile.
func (r *run) mayTouch(ctx context.Context) error {
	if err := r.checkpoint(ctx); err != nil || r.place == nil {
		return err
	}
	return r.place.CheckAllowed(ctx)
}

// await calls user, and counts the time spent as waiting instead of working.
func (r *run) await(user func()) {
	start := time.Now()
	user()
	r.waited += time.Since(start)
}
