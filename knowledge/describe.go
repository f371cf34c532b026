package knowledge

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

func count(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

// Method says how the store is searched.
func (s Store) Method() string {
	switch s.Embedded {
	case 0:
		return "keywords only"
	case s.Chunks:
		return "keywords and " + s.Embedder
	}
	return fmt.Sprintf("keywords and %s (%d%% embedded)", s.Embedder, 100*s.Embedded/s.Chunks)
}

// Size says how much the store holds.
func (s Store) Size() string { return count(s.Files, "file") + " in " + count(s.Chunks, "chunk") }

// Changes says what the sync did.
func (r Result) Changes() string {
	return fmt.Sprintf("%s: %d added, %d changed, %d removed", r.Name, r.Added, r.Changed, r.Removed)
}

func (r Result) String() string { return r.Changes() + "; " + r.Size() + "; " + r.Method() }

func (p Preview) String() string {
	search := "No embedding model is set, so search goes by keywords only."
	if p.Embedder != "" {
		search = "The profile " + p.Embedder + " makes the vectors."
	}
	size := humanize.Bytes(uint64(p.Bytes))
	return fmt.Sprintf("%s to read (%s), %d skipped. %s", count(len(p.Files), "file"), size, len(p.Skipped), search)
}
