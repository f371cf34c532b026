// Package future is the one way in which the window does work that may block.
//
// The frame loop must never wait for a disk, a host or a model. It starts such
// work with [Go], and gets the result in a later frame:
//
//	future.Go(ctx, queue, listHosts, func(hosts []Host, err error) { view.hosts = hosts })
//
// The work runs on a goroutine of its own, and must not touch what a frame
// reads. The second function runs in [Queue.Run], and may.
package future

import (
	"context"

	"gioui.org/layout"
)

// Future is the result of work that runs in the background.
type Future[T any] struct {
	cancel    context.CancelFunc
	finished  chan struct{} // closed once value and err are set
	value     T
	err       error
	discarded bool
}

// Go starts work. When it ends, the queue calls then with its result.
func Go[T any](ctx context.Context, queue *Queue, work func(context.Context) (T, error), then func(T, error)) *Future[T] {
	queue.running.Add(1)
	return start(ctx, work, func(f *Future[T]) {
		defer queue.running.Done()
		queue.Post(func(layout.Context) {
			if !f.discarded {
				then(f.value, f.err)
			}
		})
	})
}

// Do is [Go] for work that has no value.
func Do(ctx context.Context, queue *Queue, work func(context.Context) error, then func(error)) *Future[struct{}] {
	withValue := func(ctx context.Context) (struct{}, error) { return struct{}{}, work(ctx) }
	return Go(ctx, queue, withValue, func(_ struct{}, err error) { then(err) })
}

// Start is [Go] for a widget without a queue, which polls [Future.Result] when it is drawn. wake is called when the result is ready.
func Start[T any](ctx context.Context, wake func(), work func(context.Context) (T, error)) *Future[T] {
	return start(ctx, work, func(*Future[T]) { wake() })
}

func start[T any](ctx context.Context, work func(context.Context) (T, error), notify func(*Future[T])) *Future[T] {
	ctx, cancel := context.WithCancel(ctx)
	f := &Future[T]{cancel: cancel, finished: make(chan struct{})}
	go func() {
		f.value, f.err = work(ctx)
		cancel()
		close(f.finished)
		notify(f)
	}()
	return f
}

// Cancel asks the work to stop. Its result is still delivered, usually with [context.Canceled].
// Cancel does nothing on a nil Future.
func (f *Future[T]) Cancel() {
	if f != nil {
		f.cancel()
	}
}

// Discard cancels the work and drops its result, also one that already waits in the queue.
// Use it when newer work replaces this. It belongs to the frame loop, and does nothing on a nil Future.
func (f *Future[T]) Discard() {
	if f != nil {
		f.discarded = true
		f.cancel()
	}
}

// Finished is closed once the work has returned.
func (f *Future[T]) Finished() <-chan struct{} { return f.finished }

// Ready reports whether [Future.Result] would return at once. A nil Future is not ready.
func (f *Future[T]) Ready() bool {
	if f == nil {
		return false
	}
	select {
	case <-f.finished:
		return true
	default:
		return false
	}
}

// Result waits for the work, and returns what it returned. In a frame, ask [Future.Ready] first.
func (f *Future[T]) Result() (T, error) {
	<-f.finished
	return f.value, f.err
}
