// Package lockfile detects whether the process that owns some work is still alive, by a file lock that it holds.
package lockfile

import (
	"errors"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
)

// Held reports whether any process has the file locked. If that cannot be determined, it reports true.
func Held(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && !errors.Is(err, fs.ErrNotExist)
}
