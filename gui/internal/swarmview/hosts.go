package swarmview

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"time"

	"gioui.org/layout"
	"gioui.org/op"

	"hearth/agentcore/render/richtext"
	"hearth/agentcore/swarm"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// hostRow is the state of a host's row, once it has been in view.
type hostRow struct {
	control              widget.Control
	pause, restart, stop widget.Button
	open                 bool
	lines                []swarm.Line // each is one row, except the answer
	answer               string
	answerRows           []layout.Widget
	choose               widget.Button
}

func stateColor(ui *widget.UI, state swarm.State) color.NRGBA {
	switch state {
	case swarm.Done:
		return ui.OK
	case swarm.Failed, swarm.Interrupted:
		return ui.Error
	case swarm.Asking, swarm.Blocked, swarm.Declined:
		return ui.NeedsYou
	case swarm.Working, swarm.Connecting:
		return ui.Link
	case swarm.Waiting, swarm.NotStarted:
		return ui.Faint()
	}
	return ui.Dim
}

// strip draws one cell for each host. The cells of working hosts pulse.
func (v *view) strip(gtx layout.Context) layout.Dimensions {
	const beat = 400 * time.Millisecond
	ui, rows, width := v.s.env.UI, v.status.Rows, gtx.Constraints.Max.X
	gap, height := gtx.Dp(2), gtx.Dp(8)
	across := max(1, min(len(rows), (width+gap)/(gtx.Dp(4)+gap)))
	for i, r := range rows {
		colour := stateColor(ui, r.State)
		if r.State == swarm.Working || r.State == swarm.Connecting {
			colour = theme.Mix(colour, ui.Background, 0.4*float32(gtx.Now.UnixNano()/int64(beat)%2))
			gtx.Execute(op.InvalidateCmd{At: gtx.Now.Truncate(beat).Add(beat)})
		}
		column, y := i%across, i/across*(height+gap)
		theme.Fill(gtx.Ops, image.Rect(column*(width+gap)/across, y, (column+1)*(width+gap)/across-gap, y+height), colour)
	}
	return layout.Dimensions{Size: image.Pt(width, (len(rows)+across-1)/across*(height+gap)-gap)}
}

func (v *view) host(place int) *hostRow {
	if v.hosts[place] == nil {
		v.hosts[place] = &hostRow{}
	}
	return v.hosts[place]
}

func (v *view) readTranscript(place int) {
	take := func(transcript []swarm.Line, _ error) {
		h := v.host(place)
		h.lines = h.lines[:0]
		for _, line := range transcript {
			if line.Kind == swarm.Answer {
				if h.answer != line.Text {
					h.answer, h.answerRows = line.Text, v.formattedRows(v.formatted(line.Text))
				}
				h.lines = append(h.lines, line)
				continue
			}
			for _, text := range widget.Lines(strings.TrimSuffix(line.Text, "\n")) {
				h.lines = append(h.lines, swarm.Line{Kind: line.Kind, Text: text})
			}
		}
	}
	if row := v.status.Rows[place]; v.live != nil {
		take(v.live.Transcript(place), nil)
	} else {
		page.Go(v.s.env, func(context.Context) ([]swarm.Line, error) { return v.s.store.Transcript(row), nil }, take)
	}
}

func (v *view) hostRows() (rows []layout.Widget) {
	for place := range v.status.Rows {
		rows = append(rows, func(gtx layout.Context) layout.Dimensions { return v.layoutHost(gtx, place) })
		rows = append(rows, v.transcriptRows(place)...)
	}
	return rows
}

// showTranscript opens a host's transcript, and scrolls to it.
func (v *view) showTranscript(place int) {
	v.tab, v.host(place).open = hostsTab, true
	v.readTranscript(place)
	row := place
	for earlier := range place {
		row += len(v.transcriptRows(earlier))
	}
	v.scrolls[hostsTab].StartAt(row)
}

// transcriptRows returns none for a host that is folded.
func (v *view) transcriptRows(place int) (rows []layout.Widget) {
	ui, h := v.s.env.UI, v.hosts[place]
	if h == nil || !h.open {
		return nil
	}
	var contents []layout.Widget
	for _, line := range h.lines {
		if line.Kind == swarm.Answer {
			contents = append(contents, h.answerRows...)
		} else {
			contents = append(contents, lineLabel(ui, line).Layout)
		}
	}
	if contents == nil {
		contents = append(contents, ui.Label("Nothing so far.").In(ui.Dim).Layout)
	}
	for i, content := range contents {
		rows = append(rows, func(gtx layout.Context) layout.Dimensions {
			return band(gtx, ui, i == 0, i == len(contents)-1, content)
		})
	}
	return append(rows, layout.Spacer{Height: 2 * theme.Step}.Layout)
}

func lineLabel(ui *widget.UI, line swarm.Line) widget.Label {
	label := ui.Label(line.Text)
	switch line.Kind {
	case swarm.Command:
		return label.Mono().Bold()
	case swarm.Printed:
		return label.Mono()
	case swarm.Problem:
		return label.In(ui.Error)
	default:
		return label.In(ui.Dim)
	}
}

