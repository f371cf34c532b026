package window

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"slices"

	"gioui.org/app"
	"gioui.org/layout"

	"hearth/gui/internal/clip"
	"hearth/store/config"
	"hearth/vt"
)

func (w *Window) allActions() []action {
	return slices.Concat(w.tabActions(), w.paneActions(), w.textActions(), w.sideActions(), w.startActions(), w.agentActions(), w.chatActions(), w.snippetActions(), w.journalActions(), w.fleetActions(), w.managerActions(), w.windowActions(), w.directedActions())
}

// plain adapts an action that needs no frame.
func plain(do func()) func(layout.Context) { return func(layout.Context) { do() } }

// needs returns a condition on the active pane, with the reason for when it fails.
func (w *Window) needs(reason string, holds func(*pane) bool) func() string {
	return func() string {
		switch p := w.activePane(); {
		case p == nil:
			return "Go to a terminal first"
		case holds != nil && !holds(p):
			return reason
		}
		return ""
	}
}

func (w *Window) needsSplit() func() string {
	return w.needs("Split the pane first", func(p *pane) bool { return p.tab.isSplit() })
}

func (w *Window) needsTabs(n int) func() string {
	return func() string {
		if len(w.tabs) < n {
			return "Open more tabs first"
		}
		return ""
	}
}

// onTerminal adapts an action on the active pane's terminal.
func (w *Window) onTerminal(do func(*vt.Terminal)) func(layout.Context) {
	return func(layout.Context) { w.activePane().with(do) }
}

func (w *Window) tabActions() []action {
	others := w.needsTabs(2)
	move := func(step int) func(layout.Context) {
		return plain(func() { w.moveTab(w.current, slices.Index(w.tabs, w.current)+step) })
	}
	return []action{
		{"new_tab", "New tab", "ctrl+shift+t", nil, plain(func() { w.addTab(newTab(w.newPane(start{beside: w.localPane()}))) })},
		{"duplicate_tab", "New tab on the same host", "ctrl+alt+shift+t", w.needs("", nil), plain(func() { w.addTab(newTab(w.newPane(start{beside: w.activePane()}))) })},
		{"next_tab", "Next tab", "ctrl+tab ctrl+pagedown", others, plain(func() { w.stepTab(1) })},
		{"previous_tab", "Previous tab", "ctrl+shift+tab ctrl+pageup", others, plain(func() { w.stepTab(-1) })},
		{"move_tab_left", "Move tab left", "ctrl+shift+pageup", others, move(-1)},
		{"move_tab_right", "Move tab right", "ctrl+shift+pagedown", others, move(1)},
		{"rename_tab", "Rename tab…", "ctrl+shift+r", nil, plain(func() { w.renameTab(w.current) })},
		{"close_tab", "Close tab", "", nil, plain(func() { w.requestCloseTabs("tab", w.current) })},
		{"close_other_tabs", "Close other tabs", "", others, plain(func() { w.requestCloseOthers(w.current) })},
		{"close_tabs_right", "Close tabs to the right", "", w.needsTabsToTheRight, plain(func() { w.requestCloseTabs("tabs to the right", w.tabsToTheRight()...) })},
	}
}

func (w *Window) paneActions() []action {
	const leastCols, leastRows = 20, 6
	wide := w.needs("The pane is too narrow", func(p *pane) bool { return p.view.Grid().X >= leastCols || p.view.Grid().X == 0 })
	tall := w.needs("The pane is too low", func(p *pane) bool { return p.view.Grid().Y >= leastRows || p.view.Grid().Y == 0 })
	return []action{
		{"split_right", "Split right", "ctrl+shift+d", wide, plain(func() { w.splitPane(layout.Horizontal) })},
		{"split_down", "Split down", "ctrl+shift+e", tall, plain(func() { w.splitPane(layout.Vertical) })},
		{"zoom_pane", "Zoom pane", "ctrl+shift+z", w.needsSplit(), plain(w.toggleZoom)},
		{"equalize_panes", "Make panes equal", "", w.needsSplit(), plain(func() { w.current.root.Equalize() })},
		{"broadcast", "Broadcast input to this tab's panes", "ctrl+shift+b", w.needsSplit(), plain(func() { w.current.toggleBroadcast() })},
		{"close_pane", "Close pane", "ctrl+shift+w", nil, plain(func() {
			if p := w.activePane(); p != nil {
				w.requestClosePane(p)
			} else {
				w.requestCloseTabs("tab", w.current)
			}
		})},
	}
}

// directedActions are those that come in sets.
func (w *Window) directedActions() []action {
	var actions []action
	for _, d := range []struct {
		name, letter string
		direction    image.Point
	}{{"left", "h", image.Pt(-1, 0)}, {"down", "j", image.Pt(0, 1)}, {"up", "k", image.Pt(0, -1)}, {"right", "l", image.Pt(1, 0)}} {
		actions = append(actions,
			action{"focus_" + d.name, "Go to pane " + d.name, config.Shortcuts("alt+shift+" + d.name), w.needsSplit(),
				plain(func() { w.toward(d.direction, func(t *tab, other *pane) { t.active = other }) })},
			action{"move_pane_" + d.name, "Move pane " + d.name, config.Shortcuts("ctrl+shift+" + d.letter), w.needsSplit(),
				plain(func() { w.toward(d.direction, func(t *tab, other *pane) { t.root.Swap(t.active, other) }) })},
			action{"resize_" + d.name, "Move divider " + d.name, config.Shortcuts("ctrl+alt+shift+" + d.letter), w.needsSplit(),
				plain(func() { w.current.root.Push(w.current.active, d.direction) })},
		)
	}
	for n := 1; n <= 9; n++ {
		actions = append(actions, action{fmt.Sprint("tab_", n), fmt.Sprint("Go to tab ", n), config.Shortcuts(fmt.Sprint("ctrl+alt+", n)), w.needsTabs(n),
			plain(func() { w.selectTab(w.tabs[n-1]) })})
	}
	return actions
}

