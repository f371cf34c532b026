package vt

import (
	"bytes"

	"hearth/vt/internal/graphics"
	"hearth/vt/internal/parser"
)

// sixel takes the body of a sixel string.
func (t *Terminal) sixel(data []byte) {
	if !t.showsPictures() {
		return
	}
	data = bytes.Clone(data)
	endsInNewline := bytes.HasSuffix(data, []byte{'-'})
	decode := func(budget int) (*Picture, error) { return graphics.DecodeSixel(data, budget) }
	t.decodeLater(decode, func(pixels *Picture, err error) {
		if err == nil {
			t.showSixel(pixels, endsInNewline)
		}
	})
}

func (t *Terminal) showSixel(pixels *Picture, endsInNewline bool) {
	t.leavePicture()
	placed := t.newInlinePlacement(pixels, pixels.Size())
	if t.modes&modeSixelDisplay != 0 {
		placed.col = 0
		t.placeAt(0, placed)
		return
	}
	t.placeScrolling(placed)
	if t.modes&modeSixelRight != 0 {
		t.advanceTo(placed.col+placed.cols, t.edge())
		return
	}
	// A program that ends with a graphics newline expects the cursor below the picture, but a full-screen one never wants a scroll.
	wouldScrollProgram := t.OnAlternateScreen() && t.cursor.y == t.bottom-1
	if endsInNewline && !wouldScrollProgram {
		t.index()
		return
	}
	t.cursor.pending = true // see leavePicture
}

// reportGraphics is XTSMGRAPHICS. Nothing can be set, so a request to set or reset is answered like one to read.
func (t *Terminal) reportGraphics(seq *parser.Sequence) {
	const colors, geometry = 1, 2
	const readMaximum = 4
	item, action := seq.At(0), seq.At(1)
	cell := t.cellSize()
	switch {
	case !t.showsPictures():
	case action == 0, item != colors && item != geometry: // an echo of our own reply must not count as a query
	case action > readMaximum:
		t.replyf("\x1b[?%d;2;0S", item)
	case item == colors:
		t.replyf("\x1b[?1;0;%dS", graphics.SixelColors)
	case action == readMaximum:
		t.replyf("\x1b[?2;0;%d;%dS", graphics.MaxSide, graphics.MaxSide)
	default:
		t.replyf("\x1b[?2;0;%d;%dS", min(t.cols*cell.X, graphics.MaxSide), min(t.rows*cell.Y, graphics.MaxSide))
	}
}
