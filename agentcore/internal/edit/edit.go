// Package edit turns the model's edits into changes to whole files, which can be shown and then written.
package edit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"hearth/internal/bom"
	"hearth/internal/replace"
	"hearth/sessions/runner"
)

// MaxFileBytes is the size of the largest file that can be edited.
const MaxFileBytes = 8 << 20

var errTooLarge = fmt.Errorf("the file is larger than %d MiB; change it with a command", MaxFileBytes>>20)

// ErrTwoEncodings refuses text that would put UTF-8 into a file of another encoding.
var ErrTwoEncodings = errors.New("the file is not UTF-8, and the new text holds a character outside ASCII, which would put two " +
	"encodings in one file; use only ASCII, or convert the file first with iconv")

// ErrChanged means that nothing was written, because something else changed the file.
var ErrChanged = errors.New("the file has changed since the preview; read it again")

// Reader is the part of a runner.Runner that a preview needs.
type Reader interface {
	ReadFile(ctx context.Context, path string, limit int64) ([]byte, error)
}

// Change is the new content for one file.
type Change struct {
	Path          string // absolute
	Creates       bool
	Before, After string
}

// Replace makes one more edit in the change. An empty old stands for the whole file.
func (c *Change) Replace(old, with string, guard Guard) error {
	return c.replace(old, with, guard, find)
}

// finder returns the range of content that matches old, and the replacement adapted to that place.
type finder func(content, old, with string) (start, end int, fitted string, err error)

func (c *Change) replace(old, with string, guard Guard, find finder) error {
	if c.Creates && c.After == "" && old != "" {
		return errors.New(`the file does not exist; an empty "old" creates it`)
	}
	after, err := substitute(c.After, old, with, guard, find)
	if err != nil {
		return err
	}
	if len(after) > MaxFileBytes {
		return errTooLarge
	}
	c.After = after
	return nil
}

// Absolute completes the name of a file to edit.
func Absolute(name, dir, home string) (string, error) {
	if strings.ContainsAny(name, "\x00\n") || strings.Contains(name, "***") {
		return "", errors.New("the path holds a line break, a NUL or the mask ***")
	}
	if filepath.VolumeName(dir) != "" { // only a folder of this computer, under Windows, has one
		return onWindows(name, dir, home)
	}
	if rest, ok := strings.CutPrefix(name, "~/"); ok && home != "" {
		return path.Join(home, rest), nil
	}
	if !path.IsAbs(name) {
		name = dir + "/" + name
	}
	// After a symbolic link, .. is not the folder that the text suggests, so it is left to the system.
	if slices.Contains(strings.Split(name, "/"), "..") {
		return name, nil
	}
	return path.Clean(name), nil
}

func onWindows(name, dir, home string) (string, error) {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(name), "~/"); ok && home != "" {
		return filepath.Join(home, rest), nil
	}
	name = filepath.Clean(name)
	switch {
	case filepath.IsAbs(name):
	case filepath.VolumeName(name) != "" || name[0] == filepath.Separator:
		return "", errors.New(`write the path in full, as in C:\folder\file, or from the current folder`)
	default:
		name = filepath.Join(dir, name)
	}
	// The preview reads the file before approval, and reading a network share would send it the user's credentials.
	if volume := filepath.VolumeName(name); len(volume) > len("C:") && !strings.EqualFold(volume, filepath.VolumeName(dir)) {
		return "", errors.New("the path is on another machine, or names a device; change the file with a command")
	}
	return name, nil
}

// Read returns a text file, or says that there is none.
func Read(ctx context.Context, files Reader, name string) (content string, missing bool, err error) {
	data, err := files.ReadFile(ctx, name, MaxFileBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", true, nil
	case errors.Is(err, runner.ErrTooLarge):
		return "", false, errTooLarge
	case err == nil && slices.Contains(data, 0):
		return "", false, errors.New("the file is binary or UTF-16; change it with a command")
	}
	return string(data), false, err
}

// substitute replaces old in content, using the file's own line endings.
func substitute(content, old, with string, guard Guard, find finder) (_ string, err error) {
	if strings.Contains(with, "\x00") {
		return "", errors.New(`"new" holds a NUL, which no text file has`)
	}
	// The model may or may not copy the byte order mark that it saw.
	mark := ""
	if strings.HasPrefix(content, bom.Mark) && old != bom.Mark {
		mark = bom.Mark
		content, old, with = bom.Trim(content), bom.Trim(old), bom.Trim(with)
	}
	start, end := 0, len(content)
	if old != "" {
		if start, end, with, err = find(content, old, with); err != nil {
			return "", err
		}
	}
	if strings.Contains(with, "\ufffd") && !utf8.ValidString(content) {
		return "", errors.New(`"new" holds U+FFFD in place of a character that is not UTF-8, which it would overwrite; edit around it`)
	}
	if !utf8.ValidString(content) && AddsNonASCII(content[start:end], with) {
		return "", ErrTwoEncodings
	}
	if ending := lineEnd(content, start); ending != "" {
		with = strings.ReplaceAll(strings.ReplaceAll(with, "\r\n", "\n"), "\n", ending)
	}
	after := content[:start] + with + content[end:]
	return mark + after, guard.check(content, after, content[start:end], with)
}

// AddsNonASCII reports whether after holds, as UTF-8, a character outside ASCII that before does not.
func AddsNonASCII(before, after string) bool {
	had := map[rune]bool{utf8.RuneError: true} // RuneError stands for a byte that is not UTF-8
	for _, r := range before {
		if r >= utf8.RuneSelf {
			had[r] = true
		}
	}
	return strings.ContainsFunc(after, func(r rune) bool { return r >= utf8.RuneSelf && !had[r] })
}

// lineEnd is how the line at offset ends, or else the one before it; empty if the text has no lines.
func lineEnd(content string, offset int) string {
	i := strings.IndexByte(content[offset:], '\n')
	if i >= 0 {
		i += offset
	} else if i = strings.LastIndexByte(content, '\n'); i < 0 {
		return ""
	}
	if i > 0 && content[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// Verify fails if the file is no longer as it was when the change was prepared.
func (c Change) Verify(ctx context.Context, files Reader) error {
	content, missing, err := Read(ctx, files, c.Path)
	if err == nil && (missing != c.Creates || content != c.Before) {
		return ErrChanged
	}
	return err
}

// Apply writes the file, unless it has changed since the change was prepared.
func (c Change) Apply(ctx context.Context, files runner.Runner) error {
	err := files.WriteFile(ctx, c.Path, []byte(c.After), replace.Expect(c.Before, c.Creates))
	if errors.Is(err, replace.ErrChanged) {
		return ErrChanged
	}
	return err
}
