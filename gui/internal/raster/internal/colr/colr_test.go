package colr

import (
	"image"
	"math"
	"testing"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype/tables"
)

func near(a, b rgba) bool {
	for i := range a {
		if math.Abs(float64(a[i]-b[i])) > 0.01 {
			return false
		}
	}
	return true
}

// ramp is black at 0 and red at 1.
func ramp(extend tables.Extend) tables.ColorLine {
	return tables.ColorLine{Extend: extend, ColorStops: []tables.ColorStop{
		{StopOffset: fixedOne, PaletteIndex: 1, Alpha: fixedOne}, {PaletteIndex: 0, Alpha: fixedOne},
	}}
}

func TestPaints(t *testing.T) {
	face := &font.Face{Font: &font.Font{CPAL: font.CPAL{{{Alpha: 255}, {Red: 255, Alpha: 255}}}}}
	rightward := func(extend tables.Extend, length int16) tables.PaintTable {
		return tables.PaintLinearGradient{ColorLine: ramp(extend), X1: length, Y2: 1}
	}
	pad := rightward(tables.ExtendPad, 100)
	// Each paint is sampled at 30, 40.
	for name, c := range map[string]struct {
		paint tables.PaintTable
		red   float32
	}{
		"linear":    {pad, 0.3},
		"padded":    {rightward(tables.ExtendPad, 25), 1},
		"repeated":  {rightward(tables.ExtendRepeat, 25), 0.2},
		"reflected": {rightward(tables.ExtendReflect, 25), 0.8},
		"slanted":   {tables.PaintLinearGradient{ColorLine: ramp(tables.ExtendPad), X1: 100, X2: -1, Y2: 1}, 0.7},
		"radial":    {tables.PaintRadialGradient{ColorLine: ramp(tables.ExtendPad), Radius0: 25, Radius1: 125}, 0.25},
		"sweep":     {tables.PaintSweepGradient{ColorLine: ramp(tables.ExtendPad), CenterX: 30, StartAngle: -fixedOne}, 0.5},
		"moved":     {tables.PaintVarTranslate{Paint: pad, Dx: -20}, 0.5},
		"scaled":    {tables.PaintScaleUniformAroundCenter{Paint: pad, Scale: fixedOne / 2, CenterX: 10}, 0.5},
		"rotated":   {tables.PaintRotate{Paint: pad, Angle: fixedOne / 2}, 0.4},
		"skewed":    {tables.PaintSkew{Paint: pad, XSkewAngle: fixedOne / 4}, 0.7},
		"composite": {tables.PaintComposite{SourcePaint: pad, BackdropPaint: pad, CompositeMode: tables.CompositeMultiply}, 0.09},
	} {
		r := &renderer{face: face, size: image.Pt(1, 1)}
		pixel := r.newLayer()
		r.paint(pixel, c.paint, Matrix{XX: 1, YY: 1, DX: -29.5, DY: -39.5}, nil)
		if !near(pixel[0], rgba{c.red, 0, 0, 1}) {
			t.Errorf("%s is %v, want red %v", name, pixel[0], c.red)
		}
	}
}

func TestCompositeModes(t *testing.T) {
	source, backdrop := rgba{0.5, 0, 0, 0.5}, rgba{0.25, 0.25, 0.75, 1}
	for mode, want := range map[tables.CompositeMode]rgba{
		tables.CompositeClear:         {},
		tables.CompositeSrcOver:       {0.625, 0.125, 0.375, 1},
		tables.CompositeDestIn:        {0.125, 0.125, 0.375, 0.5},
		tables.CompositePlus:          {0.75, 0.25, 0.75, 1},
		tables.CompositeScreen:        {0.625, 0.25, 0.75, 1},
		tables.CompositeOverlay:       {0.375, 0.125, 0.625, 1},
		tables.CompositeSoftLight:     {0.375, 0.156, 0.656, 1},
		tables.CompositeDifference:    {0.5, 0.25, 0.75, 1},
		tables.CompositeHslLuminosity: {0.248, 0.248, 0.748, 1},
		tables.CompositeHslHue:        {0.453, 0.203, 0.453, 1},
	} {
		if got := composite(source, backdrop, mode); !near(got, want) {
			t.Errorf("mode %d gives %v, want %v", mode, got, want)
		}
	}
}
