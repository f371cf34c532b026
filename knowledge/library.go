// Package knowledge keeps stores of the user's documents, and finds the passages that are relevant to a question.
//
// A [Library] holds all stores, and a [Store] is a named set of files and folders. [Library.Sync] lists the files, splits
// the changed ones into chunks, embeds the chunks if there is an embedding model, and publishes an index. [Library.Watch]
// syncs when files change. [Library.Search] and [Library.Retrieve] combine keyword and vector search, and use keywords
// alone if there are no usable vectors.
//
// The records in the database are the source of truth; the index can always be rebuilt from them. A sync holds its store's
// lock, which all processes share, and keeps what it has done if it is interrupted. See docs/knowledge.md.
package knowledge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/internal/system"
	"hearth/knowledge/internal/source"
	"hearth/store"
)

// ManPages is the source name for this computer's man pages.
const ManPages = source.Manual

// graphFrom is the number of chunks below which an exact scan is quick enough.
const graphFrom = 50_000

// Store is a named set of files and folders, and how its last sync left it.
type Store struct {
	Name    string   `json:"name"`
	Sources []string `json:"sources"`
	// Roles are those whose requests get its excerpts.
	Roles   []inference.Use `json:"roles,omitempty"`
	Files   int             `json:"files"`
	Skipped int             `json:"skipped"`
	Chunks  int             `json:"chunks"`
	// Embedded is how many chunks have a vector from the model Embedder.
	Embedded int       `json:"embedded"`
	Embedder string    `json:"embedder,omitempty"`
	Synced   time.Time `json:"synced,omitzero"`
	// Unfinished says that a sync is under way or was cut short.
	Unfinished bool `json:"unfinished,omitempty"`
	// Problem says why the last sync failed.
	Problem string `json:"problem,omitempty"`
}

// Library is all knowledge stores. It is safe for concurrent use, also by several processes.
type Library struct {
	records  *store.Store
	profiles *profile.Registry
	gateway  *gateway.Gateway
	dir      string

	searching sync.Mutex // guards open, and what it holds
	open      map[string]openIndex

	mu        sync.Mutex
	running   map[string]*syncRun
	stopped   map[string]bool // by the user, so the watcher leaves them alone
	observers map[*func()]struct{}
}

// New touches no disk.
func New(profiles *profile.Registry, g *gateway.Gateway) *Library {
	records := profiles.Records()
	return &Library{
		records: records, profiles: profiles, gateway: g, dir: filepath.Join(records.Dir(), "knowledge"),
		open: map[string]openIndex{}, running: map[string]*syncRun{}, stopped: map[string]bool{}, observers: map[*func()]struct{}{},
	}
}

// List returns the stores in the order of their names.
func (l *Library) List() ([]Store, error) { return stores.All(l.records) }

// Find returns the named store.
func (l *Library) Find(name string) (Store, error) {
	s, err := stores.Get(l.records, name)
	if errors.Is(err, store.ErrNotFound) {
		err = noStore(name)
	}
	return s, err
}

type noStore string

func (name noStore) Error() string {
	return fmt.Sprintf("there is no knowledge store %q; `hearth knowledge list` shows those that exist", string(name))
}

// CheckName reports why name cannot name a store. A path there mostly means that the name was forgotten.
func CheckName(name string) error {
	if strings.Contains(name, "/") || strings.HasPrefix(name, ".") {
		return fmt.Errorf("%q looks like a path; give the store a name, such as notes", name)
	}
	return profile.CheckName(name)
}

// Add creates a store or extends its sources. Sync then reads them.
func (l *Library) Add(ctx context.Context, name string, paths []string) error {
	paths, err := existing(paths)
	if err = errors.Join(CheckName(name), err); err != nil {
		return err
	}
	return l.editSources(ctx, name, true, func(s *Store) error {
		s.Sources = slices.Compact(slices.Sorted(slices.Values(append(s.Sources, paths...))))
		return nil
	})
}

// Drop removes sources from a store. Sync then removes what came from them.
func (l *Library) Drop(ctx context.Context, name string, paths []string) error {
	return l.editSources(ctx, name, false, func(s *Store) error {
		for _, path := range paths {
			at := slices.Index(s.Sources, absolute(path))
			if at < 0 {
				return fmt.Errorf("%s is no source of %q, which has: %s", path, name, strings.Join(s.Sources, ", "))
			}
			s.Sources = slices.Delete(s.Sources, at, at+1)
		}
		return nil
	})
}

func (l *Library) editSources(ctx context.Context, name string, create bool, change func(*Store) error) error {
	defer l.announce()
	return l.edit(ctx, name, create, func(s *Store) error {
		s.Unfinished = true
		return change(s)
	})
}

// Remove deletes a store, and leaves the user's files alone.
func (l *Library) Remove(ctx context.Context, name string) error {
	if stores.Damaged(l.records, name) {
		if err := l.records.Batch(stores.Put(name, Store{Name: name})); err != nil {
			return err
		}
	}
	// The store's own record is deleted last, so that a removal that is cut short can be repeated.
	err := l.editSources(ctx, name, false, func(s *Store) error {
		s.Sources, s.Roles = nil, nil
		return nil
	})
	if err != nil {
		return err
	}
	l.Stop(name)
	unlock, err := l.lock(ctx, digest(name), nil)
	if err != nil {
		return err
	}
	defer unlock()
	l.forget(name)
	l.changed(func() { delete(l.stopped, name) })
	known, err := files.Under(l.records, digest(name)+"/")
	writes := batch{records: l.records}
	for _, f := range known {
		err = errors.Join(err, writes.removeFile(name, f.Path))
	}
	if err = errors.Join(err, writes.flush(), os.RemoveAll(l.folder(name))); err != nil {
		return err
	}
	unlockList, err := l.lock(ctx, "list", nil)
	if err != nil {
		return err
	}
	defer unlockList()
	defer l.announce()
	return l.records.Batch(states.Delete(digest(name)), stores.Delete(name))
}

// Skip is a file or folder that is left out, and why.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Skipped lists what the last sync left out.
func (l *Library) Skipped(name string) (skips []Skip, _ error) {
	known, err := files.Under(l.records, digest(name)+"/")
	for _, f := range known {
		if f.Skipped != "" {
			skips = append(skips, Skip{f.Path, f.Skipped})
		}
	}
	slices.SortFunc(skips, func(a, b Skip) int { return strings.Compare(a.Path, b.Path) })
	return skips, err
}

// Close stops this process's syncs, and closes the indexes.
func (l *Library) Close() {
	for name := range l.Syncing() {
		l.Stop(name)
	}
	l.searching.Lock()
	defer l.searching.Unlock()
	for name := range l.open {
		l.closeIndex(name)
	}
}

func (l *Library) folder(name string) string { return filepath.Join(l.dir, digest(name)) }

func absolute(path string) string {
	if path == ManPages {
		return path
	}
	path = system.ExpandHome(path)
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

func existing(paths []string) (found []string, _ error) {
	for _, path := range paths {
		if path == ManPages {
			if len(source.ManualFolders()) == 0 {
				return nil, errors.New("this computer has no man pages in the usual places; install some, or set MANPATH")
			}
		} else if _, err := os.Stat(absolute(path)); err != nil || path == "" {
			return nil, fmt.Errorf("cannot add %q (%s); check the path", path, source.Reason(cmp.Or(err, os.ErrNotExist)))
		}
		found = append(found, absolute(path))
	}
	return found, nil
}
