//go:build patched

package patchtest

import (
	"image"
	"image/color"
	"math/rand/v2"
	"slices"

	"gioui.org/f32"
	"gioui.org/font/gofont"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/text"
	"gioui.org/widget"
)

// A figure draws one kind of operation in about figureSize pixels.
type figure func(gtx layout.Context, s *sprite)

const figureSize = 80

var square = image.Rect(0, 0, figureSize-8, figureSize-8)

// sprite is a figure with its place, colour and picture.
type sprite struct {
	figure  int
	at      image.Point
	color   color.NRGBA
	pixels  *image.RGBA
	picture paint.ImageOp
}

// redraw makes a new picture in the old one's memory, as the terminal does with its rows.
func (s *sprite) redraw(rng *rand.Rand) {
	s.color = color.NRGBA{R: uint8(rng.Uint32()), G: uint8(rng.Uint32()), B: uint8(rng.Uint32()), A: 0xff}
	if s.pixels == nil {
		s.pixels = image.NewRGBA(image.Rect(0, 0, 90, 90)).SubImage(image.Rect(9, 5, 73, 69)).(*image.RGBA)
	}
	for y := range 64 {
		for x := range 64 {
			c := color.NRGBA{R: uint8(4 * x), G: s.color.G, B: uint8(x/8^y/8) % 2 * 200, A: 0xff}
			if y >= 40 {
				c.A = uint8(4 * x)
			}
			s.pixels.Set(9+x, 5+y, c)
		}
	}
	s.picture = paint.NewImageOp(s.pixels)
}

func (s *sprite) translucent() color.NRGBA {
	c := s.color
	c.A = 0x70
	return c
}

func picture(filter paint.ImageFilter) figure {
	return func(gtx layout.Context, s *sprite) {
		s.picture.Filter = filter
		s.picture.Add(gtx.Ops)
		paint.PaintOp{}.Add(gtx.Ops)
	}
}

func flat(gtx layout.Context, s *sprite) { paint.FillShape(gtx.Ops, s.color, clip.Rect(square).Op()) }

func glass(gtx layout.Context, s *sprite) {
	paint.FillShape(gtx.Ops, s.translucent(), clip.Rect(square).Op())
}

func gradient(gtx layout.Context, s *sprite) {
	defer clip.Rect(square).Push(gtx.Ops).Pop()
	paint.LinearGradientOp{Stop1: f32.Pt(10, 5), Color1: s.color, Stop2: f32.Pt(60, 50), Color2: color.NRGBA{B: 0xff, A: 0x40}}.Add(gtx.Ops)
	paint.PaintOp{}.Add(gtx.Ops)
}

func stroke(gtx layout.Context, s *sprite) {
	var p clip.Path
	p.Begin(gtx.Ops)
	p.MoveTo(f32.Pt(5, 5))
	p.CubeTo(f32.Pt(120, 20), f32.Pt(-40, 50), f32.Pt(65, 65))
	p.LineTo(f32.Pt(5, 60))
	paint.FillShape(gtx.Ops, s.translucent(), clip.Stroke{Path: p.End(), Width: 3.5}.Op())
}

func label() figure {
	shaper := text.NewShaper(text.NoSystemFonts(), text.WithCollection(gofont.Regular()))
	return func(gtx layout.Context, s *sprite) {
		fg := op.Record(gtx.Ops)
		paint.ColorOp{Color: s.color}.Add(gtx.Ops)
		gtx.Constraints = layout.Constraints{Max: square.Max}
		widget.Label{}.Layout(gtx, shaper, gofont.Regular()[0].Font, 15, "Quick göats & 8 figs", fg.Stop())
	}
}

func oval(f figure) figure {
	return func(gtx layout.Context, s *sprite) {
		defer clip.Ellipse(image.Rect(2, 8, 70, 60)).Push(gtx.Ops).Pop()
		f(gtx, s)
	}
}

