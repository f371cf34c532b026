package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
)

// UnreadableError is a record that is damaged, or that a newer Hearth wrote.
type UnreadableError struct {
	// Table is the record's kind, and ID its name there.
	Table, ID string
	// Damage is nil for a record of a newer Hearth.
	Damage error
}

// Key is the record's key in the store.
func (e *UnreadableError) Key() string { return e.Table + "/" + e.ID }

func (e *UnreadableError) Error() string {
	if e.Damage == nil {
		return fmt.Sprintf("the record %q was written by a newer Hearth and is left as it is; update Hearth", e.Key())
	}
	return fmt.Sprintf("the record %q is damaged (%v); "+
		"`hearth doctor --remove-damaged` removes it, or `hearth restore FILE` brings back a backup",
		e.Key(), e.Damage)
}

// IsDamaged reports whether err is about a damaged record.
func IsDamaged(err error) bool {
	unreadable, ok := errors.AsType[*UnreadableError](err)
	return ok && unreadable.Damage != nil
}

// OnUnreadable sets the function that is called for each unreadable record, once, when a listing leaves it out. It is
// called on the goroutine that lists.
func (s *Store) OnUnreadable(report func(*UnreadableError)) { s.onUnreadable.Store(&report) }

func (s *Store) report(e *UnreadableError) {
	_, seen := s.reported.LoadOrStore(e.Key(), e)
	if report := s.onUnreadable.Load(); report != nil && !seen {
		(*report)(e)
	}
}

// Damaged returns, in key order, the records that this Store's listings found
// damaged, and all others, except Bulk ones, that lack the form of a record.
func (s *Store) Damaged() ([]*UnreadableError, error) {
	entries, err := s.Essentials()
	var damaged []*UnreadableError
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry.Key, "/")
		_, unreadable := Table[json.RawMessage]{Name: name, Version: math.MaxInt}.decode(entry)
		if reported, ok := s.reported.Load(entry.Key); ok {
			unreadable = reported.(*UnreadableError)
		}
		if unreadable != nil && unreadable.Damage != nil {
			damaged = append(damaged, unreadable)
		}
	}
	return damaged, err
}
