package pdf

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	_ "image/png" // the format of colour emoji
	"io"
	"math"
	"strings"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"

	"hearth/agentcore/render/typeset"
)

// A typeface is a Type 3 font: up to 256 glyphs from any fonts, each as a drawing
// and the text that it stands for, so that it can be searched and copied.
type typeface struct{ glyphs []glyphKey }

type glyphKey struct {
	face *font.Face
	id   font.GID
	text string
}

type code struct{ font, char int }

// em is the size of a glyph's drawing.
const em = 1000

func (k glyphKey) scale() float32 { return em / float32(k.face.Upem()) }
func (k glyphKey) width() float32 { return k.face.HorizontalAdvance(k.id) * k.scale() }

func (f *File) code(k glyphKey) code {
	c, ok := f.glyphs[k]
	if ok {
		return c
	}
	if len(f.fonts) == 0 || len(f.fonts[len(f.fonts)-1].glyphs) == 256 {
		f.fonts = append(f.fonts, new(typeface))
	}
	t := f.fonts[len(f.fonts)-1]
	c = code{len(f.fonts) - 1, len(t.glyphs)}
	t.glyphs, f.glyphs[k] = append(t.glyphs, k), c
	return c
}

// Text draws glyphs of one size on the line that starts at x and has its baseline at y.
func (f *File) Text(glyphs []typeset.Glyph, x, y, size float64, fg color.NRGBA) {
	f.setColor(fg)
	f.page.WriteString("BT")
	current, pen := -1, typeset.Glyph{X: math.Inf(1)}
	for _, g := range glyphs {
		k := glyphKey{g.Face, g.ID, g.Text}
		c := f.code(k)
		if c.font != current {
			fmt.Fprintf(&f.page, "/F%d %.2f Tf", c.font, size)
			current = c.font
		}
		if math.Abs(g.X-pen.X) > 0.05 || g.Y != pen.Y {
			fmt.Fprintf(&f.page, " 1 0 0 1 %.2f %.2f Tm", x+g.X, Height-y-g.Y)
			pen = g
		}
		fmt.Fprintf(&f.page, "<%02X>Tj", c.char)
		pen.X += float64(k.width()) * size / em
	}
	f.page.WriteString(" ET\n")
}

func (f *File) embed(t *typeface) ref {
	var names, drawings, widths, pictures, texts strings.Builder
	for i, k := range t.glyphs {
		fmt.Fprintf(&names, "/g%d", i)
		fmt.Fprintf(&drawings, "/g%d %v", i, f.stream("", f.drawing(k, &pictures)))
		fmt.Fprintf(&widths, "%.1f ", k.width())
		// A glyph that only completes another's cluster is an invisible joiner.
		fmt.Fprintf(&texts, "1 beginbfchar <%02X> <%s> endbfchar\n", i, hex(cmp.Or(k.text, "\u034f")))
	}
	toUnicode := f.stream("", []byte("/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Hearth def /CMapType 2 def\n"+
		"1 begincodespacerange <00> <FF> endcodespacerange\n"+texts.String()+
		"endcmap CMapName currentdict /CMap defineresource pop end end"))
	return f.define(f.reserve(),
		"<</Type/Font/Subtype/Type3/FontBBox[-1000 -600 2500 1400]/FontMatrix[0.001 0 0 0.001 0 0]/FirstChar 0/LastChar %d"+
			"/Widths[%s]/Encoding<</Differences[0%s]>>/CharProcs<<%s>>/Resources<</XObject<<%s>>>>/ToUnicode %v>>",
		len(t.glyphs)-1, &widths, &names, &drawings, &pictures, toUnicode)
}

// drawing returns the commands that draw a glyph, and lists the picture that they use, if any.
func (f *File) drawing(k glyphKey, pictures io.Writer) []byte {
	extents, _ := k.face.GlyphExtents(k.id)
	s := k.scale()
	left, bottom, width, height := extents.XBearing*s, (extents.YBearing+extents.Height)*s, extents.Width*s, -extents.Height*s
	outline, _ := k.face.GlyphDataOutline(k.id)
	if bitmap, ok := k.face.GlyphDataBitmap(k.id); ok && len(outline.Segments) == 0 {
		if picture, _, err := image.Decode(bytes.NewReader(bitmap.Data)); err == nil {
			r := f.image(picture)
			fmt.Fprintf(pictures, "/E%d %v", int(r), r)
			return fmt.Appendf(nil, "%.1f 0 d0 q %.0f 0 0 %.0f %.0f %.0f cm /E%d Do Q", k.width(), width, height, left, bottom, int(r))
		}
	}
	out := fmt.Appendf(nil, "%.1f 0 %.0f %.0f %.0f %.0f d1\n", k.width(), left-1, bottom-1, left+width+1, bottom+height+1)
	var pen opentype.SegmentPoint
	for _, segment := range outline.Segments {
		points, op := segment.ArgsSlice(), "c"
		switch a := segment.Args; segment.Op {
		case opentype.SegmentOpMoveTo:
			op = "m"
		case opentype.SegmentOpLineTo:
			op = "l"
		case opentype.SegmentOpQuadTo:
			points = []opentype.SegmentPoint{
				{X: (pen.X + 2*a[0].X) / 3, Y: (pen.Y + 2*a[0].Y) / 3},
				{X: (a[1].X + 2*a[0].X) / 3, Y: (a[1].Y + 2*a[0].Y) / 3},
				a[1],
			}
		}
		for _, pen = range points {
			out = fmt.Appendf(out, "%.0f %.0f ", pen.X*s, pen.Y*s)
		}
		out = append(out, op+"\n"...)
	}
	if len(outline.Segments) > 0 {
		out = append(out, 'f')
	}
	return out
}
