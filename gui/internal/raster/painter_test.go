package raster

import (
	"image"
	"image/color"
	"testing"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
	"hearth/vt"
)

var fonts = LoadFonts(embeddedFamily)

func whiteOnBlack(text string) *vt.Line {
	line := &vt.Line{}
	for _, r := range text {
		line.Glyphs = append(line.Glyphs, vt.Glyph{Rune: r, Fg: 0xffffff, Width: 1})
	}
	return line
}

func TestLinesMeetAcrossCells(t *testing.T) {
	for _, size := range []float32{9, 13.3, 20, 27} {
		painter, picture := NewPainter(fonts, Options{Size: size, LineHeight: 1.2}, nil), &image.RGBA{}
		for text, wantRows := range map[string]int{"─┬┼": painter.stroke, "═╤╪": 2 * painter.stroke, "███": painter.Cell.Y} {
			painter.Draw(picture, whiteOnBlack(text), Cursor{})
			unbroken := 0
			for y := range painter.Cell.Y {
				x := 0
				for x < picture.Rect.Dx() && picture.RGBAAt(x, y) == (color.RGBA{255, 255, 255, 255}) {
					x++
				}
				if x == picture.Rect.Dx() {
					unbroken++
				}
			}
			if unbroken != wantRows {
				t.Errorf("%s at %v px has %d unbroken rows, want %d", text, size, unbroken, wantRows)
			}
		}
	}
}

func TestFallbackGlyphsArriveLater(t *testing.T) {
	ready := make(chan struct{}, 1)
	painter, picture := NewPainter(fonts, Options{Size: 14, LineHeight: 1}, func() { ready <- struct{}{} }), &image.RGBA{}
	if painter.Draw(picture, whiteOnBlack("a漢"), Cursor{}) {
		t.Fatal("the frame waited for a font")
	}
	<-ready
	if painter.BeginFrame() != 1 || !painter.Draw(picture, whiteOnBlack("a漢"), Cursor{}) {
		t.Fatal("the glyph did not arrive")
	}
}

func TestMissingFamilyFallsBack(t *testing.T) {
	if f := LoadFonts("No Such Family"); !f.Missing || f.primary[3].font == nil {
		t.Fatalf("%+v", f)
	}
}

func TestAnyGlyphStaysInsideItsRow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		options := Options{Size: rapid.Float32Range(5, 60).Draw(t, "size"), LineHeight: rapid.Float32Range(0.8, 2).Draw(t, "height")}
		painter := NewPainter(fonts, options, func() {})
		line, picture := &vt.Line{}, &image.RGBA{}
		for range rapid.IntRange(1, 9).Draw(t, "columns") {
			r := rapid.OneOf(rapid.Int32Range('!', '~'), rapid.Int32Range(0x2500, 0x259f),
				rapid.Int32Range(0xe0b0, 0xe0bf), rapid.Int32Range(0x2800, 0x28ff))
			attr := vt.Attr(rapid.IntRange(0, 15).Draw(t, "attr")).WithUnderline(vt.Underline(rapid.IntRange(0, 5).Draw(t, "line")))
			line.Glyphs = append(line.Glyphs, vt.Glyph{Rune: r.Draw(t, "rune"), Fg: 0xffffff, Attr: attr, Width: 1})
		}
		shape := vt.CursorShape(rapid.IntRange(0, 2).Draw(t, "shape"))
		complete := painter.Draw(picture, line, Cursor{Shown: true, Col: len(line.Glyphs) - 1, Shape: shape})
		if !complete || !picture.Opaque() {
			t.Fatalf("complete %v, opaque %v", complete, picture.Opaque())
		}
	})
}

func TestDrawingAgainDoesNotAllocate(t *testing.T) {
	painter, picture, line := NewPainter(fonts, Options{Size: 14, LineHeight: 1}, nil), &image.RGBA{}, whiteOnBlack("größe│λ text")
	if n := testing.AllocsPerRun(3, func() { painter.Draw(picture, line, Cursor{}) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
