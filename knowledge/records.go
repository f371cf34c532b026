package knowledge

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"hearth/knowledge/internal/chunk"
	"hearth/knowledge/internal/index"
	"hearth/store"
)

var (
	stores = store.Table[Store]{Name: "knowledge", Version: 1}
	states = store.Table[state]{Name: store.Bulk + "knowledge-index", Version: 1}
	files  = store.Table[file]{Name: store.Bulk + "knowledge-file", Version: 1}
	chunks = store.Table[[]chunk.Chunk]{Name: store.Bulk + "knowledge-chunks", Version: 1}
)

// state is a store's embedding model and index. Only the holder of its lock writes it.
type state struct {
	Model model `json:"model,omitzero"`
	// Base holds most chunks, and Recent those that came after it was written. Dead are the rows of Base that were deleted since.
	Base   string       `json:"base,omitempty"`
	Recent string       `json:"recent,omitempty"`
	Dead   []index.Rows `json:"dead,omitempty"`
	// Tag is that of the model whose vectors the segments hold.
	Tag string `json:"tag,omitempty"`
	// Chance is the cosine that an unrelated question reaches in this store.
	Chance float64 `json:"chance,omitempty"`
}

// file is the stored state of a synced path.
type file struct {
	Path     string `json:"path"`
	Size     int64  `json:"size,omitempty"`
	Modified int64  `json:"modified,omitempty"`
	Skipped  string `json:"skipped,omitempty"`
	// Settled means that the file need not be read again while its size and time stay the same.
	Settled bool   `json:"settled,omitempty"`
	Digest  string `json:"digest,omitempty"`
	Chunks  int    `json:"chunks,omitempty"`
	// Revision is the [chunk.Revision] under which it was read.
	Revision int `json:"revision,omitempty"`
	// Tag is that of the model which has embedded all its chunks.
	Tag string `json:"tag,omitempty"`
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}

func fileID(name, path string) string { return digest(name) + "/" + digest(path) }

// vectorsOf is the start of the keys of a file's vectors.
func vectorsOf(name, path string) string {
	return store.Bulk + "knowledge-vector/" + fileID(name, path) + "/"
}

// vectorKey depends only on the passage and the model, so an edit keeps the vectors of the chunks that it left alone.
func vectorKey(name, tag string, p index.Passage) string {
	return vectorsOf(name, p.Path) + digest(tag, p.Searchable())
}

func (l *Library) state(name string) (state, error) {
	s, err := states.Get(l.records, digest(name))
	if errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return s, err
}

// batch gathers writes, since each trip to the disk takes milliseconds.
type batch struct {
	records *store.Store
	ops     []store.Op
	bytes   int
}

// add keeps ops together: a kill loses all of them or none.
func (b *batch) add(ops ...store.Op) error {
	const enough = 256 << 10
	for _, op := range ops {
		b.ops, b.bytes = append(b.ops, op), b.bytes+len(op.Key)+len(op.Value)
	}
	if b.bytes < enough {
		return nil
	}
	return b.flush()
}

func (b *batch) flush() error {
	ops := b.ops
	b.ops, b.bytes = nil, 0
	if len(ops) == 0 {
		return nil
	}
	return b.records.Batch(ops...)
}

func deletion(key string) store.Op { return store.Op{Entry: store.Entry{Key: key}, Kind: store.Delete} }

func (b *batch) removeFile(name, path string) error {
	vectors, err := b.records.Scan(vectorsOf(name, path))
	if err != nil {
		return err
	}
	ops := []store.Op{files.Delete(fileID(name, path)), chunks.Delete(fileID(name, path))}
	for _, v := range vectors {
		ops = append(ops, deletion(v.Key))
	}
	return b.add(ops...)
}

// lock waits for a lock that all processes share. waiting, if set, is called if another holder has it.
func (l *Library) lock(ctx context.Context, name string, waiting func()) (unlock func(), err error) {
	dir := filepath.Join(l.records.Dir(), "run")
	lock, free := flock.New(filepath.Join(dir, "knowledge-"+name+".lock")), false
	if err = os.MkdirAll(dir, 0o700); err == nil {
		free, err = lock.TryLock()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock the knowledge store (%w); check the owner of %s", err, dir)
	}
	if !free {
		if waiting != nil {
			waiting()
		}
		if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
			return nil, err
		}
	}
	return func() { _ = lock.Close() }, nil // the lock ends with its descriptor
}

// edit changes a store's record, and writes others along with it.
func (l *Library) edit(ctx context.Context, name string, create bool, change func(*Store) error, extra ...store.Op) error {
	unlock, err := l.lock(ctx, "list", nil)
	if err != nil {
		return err
	}
	defer unlock()
	s, err := l.Find(name)
	if create && errors.Is(err, noStore(name)) {
		s, err = Store{Name: name}, nil
	}
	if err == nil {
		err = change(&s)
	}
	if err != nil {
		return err
	}
	return l.records.Batch(append(extra, stores.Put(name, s))...)
}
