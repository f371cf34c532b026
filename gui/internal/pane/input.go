package pane

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"github.com/dustin/go-humanize"

	"hearth/gui/internal/app"
	"hearth/gui/internal/clip"
	"hearth/gui/internal/termview"
	"hearth/gui/internal/widget"
	"hearth/sessions"
	"hearth/vt"
)

const (
	// LargePaste is the number of bytes above which the user is asked before a paste.
	LargePaste   = 5 << 10
	previewLines = 8
)

// Update applies the agent's progress and a login's questions. Call it in every frame, even for a hidden pane.
func (p *Pane) Update(gtx layout.Context) {
	p.updateAgent(gtx)
	p.updateQuestion(gtx)
}

func (p *Pane) updateAgent(gtx layout.Context) {
	p.Agent.Inactive = p.Host().ActivePane() != p
	p.Agent.Update(gtx)
	if p.Question.Asking() && p.Agent.Maximized() {
		p.Agent.Maximize() // restore the panel, which hides the login's question
	}
	p.notifyAgentState()
	if state := p.Agent.State(); state != p.agentState {
		p.agentState = state
		p.app.Broadcast(app.ModelUsed{})
	}
}

// updateQuestion gives a question the focus only if its pane had it.
func (p *Pane) updateQuestion(gtx layout.Context) {
	hadKeyboard := p.focused(gtx)
	if !p.Question.Update(gtx) {
		return
	}
	if hadKeyboard {
		p.Host().Refocus()
	}
	if p.Question.Asking() && !p.inSight() {
		p.announce("A question is waiting.")
	}
}

// ReadInput handles the keys and the mouse of a pane that shows.
func (p *Pane) ReadInput(gtx layout.Context) {
	host := p.Host()
	if p.Search.Focused(gtx) {
		host.Actions().ReadKeysOf(gtx, "copy") // copy the selected match, not the query
	}
	if p.Search.Update(gtx) {
		p.View.Focus(gtx)
	}
	p.View.Highlight, p.View.Searched = p.Search.Pattern(), p.Search.Command()
	p.View.Update(gtx)
	p.answerClipboardQuery(gtx)
	p.readDrops(gtx)
	if !p.ended && !host.Refocusing() && p.focused(gtx) {
		p.Tab.Active = p
	}
}

func (p *Pane) focused(gtx layout.Context) bool {
	return gtx.Focused(p.View) || p.Search.Focused(gtx) || p.Question.Focused(gtx) || p.Agent.Focused(gtx)
}

// FocusTag returns the control to focus when the pane does.
func (p *Pane) FocusTag() event.Tag {
	if p.Question.Asking() {
		return p.Question.Tag()
	}
	return p.View
}

// Shortcut implements [termview.Host].
func (p *Pane) Shortcut(gtx layout.Context, e key.Event) bool {
	if p.ended {
		return true
	}
	p.Tab.Active = p
	// A Ctrl+C that has nothing else to stop stops the shown run. The shell gets the key too.
	if e.Name == "C" && e.Modifiers == key.ModCtrl && p.Agent.Visible() && p.Agent.Running() && p.Session.Idle() {
		p.Agent.Stop()
	}
	return p.Host().Actions().Shortcut(gtx, e)
}

// Press implements [termview.Host].
func (p *Pane) Press(k vt.Key) {
	isModifier := k.Code >= vt.KeyLeftShift && k.Code <= vt.KeyLeftSuper
	switch {
	case p.dead && k.Code == vt.KeyEnter && k.Action == vt.Press:
		p.Host().RemovePane(p)
	case p.Question.Asking() && p.link == sessions.Connecting:
		p.Host().Refocus() // a password belongs in the card
	case k.Action == vt.Release || isModifier: // such a key adds nothing to a line
		for _, to := range p.recipients() {
			to.Session.Press(k)
		}
	default:
		p.send(func(to *Pane) {
			to.dormant = to.dormant && k.Code != vt.KeyEnter
			to.Session.Press(k)
		})
	}
}

// Paste sends text to the pane, and asks first where that could do harm.
func (p *Pane) Paste(text string) {
	if len(text) > sessions.MaxPaste {
		p.report(fmt.Errorf("nothing was pasted: the text is over %s; save it to a file instead", humanize.IBytes(sessions.MaxPaste)))
		return
	}
	text = vt.CleanPaste(text)
	send := func() {
		p.send(func(to *Pane) { to.Session.Paste(text) })
	}
	takesItAsTyping := func(to *Pane) bool { return !to.BracketsPaste() }
	runs := strings.Contains(text, "\n") && slices.ContainsFunc(p.recipients(), takesItAsTyping)
	if p.settings().Terminal.PasteProtection && (runs || len(text) > LargePaste) {
		p.confirmPaste(text, runs, send)
		return
	}
	send()
}

