package history

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"hearth/agentcore/conversation"
	"hearth/agentcore/event"
	"hearth/agentcore/internal/edit"
	"hearth/agentcore/place"
	"hearth/inference/mask"
	"hearth/internal/text"
	"hearth/store"
)

// WriteError means that the store failed to write part of a run.
type WriteError struct{ error }

func (e WriteError) Unwrap() error { return e.error }

// Recorder writes one run into the History as it goes. It is not safe for concurrent use.
type Recorder struct {
	history         *History
	info            RunInfo
	lock            *flock.Flock // nil unless the run is stored
	events, entries int
	broken          error

	masker       *mask.Masker
	knownAtStart int // how many secrets the masker knew when the first event was stored
}

// NewRun describes a run before it starts.
type NewRun struct {
	place.Address
	Swarm, Conversation string
}

// NewRecorder stores nothing before Begin.
func (h *History) NewRecorder(run NewRun, masker *mask.Masker) *Recorder {
	info := RunInfo{
		ID: strings.ToLower(rand.Text()[:8]), Dir: text.Visible(run.Dir), Started: time.Now(), Outcome: event.Running,
		Swarm: run.Swarm, Conversation: run.Conversation, Route: run.Route,
	}
	if run.Host != nil {
		sshConfig := cmp.Or(run.Host.ConfigFile, h.machines.Hosts.ConfigFile)
		info.Host, info.Address, info.SSHConfig = run.Host.Name, run.Host.Settings.Target(), sshConfig
		info.SSHArguments = run.Host.CommandLine
		if path, err := filepath.Abs(sshConfig); err == nil && sshConfig != "" && sshConfig != "none" {
			info.SSHConfig = path
		}
	}
	return &Recorder{history: h, info: info, masker: masker}
}

// Begin stores the run. If that fails, the Recorder stores nothing more, and keeps no copies.
func (r *Recorder) Begin(s event.Started) error {
	r.info.Kind, r.info.Goal, r.info.Profile, r.info.Model = s.Kind, r.masker.Text(s.Goal), s.Profile, s.Model
	r.knownAtStart = r.masker.Known.Len()
	lock := flock.New(r.history.lockPath(r.info.ID))
	r.broken = os.MkdirAll(filepath.Dir(lock.Path()), 0o700)
	if r.broken == nil {
		r.lock, r.broken = lock, lock.Lock()
	}
	if r.broken == nil {
		r.broken = r.history.records.Batch(runTable.Insert(r.info.ID, r.info))
	}
	if r.broken != nil {
		r.Close()
		return r.broken
	}
	_ = r.history.prune() // a failure to prune must not block new runs
	return nil
}

// Close says that the run is no longer under way.
func (r *Recorder) Close() {
	if r.lock != nil {
		_ = os.Remove(r.lock.Path()) // a leftover file is unlocked, which means the same
		r.lock.Close()
		r.lock = nil
	}
}

// PlannedID is the ID that the run has if it gets stored.
func (r *Recorder) PlannedID() string { return r.info.ID }

// ID is empty unless the run is stored.
func (r *Recorder) ID() string {
	if r.lock == nil {
		return ""
	}
	return r.info.ID
}

// Edits counts the files that undo can restore.
func (r *Recorder) Edits() int { return len(r.info.Files) }

func numbered(n int) string { return fmt.Sprintf("%06d", n) }

// Record stores an event, and what has been added to the conversation since the last one.
// It reports only the first failure. After that it still tries to store how the run ended.
func (r *Recorder) Record(e event.Event, added []conversation.Entry) error {
	if r.ID() == "" {
		return nil
	}
	var ops []store.Op
	switch e := e.(type) {
	case event.Probed:
		r.info.Dir = e.Dir
		ops = append(ops, runTable.Put(r.info.ID, r.info))
	case event.Ended:
		ops = r.maskAgain()
		r.info.Outcome = e.Outcome
		r.info.Seconds = e.Seconds
		r.info.Tokens = e.Tokens
		ops = append(ops, runTable.Put(r.info.ID, r.info))
	}
	if r.broken != nil && len(ops) == 0 {
		return nil
	}
	fields, err := maskedFields(e, r.masker)
	if err == nil {
		for _, entry := range added {
			r.entries++
			ops = append(ops, entryTable(r.info.ID).Put(numbered(r.entries), entry.Masked(r.masker)))
		}
		r.events++
		ops = append(ops, eventTable(r.info.ID).Put(numbered(r.events), eventRecord{time.Now(), e.Type(), fields}))
		err = r.history.records.Batch(ops...)
	}
	if err != nil && r.broken == nil {
		r.broken = err
		return WriteError{fmt.Errorf("the run can no longer be stored: %w", err)}
	}
	return nil
}