func rounded(f figure) figure {
	return func(gtx layout.Context, s *sprite) {
		defer clip.UniformRRect(image.Rect(6, 3, 58, 66), int(s.color.R)%20).Push(gtx.Ops).Pop()
		f(gtx, s)
	}
}

func moved(t f32.Affine2D, f figure) figure {
	return func(gtx layout.Context, s *sprite) {
		defer op.Affine(t).Push(gtx.Ops).Pop()
		f(gtx, s)
	}
}

func faded(parts ...figure) figure {
	return func(gtx layout.Context, s *sprite) {
		defer paint.PushOpacity(gtx.Ops, 0.3+float32(s.color.B)/512).Pop()
		for _, f := range parts {
			f(gtx, s)
		}
	}
}

func allFigures() []figure {
	id, centre := f32.AffineId(), f32.Pt(36, 36)
	nearest, linear := picture(paint.FilterNearest), picture(paint.FilterLinear)
	scale := func(k float32) f32.Affine2D { return id.Scale(f32.Point{}, f32.Pt(k, k)) }
	turn := scale(0.8).Rotate(centre, 0.5)
	return []figure{
		flat, glass, gradient, stroke, label(), nearest, linear,
		rounded(flat), oval(glass), oval(gradient), rounded(nearest), oval(rounded(flat)), rounded(oval(stroke)),
		moved(scale(0.3), linear), moved(scale(0.75), linear), moved(scale(1.2), linear), oval(moved(scale(3), nearest)),
		moved(turn, flat), moved(turn, linear), moved(turn, gradient),
		moved(id.Offset(f32.Pt(0.5, 0.25)), flat), moved(id.Offset(f32.Pt(0.5, 0.25)), linear),
		faded(flat, stroke), faded(oval(flat), faded(nearest), stroke), faded(faded(gradient)), faded(),
	}
}

// scene starts as a grid of every figure, and changes at random from a fixed seed.
type scene struct {
	rng     *rand.Rand
	figures []figure
	sprites []*sprite
}

func newScene() *scene {
	sc := &scene{rng: rand.New(rand.NewPCG(1, 2)), figures: allFigures()}
	for i := range sc.figures {
		s := &sprite{figure: i, at: image.Pt(i%7, i/7).Mul(figureSize).Add(image.Pt(3, 5))}
		s.redraw(sc.rng)
		sc.sprites = append(sc.sprites, s)
	}
	return sc
}

func (sc *scene) change() {
	i, j := sc.rng.IntN(len(sc.sprites)), sc.rng.IntN(len(sc.sprites))
	s := sc.sprites[i]
	switch sc.rng.IntN(6) {
	case 0:
		s.redraw(sc.rng)
	case 1:
		s.at = s.at.Add(image.Pt(sc.rng.IntN(61)-30, sc.rng.IntN(61)-30))
	case 2:
		s.figure = sc.rng.IntN(len(sc.figures))
	case 3:
		sc.sprites[i], sc.sprites[j] = sc.sprites[j], s
	case 4:
		twin := *s
		twin.pixels, twin.picture = nil, paint.ImageOp{}
		twin.redraw(sc.rng)
		twin.color = s.color
		sc.sprites = slices.Insert(sc.sprites, j, &twin)
	default:
		if len(sc.sprites) > len(sc.figures) {
			sc.sprites = slices.Delete(sc.sprites, i, i+1)
		}
	}
}

func (sc *scene) layout(gtx layout.Context) {
	paint.Fill(gtx.Ops, color.NRGBA{R: 0x1c, G: 0x18, B: 0x16, A: 0xff})
	for x := 20; x < gtx.Constraints.Max.X; x += 50 {
		paint.FillShape(gtx.Ops, color.NRGBA{R: 0xe0, G: 0xe8, B: 0xd0, A: 0xff}, clip.Rect{
			Min: image.Pt(x, 0), Max: image.Pt(x+15, 2000),
		}.Op())
	}
	for _, s := range sc.sprites {
		at := op.Offset(s.at).Push(gtx.Ops)
		sc.figures[s.figure](gtx, s)
		at.Pop()
	}
}
