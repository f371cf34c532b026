package store

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/cockroachdb/pebble/v2"
)

// database runs requests on Pebble. It is safe for concurrent use.
type database struct {
	path    string
	hasRoom func(path string, size int64) bool

	mu       sync.Mutex // makes an Insert's check and its write one step
	db       *pebble.DB
	readOnly bool
	written  bool
	failed   error               // after a failed write, Pebble must not be used again
	deleted  map[string]keyRange // by table, the keys whose values are still to be erased

	erasing sync.Mutex // held by erase, and taken before mu
}

func (d *database) do(req request) (entries []Entry, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failed != nil {
		return nil, d.failed
	}
	defer d.catchFatal(&err)
	switch req.Verb {
	case verbGet:
		entries, err = d.get(req.Key)
	case verbScan:
		entries, err = d.scan(req.Key, nil)
	case verbEssentials:
		entries, err = d.scan("", &pebble.IterOptions{UpperBound: []byte(Bulk)})
	case verbBatch:
		err = d.batch(req.Ops)
	default:
		err = errors.New("an older Hearth process holds the store; close it and try again")
	}
	if pebble.IsCorruptionError(err) {
		err = errUnreadable(d.path, err)
	}
	return entries, err
}

func (d *database) get(key string) ([]Entry, error) {
	value, closer, err := d.db.Get([]byte(key))
	if errors.Is(err, pebble.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer closer.Close()
	return []Entry{{key, bytes.Clone(value)}}, nil
}

func (d *database) scan(prefix string, bounds *pebble.IterOptions) ([]Entry, error) {
	iter, err := d.db.NewIter(bounds)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for ok := iter.SeekGE([]byte(max(prefix, "\x01"))); ok; ok = iter.Next() {
		key := string(iter.Key())
		if !strings.HasPrefix(key, prefix) {
			break
		}
		entries = append(entries, Entry{key, bytes.Clone(iter.Value())})
	}
	return entries, iter.Close()
}

func (d *database) batch(ops []Op) error {
	var size int64
	for _, op := range ops {
		size += int64(len(op.Key) + len(op.Value))
	}
	if err := d.makeWritable(size); err != nil {
		return err
	}
	batch := d.db.NewBatch()
	for _, op := range ops {
		if err := d.stage(batch, op); err != nil {
			return errors.Join(err, batch.Close())
		}
	}
	d.written = true
	return errors.Join(batch.Commit(pebble.Sync), batch.Close())
}

func (d *database) stage(batch *pebble.Batch, op Op) error {
	switch op.Kind {
	case Delete:
		d.noteDeleted(op.Key)
		return batch.Delete([]byte(op.Key), nil)
	case Insert:
		old, err := d.get(op.Key)
		if err != nil {
			return err
		}
		if len(old) > 0 && !bytes.Equal(old[0].Value, op.Value) {
			return ErrExists
		}
	}
	return batch.Set([]byte(op.Key), op.Value, nil)
}

func (d *database) close() (err error) {
	d.erase()
	if d.failed != nil {
		return nil // the write that failed has reported it
	}
	defer d.catchFatal(&err)
	if d.written && d.hasRoom(d.path, 0) {
		err = seal(d.db, d.path)
	}
	return errors.Join(err, d.db.Close())
}

// catchFatal, when deferred, turns the logger's Fatalf into an error.
func (d *database) catchFatal(err *error) {
	if d.noteFatal(recover()) {
		*err = d.failed
	}
}

// noteFatal takes what recover returned, and reports whether the logger's Fatalf caused it.
func (d *database) noteFatal(recovered any) bool {
	if recovered == nil {
		return false
	}
	cause, ok := recovered.(fatal)
	if !ok {
		panic(recovered)
	}
	d.failed = fmt.Errorf("cannot write to the store in %s (%s); free some disk space, then start Hearth again", d.path, cause)
	return true
}
