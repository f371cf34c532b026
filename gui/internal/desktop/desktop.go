// Package desktop is Hearth's link to the user's desktop.
//
// [Open] and [OpenFile] hand a link or a file to the user's program for it.
// [WatchAppearance] follows the preference for light or dark.
// [CheckDisplay] explains a missing display, and [EnterSession] fixes the environment after a start from macOS's Finder.
//
// These functions may wait for other programs, so keep them off the frame loop.
package desktop

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

// schemes are the kinds of link that a program's output may make us open.
var schemes = []string{"http", "https", "ftp", "mailto", "file"}

// Scheme returns a link's kind, or an error if it is not one to open.
func Scheme(link string) (string, error) {
	scheme, _, _ := strings.Cut(strings.ToLower(link), ":")
	if !slices.Contains(schemes, scheme) {
		return "", fmt.Errorf("only %s links are opened; copy this one from the context menu", strings.Join(schemes, ", "))
	}
	return scheme, nil
}

// Open hands a link to the user's program for it.
func Open(link string) error {
	if _, err := Scheme(link); err != nil {
		return err
	}
	if err := open(link); err != nil {
		return fmt.Errorf("%s could not open it (%w); copy it from the context menu", opener, err)
	}
	return nil
}

// OpenFile hands a file to the user's program for it.
func OpenFile(path string) error {
	return Open((&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String())
}
