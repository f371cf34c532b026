package codeedit

import (
	"image"
	"image/color"
	"strconv"
	"strings"
	"time"

	"gioui.org/f32"
	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/text"
	"gioui.org/unit"
	"golang.org/x/image/math/fixed"

	"hearth/agentcore/render/richtext"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/theme"
)

// runLength is the most glyphs in one cached image.
const runLength = 48

// fit adapts the editor to its size, and keeps the top line in place.
func (e *Editor) fit(gtx layout.Context) {
	if em := gtx.Sp(unit.Sp(e.size())); em != e.grid.em || e.grid.shaper == nil {
		top := e.scroll.Y / max(e.grid.line, 1)
		e.grid = newGrid(e.env.UI.Shaper(), em)
		e.scroll.Y = top * e.grid.line
	}
	e.gutter = e.grid.x(max(2, len(strconv.Itoa(len(e.lines)))) + 2)
}

// origin is where the text starts when it is not scrolled.
func (e *Editor) origin() image.Point { return image.Pt(e.gutter+e.grid.x(1), e.grid.line/3) }

func (e *Editor) caretAt() image.Point {
	return image.Pt(e.grid.x(e.grid.column(e.lines[e.caret.line], e.caret.col)), e.caret.line*e.grid.line)
}

// clampScroll scrolls to the caret if reveal is set, and clamps the scroll position to the text. It returns the visible lines.
func (e *Editor) clampScroll() (first, end int) {
	g := &e.grid
	if e.reveal {
		at, margin := e.caretAt(), min(g.x(4), e.view.X/2)
		if far := at.Y < e.scroll.Y-e.view.Y || at.Y > e.scroll.Y+2*e.view.Y; far && !e.dragging {
			e.scroll.Y = at.Y - e.view.Y/2
		}
		e.scroll = image.Pt(min(max(e.scroll.X, at.X+margin-e.view.X), at.X-margin), min(max(e.scroll.Y, at.Y+g.line-e.view.Y), at.Y))
		e.reveal = false
	}
	e.scroll.Y = max(0, min(e.scroll.Y, (len(e.lines)+1)*g.line-e.view.Y))
	first, end = max(0, e.scroll.Y/g.line-1), min(len(e.lines), (e.scroll.Y+e.view.Y)/g.line+1)
	widest := 0
	for i := first; i < end && e.scroll.X > 0; i++ {
		widest = max(widest, g.column(e.lines[i], len(e.lines[i])))
	}
	e.scroll.X = max(0, min(e.scroll.X, g.x(widest+4)-e.view.X))
	return first, end
}

func (e *Editor) layoutText(gtx layout.Context) layout.Dimensions {
	ui, size, g := e.env.UI, gtx.Constraints.Max, &e.grid
	e.fit(gtx)
	if e.coloured != e.Language {
		e.coloured, e.states = e.Language, nil
	}
	e.view = size.Sub(e.origin())
	if e.dragging && !e.pointer.In(image.Rectangle{Max: size}) {
		e.drag()
		gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(time.Second / 30)})
	}
	if at := e.menuAt; at != nil {
		e.menuAt = nil
		e.openMenu(gtx, *at)
	}
	first, end := e.clampScroll()
	corner := e.origin().Sub(e.scroll)
	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	semantic.Editor.Add(gtx.Ops)
	semantic.LabelOp(e.Label).Add(gtx.Ops)
	theme.Fill(gtx.Ops, image.Rectangle{Max: size}, ui.Background)
	area := clip.Rect{Max: size}.Push(gtx.Ops)
	event.Op(gtx.Ops, e)
	pointer.CursorText.Add(gtx.Ops)
	area.Pop()
	ui.Track(e)

	pen := pen{gtx: gtx, Editor: e}
	for i := first; i < end; i++ {
		number, top, fg := strconv.Itoa(i+1), corner.Y+i*g.line, ui.Faint()
		if i == e.caret.line && gtx.Focused(e) {
			theme.Fill(gtx.Ops, image.Rect(0, top, size.X, top+g.line), ui.Panel)
			fg = ui.Dim
		}
		pen.write(number, image.Pt(e.gutter-g.x(len(number)+1), top), fg)
	}
	area = clip.Rect{Min: image.Pt(e.gutter, 0), Max: size}.Push(gtx.Ops)
	if e.Empty() {
		pen.write(e.Placeholder, corner, ui.Faint())
	}
	for i := first; i < end; i++ {
		pen.line(i, corner.Add(image.Pt(0, i*g.line)))
	}
	if at := corner.Add(e.caretAt()); gtx.Focused(e) {
		theme.Fill(gtx.Ops, image.Rect(at.X-gtx.Dp(1), at.Y, at.X+gtx.Dp(1), at.Y+g.line), ui.Accent)
		gtx.Execute(key.SelectionCmd{Tag: e, Caret: key.Caret{Pos: f32.Pt(float32(at.X), float32(at.Y+g.line)), Ascent: float32(g.line)}})
	}
	area.Pop()
	height := float32((len(e.lines) + 1) * g.line)
	e.scroll.Y += int(height * e.bar.Layout(gtx, ui, size, float32(e.scroll.Y)/height, float32(e.scroll.Y+e.view.Y)/height))
	return layout.Dimensions{Size: size}
}

