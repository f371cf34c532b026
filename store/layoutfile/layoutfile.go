// Package layoutfile keeps a window's tabs, splits and folders between starts.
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

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"
)

const (
	version  = 1
	maxPanes = 256
	maxSide  = 16384 // dp
)

// Layout is one window. Width and Height are in dp.
type Layout struct {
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
	Host   string `json:"host,omitempty"` // empty for this computer
	Dir    string `json:"dir,omitempty"`
	Active bool   `json:"active,omitempty"`
	// Run is the latest stored run of the pane's conversation with the agent.
	Run string `json:"run,omitempty"`

	First   *Node   `json:"first,omitempty"`
	Second  *Node   `json:"second,omitempty"`
	Stacked bool    `json:"stacked,omitempty"`
	Ratio   float32 `json:"ratio,omitempty"`
}

type versioned struct {
	Version int `json:"version"`
	Layout
}

// File is the right to save the layout, which one process has at a time.
type File struct {
	path string
	lock *flock.Flock
}

// Claim returns the saved layout and the right to save it. There is no File
// while another window has it, or if a newer Hearth wrote it. A damaged layout
// is set aside, and gives both a File and an error.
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
	var saved versioned
	if err = json.Unmarshal(data, &saved); saved.Version > version {
		return nil, Layout{}, errors.Join(fmt.Errorf("a newer Hearth wrote %s; use that one, or remove the file", f.path), f.Close())
	}
	if err != nil || !saved.sound() {
		aside := f.path + ".damaged"
		return f, Layout{}, errors.Join(fmt.Errorf("its file is damaged, and was moved to %s", aside), os.Rename(f.path, aside))
	}
	return f, saved.Layout, nil
}

func (l Layout) sound() bool {
	panes := 0
	var sound func(*Node) bool
	sound = func(n *Node) bool {
		if n.First == nil {
			panes++
			return n.Second == nil && panes <= maxPanes
		}
		return n.Second != nil && sound(n.First) && sound(n.Second)
	}
	for i := range l.Tabs {
		if !sound(&l.Tabs[i].Panes) {
			return false
		}
	}
	return l.Current >= 0 && l.Current < max(1, len(l.Tabs)) &&
		(l.Width == 0 && l.Height == 0 || min(l.Width, l.Height) > 0 && max(l.Width, l.Height) <= maxSide)
}

// Save replaces the file in one step.
func (f *File) Save(l Layout) error {
	data, err := json.MarshalIndent(versioned{version, l}, "", " ")
	if err == nil {
		err = maybe.WriteFile(f.path, data, 0o600)
	}
	if err != nil {
		return fmt.Errorf("saving the window's layout: %w", err)
	}
	return nil
}

// Close gives up the right; so does the end of the process.
func (f *File) Close() error { return f.lock.Close() }