// Keep stores what undo needs, before a change is written. withdraw takes that back if the write fails.
func (r *Recorder) Keep(c edit.Change, withSudo bool) (withdraw func(), err error) {
	unstored := func(cause error) error {
		return WriteError{fmt.Errorf("%s was not edited, since no copy for undo can be stored: %w", text.Visible(c.Path), cause)}
	}
	key, err := r.history.copyKey()
	if err = cmp.Or(r.broken, err); err != nil {
		return nil, unstored(err)
	}
	next := r.info
	next.Files, next.Sealed = slices.Clone(next.Files), true
	var do, undo []store.Op
	if i := indexOf(next.Files, c.Path); i >= 0 {
		f := &next.Files[i]
		f.Mixed = f.Mixed || f.Left != digest(key, c.Before)
		f.Left = digest(key, c.After)
		f.LeftAs = nil
		f.Sudo = f.Sudo || withSudo
	} else {
		kept := KeptFile{Path: c.Path, Created: c.Creates, Sudo: withSudo, Size: len(c.Before), Left: digest(key, c.After)}
		next.Files = append(next.Files, kept)
		do = append(do, putCopy(key, next.ID, c.Path, []byte(c.Before)))
		undo = append(undo, copyTable(next.ID).Delete(c.Path))
	}
	if err := r.history.checkRoom(next); err != nil {
		return nil, err
	}
	if err := r.history.records.Batch(append(do, runTable.Put(next.ID, next))...); err != nil {
		return nil, unstored(err)
	}
	earlier := r.info
	r.info = next
	return func() {
		// If this fails, undo finds the file as it was.
		if r.history.records.Batch(append(undo, runTable.Put(earlier.ID, earlier))...) == nil {
			r.info = earlier
		}
	}, nil
}

// maskedFields returns an event's fields with the secrets masked in every string, whatever its type.
func maskedFields(e event.Event, masker *mask.Masker) ([]byte, error) {
	switch typed := e.(type) {
	case event.CommandChanged:
		typed.Files = slices.Clone(typed.Files)
		for i, file := range typed.Files {
			typed.Files[i] = maskedDiff(file, masker)
		}
		e = typed
	case event.ToolStarted:
		typed.Arguments = masker.JSON(typed.Arguments)
		e = typed
	case event.ToolSkipped:
		typed.Arguments = masker.JSON(typed.Arguments)
		e = typed
	case event.Edited:
		typed.Edit = maskedDiff(typed.Edit, masker)
		e = typed
	case event.Approval:
		typed.Edits, typed.Calls = slices.Clone(typed.Edits), slices.Clone(typed.Calls)
		for i, call := range typed.Calls {
			typed.Calls[i].Arguments = masker.JSON(call.Arguments)
		}
		for i, one := range typed.Edits {
			typed.Edits[i] = maskedDiff(one, masker)
		}
		e = typed
	}
	fields, err := json.Marshal(e)
	return []byte(masker.JSON(string(fields))), err
}

// maskAgain rewrites what was stored of the run and holds a secret that it came to know only afterwards.
func (r *Recorder) maskAgain() (ops []store.Op) {
	if r.masker.Known.Len() == r.knownAtStart {
		return nil
	}
	r.info.Goal = r.masker.Text(r.info.Goal)
	events, entries := eventTable(r.info.ID), entryTable(r.info.ID)
	for n := 1; n <= r.events; n++ {
		record, err := events.Get(r.history.records, numbered(n))
		if fields := r.masker.JSON(string(record.Fields)); err == nil && fields != string(record.Fields) {
			record.Fields = []byte(fields)
			ops = append(ops, events.Delete(numbered(n)), events.Put(numbered(n), record)) // the deletion erases the old value
		}
	}
	for n := 1; n <= r.entries; n++ {
		entry, err := entries.Get(r.history.records, numbered(n))
		if masked := entry.Masked(r.masker); err == nil && !reflect.DeepEqual(masked, entry) {
			ops = append(ops, entries.Delete(numbered(n)), entries.Put(numbered(n), masked))
		}
	}
	return ops
}

// maskedDiff masks the rows of a secret that spans lines, such as a private key, which no row shows by itself.
func maskedDiff(e event.Edit, masker *mask.Masker) event.Edit {
	var whole strings.Builder
	for _, row := range e.Diff {
		whole.WriteString(row.Text + "\n")
	}
	harmless := map[string]bool{}
	for line := range strings.SplitSeq(masker.Text(whole.String()), "\n") {
		harmless[line] = true
	}
	e.Diff = slices.Clone(e.Diff)
	for i, row := range e.Diff {
		if !harmless[masker.Text(row.Text)] {
			e.Diff[i].Text = mask.Placeholder
		}
	}
	return e
}
