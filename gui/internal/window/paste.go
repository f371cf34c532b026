package window

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"gioui.org/layout"
	"github.com/dustin/go-humanize"

	"hearth/gui/internal/clip"
	"hearth/gui/internal/desktop"
	"hearth/gui/internal/termview"
	"hearth/gui/internal/widget"
	"hearth/sessions"
	"hearth/vt"
)

const (
	largePaste   = 5 << 10
	previewLines = 8
)

// Paste sends text to the pane, asking first where that could do harm.
func (p *pane) Paste(text string) {
	w, audience := p.w, p.audience()
	if len(text) > sessions.MaxPaste {
		w.showError(fmt.Errorf("nothing was pasted: the text is over %s; save it to a file instead", humanize.IBytes(sessions.MaxPaste)))
		return
	}
	text = vt.CleanPaste(text)
	send := func(layout.Context) {
		p.send(func(to *pane) { to.session.Paste(text) })
	}
	runs := strings.Contains(text, "\n") && slices.ContainsFunc(audience, func(to *pane) (plain bool) {
		to.with(func(term *vt.Terminal) { plain = !term.BracketsPaste() })
		return plain
	})
	if !w.config.Terminal.PasteProtection || !runs && len(text) <= largePaste {
		send(layout.Context{})
		return
	}
	dialog := &widget.Dialog{
		Title: fmt.Sprintf("Paste %s?", humanize.IBytes(uint64(len(text)))), Text: "That is a lot of text.",
		Body: w.preview(text), Width: 560, Actions: []widget.Action{{Label: "Cancel"}, {Label: "Paste", Do: send}}, Default: "Paste",
	}
	if lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1; runs {
		dialog.Title = fmt.Sprintf("Paste %s lines?", humanize.Comma(int64(lines)))
		if lines == 1 {
			dialog.Title = "Paste a line and press Enter?"
		}
		dialog.Text = "This program cannot tell a paste from typing, so each line break acts as Enter."
	}
	dialog.Open(w.ui)
}

// preview shows the start of untrusted text in a dialog.
func (w *Window) preview(text string) layout.Widget {
	var rows []layout.Widget
	for line := range strings.Lines(text) {
		if len(rows) == previewLines {
			rows = append(rows, w.ui.Label("…").In(w.ui.Dim).Layout)
			break
		}
		rows = append(rows, w.ui.Label(termview.Legible(strings.TrimSuffix(line, "\n"))).Mono().Lines(4).Layout)
	}
	return func(gtx layout.Context) layout.Dimensions {
		return widget.Card{Fill: w.ui.Background}.Layout(gtx, w.ui, widget.Column(0, rows...))
	}
}

// Open follows a link. Where its text is not its target, or it names a file,
// the user sees the target first.
func (p *pane) Open(link vt.Link) { p.w.openLink(link) }

func (w *Window) openLink(link vt.Link) {
	open := func(layout.Context) { w.background(func() error { return desktop.Open(link.Target) }) }
	switch scheme, err := desktop.Scheme(link.Target); {
	case err != nil:
		w.showError(err)
	case link.Labelled || scheme == "file":
		dialog := &widget.Dialog{
			Title: "Open this link?", Body: w.preview(link.Target), Width: 560,
			Actions: []widget.Action{{Label: "Cancel"}, {Label: "Open", Do: open}}, Default: "Open",
		}
		dialog.Open(w.ui)
	default:
		open(layout.Context{})
	}
}

// Menu opens the pane's context menu.
func (p *pane) Menu(at image.Point, link vt.Link) {
	if p.ended {
		return
	}
	w := p.w
	p.tab.active = p
	var items []widget.MenuItem
	if link.Target != "" {
		items = []widget.MenuItem{
			{Label: "Open link", Do: func(layout.Context) { p.Open(link) }},
			{Label: "Copy link", Do: func(gtx layout.Context) { clip.Write(gtx, clip.Clipboard, link.Target) }},
			{},
		}
	}
	items = append(items, w.menuItems(slices.Concat(
		[]string{"copy", "paste", "copy_last_output", "find"}, p.snippetMenu(), []string{""}, p.chatMenu(),
		[]string{"agent_ask", "agent_question", "", p.journalMenu(), "files", "split_right", "split_down", "zoom_pane", "close_pane", "", "palette"},
	)...)...)
	// The menu is placed relative to the pane, so it opens while that is laid out.
	p.openMenu = func(gtx layout.Context) { w.ui.OpenMenu(gtx, image.Rectangle{at, at}, items...) }
}
