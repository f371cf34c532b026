package figure

import (
	"errors"
	"image"
	"image/color"
	"math"
	"time"

	"hearth/agentcore/render/figure/internal/maths"
	"hearth/agentcore/render/figure/internal/scene"
)

// The limits of a formula within a line. They are low because drawing it blocks a frame.
const (
	maxInline     = 1000 // bytes
	maxInlineTime = time.Second
)

// Inline is a formula for a line of text.
type Inline struct {
	Picture  *image.RGBA // transparent but for the formula
	Baseline int         // from the picture's top
	// Pieces divide the picture from left to right. A line may end after any of them.
	Pieces []image.Rectangle
}

// DrawInline draws a formula as it was written within a line, such as $x^2$. It takes
// well under a millisecond unless it needs the system's fonts. It ignores o.Width.
func DrawInline(written string, o Options) (formula Inline, err error) {
	defer recoverPanic(&err)
	if len(written) > maxInline {
		return formula, errors.New("it has over 1,000 bytes")
	}
	s := &scene.Scene{Palette: o.Palette, Deadline: time.Now().Add(maxInlineTime)}
	defer s.Close()
	placed, err := maths.DrawInline(s, written, o.Scale)
	if err != nil {
		return formula, err
	}
	if size := s.Size.Mul(o.Scale); size.X > 2*maxSide || size.X*size.Y > maxPixels {
		return formula, errors.New("it is too large for a line")
	}
	s.Paper = color.NRGBA{}
	picture, err := s.Raster(o.Scale)
	if err != nil {
		return formula, err
	}
	formula = Inline{Picture: picture, Baseline: int(math.Round(placed.Baseline * o.Scale))}
	rest := picture.Rect
	for _, at := range placed.Breaks {
		if x := int(math.Round(at * o.Scale)); x > rest.Min.X && x < rest.Max.X {
			formula.Pieces = append(formula.Pieces, image.Rect(rest.Min.X, 0, x, rest.Max.Y))
			rest.Min.X = x
		}
	}
	formula.Pieces = append(formula.Pieces, rest)
	return formula, nil
}

// Widest returns the width that a line needs for the formula.
func (f Inline) Widest() (width int) {
	for _, piece := range f.Pieces {
		width = max(width, piece.Dx())
	}
	return width
}
