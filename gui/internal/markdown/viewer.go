package markdown

import (
	"fmt"
	"image"

	"gioui.org/f32"
	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op/clip"

	"hearth/agentcore/render/figure"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

const (
	zoomStep = 1.5
	maxZoom  = 4.0 // times the size that the figure has in an answer
)

// viewer shows one figure across the whole window, where it can be zoomed and moved.
type viewer struct {
	ui      *widget.UI
	wake    func()
	modal   widget.Modal
	picture picture
	scale   float64 // of the answer's text
	zoom    float64 // 0 while it fits the window

	in, out, fit, close widget.Button

	area    image.Point
	centre  f32.Point // the point at the middle of area, as fractions of the picture's size
	grabbed f32.Point
}

func openViewer(f frame, p *picture, wake func()) {
	newViewer(f.ui, p, float64(f.em)/14, wake).modal.Open(f.ui)
}

func newViewer(ui *widget.UI, p *picture, scale float64, wake func()) *viewer {
	v := &viewer{
		ui: ui, wake: wake, picture: picture{kind: p.kind, source: p.source}, scale: scale, centre: f32.Pt(0.5, 0.5),
		in:    widget.Button{Label: "Zoom in", Kind: widget.IconOnly, Icon: theme.IconPlus},
		out:   widget.Button{Label: "Zoom out", Kind: widget.IconOnly, Icon: theme.IconMinus},
		fit:   widget.Button{Label: "Fit"},
		close: widget.Button{Label: "Close"},
	}
	v.modal = widget.Modal{Content: v.layout, Width: unbounded}
	return v
}

func (v *viewer) layout(gtx layout.Context) layout.Dimensions {
	v.update(gtx)
	hint := "Drag or scroll to move. + and − zoom, 0 fits, Esc closes."
	if v.picture.failure != "" {
		hint = fmt.Sprintf("Not drawn at this size: %s.", v.picture.failure)
	}
	bar := widget.Row(8,
		layout.Flexed(1, v.ui.Label(hint).In(v.ui.Dim).Lines(1).Layout),
		layout.Rigid(v.out.Widget(v.ui)), layout.Rigid(v.in.Widget(v.ui)),
		layout.Rigid(v.fit.Widget(v.ui)), layout.Rigid(v.close.Widget(v.ui)),
	)
	gap := layout.Spacer{Height: 8}.Layout
	gtx.Constraints.Min = gtx.Constraints.Max
	return widget.Pad(12, 10).Layout(gtx, func(gtx layout.Context) layout.Dimensions {
		return layout.Flex{Axis: layout.Vertical}.Layout(gtx, layout.Rigid(bar), layout.Rigid(gap), layout.Flexed(1, v.canvas))
	})
}

func (v *viewer) update(gtx layout.Context) {
	for button, name := range map[*widget.Button]key.Name{&v.in: "+", &v.out: "-", &v.fit: "0"} {
		if button.Clicked(gtx) {
			v.press(name)
		}
	}
	if v.close.Clicked(gtx) {
		v.modal.Close()
	}
	everywhere := pointer.ScrollRange{Min: -unbounded, Max: unbounded}
	const kinds = pointer.Press | pointer.Drag | pointer.Scroll
	filters := []event.Filter{pointer.Filter{Target: v, Kinds: kinds, ScrollX: everywhere, ScrollY: everywhere}}
	for _, name := range []key.Name{"+", "=", "-", "0", key.NameLeftArrow, key.NameRightArrow, key.NameUpArrow, key.NameDownArrow} {
		filters = append(filters, key.Filter{Name: name, Optional: key.ModShift})
	}
	for ev, ok := gtx.Event(filters...); ok; ev, ok = gtx.Event(filters...) {
		switch e := ev.(type) {
		case key.Event:
			if e.State == key.Press {
				v.press(e.Name)
			}
		case pointer.Event:
			if e.Kind == pointer.Drag {
				v.move(v.grabbed.Sub(e.Position))
			}
			v.move(e.Scroll)
			v.grabbed = e.Position
		}
	}
}

func (v *viewer) press(name key.Name) {
	step := float32(v.area.Y) / 4
	switch shown := v.picture.scale / v.scale; name {
	case "+", "=":
		v.zoom = min(shown*zoomStep, maxZoom)
	case "-":
		v.zoom = max(shown/zoomStep, 0.05)
	case "0":
		v.zoom = 0
	case key.NameLeftArrow:
		v.move(f32.Pt(-step, 0))
	case key.NameRightArrow:
		v.move(f32.Pt(step, 0))
	case key.NameUpArrow:
		v.move(f32.Pt(0, -step))
	case key.NameDownArrow:
		v.move(f32.Pt(0, step))
	}
}

// move shifts the view by pixels, as far as the picture reaches.
func (v *viewer) move(by f32.Point) {
	along := func(centre, by float32, area, size int) float32 {
		if size <= area {
			return 0.5
		}
		edge := float32(area) / 2 / float32(size)
		return min(max(centre+by/float32(size), edge), 1-edge)
	}
	size := v.picture.size
	v.centre = f32.Pt(along(v.centre.X, by.X, v.area.X, size.X), along(v.centre.Y, by.Y, v.area.Y, size.Y))
}

func (v *viewer) canvas(gtx layout.Context) layout.Dimensions {
	v.area = gtx.Constraints.Max
	want := figure.Options{Palette: figurePalette(&v.ui.Palette), Scale: v.scale * v.zoom, Width: unbounded, Large: true}
	if v.zoom == 0 {
		want.Scale = 2 * v.scale
		want.Width = max(v.area.X, 16)
		want.Height = max(v.area.Y, 16)
	}
	if want != v.picture.asked {
		v.picture.failure = "" // another size may succeed
	}
	v.picture.request(want, v.wake)
	v.move(f32.Point{})

	defer clip.Rect{Max: v.area}.Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, v)
	semantic.LabelOp("Enlarged figure").Add(gtx.Ops)
	pointer.CursorGrab.Add(gtx.Ops)
	size := layout.FPt(v.picture.size)
	v.picture.paint(gtx.Ops, v.area.Div(2).Sub(f32.Pt(v.centre.X*size.X, v.centre.Y*size.Y).Round()))
	return layout.Dimensions{Size: v.area}
}
