package window

import (
	"fmt"
	"image"
	"math"

	"gioui.org/app"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"

	"hearth/gui/internal/raster"
)

const (
	pixelsPerPoint           = 96.0 / 72
	minFontSize, maxFontSize = 4, 72
)

var usualGrid = image.Pt(120, 36)

// fontState is the terminal's font, and what its painter was made for.
type fontState struct {
	loaded *raster.Fonts
	family string  // the last one asked for
	zoom   float64 // points added by the zoom actions
	made   painterKey
}

type painterKey struct {
	fonts   *raster.Fonts
	options raster.Options
}

// startFonts loads the first font, which the window's size depends on.
func (w *Window) startFonts() {
	w.setFonts(w.config.Font.Family, raster.LoadFonts(w.config.Font.Family))
	w.fitFonts(layout.Context{Metric: unit.Metric{PxPerDp: 1}})
	if !w.bare() {
		w.ui.Preload(w.native.Invalidate)
	}
}

func (w *Window) setFonts(family string, fonts *raster.Fonts) {
	if w.fonts.family, w.fonts.loaded = family, fonts; fonts.Missing {
		w.showError(fmt.Errorf("the font %q is not installed, so the default is used; `fc-list : family` lists the names", family))
	}
}

func (w *Window) changeFamily(family string) {
	w.fonts.family = family
	go func() {
		fonts := raster.LoadFonts(family)
		w.post(func(layout.Context) {
			if w.fonts.family == family {
				w.setFonts(family, fonts)
			}
		})
	}()
}

func (w *Window) fontSize() float64 {
	return max(minFontSize, min(w.config.Font.Size+w.fonts.zoom, maxFontSize))
}

func (w *Window) zoomFont(step float64) {
	w.fonts.zoom += step
	w.fonts.zoom = w.fontSize() - w.config.Font.Size
}

// fitFonts makes a new painter when the font, its size or the display's scale has changed.
func (w *Window) fitFonts(gtx layout.Context) {
	font, size := w.config.Font, float32(w.fontSize()*pixelsPerPoint)*gtx.Metric.PxPerDp
	options := raster.Options{Size: size, LineHeight: float32(font.LineHeight), Ligatures: font.Ligatures, Features: font.Features}
	key := painterKey{w.fonts.loaded, options}
	w.look.PadX, w.look.PadY = unit.Dp(w.config.Terminal.PaddingX), unit.Dp(w.config.Terminal.PaddingY)
	if key != w.fonts.made {
		w.fonts.made = key
		w.look.Painter = raster.NewPainter(key.fonts, key.options, w.pacer.request)
	}
}

// sizeForGrid is the window's size in dp that shows the wanted grid.
func (w *Window) sizeForGrid(metric unit.Metric) (image.Point, app.Option) {
	size := w.look.SizeFor(metric, w.wantedGrid.X, w.wantedGrid.Y)
	if !w.bare() {
		size.Y += metric.Dp(tabBarHeight) + metric.Dp(statusBarHeight)
	}
	// Wayland sizes a window in whole dp, and rounds down.
	whole := func(px int) unit.Dp { return unit.Dp(math.Ceil(float64(metric.PxToDp(px)))) }
	return size, app.Size(whole(size.X), whole(size.Y))
}

func (w *Window) firstSize() app.Option {
	if w.wantedGrid == (image.Point{}) {
		return app.Size(unit.Dp(w.size.X), unit.Dp(w.size.Y))
	}
	_, option := w.sizeForGrid(unit.Metric{PxPerDp: 1})
	return option
}

// fitWindow corrects the first size once the display's scale is known, since
// cells are whole pixels. It reports whether the frame has its right size.
func (w *Window) fitWindow(gtx layout.Context) bool {
	toDp := func(px int) int { return int(math.Round(float64(gtx.Metric.PxToDp(px)))) }
	if !w.fullscreen {
		w.size = image.Pt(toDp(gtx.Constraints.Max.X), toDp(gtx.Constraints.Max.Y))
	}
	if w.wantedGrid == (image.Point{}) {
		return true
	}
	size, option := w.sizeForGrid(gtx.Metric)
	w.wantedGrid = image.Point{}
	if gtx.Metric.PxPerDp == 1 || size == gtx.Constraints.Max {
		return true
	}
	w.native.Option(option)
	gtx.Execute(op.InvalidateCmd{})
	return false
}
