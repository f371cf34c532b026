package lookimport

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"hearth/internal/bom"
	"hearth/internal/system"
	"hearth/internal/text"
)

// The limits of one import.
const (
	maxFileSize = 1 << 20
	maxFiles    = 100
)

// reader is one import under way.
type reader struct {
	look    Look
	files   int
	reading []string // the files that lead to the present one
}

func (r *reader) note(format string, args ...any) {
	r.look.Notes = append(r.look.Notes, text.Line(fmt.Sprintf(format, args...)))
}

// read returns the text of a file.
func (r *reader) read(path string) (string, error) {
	r.files++
	if r.files > maxFiles {
		return "", fmt.Errorf("the configuration includes more than %d files; import its theme file alone", maxFiles)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a file; give the configuration file itself", path)
	case info.Size() > maxFileSize:
		return "", fmt.Errorf("%s is over %d MiB; is it really a terminal's configuration?", path, maxFileSize>>20)
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	decoded, err := bom.Decode(raw)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded)), err
}

// include hands the text of an included file to parse. Like the terminals themselves, it skips a file that is missing
// or that includes itself.
func (r *reader) include(path string, parse func(path, text string) error) error {
	for _, outer := range r.reading {
		if outer == path {
			r.note("%s includes itself, and was read once", path)
			return nil
		}
	}
	text, err := r.read(path)
	if errors.Is(err, fs.ErrNotExist) {
		r.note("%s is included but missing, so it was left out", path)
		return nil
	} else if err != nil {
		return err
	}
	return r.within(path, text, parse)
}

// within parses a file, and meanwhile counts it as being read.
func (r *reader) within(path, text string, parse func(path, text string) error) error {
	r.reading = append(r.reading, filepath.Clean(path))
	defer func() { r.reading = r.reading[:len(r.reading)-1] }()
	return parse(path, text)
}

// resolve returns the path of a file that another one names.
func resolve(from, name string) string {
	return filepath.Clean(system.Resolve(name, filepath.Dir(from)))
}

// setFont takes a family's name. The names that stand for a terminal's default font leave Hearth's own.
func (r *reader) setFont(family string) {
	family = strings.Join(strings.Fields(text.Line(family)), " ")
	if strings.EqualFold(family, "monospace") || strings.EqualFold(family, "auto") {
		family = ""
	}
	r.look.FontFamily = strings.TrimSuffix(family, " Regular")
}

func (r *reader) setFontSize(value string) (err error) {
	r.look.FontSize, err = parseNumber(value)
	return err
}

func (r *reader) setOpacity(value string) error {
	opacity, err := parseNumber(value)
	r.look.Opacity = &opacity
	return err
}

func parseNumber(value string) (float64, error) {
	n, err := strconv.ParseFloat(withoutComment(value), 64)
	if err != nil || math.IsNaN(n) || n < 0 {
		return 0, fmt.Errorf("%q is not a number, such as 12 or 0.9", value)
	}
	return n, nil
}

// withoutComment drops a comment after a colour or a number.
func withoutComment(value string) string {
	value = strings.Join(strings.Fields(value), " ")
	value, _, _ = strings.Cut(value, " #")
	return unquote(value)
}

func unquote(value string) string {
	if n := len(value); n >= 2 && value[0] == value[n-1] && (value[0] == '"' || value[0] == '\'') {
		return value[1 : n-1]
	}
	return value
}

// line is a setting of a file that has one on each line.
type line struct {
	path       string
	number     int
	key, value string
}

func (l line) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: line %d: %s: %w", l.path, l.number, text.Line(l.key), err)
}
