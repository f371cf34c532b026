package termview

import (
	"image"
	"time"

	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"

	"hearth/gui/internal/clip"
	"hearth/vt"
)

const (
	multiClick    = 400 * time.Millisecond
	linesPerNotch = 3
	scrollTick    = 30 * time.Millisecond
)

type mouse struct {
	at       image.Point
	mods     vt.Mods
	inside   bool
	held     pointer.Buttons
	link     vt.Link // under the pointer
	reported bool    // the program takes the mouse

	selecting bool
	unit      vt.Unit
	clicks    int
	lastClick time.Duration
	lastCell  image.Point // of the last press
	// forwarded is the buttons whose press went to the program.
	forwarded    pointer.Buttons
	reportedCell image.Point
	nextScroll   time.Time

	spareLines, spareNotches float32
}

var buttons = [...]pointer.Buttons{
	vt.LeftButton:   pointer.ButtonPrimary,
	vt.MiddleButton: pointer.ButtonTertiary,
	vt.RightButton:  pointer.ButtonSecondary,
}

func firstButton(set pointer.Buttons) vt.Button {
	for button, bit := range buttons {
		if set&bit != 0 {
			return vt.Button(button)
		}
	}
	return vt.NoButton
}

func (v *View) pointerShape() pointer.Cursor {
	switch m := &v.mouse; {
	case m.link.Target != "" && m.mods&vt.Ctrl != 0, m.inside && v.foldUnderPointer() != 0:
		return pointer.CursorPointer
	case m.reported, v.blocks.covers(m.at):
		return pointer.CursorDefault
	}
	return pointer.CursorText
}

// cellAt is the cell under a pixel, moved right by nudge pixels. It may lie
// outside the grid.
func (v *View) cellAt(at image.Point, nudge int) image.Point {
	at = at.Sub(v.origin).Add(image.Pt(nudge, 0))
	cell := image.Pt(at.X/v.cell.X, at.Y/v.cell.Y)
	if at.Y < 0 {
		cell.Y--
	}
	return cell
}

func (v *View) pointAt(term *vt.Terminal, at image.Point, nudge int) vt.Point {
	cell := v.cellAt(at, nudge)
	return vt.Point{Line: term.ViewLine(max(0, min(cell.Y, v.grid.Y-1))), Col: cell.X}
}

// selectionPoint is the cell under the pointer when selecting words or lines. Otherwise it is the nearest cell boundary.
func (v *View) selectionPoint(term *vt.Terminal) vt.Point {
	if v.mouse.unit == vt.Words || v.mouse.unit == vt.WholeLines {
		return v.pointAt(term, v.mouse.at, 0)
	}
	return v.pointAt(term, v.mouse.at, v.cell.X/2)
}

func (v *View) pointer(gtx layout.Context, e pointer.Event) {
	m := &v.mouse
	if e.Kind == pointer.Cancel || v.frame == nil {
		*m = mouse{}
		return
	}
	m.at, m.mods, m.inside = e.Position.Round(), modsOf(e.Modifiers), e.Kind != pointer.Leave
	switch e.Kind {
	case pointer.Press:
		pressed := e.Buttons &^ m.held
		m.held = e.Buttons
		v.Focus(gtx)
		v.press(gtx, pressed, e.Time)
	case pointer.Release:
		released := m.held &^ e.Buttons
		m.held = e.Buttons
		v.release(gtx, released)
	case pointer.Move, pointer.Drag:
		if m.selecting {
			v.pane.With(func(term *vt.Terminal) { term.ExtendSelection(v.selectionPoint(term)) })
		} else if m.held == m.forwarded {
			v.report(firstButton(m.forwarded), vt.MouseMove)
		}
	case pointer.Scroll:
		v.wheel(e)
	}
}

func (v *View) report(button vt.Button, action vt.MouseAction) bool {
	m, cell := &v.mouse, v.cellAt(v.mouse.at, 0)
	return v.pane.Report(func(term *vt.Terminal) []byte {
		if action == vt.MouseMove && cell == m.reportedCell && !term.WantsPixels() {
			return nil
		}
		m.reportedCell = cell
		cell.Y = term.ScreenRow(cell.Y)
		return term.EncodeMouse(vt.Mouse{Button: button, Action: action, Mods: m.mods, Cell: cell, Pixel: m.at.Sub(v.origin)})
	})
}

