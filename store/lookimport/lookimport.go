// Package lookimport reads the colours, the font and the opacity from the configuration of another terminal.
//
// [Find] lists the configurations on this computer, [Read] reads one with its includes and
// themes, and [Look.Changes] turns the result into settings. Nothing in a file is ever run.
package lookimport

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"hearth/internal/colorscheme"
	"hearth/store/config"
)

// Terminal is a program whose configuration can be read.
type Terminal string

// The terminals.
const (
	Alacritty Terminal = "Alacritty"
	Kitty     Terminal = "kitty"
	Ghostty   Terminal = "Ghostty"
)

// Look is the appearance that a configuration sets. Fields that it does not set are zero.
type Look struct {
	Terminal Terminal
	// Variants has one set of colours, or a dark and then a light one that follow the desktop.
	Variants   []colorscheme.Variant
	FontFamily string
	FontSize   float64
	Opacity    *float64
	// Notes say what was left out.
	Notes []string
}

// Read reads a configuration or a theme file, and tells the terminal from its name and content.
func Read(path string) (Look, error) {
	r := &reader{}
	text, err := r.read(path)
	if err != nil {
		return Look{}, err
	}
	r.look.Terminal = recognise(path, text)
	switch r.look.Terminal {
	case Alacritty:
		err = r.alacritty(path, text)
	case Ghostty:
		err = r.ghostty(path, text)
	case Kitty:
		err = r.kitty(path, text)
	}
	look := r.look
	if err == nil && len(look.Variants) == 0 && look.FontFamily == "" && look.FontSize == 0 && look.Opacity == nil {
		problem := path + " sets no colours, font or opacity; give the configuration or a theme of Alacritty, kitty or Ghostty"
		err = errors.New(strings.Join(append([]string{problem}, look.Notes...), ". "))
	}
	return look, err
}

// recognise goes by the extension where that is Alacritty's, and else by the form that most lines have.
func recognise(path, text string) Terminal {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".toml", ".yml", ".yaml":
		return Alacritty
	}
	count := func(pattern string) int {
		return len(regexp.MustCompile(`(?m)^[ \t]*`+pattern).FindAllStringIndex(text, -1))
	}
	switch {
	case count(`\[[\w.]+\]`) > 0, count(`(colors|font|import):`) > 0:
		return Alacritty
	case count(`[\w-]+[ \t]*=`) > count(`\w+[ \t]+[^=\s]`):
		return Ghostty
	}
	return Kitty
}

// Changes returns the settings that give current this look. It leaves out those that already have the right value.
func (l Look) Changes(current config.Config) []config.Change {
	changes := l.schemeChanges(current)
	if l.FontFamily != "" {
		changes = append(changes, config.Change{Key: "font.family", Value: l.FontFamily})
	}
	if size := l.FontSize; size != 0 {
		if runtime.GOOS == "darwin" {
			size *= 72.0 / 96 // there, the other terminals treat a point as one pixel
		}
		changes = append(changes, config.Change{Key: "font.size", Value: formatWithin(size, 4, 72)})
	}
	if l.Opacity != nil {
		changes = append(changes, config.Change{Key: "appearance.opacity", Value: formatWithin(*l.Opacity, 0.3, 1)})
	}

	var needed []config.Change
	for _, change := range changes {
		if current.Get(change.Key) != change.Value {
			needed = append(needed, change)
		}
	}
	return needed
}

func formatWithin(n, least, most float64) string {
	return strconv.FormatFloat(max(least, min(n, most)), 'f', -1, 64)
}

func (l Look) schemeChanges(current config.Config) []config.Change {
	if len(l.Variants) == 0 {
		return nil
	}
	first, last := l.Variants[0], l.Variants[len(l.Variants)-1]
	theme, lightScheme := "dark", ""
	var custom config.CustomScheme
	switch {
	case len(l.Variants) == 2:
		theme, lightScheme = "system", nameOf(last)
		custom.Dark, custom.Light = config.FormatVariant(first), config.FormatVariant(last)
	case first.Background.IsLight():
		theme, custom.Light = "light", config.FormatVariant(first)
	default:
		custom.Dark = config.FormatVariant(first)
	}
	changes := []config.Change{
		{Key: "appearance.theme", Value: theme},
		{Key: "appearance.scheme", Value: nameOf(first)},
		{Key: "appearance.light_scheme", Value: lightScheme},
	}
	if nameOf(first) == config.Custom || lightScheme == config.Custom {
		changes = append(changes,
			config.Change{Key: "custom_scheme.dark", Value: custom.Dark},
			config.Change{Key: "custom_scheme.light", Value: custom.Light},
		)
	}
	return append(changes, current.Colors.Clearing()...)
}

// nameOf returns the name of the built-in variant with the same colours, or else that of the custom scheme.
func nameOf(v colorscheme.Variant) string {
	for _, known := range colorscheme.Variants() {
		if config.FormatVariant(known) == config.FormatVariant(v) {
			return known.Name()
		}
	}
	return config.Custom
}

// Describe returns one line for each change, with the value that it replaces.
func Describe(current config.Config, changes []config.Change) []string {
	lines := make([]string, len(changes))
	for i, change := range changes {
		lines[i] = fmt.Sprintf("%s = %q", change.Key, change.Value)
		if old := current.Get(change.Key); old != "" {
			lines[i] += fmt.Sprintf(" (was %q)", old)
		}
	}
	return lines
}
