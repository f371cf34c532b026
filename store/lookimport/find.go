package lookimport

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hearth/internal/system"
)

// Found is the configuration file of a terminal on this computer.
type Found struct {
	Terminal Terminal
	Path     string
}

// Find returns the file that each terminal would read, for those that have one.
func Find() (found []Found) {
	for _, terminal := range []Terminal{Alacritty, Ghostty, Kitty} {
		paths := usualPaths(terminal)
		if i := slices.IndexFunc(paths, hasContent); i >= 0 {
			found = append(found, Found{terminal, paths[i]})
		}
	}
	return found
}

func usualPaths(terminal Terminal) (paths []string) {
	xdg, home := configHome(), system.Home()
	native, _ := os.UserConfigDir() // AppData on Windows, Application Support on a Mac
	switch terminal {
	case Alacritty:
		for _, name := range []string{"alacritty.toml", "alacritty.yml"} {
			paths = append(paths, filepath.Join(xdg, "alacritty", name), filepath.Join(xdg, name),
				filepath.Join(home, ".config", "alacritty", name), filepath.Join(home, "."+name), filepath.Join(native, "alacritty", name))
		}
	case Ghostty:
		for _, dir := range []string{filepath.Join(native, "com.mitchellh.ghostty"), filepath.Join(xdg, "ghostty")} {
			paths = append(paths, filepath.Join(dir, "config.ghostty"), filepath.Join(dir, "config"))
		}
	case Kitty:
		if dir := os.Getenv("KITTY_CONFIG_DIRECTORY"); dir != "" {
			paths = append(paths, filepath.Join(dir, "kitty.conf"))
		}
		paths = append(paths, filepath.Join(xdg, "kitty", "kitty.conf"),
			filepath.Join(home, "Library", "Preferences", "kitty", "kitty.conf"))
	}
	return paths
}

// hasContent reports whether a file has a line that is not a comment. Ghostty writes a file of only comments at its
// first start.
func hasContent(path string) bool {
	text, _ := new(reader).read(path)
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			return true
		}
	}
	return false
}

func configHome() string {
	if dir := os.Getenv("XDG_CONFIG_HOME"); filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(system.Home(), ".config")
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
