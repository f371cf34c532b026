package mermaid

import (
	"errors"
	"image/color"
	"math"
	"strconv"
	"strings"

	"github.com/lucasb-eyer/go-colorful"

	"hearth/agentcore/render/figure/internal/scene"
	"hearth/agentcore/render/typeset"
)

// maxItems is the most slices, tasks, events, commits or values of a chart.
const maxItems = 200

var errTooManyItems = errors.New("is past the limit of 200 items")

// seriesColour returns the colour of a chart's item i. Neighbours differ widely, and all show on dark and light backgrounds.
func seriesColour(i int) color.NRGBA {
	const goldenAngle = 137.5
	lightness := []float64{0.62, 0.76, 0.5}[i/5%3]
	r, g, b := colorful.Hcl(math.Mod(260+goldenAngle*float64(i), 360), 0.45, lightness).Clamped().RGB255()
	return color.NRGBA{r, g, b, 255}
}

// number reads a number that a chart can show.
func number(text string) (float64, bool) {
	v, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return v, err == nil && math.Abs(v) < 1e15
}

func formatNumber(v float64) string {
	rounded, _ := number(strconv.FormatFloat(v, 'g', 12, 64))
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func heading(s *scene.Scene, label string) scene.Label {
	return s.Label(typeset.Span{Text: label, Size: textSize, Bold: true}, 400)
}

// writeFrom writes a label that starts at x and has its middle at y.
func writeFrom(s *scene.Scene, l scene.Label, x, y float64, c color.NRGBA) {
	s.Write(l, scene.Pt(x+l.Size.X/2, y), c)
}

// tinted draws a box in a pale shade of a colour.
func tinted(s *scene.Scene, at, size scene.Point, c color.NRGBA) {
	s.Paint(scene.Rect(at, size, 5), scene.Mix(s.Paper, c, 0.22))
	s.Stroke(scene.Rect(at, size, 5), c, 1)
}

// gridColour is that of the lines behind a chart.
func gridColour(s *scene.Scene) color.NRGBA { return scene.Mix(s.Paper, s.Line, 0.35) }
