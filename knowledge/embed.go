package knowledge

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/viterin/vek/vek32"

	"hearth/inference"
	"hearth/inference/profile"
	"hearth/knowledge/internal/index"
	"hearth/store"
)

const (
	embedBatch = 32
	// With more chunks than this to embed, keywords are made searchable first.
	longEmbedding = 500
)

// probes are texts unrelated to anyone's documents. The first one's vector identifies the model, and together they measure
// the cosine of an unrelated text. Stores keep these vectors, so changing the first text embeds every store again.
var probes = []string{
	"How long should a sourdough loaf rest before baking?",
	"Who painted the ceiling of the Sistine Chapel?",
	"Thanks, that is all for today.",
	"Why do swallows fly south in autumn?",
	"Write a short poem about the sea.",
	"What is seventeen times twenty-three?",
	"Tell me a joke.",
}

// model is the embedding model of a store.
type model struct {
	// Address is where it is asked, and Name how it is shown.
	Address string `json:"address"`
	Name    string `json:"name"`
	// Tag marks its vectors. It is new with each change of model.
	Tag    string      `json:"tag"`
	Probes [][]float32 `json:"probes"`
}

func address(p profile.Profile) string { return digest(string(p.Provider), p.URL, p.Model) }

func (m model) dims() int {
	if len(m.Probes) == 0 {
		return 0
	}
	return len(m.Probes[0])
}

// made reports whether the first probe's vector came from m. This also detects a different model under the same name.
func (m model) made(probe []float32) bool {
	return m.dims() == len(probe) && vek32.Distance(m.Probes[0], probe) < 0.15
}

func (l *Library) embedder() (profile.Profile, error) {
	return l.profiles.Choose("", "", inference.ForEmbedding)
}

// vectors returns unit vectors of one length.
func (l *Library) vectors(ctx context.Context, req inference.Embedding) ([][]float32, error) {
	vectors, err := l.gateway.Embed(ctx, req)
	if err != nil {
		return nil, err
	}
	isMalformed := func(v []float32) bool { return len(v) == 0 || len(v) != len(vectors[0]) }
	if len(vectors) != len(req.Texts) || slices.ContainsFunc(vectors, isMalformed) {
		return nil, fmt.Errorf("the profile %q answers with unusable vectors; try it with `hearth profile test`", req.Profile)
	}
	for _, v := range vectors {
		if length := vek32.Norm(v); length > 0 && length <= math.MaxFloat32 {
			vek32.DivNumber_Inplace(v, length)
		} else {
			clear(v)
		}
	}
	return vectors, nil
}

// unembedded returns the files that lack vectors of the store's model, and the number of their chunks.
func (s *syncer) unembedded() (todo []file, total int) {
	for _, path := range slices.Sorted(maps.Keys(s.files)) {
		if f := s.files[path]; f.Chunks > 0 && !s.embedded(f) {
			todo, total = append(todo, f), total+f.Chunks
		}
	}
	return todo, total
}

func (s *syncer) embedded(f file) bool { return f.Tag != "" && f.Tag == s.state.Model.Tag }

func (s *syncer) embed(ctx context.Context) error {
	p, err := s.embedder()
	if errors.Is(err, profile.ErrNoEmbedder) {
		return nil
	} else if err != nil {
		return err
	}
	_, total := s.unembedded()
	switch same := address(p) == s.state.Model.Address; {
	case s.unasked && !same && p.Masked():
		return fmt.Errorf("the profile %s may not be on this computer, so the store goes to it only when you sync it yourself", p.Name)
	case total == 0 && (s.unasked && same || s.state.Model.Tag == ""):
		return nil
	case total > longEmbedding:
		if err := s.publish(ctx); err != nil {
			return err
		}
	}
	s.report(Progress{Stage: Embedding})
	if err := s.identify(ctx, p); err != nil {
		return err
	}
	todo, total := s.unembedded()
	q := queue{syncer: s, profile: p.Name, total: total}
	for _, f := range todo {
		if err := q.add(ctx, f); err != nil {
			return err
		}
	}
	return q.send(ctx)
}

// identify starts a new tag if p is not the store's model.
func (s *syncer) identify(ctx context.Context, p profile.Profile) error {
	found, err := s.vectors(ctx, inference.Embedding{Profile: p.Name, Why: "knowledge: checking the model", Texts: probes, Query: true})
	if err != nil {
		return err
	}
	m := &s.state.Model
	if !m.made(found[0]) {
		s.result.NewModel = m.Tag != ""
		m.Tag, m.Probes = rand.Text(), found
	}
	m.Address, m.Name = address(p), cmp.Or(p.Model, p.Name)
	return s.records.Batch(states.Put(digest(s.name), s.state))
}

// queue embeds the chunks of several files in one request.
type queue struct {
	*syncer
	profile     string
	keys, texts []string
	// complete are the files whose last chunks are among texts, and stale their former vectors.
	complete    []file
	stale       []store.Op
	done, total int
}

func (q *queue) add(ctx context.Context, f file) error {
	passages, err := chunks.Get(q.records, fileID(q.name, f.Path))
	stored, failed := q.records.Scan(vectorsOf(q.name, f.Path))
	if err = cmp.Or(err, failed, ctx.Err()); err != nil {
		return err
	}
	wanted := map[string]bool{}
	for _, v := range stored {
		wanted[v.Key] = false
	}
	for _, c := range passages {
		p := index.Passage{Path: f.Path, Chunk: c}
		key := vectorKey(q.name, q.state.Model.Tag, p)
		if _, has := wanted[key]; !has {
			q.keys, q.texts = append(q.keys, key), append(q.texts, p.Searchable())
		}
		wanted[key] = true
		q.done++
		if len(q.texts) == embedBatch {
			if err := q.send(ctx); err != nil {
				return err
			}
		}
	}
	for key, keep := range wanted {
		if !keep {
			q.stale = append(q.stale, deletion(key))
		}
	}
	q.complete = append(q.complete, f)
	return nil
}

func (q *queue) send(ctx context.Context) error {
	vectors, err := q.vectors(ctx, inference.Embedding{Profile: q.profile, Why: "knowledge: indexing " + q.name, Texts: q.texts})
	if err != nil {
		return err
	}
	ops := q.stale
	for i, v := range vectors {
		if len(v) != q.state.Model.dims() {
			return fmt.Errorf("the model of the profile %q changed meanwhile; sync again", q.profile)
		}
		value, _ := binary.Append(nil, binary.LittleEndian, v) // floats have a fixed size
		ops = append(ops, store.Op{Entry: store.Entry{Key: q.keys[i], Value: value}})
	}
	for _, f := range q.complete {
		f.Tag = q.state.Model.Tag
		q.files[f.Path] = f
		ops = append(ops, files.Put(fileID(q.name, f.Path), f))
	}
	q.result.NewVectors += len(vectors)
	q.keys = nil
	q.texts = nil
	q.complete = nil
	q.stale = nil
	q.report(Progress{Embedding, q.done, q.total})
	return errors.Join(q.writes.add(ops...), q.writes.flush()) // vectors are slow to compute, so they are flushed at once
}
