package termview

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"

	"hearth/gui/internal/raster"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions"
	"hearth/vt"
)

// rig is a 200x50 view without a window.
type rig struct {
	*View
	ui      *widget.UI
	router  input.Router
	ops     op.Ops
	metric  unit.Metric
	pressed []vt.Key
}

func (*rig) Output()                                 {}
func (*rig) Events()                                 {}
func (*rig) Shortcut(layout.Context, key.Event) bool { return false }
func (r *rig) Press(k vt.Key)                        { r.pressed = append(r.pressed, k) }
func (*rig) Paste(string)                            {}
func (*rig) Menu(image.Point, vt.Link)               {}
func (*rig) Insert(vt.Link)                          {}
func (*rig) Perform(layout.Context, string)          {}
func (*rig) Hint(string) string                      { return "" }
func (*rig) Wake()                                   {}
func (*rig) Open(vt.Link)                            {}

func newRig(t testing.TB, scale float32) *rig {
	r := &rig{ui: widget.NewUI(theme.New(theme.Dark())), metric: unit.Metric{PxPerDp: scale, PxPerSp: scale}}
	palette := vt.NewPalette(0xdddddd, 0, 0xff8800, [16]vt.RGB{})
	vtOptions := vt.Options{Scrollback: 1000, Palette: palette}
	pane := sessions.Start(sessions.Spec{Program: []string{"cat"}, Cols: 200, Rows: 50, Options: vtOptions}, r)
	t.Cleanup(pane.Close)
	options := raster.Options{Size: 13.3 * scale, LineHeight: 1, Ligatures: true}
	r.View = New(pane, r, &Look{Painter: raster.NewPainter(raster.LoadFonts(""), options, func() {}), PadX: 12, PadY: 8})
	r.draw()
	r.router.Source().Execute(key.FocusCmd{Tag: r.View})
	r.draw()
	return r
}

func (r *rig) draw(events ...event.Event) {
	r.router.Queue(events...)
	r.ops.Reset()
	size := r.look.SizeFor(r.metric, 200, 50)
	gtx := layout.Context{Ops: &r.ops, Metric: r.metric, Source: r.router.Source(), Constraints: layout.Exact(size)}
	r.Update(gtx)
	r.Layout(gtx, r.ui, 0)
	r.router.Frame(&r.ops)
}

func TestUnfinishedTextIsShownAndHeldBack(t *testing.T) {
	r := newRig(t, 1)
	r.draw(key.EditEvent{Text: "n"}, key.CompositionEvent{End: 1})
	r.draw(key.EditEvent{Text: "に"}, key.CompositionEvent{End: 1})
	if len(r.pressed) > 0 || !slices.Equal(r.rows.scratch.Clusters, []string{"に"}) {
		t.Fatalf("sent %v, shown %q", r.pressed, r.rows.scratch.Clusters)
	}
	done := key.CompositionEvent{Start: -1, End: -1}
	r.draw(key.EditEvent{Text: "日"}, done)
	r.draw(key.EditEvent{Text: "x"}, key.CompositionEvent{End: 1}, key.EditEvent{}, done)
	r.draw(key.EditEvent{Text: "é"}, key.Event{Name: "A"}, key.EditEvent{Text: "A"})
	if want := []vt.Key{{Text: "日"}, {Text: "é"}, {Code: 'a', Text: "A"}}; !slices.Equal(r.pressed, want) {
		t.Fatalf("sent %v", r.pressed)
	}
}

func textLine(n int) []byte {
	return fmt.Appendf(nil, "\r\n%6d %s", n, strings.Repeat("the quick brown fox ", 9))
}

func TestScrollingDrawsOnlyTheNewRows(t *testing.T) {
	r := newRig(t, 1)
	for n := range 60 {
		r.pane.Print(textLine(n))
	}
	r.draw()
	before := map[uint64]rowImage{}
	for hash, row := range r.rows.images {
		before[hash] = *row
	}
	r.pane.Print(textLine(60))
	r.draw()
	drawn := 0
	for hash, row := range r.rows.images {
		if before[hash].op != row.op {
			drawn++
		}
	}
	if drawn != 2 { // the new row, and the one that lost the cursor
		t.Errorf("%d rows were drawn", drawn)
	}
}

// BenchmarkRepaint is a frame in which every cell has changed, and has colours
// of its own. Parsing is not counted.
func BenchmarkRepaint(b *testing.B) {
	for _, scale := range []float32{1, 2} {
		b.Run(fmt.Sprint(scale, "x"), func(b *testing.B) {
			r := newRig(b, scale)
			var screens [2][]byte
			for i := range screens {
				screens[i] = []byte("\x1b[H")
				for cell := range 200 * 50 {
					screens[i] = fmt.Appendf(screens[i], "\x1b[38;5;%d;48;5;%dm%c", 16+cell%239, 16+(cell+i)%233, '!'+(cell+i)%94)
				}
			}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				b.StopTimer()
				r.pane.Print(screens[i%2])
				b.StartTimer()
				r.draw()
			}
		})
	}
}

// BenchmarkScroll is a frame after one new line on a screen full of text.
func BenchmarkScroll(b *testing.B) {
	r := newRig(b, 1)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		r.pane.Print(textLine(i))
		r.draw()
	}
}
