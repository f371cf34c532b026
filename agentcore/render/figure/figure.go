// Package figure draws the pictures in an answer: SVG, inline images, Mermaid diagrams and formulas. It reads nothing but
// its input and the system's fonts.
//
// [Detect] finds the notation of a code block. For [Draw], package mermaid, svg or maths parses the source into a scene of
// outlines, which is then rasterised. Every drawing has limits on size and time, and a panic becomes an error.
package figure

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"strings"
	"time"

	"hearth/agentcore/render/figure/internal/maths"
	"hearth/agentcore/render/figure/internal/mermaid"
	"hearth/agentcore/render/figure/internal/scene"
	"hearth/agentcore/render/figure/internal/svg"
	"hearth/internal/bom"
)

// Kind is a notation.
type Kind uint8

// The notations.
const (
	None Kind = iota
	SVG
	Image // a data: address
	Mermaid
	Maths
)

// Detect returns the notation of a code block.
func Detect(language, source string) Kind {
	source = strings.TrimSpace(source)
	switch language {
	case "svg":
		return SVG
	case "image":
		return Image
	case "mermaid":
		return Mermaid
	case "math", "latex", "tex", "katex":
		if !strings.Contains(source, `\documentclass`) && !strings.Contains(source, `\begin{document}`) {
			return Maths
		}
	case "", "xml", "html", "text":
		if strings.HasPrefix(source, "data:image/") {
			return Image
		}
		if (strings.HasPrefix(source, "<svg") || strings.HasPrefix(source, "<?xml")) && strings.HasSuffix(source, "</svg>") {
			return SVG
		}
	}
	return None
}

// Palette is the colours of diagrams and formulas.
type Palette = scene.Palette

// Options says how to draw.
type Options struct {
	Palette
	Scale  float64 // pixels for each unit; text is 14 units high
	Width  int     // in pixels; a wider figure is made smaller
	Height int     // likewise, unless it is 0
	Large  bool    // allows 8,192 pixels a side and 16 megapixels, for a figure that is shown alone
}

// The limits, which docs/answers.md states.
const (
	maxDiagram = 64 << 10 // of Mermaid or maths
	maxSVG     = 512 << 10
	maxSide    = 4096 // pixels of what is drawn
	maxPixels  = 4 << 20
	maxTime    = 5 * time.Second
)

// Draw returns the picture, or the reason why there is none. It takes up to five
// seconds, and may be called from any goroutine.
func Draw(kind Kind, source string, o Options) (*image.RGBA, error) {
	picture, err := DrawPicture(kind, source, o)
	return picture.RGBA, err
}

// Picture is a figure, and the scale at which it fitted the options.
type Picture struct {
	*image.RGBA
	Scale float64
}

// DrawPicture is [Draw] for a caller that needs the scale.
func DrawPicture(kind Kind, source string, o Options) (picture Picture, err error) {
	defer recoverPanic(&err)
	if kind == Image {
		return decode(source, o)
	}
	limit, read := maxDiagram, mermaid.Draw
	switch kind {
	case SVG:
		limit, read = maxSVG, svg.Draw
	case Maths:
		read = maths.Draw
	}
	if len(source) > limit {
		return picture, fmt.Errorf("its source is over %d KB", limit>>10)
	}
	s := &scene.Scene{Palette: o.Palette, Deadline: time.Now().Add(maxTime)}
	defer s.Close()
	if err := read(s, bom.Trim(source)); err != nil {
		return picture, err
	}
	picture.Scale = o.fit(s.Size.X, s.Size.Y)
	picture.RGBA, err = s.Raster(picture.Scale)
	return picture, err
}

var errDefect = errors.New("a defect in Hearth stopped it")

// recoverPanic turns a panic into an error, so that a model's drawing cannot crash the terminal.
func recoverPanic(err *error) {
	if failure := recover(); failure != nil {
		*err = fmt.Errorf("%w: %v", errDefect, failure)
	}
}

// fit returns the scale at which something of a size is within the width and the limits.
func (o Options) fit(width, height float64) float64 {
	side, pixels := maxSide, float64(maxPixels)
	if o.Large {
		side, pixels = 2*side, 4*pixels
	}
	byWidth := float64(min(o.Width, side)) / width
	byHeight := float64(min(cmp.Or(o.Height, side), side)) / height
	return min(o.Scale, byWidth, byHeight, math.Sqrt(pixels/(width*height)))
}
