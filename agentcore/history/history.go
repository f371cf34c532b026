// Package history stores runs as they go: their events, what they added to their conversation, and the copies of files
// that undo needs. All of the user's Hearth processes share it. Secrets are masked before anything is stored.
//
// A [Recorder] writes one run, and holds a lock file while the run lasts, so that a run whose process died can be told
// from one that is still running. [History] lists, loads and removes runs. [History.Undo] restores files from copies that
// were saved, encrypted, before each change; it shows the user a diff first, and checks each file again before it writes.
package history

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hearth/agentcore/event"
	"hearth/agentcore/internal/lockfile"
	"hearth/agentcore/place"
	"hearth/agentcore/snapshot"
	"hearth/inference/ledger"
	"hearth/sessions/route"
	"hearth/store"
)

// The oldest runs make room for new ones. Runs with edits to undo stay, and are not counted.
const (
	keptRuns      = 200
	keptSwarmRuns = 1000 // counted apart
)

// RunInfo describes a stored run.
type RunInfo struct {
	ID      string     `json:"id"`
	Kind    event.Kind `json:"kind"`
	Goal    string     `json:"goal"`
	Profile string     `json:"profile"`
	Model   string     `json:"model"`
	// Host is the user's name for it, or empty for this computer. Address and SSHConfig say what that name meant.
	Host      string `json:"host,omitempty"`
	Address   string `json:"address,omitempty"`
	SSHConfig string `json:"ssh_config,omitempty"`
	// SSHArguments are those with which the user reached the host by typing ssh. Route holds the hops after the host.
	SSHArguments []string      `json:"ssh_arguments,omitempty"`
	Route        route.Route   `json:"route,omitempty"`
	Dir          string        `json:"dir"`
	Started      time.Time     `json:"started"`
	Outcome      event.Outcome `json:"outcome"`
	Seconds      float64       `json:"seconds"`
	Tokens       int           `json:"tokens"`
	Swarm        string        `json:"swarm,omitempty"`
	// Conversation is the ID of the first run of its conversation, unless that is this one.
	Conversation string `json:"conversation,omitempty"`
	// Files are those whose edits can still be undone.
	Files []KeptFile `json:"files,omitempty"`
	// Sealed says that their copies are encrypted, which those of format 1 were not.
	Sealed bool `json:"sealed,omitempty"`
}

// Place names where the run acted, such as "root on web-1". It is empty for the user's own account on this computer.
func (r RunInfo) Place() string {
	if len(r.Route) == 0 {
		return r.Host
	}
	return r.Route.Describe(cmp.Or(r.Host, route.ThisComputer{}.Name()))
}

// KeptFile describes the copy that undo needs. Path is exact, and so not safe to display.
type KeptFile struct {
	Path    string `json:"path"`
	Created bool   `json:"created,omitempty"`
	Sudo    bool   `json:"sudo,omitempty"`
	Size    int    `json:"size"`
	// Left is a keyed digest of what the run last wrote, and Mixed says that something else wrote between its edits.
	Left  string `json:"left"`
	Mixed bool   `json:"mixed,omitempty"`
	// Was is the file's metadata before the run; it is set once a command has changed the file. LeftAs is set if the last
	// change was by a command.
	Was    *snapshot.Meta `json:"was,omitempty"`
	LeftAs *snapshot.Meta `json:"left_as,omitempty"`
}

// StoredRun is a run with its events, except Output and Waiting, and with recognised secrets masked.
// Unless it is Running, the last event is an Ended.
type StoredRun struct {
	RunInfo
	Events []TimedEvent
}

// Transcript returns the run as steps.
func (run StoredRun) Transcript() *event.Transcript {
	t := &event.Transcript{}
	for _, timed := range run.Events {
		t.Add(timed.Event, timed.Time)
	}
	return t
}

// TimedEvent is an event, and when it happened.
type TimedEvent struct {
	Time time.Time
	event.Event
}

type eventRecord struct {
	Time   time.Time       `json:"time"`
	Type   string          `json:"type"`
	Fields json.RawMessage `json:"fields"`
}

var runTable = store.Table[RunInfo]{Name: "run", Version: 1}

func eventTable(run string) store.Table[eventRecord] {
	return store.Table[eventRecord]{Name: "run-event/" + run, Version: 1}
}

// History holds the stored runs of all of the user's Hearth processes. It is safe for concurrent use.
type History struct {
	records  *store.Store
	dataDir  string
	ledger   func() ledger.Ledger
	machines *place.Machines
}

// New returns the history in records. Removing a run erases its texts from the ledger, and undo reaches its host through machines.
func New(records *store.Store, ledger func() ledger.Ledger, machines *place.Machines) *History {
	return &History{records: records, dataDir: records.Dir(), ledger: ledger, machines: machines}
}

// lockPath names the file that a run's process locks. A crash releases the lock.
func (h *History) lockPath(id string) string {
	return filepath.Join(h.dataDir, "run", "agent-"+id+".lock")
}

// markIfDead marks a run as stopped if its process has died.
func (h *History) markIfDead(info RunInfo) RunInfo {
	if info.Outcome != event.Running || lockfile.Held(h.lockPath(info.ID)) {
		return info
	}
	if now, err := runTable.Get(h.records, info.ID); err == nil && now.Outcome != event.Running {
		return now // it has just ended
	}
	info.Outcome = event.Stopped
	return info
}

