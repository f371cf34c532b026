package future_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"gioui.org/layout"

	"hearth/gui/internal/future"
)

func ExampleGo() {
	queue := future.NewQueue(func() {})
	work := func(context.Context) (int, error) { return 6 * 7, nil }
	future.Go(context.Background(), queue, work, func(answer int, _ error) { fmt.Println(answer) })

	queue.Wait()
	fmt.Println("the next frame:")
	queue.Run(layout.Context{})
	// Output:
	// the next frame:
	// 42
}

func untilCancelled(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestCancelledWorkStillReports(t *testing.T) {
	queue := future.NewQueue(func() {})
	var got error
	future.Do(t.Context(), queue, untilCancelled, func(err error) { got = err }).Cancel()
	queue.Wait()
	queue.Run(layout.Context{})
	if !errors.Is(got, context.Canceled) {
		t.Errorf("got %v", got)
	}
}

func TestADiscardedResultIsDroppedEvenIfItWaitsAlready(t *testing.T) {
	queue := future.NewQueue(func() {})
	stale := future.Do(t.Context(), queue, func(context.Context) error { return nil }, func(error) { t.Error("it was delivered") })
	queue.Wait()
	stale.Discard()
	if !queue.Run(layout.Context{}) {
		t.Error("nothing waited")
	}
}

func TestAResultIsReadyBeforeItsFrameIsAskedFor(t *testing.T) {
	woken, release := make(chan struct{}), make(chan struct{})
	f := future.Start(t.Context(), func() { close(woken) }, func(context.Context) (string, error) {
		<-release
		return "done", nil
	})
	if f.Ready() {
		t.Fatal("it is ready before the work has returned")
	}
	close(release)
	<-woken
	if !f.Ready() {
		t.Fatal("the frame would find nothing")
	}
	if got, _ := f.Result(); got != "done" {
		t.Errorf("got %q", got)
	}
}
