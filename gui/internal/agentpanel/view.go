package agentpanel

import (
	"slices"
	"strconv"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/gui/internal/clip"
	"hearth/gui/internal/widget"
	"hearth/store/config"
)

func (p *Panel) settings() config.AgentPanel { return p.host.Services().Settings.AgentPanel }

// compact reports whether the collapsed panel has a step line and shows its cards.
func (p *Panel) compact() bool {
	s := p.settings()
	return s.Design == "compact" && !s.KeepCollapsed
}

func (p *Panel) startsCollapsed() bool {
	s := p.settings()
	return !p.embedded && (s.KeepCollapsed || s.Design == "compact")
}

func (p *Panel) showsCards() bool { return p.visible && (!p.collapsed || p.compact()) }

// followSettings applies changed settings to the panel and its runs.
func (p *Panel) followSettings() {
	if collapsed := p.startsCollapsed(); collapsed != p.usuallyCollapsed {
		p.usuallyCollapsed, p.collapsed = collapsed, collapsed
	}
	all := p.settings().ExpandAll && !p.embedded
	debug := p.settings().DebugRows
	for _, latest := range p.runs {
		for _, r := range latest.conversation.runs {
			r.showRows(all, debug)
		}
	}
}

// showRows applies the settings that expand all rows and that show debug rows, if they have changed.
func (r *run) showRows(all, debug bool) {
	if r.debug != debug {
		r.debug, r.rows = debug, nil
		r.unfold(all, func(a *action) bool { return a.debug })
	}
	if r.expanded != all {
		r.expanded = all
		r.unfold(all, func(*action) bool { return true })
	}
}

// Visible reports whether the panel is to be laid out, in full or collapsed.
func (p *Panel) Visible() bool { return p.visible }

// Docked reports whether the panel now belongs at a side of the window. A collapsed one stays under its terminal.
func (p *Panel) Docked() bool { return p.visible && !p.collapsed && p.settings().Place != "bottom" }

// Expand shows the panel in full, if it has runs.
func (p *Panel) Expand() {
	p.visible, p.collapsed = p.HasRuns(), false
	p.host.Wake()
}

// Collapse turns the panel into its bar, or back.
func (p *Panel) Collapse() { p.visible, p.collapsed = p.HasRuns(), p.visible && !p.collapsed }

// Toggle opens the panel, or hides it if it is open. Its runs continue.
func (p *Panel) Toggle() {
	switch {
	case !p.visible || p.collapsed:
		p.Expand()
	case p.startsCollapsed():
		p.collapsed = true
	default:
		p.hide()
	}
}

func (p *Panel) hide() { p.visible, p.outcome = false, Idle }

// Maximized reports whether the panel fills the window. Layout then only keeps its place, and LayoutMaximized draws it.
func (p *Panel) Maximized() bool { return p.maximized && p.visible }

// Maximize makes the panel fill the window, or restores it.
// If a card was open when it was maximized, it is restored once that card is answered.
func (p *Panel) Maximize() {
	p.Expand()
	p.maximized = p.HasRuns() && !p.maximized
	if p.maximized {
		p.forCard = p.shown.card() != nil
		p.Reply()
	}
}

// Zoom changes the size of every panel's text.
func (p *Panel) Zoom(by int) {
	p.save("font_size", max(10, min(p.settings().FontSize+by, 24)))
}

func (p *Panel) save(name string, value int) {
	if save := p.host.Services().Save; save != nil {
		save("agent_panel."+name, strconv.Itoa(value))
	}
}

// NoReasoning is the message for when ToggleReasoning finds none.
const NoReasoning = "The model has given no reasoning in this run."

// ToggleReasoning opens or closes the shown run's reasoning, and reports whether it has any.
func (p *Panel) ToggleReasoning() bool {
	if p.shown == nil {
		return false
	}
	reasoning := func(a *action) bool { return a.prose && a.reasoning }
	for _, latest := range slices.Backward(slices.Collect(p.shown.actions)) {
		if reasoning(latest) {
			p.shown.unfold(!latest.open, reasoning)
			p.shown.shrunkCard = nil
			if latest.open {
				p.shown.shrunkCard = p.shown.card()
				p.shown.scrollTo(latest)
			}
			p.Expand()
			return true
		}
	}
	return false
}

// readReasoningKey takes Ctrl+R only in a field of the panel. In the terminal it searches the shell's history.
func (p *Panel) readReasoningKey(gtx layout.Context, ui *widget.UI, f *widget.Field) {
	if widget.PressedWith(gtx, f.Tag(), "R", key.ModCtrl) && !p.ToggleReasoning() {
		ui.Toast(NoReasoning)
	}
}

// RowCopies returns a "Copy" item for each row of the shown run.
func (p *Panel) RowCopies() (items []widget.MenuItem) {
	if p.shown == nil {
		return nil
	}
	for a := range p.shown.conversation.actions {
		copyRow := func(gtx layout.Context) { clip.Write(gtx, clip.Clipboard, a.text()) }
		items = append(items, widget.MenuItem{Label: "Copy: " + title(a.subject), Hint: a.status, Do: copyRow})
	}
	return items
}

// Scroll scrolls the card by pages, or the run if there is no card. Negative is up.
func (p *Panel) Scroll(pages int) {
	switch {
	case !p.visible:
	case p.shown.card() != nil:
		p.shown.card().scroll.Turn(pages)
	default:
		p.shown.conversation.scroll.Turn(pages)
	}
}

// Focused reports whether a field of the panel has the focus.
func (p *Panel) Focused(gtx layout.Context) bool {
	if gtx.Focused(p.reply.field.Tag()) {
		return true
	}
	r := p.shown
	return r != nil && (r.prompt != nil && r.prompt.focused(gtx) || r.offer != nil && gtx.Focused(r.offer.path.Tag()))
}