// List returns the runs, the newest first.
func (h *History) List() ([]RunInfo, error) {
	all, err := runTable.All(h.records)
	for i, info := range all {
		all[i], _ = h.maintainCopies(h.markIfDead(info)) // on a full disk the list still works; the next List tries again
	}
	slices.SortFunc(all, func(a, b RunInfo) int { return b.Started.Compare(a.Started) })
	return all, err
}

// Own is List without the runs of swarms and jobs, unless they have edits to undo.
func (h *History) Own() ([]RunInfo, error) {
	all, err := h.List()
	return slices.DeleteFunc(all, func(info RunInfo) bool { return info.Swarm != "" && len(info.Files) == 0 }), err
}

// Find takes an ID, the start of one, or "last".
func (h *History) Find(id string) (RunInfo, error) {
	if _, err := runTable.Get(h.records, id); store.IsDamaged(err) {
		return RunInfo{}, err
	}
	list := h.List
	if id == "last" {
		list = h.Own
	}
	all, err := list()
	if err != nil {
		return RunInfo{}, err
	}
	if id != "last" {
		all = slices.DeleteFunc(all, func(info RunInfo) bool { return id == "" || !strings.HasPrefix(info.ID, strings.ToLower(id)) })
	}
	switch {
	case len(all) == 0:
		return RunInfo{}, fmt.Errorf("there is no run %q; `hearth runs` lists them", id)
	case len(all) > 1 && id != "last":
		return RunInfo{}, fmt.Errorf("%d runs start with %q; give more of the ID", len(all), id)
	}
	return all[0], nil
}

// Load returns the run that Find finds.
func (h *History) Load(id string) (StoredRun, error) {
	info, err := h.Find(id)
	if err != nil {
		return StoredRun{}, err
	}
	return h.load(info)
}

func (h *History) load(info RunInfo) (StoredRun, error) {
	records, err := eventTable(info.ID).All(h.records)
	if err != nil {
		return StoredRun{}, err
	}
	run, last := StoredRun{RunInfo: info}, info.Started
	for _, record := range records {
		e, err := event.Unmarshal(record.Type, record.Fields)
		if err != nil {
			e = event.Notice{Text: "A step of this run is damaged, and is left out."}
		}
		run.Events, last = append(run.Events, TimedEvent{record.Time, e}), record.Time
	}
	if info.Outcome != event.Stopped {
		return run, nil
	}
	t := run.Transcript()
	stopped := event.Ended{
		Outcome: event.Stopped, Reason: "Hearth ended, or could no longer write to its store, before this run did",
		Run: info.ID, Edits: len(info.Files), Turns: t.Turn.Number, Tokens: t.Reply.RunTokens,
		Seconds: event.Seconds(last.Sub(info.Started)), Waited: event.Seconds(t.Waited),
	}
	run.Events = append(run.Events, TimedEvent{last, stopped})
	run.Seconds = stopped.Seconds
	run.Tokens = stopped.Tokens
	return run, nil
}

// Remove deletes the run that Find finds, with its copies for undo and the ledger's copies of what it sent.
func (h *History) Remove(id string) error {
	info, err := h.Find(id)
	if store.IsDamaged(err) {
		info = RunInfo{ID: id}
	} else if err != nil {
		return err
	}
	thread, _ := h.Thread(info.ID) // a damaged run has none
	if err := h.remove(info); err != nil {
		return err
	}
	// The later runs of its conversation sent its text again.
	owners := []ledger.Owner{{Run: info.ID, Quotes: []string{info.Goal}}}
	for _, later := range thread {
		if !later.Started.After(info.Started) {
			continue
		}
		owners = append(owners, ledger.Owner{Run: later.ID})
		summaries, dropErr := h.dropSummaries(later.ID)
		err = errors.Join(dropErr, h.records.Batch(summaries...))
		if err != nil {
			return err
		}
	}
	return h.ledger().EraseTexts(owners...)
}

// RemoveSwarms deletes the runs of the named swarms, except those that have edits to undo.
func (h *History) RemoveSwarms(ids ...string) error {
	all, err := h.List()
	if err != nil {
		return err
	}
	var removed []ledger.Owner
	for _, info := range all {
		if slices.Contains(ids, info.Swarm) && info.Swarm != "" && len(info.Files) == 0 {
			if err := h.remove(info); err != nil {
				return err
			}
			removed = append(removed, ledger.Owner{Run: info.ID})
		}
	}
	return h.ledger().EraseTexts(removed...)
}

func (h *History) remove(info RunInfo) error {
	if info.Outcome == event.Running {
		return fmt.Errorf("the run %s is still under way; stop it first", info.ID)
	}
	events, err := eventTable(info.ID).DeleteUnder(h.records, "")
	if err != nil {
		return err
	}
	copies, err := copyTable(info.ID).DeleteUnder(h.records, "")
	if err != nil {
		return err
	}
	entries, err := entryTable(info.ID).DeleteUnder(h.records, "")
	if err != nil {
		return err
	}
	_ = os.Remove(h.lockPath(info.ID)) // only a crash leaves one
	return h.records.Batch(slices.Concat(events, entries, copies, []store.Op{runTable.Delete(info.ID)})...)
}

// prune keeps the history within its limits.
func (h *History) prune() error {
	all, err := h.List()
	if err != nil {
		return err
	}
	ownRoom, swarmRoom := keptRuns, keptSwarmRuns
	for _, info := range all {
		if len(info.Files) > 0 {
			continue
		}
		room := &ownRoom
		if info.Swarm != "" {
			room = &swarmRoom
		}
		*room--
		if *room >= 0 || info.Outcome == event.Running {
			continue
		}
		if err := h.remove(info); err != nil {
			return err
		}
	}
	return nil
}
