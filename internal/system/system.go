// Package system holds the small differences between systems that several packages deal with.
package system

import (
	"path"
	"path/filepath"
)

// IsAbs reports whether a path is absolute on a host or on this computer, where it may start with a drive.
func IsAbs(name string) bool { return path.IsAbs(name) || filepath.IsAbs(name) }
