package colr

import (
	"math"

	"github.com/go-text/typesetting/font/opentype/tables"
)

// fixedOne is 1 as a tables.Fixed214.
const fixedOne = 1 << 14

func number(f tables.Fixed214) float64 { return float64(f) / fixedOne }

// Matrix takes x, y to XX·x + XY·y + DX, YX·x + YY·y + DY.
type Matrix struct{ XX, YX, XY, YY, DX, DY float64 }

func (m Matrix) apply(x, y float64) (float64, float64) {
	return m.XX*x + m.XY*y + m.DX, m.YX*x + m.YY*y + m.DY
}

// after is the transform that applies first and then m.
func (m Matrix) after(first Matrix) Matrix {
	dx, dy := m.apply(first.DX, first.DY)
	return Matrix{
		XX: m.XX*first.XX + m.XY*first.YX, YX: m.YX*first.XX + m.YY*first.YX,
		XY: m.XX*first.XY + m.XY*first.YY, YY: m.YX*first.XY + m.YY*first.YY,
		DX: dx, DY: dy,
	}
}

func (m Matrix) inverse() (Matrix, bool) {
	det := m.XX*m.YY - m.XY*m.YX
	linear := Matrix{XX: m.YY / det, YX: -m.YX / det, XY: -m.XY / det, YY: m.XX / det}
	return linear.after(Matrix{XX: 1, YY: 1, DX: -m.DX, DY: -m.DY}), det != 0
}

// around makes x, y the point that m leaves in place.
func (m Matrix) around(x, y int16) Matrix {
	movedX, movedY := m.apply(float64(x), float64(y))
	m.DX, m.DY = float64(x)-movedX, float64(y)-movedY
	return m
}

func affine(xx, yx, xy, yy, dx, dy float32) Matrix {
	return Matrix{float64(xx), float64(yx), float64(xy), float64(yy), float64(dx), float64(dy)}
}

func translation(dx, dy int16) Matrix { return Matrix{XX: 1, YY: 1, DX: float64(dx), DY: float64(dy)} }

func scaling(x, y tables.Fixed214) Matrix { return Matrix{XX: number(x), YY: number(y)} }

// rotation and skew take angles in half turns, counter-clockwise.
func rotation(angle tables.Fixed214) Matrix {
	sin, cos := math.Sincos(number(angle) * math.Pi)
	return Matrix{XX: cos, YX: sin, XY: -sin, YY: cos}
}

func skew(x, y tables.Fixed214) Matrix {
	return Matrix{XX: 1, YX: math.Tan(number(y) * math.Pi), XY: -math.Tan(number(x) * math.Pi), YY: 1}
}

// transformOf returns the paint that a transforming paint moves, and how. For any other paint it returns nil.
func transformOf(paint tables.PaintTable) (tables.PaintTable, Matrix) {
	switch p := paint.(type) {
	case tables.PaintTransform:
		return p.Paint, affine(p.Transform.Xx, p.Transform.Yx, p.Transform.Xy, p.Transform.Yy, p.Transform.Dx, p.Transform.Dy)
	case tables.PaintVarTransform:
		return p.Paint, affine(p.Transform.Xx, p.Transform.Yx, p.Transform.Xy, p.Transform.Yy, p.Transform.Dx, p.Transform.Dy)
	case tables.PaintTranslate:
		return p.Paint, translation(p.Dx, p.Dy)
	case tables.PaintVarTranslate:
		return p.Paint, translation(p.Dx, p.Dy)
	case tables.PaintScale:
		return p.Paint, scaling(p.ScaleX, p.ScaleY)
	case tables.PaintVarScale:
		return p.Paint, scaling(p.ScaleX, p.ScaleY)
	case tables.PaintScaleAroundCenter:
		return p.Paint, scaling(p.ScaleX, p.ScaleY).around(p.CenterX, p.CenterY)
	case tables.PaintVarScaleAroundCenter:
		return p.Paint, scaling(p.ScaleX, p.ScaleY).around(p.CenterX, p.CenterY)
	case tables.PaintScaleUniform:
		return p.Paint, scaling(p.Scale, p.Scale)
	case tables.PaintVarScaleUniform:
		return p.Paint, scaling(p.Scale, p.Scale)
	case tables.PaintScaleUniformAroundCenter:
		return p.Paint, scaling(p.Scale, p.Scale).around(p.CenterX, p.CenterY)
	case tables.PaintVarScaleUniformAroundCenter:
		return p.Paint, scaling(p.Scale, p.Scale).around(p.CenterX, p.CenterY)
	case tables.PaintRotate:
		return p.Paint, rotation(p.Angle)
	case tables.PaintVarRotate:
		return p.Paint, rotation(p.Angle)
	case tables.PaintRotateAroundCenter:
		return p.Paint, rotation(p.Angle).around(p.CenterX, p.CenterY)
	case tables.PaintVarRotateAroundCenter:
		return p.Paint, rotation(p.Angle).around(p.CenterX, p.CenterY)
	case tables.PaintSkew:
		return p.Paint, skew(p.XSkewAngle, p.YSkewAngle)
	case tables.PaintVarSkew:
		return p.Paint, skew(p.XSkewAngle, p.YSkewAngle)
	case tables.PaintSkewAroundCenter:
		return p.Paint, skew(p.XSkewAngle, p.YSkewAngle).around(p.CenterX, p.CenterY)
	case tables.PaintVarSkewAroundCenter:
		return p.Paint, skew(p.XSkewAngle, p.YSkewAngle).around(p.CenterX, p.CenterY)
	}
	return nil, Matrix{}
}
