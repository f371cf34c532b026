package termview

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"time"

	"gioui.org/layout"
	"gioui.org/op"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/vt"
)

// The actions that a block's controls perform, after choosing the block's command.
const (
	FoldAction       = "command_fold"
	CopyOutputAction = "command_copy_output"
	RunAgainAction   = "command_run_again"
	AgentAction      = "command_to_agent"
	MenuAction       = "command_menu"
)

// BlockOptions are the pane's choices for how commands show.
type BlockOptions struct {
	// Pin keeps the command of a long output over the first row.
	Pin bool
	// OfferAgent shows a hint after a failure.
	OfferAgent bool
}

// blocks holds the controls that are drawn over commands.
type blocks struct {
	tools   []tool
	hovered int // the ID of the command that the tools belong to
	offer   widget.Button
	offered int // the ID of the command that offer belongs to
	pin     widget.Control
	pinned  int
	// covered holds the areas of the last frame's controls. A press there does not go to the terminal.
	covered []image.Rectangle
}

type tool struct {
	action string
	widget.Button
}

func newTools() []tool {
	icon := func(action, label string, icon theme.Icon) tool {
		return tool{action, widget.Button{Label: label, Icon: icon, Kind: widget.IconOnly, Small: true, NoFocus: true}}
	}
	return []tool{
		icon(FoldAction, "Fold", theme.IconDown),
		icon(CopyOutputAction, "Copy the output", theme.IconCopy),
		icon(RunAgainAction, "Run again", theme.IconRefresh),
		icon(MenuAction, "More", theme.IconMore),
	}
}

func (b *blocks) covers(at image.Point) bool { return slices.ContainsFunc(b.covered, at.In) }

// readBlockControls performs what was clicked.
func (v *View) readBlockControls(gtx layout.Context) {
	b := &v.blocks
	perform := func(action string, id int) {
		v.Focus(gtx)
		v.pane.With(func(term *vt.Terminal) { term.ChooseCommand(id) })
		v.host.Perform(gtx, action)
		if action != MenuAction {
			v.pane.With(func(term *vt.Terminal) { term.ChooseCommand(0) })
		}
	}
	for i := range b.tools {
		if b.hovered != 0 && b.tools[i].Clicked(gtx) {
			perform(b.tools[i].action, b.hovered)
		}
	}
	if b.offered != 0 && b.offer.Clicked(gtx) {
		perform(AgentAction, b.offered)
	}
	if b.pinned != 0 && b.pin.Clicked(gtx) {
		v.Focus(gtx)
		v.pane.With(func(term *vt.Terminal) {
			if c, found := term.Command(b.pinned); found {
				term.ScrollTo(c.Prompt.Line)
			}
		})
	}
}

// rowsOf is the rows of the view that a command has, from first to end-1.
func (v *View) rowsOf(c *vt.Command) (first, end int) {
	first, _ = v.frame.Row(c.Prompt.Line)
	end, _ = v.frame.Row(c.End())
	return first, end
}

// rowBounds is the pixels of the rows from first to end-1.
func (v *View) rowBounds(first, end int) image.Rectangle {
	return image.Rect(0, first*v.cell.Y, v.frame.Cols*v.cell.X, end*v.cell.Y).Add(v.origin)
}

// MenuAnchor is where the menu of the chosen command belongs: at the pointer if that is on a control, and else at its prompt.
func (v *View) MenuAnchor() image.Rectangle {
	if v.mouse.inside && v.blocks.covers(v.mouse.at) {
		return image.Rectangle{Min: v.mouse.at, Max: v.mouse.at}
	}
	var row int
	v.pane.With(func(term *vt.Terminal) {
		c, _ := term.CurrentCommand()
		row = max(0, min(term.ViewRow(c.Prompt.Line), v.grid.Y-1))
	})
	corner := v.origin.Add(image.Pt(0, row*v.cell.Y))
	return image.Rectangle{Min: corner, Max: corner.Add(v.cell)}
}

