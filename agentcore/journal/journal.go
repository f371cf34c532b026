// Package journal keeps the records of panes that the user asked for: commands, output, and a card for each run of the
// agent, all masked.
//
// A journal is a folder of files and not records in the store, so that what is deleted is gone at once, and a crash costs
// at most the last line.
//
// A [Recorder] copies a pane's transcript on its own goroutine, masks it, and appends each [Entry] as a line to the
// journal's newest part file. At the size limit the oldest part is deleted. [Store] lists, loads, searches, summarises and
// removes journals.
package journal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"

	"hearth/agentcore"
	"hearth/agentcore/chat"
)

const (
	version     = 1
	headerFile  = "journal.json"
	summaryFile = "summary.json"
	lockFile    = "lock"
	partSuffix  = ".jsonl"
)

// Kind says what an Entry holds.
type Kind string

// The kinds.
const (
	Command Kind = "command" // a prompt and what was entered at it
	Output  Kind = "output"
	Exit    Kind = "exit"  // Status is that of the last command
	Agent   Kind = "agent" // Text is the goal of Run
)

// Entry is one or more lines, or a run. Its text is safe to display.
type Entry struct {
	Time   time.Time `json:"time"`
	Kind   Kind      `json:"kind"`
	Text   string    `json:"text,omitempty"`
	Status int       `json:"status,omitempty"`
	Run    string    `json:"run,omitempty"`
}

// header holds the fields of a journal that never change.
type header struct {
	Version int       `json:"version"`
	Title   string    `json:"title"`
	Host    string    `json:"host,omitempty"`
	Started time.Time `json:"started"`
}

// Info describes a journal.
type Info struct {
	ID string `json:"id"`
	header
	Updated   time.Time `json:"updated"`
	Bytes     int64     `json:"bytes"`
	Recording bool      `json:"recording"`
	// Trimmed means that the oldest entries were deleted to stay within the size limit.
	Trimmed bool `json:"trimmed"`
	// Problem says why it cannot be read.
	Problem string `json:"problem,omitempty"`

	parts []string // the oldest first
}

// Journal is a whole journal, loaded into memory.
type Journal struct {
	Info
	Summary Summary `json:"summary,omitzero"`
	Entries []Entry `json:"entries"`
	// Chats holds the chat of each Agent entry by its run, if the chat still exists.
	Chats map[string]*chat.Chat `json:"-"`
}

// ErrNotFound says that no journal has the ID.
var ErrNotFound = errors.New("there is no such journal; `hearth journal list` shows them")

// Store holds the journals. It is safe for concurrent use, and its methods wait for the disk.
type Store struct{ Core *agentcore.Core }

func (s Store) chats() chat.Store { return chat.Store{Core: s.Core} }

func (s Store) path(names ...string) string {
	return filepath.Join(s.Core.Installer.DataDir, "journals", filepath.Join(names...))
}

func partName(n int) string { return fmt.Sprintf("%08d%s", n, partSuffix) }

// List returns the journals, the newest first.
func (s Store) List() (all []Info, _ error) {
	folders, err := os.ReadDir(s.path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, folder := range folders {
		// A folder without a header is being created or removed.
		if info, err := s.describe(folder.Name()); folder.IsDir() && !errors.Is(err, fs.ErrNotExist) {
			if err != nil {
				info.Title, info.Problem = "Unreadable", err.Error()
			}
			all = append(all, info)
		}
	}
	slices.SortFunc(all, func(a, b Info) int { return b.Started.Compare(a.Started) })
	return all, err
}

func (s Store) describe(id string) (Info, error) {
	info := Info{ID: id}
	err := readJSON(s.path(id, headerFile), &info.header)
	if info.Version > version {
		return info, fmt.Errorf("the journal %s was written by a newer Hearth and is left as it is; update Hearth", id)
	} else if err != nil {
		return info, err
	}
	files, err := os.ReadDir(s.path(id))
	info.Updated = info.Started
	for _, file := range files {
		if stat, err := file.Info(); err == nil && strings.HasSuffix(file.Name(), partSuffix) {
			info.parts, info.Bytes, info.Updated = append(info.parts, file.Name()), info.Bytes+stat.Size(), stat.ModTime()
		}
	}
	info.Trimmed = len(info.parts) > 0 && info.parts[0] != partName(0)
	lock := flock.New(s.path(id, lockFile), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, problem := lock.TryRLock()
	info.Recording = !free && problem == nil
	return info, err
}

func readJSON[T any](path string, into *T) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s is damaged (%w); restore it from a backup, or remove the journal", path, err)
	}
	return nil
}

func writeJSON[T any](path string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return maybe.WriteFile(path, data, 0o600)
}

// Find takes an ID, the start of one, or "last".
func (s Store) Find(name string) (Info, error) {
	all, err := s.List()
	all = slices.DeleteFunc(all, func(info Info) bool { return name != "last" && !strings.HasPrefix(info.ID, strings.ToLower(name)) })
	switch {
	case err != nil || len(all) == 0 || name == "":
		return Info{}, cmp.Or(err, ErrNotFound)
	case len(all) > 1 && name != "last":
		return Info{}, fmt.Errorf("%d journals start with %q; give more of the ID", len(all), name)
	}
	return all[0], nil
}

// Load reads the journal that Find finds.
func (s Store) Load(name string) (Journal, error) {
	info, err := s.Find(name)
	if err != nil {
		return Journal{}, err
	}
	return s.load(info)
}

func (s Store) load(info Info) (j Journal, err error) {
	j.Info = info
	if info.Problem != "" {
		return j, errors.New(info.Problem)
	}
	if j.Entries, err = s.read(info.ID, info.parts...); err != nil {
		return j, err
	}
	if err := readJSON(s.path(info.ID, summaryFile), &j.Summary); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return j, err
	}
	j.Chats, err = s.chats().Copies(runsIn(j.Entries)...)
	return j, err
}

func (s Store) read(id string, parts ...string) ([]Entry, error) {
	entries := []Entry{}
	for _, part := range parts {
		data, err := os.ReadFile(s.path(id, part))
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // the part may just have been deleted for the size limit
			return nil, err
		}
		for line := range strings.Lines(string(data)) {
			var e Entry
			if json.Unmarshal([]byte(line), &e) == nil {
				entries = append(entries, e)
			} else if strings.HasSuffix(line, "\n") { // otherwise it is being written, or was cut by a crash
				entries = append(entries, Entry{Kind: Output, Text: "[a damaged entry is left out]"})
			}
		}
	}
	return entries, nil
}

func runsIn(entries []Entry) (runs []string) {
	for _, e := range entries {
		if e.Run != "" {
			runs = append(runs, e.Run)
		}
	}
	return runs
}

// dropParts deletes parts of a journal, with their copies of chats.
func (s Store) dropParts(id string, parts ...string) error {
	for _, part := range parts {
		entries, err := s.read(id, part)
		if err == nil {
			err = s.chats().DropCopies(runsIn(entries)...)
		}
		if err == nil {
			err = os.Remove(s.path(id, part))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Remove deletes the journal that Find finds. Saved chats and stored runs stay.
func (s Store) Remove(name string) error {
	info, err := s.Find(name)
	if err != nil {
		return err
	}
	if info.Recording {
		return fmt.Errorf("the journal %s is still recording; stop it in its pane first", info.ID)
	}
	if err := s.dropParts(info.ID, info.parts...); err != nil {
		return err
	}
	return os.RemoveAll(s.path(info.ID))
}
