package index

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hearth/knowledge/internal/chunk"
)

// Passage is a chunk and its file.
type Passage struct {
	Path string `json:"path"`
	chunk.Chunk
}

// Searchable is what keywords and vectors are made from: a passage often names
// its subject only in its headings or its file's name.
func (p Passage) Searchable() string {
	return strings.TrimSpace(filepath.Base(p.Path)+" "+p.Heading) + "\n" + p.Text
}

// Document is one state of a file. Its chunks are the rows from Start up to End.
type Document struct {
	Version string `json:"version"`
	Rows
}

// Rows is a range of a segment's rows.
type Rows struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// postings lists the rows that hold a term: for each, as varints, its distance from the last and the count.
type postings struct {
	data        []byte
	last, count int
	rows        uint32
}

// Writer writes a segment. It is not safe for concurrent use.
type Writer struct {
	dir            string
	header         header
	texts, vectors *output
	lengths        []uint32
	documents      []Document
	byTerm, byWord map[string]*postings
}

// Create starts a segment in a new folder. dims is zero for one without vectors.
func Create(dir string, dims int) (*Writer, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	return &Writer{
		dir: dir, header: header{Format: format, Dims: dims},
		texts: create(filepath.Join(dir, "texts")), vectors: create(filepath.Join(dir, "vectors")),
		byTerm: map[string]*postings{}, byWord: map[string]*postings{},
	}, nil
}

// Add writes a document. vectors is nil, or has a unit vector for each chunk.
func (w *Writer) Add(version, path string, chunks []chunk.Chunk, vectors [][]float32) {
	w.documents = append(w.documents, Document{version, Rows{len(w.lengths), len(w.lengths) + len(chunks)}})
	none := make([]float32, w.header.Dims)
	for i, c := range chunks {
		p := Passage{path, c}
		text, _ := json.Marshal(p) // strings and numbers have a JSON form
		w.texts.item(text)
		w.count(p.Searchable())
		if vectors == nil {
			w.vectors.write(bytesOf(none))
		} else {
			w.vectors.write(bytesOf(vectors[i]))
			w.header.Embedded++
		}
	}
}

func (w *Writer) count(text string) {
	var met []*postings
	row, length := len(w.lengths), 0
	words(text, func(word string) {
		p := w.byWord[word]
		if p == nil {
			term := stem(word)
			if p = w.byTerm[term]; p == nil {
				p = &postings{}
				w.byTerm[term] = p
			}
			w.byWord[word] = p
		}
		p.count++
		if p.count == 1 {
			met = append(met, p)
		}
		length++
	})
	for _, p := range met {
		p.data = binary.AppendUvarint(binary.AppendUvarint(p.data, uint64(row-p.last)), uint64(p.count))
		p.last = row
		p.count = 0
		p.rows++
	}
	w.lengths = append(w.lengths, uint32(length))
	w.header.Words += length
}

// Abandon removes what was written.
func (w *Writer) Abandon() {
	_, _ = w.texts.close(), w.vectors.close() // the caller has an error already
	_ = os.RemoveAll(w.dir)
}

// Finish completes the segment, with a graph if it has at least graphFrom vectors. linked is called with how many of them
// are in the graph.
func (w *Writer) Finish(ctx context.Context, graphFrom int, linked func(done, total int)) error {
	terms, lists := create(filepath.Join(w.dir, "terms")), create(filepath.Join(w.dir, "postings"))
	for _, term := range slices.Sorted(maps.Keys(w.byTerm)) {
		terms.item([]byte(term))
		lists.write(binary.LittleEndian.AppendUint32(nil, w.byTerm[term].rows))
		lists.item(w.byTerm[term].data)
	}
	w.byTerm, w.byWord = nil, nil
	err := errors.Join(w.texts.closeList(), w.vectors.close(), terms.closeList(), lists.closeList(),
		w.save("lengths", bytesOf(w.lengths)), w.saveJSON("documents", w.documents))
	if err == nil && hasGraphs && w.header.Embedded >= graphFrom && w.header.Embedded == len(w.lengths) {
		err = w.link(ctx, linked)
	}
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(w.dir)
	w.header.Sizes = map[string]int64{}
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			return err
		}
		w.header.Sizes[entry.Name()] = info.Size()
	}
	return errors.Join(err, w.saveJSON("header", w.header))
}

func (w *Writer) save(name string, data []byte) error {
	file := create(filepath.Join(w.dir, name))
	file.write(data)
	return file.close()
}

func (w *Writer) saveJSON(name string, value any) error {
	data, err := json.Marshal(value)
	return errors.Join(err, w.save(name, data))
}
