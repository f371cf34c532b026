package scene

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"time"

	"github.com/srwiley/rasterx"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// far bounds coordinates, in pixels, to what fixed-point arithmetic can hold.
const far = 1 << 14

// Raster paints the scene on its background.
func (s *Scene) Raster(scale float64) (*image.RGBA, error) {
	pixels := func(v float64) int { return max(int(math.Ceil(v*scale-1e-6)), 1) }
	picture := image.NewRGBA(image.Rect(0, 0, pixels(s.Size.X), pixels(s.Size.Y)))
	draw.Draw(picture, picture.Rect, image.NewUniform(s.Paper), image.Point{}, draw.Src)
	p := painter{scene: s, picture: picture, scale: scale}
	for _, shape := range s.Shapes {
		p.paint(shape)
		if s.Late() {
			return nil, ErrTooSlow
		}
	}
	return picture, nil
}

type painter struct {
	scene   *Scene
	picture *image.RGBA
	scale   float64
	raster  vector.Rasterizer
}

type polygon struct {
	points []Point
	closed bool
}

func (p *painter) paint(s Shape) {
	polygons := p.flatten(s.Path)
	if s.Width > 0 {
		polygons = p.stroke(polygons, s)
	}
	var area image.Rectangle
	for _, poly := range polygons {
		for _, at := range poly.points {
			x, y := int(math.Floor(at.X)), int(math.Floor(at.Y))
			area = area.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	area = area.Intersect(p.picture.Rect)
	if area.Empty() {
		return
	}
	var mask *image.Alpha
	if s.EvenOdd && s.Width == 0 {
		mask = image.NewAlpha(area)
		for i := 0; i < len(polygons) && !p.scene.Late(); i++ {
			for k, a := range p.cover(polygons[i:i+1], area).Pix {
				mask.Pix[k] = max(mask.Pix[k], a) - min(mask.Pix[k], a)
			}
		}
	} else {
		mask = p.cover(polygons, area)
	}
	if s.Clip != nil {
		for k, a := range p.cover(p.flatten(s.Clip), area).Pix {
			mask.Pix[k] = min(mask.Pix[k], a)
		}
	}
	var source image.Image = image.NewUniform(s.Color)
	if s.Shade != nil {
		source = shade{image.NewUniform(s.Color), s.Shade, p.scale}
	}
	draw.DrawMask(p.picture, area, source, area.Min, mask, area.Min, draw.Over)
}

type shade struct {
	image.Image
	at    func(Point) color.NRGBA
	scale float64
}

func (s shade) At(x, y int) color.Color {
	return s.at(Point{float64(x) + 0.5, float64(y) + 0.5}.Mul(1 / s.scale))
}

func (p *painter) cover(polygons []polygon, area image.Rectangle) *image.Alpha {
	p.raster.Reset(area.Dx(), area.Dy())
	p.raster.DrawOp = draw.Src
	for _, poly := range polygons {
		for i, at := range poly.points {
			if x, y := float32(at.X)-float32(area.Min.X), float32(at.Y)-float32(area.Min.Y); i == 0 {
				p.raster.MoveTo(x, y)
			} else {
				p.raster.LineTo(x, y)
			}
			if i%256 == 255 && p.scene.Late() {
				break
			}
		}
		if len(poly.points) == 2 { // the stroker hands over single edges, which only together are closed
			continue
		}
		p.raster.ClosePath()
	}
	mask := image.NewAlpha(p.raster.Bounds())
	p.raster.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	mask.Rect = area
	return mask
}

func (p *painter) flatten(path Path) (polygons []polygon) {
	pixel := func(at Point) Point {
		if math.IsNaN(at.X + at.Y) {
			return Point{}
		}
		return Point{min(max(at.X*p.scale, -far), far), min(max(at.Y*p.scale, -far), far)}
	}
	for _, s := range path {
		to := pixel(s.To)
		if n := len(polygons); s.Op == MoveTo || n == 0 {
			polygons = append(polygons, polygon{points: []Point{to}})
			continue
		}
		last := &polygons[len(polygons)-1]
		switch from := last.points[len(last.points)-1]; s.Op {
		case Close:
			last.closed = true
		case CurveTo:
			a, b := pixel(s.A), pixel(s.B)
			steps := min(2+int(math.Sqrt(a.Sub(from).Len()+b.Sub(a).Len()+to.Sub(b).Len())*1.2), 40)
			for i := 1; i <= steps; i++ {
				t := float64(i) / float64(steps)
				u := 1 - t
				last.points = append(last.points, from.Mul(u*u*u).Add(a.Mul(3*u*u*t)).Add(b.Mul(3*u*t*t)).Add(to.Mul(t*t*t)))
			}
		default:
			last.points = append(last.points, to)
		}
	}
	for i, poly := range polygons {
		if len(poly.points) == 2 { // so that cover does not take it for an edge
			polygons[i].points = append(polygons[i].points, poly.points[1])
		}
	}
	return polygons
}

// edges collects the outline that rasterx makes of a line.
type edges struct {
	rasterx.Scanner
	pen Point
	all []polygon
}

// sharper is how many times finer lines are stroked, as rasterx rounds to 1/64.
const sharper = 8

func (e *edges) SetBounds(int, int) {}
func (e *edges) SetWinding(bool)    {}
func (e *edges) Clear()             {}

func (e *edges) Start(at fixed.Point26_6) {
	e.pen = Point{float64(at.X), float64(at.Y)}.Mul(1.0 / 64 / sharper)
}

func (e *edges) Line(to fixed.Point26_6) {
	from := e.pen
	e.Start(to)
	e.all = append(e.all, polygon{points: []Point{from, e.pen}})
}

func (p *painter) stroke(lines []polygon, s Shape) []polygon {
	const mostEdges = 200_000
	var out edges
	dashes, period := make([]float64, len(s.Dashes)), 0.0
	for i, d := range s.Dashes {
		dashes[i] = min(max(d*p.scale, 0), far) * sharper
		period += dashes[i]
	}
	if !(period >= sharper*float64(len(dashes))/2) { // finer than pixels
		dashes = nil
	}
	ends, joins := rasterx.RoundCap, rasterx.Round
	if s.Butt {
		ends = rasterx.ButtCap
	}
	if s.Sharp {
		joins = rasterx.Miter
	}
	pen := rasterx.NewDasher(1, 1, &out)
	pen.SetStroke(fixed.Int26_6(min(s.Width*p.scale, 2048)*64*sharper), fixed.I(4), ends, ends, rasterx.FlatGap, joins, dashes, 0)
	for _, line := range lines {
		points := make([]fixed.Point26_6, len(line.points))
		for i, at := range line.points {
			points[i] = rasterx.ToFixedP(at.X*sharper, at.Y*sharper)
		}
		points = slices.Compact(points)
		if len(points) < 2 {
			continue
		}
		pen.Start(points[0])
		for _, at := range points[1:] {
			pen.Line(at)
			if len(out.all) > mostEdges {
				p.scene.Deadline = time.Time{}
				return nil
			}
		}
		pen.Stop(line.closed)
	}
	return out.all
}
