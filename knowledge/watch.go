package knowledge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// Debounce is how long a folder should be quiet before it is synced.
	Debounce = 3 * time.Second
	// A folder that keeps changing is synced after this many times Debounce.
	maxDebounces = 20
	// signalFile is the file that is written when the stores or their sources change.
	signalFile = "changed"
)

// announce tells the watchers of all processes.
func (l *Library) announce() {
	_ = os.WriteFile(filepath.Join(l.dir, signalFile), []byte{'\n'}, 0o600) // if the folder is missing, no process is watching
}

// watched is a store, as the watcher knows it.
type watched struct {
	sources []string
	// folders are watched for all their files. For a source itself, its parent is.
	folders map[string]bool
	// due is when to sync, and latest the deadline for postponing it. Both are zero while nothing has changed.
	due, latest time.Time
}

type watcher struct {
	*Library
	events   *fsnotify.Watcher
	debounce time.Duration
	warn     func(error)
	warned   bool
	stores   map[string]*watched
}

// Watch syncs each store soon after its start, and then whenever its files have changed and been quiet for debounce. It
// returns when ctx ends. A failed sync shows in Store.Problem; warn is called for what cannot be watched.
func (l *Library) Watch(ctx context.Context, debounce time.Duration, warn func(error)) {
	w := &watcher{Library: l, debounce: debounce, warn: warn, stores: map[string]*watched{}}
	err := os.MkdirAll(l.dir, 0o700)
	if err == nil {
		w.events, err = fsnotify.NewBufferedWatcher(256)
	}
	if err != nil {
		if all, _ := l.List(); len(all) > 0 { // other callers report a broken store
			w.cannotWatch(l.dir, err)
		}
		return
	}
	defer w.events.Close()
	w.watch()
	for w.reload(); ctx.Err() == nil; {
		var wake <-chan time.Time
		name := w.next()
		if name != "" {
			wake = time.After(time.Until(w.stores[name].due))
		}
		select {
		case <-ctx.Done():
		case event := <-w.events.Events:
			w.notice(event)
		case <-w.events.Errors: //nolint:errcheck // whichever it is, events were lost
			w.reload()
			for _, s := range w.stores {
				s.touch(debounce)
			}
		case <-wake:
			w.sync(ctx, name)
		}
	}
}

func (s *watched) touch(debounce time.Duration) {
	if s.due.IsZero() {
		s.latest = time.Now().Add(maxDebounces * debounce)
	}
	s.due = time.Now().Add(min(debounce, time.Until(s.latest)))
}

func (w *watcher) next() (first string) {
	for name, s := range w.stores {
		if !s.due.IsZero() && (first == "" || s.due.Before(w.stores[first].due)) {
			first = name
		}
	}
	return first
}

func (w *watcher) reload() {
	all, err := w.List()
	if err != nil {
		return // whoever uses the store next reports it
	}
	now := map[string]*watched{}
	for _, s := range all {
		now[s.Name] = w.stores[s.Name]
		if now[s.Name] == nil || !slices.Equal(now[s.Name].sources, s.Sources) {
			now[s.Name] = &watched{sources: s.Sources}
			now[s.Name].touch(w.debounce)
		}
	}
	w.stores = now
	w.watch()
	w.changed(func() {})
}

func (w *watcher) notice(event fsnotify.Event) {
	dir, name := filepath.Dir(event.Name), filepath.Base(event.Name)
	if dir == w.dir && name == signalFile {
		w.reload()
		return
	}
	counts := name == ".gitignore" || !strings.HasPrefix(name, ".")
	for _, s := range w.stores {
		if s.folders[dir] && counts || slices.Contains(s.sources, event.Name) {
			s.touch(w.debounce)
		}
	}
}

func (w *watcher) sync(ctx context.Context, name string) {
	s := w.stores[name]
	s.due = time.Time{}
	w.mu.Lock()
	stopped := w.stopped[name]
	w.mu.Unlock()
	if stopped {
		s.touch(w.debounce)
		return
	}
	_, err := (&syncer{Library: w.Library, name: name, unasked: true, walked: func(folders []string) {
		now := map[string]bool{}
		for _, folder := range folders {
			now[folder] = true
			if !s.folders[folder] {
				s.touch(w.debounce) // catches changes between listing the folder and watching it
			}
		}
		s.folders = now
		w.watch()
	}}).run(ctx)
	if errors.Is(err, context.Canceled) { // stopped, or another sync is running; the store records any other problem
		s.touch(w.debounce)
	}
}

// watch makes the system's list of watched folders what the stores need.
func (w *watcher) watch() {
	wanted := map[string]bool{w.dir: true}
	for _, s := range w.stores {
		maps.Copy(wanted, s.folders)
		for _, path := range s.sources {
			if path != ManPages {
				wanted[filepath.Dir(path)] = true
			}
		}
	}
	for _, folder := range w.events.WatchList() {
		if !wanted[folder] {
			_ = w.events.Remove(folder) // it may be gone already
		}
		delete(wanted, folder)
	}
	for folder := range wanted {
		if err := w.events.Add(folder); err != nil && !errors.Is(err, os.ErrNotExist) && !errors.Is(err, os.ErrPermission) {
			w.cannotWatch(folder, err)
			return
		}
	}
}

func (w *watcher) cannotWatch(folder string, cause error) {
	if !w.warned {
		w.warn(fmt.Errorf("cannot watch %s (%w), so sync knowledge stores by hand, or raise the system's limit of watches", folder, cause))
	}
	w.warned = true
}
