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
	"hearth/gui/internal/theme"
)

// pictureBytes is the size of one generation of a chat's pictures.
const pictureBytes = 32 << 20

// drawing lets one figure be drawn at a time, so that a core stays free for the window.
var drawing = make(chan struct{}, 1)

// picture is a figure, drawn in the background for the latest size and colours.
type picture struct {
	kind    figure.Kind
	source  string
	asked   figure.Options
	pending *future.Future[*image.RGBA]
	failure string
	image   paint.ImageOp
	size    image.Point // it stays when the image is released, so that nothing jumps

	enlarged bool // at full size, where it can be dragged sideways
	pan      int
	click    gesture.Click
	drag     gesture.Drag
	grabbed  int // where, in the picture
}

func (p *picture) release() { p.image, p.asked = paint.ImageOp{}, figure.Options{} }

func (p *picture) update(f frame, width int, wake func()) {
	if p.pending.Ready() {
		drawn, err := p.pending.Result()
		p.pending = nil
		if err != nil {
			p.failure, p.size = err.Error(), image.Point{}
			return
		}
		p.image, p.size = paint.NewImageOp(drawn), drawn.Rect.Size()
		p.image.Filter = paint.FilterNearest
	}
	if p.size != (image.Point{}) {
		f.style.pictures.use(p, 4*p.size.X*p.size.Y, pictureBytes)
	}
	c := &f.ui.Palette
	want := figure.Options{
		Scale: float64(f.em) / 14, Width: max(width, 16),
		Palette: figure.Palette{Paper: c.Panel, Fill: c.Raised, Line: theme.Mix(c.Line, c.Dim, 0.6), Text: c.Text, Dim: c.Dim, Accent: c.Accent},
	}
	if p.enlarged {
		want.Width = unbounded
	}
	if p.failure != "" || p.pending != nil || want == p.asked {
		return
	}
	p.asked = want
	p.pending = future.Start(context.Background(), wake, func(context.Context) (*image.RGBA, error) {
		drawing <- struct{}{}
		defer func() { <-drawing }()
		return figure.Draw(p.kind, p.source, want)
	})
}

// layout draws the picture in the middle of width, and returns its height.
func (p *picture) layout(f frame, width int) int {
	area := image.Pt(width, p.size.Y)
	defer clip.Rect{Max: area}.Push(f.Ops).Pop()
	semantic.LabelOp("Figure").Add(f.Ops)
	if p.enlarged || p.size.X >= width {
		p.zoom(f, area)
	}
	left := (width - p.size.X) / 2
	if p.pan = min(max(p.pan, 0), max(p.size.X-width, 0)); left < 0 {
		left = -p.pan
	}
	if p.image.Size() == p.size {
		defer op.Offset(image.Pt(left, 0)).Push(f.Ops).Pop()
		defer clip.Rect{Max: p.size}.Push(f.Ops).Pop()
		p.image.Add(f.Ops)
		paint.PaintOp{}.Add(f.Ops)
	}
	return p.size.Y
}

// zoom lets a click switch between a figure that fits and one that can be read.
func (p *picture) zoom(f frame, area image.Point) {
	for e, ok := p.click.Update(f.Source); ok; e, ok = p.click.Update(f.Source) {
		if e.Kind == gesture.KindClick {
			p.enlarged, p.pan = !p.enlarged, 0
			f.Execute(op.InvalidateCmd{})
		}
	}
	for e, ok := p.drag.Update(f.Metric, f.Source, gesture.Horizontal); ok; e, ok = p.drag.Update(f.Metric, f.Source, gesture.Horizontal) {
		switch x := int(e.Position.X); e.Kind {
		case pointer.Press:
			p.grabbed = x + p.pan
		case pointer.Drag:
			p.pan = p.grabbed - x
		}
	}
	p.click.Add(f.Ops)
	tip, cursor := "Click for full size", pointer.CursorPointer
	if p.enlarged {
		tip, cursor = "Drag to move, click to fit", pointer.CursorGrab
		p.drag.Add(f.Ops)
	}
	cursor.Add(f.Ops)
	if p.click.Hovered() && f.Enabled() {
		f.ui.Tip(f.Context, p, image.Rect(0, 0, area.X, 0), tip)
	}
}
