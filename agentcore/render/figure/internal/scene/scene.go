// Package scene is a list of filled and stroked outlines, and their rasteriser.
// Each notation of figures draws into one.
package scene

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"strings"
	"time"

	"hearth/agentcore/render/typeset"
)

// ErrTooSlow is the failure of a figure that passes its deadline.
var ErrTooSlow = errors.New("drawing it takes too long")

// Palette is the colours of a theme.
type Palette struct {
	Paper, Fill, Line, Text, Dim, Accent color.NRGBA
}

// Scene is a drawing, whose corners are the origin and Size.
type Scene struct {
	Palette
	Deadline time.Time
	Size     Point
	Shapes   []Shape

	setter *typeset.Setter
}

// Fonts returns the system's fonts, which are loaded at the first call.
func (s *Scene) Fonts() *typeset.Setter {
	if s.setter == nil {
		s.setter = typeset.Borrow()
	}
	return s.setter
}

// Close returns the fonts to their pool.
func (s *Scene) Close() {
	if s.setter != nil {
		s.setter.Return()
		s.setter = nil
	}
}

// Shape is an outline and how it is painted: stroked if it has a Width, else filled.
type Shape struct {
	Path  Path
	Color color.NRGBA
	// Shade, if set, gives the colour at each point instead.
	Shade   func(Point) color.NRGBA
	Width   float64
	Dashes  []float64
	Sharp   bool // joins are mitred
	Butt    bool // ends are flat
	EvenOdd bool
	Clip    Path
	Text    string // that the outline spells, if it is a label
}

// Late reports whether the deadline has passed.
func (s *Scene) Late() bool { return time.Now().After(s.Deadline) }

// Paint adds a filled outline.
func (s *Scene) Paint(p Path, c color.NRGBA) { s.Shapes = append(s.Shapes, Shape{Path: p, Color: c}) }

// Stroke adds a line.
func (s *Scene) Stroke(p Path, c color.NRGBA, width float64, dashes ...float64) {
	s.Shapes = append(s.Shapes, Shape{Path: p, Color: c, Width: width, Dashes: dashes, Butt: len(dashes) > 0})
}

// Bounds returns the corners of a box around all shapes.
func (s *Scene) Bounds() (low, high Point) {
	var corners Path
	for _, shape := range s.Shapes {
		if len(shape.Path) > 0 {
			low, high := shape.Path.Bounds()
			corners = corners.Line(low).Line(high)
		}
	}
	return corners.Bounds()
}

// Shift moves all shapes. Shades do not move with them.
func (s *Scene) Shift(by Point) {
	for i := range s.Shapes {
		s.Shapes[i].Path = s.Shapes[i].Path.Mapped(Move(by))
	}
}

// Crop makes the scene as large as its shapes, and a margin.
func (s *Scene) Crop(margin float64) {
	low, high := s.Bounds()
	s.Shift(Point{margin, margin}.Sub(low))
	s.Size = high.Sub(low).Add(Point{2 * margin, 2 * margin})
}

// Outline returns a line of text of one size, which starts at the origin on its baseline.
func Outline(line typeset.Line, size float64) (p Path) {
	for _, g := range line.Glyphs {
		m := Move(Point{g.X, g.Y}).Mul(Scale(size, size))
		outline := Glyph(g.Face, g.ID)
		if bitmap, ok := g.Face.GlyphDataBitmap(g.ID); ok && len(outline) == 0 {
			outline = silhouette(bitmap.Data)
		}
		p = append(p, outline.Mapped(m)...)
	}
	return p
}

// silhouette returns the shape of a colour emoji, less its darkest and lightest details.
func silhouette(file []byte) (p Path) {
	picture, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil
	}
	const cells = 32
	size := picture.Bounds().Size()
	inked := func(x, y int) bool {
		c := picture.At(x*size.X/cells, y*size.Y/cells)
		_, _, _, alpha := c.RGBA()
		grey, _ := color.GrayModel.Convert(c).(color.Gray)
		return x < cells && alpha > 0x8000 && grey.Y > 60 && grey.Y < 240
	}
	for y := range cells {
		for x := 0; x < cells; x++ {
			from := x
			for inked(x, y) {
				x++
			}
			if x > from {
				corner := Point{0.1 + float64(from)/cells, float64(y)/cells - 0.85}
				p = append(p, Rect(corner, Point{float64(x-from) / cells, 1.0 / cells}, 0)...)
			}
		}
	}
	return p
}

// Label is text as an outline around the origin.
type Label struct {
	Text string
	Path Path
	Size Point
}

// Label sets centred lines of text, wrapped to a width. No text has no size.
func (s *Scene) Label(span typeset.Span, width float64) (l Label) {
	if span.Text == "" || s.Late() {
		return l
	}
	l.Text = span.Text
	for text := range strings.SplitSeq(span.Text, "\n") {
		span.Text = strings.Join(strings.Fields(text), " ")
		for _, line := range s.Fonts().Lines(width, span) {
			l.Path = append(l.Path, Outline(line, span.Size).Mapped(Move(Point{-line.Width / 2, l.Size.Y + span.Size*1.02}))...)
			l.Size = Point{max(l.Size.X, line.Width), l.Size.Y + span.Size*1.32}
		}
	}
	l.Path = l.Path.Mapped(Move(Point{0, -l.Size.Y / 2}))
	return l
}

// Write draws a label around a point.
func (s *Scene) Write(l Label, centre Point, c color.NRGBA) {
	s.Shapes = append(s.Shapes, Shape{Path: l.Path.Mapped(Move(centre)), Color: c, Text: l.Text})
}