// pen draws glyphs in runs of one colour.
type pen struct {
	*Editor
	gtx layout.Context
	run []text.Glyph
	fg  color.NRGBA
	// left is the run's first column. Glyphs are placed relative to it, so that a word has the same cached image in any column.
	left, from int
	classes    []richtext.Class // of a line's bytes
}

func (p *pen) put(c cell, corner image.Point, fg color.NRGBA) {
	g := &p.grid
	if len(c.glyphs) == 0 {
		return
	}
	if fg != p.fg || len(p.run) >= runLength {
		p.flush()
	}
	if len(p.run) == 0 {
		p.fg, p.from, p.left = fg, c.column, corner.X+g.x(c.column)
	}
	for _, glyph := range c.glyphs {
		glyph.X, glyph.Y = glyph.X+fixed.I(p.left)+g.cell*fixed.Int26_6(c.column-p.from), int32(corner.Y+(g.line+g.em*3/4)/2)
		p.run = append(p.run, glyph)
	}
}

func (p *pen) flush() {
	if len(p.run) > 0 {
		p.env.UI.DrawGlyphs(p.gtx.Ops, p.run, p.fg)
	}
	p.run = p.run[:0]
}

func (p *pen) write(s string, corner image.Point, fg color.NRGBA) {
	for c := range p.grid.cells(s) {
		p.put(c, corner, fg)
	}
	p.flush()
}

func (p *pen) line(i int, corner image.Point) {
	ui, g, line := p.env.UI, &p.grid, p.lines[i]
	if from, to := p.ordered(); from != to && from.line <= i && i <= to.line {
		left, right := 0, 0
		if i == from.line {
			left = g.column(line, from.col)
		}
		if i == to.line {
			right = g.column(line, to.col)
		} else {
			right = g.column(line, len(line)) + 1
		}
		marked := image.Rect(g.x(left), 0, g.x(right), g.line).Add(corner)
		theme.Fill(p.gtx.Ops, marked.Intersect(image.Rectangle{Max: p.gtx.Constraints.Max}), ui.Selection())
	}
	// The highlighter looks a little ahead, as for the = after a name.
	const ahead = 64
	shown := g.offset(line, float64(p.scroll.X+p.view.X)*64/float64(g.cell)+1)
	p.classes = p.classes[:0]
	richtext.Highlight(p.Language, line[:min(len(line), shown+ahead)], p.stateBefore(i, p.Language), func(s string, class richtext.Class) {
		for range len(s) {
			p.classes = append(p.classes, class)
		}
	})
	start := -1
	for c := range g.cells(line[:shown]) {
		if g.x(c.column+c.width+1) < p.scroll.X {
			continue
		}
		if start < 0 {
			start = c.offset
		}
		if c.invisible {
			p.classes[c.offset] = richtext.Warning
		}
		p.put(c, corner, markdown.Colour(&ui.Palette, p.classes[c.offset]))
	}
	p.flush()
	defer clip.Rect(image.Rect(p.gutter, corner.Y, p.gtx.Constraints.Max.X, corner.Y+g.line)).Push(p.gtx.Ops).Pop()
	semantic.LabelOp(strings.TrimSpace(line[max(start, 0):shown])).Add(p.gtx.Ops)
}
