package system

import (
	"os"
	"path/filepath"
	"strings"
)

// Home is the user's home folder, or "".
func Home() string {
	home, _ := os.UserHomeDir()
	return home
}

// ExpandHome replaces a leading ~ with the home folder, in a path of this computer.
func ExpandHome(path string) string {
	home := Home()
	if home == "" || !strings.HasPrefix(filepath.ToSlash(path)+"/", "~/") {
		return path
	}
	return filepath.Join(home, path[1:])
}

// AbbreviateHome is the reverse of ExpandHome.
func AbbreviateHome(path string) string {
	const separator = string(filepath.Separator)
	home := Home()
	if len(home) <= 1 || !strings.HasPrefix(path+separator, home+separator) {
		return path
	}
	return "~" + path[len(home):]
}

// Resolve expands a leading ~, and takes a relative path from dir.
func Resolve(path, dir string) string {
	path = ExpandHome(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// TypedPath is Resolve for a path that was typed or dropped, and so may have quotes around it.
func TypedPath(typed, dir string) string {
	return Resolve(strings.Trim(strings.TrimSpace(typed), `'"`), dir)
}
