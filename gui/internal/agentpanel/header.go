package agentpanel

import (
	"cmp"
	"fmt"
	"image"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// copiedTime is how long a copy button shows its confirmation.
const copiedTime = 1500 * time.Millisecond

// header is the panel's first line: the conversation's title and its buttons.
type header struct {
	pause, stop, copy, again, smaller, larger, more, maximize, fold, hide widget.Button
}

func (p *Panel) updateHeader(gtx layout.Context) {
	switch h := &p.header; {
	case h.pause.Clicked(gtx):
		p.Pause()
	case h.stop.Clicked(gtx):
		p.Stop()
	case h.copy.Clicked(gtx):
		p.CopyAnswer(gtx)
	case h.again.Clicked(gtx):
		// This button replaces Stop, so ignore the second click of a double click on Stop.
		if gtx.Now.Sub(p.shown.endedAt) >= readingTime {
			p.RunAgain()
		}
	case h.smaller.Clicked(gtx):
		p.Zoom(-1)
	case h.larger.Clicked(gtx):
		p.Zoom(1)
	case h.maximize.Clicked(gtx):
		p.Maximize()
	case p.reply.fresh.Clicked(gtx):
		p.NewConversation()
	case h.fold.Clicked(gtx):
		p.Collapse()
	case h.hide.Clicked(gtx):
		p.hide()
	default:
		return
	}
	p.host.Wake()
}

// layoutHeader draws the header. In a narrow dock the chips and the time get a line of their own.
func (p *Panel) layoutHeader(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	r := p.shown
	var parts, chips []layout.FlexChild
	stacked := p.Docked() && !p.maximized && !wider(gtx, 860)
	if state := p.State(); p.collapsed && !p.compact() {
		mark := ui.Icon(state.Mark(ui))
		if state == Working {
			mark = ui.Spinner("Working")
		}
		_, fg := state.Mark(ui)
		words := ui.Label(widget.Sentence(state.String())).In(fg).Lines(1)
		if state == NeedsYou {
			words = words.Bold()
		}
		parts = append(parts, layout.Rigid(widget.Row(theme.Step, layout.Rigid(mark), layout.Rigid(words.Layout))))
	}
	if s, reply := r.transcript.Started, r.transcript.Reply; reply.FellBackFrom != "" {
		chips = append(chips, layout.Rigid(ui.Chip(fmt.Sprintf("fallback · %.20s", reply.Profile), ui.NeedsYou)))
	} else if s.Model != "" && wider(gtx, 760) {
		model := fmt.Sprintf("%.24s · %.16s", s.Model, cmp.Or(when(s.Local, "local"), s.Profile))
		chips = append(chips, layout.Rigid(ui.Chip(model, ui.Dim)))
	} else if s.Profile != "" && (stacked || wider(gtx, 680)) {
		chips = append(chips, layout.Rigid(ui.Chip(fmt.Sprintf("%.12s", s.Profile), ui.Dim)))
	}
	if earlier := len(r.conversation.runs) - 1; earlier > 0 && (stacked || wider(gtx, 480)) {
		chips = append(chips, layout.Rigid(ui.Chip(fmt.Sprint("follow-up ", earlier), ui.Dim)))
	}
	if jobs := len(r.conversation.runningJobs()); p.collapsed && jobs > 0 {
		chips = append(chips, layout.Rigid(ui.Chip(english.Plural(jobs, "job", ""), ui.Dim)))
	}
	if p.collapsed && len(p.runs) > 1 && wider(gtx, 600) {
		chips = append(chips, layout.Rigid(ui.Chip(fmt.Sprintf("%d conversations", len(p.runs)), ui.Dim)))
	}
	var elapsed []layout.FlexChild
	if r.state() == Working && r.unfinished() && (stacked || wider(gtx, 720)) {
		elapsed = append(elapsed, layout.Rigid(ui.Label(clock(r.worked)).In(ui.Dim).Lines(1).Layout))
		gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(time.Second - r.worked%time.Second)})
	}
	goal := ui.Label(r.conversation.title()).Bold().Lines(1)
	if stacked {
		return widget.Column(theme.Step,
			widget.Row(gap, layout.Flexed(1, goal.Lines(2).Layout), layout.Rigid(p.panelButtons(gtx, ui))),
			widget.Row(gap, layout.Flexed(1, widget.Row(gap, append(chips, elapsed...)...)), layout.Rigid(p.runButtons(gtx, ui))))(gtx)
	}
	parts = append(append(parts, layout.Flexed(1, widget.Squeeze(gap, goal.Layout, chips...))), elapsed...)
	return widget.Row(gap, append(parts, layout.Rigid(p.runButtons(gtx, ui)), layout.Rigid(p.panelButtons(gtx, ui)))...)(gtx)
}

