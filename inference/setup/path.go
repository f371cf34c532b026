package setup

import (
	"os"
	"path/filepath"
	"strings"
)

// TypedPath reads a typed or dropped path as a shell in dir would: without its
// quotes, and with ~ for the home folder.
func TypedPath(typed, dir string) string {
	path := strings.Trim(strings.TrimSpace(typed), `'"`)
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			path, dir = rest, home
		}
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
