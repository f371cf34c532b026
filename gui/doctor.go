package gui

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"

	"hearth/gui/internal/desktop"
	"hearth/gui/internal/raster"
	"hearth/store/config"
)

// CheckDisplay names the display that a window would open on, or says why none can.
func CheckDisplay(config.Config) (string, error) {
	if err := desktop.CheckDisplay(); err != nil {
		return "", displayError(err)
	}
	return cmp.Or(os.Getenv("WAYLAND_DISPLAY"), os.Getenv("DISPLAY"), runtime.GOOS), nil
}

// CheckFonts names the terminal's font, or says that the chosen one is missing.
func CheckFonts(settings config.Config) (string, error) {
	fonts := raster.LoadFonts(settings.Font.Family)
	if fonts.Missing {
		return "", fmt.Errorf("the font %q is not installed, so %s stands in; install it, or change font.family",
			settings.Font.Family, fonts.Family())
	}
	return fonts.Family(), nil
}

// CheckBuild says whether the program was built with our patches to its libraries, and otherwise what it lacks.
func CheckBuild(config.Config) (string, error) {
	if !patched {
		return "", errors.New("built without Hearth's patches; `make build` applies them. This build lacks:\n" +
			"the CPU renderer, dead keys, compose, Insert and keypad keys, the primary selection, large pastes,\n" +
			"dropped files, opacity, the order of fast typing, approval cards without ligatures,\n" +
			"and the search graph for large knowledge stores")
	}
	return "with Hearth's patches to Gio and coder/hnsw", nil
}
