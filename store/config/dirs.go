package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Dirs names the folders that hold Hearth's own state. Nothing here creates
// them: whoever writes first does, with mode 0700.
type Dirs struct {
	Config string // config.toml
	Data   string // the store, models and the window layout
	Cache  string // data that can be recreated
}

// FindDirs follows HEARTH_HOME, or else the XDG base folders, or their equivalents on Windows.
func FindDirs() (Dirs, error) {
	if home := os.Getenv("HEARTH_HOME"); home != "" {
		abs, err := filepath.Abs(home)
		return DirsUnder(abs), err
	}
	if runtime.GOOS == "windows" {
		return windowsDirs()
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return Dirs{}, fmt.Errorf("cannot find your home folder (%w); set HOME or HEARTH_HOME", err)
	}
	xdg := func(variable, fallback string) string {
		if dir := os.Getenv(variable); filepath.IsAbs(dir) {
			return filepath.Join(dir, "hearth")
		}
		return filepath.Join(home, fallback, "hearth")
	}
	return Dirs{
		Config: xdg("XDG_CONFIG_HOME", ".config"),
		Data:   xdg("XDG_DATA_HOME", ".local/share"),
		Cache:  xdg("XDG_CACHE_HOME", ".cache"),
	}, nil
}

// windowsDirs lets the settings roam with the user's profile, and keeps the rest on this computer.
func windowsDirs() (Dirs, error) {
	roaming, err := os.UserConfigDir()
	local, localErr := os.UserCacheDir()
	if err := cmp.Or(err, localErr); err != nil {
		return Dirs{}, fmt.Errorf("cannot find your profile folder (%w); set HEARTH_HOME", err)
	}
	dirs := DirsUnder(filepath.Join(local, "hearth"))
	dirs.Config = filepath.Join(roaming, "hearth")
	return dirs, nil
}

// DirsUnder keeps everything in one folder, as HEARTH_HOME does.
func DirsUnder(home string) Dirs {
	return Dirs{Config: home, Data: filepath.Join(home, "data"), Cache: filepath.Join(home, "cache")}
}

// File is the path of config.toml.
func (d Dirs) File() string { return filepath.Join(d.Config, "config.toml") }