// drawBlocks draws each command's result beside its prompt, and the controls of the one under the pointer.
func (v *View) drawBlocks(gtx layout.Context, ui *widget.UI) {
	b, f, m := &v.blocks, v.frame, &v.mouse
	pointing := m.inside && !m.selecting && !m.reported && !v.modes.on()
	if !pointing || !b.covers(m.at) { // the tools may extend beyond their command's rows
		b.hovered = 0
	}
	b.covered = b.covered[:0]
	b.offered = 0
	b.pinned = 0
	for i := range f.Commands {
		first, end := v.rowsOf(&f.Commands[i])
		if area := v.rowBounds(first, end); pointing && b.hovered == 0 && m.at.Y >= area.Min.Y && m.at.Y < area.Max.Y {
			b.hovered = f.Commands[i].ID
		}
	}
	for i := range f.Commands {
		c := &f.Commands[i]
		first, end := v.rowsOf(c)
		if c.ID == f.Chosen {
			outline := v.rowBounds(first, end)
			outline.Min.X, outline.Max.X = outline.Min.X-gtx.Dp(4), outline.Max.X+gtx.Dp(4)
			ui.DrawBox(gtx.Ops, outline, theme.Box{Border: theme.Mix(Color(f.Background), ui.Accent, 0.7), Width: gtx.Dp(1)})
		}
		_, promptShows := f.Row(c.Prompt.Line)
		switch {
		case i == 0 && v.pins():
			v.drawPinned(gtx, ui, c)
		case promptShows && !c.Cleared && v.modes.picking == nil:
			v.drawHeader(gtx, ui, c, first)
		}
	}
}

// pins reports whether the pinned command covers the first row. It does not while that row has a selection, or a mode is on.
func (v *View) pins() bool {
	f := v.frame
	from, to := f.Selection.Columns(f.Top)
	selected := !f.Selection.Empty() && from < to
	return v.Blocks.Pin && f.Pinned != "" && !v.modes.on() && !selected
}

// drawHeader draws a command's details in a blank part of its prompt. They cover text only while the command is hovered.
func (v *View) drawHeader(gtx layout.Context, ui *widget.UI, c *vt.Command, first int) {
	last, _ := v.frame.Row(c.Output.Start.Line)
	for _, withOffer := range slices.Compact([]bool{v.offersAgent(c), false}) {
		details := v.recordDetails(gtx, ui, c, withOffer)
		for row := first; row < max(last, first+1) && row < len(v.frame.Lines); row++ {
			if right, fits := gapIn(v.frame.Lines[row], v.frame, details.size.X/v.cell.X+2); fits {
				v.placeDetails(gtx, details, v.origin.X+right*v.cell.X, row)
				return
			}
		}
		if c.ID == v.blocks.hovered {
			bounds := v.detailsBounds(details, v.rowBounds(0, 1).Max.X, first)
			ui.DrawBox(gtx.Ops, bounds.Inset(-gtx.Dp(2)), theme.Box{Fill: ui.Panel, Radius: gtx.Dp(theme.Corner)})
			v.placeDetails(gtx, details, bounds.Max.X, first)
			return
		}
	}
}

// gapIn finds the last run of blank columns that is wide enough, and returns the column at which details would end there.
// A shell may have a second prompt at the right.
func gapIn(line *vt.Line, f *vt.Frame, width int) (right int, found bool) {
	if f.Cols-len(line.Glyphs) >= width {
		return f.Cols, true
	}
	run := 0
	for x, g := range slices.Backward(line.Glyphs) {
		run++
		if g.Rune != 0 || g.Width == 0 || g.Bg != f.Background {
			run = 0
		}
		if run > width {
			return x + width, true
		}
	}
	return 0, false
}

func (v *View) drawPinned(gtx layout.Context, ui *widget.UI, c *vt.Command) {
	b, row := &v.blocks, v.rowBounds(0, 1)
	bar := image.Rect(0, 0, gtx.Constraints.Max.X, row.Max.Y)
	theme.Fill(gtx.Ops, bar, ui.Panel)
	theme.Fill(gtx.Ops, image.Rect(0, bar.Max.Y-gtx.Dp(1), bar.Max.X, bar.Max.Y), ui.Line)
	details := v.recordDetails(gtx, ui, c, v.offersAgent(c))
	name := image.Rect(row.Min.X, 0, max(row.Min.X, row.Max.X-details.size.X-gtx.Dp(8)), bar.Max.Y)
	text := ui.Label(Legible(strings.Join(strings.Fields(v.frame.Pinned), " "))).Mono().Sized(theme.TextSmall).Lines(1)
	b.pin.Label = "Scroll to the command"
	b.pin.Tooltip = "Scroll to the command"
	b.pin.NoFocus = true
	widget.Place(gtx, name, func(gtx layout.Context) layout.Dimensions {
		return layout.W.Layout(gtx, func(gtx layout.Context) layout.Dimensions { return b.pin.Layout(gtx, ui, text.Layout) })
	})
	b.pinned, b.covered = c.ID, append(b.covered, bar)
	details.middle = bar.Max.Y / 2
	v.placeDetails(gtx, details, row.Max.X, 0)
}

// details is a command's result and controls, laid out and not yet placed.
type details struct {
	call op.CallOp
	size image.Point
	// middle, if set, is the height to centre them on, in place of their row.
	middle      int
	hasControls bool
}

