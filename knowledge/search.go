package knowledge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"hearth/inference"
	"hearth/inference/mask"
	"hearth/inference/profile"
	"hearth/knowledge/internal/index"
)

const (
	// MaxTop is the most hits that a search returns.
	MaxTop = 1000
	// maxQuery is how many bytes of a query count.
	maxQuery = 2000
)

// Excerpt is a passage of a stored file, with recognised secrets masked.
type Excerpt struct {
	Store string `json:"-"`
	Path  string `json:"path"`
	// Line is where it starts, from 1. In a PDF it is the page.
	Line int `json:"line"`
	// Score is from 0 to 1, and compares the excerpts of one search.
	Score float64 `json:"score"`
	Text  string  `json:"text"`
	// Heading names the headings above it, the outermost first.
	Heading string `json:"heading,omitempty"`

	relevant bool
}

// Found is the outcome of a search.
type Found struct {
	// Excerpts are sorted best first.
	Excerpts []Excerpt
	// Note says why they may be worse than they could be.
	Note string
}

// Search fuses keywords and vectors. Without usable vectors it uses keywords alone.
func (l *Library) Search(ctx context.Context, name, query string, top int) (Found, error) {
	if top < 1 || top > MaxTop {
		return Found{}, fmt.Errorf("a search returns from 1 to %d results", MaxTop)
	}
	s, err := l.Find(name)
	if err != nil {
		return Found{}, err
	}
	return l.search(ctx, s, l.newQuestion(query), top)
}

// question is embedded once, however many stores are asked.
type question struct {
	text    string
	vectors [][]float32 // its own vector, and the first probe's
	err     error
	// clue says that a program wrote the text, and not a person.
	clue bool
}

// newQuestion masks a long text before it cuts it, since half a secret is no longer recognised.
func (l *Library) newQuestion(text string) *question {
	q := &question{}
	if len(text) > maxQuery {
		var masker *mask.Masker
		if masker, q.err = l.gateway.Masker(); q.err == nil {
			text = masker.Text(text)
		}
	}
	q.text = strings.ToValidUTF8(text[:min(len(text), maxQuery)], "")
	return q
}

// vector returns q's vector if it can be compared with those of the store, or else why not.
func (l *Library) vector(ctx context.Context, q *question, name string, now state) (_ []float32, note string) {
	p, err := l.embedder()
	switch {
	case errors.Is(err, profile.ErrNoEmbedder) || strings.TrimSpace(q.text) == "":
		return nil, ""
	case err == nil && (now.Tag == "" || now.Tag != now.Model.Tag || address(p) != now.Model.Address):
		return nil, fmt.Sprintf("searched by keywords only, since %s has no vectors of the present embedding model; sync it", name)
	case err == nil && q.vectors == nil && q.err == nil:
		request := inference.Embedding{Profile: p.Name, Why: "knowledge: a search", Texts: []string{q.text, probes[0]}, Query: true}
		q.vectors, q.err = l.vectors(ctx, request)
	}
	if err = cmp.Or(err, q.err); err != nil {
		return nil, "searched by keywords only: " + err.Error()
	}
	if !now.Model.made(q.vectors[1]) {
		return nil, fmt.Sprintf("searched by keywords only, since the embedding model has changed; sync %s", name)
	}
	return q.vectors[0], ""
}

func (l *Library) search(ctx context.Context, s Store, q *question, top int) (found Found, err error) {
	for attempt := range 3 {
		now, failed := l.state(s.Name)
		if failed != nil {
			return found, failed
		}
		vector, note := l.vector(ctx, q, s.Name, now)
		found.Note = note
		if note == "" && s.Unfinished {
			found.Note = "the last sync of " + s.Name + " has not finished, so results may be missing or old"
		}
		var hits []index.Hit
		hits, err = l.hits(s.Name, now, index.Query{Text: q.text, Vector: vector, Top: top})
		if !errors.Is(err, index.ErrDamaged) {
			for _, h := range hits {
				excerpt := Excerpt{s.Name, h.Path, h.Line, h.Score, h.Text, h.Heading, q.answeredBy(h, now.Chance)}
				found.Excerpts = append(found.Excerpts, excerpt)
			}
			return found, cmp.Or(err, ctx.Err())
		}
		if attempt == 1 { // the first failure may be a sync that has just replaced the segments
			if err := l.repair(ctx, s.Name); err != nil {
				return found, err
			}
		}
	}
	return found, fmt.Errorf("%w; delete %s and sync the store", err, l.folder(s.Name))
}

// repair rebuilds the index from the records.
func (l *Library) repair(ctx context.Context, name string) error {
	s := &syncer{Library: l, name: name}
	ctx, end, err := s.begin(ctx)
	if err != nil {
		return err
	}
	defer end()
	if err := s.load(); err != nil {
		return err
	}
	s.state.Base, s.state.Recent = "", ""
	return s.publish(ctx)
}

// openIndex is kept between searches, since its pages and its graph are then in memory.
type openIndex struct {
	index.Index
	key string
}

func (l *Library) hits(name string, now state, q index.Query) ([]index.Hit, error) {
	if now.Base == "" {
		return nil, nil
	}
	l.searching.Lock()
	defer l.searching.Unlock()
	if key := fmt.Sprint(now.Base, now.Recent, now.Dead); l.open[name].key != key {
		l.closeIndex(name)
		x, err := l.openSegments(name, now)
		if err != nil {
			return nil, err
		}
		l.open[name] = openIndex{x, key}
	}
	return l.open[name].Search(q)
}

func (l *Library) openSegments(name string, now state) (index.Index, error) {
	base, err := index.Open(filepath.Join(l.folder(name), now.Base), now.Dead)
	if err != nil || now.Recent == "" {
		return index.Index{base}, err
	}
	recent, err := index.Open(filepath.Join(l.folder(name), now.Recent), nil)
	if err != nil {
		base.Close()
	}
	return index.Index{base, recent}, err
}

func (l *Library) closeIndex(name string) {
	l.open[name].Close()
	delete(l.open, name)
}

func (l *Library) forget(name string) {
	l.searching.Lock()
	defer l.searching.Unlock()
	l.closeIndex(name)
}
