package colr

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-text/typesetting/font/opentype/tables"
)

// shader gives the colour at a point, in font units.
type shader func(x, y float64) rgba

// shaderOf returns nil for a paint that is neither a solid colour nor a gradient.
func (r *renderer) shaderOf(paint tables.PaintTable) shader {
	switch p := paint.(type) {
	case tables.PaintSolid:
		solid := r.color(p.PaletteIndex, p.Alpha)
		return func(_, _ float64) rgba { return solid }
	case tables.PaintVarSolid:
		return r.shaderOf(tables.PaintSolid{PaletteIndex: p.PaletteIndex, Alpha: p.Alpha})
	case tables.PaintLinearGradient:
		return linear(r.colorLine(p.ColorLine), point(p.X0, p.Y0), point(p.X1, p.Y1), point(p.X2, p.Y2))
	case tables.PaintVarLinearGradient:
		return linear(r.varColorLine(p.ColorLine), point(p.X0, p.Y0), point(p.X1, p.Y1), point(p.X2, p.Y2))
	case tables.PaintRadialGradient:
		return radial(r.colorLine(p.ColorLine), point(p.X0, p.Y0), point(p.X1, p.Y1), float64(p.Radius0), float64(p.Radius1))
	case tables.PaintVarRadialGradient:
		return radial(r.varColorLine(p.ColorLine), point(p.X0, p.Y0), point(p.X1, p.Y1), float64(p.Radius0), float64(p.Radius1))
	case tables.PaintSweepGradient:
		return sweep(r.colorLine(p.ColorLine), point(p.CenterX, p.CenterY), number(p.StartAngle)+1, number(p.EndAngle)+1)
	case tables.PaintVarSweepGradient:
		return sweep(r.varColorLine(p.ColorLine), point(p.CenterX, p.CenterY), number(p.StartAngle)+1, number(p.EndAngle)+1)
	}
	return nil
}

func (r *renderer) color(index uint16, alpha tables.Fixed214) rgba {
	record := textColor
	if index != textColorIndex && len(r.face.CPAL) > 0 && int(index) < len(r.face.CPAL[0]) {
		record = r.face.CPAL[0][index]
	}
	opaque := rgba{float32(record.Red) / 255, float32(record.Green) / 255, float32(record.Blue) / 255, 1}
	return opaque.times(float32(record.Alpha) / 255 * float32(max(0, min(number(alpha), 1))))
}

type colorStop struct {
	offset float64
	color  rgba
}

// colorLine gives a colour to each number.
type colorLine struct {
	extend tables.Extend
	stops  []colorStop // in rising order
}

func (r *renderer) colorLine(from tables.ColorLine) colorLine {
	line := colorLine{extend: from.Extend}
	for _, stop := range from.ColorStops {
		line.stops = append(line.stops, colorStop{number(stop.StopOffset), r.color(stop.PaletteIndex, stop.Alpha)})
	}
	slices.SortStableFunc(line.stops, func(a, b colorStop) int { return cmp.Compare(a.offset, b.offset) })
	return line
}

func (r *renderer) varColorLine(from tables.VarColorLine) colorLine {
	line := tables.ColorLine{Extend: from.Extend}
	for _, stop := range from.ColorStops {
		fixed := tables.ColorStop{StopOffset: stop.StopOffset, PaletteIndex: stop.PaletteIndex, Alpha: stop.Alpha}
		line.ColorStops = append(line.ColorStops, fixed)
	}
	return r.colorLine(line)
}

func (l colorLine) at(t float64) rgba {
	if len(l.stops) == 0 || math.IsNaN(t) {
		return rgba{}
	}
	first, last := l.stops[0], l.stops[len(l.stops)-1]
	if span := last.offset - first.offset; span > 0 {
		switch l.extend {
		case tables.ExtendRepeat:
			t -= span * math.Floor((t-first.offset)/span)
		case tables.ExtendReflect:
			t = first.offset + math.Abs(math.Remainder(t-first.offset, 2*span))
		}
	}
	if t < first.offset {
		return first.color
	}
	for i, after := range l.stops[1:] {
		if before := l.stops[i]; t < after.offset {
			share := float32((t - before.offset) / (after.offset - before.offset))
			return before.color.times(1 - share).plus(after.color.times(share))
		}
	}
	return last.color
}

// Points are complex numbers, for their arithmetic.
func point(x, y int16) complex128 { return complex(float64(x), float64(y)) }

func dot(a, b complex128) float64   { return real(a)*real(b) + imag(a)*imag(b) }
func cross(a, b complex128) float64 { return real(a)*imag(b) - imag(a)*real(b) }

// linear runs from start to end. Lines of one colour are parallel to the line from start to side.
func linear(line colorLine, start, end, side complex128) shader {
	length := cross(end-start, side-start)
	if length == 0 {
		return nil
	}
	return func(x, y float64) rgba { return line.at(cross(complex(x, y)-start, side-start) / length) }
}

// radial moves a circle from start to end. A point takes the colour of the last circle that passes through it.
func radial(line colorLine, start, end complex128, startRadius, endRadius float64) shader {
	move, growth := end-start, endRadius-startRadius
	a := dot(move, move) - growth*growth
	return func(x, y float64) rgba {
		// The circle at t passes through the point where a·t² - 2b·t + c = 0.
		offset := complex(x, y) - start
		b := dot(offset, move) + startRadius*growth
		c := dot(offset, offset) - startRadius*startRadius
		solutions := [2]float64{c / (2 * b), math.NaN()}
		if a != 0 {
			root := math.Sqrt(b*b - a*c)
			solutions = [2]float64{max((b+root)/a, (b-root)/a), min((b+root)/a, (b-root)/a)}
		}
		for _, t := range solutions {
			if startRadius+t*growth >= 0 {
				return line.at(t)
			}
		}
		return rgba{}
	}
}

// sweep runs counter-clockwise around a centre, between two angles in half turns.
func sweep(line colorLine, center complex128, start, end float64) shader {
	return func(x, y float64) rgba {
		angle := math.Mod(math.Atan2(y-imag(center), x-real(center))/math.Pi+2, 2)
		return line.at((angle - start) / (end - start))
	}
}
