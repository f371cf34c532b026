package runner

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"hearth/internal/replace"
)

// ReadFile implements Runner.
func (Local) ReadFile(_ context.Context, path string, limit int64) ([]byte, error) {
	// Opening a pipe or a device could block, or never reach an end.
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s: %w", path, ErrTooLarge)
	}
	return data, err
}

// WriteFile implements Runner.
func (Local) WriteFile(ctx context.Context, path string, data []byte, expected replace.Precondition) error {
	return replace.Named(path, replace.Edit(ctx, replace.Local{}, filepath.ToSlash(path), data, expected))
}

// RemoveFile implements Runner.
func (Local) RemoveFile(ctx context.Context, path string, expected replace.Precondition) error {
	return replace.Named(path, replace.Remove(ctx, replace.Local{}, filepath.ToSlash(path), expected))
}
