package controller

import (
	"image"
	"testing"

	"hearth/gui/internal/action"
	"hearth/gui/internal/app"
	"hearth/gui/internal/window"
	"hearth/store/config"
)

// allActions are those of a window that is never shown.
func allActions(t *testing.T) []*action.Action {
	options := app.Options{Dirs: config.DirsUnder(t.TempDir()), Settings: config.Loaded{Config: config.Default()}}
	a := app.New(t.Context(), options, nil)
	t.Cleanup(func() { a.Core.Close() })
	// With a given grid, the sidebar reads no hosts.
	w := window.New(a, app.Plan{Grid: image.Pt(80, 24)})
	attach(w)
	return w.Actions().All()
}