func (p *Panel) runButtons(gtx layout.Context, ui *widget.UI) layout.Widget {
	h, r, roomy := &p.header, p.shown, wider(gtx, 520)
	var parts []layout.FlexChild
	add := func(b *widget.Button, icon theme.Icon, label, action string) {
		kind := widget.IconOnly
		b.Icon = icon
		if roomy {
			kind, b.Icon = widget.Plain, 0
		}
		parts = append(parts, p.button(ui, b, kind, label, action))
	}
	switch {
	case !r.canPause():
	case r.control.Paused():
		add(&h.pause, theme.IconPlay, "Resume", "agent_pause")
	default:
		add(&h.pause, theme.IconPause, "Pause", "agent_pause")
	}
	if r.busy() && r.offer == nil {
		add(&h.stop, theme.IconStop, "Stop", "agent_stop")
	}
	if r.result() != "" {
		styleCopyButton(gtx, &h.copy, "Copy", r.copied)
		parts = append(parts, p.button(ui, &h.copy, widget.IconOnly, h.copy.Label, "agent_copy_answer"))
	}
	if r.canRunAgain() && !p.embedded {
		h.again.Tooltip = when(len(r.conversation.runs) == 1, "Run again, with the current profile")
		add(&h.again, theme.IconRefresh, "Run again", "")
	}
	if roomy {
		return widget.Row(gap, parts...)
	}
	return widget.Row(0, parts...)
}

func (p *Panel) panelButtons(gtx layout.Context, ui *widget.UI) layout.Widget {
	h := &p.header
	var parts []layout.FlexChild
	if wider(gtx, 1000) && !p.collapsed {
		h.smaller.Small = true
		h.smaller.Tooltip = "Smaller text"
		h.larger.Small = true
		h.larger.Tooltip = "Larger text"
		parts = append(parts, p.button(ui, &h.smaller, widget.Ghost, "A−", ""), p.button(ui, &h.larger, widget.Ghost, "A+", ""))
	}
	if menu := p.host.Services().Menu; menu != nil {
		h.more.Kind = widget.IconOnly
		h.more.Icon = theme.IconMore
		h.more.Label = "More"
		h.more.NoFocus = true
		parts = append(parts, layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			clicked := h.more.Clicked(gtx)
			dims := h.more.Layout(gtx, ui)
			if clicked {
				ui.OpenMenu(gtx, image.Rectangle{Max: dims.Size}, menu()...)
			}
			return dims
		}))
	}
	if !p.collapsed && (p.maximized || p.Docked() || wider(gtx, 520)) {
		h.maximize.Icon, h.maximize.Selected = theme.IconZoom, p.maximized
		parts = append(parts, p.button(ui, &h.maximize, widget.IconOnly, "Fill the window", "agent_maximize"))
	}
	if p.embedded {
		return widget.Row(0, parts...)
	}
	fold := "Collapse the panel"
	h.fold.Icon, h.hide.Icon = theme.IconDown, theme.IconClose
	if p.collapsed {
		fold, h.fold.Icon = "Expand the panel", theme.IconUp
	}
	return widget.Row(0, append(parts,
		p.button(ui, &h.fold, widget.IconOnly, fold, "agent_collapse"),
		p.button(ui, &h.hide, widget.IconOnly, "Hide the panel", when(!p.collapsed, "agent_toggle_panel")))...)
}

func styleCopyButton(gtx layout.Context, b *widget.Button, label string, copied time.Time) {
	b.Kind = widget.IconOnly
	b.NoFocus = true
	b.Label = label
	b.Icon = theme.IconCopy
	if gtx.Now.Sub(copied) < copiedTime {
		b.Label, b.Icon = "Copied", theme.IconCheck
		gtx.Execute(op.InvalidateCmd{At: copied.Add(copiedTime)})
	}
}

func tokens(n int) string { return humanize.Comma(int64(n)) + " tokens" }

func clock(d time.Duration) string {
	s := int(d.Seconds())
	if s < 60 {
		return fmt.Sprintf("%d s", s)
	}
	return fmt.Sprintf("%d min %d s", s/60, s%60)
}
