package app

import (
	"fmt"
	"image"
	"os"
	"slices"

	"hearth/internal/system"
	"hearth/store/layoutfile"
)

// Plan says what a window opens with.
type Plan struct {
	// Layout gives the size and the tabs. Without a size, the window gets the usual one.
	Layout layoutfile.Window
	// Grid, unless it is zero, is the size of the first pane in cells, and replaces the size of Layout.
	Grid image.Point
	// Program or Host, if set, is run in an extra pane. That pane's exit status becomes the app's.
	Program []string
	Host    string
	// Env, unless it is nil, is the environment of the window's shells, in place of the process's own.
	Env []string
}

// ShellTab is a tab with one shell in a folder.
func ShellTab(dir string) layoutfile.Tab { return layoutfile.Tab{Panes: layoutfile.Node{Dir: dir}} }

func (a *App) openFirstWindows(options Options) {
	if len(options.Program) > 0 || options.Host != "" {
		a.Open(Plan{Grid: options.Grid, Program: options.Program, Host: options.Host})
		return
	}
	saved, err := a.layout.claim()
	here, _ := os.Getwd()
	home := system.Home()
	windows := firstWindows(saved.Windows, here, home)
	for i, w := range windows {
		plan := Plan{Layout: w}
		if i == len(windows)-1 {
			plan.Grid = options.Grid
		}
		a.Open(plan)
	}
	if err != nil {
		a.Report(fmt.Errorf("the last layout was not restored: %w", err))
	}
}

// firstWindows returns the windows to start with; the last one is in front. They are the saved windows.
// If Hearth was started in a folder other than home or /, one pane is in that folder.
func firstWindows(saved []layoutfile.Window, here, home string) []layoutfile.Window {
	windows := slices.DeleteFunc(slices.Clone(saved), func(w layoutfile.Window) bool { return len(w.Tabs) == 0 })
	particular := here != "" && here != home && here != "/"
	if len(windows) == 0 || particular && len(windows) == 1 && isPlainShellElsewhere(windows[0], here) {
		var only layoutfile.Window
		if len(saved) > 0 {
			only = saved[len(saved)-1] // keep its size
		}
		only.Tabs, only.Current = []layoutfile.Tab{ShellTab(here)}, 0
		return []layoutfile.Window{only}
	}
	if !particular {
		return windows
	}
	for i := range slices.Backward(windows) {
		if found := windows[i]; activatePaneIn(&found, here) {
			return append(slices.Delete(windows, i, i+1), found)
		}
	}
	front := &windows[len(windows)-1]
	front.Current = len(front.Tabs)
	front.Tabs = append(front.Tabs, ShellTab(here))
	return windows
}

// isPlainShellElsewhere reports whether a window is just one unnamed local shell in a folder other than dir.
// Such a layout is not worth restoring.
func isPlainShellElsewhere(w layoutfile.Window, dir string) bool {
	if len(w.Tabs) != 1 || w.Tabs[0].Name != "" {
		return false
	}
	only := w.Tabs[0].Panes
	return only.First == nil && only.Host == "" && only.Dir != dir
}

// activatePaneIn gives the focus to a local pane in dir, and reports whether the window has one.
func activatePaneIn(w *layoutfile.Window, dir string) bool {
	isThere := func(pane *layoutfile.Node) bool { return pane.Host == "" && pane.Dir == dir }
	for _, pane := range w.Tabs[w.Current].Panes.Panes() {
		if pane.Active && isThere(pane) {
			return true
		}
	}
	for i := range w.Tabs {
		panes := w.Tabs[i].Panes.Panes()
		found := slices.IndexFunc(panes, isThere)
		if found < 0 {
			continue
		}
		w.Current = i
		for j, pane := range panes {
			pane.Active = j == found
		}
		return true
	}
	return false
}
