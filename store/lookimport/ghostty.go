package lookimport

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"hearth/internal/colorscheme"
	"hearth/internal/system"
)

var ghosttySlots = map[string]slot{
	"foreground": foreground, "background": background, "cursor-color": cursor, "selection-background": selection,
}

// ghosttyParser collects the settings of a file and of those that it includes.
type ghosttyParser struct {
	*reader
	colors colors
	theme  line     // the last one that names a theme
	queue  []string // the files to include: Ghostty reads them after the whole of the one that names them
}

func (r *reader) ghostty(path, text string) error {
	g := &ghosttyParser{reader: r, colors: colors{}}
	if err := g.parse(path, text); err != nil {
		return err
	}
	seen := map[string]bool{filepath.Clean(path): true}
	for i := 0; i < len(g.queue); i++ { // it grows meanwhile
		if file := g.queue[i]; !seen[file] {
			seen[file] = true
			if err := r.include(file, g.parse); err != nil {
				return err
			}
		}
	}
	// The configuration's own colours override a theme, wherever the theme is named.
	for _, name := range themeNames(g.theme.value) {
		base, found, err := r.ghosttyTheme(path, name)
		if err != nil {
			return err
		}
		if !found {
			return g.theme.wrap(fmt.Errorf("%q is neither installed nor built in; put its file in %s", name, resolve(path, "themes")))
		}
		r.look.Variants = append(r.look.Variants, g.colors.over(base))
	}
	if len(r.look.Variants) == 0 && len(g.colors) > 0 {
		r.look.Variants = []colorscheme.Variant{g.colors.over(ghosttyDefaults)}
	}
	return nil
}

func (g *ghosttyParser) parse(path, text string) error {
	for i, raw := range strings.Split(text, "\n") {
		key, value, ok := strings.Cut(raw, "=")
		if !ok {
			continue
		}
		l := line{path: path, number: i + 1, key: strings.ToLower(strings.TrimSpace(key)), value: strings.TrimSpace(value)}
		if err := g.apply(l); err != nil {
			return l.wrap(err)
		}
	}
	return nil
}

// apply takes one setting. An empty value restores the default.
func (g *ghosttyParser) apply(l line) error {
	value := unquote(l.value)
	if s, ok := ghosttySlots[l.key]; ok {
		return g.colors.set(s, value)
	}
	switch l.key {
	case "palette":
		return g.setPalette(value)
	case "theme":
		g.theme, g.theme.value = l, value
	case "config-file":
		name, optional := strings.CutPrefix(value, "?")
		if file := resolve(l.path, unquote(name)); name != "" && (!optional || isFile(file)) {
			g.queue = append(g.queue, file)
		}
	case "font-family":
		if value == "" || g.look.FontFamily == "" { // further families are fallbacks
			g.setFont(value)
		}
	case "font-size":
		return g.setFontSize(cmp.Or(value, "0"))
	case "background-opacity":
		return g.setOpacity(cmp.Or(value, "1"))
	}
	return nil
}

func (g *ghosttyParser) setPalette(value string) error {
	if value == "" {
		for s := range foreground {
			delete(g.colors, s)
		}
		return nil
	}
	index, color, ok := strings.Cut(value, "=")
	index = strings.TrimSpace(index)
	n, err := strconv.ParseUint(index, 10, 8)
	if err != nil {
		n, err = strconv.ParseUint(index, 0, 8) // 0x, 0o or 0b
	}
	if !ok || err != nil {
		return fmt.Errorf("%q cannot be read; write it as 4=#rrggbb", value)
	}
	if n >= 16 {
		return nil
	}
	return g.colors.set(slot(n), color)
}

// themeNames reads the value of theme: one name, or from "light:A,dark:B" the dark and then the light one.
func themeNames(value string) []string {
	var dark, light string
	for part := range strings.SplitSeq(value, ",") {
		mode, name, _ := strings.Cut(part, ":")
		switch strings.ToLower(strings.TrimSpace(mode)) {
		case "dark":
			dark = unquote(strings.TrimSpace(name))
		case "light":
			light = unquote(strings.TrimSpace(name))
		}
	}
	switch {
	case dark != "" && light != "":
		return []string{dark, light}
	case value == "":
		return nil
	}
	return []string{cmp.Or(dark, light, value)}
}

// ghosttyNames has the built-in variants that Ghostty calls by another name.
var ghosttyNames = map[string]string{
	"ayu": "Ayu Dark", "atom one dark": "One Dark", "builtin tango dark": "Tango Dark", "tokyonight night": "Tokyo Night",
	"builtin solarized dark": "Solarized Dark", "builtin solarized light": "Solarized Light",
	"iterm2 solarized dark": "Solarized Dark", "iterm2 solarized light": "Solarized Light",
	"github dark default": "GitHub Dark", "github light default": "GitHub Light", "everforest dark med": "Everforest Dark",
	"everforest light med": "Everforest Light",
}

// ghosttyTheme reads a theme from Ghostty's folders, or else takes the built-in variant of that name.
func (r *reader) ghosttyTheme(configFile, name string) (v colorscheme.Variant, found bool, err error) {
	for _, dir := range ghosttyThemeDirs(configFile) {
		if file := resolve(filepath.Join(dir, "any"), name); isFile(file) {
			theme := &ghosttyParser{reader: &reader{files: r.files}, colors: colors{}}
			err = theme.include(file, theme.parse)
			return theme.colors.over(ghosttyDefaults), true, err
		}
	}
	v, found = colorscheme.FindVariant(cmp.Or(ghosttyNames[strings.ToLower(name)], name))
	return v, found, nil
}

func ghosttyThemeDirs(configFile string) []string {
	dirs := []string{resolve(configFile, "themes"), filepath.Join(configHome(), "ghostty", "themes")}
	if resources := os.Getenv("GHOSTTY_RESOURCES_DIR"); resources != "" {
		dirs = append(dirs, filepath.Join(resources, "themes"))
	}
	shared := filepath.SplitList(cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share"))
	shared = append(shared, filepath.Join(system.Home(), ".local", "share"), "/snap/ghostty/current/share",
		"/Applications/Ghostty.app/Contents/Resources")
	for _, dir := range shared {
		dirs = append(dirs, filepath.Join(dir, "ghostty", "themes"))
	}
	return dirs
}