func (v *View) recordDetails(gtx layout.Context, ui *widget.UI, c *vt.Command, withOffer bool) details {
	b := &v.blocks
	var parts []layout.FlexChild
	if c.ID == b.hovered {
		b.tools[0].Label, b.tools[0].Icon = "Fold", theme.IconDown
		if c.Folded {
			b.tools[0].Label, b.tools[0].Icon = "Unfold", theme.IconRight
		}
		b.tools[0].Disabled, b.tools[2].Disabled = "", ""
		if c.Running {
			b.tools[0].Disabled = "The command is still running"
		}
		b.tools[2].Tooltip = "Run again: " + Legible(c.Text)
		if c.Text == "" {
			b.tools[2].Disabled = NoCommandText
		}
		for i := range b.tools {
			b.tools[i].Hint = v.host.Hint(b.tools[i].action)
			parts = append(parts, layout.Rigid(b.tools[i].Widget(ui)))
		}
	}
	if withOffer {
		b.offered = c.ID
		b.offer.Label, b.offer.Hint = "Ask the agent", v.host.Hint(AgentAction)
		b.offer.Kind = widget.Ghost
		b.offer.Small = true
		b.offer.NoFocus = true
		parts = append(parts, layout.Rigid(b.offer.Widget(ui)))
	}
	hasControls := len(parts) > 0
	if c.Status > 0 {
		parts = append(parts, layout.Rigid(small(ui, fmt.Sprint("exit ", c.Status), failureColor(ui, c.Status))))
	}
	if c.Took > 0 {
		parts = append(parts, layout.Rigid(small(ui, formatDuration(c.Took), theme.Mix(ui.Dim, ui.Background, 0.2))))
	}
	recording := op.Record(gtx.Ops)
	gtx.Constraints.Min = image.Point{}
	size := widget.Row(6, parts...)(gtx).Size
	return details{call: recording.Stop(), size: size, hasControls: hasControls}
}

func (v *View) detailsBounds(d details, right, row int) image.Rectangle {
	middle := d.middle
	if middle == 0 {
		middle = v.origin.Y + row*v.cell.Y + v.cell.Y/2
	}
	corner := image.Pt(right-d.size.X, middle-d.size.Y/2)
	return image.Rectangle{Min: corner, Max: corner.Add(d.size)}
}

func (v *View) placeDetails(gtx layout.Context, d details, right, row int) {
	bounds := v.detailsBounds(d, right, row)
	defer op.Offset(bounds.Min).Push(gtx.Ops).Pop()
	d.call.Add(gtx.Ops)
	if d.hasControls {
		v.blocks.covered = append(v.blocks.covered, bounds)
	}
}

// NoCommandText says why a command has no text to copy or to run.
const NoCommandText = "The shell did not tell what was typed"

// offersAgent is true for the latest command, if it has failed.
func (v *View) offersAgent(c *vt.Command) bool {
	return v.Blocks.OfferAgent && c.ID == v.frame.Latest && Failed(c.Status)
}

// Failed reports whether a status is a failure, and not the user's Ctrl+C, Ctrl+Z or closed pager.
func Failed(status int) bool {
	const interrupted, brokenPipe, suspendedOnMac, suspended = 130, 141, 146, 148
	return status > 0 && !slices.Contains([]int{interrupted, brokenPipe, suspendedOnMac, suspended}, status)
}

func failureColor(ui *widget.UI, status int) color.NRGBA {
	if Failed(status) {
		return ui.Error
	}
	return ui.Dim
}

func formatDuration(d time.Duration) string {
	switch seconds := int(d.Seconds()); {
	case d < time.Second:
		return fmt.Sprintf("%d ms", max(1, d.Milliseconds()))
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Truncate(100*time.Millisecond).Seconds())
	case d < time.Hour:
		return fmt.Sprintf("%d min %d s", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("%d h %d min", seconds/3600, seconds/60%60)
	}
}

func small(ui *widget.UI, text string, fg color.NRGBA) layout.Widget {
	return ui.Label(text).Sized(theme.TextCaption).In(fg).Lines(1).Layout
}

// drawTip writes Tip along the bottom, while the rows there are empty.
func (v *View) drawTip(gtx layout.Context, ui *widget.UI) {
	const rows = 3
	f := v.frame
	first := len(f.Lines) - rows
	hasText := func(line *vt.Line) bool { return len(line.Glyphs) > 0 }
	if v.Tip == "" || first < 1 || f.Cursor.Line >= f.Numbers[first] || slices.ContainsFunc(f.Lines[first:], hasText) || v.modes.on() {
		return
	}
	widget.Place(gtx, v.rowBounds(first, len(f.Lines)), func(gtx layout.Context) layout.Dimensions {
		return layout.SW.Layout(gtx, ui.Label(v.Tip).In(ui.Dim).Lines(2).Layout)
	})
}
