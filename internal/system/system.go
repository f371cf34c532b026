// Package system holds the small differences between systems that several packages deal with.
package system

import (
	"os"
	"path"
	"path/filepath"
)

// IsAbs reports whether a path is absolute on a host or on this computer, where it may start with a drive.
func IsAbs(name string) bool { return path.IsAbs(name) || filepath.IsAbs(name) }

// Home is the user's home folder, or "".
func Home() string {
	home, _ := os.UserHomeDir()
	return home
}
