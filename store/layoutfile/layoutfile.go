// Package layoutfile keeps the windows, with their tabs, splits and folders, between starts.
// They are in a file of their own because the first frame needs them, and must
// not wait for the store.
package layoutfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"
)

const (
	version    = 2
	maxWindows = 64
	maxPanes   = 256   // per window
	maxSide    = 16384 // dp
)

// Layout is all windows. The last one was in front.
type Layout struct {
	Windows []Window `json:"windows"`
}

// Window is one window. Width and Height are in dp.
type Window struct {
	Width   int   `json:"width"`
	Height  int   `json:"height"`
	Current int   `json:"current"`
	Tabs    []Tab `json:"tabs"`
	// HostsChosen says that HostsShown is the user's own choice.
	HostsShown  bool `json:"hosts_shown,omitempty"`
	HostsChosen bool `json:"hosts_chosen,omitempty"`
}

// Tab is one tab. Name is the user's, if any.
type Tab struct {
	Name  string `json:"name,omitempty"`
	Panes Node   `json:"panes"`
}

// Node is a pane, or with First and Second a split.
type Node struct {
	// ID names the file of the pane's scrollback.
	ID     string `json:"id,omitempty"`
	Host   string `json:"host,omitempty"` // empty for this computer
	Dir    string `json:"dir,omitempty"`
	Active bool   `json:"active,omitempty"`
	// Session is the ID of the pane's durable session on its host, if it has one.
	Session string `json:"session,omitempty"`
	// Run is the latest stored run of the pane's conversation with the agent.
	Run string `json:"run,omitempty"`

	First   *Node   `json:"first,omitempty"`
	Second  *Node   `json:"second,omitempty"`
	Stacked bool    `json:"stacked,omitempty"`
	Ratio   float32 `json:"ratio,omitempty"`
}

// Panes lists the panes of a tab in reading order.
func (n *Node) Panes() []*Node {
	if n.First == nil {
		return []*Node{n}
	}
	return append(n.First.Panes(), n.Second.Panes()...)
}

type versioned struct {
	Version int `json:"version"`
	Layout
}

// decode reads any version of the file. In version 1, the file was one window.
func decode(data []byte) (versioned, error) {
	var saved versioned
	err := json.Unmarshal(data, &saved)
	if err == nil && saved.Version <= 1 {
		saved.Windows = make([]Window, 1)
		err = json.Unmarshal(data, &saved.Windows[0])
	}
	return saved, err
}

// File is the lock that allows saving the layout. One process holds it at a time.
type File struct {
	path string
	lock *flock.Flock
}

// Claim returns the saved layout and the File that saves it. There is no File while another process has it, or if a
// newer Hearth wrote it. A damaged layout is set aside, and gives both a File and an error.
func Claim(dataDir string) (*File, Layout, error) {
	f := &File{filepath.Join(dataDir, "layout.json"), flock.New(filepath.Join(dataDir, "layout.lock"))}
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return nil, Layout{}, err
	}
	if locked, err := f.lock.TryLock(); !locked {
		return nil, Layout{}, err
	}
	data, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return f, Layout{}, nil
	} else if err != nil {
		return nil, Layout{}, errors.Join(err, f.Close())
	}
	saved, err := decode(data)
	if saved.Version > version {
		return nil, Layout{}, errors.Join(fmt.Errorf("a newer Hearth wrote %s; use that one, or remove the file", f.path), f.Close())
	}
	if err != nil || !saved.valid() {
		aside := f.path + ".damaged"
		return f, Layout{}, errors.Join(fmt.Errorf("its file is damaged, and was moved to %s", aside), os.Rename(f.path, aside))
	}
	return f, saved.Layout, nil
}

func (l Layout) valid() bool {
	return len(l.Windows) <= maxWindows && !slices.ContainsFunc(l.Windows, func(w Window) bool { return !w.valid() })
}

func (w Window) valid() bool {
	panes := 0
	var valid func(*Node) bool
	valid = func(n *Node) bool {
		if n.First == nil {
			panes++
			return n.Second == nil && panes <= maxPanes
		}
		return n.Second != nil && valid(n.First) && valid(n.Second)
	}
	for i := range w.Tabs {
		if !valid(&w.Tabs[i].Panes) {
			return false
		}
	}
	return w.Current >= 0 && w.Current < max(1, len(w.Tabs)) &&
		(w.Width == 0 && w.Height == 0 || min(w.Width, w.Height) > 0 && max(w.Width, w.Height) <= maxSide)
}

// Save replaces the file in one step.
func (f *File) Save(l Layout) error {
	data, err := json.MarshalIndent(versioned{version, l}, "", " ")
	if err == nil {
		err = maybe.WriteFile(f.path, data, 0o600)
	}
	if err != nil {
		return fmt.Errorf("saving the layout: %w", err)
	}
	return nil
}

// Close releases the lock, as does the end of the process.
func (f *File) Close() error { return f.lock.Close() }
