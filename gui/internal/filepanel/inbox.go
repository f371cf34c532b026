package filepanel

import (
	"context"
	"sync"
)

// inbox carries the results of background work to the frame. It is safe for concurrent use.
type inbox struct {
	ctx    context.Context // of all work
	cancel context.CancelFunc
	wake   func()

	mu      sync.Mutex
	waiting []func()
}

func newInbox(wake func()) *inbox {
	ctx, cancel := context.WithCancel(context.Background())
	return &inbox{ctx: ctx, cancel: cancel, wake: wake}
}

// post has the next frame call f.
func (in *inbox) post(f func()) {
	in.mu.Lock()
	in.waiting = append(in.waiting, f)
	in.mu.Unlock()
	if in.ctx.Err() == nil {
		in.wake()
	}
}

func (in *inbox) deliver() {
	in.mu.Lock()
	waiting := in.waiting
	in.waiting = nil
	in.mu.Unlock()
	for _, f := range waiting {
		f()
	}
}