// InsertCommand puts a command at the prompt. It always asks first if a line of it would run.
func (p *Pane) InsertCommand(command string) {
	send := func() {
		p.send(func(to *Pane) { to.Session.Paste(command) })
	}
	if strings.Contains(command, "\n") && slices.ContainsFunc(p.recipients(), func(to *Pane) bool { return !to.BracketsPaste() }) {
		p.confirmPaste(command, true, send)
		return
	}
	send()
}

func (p *Pane) confirmPaste(text string, runs bool, send func()) {
	dialog := &widget.Dialog{
		Title:   fmt.Sprintf("Paste %s?", humanize.IBytes(uint64(len(text)))),
		Text:    "That is a lot of text.",
		Body:    Preview(p.ui(), text),
		Width:   560,
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Paste", Do: func(layout.Context) { send() }}},
		Default: "Paste",
	}
	if runs {
		lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
		dialog.Title = fmt.Sprintf("Paste %s lines?", humanize.Comma(int64(lines)))
		if lines == 1 {
			dialog.Title = "Paste a line and press Enter?"
		}
		dialog.Text = "This program cannot tell a paste from typing, so each line break acts as Enter."
	}
	dialog.Open(p.ui())
}

// Preview shows the start of untrusted text in a dialog.
func Preview(ui *widget.UI, text string) layout.Widget {
	var rows []layout.Widget
	for line := range strings.Lines(text) {
		if len(rows) == previewLines {
			rows = append(rows, ui.Label("…").In(ui.Dim).Layout)
			break
		}
		rows = append(rows, ui.Label(termview.Legible(strings.TrimSuffix(line, "\n"))).Mono().Lines(4).Layout)
	}
	return func(gtx layout.Context) layout.Dimensions {
		return widget.Card{Fill: ui.Background}.Layout(gtx, ui, widget.Column(0, rows...))
	}
}

// Open implements [termview.Host].
func (p *Pane) Open(link vt.Link) {
	if link.Kind == vt.PathLink {
		p.Host().OpenFile(p, link)
		return
	}
	p.Host().OpenURL(p, link)
}

// Insert implements [termview.Host]. It quotes what a shell would take for syntax, and leaves out a file's position.
func (p *Pane) Insert(link vt.Link) {
	text := cmp.Or(link.File.Path, link.Target)
	if rest, inHome := strings.CutPrefix(text, "~/"); inHome {
		p.InsertCommand("~/" + quoteWord(rest))
		return
	}
	p.InsertCommand(quoteWord(text))
}

// Perform implements [termview.Host].
func (p *Pane) Perform(gtx layout.Context, action string) {
	if !p.ended {
		p.Tab.Active = p
		p.Host().Actions().Perform(gtx, action)
	}
}

// Menu opens the pane's context menu.
func (p *Pane) Menu(at image.Point, link vt.Link) {
	if p.ended {
		return
	}
	p.Tab.Active = p
	var items []widget.MenuItem
	if link.Target != "" {
		items = []widget.MenuItem{
			{Label: "Open link", Do: func(layout.Context) { p.Open(link) }},
			{Label: "Copy link", Do: func(gtx layout.Context) { clip.Write(gtx, clip.Clipboard, link.Target) }},
			{},
		}
	}
	items = append(items, p.Host().PaneMenu(p)...)
	// The menu is placed relative to the pane, so it opens while that is laid out.
	p.openMenu = func(gtx layout.Context) { p.ui().OpenMenu(gtx, image.Rectangle{Min: at, Max: at}, items...) }
}

// OpenMenuAtCursor opens a menu at the terminal's cursor.
func (p *Pane) OpenMenuAtCursor(items ...widget.MenuItem) {
	p.openMenu = func(gtx layout.Context) { p.ui().OpenMenu(gtx, p.View.CursorBounds(), items...) }
}

// OpenMenuAt opens a menu below a part of the terminal.
func (p *Pane) OpenMenuAt(bounds image.Rectangle, items ...widget.MenuItem) {
	p.openMenu = func(gtx layout.Context) { p.ui().OpenMenu(gtx, bounds, items...) }
}
