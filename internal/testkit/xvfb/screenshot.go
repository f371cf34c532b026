package xvfb

import (
	"encoding/binary"
	"image"
	"image/color"
	"os"
	"path/filepath"
)

// Screenshot returns the window as the screen shows it, with its corner at (0, 0).
func (w *Window) Screenshot() image.Image {
	w.d.t.Helper()
	bounds := w.Bounds()
	// Xvfb keeps its frame buffer in this file, in the XWD format: a header of
	// big-endian words, a colour table, then rows of BGRX pixels.
	xwd, err := os.ReadFile(filepath.Join(w.d.dir, "Xvfb_screen0"))
	if err != nil {
		w.d.t.Fatal(err)
	}
	word := func(i int) int { return int(binary.BigEndian.Uint32(xwd[4*i:])) }
	headerSize, width, height, stride, colors := word(0), word(4), word(5), word(12), word(19)
	pixels := xwd[headerSize+12*colors:]

	img := image.NewRGBA(image.Rectangle{Max: bounds.Size()})
	visible := bounds.Intersect(image.Rect(0, 0, width, height))
	for y := visible.Min.Y; y < visible.Max.Y; y++ {
		for x := visible.Min.X; x < visible.Max.X; x++ {
			p := pixels[y*stride+4*x:]
			img.SetRGBA(x-bounds.Min.X, y-bounds.Min.Y, color.RGBA{R: p[2], G: p[1], B: p[0], A: 0xff})
		}
	}
	return img
}
