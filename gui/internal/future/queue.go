package future

import (
	"sync"

	"gioui.org/layout"
)

// Queue carries calls from any goroutine to the frame loop.
type Queue struct {
	wake    func()
	running sync.WaitGroup // the work that will post its result here

	mu     sync.Mutex
	posted []func(layout.Context)
}

// NewQueue returns an empty queue. wake asks for a frame, and is called from any goroutine.
func NewQueue(wake func()) *Queue { return &Queue{wake: wake} }

// Post has the next [Queue.Run] call do. It is safe from any goroutine.
func (q *Queue) Post(do func(layout.Context)) {
	q.mu.Lock()
	q.posted = append(q.posted, do)
	q.mu.Unlock()
	q.wake()
}

// Wake asks for a frame. It is safe from any goroutine.
func (q *Queue) Wake() { q.wake() }

// Run makes the calls that were posted before it, in their order, and reports whether there were any.
func (q *Queue) Run(gtx layout.Context) bool {
	q.mu.Lock()
	posted := q.posted
	q.posted = nil
	q.mu.Unlock()
	for _, do := range posted {
		do(gtx)
	}
	return len(posted) > 0
}

// Wait returns once all work that was started on the queue has posted its result. No work may be started meanwhile.
func (q *Queue) Wait() { q.running.Wait() }

// NewRelay returns a queue for something that can move between windows.
// Its calls run inside the queue that target returns, so it needs no Run of its own. After a move, call [Queue.Wake].
func NewRelay(target func() *Queue) *Queue {
	relay := new(Queue)
	relay.wake = func() {
		target().Post(func(gtx layout.Context) { relay.Run(gtx) })
	}
	return relay
}
