package knowledge

import (
	"context"
	"errors"
	"fmt"

	"hearth/inference/profile"
	"hearth/knowledge/internal/chunk"
	"hearth/knowledge/internal/source"
)

// Preview lists the files that adding some paths would read. A file may still be skipped once it is read whole.
type Preview struct {
	Files   []string
	Bytes   int64
	Skipped []Skip
	// Embedder is the profile that would make the vectors, or empty for keywords only.
	Embedder string
	// Leaves says what that sends off this computer, if anything.
	Leaves string
}

// IsDocument reports whether a file is one to open in a program for its format, such as a PDF, and not as text.
func IsDocument(path string) bool { return chunk.IsDocument(path) }

// Preview stores and sends nothing.
func (l *Library) Preview(ctx context.Context, paths []string) (p Preview, _ error) {
	paths, err := existing(paths)
	if err != nil {
		return p, err
	}
	found, err := source.Walk(ctx, paths, l.records.Dir())
	if err != nil {
		return p, err
	}
	for _, f := range found.Files {
		if f.Skipped == "" {
			if err := chunk.Sniff(f.Path); err != nil {
				f.Skipped = source.Reason(err)
			}
		}
		switch {
		case ctx.Err() != nil:
			return p, ctx.Err()
		case f.Skipped != "":
			p.Skipped = append(p.Skipped, Skip{f.Path, f.Skipped})
		default:
			p.Files, p.Bytes = append(p.Files, f.Path), p.Bytes+f.Size
		}
	}
	embedder, err := l.embedder()
	if errors.Is(err, profile.ErrNoEmbedder) {
		return p, nil
	}
	p.Embedder = embedder.Name
	if embedder.Masked() {
		p.Leaves = fmt.Sprintf("The embedding profile %s may not be on this computer. It gets the whole text of these files, "+
			"now and whenever they change, and each search; recognised secrets are masked.", embedder.Name)
	}
	return p, err
}
