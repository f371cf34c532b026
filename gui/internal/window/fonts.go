package window

import (
	"context"
	"fmt"
	"image"

	"gioui.org/unit"

	"hearth/gui/internal/future"
	"hearth/gui/internal/raster"
	"hearth/gui/internal/termview"
)

const (
	pixelsPerPoint           = 96.0 / 72
	minFontSize, maxFontSize = 4, 72
)

// StatusBarHeight is the height of the status bar, which the first size allows for.
const StatusBarHeight unit.Dp = 26

// Fonts is the font of a window's terminals. Each window has its own, since displays differ in scale.
type Fonts struct {
	w       *Window
	look    termview.Look
	loaded  *raster.Fonts
	family  string // the last one asked for
	loading *future.Future[*raster.Fonts]
	zoom    float64 // points added by the zoom actions
	made    painterKey
}

// painterKey holds the settings that a painter was made with.
type painterKey struct {
	fonts   *raster.Fonts
	options raster.Options
}

// Zoom makes the font larger by some points, or with a negative step smaller.
func (f *Fonts) Zoom(step float64) {
	f.zoom += step
	f.zoom = f.size() - f.w.App.Settings.Shown.Font.Size
}

// ResetZoom returns to the size of the settings.
func (f *Fonts) ResetZoom() { f.zoom = 0 }

func (f *Fonts) size() float64 {
	return max(minFontSize, min(f.w.App.Settings.Shown.Font.Size+f.zoom, maxFontSize))
}

func (f *Fonts) applySettings() {
	settings := f.w.App.Settings
	f.look.Selection, f.look.Match = settings.Colors.Selection, settings.Colors.Match
	f.look.PadX, f.look.PadY = unit.Dp(settings.Config.Terminal.PaddingX), unit.Dp(settings.Config.Terminal.PaddingY)
	f.look.CopyOnSelect = settings.Config.Terminal.CopyOnSelect
	if family := settings.Shown.Font.Family; family != f.family || f.loading == nil {
		f.load(family)
	}
}

func (f *Fonts) load(family string) {
	f.family = family
	f.loading.Discard()
	load := func(context.Context) (*raster.Fonts, error) { return raster.LoadFonts(family), nil }
	f.loading = future.Go(f.w.env.Context, f.w.env.Queue, load, func(fonts *raster.Fonts, _ error) {
		f.loaded = fonts
		if fonts.Missing {
			f.w.ShowError(fmt.Errorf("the font %q is not installed, so the default is used; choose another in Settings", family))
		}
	})
}

// loadFirst waits for the first font, which the window's size depends on. It takes the lock itself.
func (f *Fonts) loadFirst() {
	w := f.w
	w.App.Lock()
	first := f.loading
	w.App.Unlock()
	fonts, _ := first.Result() // a font that is missing gives the default

	w.App.Lock()
	defer w.App.Unlock()
	f.loaded = fonts
	f.fit(unit.Metric{PxPerDp: 1})
	if !w.Bare() {
		w.UI().Preload(w.env.Wake)
	}
	w.applyOpacity()
	w.native.requestFirstSize(f.sizeForGrid)
}

// fit makes a new painter when the font, its size or the display's scale has changed.
func (f *Fonts) fit(metric unit.Metric) {
	font := f.w.App.Settings.Shown.Font
	key := painterKey{f.loaded, raster.Options{
		Size:       float32(f.size()*pixelsPerPoint) * metric.PxPerDp,
		LineHeight: float32(font.LineHeight),
		Ligatures:  font.Ligatures,
		Features:   font.Features,
	}}
	if key != f.made {
		f.made = key
		f.look.Painter = raster.NewPainter(key.fonts, key.options, f.w.pacer.request)
	}
}

// sizeForGrid is a gridSizer.
func (f *Fonts) sizeForGrid(metric unit.Metric, grid image.Point) image.Point {
	size := f.look.SizeFor(metric, grid.X, grid.Y)
	if !f.w.Bare() {
		size.Y += metric.Dp(tabBarHeight) + metric.Dp(StatusBarHeight)
	}
	return size
}
