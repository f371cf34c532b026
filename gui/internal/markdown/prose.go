package markdown

import (
	"image"
	"strings"
	"unicode/utf8"

	"gioui.org/op"
	"gioui.org/op/clip"

	"hearth/agentcore/render/richtext"
	"hearth/gui/internal/theme"
)

func (f frame) row() *richtext.Row { return &f.rows[f.index] }

func (f frame) hairline() int { return max(f.Dp(1), 1) }

func (f frame) indent(nest string) int {
	lists := strings.Count(nest, string(richtext.InList))
	details := strings.Count(nest, string(richtext.InDetails))
	return (len(nest)+lists)*f.em + details*f.em/4
}

// above returns the space over the row.
func (f frame) above() int {
	row := f.row()
	switch {
	case !row.Gap && row.Marker != "" && f.index > 0:
		return f.em / 6
	case !row.Gap:
		return 0
	case row.Level > 0:
		return f.em * 8 / 7
	}
	before := &f.rows[f.index-1]
	switch {
	case before.Level > 0 && row.Kind == richtext.Prose:
		return f.em / 6
	case row.Kind == richtext.Prose && before.Kind == richtext.Prose:
		return f.em * 4 / 7
	}
	return f.em * 6 / 7
}

func (v *View) prose(f frame, state *rowState) int {
	row := f.row()
	set := textOptions{em: f.em, width: f.Constraints.Max.X, chips: true}
	set.dim = strings.ContainsRune(row.Nest, richtext.InQuote) && row.Alert == richtext.Plain
	if sevenths := []int{7, 10, 9, 8}; int(row.Level) < len(sevenths) {
		set.em = f.em * sevenths[row.Level] / 7
	}
	p := state.text(0)
	const longest = 8000 // bytes; only a single URL makes a row that long
	p.set(f, shorten(row.Spans, longest), set)
	v.draw(f, state, image.Point{})
	return p.size.Y
}

// margin draws the bars of quotes and the marker of a list item.
func (f frame) margin(state *rowState, origin image.Point, height int) {
	row := f.row()
	for depth, container := range row.Nest {
		if x := f.indent(row.Nest[:depth]); container == richtext.InQuote && x < origin.X {
			top := origin.Y
			if f.index > 0 && strings.HasPrefix(f.rows[f.index-1].Nest, row.Nest[:depth+1]) && !f.startsAlert() {
				top = 0
			}
			colour := theme.Mix(f.ui.Line, f.ui.Dim, 0.25)
			if row.Alert != richtext.Plain && depth == strings.IndexRune(row.Nest, richtext.InQuote) {
				colour = Colour(&f.ui.Palette, row.Alert)
			}
			theme.Fill(f.Ops, image.Rect(x, top, x+f.Dp(3), height), colour)
		}
	}
	switch right := origin.X - f.em/2; row.Marker {
	case "":
	case richtext.TaskOpen, richtext.TaskDone:
		box := image.Rect(right-f.em, 0, right, f.em).Add(image.Pt(0, origin.Y+f.em/4))
		f.ui.DrawBox(f.Ops, box, theme.Box{Border: f.ui.Dim, Width: f.hairline(), Radius: f.em / 4})
		if row.Marker == richtext.TaskDone {
			f.ui.DrawIcon(f.Ops, theme.IconCheck, box.Min, f.em, f.ui.OK)
		}
	default:
		m := &state.marker
		// A long number shrinks, as it would reach into the text.
		em := min(f.em, max(f.em*13/(4*utf8.RuneCountInString(row.Marker)), 1))
		middle := f.em * 3 / 4
		if len(state.placed) > 0 && row.Kind == richtext.Prose {
			middle += state.texts[0].lines[0].baseline - state.texts[0].ascent()
		}
		m.set(f, []richtext.Span{{Text: row.Marker}}, textOptions{em: em, width: unbounded, dim: true})
		defer op.Offset(image.Pt(max(right-m.size.X, 0), origin.Y+middle-m.size.Y/2)).Push(f.Ops).Pop()
		m.draw(f, 0, 0)
	}
}

// startsAlert reports whether the quote bar has a gap above the row: at an alert's title, and on the first row after an alert.
func (f frame) startsAlert() bool {
	row := f.row()
	isTitle := row.Alert != richtext.Plain && len(row.Spans) == 1 && row.Spans[0].Class == row.Alert
	return isTitle || row.Alert != f.rows[f.index-1].Alert
}

// card draws one row's part of the frame around a block.
func (f frame) card(height int, first, last bool) {
	box := theme.Box{Fill: f.ui.Panel, Border: f.ui.Line, Width: f.hairline(), Radius: f.Dp(theme.CardCorner)}
	area := image.Rect(0, 0, f.Constraints.Max.X, height)
	if !first && !last {
		theme.Fill(f.Ops, image.Rect(0, 0, box.Width, height), box.Border)
		theme.Fill(f.Ops, image.Rect(box.Width, 0, area.Max.X-box.Width, height), box.Fill)
		theme.Fill(f.Ops, image.Rect(area.Max.X-box.Width, 0, area.Max.X, height), box.Border)
		return
	}
	defer clip.Rect(area).Push(f.Ops).Pop()
	if !first {
		area.Min.Y -= 2 * box.Radius
	}
	if !last {
		area.Max.Y += 2 * box.Radius
	}
	f.ui.DrawBox(f.Ops, area, box)
}

// padding is the space between a card's sides and its text.
func (f frame) padding() int { return f.Dp(12) }

func (f frame) foot() int {
	height := f.Dp(theme.CardCorner)
	if f.rows[f.row().Head].Kind == richtext.CodeHead {
		height = f.Dp(12)
	}
	f.card(height, false, true)
	return height
}

// behind calls content, which returns its height, and puts a card of that height beneath.
func (f frame) behind(first bool, content func() int) int {
	m := op.Record(f.Ops)
	height := content()
	call := m.Stop()
	f.card(height, first, false)
	call.Add(f.Ops)
	return height
}
