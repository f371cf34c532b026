package knowledge

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"hearth/knowledge/internal/index"
)

// The base segment is rewritten once more than one part in this many has changed.
const rewriteShare = 10

// version names the state of a file that a segment holds.
func (s *syncer) version(f file) string {
	if s.embedded(f) {
		return digest(f.Path, f.Digest, strconv.Itoa(f.Revision), f.Tag)
	}
	return digest(f.Path, f.Digest, strconv.Itoa(f.Revision))
}

// publish makes the records searchable. A small change costs a small segment and some tombstones.
func (s *syncer) publish(ctx context.Context) error {
	live, sum := map[string]file{}, Store{}
	for _, f := range s.files {
		if f.Chunks == 0 {
			sum.Skipped++
			continue
		}
		live[s.version(f)] = f
		sum.Files, sum.Chunks = sum.Files+1, sum.Chunks+f.Chunks
		if s.embedded(f) {
			sum.Embedded, sum.Embedder = sum.Embedded+f.Chunks, s.state.Model.Name
		}
	}
	next, err := s.segments(ctx, live, sum.Chunks)
	if err == nil && (next.Base != s.state.Base || next.Recent != s.state.Recent) {
		next.Chance, err = s.chance(next)
	}
	if err != nil {
		return err
	}
	err = s.edit(ctx, s.name, false, func(now *Store) error {
		now.Files = sum.Files
		now.Skipped = sum.Skipped
		now.Chunks = sum.Chunks
		now.Embedded = sum.Embedded
		now.Embedder = sum.Embedder
		return nil
	}, states.Put(digest(s.name), next))
	if err != nil {
		return err
	}
	s.state = next
	entries, _ := os.ReadDir(s.folder(s.name)) // leftovers are removed by the next sync
	for _, entry := range entries {
		if entry.Name() != next.Base && entry.Name() != next.Recent {
			_ = os.RemoveAll(filepath.Join(s.folder(s.name), entry.Name()))
		}
	}
	return nil
}

func (s *syncer) segments(ctx context.Context, live map[string]file, total int) (next state, err error) {
	next = state{Model: s.state.Model, Base: s.state.Base, Recent: s.state.Recent, Tag: s.state.Model.Tag, Chance: s.state.Chance}
	base, usable := s.documents(next.Base)
	fresh, moved := maps.Clone(live), 0
	for _, d := range base {
		if _, stays := live[d.Version]; !stays {
			next.Dead, moved = append(next.Dead, d.Rows), moved+d.End-d.Start
		}
		delete(fresh, d.Version)
	}
	for _, f := range fresh {
		moved += f.Chunks
	}
	recent, _ := s.documents(next.Recent)
	switch {
	case !usable || next.Tag != s.state.Tag || moved*rewriteShare > total:
		next.Recent, next.Dead = "", nil
		next.Base, err = s.write(ctx, live)
	case len(fresh) == 0:
		next.Recent = ""
	case len(recent) != len(fresh) || slices.ContainsFunc(recent, func(d index.Document) bool { return fresh[d.Version].Chunks == 0 }):
		next.Recent, err = s.write(ctx, fresh)
	}
	return next, err
}

func (s *syncer) documents(segment string) (_ []index.Document, usable bool) {
	opened, err := index.Open(filepath.Join(s.folder(s.name), segment), nil)
	if err != nil {
		return nil, false
	}
	defer opened.Close()
	all, err := opened.Documents()
	return all, err == nil
}

func (s *syncer) write(ctx context.Context, these map[string]file) (segment string, err error) {
	segment = rand.Text()
	w, err := index.Create(filepath.Join(s.folder(s.name), segment), s.state.Model.dims())
	if err != nil {
		return "", fmt.Errorf("cannot write the index (%w); check the free space and rights of %s", err, s.dir)
	}
	defer func() {
		if err != nil {
			w.Abandon()
		}
	}()
	for i, f := range slices.SortedFunc(maps.Values(these), func(a, b file) int { return cmp.Compare(a.Path, b.Path) }) {
		s.report(Progress{Indexing, i, len(these)})
		if err := cmp.Or(ctx.Err(), s.writeFile(w, f)); err != nil {
			return "", err
		}
	}
	if err := w.Finish(ctx, graphFrom, func(done, total int) { s.report(Progress{Linking, done, total}) }); err != nil {
		return "", fmt.Errorf("cannot write the index (%w); check the free space in %s", err, s.dir)
	}
	return segment, nil
}

func (s *syncer) writeFile(w *index.Writer, f file) error {
	passages, err := chunks.Get(s.records, fileID(s.name, f.Path))
	if err != nil {
		return err
	}
	var vectors [][]float32
	if s.embedded(f) {
		stored, err := s.records.Scan(vectorsOf(s.name, f.Path))
		if err != nil {
			return err
		}
		byKey := map[string][]byte{}
		for _, v := range stored {
			byKey[v.Key] = v.Value
		}
		for _, c := range passages {
			vector := make([]float32, s.state.Model.dims())
			key := vectorKey(s.name, f.Tag, index.Passage{Path: f.Path, Chunk: c})
			if _, err := binary.Decode(byKey[key], binary.LittleEndian, vector); err != nil {
				return fmt.Errorf("a vector of %s is missing from the records; remove the store and add it again", f.Path)
			}
			vectors = append(vectors, vector)
		}
	}
	w.Add(s.version(f), f.Path, passages, vectors)
	return nil
}

// chance returns the cosine that an unrelated question reaches: the median of the probes' best cosines. The median ignores
// a probe that happens to match the store's subject.
func (s *syncer) chance(of state) (float64, error) {
	if of.Model.dims() == 0 {
		return 0, nil
	}
	x, err := s.openSegments(s.name, of)
	if err != nil {
		return 0, err
	}
	defer x.Close()
	reached := make([]float64, len(of.Model.Probes))
	for i, probe := range of.Model.Probes {
		hits, err := x.Search(index.Query{Vector: probe, Top: 1})
		if err != nil {
			return 0, err
		} else if len(hits) > 0 {
			reached[i] = hits[0].Cosine
		}
	}
	slices.Sort(reached)
	return reached[len(reached)/2], nil
}
