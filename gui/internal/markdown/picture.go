package markdown

import (
	"context"
	"image"

	"gioui.org/gesture"
	"gioui.org/io/pointer"
	"gioui.org/io/semantic"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"

	"hearth/agentcore/render/figure"
	"hearth/gui/internal/future"
)

// pictureBytes is the size of one generation of a chat's pictures.
const pictureBytes = 32 << 20

// drawing is a semaphore that lets one figure be drawn at a time, so that a core stays free for the window.
var drawing = make(chan struct{}, 1)

// picture is a figure, drawn in the background for the latest size and colours.
type picture struct {
	kind    figure.Kind
	source  string
	asked   figure.Options
	pending *future.Future[figure.Picture]
	failure string
	image   paint.ImageOp
	size    image.Point // it stays when the image is released, so that nothing jumps
	scale   float64     // at which it was drawn
	click   gesture.Click
}

func (p *picture) release() { p.image, p.asked = paint.ImageOp{}, figure.Options{} }

func (p *picture) update(f frame, width int, wake func()) {
	p.request(figure.Options{Scale: float64(f.em) / 14, Width: max(width, 16), Palette: figurePalette(&f.ui.Palette)}, wake)
	if p.size != (image.Point{}) {
		f.style.pictures.use(p, 4*p.size.X*p.size.Y, pictureBytes)
	}
}

// request collects a finished drawing, and starts a new one if the options have changed.
func (p *picture) request(want figure.Options, wake func()) {
	if p.pending.Ready() {
		drawn, err := p.pending.Result()
		p.pending = nil
		if err != nil {
			p.failure, p.size = err.Error(), image.Point{}
			return
		}
		p.image, p.size, p.scale = paint.NewImageOp(drawn.RGBA), drawn.Rect.Size(), drawn.Scale
		p.image.Filter = paint.FilterNearest
	}
	if p.failure != "" || p.pending != nil || want == p.asked {
		return
	}
	p.asked = want
	p.pending = future.Start(context.Background(), wake, func(context.Context) (figure.Picture, error) {
		drawing <- struct{}{}
		defer func() { <-drawing }()
		return figure.DrawPicture(p.kind, p.source, want)
	})
}

// shrunk reports whether the figure had to be made smaller to fit.
func (p *picture) shrunk() bool { return p.scale < p.asked.Scale }

// layout draws the picture in the middle of width, and returns its height. A click enlarges one that has shrunk.
func (p *picture) layout(f frame, width int, wake func()) int {
	defer clip.Rect{Max: image.Pt(width, p.size.Y)}.Push(f.Ops).Pop()
	semantic.LabelOp("Figure").Add(f.Ops)
	for e, ok := p.click.Update(f.Source); ok; e, ok = p.click.Update(f.Source) {
		if e.Kind == gesture.KindClick {
			openViewer(f, p, wake)
		}
	}
	if p.shrunk() {
		p.click.Add(f.Ops)
		pointer.CursorPointer.Add(f.Ops)
	}
	p.paint(f.Ops, image.Pt(max(width-p.size.X, 0)/2, 0))
	return p.size.Y
}

func (p *picture) paint(ops *op.Ops, at image.Point) {
	if p.size == (image.Point{}) || p.image.Size() != p.size {
		return
	}
	defer op.Offset(at).Push(ops).Pop()
	defer clip.Rect{Max: p.size}.Push(ops).Pop()
	p.image.Add(ops)
	paint.PaintOp{}.Add(ops)
}
