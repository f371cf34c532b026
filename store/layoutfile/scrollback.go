package layoutfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2/maybe"
)

// MaxScrollback is the size of the largest scrollback file, in bytes.
const MaxScrollback = 2 << 20

const (
	scrollbackFolder = "scrollback"
	scrollbackSuffix = ".txt"
	paneIDLetters    = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
)

// NewPaneID returns a value for [Node.ID].
func NewPaneID() string { return rand.Text() }

// IsPaneID reports whether id is one that [NewPaneID] could return, and so names no other file.
func IsPaneID(id string) bool {
	return id != "" && len(id) <= 64 && strings.Trim(id, paneIDLetters) == ""
}

func (f *File) scrollbackDir() string { return filepath.Join(filepath.Dir(f.path), scrollbackFolder) }

func (f *File) scrollbackPath(id string) (string, error) {
	if !IsPaneID(id) {
		return "", fmt.Errorf("%q is no pane's ID", id)
	}
	return filepath.Join(f.scrollbackDir(), id+scrollbackSuffix), nil
}

// HasScrollback reports whether any pane's scrollback may be stored in a data folder.
func HasScrollback(dataDir string) bool {
	_, err := os.Stat(filepath.Join(dataDir, scrollbackFolder))
	return err == nil
}

// Scrollback returns what a pane showed, and when that was saved. The text is empty if none was.
func (f *File) Scrollback(id string) (text string, saved time.Time, err error) {
	path, err := f.scrollbackPath(id)
	if err != nil {
		return "", saved, err
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", saved, nil
	} else if err != nil {
		return "", saved, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", saved, err
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxScrollback))
	return string(data), info.ModTime(), err
}

// SaveScrollback replaces what is stored for a pane. The caller has masked the text.
func (f *File) SaveScrollback(id, text string) error {
	path, err := f.scrollbackPath(id)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(f.scrollbackDir(), 0o700); err != nil {
		return err
	}
	return maybe.WriteFile(path, []byte(text), 0o600)
}

// PruneScrollback deletes the scrollback of all panes but those to keep.
func (f *File) PruneScrollback(keep map[string]bool) error {
	if len(keep) == 0 {
		return os.RemoveAll(f.scrollbackDir())
	}
	entries, err := os.ReadDir(f.scrollbackDir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if !keep[strings.TrimSuffix(entry.Name(), scrollbackSuffix)] {
			err = errors.Join(err, os.Remove(filepath.Join(f.scrollbackDir(), entry.Name())))
		}
	}
	return err
}
