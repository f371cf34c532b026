package codeedit

import (
	"iter"

	"gioui.org/text"
	"golang.org/x/image/math/fixed"

	"hearth/gui/internal/theme"
	"hearth/internal/sanitize"
)

const tabStop = 4

// grid lays text out in fixed-width cells, one character at a time, so that characters appear in the order in which they are stored.
type grid struct {
	shaper   *text.Shaper
	em, line int // in pixels
	cell     fixed.Int26_6
	ascii    [128]*shape
	others   map[string]*shape
}

// shape holds the glyphs of one character, starting at x = 0.
type shape struct {
	glyphs    []text.Glyph
	cells     int
	invisible bool // the character is invisible, so its code point is shown
}

// A cell is a character in its line.
type cell struct {
	*shape
	offset, column, width int
}

func newGrid(shaper *text.Shaper, em int) grid {
	g := grid{shaper: shaper, em: em, line: max(em*3/2, 1), others: map[string]*shape{}}
	_, g.cell = g.glyphs("0")
	g.cell = max(g.cell, 1)
	return g
}

func (g *grid) glyphs(s string) (all []text.Glyph, width fixed.Int26_6) {
	params := text.Parameters{Font: theme.Font(theme.Mono, false), PxPerEm: fixed.I(g.em), MaxWidth: 1 << 20, DisableSpaceTrim: true}
	g.shaper.LayoutString(params, s)
	for glyph, ok := g.shaper.NextGlyph(); ok; glyph, ok = g.shaper.NextGlyph() {
		all, width = append(all, glyph), width+glyph.Advance
	}
	return all, width
}

func (g *grid) shape(cluster string) *shape {
	if c := cluster[0]; len(cluster) == 1 && c < 128 {
		if g.ascii[c] == nil {
			g.ascii[c] = g.newShape(cluster)
		}
		return g.ascii[c]
	}
	if g.others[cluster] == nil {
		g.others[cluster] = g.newShape(cluster)
	}
	return g.others[cluster]
}

func (g *grid) newShape(cluster string) *shape {
	if cluster == " " || cluster == "\t" {
		return &shape{cells: 1}
	}
	shown := sanitize.Exact(cluster)
	glyphs, width := g.glyphs(shown)
	return &shape{glyphs, max(1, int((width+g.cell*3/4)/g.cell)), shown != cluster}
}

func (g *grid) cells(line string) iter.Seq[cell] {
	return func(yield func(cell) bool) {
		for c := (cell{}); c.offset < len(line); {
			cluster := firstCluster(line[c.offset:])
			c.shape = g.shape(cluster)
			c.width = c.cells
			if cluster == "\t" {
				c.width = tabStop - c.column%tabStop
			}
			if !yield(c) {
				return
			}
			c.offset, c.column = c.offset+len(cluster), c.column+c.width
		}
	}
}

// column returns how many cells lie before a byte offset.
func (g *grid) column(line string, offset int) (column int) {
	for c := range g.cells(line[:offset]) {
		column = c.column + c.width
	}
	return column
}

// offset returns the byte offset that is nearest to a column.
func (g *grid) offset(line string, column float64) int {
	for c := range g.cells(line) {
		if column < float64(c.column)+float64(c.width)/2 {
			return c.offset
		}
	}
	return len(line)
}

func (g *grid) x(column int) int { return int((int64(column)*int64(g.cell) + 32) >> 6) }
