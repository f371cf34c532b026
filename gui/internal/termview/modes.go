package termview

import (
	"context"
	"image"
	"regexp"
	"slices"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"

	"hearth/gui/internal/clip"
	"hearth/gui/internal/copymode"
	"hearth/gui/internal/future"
	"hearth/gui/internal/hints"
	"hearth/gui/internal/search"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/vt"
)

// modes are the states in which keys work on the view, and do not reach the program. At most one is on.
type modes struct {
	copying *copymode.Mode
	pattern *regexp.Regexp // of the last search in copy mode
	finding *future.Future[bool]
	missed  bool     // the last search found nothing
	waiting []vt.Key // pressed while a search runs

	// While picking, the view keeps its frame, so that output cannot move a label to another link.
	picking *hints.Picker
	shown   []hints.Hint
}

func (m *modes) on() bool { return m.copying != nil || m.picking != nil }

// claims reports whether the active mode takes a key, even if it is also the shortcut of an action.
func (m *modes) claims(e key.Event) bool {
	return m.on() && (e.Name == key.NameEscape || e.Name == "C" && e.Modifiers == key.ModCtrl)
}

// ToggleCopyMode starts or ends copy mode.
func (v *View) ToggleCopyMode() {
	wasOn := v.modes.copying != nil
	v.endModes()
	if !wasOn {
		v.pane.With(func(term *vt.Terminal) { v.modes.copying = copymode.Start(term) })
	}
}

// ShowHints labels what can be picked in the view, and reports whether there is anything.
func (v *View) ShowHints() bool {
	var frame *vt.Frame
	var links []vt.Link
	v.pane.With(func(term *vt.Terminal) {
		frame = term.Frame()
		links = term.LinksIn(frame)
	})
	if len(links) == 0 {
		return false
	}
	v.endModes()
	v.frame, v.modes.picking = frame, hints.New(links)
	v.modes.shown = v.modes.picking.Shown()
	return true
}

func (v *View) endModes() {
	v.modes.finding.Cancel()
	if v.modes.copying != nil {
		v.pane.With((*vt.Terminal).HideCaret)
	}
	v.modes = modes{}
}

func (v *View) endHints() {
	if v.modes.picking != nil {
		v.modes = modes{}
	}
}

// send gives a key to the mode that is on, or else to the program.
func (v *View) send(gtx layout.Context, k vt.Key) {
	switch m := &v.modes; {
	case !m.on():
		v.host.Press(k)
		return
	case m.picking != nil:
		v.pick(gtx, k)
	case m.finding != nil:
		m.waiting = append(m.waiting, k)
	default:
		v.pressInCopyMode(gtx, k)
	}
	if !v.modes.on() {
		v.keyboard.swallowed, v.keyboard.down = v.keyboard.down, ""
	}
}

func (v *View) pick(gtx layout.Context, k vt.Key) {
	picker := v.modes.picking
	link, done := picker.Press(k)
	if !done {
		v.modes.shown = picker.Shown()
		return
	}
	v.endHints()
	switch {
	case link.Target == "":
	case picker.Verb == hints.Insert:
		v.host.Insert(link)
	case picker.Verb == hints.Open && link.Kind != vt.ValueLink:
		v.host.Open(link)
	default:
		copyText(gtx, link.Target)
	}
}

func copyText(gtx layout.Context, text string) {
	clip.Write(gtx, clip.Primary, text)
	clip.Write(gtx, clip.Clipboard, text)
}

func (v *View) pressInCopyMode(gtx layout.Context, k vt.Key) {
	m := &v.modes
	var result copymode.Result
	v.pane.With(func(term *vt.Terminal) { result = m.copying.Press(term, k) })
	m.missed = m.missed && k.Action == vt.Release
	switch {
	case result.Done:
		*m = modes{}
		if result.Copy != "" {
			copyText(gtx, result.Copy)
		}
	case result.Search != 0:
		v.searchFromCaret(result.Search)
	}
}

