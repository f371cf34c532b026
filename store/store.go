package store

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

var (
	// ErrNotFound says that no record has the key.
	ErrNotFound = errors.New("no such record")
	// ErrExists says that an Insert met another record under its key.
	ErrExists = errors.New("the record already exists")

	errOwnerGone = errors.New("its owner went away")
)

// takeoverWait bounds the wait for another process to open or close the store.
const takeoverWait = 15 * time.Second

// Entry is a key and its value. Keys that start with a zero byte are reserved.
type Entry struct {
	Key   string
	Value []byte
}

// Op is one write in a batch.
type Op struct {
	Entry
	Kind OpKind
}

// OpKind says what an Op does.
type OpKind int

const (
	// Put sets the key.
	Put OpKind = iota
	// Insert sets the key, and fails its batch if the key has another value.
	Insert
	// Delete removes the key, if it is there. Its value is soon erased from the disk too.
	Delete
)

// backend is the database itself, or the connection to its owner.
type backend interface {
	do(request) ([]Entry, error)
	close() error
}

// Store is the records of one home. Nothing is opened before the first request.
// It is safe for concurrent use.
type Store struct {
	dir string

	mu      sync.Mutex
	backend backend
	closed  bool

	onUnreadable atomic.Pointer[func(*UnreadableError)]
	reported     sync.Map // of *UnreadableError by key, until that key is written
}

// New returns the store under Hearth's data folder.
func New(dataDir string) *Store { return &Store{dir: dataDir} }

// Dir is the data folder, for data that is better kept in files.
func (s *Store) Dir() string { return s.dir }

// Get returns the value of key, or ErrNotFound.
func (s *Store) Get(key string) ([]byte, error) {
	entries, err := s.do(request{Verb: verbGet, Key: key})
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, ErrNotFound
	}
	return entries[0].Value, nil
}

// Scan returns the entries whose keys start with prefix, in key order.
func (s *Store) Scan(prefix string) ([]Entry, error) {
	return s.do(request{Verb: verbScan, Key: prefix})
}

// Essentials returns every entry that is not Bulk, as they are at one moment.
func (s *Store) Essentials() ([]Entry, error) { return s.do(request{Verb: verbEssentials}) }

// Batch applies all of ops or none. When it returns nil, they are on disk.
func (s *Store) Batch(ops ...Op) error {
	_, err := s.do(request{Verb: verbBatch, Ops: ops})
	if err == nil {
		for _, op := range ops {
			s.reported.Delete(op.Key)
		}
	}
	return err
}

// Close releases the store, so that another process can own it.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := s.backend
	s.backend, s.closed = nil, true
	if b == nil {
		return nil
	}
	return b.close()
}

// do repeats a request whose owner left before answering. That is safe, since
// each kind of Op has the same effect when it is applied twice.
func (s *Store) do(req request) ([]Entry, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errors.New("the store is closed")
	}
	for deadline := time.Now().Add(takeoverWait); ; time.Sleep(5 * time.Millisecond) {
		entries, err := s.try(req)
		if !errors.Is(err, errOwnerGone) {
			return entries, err
		}
		if time.Now().After(deadline) {
			return nil, errBusy(s.dir)
		}
	}
}

func (s *Store) try(req request) ([]Entry, error) {
	if s.backend == nil {
		b, err := connect(s.dir)
		if err != nil {
			return nil, err
		}
		s.backend = b
	}
	entries, err := s.backend.do(req)
	if client, ok := s.backend.(*client); ok && client.broken {
		_ = client.close() // err already says what went wrong
		s.backend = nil
	}
	return entries, err
}

// tryLock returns nil if another process owns the store.
func tryLock(dir string) (*flock.Flock, error) {
	run := filepath.Join(dir, "run")
	if err := errors.Join(os.MkdirAll(run, 0o700), os.Chmod(dir, 0o700)); err != nil {
		return nil, fmt.Errorf("cannot use the data folder (%w); fix it, or set HEARTH_HOME to another", err)
	}
	lock := flock.New(filepath.Join(run, "store.lock"))
	first, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock the store (%w); check the folder's owner, or set HEARTH_HOME to another", err)
	}
	if !first {
		return nil, nil
	}
	return lock, nil
}

// RestoreMarker is a file in the data folder. While it exists, a restore is replacing the store, which must not be opened.
const RestoreMarker = "restore-step"

// LockExclusive keeps every process out of the store in a data folder until release, so that it can be replaced.
func LockExclusive(dataDir string) (release func(), _ error) {
	lock, err := tryLock(dataDir)
	if lock == nil {
		return nil, cmp.Or(err, errors.New("another Hearth is using the store; "+
			"close its windows, stop `hearth schedule serve`, and try again from another terminal"))
	}
	return func() { lock.Close() }, nil
}

func connect(dir string) (backend, error) {
	socket := filepath.Join(dir, "run", "store.sock")
	lock, err := tryLock(dir)
	if err != nil {
		return nil, err
	} else if lock == nil {
		return dialOwner(dir, socket)
	}
	if _, err := os.Lstat(filepath.Join(dir, RestoreMarker)); err == nil {
		return nil, errors.Join(errors.New("a restore was interrupted; start Hearth again, which finishes it"), lock.Unlock())
	}
	o, err := newOwner(filepath.Join(dir, "store"), socket, lock)
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return o, nil
}

func errBusy(dir string) error {
	return fmt.Errorf("another hearth process holds the store in %s and does not answer; if it is suspended, resume or end it", dir)
}
