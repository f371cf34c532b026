package raster

import (
	"image"
	"unsafe"

	"hearth/vt"
)

// pixel is the four bytes of an opaque image.RGBA pixel, read as a little-endian number. Every system that Gio supports is little-endian.
type pixel uint32

func pixelOf(r, g, b uint8) pixel { return pixel(r) | pixel(g)<<8 | pixel(b)<<16 | 0xff<<24 }

func pixelOfRGB(c vt.RGB) pixel { return pixelOf(c.Channels()) }

func pixelsOf(picture *image.RGBA) []pixel {
	return unsafe.Slice((*pixel)(unsafe.Pointer(unsafe.SliceData(picture.Pix))), len(picture.Pix)/4)
}

const channels = 0x00ff00ff00ff00ff

// spread gives each channel 16 bits, so that one multiplication scales all four.
func (p pixel) spread() uint64 { return (uint64(p) | uint64(p)<<24) & channels }

// blend moves p towards a spread colour by cover, from 0 to 256.
func (p pixel) blend(fg, cover uint64) pixel {
	mixed := (p.spread()*(256-cover) + fg*cover) >> 8 & channels
	return pixel(mixed | mixed>>24)
}

func fill(pixels []pixel, with pixel) {
	for i := range pixels {
		pixels[i] = with
	}
}
