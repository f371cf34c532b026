package widget

import (
	"image"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/widget"

	"hearth/gui/internal/theme"
)

// Scrollbar is a thin vertical bar over the right edge of its content.
// Positions are fractions of the content's height.
type Scrollbar struct{ bar widget.Scrollbar }

// Layout draws the bar at the right of an area of the given size, of which the
// part from start to end is visible, and returns how far the user moved it.
// It draws nothing when all is visible.
func (s *Scrollbar) Layout(gtx layout.Context, ui *UI, size image.Point, start, end float32) (moved float32) {
	start, end = max(start, 0), min(end, 1)
	if end-start >= 1 || size.Y <= 0 {
		return 0
	}
	track := image.Pt(gtx.Dp(10), size.Y)
	gtx.Constraints = layout.Exact(track)
	s.bar.Update(gtx, layout.Vertical, start, end)

	length := min(max(int((end-start)*float32(size.Y)), gtx.Dp(24)), size.Y)
	top := int(start / (1 - (end - start)) * float32(size.Y-length))
	width, fg := gtx.Dp(4), theme.Mix(ui.Line, ui.Dim, 0.3)
	if s.bar.IndicatorHovered() || s.bar.TrackHovered() || s.bar.Dragging() {
		width, fg = gtx.Dp(6), theme.Mix(ui.Line, ui.Dim, 0.7)
	}
	defer op.Offset(image.Pt(size.X-track.X, 0)).Push(gtx.Ops).Pop()
	defer clip.Rect{Max: track}.Push(gtx.Ops).Pop()
	s.bar.AddDrag(gtx.Ops)
	whole := clip.Rect{Max: track}.Push(gtx.Ops)
	s.bar.AddTrack(gtx.Ops)
	whole.Pop()
	defer clip.Rect(image.Rect(0, top, track.X, top+length)).Push(gtx.Ops).Pop()
	s.bar.AddIndicator(gtx.Ops)
	right := track.X - gtx.Dp(2)
	theme.Fill(gtx.Ops, image.Rect(right-width, top, right, top+length), fg)

	moved = s.bar.ScrollDistance()
	if moved != 0 {
		gtx.Execute(op.InvalidateCmd{})
	}
	return moved
}

// Scroll is a column of rows that lays out only the visible ones. It is as wide
// as the space it is given, and as high as its rows within the constraints.
type Scroll struct {
	// Follow keeps the end in view as rows are added, until the user scrolls away.
	Follow bool

	list      layout.List
	bar       Scrollbar
	reveal    int  // 1 + the row to bring into view
	pages     int  // to turn in the next frame
	nudge     int  // pixels to move in the next frame
	overflows bool // the bar showed in the last frame
	seen      int  // how many of the first rows have all been in view
}

// StartAt scrolls row i to the top, as far as the rows after it allow.
func (s *Scroll) StartAt(i int) { s.list.ScrollTo(i) }

// Turn scrolls by whole views, less a little for context. Negative is up.
func (s *Scroll) Turn(pages int) { s.pages += pages }

// MoreBelow reports whether the end was out of view in the last frame.
func (s *Scroll) MoreBelow() bool { return s.overflows && s.list.Position.BeforeEnd }

// MoreAbove reports whether the last frame left rows out at the top.
func (s *Scroll) MoreAbove() bool {
	return s.overflows && (s.list.Position.First > 0 || s.list.Position.Offset > 0)
}

// Seen counts the rows that have been in view, from the first up to one that has not.
func (s *Scroll) Seen() int { return s.seen }

// ReadOn scrolls towards the first row that has not been in view.
func (s *Scroll) ReadOn() {
	if s.list.Position.First > s.seen {
		s.StartAt(s.seen)
	} else {
		s.Turn(1)
	}
}

func (s *Scroll) noteSeen() {
	pos := s.list.Position
	end := pos.First + pos.Count
	if pos.OffsetLast < 0 {
		end--
	}
	if pos.First <= s.seen {
		s.seen = max(s.seen, end)
	}
}

// Reveal scrolls just enough to show row i.
func (s *Scroll) Reveal(i int) { s.reveal = i + 1 }

// Page returns how many rows were visible in the last frame, less one for context.
func (s *Scroll) Page() int { return max(s.list.Position.Count-1, 1) }

// Layout draws n rows.
func (s *Scroll) Layout(gtx layout.Context, ui *UI, n int, row layout.ListElement) layout.Dimensions {
	s.list.Axis = layout.Vertical
	gtx.Constraints.Min.X = gtx.Constraints.Max.X
	pos := &s.list.Position
	if i := s.reveal - 1; i >= 0 && i < n {
		s.bringIntoView(gtx, i)
	}
	if s.pages != 0 {
		pos.Offset, pos.BeforeEnd = pos.Offset+s.pages*gtx.Constraints.Max.Y*4/5, true
	}
	if s.nudge != 0 {
		pos.Offset += s.nudge
		pos.BeforeEnd = true
		s.nudge = 0
	}
	s.reveal, s.pages = 0, 0
	s.list.ScrollToEnd = s.list.ScrollToEnd && s.Follow
	dims := s.list.Layout(gtx, n, row)
	s.noteSeen()

	overflows := pos.First > 0 || pos.Offset > 0 || pos.OffsetLast < 0 || pos.Count < n
	s.overflows = overflows
	// Gio aligns a short list to the bottom when it follows, so follow only a long one.
	if follow := s.Follow && overflows; follow != s.list.ScrollToEnd {
		s.list.ScrollToEnd, *pos = follow, layout.Position{}
		gtx.Execute(op.InvalidateCmd{})
		return dims
	}
	if overflows && pos.Length > 0 {
		rowHeight := float32(pos.Length) / float32(n)
		start := (float32(pos.First) + float32(pos.Offset)/rowHeight) / float32(n)
		end := (float32(pos.First+pos.Count) + float32(pos.OffsetLast)/rowHeight) / float32(n)
		if moved := s.bar.Layout(gtx, ui, dims.Size, start, end); moved != 0 {
			s.list.ScrollBy(moved * float32(n))
		}
	}
	return dims
}

func (s *Scroll) bringIntoView(gtx layout.Context, i int) {
	pos := &s.list.Position
	last := pos.First + pos.Count - 1
	switch {
	case i <= pos.First:
		s.list.ScrollTo(i)
	case i > last || i == last && pos.OffsetLast < 0:
		// Row i ends at the bottom if the next one starts a whole view down.
		*pos = layout.Position{First: i + 1, Offset: -gtx.Constraints.Max.Y, BeforeEnd: true}
	}
}
