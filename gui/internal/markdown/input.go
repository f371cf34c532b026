package markdown

import (
	"image"
	"math"
	"slices"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	gioclip "gioui.org/op/clip"

	"hearth/gui/internal/clip"
	"hearth/gui/internal/widget"
)

const doubleClick = 400 * time.Millisecond

// hover is the pointer over a row. Its address is the row's tag.
type hover struct {
	over    bool
	at      image.Point
	pressed string // the link under the button
	down    bool
}

// listen registers the row for pointer events, until the result is popped.
//
// Every row also carries the tag of the whole answer, which gets the drag. A row's own tag would lose the drag when it scrolls out of view.
func (v *View) listen(f frame, state *rowState, size image.Point) gioclip.Stack {
	area := gioclip.Rect{Max: size}.Push(f.Ops)
	event.Op(f.Ops, &v.selection)
	event.Op(f.Ops, &state.hover)
	v.point(f, state)
	t := state.targetAt(state.hover.at)
	pointed := state.hover.over && v.empty()
	if pointed && t.note != "" {
		f.ui.Tip(f.Context, state, t.bounds, t.note)
	}
	if pointed && (t.link != "" || f.row().Summary) {
		pointer.CursorPointer.Add(f.Ops)
	} else if len(state.placed) > 0 {
		pointer.CursorText.Add(f.Ops)
	}
	return area
}

func (v *View) point(f frame, state *rowState) {
	h := &state.hover
	h.over = h.over && f.Enabled()
	for {
		kinds := pointer.Press | pointer.Release | pointer.Move | pointer.Enter | pointer.Leave | pointer.Cancel
		ev, ok := f.Event(pointer.Filter{Target: h, Kinds: kinds})
		if !ok {
			return
		}
		e, _ := ev.(pointer.Event)
		h.at, h.over = e.Position.Round(), e.Kind != pointer.Leave && e.Kind != pointer.Cancel
		link := state.targetAt(h.at).link
		switch {
		case e.Kind == pointer.Press && e.Buttons == pointer.ButtonSecondary:
			v.openMenu(f, state, link)
		case e.Kind == pointer.Press && e.Buttons&^pointer.ButtonPrimary == 0:
			h.pressed, h.down = link, true
		case e.Kind == pointer.Release:
			if link != "" && link == h.pressed && v.empty() && f.style.Open != nil {
				f.style.Open(link)
			} else if h.down && f.row().Summary && (v.empty() || v.clicks > 1) {
				v.head = v.anchor // a quick second click toggles again, and selects nothing
				v.toggleFold(f.index)
				f.Execute(op.InvalidateCmd{})
			}
			h.pressed, h.down = "", false
		}
	}
}

func (v *View) openMenu(f frame, state *rowState, link string) {
	selected := copyItem(f.ui, "Copy", v.Selected())
	selected.Hint = "Ctrl+C"
	if v.empty() {
		selected.Disabled = "Nothing is selected"
	}
	items := []widget.MenuItem{selected, {Label: "Select all", Hint: "Ctrl+A", Do: v.selectAll}}
	if link != "" {
		items = append(items, copyItem(f.ui, "Copy link", link))
	}
	if cell := state.positionAt(state.hover.at).cell; cell < len(f.row().Cells) {
		items = append(append(items, widget.MenuItem{}), tableMenu(f, cell)...)
	}
	f.ui.OpenMenu(f.Context, image.Rectangle{Min: state.hover.at, Max: state.hover.at}, items...)
}

func (v *View) selectAll(gtx layout.Context) {
	v.anchor, v.head, v.focused = position{}, endOf(v.Len()-1), false
	gtx.Execute(op.InvalidateCmd{})
}

// update handles the answer's events when its first row of a frame is laid out.
func (v *View) update(f frame) {
	state := v.rows[f.index]
	if len(v.shown) > 0 && f.Now.Equal(v.now) && !slices.Contains(v.shown, state) {
		v.shown = append(v.shown, state)
		return
	}
	v.now, v.before, v.shown = f.Now, v.shown, v.before[:0]
	v.shown = append(v.shown, state)
	slices.SortFunc(v.before, func(a, b *rowState) int { return a.index - b.index })
	v.dragging = v.dragging && f.Enabled()
	for {
		ev, ok := f.Event(pointer.Filter{Target: &v.selection, Kinds: pointer.Press | pointer.Drag | pointer.Release | pointer.Cancel})
		if !ok {
			break
		}
		if e, ok := ev.(pointer.Event); ok && len(v.before) > 0 {
			v.drag(f, e)
		}
	}
	if v.dragging && v.pull != 0 && f.style.Scroll != nil {
		v.followPointer(f)
	}
	if !v.empty() {
		v.keys(f)
	} else {
		v.focused = false
	}
}

