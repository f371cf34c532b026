// Package termview shows a pane in the window, and turns Gio's input into the terminal's.
//
// A [View] draws the latest [vt.Frame] of a [sessions.Pane].
// It applies the selection, the search matches and the cursor to each row, and has a [raster.Painter] draw it.
// Row images are cached by content, so a row that only scrolls is not drawn again.
//
// A key is first offered to [Host.Shortcut]. Otherwise it goes to copy mode or hint mode if one is on, or else to [Host.Press].
//
// Everything here belongs to the goroutine that draws the window.
package termview

import (
	"image"
	"image/color"
	"regexp"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"hearth/gui/internal/raster"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions"
	"hearth/vt"
)

const (
	blinkPhase  = 550 * time.Millisecond
	blinkWhile  = 10 * time.Second // so that an idle window draws nothing
	flashLength = 150 * time.Millisecond
)

// Host is a view's interface to its window.
type Host interface {
	// Shortcut performs a key's action, if it has one that applies now.
	Shortcut(gtx layout.Context, e key.Event) bool
	// Press and Paste pass input on to this pane, and any that share it.
	Press(k vt.Key)
	Paste(text string)
	// Menu opens the context menu at a point of the view.
	Menu(at image.Point, link vt.Link)
	// Open follows a link, or opens its file. Insert types its text.
	Open(link vt.Link)
	Insert(link vt.Link)
	// Perform runs an action on this pane, and Hint names its key.
	Perform(gtx layout.Context, action string)
	Hint(action string) string
	// Wake asks for a frame. It is safe from any goroutine.
	Wake()
}

// Look is the appearance that all views of a window share.
type Look struct {
	Painter      *raster.Painter
	Selection    vt.RGB
	Match        vt.RGB
	CopyOnSelect bool
	// PadX and PadY are the space on each side of the grid.
	PadX, PadY unit.Dp
	// Notch is the distance that the system reports for one step of a wheel.
	Notch float32
}

// SizeFor is the size of a view that shows exactly cols by rows.
func (l *Look) SizeFor(metric unit.Metric, cols, rows int) image.Point {
	cell := l.Painter.Cell
	return image.Pt(cols*cell.X+2*metric.Dp(l.PadX), rows*cell.Y+2*metric.Dp(l.PadY))
}

// View is one pane on the screen. It is its own event tag.
type View struct {
	// Highlight marks its matches in the visible rows.
	Highlight *regexp.Regexp
	// Searched is the ID of the command to whose output Highlight is limited, or 0.
	Searched int
	Blocks   BlockOptions
	// Tip is a dim line of text for an empty screen.
	Tip string

	pane *sessions.Pane
	host Host
	look *Look

	frame    *vt.Frame
	received int
	rows     rowCache
	bar      widget.Scrollbar
	origin   image.Point
	grid     image.Point // in cells
	cell     image.Point
	focused  bool
	active   time.Time // when the cursor last started a blink
	flashEnd time.Time

	keyboard keyboard
	mouse    mouse
	modes    modes
	blocks   blocks
}

// New returns a view of pane.
func New(pane *sessions.Pane, host Host, look *Look) *View {
	return &View{pane: pane, host: host, look: look, blocks: blocks{tools: newTools()}}
}

// SetLook replaces the look, after the view has moved to another window.
func (v *View) SetLook(look *Look) {
	v.Hide()
	v.look, v.mouse = look, mouse{}
}

// Focus gives the view the focus.
func (v *View) Focus(gtx layout.Context) { gtx.Execute(key.FocusCmd{Tag: v}) }

// Flash outlines the view for a moment.
func (v *View) Flash() { v.flashEnd = time.Now().Add(flashLength) }

// Hide frees the images of a view that is out of sight.
func (v *View) Hide() {
	v.rows = rowCache{}
	v.setFocused(false)
}

// Received is the number of bytes of output that the last frame brought.
func (v *View) Received() int { return v.received }

// Grid is the view's size in cells.
func (v *View) Grid() image.Point { return v.grid }

// Update handles input. A window calls it before it lays anything out, since
// a key can change what there is to lay out.
func (v *View) Update(gtx layout.Context) {
	if !gtx.Enabled() {
		v.mouse = mouse{}
		v.setFocused(false)
		return
	}
	v.finishSearch(gtx)
	v.readEvents(gtx)
	v.readBlockControls(gtx)
}

