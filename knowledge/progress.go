package knowledge

import (
	"context"
	"fmt"
	"maps"
	"time"
)

// Stage is a part of a sync.
type Stage string

// The stages, in their order.
const (
	Waiting   Stage = "Waiting for another sync"
	Listing   Stage = "Looking for changes"
	Reading   Stage = "Reading files"
	Embedding Stage = "Embedding chunks"
	Indexing  Stage = "Indexing files"
	Linking   Stage = "Linking vectors"
)

// Progress is how far a stage is. Total is zero where that is unknown.
type Progress struct {
	Stage       Stage
	Done, Total int
}

func (p Progress) String() string {
	if p.Total == 0 {
		return string(p.Stage)
	}
	return fmt.Sprintf("%s: %d of %d", p.Stage, p.Done, p.Total)
}

// syncRun is a sync under way. Library.mu guards its progress.
type syncRun struct {
	progress Progress
	cancel   context.CancelFunc
	ended    chan struct{}
}

// Syncing returns the progress of this process's syncs, by store. It touches no disk.
func (l *Library) Syncing() map[string]Progress {
	l.mu.Lock()
	defer l.mu.Unlock()
	all := map[string]Progress{}
	for name, run := range l.running {
		all[name] = run.progress
	}
	return all
}

// OnChange calls changed, from any goroutine and until ctx ends, when Syncing has changed or Watch has seen a store added or removed.
func (l *Library) OnChange(ctx context.Context, changed func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.observers[&changed] = struct{}{}
	context.AfterFunc(ctx, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.observers, &changed)
	})
}

func (l *Library) changed(change func()) {
	l.mu.Lock()
	change()
	observers := maps.Clone(l.observers)
	l.mu.Unlock()
	for tell := range observers {
		(*tell)()
	}
}

// Stop ends this process's sync of a store, if there is one, and waits for it. Watch does not restart it before the next Sync.
func (l *Library) Stop(name string) {
	l.mu.Lock()
	run := l.running[name]
	l.stopped[name] = true
	l.mu.Unlock()
	if run != nil {
		run.cancel()
		<-run.ended
	}
}

// begin takes the store's lock, and makes the sync known until end is called.
func (s *syncer) begin(ctx context.Context) (_ context.Context, end func(), _ error) {
	const pace = 100 * time.Millisecond
	tell := s.report
	if tell == nil {
		tell = func(Progress) {}
	}
	ctx, cancel := context.WithCancel(ctx)
	unlock, err := s.lock(ctx, digest(s.name), func() {
		tell(Progress{Stage: Waiting})
		if s.unasked {
			cancel() // the watcher has other stores to sync
		}
	})
	if err != nil {
		cancel()
		return nil, nil, err
	}
	run := &syncRun{Progress{Stage: Listing}, cancel, make(chan struct{})}
	s.changed(func() { s.running[s.name], s.stopped[s.name] = run, false })
	var last time.Time
	var stage Stage
	s.report = func(p Progress) {
		if p.Stage != stage || time.Since(last) >= pace {
			stage, last = p.Stage, time.Now()
			s.changed(func() { run.progress = p })
			tell(p)
		}
	}
	return ctx, func() {
		cancel()
		s.changed(func() { delete(s.running, s.name) })
		unlock()
		close(run.ended)
	}, nil
}
