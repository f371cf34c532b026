package markdown

import (
	"image"
	"slices"
	"strings"

	"gioui.org/layout"
	"gioui.org/op"

	"hearth/agentcore/render/richtext"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

const (
	sampledRows  = 12   // that decide the widths of the columns
	maxRowBytes  = 2000 // shown of one row of a table; copying takes all
	minCellBytes = 40
)

// table is the widths of a table's columns.
type table struct {
	measured  measurement
	natural   []int
	words     []int
	width     int   // that columns is for
	columns   []int // none if they do not fit, and the cells lie one under another
	copy      widget.Button
	headLabel []paragraph
}

// measurement is a fingerprint of the sampled rows. When it changes, the table is measured again.
type measurement struct{ em, cells, bytes int }

func (v *View) table(f frame) *table {
	head := f.row().Head
	t := v.tables[head]
	if t == nil {
		t = &table{copy: widget.Button{Label: "Copy table", Kind: widget.IconOnly, Icon: theme.IconCopy, Small: true}}
		v.tables[head] = t
	}
	sample, now := f.rows[head:min(f.rows[head].Foot, head+sampledRows)], measurement{em: f.em}
	for i := range sample {
		for _, cell := range sample[i].Cells {
			now.cells++
			for _, span := range cell {
				now.bytes += len(span.Text)
			}
		}
	}
	if now != t.measured {
		t.measured, t.width = now, 0
		t.measure(f, sample)
	}
	if width := f.Constraints.Max.X - 2*f.padding(); width != t.width {
		t.width, t.columns = width, t.divide(width-f.Dp(16)-(len(t.natural)-1)*f.em, f.em)
	}
	return t
}

func (t *table) measure(f frame, sample []richtext.Row) {
	t.natural, t.words = make([]int, len(sample[0].Cells)), make([]int, len(sample[0].Cells))
	var p paragraph
	for _, row := range sample {
		for i, cell := range row.Cells[:min(len(row.Cells), len(t.natural))] {
			p.set(f, shorten(cell, 200), textOptions{em: f.em, width: unbounded})
			t.natural[i], t.words[i] = max(t.natural[i], p.natural, f.em), max(t.words[i], min(p.longestWord, 10*f.em), f.em)
		}
	}
}

// divide gives each column its longest word, and shares the rest by need.
func (t *table) divide(room, em int) []int {
	var natural, words int
	for i := range t.natural {
		natural, words = natural+t.natural[i], words+t.words[i]
	}
	if words > room && room < 6*em*len(t.words) {
		return nil
	}
	columns := make([]int, len(t.natural))
	for i := range columns {
		switch {
		case natural <= room:
			columns[i] = t.natural[i] * room / natural
		case words < room:
			columns[i] = t.words[i] + (t.natural[i]-t.words[i])*(room-words)/(natural-words)
		default:
			columns[i] = t.words[i] * room / words
		}
	}
	return columns
}

func shorten(spans []richtext.Span, limit int) []richtext.Span {
	for i, span := range spans {
		if len(span.Text) > limit {
			span.Text = strings.ToValidUTF8(span.Text[:limit], "") + "…"
			span.Style &^= richtext.Maths // a truncated formula would mean something else, so show its source
			return append(slices.Clone(spans[:i]), span)
		}
		limit -= len(span.Text)
	}
	return spans
}

func (v *View) tableRow(f frame, state *rowState) int {
	t, row := v.table(f), f.row()
	isHead := row.Kind == richtext.TableHead
	return f.behind(isHead, func() int {
		top := f.Dp(3)
		if isHead {
			top = f.Dp(8)
			v.copyButton(f, t)
		}
		switch {
		case t.columns != nil:
			return v.cellsAcross(f, t, state, top)
		case isHead && f.rows[f.index].Foot > f.index+1:
			return top + f.Dp(20)
		}
		return v.cellsDown(f, t, state)
	})
}

func (v *View) copyButton(f frame, t *table) {
	if t.copy.Clicked(f.Context) {
		copyText(f.Context, f.ui, tableText(f.rows, f.index, -1))
	}
	defer op.Offset(image.Pt(f.Constraints.Max.X-f.Dp(28), f.Dp(8))).Push(f.Ops).Pop()
	t.copy.Layout(f.Context, f.ui)
}

func cellLimit(row *richtext.Row) int { return max(maxRowBytes/len(row.Cells), minCellBytes) }

func (v *View) cellsAcross(f frame, t *table, state *rowState, top int) int {
	row, x, tallest := f.row(), f.padding(), 0
	for i, cell := range row.Cells[:min(len(row.Cells), len(t.columns))] {
		p := state.text(i)
		p.set(f, shorten(cell, cellLimit(row)), textOptions{em: f.em, width: t.columns[i], align: f.rows[row.Head].Aligns[i]})
		v.draw(f, state, image.Pt(x, top))
		x, tallest = x+t.columns[i]+f.em, max(tallest, p.size.Y)
	}
	return top + tallest + f.Dp(2)
}

// cellsDown sets each cell beside the name of its column, for a table that is too wide.
func (v *View) cellsDown(f frame, t *table, state *rowState) int {
	row, names := f.row(), f.rows[f.row().Head].Cells
	if len(t.headLabel) != len(names) {
		t.headLabel = make([]paragraph, len(names))
	}
	if row.Kind == richtext.TableRow {
		theme.Fill(f.Ops, image.Rect(0, 0, f.Constraints.Max.X, f.hairline()), f.ui.Line)
	}
	y, third := f.Dp(6), t.width/3
	for i, cell := range row.Cells[:min(len(row.Cells), len(names))] {
		name, p := &t.headLabel[i], state.text(i)
		name.set(f, shorten(names[i], minCellBytes), textOptions{em: f.em, width: third - f.em/2, dim: true})
		at := op.Offset(image.Pt(f.padding(), y)).Push(f.Ops)
		name.draw(f, 0, 0)
		at.Pop()
		p.set(f, shorten(cell, cellLimit(row)), textOptions{em: f.em, width: t.width - third})
		v.draw(f, state, image.Pt(f.padding()+third, y))
		y += max(p.size.Y, name.size.Y)
	}
	return y + f.Dp(6)
}

// tableText returns one column of a table, or for a negative column the whole table with tabs between cells.
func tableText(rows []richtext.Row, head, column int) string {
	var lines []string
	for _, row := range rows[head:rows[head].Foot] {
		var cells []string
		for i, cell := range row.Cells {
			if column < 0 || i == column {
				cells = append(cells, blanks.Replace(richtext.String(cell)))
			}
		}
		lines = append(lines, strings.Join(cells, "\t"))
	}
	return strings.Join(lines, "\n")
}

func tableMenu(f frame, column int) []widget.MenuItem {
	row := f.row()
	return []widget.MenuItem{
		copyItem(f.ui, "Copy cell", richtext.String(row.Cells[column])),
		copyItem(f.ui, "Copy column", tableText(f.rows, row.Head, column)),
		copyItem(f.ui, "Copy table", tableText(f.rows, row.Head, -1)),
	}
}

func copyItem(ui *widget.UI, label, text string) widget.MenuItem {
	return widget.MenuItem{Label: label, Do: func(gtx layout.Context) { copyText(gtx, ui, text) }}
}
