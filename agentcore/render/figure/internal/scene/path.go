package scene

import (
	"math"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
)

// Point is a place or a size. Y is down.
type Point struct{ X, Y float64 }

// Pt returns a point.
func Pt(x, y float64) Point { return Point{x, y} }

// Add returns the sum.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns the difference.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Mul returns p scaled.
func (p Point) Mul(k float64) Point { return Point{p.X * k, p.Y * k} }

// Len returns the distance from the origin.
func (p Point) Len() float64 { return math.Hypot(p.X, p.Y) }

// Matrix is an affine map, in the order of SVG's matrix().
type Matrix [6]float64

// Move returns a translation.
func Move(by Point) Matrix { return Matrix{1, 0, 0, 1, by.X, by.Y} }

// Scale returns a scaling.
func Scale(x, y float64) Matrix { return Matrix{x, 0, 0, y, 0, 0} }

// Rotate returns a turn by radians, clockwise as seen.
func Rotate(angle float64) Matrix {
	sin, cos := math.Sincos(angle)
	return Matrix{cos, sin, -sin, cos, 0, 0}
}

// Apply maps a point.
func (m Matrix) Apply(p Point) Point {
	return Point{m[0]*p.X + m[2]*p.Y + m[4], m[1]*p.X + m[3]*p.Y + m[5]}
}

// Mul returns the map that applies n, and then m.
func (m Matrix) Mul(n Matrix) Matrix {
	origin := m.Apply(Point{n[4], n[5]})
	return Matrix{m[0]*n[0] + m[2]*n[1], m[1]*n[0] + m[3]*n[1], m[0]*n[2] + m[2]*n[3], m[1]*n[2] + m[3]*n[3], origin.X, origin.Y}
}

// Inverse returns the map that undoes m.
func (m Matrix) Inverse() Matrix {
	d := m[0]*m[3] - m[1]*m[2]
	return Matrix{m[3] / d, -m[1] / d, -m[2] / d, m[0] / d, 0, 0}.Mul(Move(Point{-m[4], -m[5]}))
}

// Zoom returns how much m magnifies lengths, on average.
func (m Matrix) Zoom() float64 { return math.Sqrt(math.Abs(m[0]*m[3] - m[1]*m[2])) }

// Op is the drawing operation of a segment.
type Op uint8

// The operations.
const (
	MoveTo Op = iota
	LineTo
	CurveTo
	Close
)

// Segment goes to a point, for a curve by way of two controls.
type Segment struct {
	Op       Op
	A, B, To Point
}

// Path is an outline. Its methods append, like the built-in function.
type Path []Segment

// Move starts a new part.
func (p Path) Move(to Point) Path { return append(p, Segment{MoveTo, to, to, to}) }

// Line adds a straight line.
func (p Path) Line(to Point) Path { return append(p, Segment{LineTo, to, to, to}) }

// Curve adds a cubic curve.
func (p Path) Curve(a, b, to Point) Path { return append(p, Segment{CurveTo, a, b, to}) }

// Quad adds a quadratic curve.
func (p Path) Quad(control, to Point) Path {
	return p.Curve(p.End().Add(control.Mul(2)).Mul(1.0/3), to.Add(control.Mul(2)).Mul(1.0/3), to)
}

// Close joins the part's end to its start.
func (p Path) Close() Path { return append(p, Segment{Close, p.End(), p.End(), p.End()}) }

// End returns the last point.
func (p Path) End() Point {
	if len(p) == 0 {
		return Point{}
	}
	return p[len(p)-1].To
}

// Arc adds part of the unit circle as m maps it, from an angle and through a sweep.
func (p Path) Arc(m Matrix, from, sweep float64) Path {
	const parts = 4
	k := 4.0 / 3 * math.Tan(sweep/parts/4)
	for i := range parts {
		a, b := m.Mul(Rotate(from+sweep*float64(i)/parts)), m.Mul(Rotate(from+sweep*float64(i+1)/parts))
		p = p.Curve(a.Apply(Point{1, k}), b.Apply(Point{1, -k}), b.Apply(Point{1, 0}))
	}
	return p
}

// Mapped returns a copy that m has mapped.
func (p Path) Mapped(m Matrix) Path {
	out := make(Path, len(p))
	for i, s := range p {
		out[i] = Segment{s.Op, m.Apply(s.A), m.Apply(s.B), m.Apply(s.To)}
	}
	return out
}

// Bounds returns the corners of a box around the path and its controls.
func (p Path) Bounds() (low, high Point) {
	low, high = p.End(), p.End()
	for _, s := range p {
		low = Point{min(low.X, s.A.X, s.B.X, s.To.X), min(low.Y, s.A.Y, s.B.Y, s.To.Y)}
		high = Point{max(high.X, s.A.X, s.B.X, s.To.X), max(high.Y, s.A.Y, s.B.Y, s.To.Y)}
	}
	return low, high
}

// Lines returns straight lines through points, given as x and y in turn.
func Lines(xy ...float64) (p Path) {
	for i := 0; i+1 < len(xy); i += 2 {
		p = p.Line(Point{xy[i], xy[i+1]})
		if i == 0 {
			p[0].Op = MoveTo
		}
	}
	return p
}

// Ellipse returns an ellipse.
func Ellipse(centre Point, rx, ry float64) Path {
	return Path{}.Move(centre.Add(Point{rx, 0})).Arc(Move(centre).Mul(Scale(rx, ry)), 0, 2*math.Pi).Close()
}

// Rect returns a rectangle with rounded corners.
func Rect(at, size Point, radius float64) Path {
	x0, y0, x1, y1, r := at.X, at.Y, at.X+size.X, at.Y+size.Y, min(radius, size.X/2, size.Y/2)
	if r <= 0 {
		return Lines(x0, y0, x1, y0, x1, y1, x0, y1).Close()
	}
	p := Lines(x0+r, y0)
	for i, centre := range []Point{{x1 - r, y0 + r}, {x1 - r, y1 - r}, {x0 + r, y1 - r}, {x0 + r, y0 + r}} {
		m := Move(centre).Mul(Scale(r, r)).Mul(Rotate(float64(i-1) * math.Pi / 2))
		p = p.Line(m.Apply(Point{1, 0})).Arc(m, 0, math.Pi/2)
	}
	return p.Close()
}

// Glyph returns the outline of a glyph that is one unit high. A bitmap has none.
func Glyph(face *font.Face, id font.GID) (p Path) {
	outline, _ := face.GlyphDataOutline(id)
	for _, s := range outline.Segments {
		at := func(i int) Point {
			return Point{float64(s.Args[i].X), -float64(s.Args[i].Y)}.Mul(1 / float64(face.Upem()))
		}
		switch s.Op {
		case opentype.SegmentOpMoveTo:
			p = p.Move(at(0))
		case opentype.SegmentOpLineTo:
			p = p.Line(at(0))
		case opentype.SegmentOpQuadTo:
			p = p.Quad(at(0), at(1))
		case opentype.SegmentOpCubeTo:
			p = p.Curve(at(0), at(1), at(2))
		}
	}
	return p
}