func band(gtx layout.Context, ui *widget.UI, first, last bool, w layout.Widget) layout.Dimensions {
	inset := widget.Pad(3*theme.Step, 1)
	if first {
		inset.Top = 2 * theme.Step
	}
	if last {
		inset.Bottom = 2 * theme.Step
	}
	return widget.Band{Fill: ui.Panel, First: first, Last: last}.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
		return inset.Layout(gtx, w)
	})
}

func (v *view) layoutHost(gtx layout.Context, place int) layout.Dimensions {
	ui, h, r := v.s.env.UI, v.host(place), v.status.Rows[place]
	h.control.Label = r.Host
	if h.control.Clicked(gtx) {
		h.open = !h.open
		if h.open {
			v.readTranscript(place)
		}
		gtx.Execute(op.InvalidateCmd{})
	}
	doing, verdict := r.Text(), r.Verdict()
	if v.live != nil && !r.State.Ended() {
		doing = v.status.Activities[place]
		if v.status.Pausing[place] && r.State == swarm.Working {
			verdict = "pausing"
		}
	}
	doing, _, _ = strings.Cut(strings.TrimSpace(doing), "\n")
	if r.IsMarkdown() {
		doing = firstWords(doing)
	}
	chevron := theme.IconRight
	if h.open {
		chevron = theme.IconDown
	}
	verdictColor := stateColor(ui, r.State)
	if verdictColor == ui.Faint() {
		verdictColor = ui.Dim
	}
	facts := []layout.FlexChild{
		layout.Rigid(ui.Icon(chevron, ui.Dim)), layout.Rigid(ui.Dot(stateColor(ui, r.State))),
		layout.Rigid(widget.Width(min(180, gtx.Metric.PxToDp(gtx.Constraints.Max.X)/5), ui.Label(r.Host).Bold().Lines(1).Layout)),
		layout.Rigid(widget.Width(84, ui.Label(verdict).In(verdictColor).Lines(1).Layout)),
		layout.Flexed(1, ui.Label(fmt.Sprintf("%.300s", doing)).In(ui.Dim).Lines(1).Layout),
	}
	if r.Slow {
		facts = append(facts, layout.Rigid(ui.Chip("slow", ui.NeedsYou)))
	}
	if r.Seconds > 0 {
		facts = append(facts, layout.Rigid(ui.Label(span(r.Seconds)).In(ui.Dim).Sized(theme.TextSmall).Layout))
	}
	parts := []layout.FlexChild{layout.Flexed(1, func(gtx layout.Context) layout.Dimensions {
		return h.control.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
			size := image.Pt(gtx.Constraints.Max.X, gtx.Dp(theme.ControlHeight+theme.Step))
			if h.control.Hovered() {
				ui.DrawBox(gtx.Ops, image.Rectangle{Max: size}, theme.Box{Fill: ui.Panel, Radius: gtx.Dp(theme.Corner)})
			}
			gtx.Constraints = layout.Exact(size)
			layout.W.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
				return widget.Pad(theme.Step, 0).Layout(gtx, widget.Row(2*theme.Step, facts...))
			})
			return layout.Dimensions{Size: size}
		})
	})}
	if v.followUp.possible() {
		parts = slices.Insert(parts, 0, layout.Rigid(v.followUp.chooser(place)))
	}
	if v.live != nil {
		parts = append(parts, v.hostButtons(gtx, place)...)
	}
	return widget.Row(0, parts...)(gtx)
}

// firstWords returns the start of a line of Markdown, without its marks.
func firstWords(line string) string {
	rows := richtext.Parse(fmt.Sprintf("%.300s", line))
	if len(rows) == 0 {
		return ""
	}
	return richtext.String(rows[0].Spans)
}

func (v *view) hostButtons(gtx layout.Context, place int) (buttons []layout.FlexChild) {
	h, r := v.host(place), v.status.Rows[place]
	add := func(b *widget.Button, verb string, icon theme.Icon, disabled string, do func(layout.Context)) {
		b.Label, b.Icon, b.Kind, b.Disabled = verb+" "+r.Host, icon, widget.IconOnly, disabled
		if b.Clicked(gtx) {
			do(gtx)
			gtx.Execute(op.InvalidateCmd{})
		}
		buttons = append(buttons, layout.Rigid(b.Widget(v.s.env.UI)))
	}
	var ended, running, waiting string // why a button is disabled
	if r.State.Ended() {
		ended = "It has ended"
	}
	if v.status.Spec.Script != "" && r.State == swarm.Working {
		running = "A script that runs cannot be paused"
	}
	if r.State == swarm.Waiting {
		waiting = "It has not started"
	}
	if v.status.Pausing[place] {
		add(&h.pause, "Resume", theme.IconPlay, "", v.steer(v.live.Resume, place))
	} else {
		add(&h.pause, "Pause", theme.IconPause, cmp.Or(ended, running), v.steer(v.live.Pause, place))
	}
	add(&h.restart, "Restart", theme.IconRefresh, waiting, v.restart(place))
	add(&h.stop, "Stop", theme.IconStop, ended, v.steer(v.live.Stop, place))
	return buttons
}
