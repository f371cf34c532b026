package lookimport

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/shell"

	"hearth/internal/colorscheme"
)

var kittySlots = map[string]slot{"foreground": foreground, "background": background, "cursor": cursor, "selection_background": selection}

// kittyParser collects the colours of a file and of those that it includes.
type kittyParser struct {
	*reader
	colors colors
}

func (r *reader) kitty(path, text string) error {
	main := kittyParser{r, colors{}}
	if err := r.within(path, text, main.parse); err != nil {
		return err
	}
	if len(main.colors) > 0 {
		r.look.Variants = []colorscheme.Variant{main.colors.over(kittyDefaults)}
	}
	if !strings.EqualFold(filepath.Base(path), "kitty.conf") {
		return nil
	}
	return r.kittyAutoThemes(path, main.colors.over(kittyDefaults))
}

// kittyAutoThemes reads the files with which kitty follows the desktop. Each replaces all the usual colours.
func (r *reader) kittyAutoThemes(path string, usual colorscheme.Variant) error {
	pair := []colorscheme.Variant{usual, usual}
	for i, name := range []string{"dark-theme.auto.conf", "light-theme.auto.conf"} {
		file := resolve(path, name)
		if !isFile(file) {
			continue
		}
		auto := kittyParser{r, colors{}}
		if err := r.include(file, auto.parse); err != nil {
			return err
		}
		pair[i] = auto.colors.over(kittyDefaults)
		r.look.Variants = pair
	}
	return nil
}

func (k kittyParser) parse(path, text string) error {
	for _, l := range kittyLines(path, text) {
		var err error
		switch l.key {
		case "include":
			err = k.include(resolve(path, expandKitty(l.value)), k.parse)
		case "globinclude":
			err = k.includeAll(resolve(path, expandKitty(l.value)))
		case "geninclude", "envinclude":
			k.note("%s: line %d: %s is not followed", path, l.number, l.key)
		default:
			err = l.wrap(k.apply(l.key, l.value))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (k kittyParser) apply(key, value string) error {
	if s, ok := kittySlots[key]; ok {
		return k.colors.set(s, value)
	}
	if digits, ok := strings.CutPrefix(key, "color"); ok {
		if n, err := strconv.ParseUint(digits, 10, 8); err == nil && n < 16 {
			return k.colors.set(slot(n), value)
		}
	}
	switch key {
	case "font_family":
		return k.setKittyFont(value)
	case "font_size":
		return k.setFontSize(value)
	case "background_opacity":
		return k.setOpacity(value)
	}
	return nil
}

// setKittyFont reads a plain name, or the newer form: family="Fira Code" style=Retina.
func (k kittyParser) setKittyFont(value string) error {
	if !strings.Contains(value, "=") {
		k.setFont(unquote(value))
		return nil
	}
	words, err := shell.Fields(value, func(string) string { return "" })
	if err != nil {
		return fmt.Errorf("%q cannot be read; write it as family=\"NAME\"", value)
	}
	for _, word := range words {
		if family, ok := strings.CutPrefix(word, "family="); ok {
			k.setFont(family)
			return nil
		}
	}
	k.note("font_family names no family, so the font was left out")
	return nil
}

// includeAll includes the files that match a pattern, in the order of their names. ** stands for any folders.
func (k kittyParser) includeAll(pattern string) error {
	const maxDepth = 5
	patterns := []string{pattern}
	anyFolders, oneFolder := "**"+string(filepath.Separator), "*"+string(filepath.Separator)
	if before, after, deep := strings.Cut(pattern, anyFolders); deep {
		patterns = nil
		for depth := range maxDepth {
			patterns = append(patterns, before+strings.Repeat(oneFolder, depth)+after)
		}
	}
	var files []string
	for _, p := range patterns {
		matches, err := filepath.Glob(p)
		if err != nil {
			return fmt.Errorf("globinclude %s: %w", pattern, err)
		}
		files = append(files, matches...)
	}
	slices.Sort(files)
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return !isFile(file) }) {
		if err := k.include(file, k.parse); err != nil {
			return err
		}
	}
	return nil
}

func expandKitty(value string) string {
	return os.Expand(value, func(name string) string {
		switch {
		case name != "KITTY_OS":
			return os.Getenv(name)
		case runtime.GOOS == "darwin":
			return "macos"
		}
		return runtime.GOOS
	})
}

// kittyLines splits a file into its settings. A line that starts with a backslash continues the one before.
func kittyLines(path, text string) []line {
	var lines []line
	raw := strings.Split(text, "\n")
	for i := 0; i < len(raw); {
		number := i + 1
		parts := []string{raw[i]}
		for i++; i < len(raw); i++ {
			rest, continues := strings.CutPrefix(strings.TrimLeftFunc(raw[i], unicode.IsSpace), `\`)
			if !continues {
				break
			}
			parts = append(parts, rest)
		}
		whole := strings.TrimSpace(strings.Join(parts, ""))
		if end := strings.IndexFunc(whole, unicode.IsSpace); end > 0 && whole[0] != '#' {
			lines = append(lines, line{
				path: path, number: number, key: strings.ToLower(whole[:end]), value: strings.TrimSpace(whole[end:]),
			})
		}
	}
	return lines
}
