//go:build patched

package index

import (
	"context"
	"math/rand"
	"path/filepath"
	"slices"

	"github.com/coder/hnsw"
	"github.com/viterin/vek/vek32"
)

const (
	hasGraphs = true
	// buildBreadth is how many candidates a new node's links are chosen from.
	buildBreadth = 100
	// A graph is searched at the least breadth that finds goodRecall of the samples'
	// ten nearest vectors. If the greatest finds under leastRecall, it is not used.
	goodRecall, leastRecall = 0.995, 0.95
	samples                 = 100
)

var breadths = []int{128, 256, 512, 1024}

type graph = hnsw.Graph[uint32]

func newGraph(breadth int) *graph {
	return &graph{
		M: 16, Ml: 1.0 / 16, EfSearch: breadth, Rng: rand.New(rand.NewSource(1)),
		Distance: func(a, b []float32) float32 { return 1 - vek32.Dot(a, b) },
	}
}

// link builds the graph and stores its links: for each node its level, row, number of links and their rows.
func (w *Writer) link(ctx context.Context, linked func(done, total int)) error {
	s := &Segment{header: w.header, lengths: w.lengths, dead: make([]bool, len(w.lengths))}
	data, err := s.load(filepath.Join(w.dir, "vectors"))
	if err != nil {
		return err
	}
	defer s.Close()
	s.vectors = numbers[float32](data)
	// Files lie in order, and a graph that is built one subject after the other is poorly joined.
	rows, g := rand.New(rand.NewSource(1)).Perm(len(w.lengths)), newGraph(buildBreadth)
	// The samples are held back for the check, since a vector in the graph is an easy query.
	held := rows[len(rows)-min(samples, len(rows)/2):]
	for i, row := range rows {
		if i == len(rows)-len(held) {
			w.header.Breadth = s.check(g, held)
			if w.header.Breadth == 0 {
				return nil
			}
		}
		if i%64 == 0 {
			linked(i, len(rows))
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
		g.Add(hnsw.MakeNode(uint32(row), s.vector(row)))
	}
	out := create(filepath.Join(w.dir, "graph"))
	g.Links(func(level int, row uint32, links []uint32) {
		out.write(bytesOf(append([]uint32{uint32(level), row, uint32(len(links))}, links...)))
	})
	return out.close()
}

// check compares g with exact scans, and returns the breadth to search it at, or zero.
func (s *Segment) check(g *graph, held []int) (breadth int) {
	const k = 10
	for _, row := range held {
		s.dead[row] = true
	}
	exact := make([]best, len(held))
	for i, row := range held {
		exact[i] = Index{s}.byVector(s.vector(row), k)
	}
	defer func() { g.EfSearch = buildBreadth }()
	recall := 0.0
	for _, breadth = range breadths {
		found, wanted := 0, 0
		g.EfSearch = breadth
		for i, row := range held {
			wanted += len(exact[i])
			for _, n := range g.Search(s.vector(row), len(exact[i])) {
				if vek32.Dot(n.Value, s.vector(row)) >= exact[i][len(exact[i])-1].score { // equal chunks tie
					found++
				}
			}
		}
		recall = float64(found) / float64(max(wanted, 1))
		if recall >= goodRecall {
			break
		}
	}
	if recall < leastRecall {
		return 0
	}
	return breadth
}

// near returns at least size live rows near the vector, or nil if the segment must be scanned.
func (s *Segment) near(vector []float32, size int) (rows []int) {
	if s.Breadth == 0 {
		return nil
	}
	if s.graph == nil {
		// One scan takes less than loading the graph, and a command asks only once.
		if !s.scanned {
			s.scanned = true
			return nil
		}
		g := newGraph(s.Breadth)
		g.Restore(func(report func(int, uint32, []uint32)) {
			for rest := s.links; len(rest) > 0; rest = rest[3+rest[2]:] {
				report(min(int(rest[0]), 16), rest[1], rest[3:3+rest[2]])
			}
		}, func(row uint32) []float32 { return s.vector(int(row)) })
		s.graph = g
	}
	for _, n := range s.graph.Search(vector, max(s.Breadth, 2*size)) {
		rows = append(rows, int(n.Key))
	}
	rows = slices.DeleteFunc(rows, func(row int) bool { return s.dead[row] })
	if len(rows) < size {
		return nil // too many of the nearest rows are tombstones
	}
	return rows
}
