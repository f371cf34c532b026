package agentcore

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"hearth/agentcore/internal/text"
	"hearth/inference/mask"
	"hearth/store"
)

// historyError says that the store took no more of a run.
type historyError struct{ error }

func (e historyError) Unwrap() error { return e.error }

// recorder writes one run into the History as it goes. A nil one does nothing. It is not safe for concurrent use.
type recorder struct {
	history *History
	info    RunInfo
	lock    *flock.Flock // nil unless the run is stored
	events  int
	broken  error

	masker       *mask.Masker
	knownAtStart int // how many secrets the masker knew when the first event was stored
}

func (h *History) newRecorder(task Task, sshConfig string, masker *mask.Masker) *recorder {
	info := RunInfo{ID: strings.ToLower(rand.Text()[:8]), Dir: text.Visible(task.Dir), Started: time.Now(), Outcome: Running, Swarm: task.Swarm}
	if task.Host != nil {
		sshConfig = cmp.Or(task.Host.ConfigFile, sshConfig)
		info.Host, info.Address, info.SSHConfig = task.Host.Name, task.Host.Settings.Target(), sshConfig
		if path, err := filepath.Abs(sshConfig); err == nil && sshConfig != "" && sshConfig != "none" {
			info.SSHConfig = path
		}
	}
	return &recorder{history: h, info: info, masker: masker}
}

func (r *recorder) begin(s Started) error {
	if r == nil {
		return nil
	}
	r.info.Kind, r.info.Goal, r.info.Profile, r.info.Model = s.Kind, r.masker.Text(s.Goal), s.Profile, s.Model
	r.knownAtStart = r.masker.Known.Len()
	lock := flock.New(r.history.lockPath(r.info.ID))
	if r.broken = os.MkdirAll(filepath.Dir(lock.Path()), 0o700); r.broken == nil {
		r.lock, r.broken = lock, lock.Lock()
	}
	if r.broken == nil {
		r.broken = r.history.records.Batch(runTable.Insert(r.info.ID, r.info))
	}
	if r.broken != nil {
		r.close()
		return r.broken
	}
	_ = r.history.prune() // old runs that stay must not stop new ones
	return nil
}

func (r *recorder) close() {
	if r.lock != nil {
		_ = os.Remove(r.lock.Path()) // if it stays, it is unlocked, which means the same
		r.lock.Close()
		r.lock = nil
	}
}

func (r *recorder) id() string {
	if r == nil || r.lock == nil {
		return ""
	}
	return r.info.ID
}

func (r *recorder) edits() int {
	if r == nil {
		return 0
	}
	return len(r.info.Files)
}

// record reports only the first failure. After that it still tries to store how the run ended.
func (r *recorder) record(e Event) error {
	if r.id() == "" {
		return nil
	}
	var ops []store.Op
	switch e := e.(type) {
	case Output, Waiting:
		return nil
	case Probed:
		r.info.Dir = e.Dir
		ops = append(ops, runTable.Put(r.info.ID, r.info))
	case Ended:
		ops = r.maskAgain()
		r.info.Outcome, r.info.Seconds, r.info.Tokens = e.Outcome, e.Seconds, e.Tokens
		ops = append(ops, runTable.Put(r.info.ID, r.info))
	}
	if r.broken != nil && len(ops) == 0 {
		return nil
	}
	fields, err := concealed(e, r.masker)
	if err == nil {
		r.events++
		err = r.history.records.Batch(append(ops, eventTable(r.info.ID).Put(fmt.Sprintf("%06d", r.events), eventRecord{time.Now(), e.Type(), fields}))...)
	}
	if first := err != nil && r.broken == nil; first {
		r.broken = err
		return historyError{fmt.Errorf("the run can no longer be stored: %w", err)}
	}
	return nil
}

// keep stores what undo needs, before a change is written. withdraw takes that back if the write fails.
func (r *recorder) keep(c change) (withdraw func(), err error) {
	if r == nil {
		return func() {}, nil
	}
	key, err := r.history.copyKey()
	if err = cmp.Or(r.broken, err); err != nil {
		return nil, historyError{fmt.Errorf("%s was not edited, since no copy for undo can be stored: %w", c.shown.Path, err)}
	}
	next, copies := r.info, copyTable(r.info.ID)
	next.Files, next.Sealed = slices.Clone(next.Files), true
	var do, undo []store.Op
	if i := slices.IndexFunc(next.Files, func(f KeptFile) bool { return f.Path == c.Path }); i >= 0 {
		f := &next.Files[i]
		f.Left, f.Sudo, f.Mixed = digest(key, c.After), c.shown.Sudo, f.Mixed || f.Left != digest(key, c.Before)
	} else {
		next.Files = append(next.Files, KeptFile{Path: c.Path, Created: c.Creates, Sudo: c.shown.Sudo, Size: len(c.Before), Left: digest(key, c.After)})
		do, undo = append(do, putCopy(key, next.ID, c.Path, []byte(c.Before))), append(undo, copies.Delete(c.Path))
	}
	if err := r.history.checkRoom(next); err != nil {
		return nil, err
	}
	if err := r.history.records.Batch(append(do, runTable.Put(next.ID, next))...); err != nil {
		return nil, historyError{fmt.Errorf("%s was not edited, since no copy for undo can be stored: %w", c.shown.Path, err)}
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

// concealed returns an event's fields with the secrets masked in every string, whatever its type.
func concealed(e Event, masker *mask.Masker) ([]byte, error) {
	switch typed := e.(type) {
	case Edited:
		typed.Edit = concealedDiff(typed.Edit, masker)
		e = typed
	case Approval:
		typed.Edits = slices.Clone(typed.Edits)
		for i, one := range typed.Edits {
			typed.Edits[i] = concealedDiff(one, masker)
		}
		e = typed
	}
	fields, err := json.Marshal(e)
	return []byte(masker.JSON(string(fields))), err
}

// maskAgain rewrites the stored events that hold a secret which the run came to know only after them.
func (r *recorder) maskAgain() (ops []store.Op) {
	if r.masker.Known.Len() == r.knownAtStart {
		return nil
	}
	r.info.Goal = r.masker.Text(r.info.Goal)
	events := eventTable(r.info.ID)
	for n := 1; n <= r.events; n++ {
		id := fmt.Sprintf("%06d", n)
		event, err := events.Get(r.history.records, id)
		if fields := []byte(r.masker.JSON(string(event.Fields))); err == nil && !bytes.Equal(fields, event.Fields) {
			event.Fields = fields
			ops = append(ops, events.Put(id, event))
		}
	}
	return ops
}

// concealedDiff masks the rows of a secret that spans lines, such as a private key, which no row shows by itself.
func concealedDiff(e Edit, masker *mask.Masker) Edit {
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
