package files

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// workers is the number of concurrent requests, which hides their latency.
	workers    = 64
	maxDepth   = 128
	maxEntries = 2_000_000
	// cancelGrace is how long a cancelled job waits for a link that may be frozen.
	cancelGrace = 1500 * time.Millisecond
	// rewriteGrace is how long it waits for a file that it is rewriting in place, and a second more for each slowRate bytes.
	rewriteGrace = 15 * time.Second
	slowRate     = 256 << 10
)

var errTooMany = fmt.Errorf("there are more than %d files; take the folder in parts", maxEntries)

// Progress is how far a job is. The totals grow while Counting.
type Progress struct {
	Counting bool
	// Interrupted says that the job waits for its link to come back.
	Interrupted       bool
	Files, TotalFiles int64
	Bytes, TotalBytes int64
}

// Meter lets other goroutines watch one job. The zero value is ready.
type Meter struct {
	counted, interrupted                 atomic.Bool
	files, totalFiles, bytes, totalBytes atomic.Int64
}

// Progress returns the current state.
func (m *Meter) Progress() Progress {
	return Progress{!m.counted.Load(), m.interrupted.Load(), m.files.Load(), m.totalFiles.Load(), m.bytes.Load(), m.totalBytes.Load()}
}

// Result describes the work that a job did, also if it failed.
type Result struct {
	Progress
	// Targets are the paths that a copy's items were given, without those skipped.
	Targets []string
	// Problems name what was left out, while the rest went on.
	Problems []error
	// Leftovers are temporary files that the link did not let a copy remove.
	Leftovers []string
}

// work is one job's shared state. It is safe for concurrent use.
type work struct {
	ctx   context.Context
	stop  context.CancelCauseFunc
	meter *Meter
	seen  atomic.Int64

	mu       sync.Mutex
	problems []error
}

func newWork(ctx context.Context, meter *Meter) *work {
	if meter == nil {
		meter = &Meter{}
	}
	w := &work{meter: meter}
	w.ctx, w.stop = context.WithCancelCause(ctx)
	return w
}

// run returns when job has ended, or shortly after it was stopped. In the second case job still finishes in the
// background if the link recovers.
func (w *work) run(job func()) (Result, error) {
	defer w.stop(nil)
	done := background(job)
	select {
	case <-done:
	case <-w.ctx.Done():
		await(done)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	err := context.Cause(w.ctx)
	if errors.Is(err, context.Canceled) {
		err = context.Canceled
	}
	return Result{Progress: w.meter.Progress(), Problems: w.sortedProblems()}, err
}

// sortedProblems needs the lock.
func (w *work) sortedProblems() []error {
	return slices.SortedFunc(slices.Values(w.problems), func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
}

func background(job func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		job()
	}()
	return done
}

func await(done <-chan struct{}) {
	select {
	case <-done:
	case <-time.After(cancelGrace):
	}
}

// check records an error, stops the work if it is fatal, and reports whether there was none.
func (w *work) check(err error) bool {
	if fatal(err) {
		w.stop(err)
	} else if err != nil && w.ctx.Err() == nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.problems = append(w.problems, err)
	}
	return err == nil
}

// each calls do for all items, n at a time, until ctx ends.
func each[T any](ctx context.Context, n int, items []T, do func(T)) {
	var next atomic.Int64
	var running sync.WaitGroup
	for range min(n, len(items)) {
		running.Go(func() {
			for i := next.Add(1); i <= int64(len(items)) && ctx.Err() == nil; i = next.Add(1) {
				do(items[i-1])
			}
		})
	}
	running.Wait()
}

// node is an entry of a tree. It belongs to the worker that was handed it.
type node struct {
	Entry
	path     string
	parent   *node
	children []*node

	target  string
	exists  bool  // something at target is to be replaced or merged with
	old     Entry // what that is
	dropped bool  // it was left out, with all below it
}

// scan reads the trees under roots without following links, and returns them level by level.
func (w *work) scan(list lister, roots []*node) (levels [][]*node) {
	for level := roots; len(level) > 0 && w.ctx.Err() == nil; {
		levels = append(levels, level)
		each(w.ctx, workers, level, func(n *node) {
			switch {
			case n.Mode.IsDir() && len(levels) > maxDepth:
				n.dropped = !w.check(fail(nil, n.path, fmt.Sprintf("it lies over %d folders deep; take it by itself", maxDepth)))
			case n.Mode.IsDir():
				n.dropped = !w.check(w.list(list, n))
			case n.Mode.IsRegular():
				w.meter.totalBytes.Add(n.Size)
				fallthrough
			default:
				w.meter.totalFiles.Add(1)
			}
		})
		var next []*node
		for _, n := range level {
			next = append(next, n.children...)
		}
		level = next
	}
	w.meter.counted.Store(true)
	return levels
}

// lister is [FS.List].
type lister func(ctx context.Context, dir string) ([]Entry, error)

func (w *work) list(list lister, dir *node) error {
	entries, err := list(w.ctx, dir.path)
	if err != nil {
		return err
	}
	if w.seen.Add(int64(len(entries))) > maxEntries {
		return errTooMany
	}
	for _, e := range entries {
		if err := CheckName(e.Name); err != nil {
			w.check(fail(err, dir.path, err.Error()+"; it was left out"))
			continue
		}
		dir.children = append(dir.children, &node{Entry: e, path: path.Join(dir.path, e.Name), parent: dir})
	}
	return nil
}
