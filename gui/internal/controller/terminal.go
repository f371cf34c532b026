package controller

import (
	"gioui.org/layout"

	"hearth/gui/internal/action"
	"hearth/gui/internal/clip"
	"hearth/gui/internal/pane"
	"hearth/store/config"
	"hearth/vt"
)

// terminalController works on the text of the active pane: the clipboard, searching and scrolling.
type terminalController struct{ base }

func (c *terminalController) register() {
	actions, scrolls := c.w.Actions(), c.needsScrollback()
	selected := c.needs("Select some text first", func(p *pane.Pane) (selected bool) {
		p.With(func(term *vt.Terminal) { selected = !term.Selection().Empty() })
		return selected
	})
	actions.Add("copy", "Copy", "ctrl+shift+c ctrl+insert", selected, c.copy)
	actions.Add("paste", "Paste", "ctrl+shift+v", c.needsTerminal, c.paste(clip.Clipboard))
	actions.Add("paste_selection", "Paste the primary selection", "shift+insert", c.needsTerminal, c.paste(clip.Primary))
	c.addForTerminal("select_all", "Select all", "ctrl+shift+a", c.needsTerminal, (*vt.Terminal).SelectAll)
	actions.Add("copy_last_output", "Copy last output", "ctrl+shift+o", scrolls, c.copyLastOutput)
	actions.Add("find", "Find…", "ctrl+shift+f", c.needsTerminal, c.find)
	c.addForPane("copy_mode", "Copy mode", "ctrl+alt+shift+v", c.needsTerminal, c.toggleCopyMode)
	c.addForPane("hints", "Pick a link, path or hash…", "ctrl+alt+shift+p", c.needsTerminal, c.showHints)
	c.addForTerminal("previous_prompt", "Go to the previous command", "ctrl+shift+up", scrolls, stepCommands(-1))
	c.addForTerminal("next_prompt", "Go to the next command", "ctrl+shift+down", scrolls, stepCommands(1))
	c.addForTerminal("page_up", "Scroll a page up", "shift+pageup", scrolls, scrollPages(-1))
	c.addForTerminal("page_down", "Scroll a page down", "shift+pagedown", scrolls, scrollPages(1))
	c.addForTerminal("scroll_to_top", "Scroll to the top", "shift+home", scrolls, func(term *vt.Terminal) { term.ScrollTo(0) })
	c.addForTerminal("scroll_to_bottom", "Scroll to the bottom", "shift+end", scrolls, (*vt.Terminal).ScrollToBottom)
	c.addForPane("clear_scrollback", "Clear scrollback", "ctrl+shift+x", scrolls, func(p *pane.Pane) { p.Session.ClearScrollback() })
	c.addForTerminal("reset_terminal", "Reset the terminal", "", c.needsTerminal, (*vt.Terminal).Reset)
}

func (c *terminalController) addForTerminal(id, label string, keys config.Shortcuts, condition action.Condition, do func(*vt.Terminal)) {
	c.addForPane(id, label, keys, condition, func(p *pane.Pane) { p.With(do) })
}

func (c *terminalController) copy(gtx layout.Context) {
	c.w.ActivePane().View.Copy(gtx, clip.Clipboard)
}

func (c *terminalController) paste(from clip.Selection) action.Handler {
	return func(gtx layout.Context) { c.w.ActivePane().View.RequestPaste(gtx, from) }
}

func (c *terminalController) find(gtx layout.Context) {
	c.w.CancelRefocus()
	c.w.ActivePane().Search.Open(gtx)
}

func (c *terminalController) toggleCopyMode(p *pane.Pane) {
	p.View.ToggleCopyMode()
	c.w.Refocus()
}

func (c *terminalController) showHints(p *pane.Pane) {
	if !p.View.ShowHints() {
		c.w.UI().Toast("No link, path or hash is on the screen.")
	}
	c.w.Refocus()
}

func (c *terminalController) copyLastOutput(gtx layout.Context) {
	var output string
	c.w.ActivePane().With(func(term *vt.Terminal) { output = term.LastOutput() })
	if output == "" {
		c.w.UI().Toast("No output to copy. This needs a command run in bash, zsh, fish or PowerShell.")
		return
	}
	clip.Write(gtx, clip.Clipboard, output)
	c.w.UI().Toast("Copied the last command's output.")
}

func stepCommands(step int) func(*vt.Terminal) {
	return func(term *vt.Terminal) { term.StepCommand(step) }
}

func scrollPages(step int) func(*vt.Terminal) {
	return func(term *vt.Terminal) {
		_, rows := term.Size()
		term.ScrollBy(step * max(1, rows-1))
	}
}