func (v *View) searchFromCaret(step int) {
	pattern := search.Compile(v.modes.copying.Query)
	v.modes.pattern, v.modes.missed = pattern, pattern == nil
	if pattern == nil {
		return
	}
	var from vt.Point
	v.pane.With(func(term *vt.Terminal) { from = term.Caret() })
	v.modes.finding = future.Start(context.Background(), v.host.Wake, func(ctx context.Context) (bool, error) {
		match, found := search.Nearest(ctx, v.pane, pattern, from, step)
		v.pane.With(func(term *vt.Terminal) {
			if found && ctx.Err() == nil {
				term.Reveal(match.Start.Line)
				term.MoveCaret(match.Start, true)
			}
		})
		return found, nil
	})
}

// finishSearch handles the end of a search, and replays the keys that were pressed during it.
func (v *View) finishSearch(gtx layout.Context) {
	m := &v.modes
	if m.finding == nil || !m.finding.Ready() {
		return
	}
	found, _ := m.finding.Result() // a search cannot fail
	waiting := m.waiting
	m.finding = nil
	m.waiting = nil
	m.missed = !found
	for _, k := range waiting {
		v.send(gtx, k)
	}
	gtx.Execute(op.InvalidateCmd{})
}

// markHints tints what can be picked in a row, and writes the labels over the starts.
func (v *View) markHints(row *overlay, number int) {
	for _, hint := range v.modes.shown {
		from, to := hint.Columns(number)
		row.tint(from, to, v.look.Selection)
	}
	for _, hint := range v.modes.shown {
		if hint.Start.Line != number {
			continue
		}
		from := max(0, min(hint.Start.Col, v.frame.Cols-len(hint.Label)))
		cells := row.cells(from, from+len(hint.Label))
		for i := range cells {
			cells[i] = vt.Glyph{Fg: v.frame.Background, Bg: v.frame.CursorColor, Attr: vt.Bold, Width: 1}
			if i < len(hint.Label) {
				cells[i].Rune = rune(hint.Label[i])
			}
		}
	}
}

// markCaret draws copy mode's caret as a block in the colour of the text.
func (v *View) markCaret(row *overlay) {
	cells := row.cells(v.frame.Caret.Col, v.frame.Caret.Col+1)
	for i := range cells {
		cells[i].Fg, cells[i].Bg = v.frame.Background, v.frame.Foreground
	}
}

// drawMode names the mode that is on and its main keys, in a right corner that is not in the way.
func (v *View) drawMode(gtx layout.Context, ui *widget.UI) {
	const clearRows = 2
	m, f := &v.modes, v.frame
	var title, keys string
	var inTheWay bool
	switch {
	case m.picking != nil:
		title, keys = "Type a label to "+m.picking.Verb.String(), "Shift opens · Tab copy, open or insert · Esc"
		inTheWay = slices.ContainsFunc(m.shown, func(hint hints.Hint) bool {
			row, _ := f.Row(hint.Start.Line)
			return row >= len(f.Lines)-clearRows && hint.Start.Col > f.Cols/3
		})
	case m.copying != nil && f.Caret != nil:
		title, keys = "Copy mode", "v select · y copy · / ? find · Esc"
		if draft := m.copying.Draft(); draft != "" {
			keys = Legible(draft)
		} else if m.missed {
			keys = "No matches"
		}
		row, _ := f.Row(f.Caret.Line)
		inTheWay = row >= len(f.Lines)-clearRows && f.Caret.Col > f.Cols/3
	default:
		return
	}
	corner := layout.SE
	if inTheWay {
		corner = layout.NE
	}
	words := widget.Row(2*theme.Step, layout.Rigid(small(ui, title, ui.Accent)), layout.Rigid(small(ui, keys, ui.Dim)))
	widget.Place(gtx, image.Rectangle{Max: gtx.Constraints.Max}.Inset(gtx.Dp(theme.Step)), func(gtx layout.Context) layout.Dimensions {
		return corner.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
			recording := op.Record(gtx.Ops)
			dims := widget.Pad(2*theme.Step, theme.Step).Layout(gtx, words)
			call := recording.Stop()
			box := theme.Box{Fill: ui.Panel, Border: ui.Line, Width: gtx.Dp(1), Radius: gtx.Dp(theme.Corner)}
			ui.DrawBox(gtx.Ops, image.Rectangle{Max: dims.Size}, box)
			call.Add(gtx.Ops)
			return dims
		})
	})
}
