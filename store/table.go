package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Table is one kind of record, kept as JSON under keys of the form Name/id.
type Table[T any] struct {
	Name string
	// Version rises when older releases would misread T. They then refuse the
	// record instead.
	Version int
}

type envelope[T any] struct {
	Version int `json:"version"`
	Record  T   `json:"record"`
}

func (t Table[T]) key(id string) string { return t.Name + "/" + id }

// Get returns the record id, or ErrNotFound, or an *UnreadableError.
func (t Table[T]) Get(s *Store, id string) (T, error) {
	value, err := s.Get(t.key(id))
	if err != nil {
		var none T
		return none, err
	}
	record, unreadable := t.decode(Entry{t.key(id), value})
	if unreadable != nil {
		return record, unreadable
	}
	return record, nil
}

// All returns every record, in the order of their ids.
func (t Table[T]) All(s *Store) ([]T, error) { return t.Under(s, "") }

// Under returns the records whose ids start with prefix, in the order of their ids.
// Records that cannot be read are left out, and reported through [Store.OnUnreadable].
func (t Table[T]) Under(s *Store, prefix string) ([]T, error) {
	records, _, err := t.Scan(s, prefix)
	return records, err
}

// Scan is Under for a caller that must know which records were left out.
func (t Table[T]) Scan(s *Store, prefix string) (records []T, leftOut []*UnreadableError, _ error) {
	entries, err := s.Scan(t.key(prefix))
	if err != nil {
		return nil, nil, err
	}
	records = make([]T, 0, len(entries))
	for _, entry := range entries {
		record, unreadable := t.decode(entry)
		if unreadable != nil {
			s.report(unreadable)
			leftOut = append(leftOut, unreadable)
			continue
		}
		records = append(records, record)
	}
	return records, leftOut, nil
}

// GetOrZero is Get for a counter or a preference, which starts afresh if it is missing or damaged.
func (t Table[T]) GetOrZero(s *Store, id string) (T, error) {
	record, err := t.Get(s, id)
	if unreadable, ok := errors.AsType[*UnreadableError](err); ok && unreadable.Damage != nil {
		s.report(unreadable)
		return record, nil //nolint:nilerr // the damage is reported
	}
	if errors.Is(err, ErrNotFound) {
		return record, nil
	}
	return record, err
}

// Damaged reports whether the record id exists and is damaged.
func (t Table[T]) Damaged(s *Store, id string) bool {
	_, err := t.Get(s, id)
	return IsDamaged(err)
}

// DeleteUnder returns the Ops that remove the records whose ids start with prefix, readable or not.
func (t Table[T]) DeleteUnder(s *Store, prefix string) ([]Op, error) {
	entries, err := s.Scan(t.key(prefix))
	ops := make([]Op, len(entries))
	for i, entry := range entries {
		ops[i] = Op{Entry{Key: entry.Key}, Delete}
	}
	return ops, err
}

// Lock waits until no process holds the table's lock, and takes it. Only Lock and Update respect it.
func (t Table[T]) Lock(s *Store) (unlock func(), _ error) {
	if _, err := s.Get(t.key("")); err != nil && !errors.Is(err, ErrNotFound) {
		return nil, err // this also makes the folder of the lock
	}
	lock := flock.New(filepath.Join(s.dir, "run", t.Name+".lock"))
	ctx, cancel := context.WithTimeout(context.Background(), takeoverWait)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, errors.Join(errBusy(s.dir), err, lock.Close())
	}
	return func() { _ = lock.Close() }, nil
}

// Update changes what GetOrZero returns, under the table's lock.
func (t Table[T]) Update(s *Store, id string, change func(*T)) error {
	unlock, err := t.Lock(s)
	if err != nil {
		return err
	}
	defer unlock()
	record, err := t.GetOrZero(s, id)
	if err != nil {
		return err
	}
	change(&record)
	return s.Batch(t.Put(id, record))
}

// Put returns the Op that writes record. It panics if T has no JSON form.
func (t Table[T]) Put(id string, record T) Op {
	value, err := json.Marshal(envelope[T]{t.Version, record})
	if err != nil {
		panic(fmt.Sprintf("store: table %s: %v", t.Name, err))
	}
	return Op{Entry{t.key(id), value}, Put}
}

// Insert is Put for an id that must be free.
func (t Table[T]) Insert(id string, record T) Op { return Op{t.Put(id, record).Entry, Insert} }

// Delete returns the Op that removes the record id.
func (t Table[T]) Delete(id string) Op { return Op{Entry{Key: t.key(id)}, Delete} }

func (t Table[T]) decode(entry Entry) (T, *UnreadableError) {
	var e envelope[T]
	err := json.Unmarshal(entry.Value, &e)
	if err == nil && (e.Version < 1 || !bytes.Contains(entry.Value, []byte(`"record"`))) {
		err = errors.New("it lacks its version or its content")
	}
	if err == nil && e.Version <= t.Version {
		return e.Record, nil
	}
	unreadable := &UnreadableError{Table: t.Name, ID: strings.TrimPrefix(entry.Key, t.key(""))}
	if e.Version <= t.Version {
		unreadable.Damage = err
	}
	var none T
	return none, unreadable
}
