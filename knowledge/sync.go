package knowledge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"hearth/store"

	"hearth/knowledge/internal/chunk"
	"hearth/knowledge/internal/pdftext"
	"hearth/knowledge/internal/source"
)

// maxChunks bounds a store: about 700 MB of text.
const maxChunks = 1_000_000

// Result counts the files of a sync, and describes the store afterwards.
type Result struct {
	Store
	Added, Changed, Removed int
	// NewVectors is the number of chunks that were embedded.
	NewVectors int
	// NewModel says that the embedding model had changed.
	NewModel bool
}

// syncer is one sync of one store.
type syncer struct {
	*Library
	name   string
	report func(Progress)
	// unasked is set for the watcher's syncs. They load a model only if needed, and never start sending a store to a remote model.
	unasked bool
	// walked is called with the folders, before any file in them is read.
	walked func(folders []string)

	state  state
	files  map[string]file
	writes batch
	result Result
}

// Sync brings a store up to date with its sources and the embedding model. What
// it has done is kept if it is cut short. If only embedding fails, the store is
// up to date for keywords. progress may be nil.
func (l *Library) Sync(ctx context.Context, name string, progress func(Progress)) (Result, error) {
	return (&syncer{Library: l, name: name, report: progress}).run(ctx)
}

func (s *syncer) run(ctx context.Context) (Result, error) {
	ctx, end, err := s.begin(ctx)
	if err != nil {
		return Result{}, err
	}
	defer end()
	before, err := s.Find(s.name)
	if err != nil {
		return Result{}, err
	}
	err = s.update(ctx, before)
	if ctx.Err() != nil && err != nil {
		return s.result, errors.Join(ctx.Err(), s.writes.flush())
	}
	failed := s.edit(ctx, s.name, false, func(now *Store) error {
		now.Problem = ""
		if err != nil {
			now.Problem = err.Error()
		} else {
			now.Synced, now.Unfinished = time.Now(), !slices.Equal(now.Sources, before.Sources)
		}
		s.result.Store = *now
		return nil
	})
	return s.result, cmp.Or(err, failed)
}

func (s *syncer) update(ctx context.Context, before Store) error {
	s.report(Progress{Stage: Listing})
	found, err := source.Walk(ctx, before.Sources, s.records.Dir())
	if err != nil {
		return err
	}
	if s.walked != nil {
		s.walked(found.Folders)
	}
	if err := errors.Join(s.load(), s.edit(ctx, s.name, false, func(now *Store) error { now.Unfinished = true; return nil })); err != nil {
		return err
	}
	if err := errors.Join(s.read(ctx, found.Files), s.writes.flush()); err != nil {
		return err
	}
	unembedded := errors.Join(s.embed(ctx), s.writes.flush())
	if unembedded != nil {
		unembedded = fmt.Errorf("keywords are up to date, but embedding failed, and goes on with the next sync: %w", unembedded)
	}
	return cmp.Or(s.publish(ctx), unembedded)
}

func (s *syncer) load() (err error) {
	s.writes, s.files = batch{records: s.records}, map[string]file{}
	if s.state, err = s.Library.state(s.name); err != nil {
		return err
	}
	known, err := files.Under(s.records, digest(s.name)+"/")
	for _, f := range known {
		s.files[f.Path] = f
	}
	return err
}

// read stores the files whose size or time has changed, and removes those that are gone.
func (s *syncer) read(ctx context.Context, found []source.File) error {
	masker, err := s.gateway.Masker()
	if err != nil {
		return err
	}
	var changed []source.File
	present, total := map[string]bool{}, 0
	for _, f := range found {
		old, known := s.files[f.Path]
		present[f.Path] = true
		if known && (f.Skipped != "" && f.Skipped == old.Skipped ||
			f.Skipped == "" && old.Settled && old.Size == f.Size && old.Modified == f.Modified && old.Revision == chunk.Revision(f.Path)) {
			total += old.Chunks
		} else {
			changed = append(changed, f)
		}
	}
	for path := range s.files {
		if !present[path] {
			if err := s.remove(path); err != nil {
				return err
			}
		}
	}
	splitter := chunk.Splitter{Mask: masker.Text, CacheDir: filepath.Join(s.dir, "pdfium")}
	for i, f := range changed {
		s.report(Progress{Stage: Reading, Done: i, Total: len(changed)})
		if err := s.readFile(ctx, f, splitter); err != nil {
			return err
		}
		total += s.files[f.Path].Chunks
		if total > maxChunks {
			return fmt.Errorf("the store has more than %d chunks; take sources out with `hearth knowledge remove %s PATH`",
				maxChunks, s.name)
		}
	}
	return nil
}

func (s *syncer) remove(path string) error {
	if s.files[path].Chunks > 0 {
		s.result.Removed++
	}
	delete(s.files, path)
	return s.writes.removeFile(s.name, path)
}

func (s *syncer) readFile(ctx context.Context, found source.File, splitter chunk.Splitter) error {
	old, id := s.files[found.Path], fileID(s.name, found.Path)
	f := file{Path: found.Path, Size: found.Size, Modified: found.Modified, Skipped: found.Skipped, Revision: chunk.Revision(found.Path)}
	var passages []chunk.Chunk
	if f.Skipped == "" {
		// A file that was written just now may change again without a new modification time.
		settled := time.Since(time.Unix(0, f.Modified)).Abs() > 2*time.Second
		err := chunk.Sniff(f.Path)
		var data []byte
		if err == nil {
			data, err = chunk.ReadUpTo(f.Path, source.MaxSize)
		}
		_, unreadable := errors.AsType[*fs.PathError](err)
		f.Settled = settled && !unreadable
		if err == nil {
			f.Digest = digest(string(data))
			if f.Digest == old.Digest && f.Revision == old.Revision {
				f.Skipped = old.Skipped
				f.Chunks = old.Chunks
				f.Tag = old.Tag
				s.files[f.Path] = f
				return s.writes.add(files.Put(id, f))
			}
			passages, err = splitter.Split(ctx, f.Path, data)
		}
		if errors.Is(err, pdftext.ErrEngine) {
			f.Settled, f.Digest = false, "" // the next sync tries again
		}
		if err != nil {
			f.Skipped = source.Reason(err)
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	ops := []store.Op{chunks.Put(id, passages)}
	f.Chunks = len(passages)
	switch {
	case f.Chunks > 0 && old.Chunks > 0:
		s.result.Changed++
	case f.Chunks > 0:
		s.result.Added++
	default:
		ops = nil
		if old.Chunks > 0 {
			if err := s.remove(f.Path); err != nil {
				return err
			}
		}
	}
	s.files[f.Path] = f
	return s.writes.add(append(ops, files.Put(id, f))...)
}
