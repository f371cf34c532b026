// Package gui is Hearth's windows. Gio is used here and in the packages below, and nowhere else.
//
// [Run] is the only entry point. The packages under internal come in four groups:
//
//   - The frame. app holds what all windows share, window turns Gio's events into frames, workspace is
//     the tabs and splits as plain data, and pane is one terminal with its agent panel.
//   - The features. controller has one controller for each, which adds actions to a window. The palette,
//     the menus and the shortcuts all come from that one list, in package action.
//   - The screens, one package each, such as agentpanel, chatview, filepanel, sidebar and settings.
//   - The parts. widget and theme are the controls and colours, termview and raster draw the grid, and
//     markdown draws answers.
//
// A frame never waits. Work that uses the disk, the network or a model starts through package future,
// and its result arrives in a later frame. Windows lay out their frames in turn, under the app's one lock.
package gui

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os/exec"

	"hearth/gui/internal/app"
	"hearth/gui/internal/controller"
	"hearth/gui/internal/desktop"
	"hearth/store/config"
)

// Options holds the command line's options for the window.
type Options struct {
	Dirs       config.Dirs
	Source     config.Source
	Settings   config.Loaded
	Cols, Rows int      // zero for the usual size
	Program    []string // empty for the user's shell
	Host       string   // a host to open in place of the shell
	SSHConfig  string   // replaces the usual ssh config
}

// Run shows the windows until they have closed or ctx ends, and returns the exit
// status of Options.Program.
func Run(ctx context.Context, o Options) (int, error) {
	if err := desktop.CheckDisplay(); err != nil {
		return 0, displayError(err)
	}
	prepareDesktop()
	if len(o.Program) > 0 {
		if _, err := exec.LookPath(o.Program[0]); err != nil {
			return 0, fmt.Errorf("cannot run %s: %w; check the name after -e", o.Program[0], errors.Unwrap(err))
		}
	}
	result := app.Run(ctx, app.Options{
		Dirs: o.Dirs, Source: o.Source, Settings: o.Settings, Grid: image.Pt(o.Cols, o.Rows),
		Program: o.Program, Host: o.Host, SSHConfig: o.SSHConfig,
	}, controller.NewWindow)
	if errors.As(result.Err, &app.DisplayError{}) {
		return 0, fmt.Errorf("%w. If the graphics driver is at fault, HEARTH_RENDERER=cpu does without it on Linux",
			displayError(result.Err))
	}
	return result.Status, result.Err
}

func displayError(cause error) error {
	return fmt.Errorf("cannot show a window on this display: %w. Start Hearth in a desktop session, or use `hearth agent` "+
		"and `hearth ask`, which need no display", cause)
}