// Layout draws the pane to fill the constraints. behind is the
// colour already there.
func (v *View) Layout(gtx layout.Context, ui *widget.UI, behind vt.RGB) layout.Dimensions {
	size := gtx.Constraints.Max
	v.fit(gtx, size)
	v.dragScroll(gtx)
	previous := v.frame
	v.frame, v.received = v.pane.Frame()
	if v.modes.picking != nil {
		v.frame = previous
	}
	if v.Searched != 0 {
		marked := *v.frame
		marked.Chosen = v.Searched
		v.frame = &marked
	}
	if previous == nil || previous.Cursor != v.frame.Cursor {
		v.active = gtx.Now
	}

	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, v)
	semantic.DescriptionOp("Terminal").Add(gtx.Ops)
	v.pointerShape().Add(gtx.Ops)
	if v.frame.Background != behind {
		theme.Fill(gtx.Ops, image.Rectangle{Max: size}, Color(v.frame.Background))
	}
	v.drawRows(gtx)
	v.drawMarks(gtx, ui)
	v.drawBlocks(gtx, ui)
	v.drawTip(gtx, ui)
	v.drawMode(gtx, ui)
	v.placeInputMethod(gtx)
	v.scrollbar(gtx, ui, size)
	v.drawLinkTarget(gtx, ui)
	if gtx.Now.Before(v.flashEnd) {
		ui.DrawBox(gtx.Ops, image.Rectangle{Max: size}, theme.Box{Border: ui.NeedsYou, Width: gtx.Dp(2)})
		gtx.Execute(op.InvalidateCmd{At: v.flashEnd})
	}
	return layout.Dimensions{Size: size}
}

// Color converts a terminal's colour.
func Color(c vt.RGB) color.NRGBA {
	r, g, b := c.Channels()
	return color.NRGBA{R: r, G: g, B: b, A: 0xff}
}

func (v *View) fit(gtx layout.Context, size image.Point) {
	v.origin = image.Pt(gtx.Dp(v.look.PadX), gtx.Dp(v.look.PadY))
	cell, inner := v.look.Painter.Cell, size.Sub(v.origin.Mul(2))
	if grid := image.Pt(max(vt.MinCols, inner.X/cell.X), max(1, inner.Y/cell.Y)); grid != v.grid || cell != v.cell {
		v.grid, v.cell = grid, cell
		v.endHints()
		v.pane.Resize(grid.X, grid.Y, cell.X, cell.Y)
	}
}

// cursorLit reports whether a blinking cursor is in its visible phase.
func (v *View) cursorLit(gtx layout.Context) bool {
	since := gtx.Now.Sub(v.active)
	if !v.frame.CursorStyle.Blink || !v.focused || since >= blinkWhile {
		return true
	}
	gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(blinkPhase - since%blinkPhase)})
	return since/blinkPhase%2 == 0
}

// drawMarks shows in the margin how each command ended.
func (v *View) drawMarks(gtx layout.Context, ui *widget.UI) {
	left := max(0, v.origin.X-gtx.Dp(8))
	for y, mark := range v.frame.Marks {
		fg := ui.Error
		switch mark {
		case vt.Succeeded:
			fg = theme.Mix(Color(v.frame.Background), ui.OK, 0.45)
		case vt.NoMark, vt.Prompt:
			continue
		}
		top := v.origin.Y + y*v.cell.Y
		theme.Fill(gtx.Ops, image.Rect(left, top+gtx.Dp(2), left+gtx.Dp(2), top+v.cell.Y-gtx.Dp(2)), fg)
	}
}

// scrollbar shows while the user is in the scrollback, or near the edge.
func (v *View) scrollbar(gtx layout.Context, ui *widget.UI, size image.Point) {
	f := v.frame
	if !f.Scrolled && (!v.mouse.inside || v.mouse.at.X < size.X-gtx.Dp(24)) {
		return
	}
	total := float32(max(f.Total, len(f.Lines)))
	start := float32(f.Above) / total
	moved := v.bar.Layout(gtx, ui, size, start, start+float32(len(f.Lines))/total)
	v.scroll(moved * total)
}

// scroll moves the view by lines. Fractions are carried over to the next call.
func (v *View) scroll(lines float32) {
	if whole := takeWhole(&v.mouse.spareLines, lines); whole != 0 {
		v.pane.With(func(term *vt.Terminal) { term.ScrollBy(whole) })
	}
}

func takeWhole(spare *float32, add float32) int {
	whole := int(*spare + add)
	*spare += add - float32(whole)
	return whole
}

// drawLinkTarget shows where the link under the pointer leads.
func (v *View) drawLinkTarget(gtx layout.Context, ui *widget.UI) {
	link := v.mouse.link
	if link.Target == "" {
		return
	}
	text := "Ctrl+click opens " + Legible(link.Target)
	corner := layout.SW
	if v.mouse.at.Y > gtx.Constraints.Max.Y-3*v.cell.Y {
		corner = layout.NE
	}
	gtx.Constraints.Min = gtx.Constraints.Max
	corner.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
		return layout.UniformInset(theme.Step).Layout(gtx, ui.Chip(text, ui.Text))
	})
}

// CursorBounds is the cursor's cell in the last frame, relative to the view.
func (v *View) CursorBounds() image.Rectangle {
	if v.frame == nil {
		return image.Rectangle{}
	}
	row, _ := v.frame.Row(v.frame.Cursor.Line)
	corner := v.origin.Add(image.Pt(v.frame.Cursor.Col*v.cell.X, row*v.cell.Y))
	return image.Rectangle{corner, corner.Add(v.cell)}
}
