package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// format is the version of the store as a whole. It is in a plain file, so
// that a newer store is refused before Pebble touches it.
const (
	format     = 1
	formatFile = "HEARTH-FORMAT"
)

// checkedBytes is how much of a store is read through before it is opened for writing. Damage past that is reported by
// the read that hits it.
const checkedBytes = 4 << 20

// Bulk starts the keys of large records that few commands need. They sort last,
// and are not read through at opening.
const Bulk = "~"

const memTableSize = 1 << 20

func openDatabase(path string) (*database, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		if err := create(path); err != nil {
			return nil, fmt.Errorf("cannot create the store (%w); check the free space and rights of %s", err, filepath.Dir(path))
		}
	}
	text, err := os.ReadFile(filepath.Join(path, formatFile))
	if err != nil {
		return nil, errUnreadable(path, err)
	}
	switch found, err := strconv.Atoi(strings.TrimSpace(string(text))); {
	case err != nil || found < 1:
		return nil, errUnreadable(path, fmt.Errorf("%s holds no version", formatFile))
	case found > format:
		return nil, errNewer(path)
	}
	if err := check(path); err != nil {
		return nil, errUnreadable(path, err)
	}
	d := &database{path: path, hasRoom: hasRoom}
	return d, d.open()
}

// open is read-only on a full disk, where Pebble would retry a flush for ever.
func (d *database) open() (err error) {
	opts := options()
	d.readOnly = !d.hasRoom(d.path, logSize(d.path))
	opts.ReadOnly = d.readOnly
	if d.db, err = pebble.Open(d.path, opts); err != nil {
		d.failed = fmt.Errorf("cannot open the store (%w); check the free space and rights of %s", err, d.path)
	}
	return d.failed
}

// makeWritable refuses a write that the disk has no room for, first in the log and then in a table.
func (d *database) makeWritable(size int64) error {
	if d.readOnly && d.hasRoom(d.path, logSize(d.path)) {
		_ = d.db.Close() // nothing was written, so nothing can be lost
		if err := d.open(); err != nil {
			return err
		}
	}
	if d.readOnly || !d.hasRoom(d.path, 2*size) {
		return fmt.Errorf("the disk of %s is full, so nothing was stored; free some space and try again", d.path)
	}
	return nil
}

// logSize is how much opening may have to write: what is in the logs, and not yet in tables.
func logSize(path string) (size int64) {
	files, _ := os.ReadDir(path) // opening reports a folder that cannot be read
	for _, file := range files {
		if info, err := file.Info(); err == nil && filepath.Ext(file.Name()) == ".log" {
			size += info.Size()
		}
	}
	return size
}

// hasRoom wants space for the memory table twice over, besides size.
func hasRoom(path string, size int64) bool {
	usage, err := vfs.Default.GetDiskUsage(path)
	return err != nil || usage.TotalBytes == 0 || usage.AvailBytes >= uint64(2*memTableSize+size)
}

// create builds an empty store beside path and renames it, so that a kill never
// leaves half a store, which would count as damaged.
func create(path string) error {
	draft := path + ".new"
	if err := errors.Join(os.RemoveAll(draft), os.Mkdir(draft, 0o700)); err != nil {
		return err
	}
	marker, err := os.Create(filepath.Join(draft, formatFile))
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(marker, format)
	if err := errors.Join(err, marker.Sync(), marker.Close()); err != nil {
		return err
	}
	opts := options()
	opts.ErrorIfNotExists = false
	db, err := pebble.Open(draft, opts)
	if err != nil {
		return err
	}
	if err := db.Close(); err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	parent, err := vfs.Default.OpenDir(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(parent.Sync(), parent.Close())
}

// check opens the store read-only, which finds damage without changing a byte.
func check(path string) error {
	opts := options()
	opts.ReadOnly, opts.FS = true, noLockFS{opts.FS}
	db, err := pebble.Open(path, opts)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := checkSeal(db, path); err != nil {
		return err
	}
	iter, err := db.NewIter(&pebble.IterOptions{UpperBound: []byte(Bulk)})
	if err != nil {
		return err
	}
	for ok, seen := iter.First(), 0; ok && seen < checkedBytes; ok = iter.Next() {
		seen += len(iter.Value())
	}
	return iter.Close()
}

// noLockFS leaves Pebble's lock file alone, as the caller has the store's own lock. Pebble would rewrite the file, and
// a window that watches the folder would answer with another check, for ever.
type noLockFS struct{ vfs.FS }

func (noLockFS) Lock(string) (io.Closer, error) { return io.NopCloser(nil), nil }

func options() *pebble.Options {
	return &pebble.Options{
		// Pinned, so that a newer Pebble does not upgrade the files by itself.
		FormatMajorVersion: pebble.FormatWALSyncChunks,
		ErrorIfNotExists:   true,
		// Naming the file system leaves out the disk health check and its ticker.
		FS:           vfs.Default,
		CacheSize:    1 << 20,
		MemTableSize: memTableSize,
		Logger:       quietLogger{},
		Cleaner:      logDeleter{},
		// By default damage ends the process. The read that met it fails anyway.
		EventListener: &pebble.EventListener{DataCorruption: func(pebble.DataCorruptionInfo) {}},
	}
}

// quietLogger keeps Pebble's log messages off the user's terminal.
type quietLogger struct{}

func (quietLogger) Infof(string, ...any)  {}
func (quietLogger) Errorf(string, ...any) {}

// Fatalf must not return. A panic lets database turn a failed write into an
// error, where exiting would close the user's terminals.
func (quietLogger) Fatalf(format string, args ...any) { panic(fatal(fmt.Sprintf(format, args...))) }

type fatal string

func errNewer(path string) error {
	return fmt.Errorf("the store in %s was written by a newer Hearth and is left as it is; "+
		"update Hearth, or set HEARTH_HOME to another folder", path)
}

func errUnreadable(path string, cause error) error {
	if errors.Is(cause, fs.ErrPermission) {
		return fmt.Errorf("cannot read the store (%w); check who owns %s", cause, path)
	}
	reason, _, _ := strings.Cut(cause.Error(), "\n") // Pebble adds a line for its own use
	return fmt.Errorf("the store in %s is damaged (%s) and is left as it is; "+
		"bring back a backup with `hearth restore FILE`, or move that folder away to start afresh", path, reason)
}
