package sidebar

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"gioui.org/layout"
	"github.com/fsnotify/fsnotify"

	"hearth/sessions/hosts"
)

// debounce is the delay before a reload, which lets an editor finish its writes and renames.
const debounce = 100 * time.Millisecond

// catalog is the data that the sidebar reads from disk. It is immutable.
type catalog struct {
	hosts.Listing
	profiles []string
}

func (s *Sidebar) list() (c catalog) {
	var err error
	if c.Listing, err = s.core.Hosts.List(); err != nil {
		c.Problems = append(c.Problems, err.Error())
	}
	profiles, _ := s.core.Profiles.List() // a store error is already among the listing's problems
	for _, p := range profiles {
		c.profiles = append(c.profiles, p.Name)
	}
	return c
}

// relist runs off the frame loop, and wakes the window only for a list that differs.
func (s *Sidebar) relist() catalog {
	s.listing.Lock()
	defer s.listing.Unlock()
	c := s.list()
	if s.last == nil || !reflect.DeepEqual(*s.last, c) {
		s.last = &c
		s.queue.Post(func(layout.Context) { s.show(c) })
	}
	return c
}

// watchHosts runs on a goroutine of its own, until Close.
func (s *Sidebar) watchHosts() {
	var w watch
	if watcher, err := fsnotify.NewWatcher(); err == nil { // without one, Reload still works
		defer watcher.Close()
		w = watch{watcher: watcher, events: watcher.Events, lost: watcher.Errors}
	}
	for {
		grew := w.follow(s.relist().Files, filepath.Join(s.core.Installer.DataDir, "store"))
		// If a new folder is watched, read again at once: a change between the read and the watch would be missed.
		if !grew && !s.awaitChange(&w) {
			return
		}
	}
}

func (s *Sidebar) awaitChange(w *watch) bool {
	var due <-chan time.Time
	for {
		select {
		case <-s.ctx.Done():
			return false
		case <-s.reloads:
			return true
		case <-due:
			return true
		case e := <-w.events:
			if due == nil && w.isRelevant(e) {
				due = time.After(debounce)
			}
		case _, open := <-w.lost:
			if !open {
				w.events, w.lost = nil, nil
			}
			due = time.After(debounce)
		}
	}
}

// watch watches folders rather than files, because editors replace a file and an Include may match a new one.
type watch struct {
	watcher *fsnotify.Watcher
	events  <-chan fsnotify.Event
	lost    <-chan error // says that events were lost
	files   map[string]bool
	store   string
}

// follow watches the folders of files and of the store, and reports whether any of them is new.
func (w *watch) follow(files []string, store string) (grew bool) {
	if w.watcher == nil {
		return false
	}
	w.files, w.store = map[string]bool{}, store
	dirs := map[string]bool{store: true}
	if home, err := os.UserHomeDir(); err == nil {
		dirs[filepath.Join(home, ".ssh")] = true
	}
	for _, file := range files {
		target, _ := filepath.EvalSymlinks(file)
		for _, path := range []string{file, target} {
			if path != "" {
				w.files[path], dirs[filepath.Dir(path)] = true, true
			}
		}
	}
	before := w.watcher.WatchList()
	for dir := range dirs {
		if !slices.Contains(before, dir) {
			_ = w.watcher.Add(dir) // it may not be there yet
		}
	}
	return len(w.watcher.WatchList()) > len(before)
}

// isRelevant reports whether an event may change the list. Writes to the store count, so that `hearth host add` in a pane shows at once.
func (w *watch) isRelevant(e fsnotify.Event) bool {
	return w.files[e.Name] || e.Has(fsnotify.Create) || filepath.Dir(e.Name) == w.store
}

// show replaces the list, and keeps the selection on its host.
func (s *Sidebar) show(c catalog) {
	was := s.selection()
	s.catalog, s.listed = c, true
	s.filter()
	if i := slices.IndexFunc(s.rows, was.same); i >= 0 && was.entry != nil {
		s.selected = i
	}
	for _, do := range s.waiting {
		do()
	}
	s.waiting = nil
	if s.OnChange != nil {
		s.OnChange()
	}
}

func (s *Sidebar) entry(name string) *hosts.Entry {
	if i := slices.IndexFunc(s.catalog.Entries, func(e hosts.Entry) bool { return e.Name == name }); i >= 0 {
		return &s.catalog.Entries[i]
	}
	return nil
}
