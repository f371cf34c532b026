package history

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"hearth/agentcore/event"
	"hearth/store"
	"hearth/store/sealed"
)

// The limits on the copies that undo needs. No copy is dropped before it expires: an edit that would pass a limit is refused instead.
const (
	maxRunCopyBytes = 64 << 20
	maxCopyBytes    = 512 << 20
	copyLifetime    = 30 * 24 * time.Hour
)

// copyTable holds a run's files as they were before it, by path. Version 1 held them unsealed.
func copyTable(run string) store.Table[[]byte] {
	return store.Table[[]byte]{Name: "run-copy/" + run, Version: 2}
}

func (h *History) copyKey() (*sealed.Key, error) { return sealed.LoadKey(h.dataDir) }

func putCopy(key *sealed.Key, run, path string, content []byte) store.Op {
	return copyTable(run).Put(path, key.Seal(run+"/"+path, content))
}

func (h *History) readCopy(key *sealed.Key, run RunInfo, path string) ([]byte, error) {
	content, err := copyTable(run.ID).Get(h.records, path)
	if err != nil || !run.Sealed {
		return content, err
	}
	return key.Open(run.ID+"/"+path, content)
}

// digest identifies a file's content, as KeptFile.Left does.
func digest(key *sealed.Key, content string) string {
	return key.Digest(fmt.Sprintf("%x", sha256.Sum256([]byte(content))))
}

func (info RunInfo) copyBytes() (size int) {
	for _, f := range info.Files {
		size += f.Size
	}
	return size
}

// checkRoom says why the copies of a run cannot be kept, or nil.
func (h *History) checkRoom(run RunInfo) error {
	total := run.copyBytes()
	if total > maxRunCopyBytes {
		return fmt.Errorf("this run has edited more than the %d MiB that can be kept for undo", maxRunCopyBytes>>20)
	}
	all, err := runTable.All(h.records)
	for _, other := range all {
		if other.ID != run.ID {
			total += other.copyBytes()
		}
	}
	if total > maxCopyBytes {
		return fmt.Errorf("the copies for undo have reached their limit of %d MiB; delete runs whose edits you will not undo",
			maxCopyBytes>>20)
	}
	return err
}

// maintainCopies drops the copies of an ended run once they expire, and encrypts those of format 1.
func (h *History) maintainCopies(info RunInfo) (RunInfo, error) {
	if info.Outcome == event.Running || len(info.Files) == 0 {
		return info, nil
	}
	tended := info
	var ops []store.Op
	var err error
	switch {
	case time.Since(info.Started) > copyLifetime:
		tended.Files = nil
		ops, err = copyTable(info.ID).DeleteUnder(h.records, "")
	case !info.Sealed:
		tended, ops, err = h.sealCopies(info)
	default:
		return info, nil
	}
	if err == nil {
		err = h.records.Batch(append(ops, runTable.Put(info.ID, tended))...)
	}
	if err != nil {
		return info, err
	}
	return tended, nil
}

func (h *History) sealCopies(info RunInfo) (RunInfo, []store.Op, error) {
	key, err := h.copyKey()
	if err != nil {
		return info, nil, err
	}
	info.Files, info.Sealed = slices.Clone(info.Files), true
	plain := copyTable(info.ID)
	plain.Version = 1
	var ops []store.Op
	for i, f := range info.Files {
		info.Files[i].Left = key.Digest(f.Left)
		// A copy that cannot be read here is damaged, or another process has just sealed it.
		if content, err := plain.Get(h.records, f.Path); err == nil {
			// The deletion makes the store erase the plain value from the disk.
			ops = append(ops, plain.Delete(f.Path), putCopy(key, info.ID, f.Path, content))
		}
	}
	return info, ops, nil
}
