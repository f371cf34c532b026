package ledger

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Texts are files and not records, which keeps them out of backups.

// maxTexts bounds the bytes of all texts. Past it, the oldest are deleted early.
const maxTexts = 64 << 20

// ErrTextGone says that an entry's text is no longer kept.
var ErrTextGone = errors.New("the text of that request is no longer kept; the setting privacy.ledger_text_hours says for how long it is")

// Text returns what was sent, masked as it was.
func (l Ledger) Text(e Entry) (string, error) {
	if time.Since(e.Time) >= l.textAge() {
		return "", ErrTextGone
	}
	text, err := os.ReadFile(filepath.Join(l.dir, filepath.Base(e.ID)))
	if errors.Is(err, fs.ErrNotExist) {
		err = ErrTextGone
	}
	return string(text), err
}

func (l Ledger) textAge() time.Duration { return time.Duration(l.keep.LedgerTextHours) * time.Hour }

func (l Ledger) keepText(id, text string) error {
	if l.textAge() == 0 {
		return nil
	}
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(l.dir, id), []byte(text), 0o600)
}

func (l Ledger) pruneTexts(age time.Duration) error {
	files, err := os.ReadDir(l.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	oldest, total := time.Now().Add(-age).UTC().Format(idFormat), int64(0)
	for _, file := range slices.Backward(files) {
		if info, err := file.Info(); err == nil {
			total += info.Size()
		}
		if age == 0 || file.Name() < oldest || total > maxTexts {
			// RemoveAll does not fail if another process has deleted the file.
			err = errors.Join(err, os.RemoveAll(filepath.Join(l.dir, file.Name())))
		}
	}
	return err
}
