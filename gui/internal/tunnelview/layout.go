package tunnelview

import (
	"fmt"
	"image"
	"image/color"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions/files"
	"hearth/sessions/hosts"
	"hearth/sessions/tunnel"
)

// refreshStep is how often the states and the traffic are read while the panel shows.
const refreshStep = 500 * time.Millisecond

func shown(host string) string { return files.Shown(hosts.Label(host)) }

// Layout draws the panel, filling the constraints.
func (p *Panel) Layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	p.refresh()
	p.input(gtx)
	gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(refreshStep)})
	gtx.Constraints.Min = gtx.Constraints.Max
	theme.Fill(gtx.Ops, image.Rectangle{Max: gtx.Constraints.Max}, ui.Panel)
	p.list.Empty = "No tunnels. Go to a pane on a host to add one."
	if host := p.hostForNew(); host != "" {
		p.list.Empty = "No tunnels. Ctrl+N adds one through " + shown(host) + "."
	}
	rows := func(gtx layout.Context) layout.Dimensions {
		return p.list.Layout(gtx, ui, len(p.rows), func(gtx layout.Context, i int) layout.Dimensions {
			return layoutRow(gtx, ui, p.rows[i])
		})
	}
	return layout.Flex{Axis: layout.Vertical}.Layout(gtx,
		layout.Rigid(p.layoutHeader),
		layout.Flexed(1, func(gtx layout.Context) layout.Dimensions { return widget.Pad(8, 0).Layout(gtx, rows) }),
		layout.Rigid(p.layoutButtons))
}

func (p *Panel) layoutHeader(gtx layout.Context) layout.Dimensions {
	ui := p.env.UI
	p.add.Kind = widget.IconOnly
	p.add.Icon = theme.IconPlus
	p.add.NoFocus = true
	p.add.Label, p.add.Hint, p.add.Disabled = "New tunnel", "Ctrl+N", p.whyNoNew()
	p.more.Kind = widget.IconOnly
	p.more.Icon = theme.IconMore
	p.more.NoFocus = true
	p.more.Label, p.more.Hint = "More", "Shift+F10"
	more := func(gtx layout.Context) layout.Dimensions {
		clicked := p.more.Clicked(gtx)
		dims := p.more.Layout(gtx, ui)
		if clicked {
			ui.OpenMenu(gtx, image.Rectangle{Max: dims.Size}, p.menu()...)
		}
		return dims
	}
	row := widget.Row(0, layout.Flexed(1, ui.Label("Tunnels").Bold().Layout), layout.Rigid(p.add.Widget(ui)), layout.Rigid(more))
	return layout.Inset{Left: 16, Right: 8, Top: 6, Bottom: 4}.Layout(gtx, row)
}

func (p *Panel) layoutButtons(gtx layout.Context) layout.Dimensions {
	ui := p.env.UI
	s, chosen := p.selected()
	if !chosen {
		return layout.Dimensions{}
	}
	p.toggle.Label = p.toggleLabel(s)
	p.toggle.Hint = "Space"
	p.toggle.NoFocus = true
	p.edit.Label = "Edit…"
	p.edit.Hint = "Enter"
	p.edit.NoFocus = true
	return widget.Column(0, ui.Rule, func(gtx layout.Context) layout.Dimensions {
		return widget.Pad(16, 8).Layout(gtx, widget.Flow(8, 8, p.toggle.Widget(ui), p.edit.Widget(ui)))
	})(gtx)
}

func layoutRow(gtx layout.Context, ui *widget.UI, s tunnel.Status) layout.Dimensions {
	small := func(text string, fg color.NRGBA) layout.Widget {
		return ui.Label(text).Sized(theme.TextCaption).In(fg).Lines(4).Layout
	}
	colors := map[tunnel.State]color.NRGBA{tunnel.Open: ui.OK, tunnel.Waiting: ui.NeedsYou, tunnel.Stopped: ui.Dim, tunnel.Failed: ui.Error}
	s.Host = shown(s.Host)
	lines := []layout.Widget{ui.Label(files.Shown(s.Route())).Lines(3).Layout, small(describe(s), ui.Dim)}
	if s.Problem != "" {
		lines = append(lines, small(widget.Sentence(s.Problem), ui.Error))
	}
	return widget.Row(8, layout.Rigid(ui.Dot(colors[s.State])), layout.Flexed(1, widget.Column(2, lines...)))(gtx)
}

func describe(s tunnel.Status) string {
	text := widget.Sentence(string(s.State))
	if s.State == tunnel.Waiting {
		text = "Waiting for a connection"
	}
	if s.Connections > 0 {
		text += " · " + english.Plural(s.Connections, "connection", "")
	}
	if s.Sent+s.Received > 0 {
		text += fmt.Sprintf(" · %s sent, %s received", humanize.Bytes(uint64(s.Sent)), humanize.Bytes(uint64(s.Received)))
	}
	if s.Configured {
		text += " · saved"
	}
	return text
}
