package store

import (
	"context"
	"strings"
	"time"

	"github.com/cockroachdb/pebble/v2"
)

// Pebble keeps a deleted value in its files until it happens to compact them.
// So the database remembers which keys were deleted, and compacts those parts
// shortly afterwards, or when it closes.

// eraseDelay lets a burst of deletions share one compaction.
const eraseDelay = 300 * time.Millisecond

// keyRange runs from first to last, both included.
type keyRange struct{ first, last string }

// noteDeleted schedules key to be erased. The caller holds d.mu.
func (d *database) noteDeleted(key string) {
	if d.deleted == nil {
		d.deleted = map[string]keyRange{}
		time.AfterFunc(eraseDelay, d.erase)
	}
	table, _, _ := strings.Cut(key, "/")
	keys, ok := d.deleted[table]
	if !ok {
		keys = keyRange{key, key}
	}
	d.deleted[table] = keyRange{min(keys.first, key), max(keys.last, key)}
}

// erase rewrites the files that still hold deleted values. Requests go on meanwhile.
func (d *database) erase() {
	d.erasing.Lock()
	defer d.erasing.Unlock()
	d.mu.Lock()
	deleted, db, usable := d.deleted, d.db, d.failed == nil
	d.deleted = nil
	d.mu.Unlock()
	if len(deleted) == 0 || !usable || !d.hasRoom(d.path, logSize(d.path)) {
		return
	}
	defer func() {
		cause := recover()
		d.mu.Lock()
		defer d.mu.Unlock()
		d.noteFatal(cause)
	}()
	// A failure loses no record, and Pebble's own compactions erase the values later.
	if db.Flush() != nil {
		return
	}
	for _, keys := range deleted {
		start, end := []byte(keys.first), []byte(keys.last+"\x00")
		size, err := db.EstimateDiskUsage(start, end)
		if err == nil && d.hasRoom(d.path, int64(size)) {
			_ = db.Compact(context.Background(), start, end, false)
		}
	}
}

// logDeleter deletes files that Pebble is done with. By default Pebble keeps old logs for reuse, together with the
// deleted values in them. It does not do so for a cleaner that has the marker method of ArchiveCleaner, which a type
// can get only by embedding.
type logDeleter struct {
	pebble.DeleteCleaner
	archiveMarker
}

type archiveMarker struct{ pebble.ArchiveCleaner }
