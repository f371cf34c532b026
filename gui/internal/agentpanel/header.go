package agentpanel

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
	"github.com/dustin/go-humanize"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// copiedTime is how long the copy button says that it has.
const copiedTime = 1500 * time.Millisecond

// header is the panel's first line: which run, what it costs, and its buttons.
type header struct {
	runs, stop, copy, again, hide widget.Button
}

func (p *Panel) updateHeader(gtx layout.Context) {
	h := &p.header
	if h.stop.Clicked(gtx) {
		p.Stop()
	}
	if h.copy.Clicked(gtx) {
		p.CopyAnswer(gtx)
	}
	// It takes the place of Stop, which may have been double-clicked.
	if h.again.Clicked(gtx) && gtx.Now.Sub(p.shown.endedAt) >= readingTime {
		p.RunAgain()
	}
	if h.hide.Clicked(gtx) {
		p.visible = false
		p.host.Wake()
	}
}

func (p *Panel) layoutHeader(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	h, r := &p.header, p.shown
	roomy := wider(gtx, 520)
	var parts, chips []layout.FlexChild
	if len(p.runs) > 1 {
		parts = append(parts, layout.Rigid(func(gtx layout.Context) layout.Dimensions { return p.layoutSwitch(gtx, ui) }))
	}
	if s := r.started; s.Model != "" && wider(gtx, 760) {
		chips = append(chips, layout.Rigid(ui.Chip(fmt.Sprintf("%.32s · %s", s.Model, cmp.Or(when(s.Local, "local"), s.Profile)), ui.Dim)))
	}
	if r.turn.Number > 0 && roomy {
		chips = append(chips, layout.Rigid(ui.Chip(fmt.Sprintf("turn %d of %d", r.turn.Number, r.turn.Of), ui.Dim)))
	}
	parts = append(parts, layout.Flexed(1, widget.Squeeze(gap, ui.Label(r.title).Bold().Lines(1).Layout, chips...)))
	if r.started.Model != "" && wider(gtx, 640) {
		cost := clock(r.worked) + when(r.tokens > 0, " · "+humanize.Comma(int64(r.tokens))+" tokens")
		parts = append(parts, layout.Rigid(ui.Label(cost).In(ui.Dim).Lines(1).Layout))
		if r.state() == Working {
			gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(time.Second - r.worked%time.Second)})
		}
	}
	if r.unfinished() && r.offer == nil {
		parts = append(parts, p.button(ui, &h.stop, widget.Plain, "Stop", when(roomy, "agent_stop")))
	}
	if r.result() != "" {
		label := "Copy"
		if h.copy.Icon = theme.IconCopy; gtx.Now.Sub(r.copied) < copiedTime {
			label, h.copy.Icon = "Copied", theme.IconCheck
			gtx.Execute(op.InvalidateCmd{At: r.copied.Add(copiedTime)})
		}
		parts = append(parts, p.button(ui, &h.copy, widget.IconOnly, label, "agent_copy_answer"))
	}
	if !r.unfinished() && r.goal != "" {
		parts = append(parts, p.button(ui, &h.again, widget.Plain, "Run again", ""))
	}
	h.hide.Icon = theme.IconClose
	parts = append(parts, p.button(ui, &h.hide, widget.IconOnly, "Hide the panel", "agent_toggle_panel"))
	return widget.Row(gap, parts...)(gtx)
}

// layoutSwitch draws the button whose menu lists the runs.
func (p *Panel) layoutSwitch(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	b := &p.header.runs
	b.NoFocus, b.Icon, b.Tooltip = true, theme.IconDown, "The runs of this pane"
	b.Label = fmt.Sprintf("%d of %d", slices.Index(p.runs, p.shown)+1, len(p.runs))
	b.Selected = p.count(func(r *run) bool { return r != p.shown && r.needsYou() }) > 0
	b.Hint = when(b.Selected, "another needs you")
	clicked := b.Clicked(gtx)
	dims := b.Layout(gtx, ui)
	if clicked {
		items := make([]widget.MenuItem, len(p.runs))
		for i, r := range p.runs {
			status := [...]string{Idle: "stopped", Working: "working", NeedsYou: "needs you", Done: "done", Failed: "failed"}[r.state()]
			items[i] = widget.MenuItem{Label: fmt.Sprintf("%.60s", r.title), Hint: when(r.goal != "", status), Checked: r == p.shown,
				Do: func(layout.Context) {
					if slices.Contains(p.runs, r) {
						p.show(r)
					}
				}}
		}
		ui.OpenMenu(gtx, image.Rectangle{Max: dims.Size}, items...)
	}
	return dims
}

func clock(d time.Duration) string {
	s := int(d.Seconds())
	if s < 60 {
		return fmt.Sprintf("%d s", s)
	}
	return fmt.Sprintf("%d min %d s", s/60, s%60)
}