func (w *Window) textActions() []action {
	terminal := w.needs("", nil)
	scrolls := w.needs("This program has the whole screen", func(p *pane) bool { return !p.onAlternateScreen() })
	selected := w.needs("Select some text first", func(p *pane) (selected bool) {
		p.with(func(term *vt.Terminal) { selected = !term.Selection().Empty() })
		return selected
	})
	page := func(step int) func(layout.Context) {
		return w.onTerminal(func(term *vt.Terminal) {
			_, rows := term.Size()
			term.ScrollBy(step * max(1, rows-1))
		})
	}
	return []action{
		{"copy", "Copy", "ctrl+shift+c ctrl+insert", selected, func(gtx layout.Context) { w.activePane().view.Copy(gtx, clip.Clipboard) }},
		{"paste", "Paste", "ctrl+shift+v", terminal, func(gtx layout.Context) { w.activePane().view.RequestPaste(gtx, clip.Clipboard) }},
		{"paste_selection", "Paste the primary selection", "shift+insert", terminal, func(gtx layout.Context) { w.activePane().view.RequestPaste(gtx, clip.Primary) }},
		{"select_all", "Select all", "ctrl+shift+a", terminal, w.onTerminal((*vt.Terminal).SelectAll)},
		{"copy_last_output", "Copy last output", "ctrl+shift+o", scrolls, w.copyLastOutput},
		{"find", "Find…", "ctrl+shift+f", terminal, func(gtx layout.Context) {
			w.refocus = false
			w.activePane().search.Open(gtx)
		}},
		{"previous_prompt", "Scroll to previous prompt", "ctrl+shift+up", scrolls, w.onTerminal(func(term *vt.Terminal) { term.ScrollToPrompt(-1) })},
		{"next_prompt", "Scroll to next prompt", "ctrl+shift+down", scrolls, w.onTerminal(func(term *vt.Terminal) { term.ScrollToPrompt(1) })},
		{"page_up", "Scroll a page up", "shift+pageup", scrolls, page(-1)},
		{"page_down", "Scroll a page down", "shift+pagedown", scrolls, page(1)},
		{"scroll_to_top", "Scroll to the top", "shift+home", scrolls, w.onTerminal(func(term *vt.Terminal) { term.ScrollTo(0) })},
		{"scroll_to_bottom", "Scroll to the bottom", "shift+end", scrolls, w.onTerminal((*vt.Terminal).ScrollToBottom)},
		{"clear_scrollback", "Clear scrollback", "ctrl+shift+x", scrolls, w.onTerminal((*vt.Terminal).ClearScrollback)},
		{"reset_terminal", "Reset the terminal", "", terminal, w.onTerminal((*vt.Terminal).Reset)},
	}
}

func (w *Window) copyLastOutput(gtx layout.Context) {
	var output string
	w.activePane().with(func(term *vt.Terminal) { output = term.LastOutput() })
	if output == "" {
		w.ui.Toast("No output to copy. This needs a command run in bash, zsh, fish or PowerShell.")
		return
	}
	clip.Write(gtx, clip.Clipboard, output)
	w.ui.Toast("Copied the last command's output.")
}

func (w *Window) windowActions() []action {
	return []action{
		{"font_larger", "Larger font", "ctrl+plus ctrl+=", nil, plain(func() { w.zoomFont(1) })},
		{"font_smaller", "Smaller font", "ctrl+minus", nil, plain(func() { w.zoomFont(-1) })},
		{"font_reset", "Usual font size", "ctrl+0", nil, plain(func() { w.fonts.zoom = 0 })},
		{"toggle_theme", "Switch between dark and light", "", nil, plain(func() {
			w.saveSetting("appearance.theme", map[string]string{"dark": "light", "light": "dark"}[w.config.Appearance.Theme])
		})},
		{"fullscreen", "Full screen", "f11", nil, plain(func() {
			if w.fullscreen {
				w.native.Option(app.Windowed.Option())
			} else {
				w.native.Option(app.Fullscreen.Option())
			}
		})},
		{"palette", "Commands…", "ctrl+shift+p", nil, plain(w.openPalette)},
		w.manualAction(),
		{"settings", "Settings", "ctrl+,", nil, plain(w.openSettings)},
		{"edit_config", "Edit config.toml", "", nil, plain(w.openSettingsFile)},
		{"new_window", "New window", "ctrl+shift+n", nil, plain(w.newWindow)},
		{"quit", "Close window", "ctrl+shift+q", nil, plain(func() { w.closeIfAgreed("window", w.panes(), w.close) })},
	}
}

// newWindow starts another Hearth, so that each window stands or falls alone.
func (w *Window) newWindow() {
	p := w.localPane()
	w.background(func() error {
		self, err := os.Executable()
		cmd := exec.Command(self)
		if p != nil {
			cmd.Dir = p.session.Directory()
		}
		if err == nil {
			err = cmd.Start()
		}
		if err != nil {
			return fmt.Errorf("cannot open another window: %w", err)
		}
		_ = cmd.Wait() // it reports its own errors
		return nil
	})
}
