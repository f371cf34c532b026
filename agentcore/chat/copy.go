package chat

import (
	"errors"
	"slices"

	"hearth/agentcore/event"
	"hearth/store"
)

// copies holds, by run ID, the journal's copy of the run's chat. While the chat itself is saved, it is read instead, so
// the copy needs updating only when the chat is removed.
var copies = store.Table[copied]{Name: "chat-copy", Version: 1}

type copied struct {
	Info      Info       `json:"info"`
	Exchanges []Exchange `json:"exchanges"`
	// Deleted means that the user saved the chat and later deleted it.
	Deleted bool `json:"deleted,omitempty"`
}

// ErrReadOnly refuses any change to the copy of a deleted chat.
var ErrReadOnly = errors.New("this is a journal's copy of a chat that was deleted, so it is read-only")

// ReadOnly reports whether the chat is such a copy.
func (c *Chat) ReadOnly() bool { return c.readOnly }

// KeepCopy keeps a copy of a run's chat that survives deleting the run and the chat, until DropCopies.
func (s Store) KeepCopy(run string) error {
	stored, err := s.Core.History.Load(run)
	if err != nil {
		return err
	}
	return s.records().Batch(s.ofRun(stored).copy(false))
}

func (c *Chat) copy(deleted bool) store.Op {
	masker := c.masker()
	all := c.Exchanges()
	for i, e := range all {
		all[i] = e.rewritten(masker.Text)
	}
	return copies.Put(c.Info().Run, copied{c.Info().rewritten(masker.Text), all, deleted})
}

// lastCopy returns the write that brings a chat's copy up to date, if it has one.
func (s Store) lastCopy(info Info) ([]store.Op, error) {
	if _, err := copies.Get(s.records(), info.Run); info.Run == "" || errors.Is(err, store.ErrNotFound) {
		return nil, nil
	} else if err != nil && !store.IsDamaged(err) {
		return nil, err
	}
	c, err := s.Open(info.ID)
	if err != nil {
		return nil, err
	}
	return []store.Op{c.copy(true)}, nil
}

// DropCopies undoes KeepCopy.
func (s Store) DropCopies(runs ...string) error {
	var ops []store.Op
	for _, run := range runs {
		ops = append(ops, copies.Delete(run))
	}
	if len(ops) == 0 {
		return nil
	}
	return s.records().Batch(ops...)
}

// Copies returns the chat of each run, as it is now, and stores nothing. A run whose chat no longer exists is omitted.
func (s Store) Copies(runs ...string) (map[string]*Chat, error) {
	if len(runs) == 0 {
		return nil, nil
	}
	saved, err := s.List()
	if err != nil {
		return nil, err
	}
	found := map[string]*Chat{}
	for _, run := range runs {
		kept, err := copies.Get(s.records(), run)
		switch i := slices.IndexFunc(saved, func(info Info) bool { return info.Run == run }); {
		case i >= 0:
			found[run], err = s.Open(saved[i].ID)
		case err == nil:
			found[run] = &Chat{chats: s, info: kept.Info, exchanges: kept.Exchanges, readOnly: kept.Deleted}
		case errors.Is(err, store.ErrNotFound) || store.IsDamaged(err):
			if stored, err := s.Core.History.Load(run); err == nil { // it has not ended, or was cut off
				found[run] = s.ofRun(stored)
				if stored.Outcome == event.Running {
					found[run].exchanges[0].Answer.State = Answering
				}
			}
			continue
		}
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// OpenCopy returns the chat of a run for the user to continue. It is saved from then on, unless it is ReadOnly.
func (s Store) OpenCopy(run string) (*Chat, error) {
	found, err := s.Copies(run)
	c := found[run]
	if err != nil || c != nil && (c.Stored() || c.readOnly) {
		return c, err
	}
	if _, err := s.Core.History.Load(run); err == nil || c == nil {
		return s.FromRun(run)
	}
	return c, c.Save("")
}
