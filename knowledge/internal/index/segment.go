// Package index searches chunks by keywords and by vectors. An index is a few segments: folders that never change once
// written, and are mapped into memory, so that opening one reads next to nothing. All of it can be rebuilt from the
// records.
//
// A [Writer] creates a [Segment], and an [Index] searches several as one. Keywords are scored with BM25. Vectors are
// scanned, or searched through an HNSW graph if the segment is large and the graph's recall is good. Deleted rows are
// passed to [Open] as tombstones.
package index

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/edsrzf/mmap-go"
)

// format rises with any change to the files, or to how text becomes terms.
const format = 2

// ErrDamaged says that a segment has to be written again.
var ErrDamaged = errors.New("the index is missing or damaged")

type header struct {
	Format   int `json:"format"`
	Dims     int `json:"dims"`
	Embedded int `json:"embedded"`
	Words    int `json:"words"`
	// Breadth is how widely the graph must be searched for a good recall. It is zero without a graph.
	Breadth int              `json:"breadth,omitempty"`
	Sizes   map[string]int64 `json:"sizes"`
}

// Segment is an open segment. It is not safe for concurrent use.
type Segment struct {
	header
	maps                   []mmap.MMap
	texts, terms, postings list
	documents              []byte
	lengths, links         []uint32
	vectors                []float32
	dead                   []bool
	graph                  *graph
	scanned                bool
}

// Open maps the segment in dir. The dead rows are tombstones: no search returns them.
func Open(dir string, dead []Rows) (*Segment, error) {
	s := &Segment{}
	data, err := os.ReadFile(filepath.Join(dir, "header"))
	if err != nil || json.Unmarshal(data, &s.header) != nil || s.Format != format {
		return nil, ErrDamaged
	}
	load := func(name string) []byte {
		data, failed := s.load(filepath.Join(dir, name))
		if failed != nil || int64(len(data)) != s.Sizes[name] {
			err = errors.Join(ErrDamaged, failed)
		}
		return data
	}
	s.texts, s.terms, s.postings, s.documents = load("texts"), load("terms"), load("postings"), load("documents")
	s.lengths, s.vectors = numbers[uint32](load("lengths")), numbers[float32](load("vectors"))
	if s.Breadth > 0 {
		s.links = numbers[uint32](load("graph"))
	}
	s.dead = make([]bool, len(s.lengths))
	for _, rows := range dead {
		for row := rows.Start; row < min(rows.End, len(s.dead)); row++ {
			s.dead[row] = true
		}
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Segment) load(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() == 0 {
		return nil, err
	}
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("mapping %s: %w", path, err)
	}
	s.maps = append(s.maps, data)
	return data, nil
}

// Close unmaps the segment.
func (s *Segment) Close() {
	for _, m := range s.maps {
		_ = m.Unmap() // it fails only for what is not mapped
	}
	*s = Segment{}
}

// Documents lists what the segment was written with.
func (s *Segment) Documents() (all []Document, _ error) {
	if json.Unmarshal(s.documents, &all) != nil {
		return nil, ErrDamaged
	}
	return all, nil
}

func (s *Segment) vector(row int) []float32 { return s.vectors[row*s.Dims:][:s.Dims:s.Dims] }

// Close unmaps all segments.
func (x Index) Close() {
	for _, s := range x {
		s.Close()
	}
}
