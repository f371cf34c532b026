package window

import (
	"cmp"
	"image"
	"math"
	"sync"

	gioapp "gioui.org/app"
	"gioui.org/io/system"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"

	"hearth/gui/internal/app"
)

var usualGrid = image.Pt(120, 36)

func init() {
	gioapp.ID = "hearth" // the desktop entry finds its windows by this, whatever the binary is called
}

// native is the system's window.
//
// Only the window's own goroutine may call Gio's Option and Perform, and only
// without the app's lock: on some systems they wait for a thread that serves all
// windows. So requests are collected here, and sent between two events.
type native struct {
	window  gioapp.Window
	options []gioapp.Option
	actions system.Action

	size       image.Point // in dp, while not full screen
	wantedGrid image.Point // until the window has been fitted to it
	title      string
	focused    bool
	fullscreen bool
	closing    bool
}

func (n *native) init(plan app.Plan) {
	n.focused = true
	n.size = image.Pt(plan.Layout.Width, plan.Layout.Height)
	n.wantedGrid = plan.Grid
	if n.size.X == 0 {
		n.wantedGrid = cmp.Or(plan.Grid, usualGrid)
	}
}

// sendRequests takes the lock itself.
func (n *native) sendRequests(lock sync.Locker) {
	lock.Lock()
	options, actions := n.options, n.actions
	n.options, n.actions = nil, 0
	lock.Unlock()
	n.window.Option(options...)
	if actions != 0 {
		n.window.Perform(actions)
		n.window.Invalidate() // or Gio may not act on the request until the next input
	}
}

func (n *native) request(options ...gioapp.Option) {
	n.options = append(n.options, options...)
	n.window.Invalidate()
}

func (n *native) perform(actions system.Action) {
	n.actions |= actions
	n.window.Invalidate()
}

func (n *native) configured(config gioapp.Config) {
	n.focused = config.Focused
	n.fullscreen = config.Mode == gioapp.Fullscreen
}

func (n *native) setTitle(title string) {
	if title != n.title {
		n.title = title
		n.request(gioapp.Title(title))
	}
}

func (n *native) toggleFullscreen() {
	if n.fullscreen {
		n.request(gioapp.Windowed.Option())
	} else {
		n.request(gioapp.Fullscreen.Option())
	}
}

func (n *native) raise() { n.perform(system.ActionRaise) }

func (n *native) close() {
	if !n.closing {
		n.closing = true
		n.perform(system.ActionClose)
	}
}

// gridSizer returns the window's size in pixels that shows a grid of cells.
type gridSizer func(metric unit.Metric, grid image.Point) image.Point

// requestFirstSize guesses that the display is not scaled. fit corrects that.
func (n *native) requestFirstSize(sizeFor gridSizer) {
	size := n.size
	if n.wantedGrid != (image.Point{}) {
		size = sizeFor(unit.Metric{PxPerDp: 1}, n.wantedGrid)
	}
	n.request(gioapp.Title("Hearth"), gioapp.Size(unit.Dp(size.X), unit.Dp(size.Y)), gioapp.MinSize(120, 40))
}

// fit corrects the first size once the display's scale is known, since cells
// are whole pixels. It reports whether the frame has its right size.
func (n *native) fit(gtx layout.Context, sizeFor gridSizer) bool {
	toDp := func(px int, round func(float64) float64) int { return int(round(float64(gtx.Metric.PxToDp(px)))) }
	if !n.fullscreen {
		n.size = image.Pt(toDp(gtx.Constraints.Max.X, math.Round), toDp(gtx.Constraints.Max.Y, math.Round))
	}
	if n.wantedGrid == (image.Point{}) {
		return true
	}
	size := sizeFor(gtx.Metric, n.wantedGrid)
	n.wantedGrid = image.Point{}
	if gtx.Metric.PxPerDp == 1 || size == gtx.Constraints.Max {
		return true
	}
	// Wayland sizes a window in whole dp, and rounds down.
	n.request(gioapp.Size(unit.Dp(toDp(size.X, math.Ceil)), unit.Dp(toDp(size.Y, math.Ceil))))
	gtx.Execute(op.InvalidateCmd{})
	return false
}