// press gives the button to a program that wants it, unless Shift is held.
func (v *View) press(gtx layout.Context, pressed pointer.Buttons, when time.Duration) {
	m, button := &v.mouse, firstButton(pressed)
	v.endHints()
	var link vt.Link
	v.pane.With(func(term *vt.Terminal) { link = term.LinkAt(v.pointAt(term, m.at, 0)) })
	switch {
	case button == vt.NoButton:
	case button == vt.LeftButton && v.blocks.covers(m.at):
	case button == vt.LeftButton && m.mods == 0 && v.foldUnderPointer() != 0:
		v.pane.With(func(term *vt.Terminal) { term.ToggleFold(v.foldUnderPointer()) })
	case button == vt.LeftButton && m.mods&^vt.Shift == vt.Ctrl && link.Target != "":
		v.host.Open(link)
	case m.mods&vt.Shift == 0 && v.report(button, vt.MousePress):
		m.forwarded |= pressed
	case button == vt.MiddleButton:
		v.RequestPaste(gtx, clip.Primary)
	case button == vt.RightButton:
		v.pane.With(func(term *vt.Terminal) {
			command, _ := term.CommandAt(v.pointAt(term, m.at, 0).Line)
			term.ChooseCommand(command.ID)
		})
		v.host.Menu(m.at, link)
	default:
		v.startSelection(when)
	}
}

// foldUnderPointer is the ID of the command whose folded output the pointer is on, or 0.
func (v *View) foldUnderPointer() int {
	cell := v.cellAt(v.mouse.at, 0)
	if cell.Y < 0 || cell.Y >= len(v.frame.Lines) || cell.X >= len(v.frame.Lines[cell.Y].Glyphs) {
		return 0
	}
	return v.frame.Lines[cell.Y].Folded
}

func (v *View) startSelection(when time.Duration) {
	m, cell := &v.mouse, v.cellAt(v.mouse.at, 0)
	m.clicks++
	if when-m.lastClick > multiClick || cell != m.lastCell {
		m.clicks = 0
	}
	m.selecting = true
	m.lastClick = when
	m.lastCell = cell
	v.pane.With(func(term *vt.Terminal) {
		if m.mods == vt.Shift && !term.WantsMouse() && !term.Selection().Empty() && m.clicks == 0 {
			term.ExtendSelection(v.selectionPoint(term))
			return
		}
		m.unit = [...]vt.Unit{vt.Characters, vt.Words, vt.WholeLines}[m.clicks%3]
		if m.mods&(vt.Alt|vt.Ctrl) != 0 {
			m.unit = vt.Block
		}
		term.Select(m.unit, v.selectionPoint(term))
	})
}

func (v *View) release(gtx layout.Context, released pointer.Buttons) {
	switch m := &v.mouse; {
	case m.forwarded&released != 0:
		m.forwarded &^= released
		v.report(firstButton(released), vt.MouseRelease)
	case m.selecting && released&pointer.ButtonPrimary != 0:
		m.selecting = false
		v.Copy(gtx, clip.Primary)
		if v.look.CopyOnSelect {
			v.Copy(gtx, clip.Clipboard)
		}
	}
}

func (v *View) wheel(e pointer.Event) {
	m, distance, first := &v.mouse, e.Scroll.Y, vt.WheelUp
	switch {
	case m.mods&vt.Shift != 0: // with Shift, the system may report vertical scrolling as horizontal
		distance += e.Scroll.X
	case distance == 0:
		distance, first = e.Scroll.X, vt.WheelLeft
	}
	notches := distance / v.look.Notch
	var wanted, alternate bool
	v.pane.With(func(term *vt.Terminal) { wanted, alternate = term.WantsMouse(), term.OnAlternateScreen() })
	if !alternate && (!wanted || m.mods&vt.Shift != 0) {
		if first == vt.WheelUp {
			v.scroll(notches * linesPerNotch)
		}
		return
	}
	if !wanted { // the wheel is sent as arrow keys, one for each line
		notches *= linesPerNotch
	}
	steps := takeWhole(&m.spareNotches, notches)
	if steps > 0 {
		first++
	}
	for range max(steps, -steps) {
		v.report(first, vt.MousePress)
	}
}

// dragScroll scrolls while a selection is dragged past the top or bottom.
func (v *View) dragScroll(gtx layout.Context) {
	m := &v.mouse
	if !m.selecting {
		return
	}
	y := v.cellAt(m.at, 0).Y
	beyond := y - max(0, min(y, v.grid.Y-1))
	if beyond == 0 {
		return
	}
	if !gtx.Now.Before(m.nextScroll) {
		m.nextScroll = gtx.Now.Add(scrollTick)
		v.pane.With(func(term *vt.Terminal) {
			term.ScrollBy(beyond)
			term.ExtendSelection(v.selectionPoint(term))
		})
	}
	gtx.Execute(op.InvalidateCmd{At: m.nextScroll})
}
