package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/cockroachdb/pebble/v2"
	"github.com/google/renameio/v2/maybe"
)

// Pebble treats damage at the end of its log or manifest as a write that a crash cut short, and silently opens an older
// state. To detect that, an owner that has written increments a counter when it closes, first inside the database and
// then in a file beside it. A database that is behind its file has lost writes.
const (
	sealKey  = "\x00seal"
	sealFile = "HEARTH-SEAL"
)

func seal(db *pebble.DB, path string) error {
	count, err := sealCount(db)
	if err != nil {
		return err
	}
	next := []byte(strconv.Itoa(count + 1))
	if err := db.Set([]byte(sealKey), next, pebble.Sync); err != nil {
		return err
	}
	return maybe.WriteFile(filepath.Join(path, sealFile), next, 0o600)
}

func checkSeal(db *pebble.DB, path string) error {
	text, err := os.ReadFile(filepath.Join(path, sealFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	count, err := sealCount(db)
	if want, _ := strconv.Atoi(string(text)); err == nil && count < want {
		return errors.New("its latest writes are missing")
	}
	return err
}

func sealCount(db *pebble.DB) (int, error) {
	value, closer, err := db.Get([]byte(sealKey))
	if errors.Is(err, pebble.ErrNotFound) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer closer.Close()
	return strconv.Atoi(string(value))
}
