package index

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"sort"

	"github.com/viterin/vek/vek32"
)

const (
	// k1 and b are BM25's usual constants.
	k1, b = 1.2, 0.75
	// pool is the least number of rows that each kind of search proposes as candidates.
	pool = 50
	// wordShare is the weight of keywords against that of meaning, where the best passage has all of them.
	wordShare = 0.5
)

// Index is segments that are searched as one.
type Index []*Segment

// Query has words, a unit vector, or both.
type Query struct {
	Text   string
	Vector []float32
	Top    int
}

// Hit is a passage that was found.
type Hit struct {
	Passage
	// Score is from 0 to 1, and compares the hits of one search.
	Score float64
	// Covered is the share of the query's words that the passage has, rare ones counting more.
	Covered float64
	// Cosine is the similarity of the vectors.
	Cosine float64
}

type place struct{ segment, row int }

type scored struct {
	place
	score float32
}

// best keeps the highest scores, in descending order. Its capacity is their number.
type best []scored

func (top *best) offer(at place, score float32) {
	list := *top
	if len(list) == cap(list) {
		if score <= list[len(list)-1].score {
			return
		}
		list = list[:len(list)-1]
	}
	*top = slices.Insert(list, sort.Search(len(list), func(i int) bool { return list[i].score < score }), scored{at, score})
}

type match struct{ score, covered float32 }

// Search returns the best hits first. Each kind of search proposes candidate rows, and all of those are then scored by both.
func (x Index) Search(q Query) (hits []Hit, err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { // a corrupt file causes an out-of-bounds panic
		if cause := recover(); cause != nil {
			if _, ok := cause.(runtime.Error); !ok {
				panic(cause)
			}
			hits, err = nil, ErrDamaged
		}
	}()
	size := max(pool, q.Top)
	matches, byWords := x.byWords(QueryTerms(q.Text), size)
	byVector := x.byVector(q.Vector, size)
	share := float32(1) // of the vectors
	if len(byVector) == 0 {
		share = 0
	} else if len(byWords) > 0 { // a paraphrased question matches a few words by chance, which must not outweigh its meaning
		share -= wordShare * min(1, matches[byWords[0].segment][byWords[0].row].covered)
	}
	fused, seen := make(best, 0, q.Top), map[place]bool{}
	for _, c := range slices.Concat(byWords, byVector) {
		if seen[c.place] {
			continue
		}
		seen[c.place] = true
		var score float32
		if len(byWords) > 0 {
			score = (1 - share) * matches[c.segment][c.row].score / byWords[0].score
		}
		if len(byVector) > 0 {
			// Models differ in the cosine of unrelated texts, so the last candidate counts as zero.
			high, low := byVector[0].score, byVector[len(byVector)-1].score
			if len(byVector) < size || high == low {
				low = 0
			}
			score += share * max(0, x.cosine(c.place, q.Vector)-low) / (high - low)
		}
		fused.offer(c.place, score)
	}
	for _, c := range fused {
		hit := Hit{Score: float64(c.score), Cosine: float64(x.cosine(c.place, q.Vector))}
		if len(byWords) > 0 {
			hit.Covered = float64(min(1, matches[c.segment][c.row].covered))
		}
		if json.Unmarshal(x[c.segment].texts.at(c.row), &hit.Passage) != nil {
			return nil, ErrDamaged
		}
		hits = append(hits, hit)
	}
	return hits, nil
}

func (x Index) cosine(at place, vector []float32) float32 {
	if s := x[at.segment]; len(vector) > 0 && s.Dims == len(vector) {
		return vek32.Dot(s.vector(at.row), vector)
	}
	return 0
}

// find returns the number of rows that have the term, and their postings.
func (s *Segment) find(term string) (rows int, postings []byte) {
	i, found := sort.Find(s.terms.len(), func(i int) int { return cmp.Compare(term, string(s.terms.at(i))) })
	if !found {
		return 0, nil
	}
	data := s.postings.at(i)
	return int(binary.LittleEndian.Uint32(data)), data[4:]
}

func (x Index) byWords(terms []string, size int) ([][]match, best) {
	if len(terms) == 0 {
		return nil, nil
	}
	matches := make([][]match, len(x))
	rows, length := 0, 0
	for i, s := range x {
		matches[i] = make([]match, len(s.lengths))
		rows, length = rows+len(s.lengths), length+s.Words
	}
	weights, whole := make([]float32, len(terms)), float32(0)
	for t, term := range terms {
		having := 0
		for _, s := range x {
			n, _ := s.find(term)
			having += n
		}
		having = max(having, 1)
		weights[t] = float32(math.Log(1 + (float64(rows-having)+0.5)/(float64(having)+0.5)))
		whole += weights[t]
	}
	// No passage has all the words of a long question, so a dozen count as all.
	whole *= min(1, 12/float32(len(terms)))
	perWord := k1 * b * float32(rows) / float32(max(length, 1))
	top := make(best, 0, size)
	for i, s := range x {
		for t, term := range terms {
			_, postings := s.find(term)
			s.score(postings, weights[t], weights[t]/whole, perWord, matches[i])
		}
		for row, m := range matches[i] {
			if m.score > 0 && !s.dead[row] {
				top.offer(place{i, row}, m.score)
			}
		}
	}
	return matches, top
}

func (s *Segment) score(postings []byte, weight, share, perWord float32, matches []match) {
	for row := 0; len(postings) > 0; {
		step, n := binary.Uvarint(postings)
		count, m := binary.Uvarint(postings[n:])
		postings, row = postings[max(1, n+m):], row+int(step)
		matches[row].score += weight * float32(count) * (k1 + 1) / (float32(count) + k1*(1-b) + perWord*float32(s.lengths[row]))
		matches[row].covered += share
	}
}

func (x Index) byVector(vector []float32, size int) best {
	top := make(best, 0, size)
	for i, s := range x {
		offer := func(row int) {
			if cosine := vek32.Dot(s.vector(row), vector); cosine > 0 && !s.dead[row] {
				top.offer(place{i, row}, cosine)
			}
		}
		if len(vector) == 0 || s.Dims != len(vector) || s.Embedded == 0 {
			continue
		}
		if near := s.near(vector, size); near != nil {
			for _, row := range near {
				offer(row)
			}
			continue
		}
		for row := range s.lengths {
			offer(row)
		}
	}
	return top
}