// locate returns the text position at a point, its row, and how far the point lies beyond the visible rows.
// Gio reports the point relative to the last area that carried the tag, which is the lowest row.
func (v *View) locate(at image.Point) (p position, in *rowState, beyond int) {
	for i, row := range slices.Backward(v.before) {
		if i < len(v.before)-1 {
			at.Y += row.height
		}
		if at.Y < 0 && i > 0 {
			continue
		}
		// A list lays out one row more than it shows at either end.
		if i == len(v.before)-1 && at.Y >= 0 && row.index < v.Len()-1 {
			beyond = at.Y + 1
		} else if i == 0 && at.Y < row.height && row.index > 0 {
			beyond = at.Y - row.height
		}
		return row.positionAt(at), row, beyond
	}
	return position{}, nil, 0
}

func (v *View) drag(f frame, e pointer.Event) {
	p, row, beyond := v.locate(e.Position.Round())
	switch {
	case e.Kind == pointer.Press && e.Buttons == pointer.ButtonPrimary:
		if e.Time-v.lastPress > doubleClick || p.row != v.anchor.row {
			v.clicks = 0
		}
		v.clicks, v.lastPress, v.dragging, v.pull = v.clicks+1, e.Time, len(row.placed) > 0 && row.index != v.tableButtonUnder(), 0
		switch {
		case !v.dragging:
		case e.Modifiers.Contain(key.ModShift):
			v.head = p
		case v.clicks == 1 || p.cell >= len(row.texts):
			v.anchor, v.head = p, p
		case v.clicks == 2:
			v.selectWord(p, row.texts[p.cell].text)
		default:
			v.anchor, v.head = position{p.row, p.cell, 0}, position{p.row, p.cell, math.MaxInt32}
		}
	case !v.dragging:
	case e.Kind == pointer.Cancel:
		v.dragging = false
	default:
		v.pull = beyond
		if v.clicks == 1 || p.row != v.anchor.row {
			v.head = p
		}
		v.dragging = e.Kind == pointer.Drag
		if !v.dragging && !v.empty() {
			clip.Write(f.Context, clip.Primary, v.Selected())
		}
	}
}

// tableButtonUnder returns the row whose Copy table button has the pointer, or -1.
func (v *View) tableButtonUnder() int {
	for head, t := range v.tables {
		if t.copy.Hovered() {
			return head
		}
	}
	return -1
}

// followPointer scrolls towards a pointer that is held past the edge.
func (v *View) followPointer(f frame) {
	first, last := v.before[0].index, v.before[len(v.before)-1].index
	more := first > 0
	v.head = (position{row: first})
	if v.pull > 0 {
		v.head, more = endOf(last), last < len(f.rows)-1
	}
	if more {
		f.style.Scroll.Nudge(min(max(v.pull/2, -4*f.em), 4*f.em) + v.pull/max(v.pull, -v.pull))
		f.Execute(op.InvalidateCmd{At: f.Now.Add(time.Second / 60)})
	}
}

// keys holds the focus while text is selected, and clears the selection when the focus is lost.
func (v *View) keys(f frame) {
	tag := &v.selection
	if !f.Enabled() {
		v.focused = false
		return
	}
	if !v.focused {
		f.Execute(key.FocusCmd{Tag: tag})
	}
	for {
		ev, ok := f.Event(key.FocusFilter{Target: tag}, key.Filter{Focus: tag, Name: key.NameEscape},
			key.Filter{Focus: tag, Name: "C", Required: key.ModShortcut, Optional: key.ModShift},
			key.Filter{Focus: tag, Name: "A", Required: key.ModShortcut})
		if !ok {
			break
		}
		switch e, ok := ev.(key.Event); {
		case !ok || e.State != key.Press:
		case e.Name == "C":
			clip.Write(f.Context, clip.Clipboard, v.Selected())
		case e.Name == "A":
			v.selectAll(f.Context)
		default:
			v.head = v.anchor
			f.Execute(op.InvalidateCmd{})
		}
	}
	switch has := f.Focused(tag); {
	case has:
		v.focused = true
	case v.focused && f.Focused(nil): // Gio dropped the focus while the answer was out of view
		f.Execute(key.FocusCmd{Tag: tag})
	case v.focused:
		v.head, v.focused = v.anchor, false
	}
	f.ui.Track(tag)
}

// positionAt returns the place nearest to a point in the row.
func (r *rowState) positionAt(at image.Point) position {
	if len(r.placed) == 0 || at.Y < 0 {
		return position{row: r.index}
	}
	if at.Y >= r.height {
		return endOf(r.index)
	}
	at = at.Sub(r.origin)
	n := 0
	for i, corner := range r.placed[1:] {
		if previous := r.placed[i]; corner.X > previous.X && at.X >= corner.X || corner.Y > previous.Y && at.Y >= corner.Y {
			n = i + 1
		}
	}
	at = at.Sub(r.placed[n])
	at.Y = min(max(at.Y, 0), r.texts[n].size.Y-1)
	return position{r.index, n, r.texts[n].offsetAt(at)}
}

func (r *rowState) targetAt(at image.Point) target {
	for i, corner := range r.placed {
		corner = corner.Add(r.origin)
		if t := r.texts[i].targetAt(at.Sub(corner)); t.note != "" {
			t.bounds = t.bounds.Add(corner)
			return t
		}
	}
	return target{}
}
