// Package graphics reads the three protocols by which programs send pictures to a terminal:
// kitty's ([ParseKitty]), sixel ([DecodeSixel]) and iTerm2's ([ParseInlineFile]).
//
// All input is untrusted. Each decoder learns a picture's size first, and refuses one that
// exceeds the caller's budget before it allocates any pixels. Nothing here opens a file.
package graphics

import (
	"errors"
	"image"
)

const (
	// MaxSide is the greatest width and height of a picture, in pixels.
	MaxSide = 16384
	// smallestLevel is the size at which halving stops.
	smallestLevel = 8
)

// The reasons for refusing a picture.
var (
	ErrTooLarge  = errors.New("the picture is too large")
	ErrDamaged   = errors.New("the picture cannot be decoded")
	ErrTruncated = errors.New("the picture has too little data")
)

// Picture is decoded pixels. It never changes once it is shown, so it can be drawn without a lock.
type Picture struct {
	// Levels is the picture, followed by copies that each have half the size of the one before.
	// Drawing from the nearest level keeps a large picture smooth and cheap when it is shown small.
	Levels []*image.RGBA
	Opaque bool
}

// Size is the size of the first level.
func (p *Picture) Size() image.Point { return p.Levels[0].Rect.Size() }

// Bytes is the memory that the pixels take.
func (p *Picture) Bytes() int {
	total := 0
	for _, level := range p.Levels {
		total += len(level.Pix)
	}
	return total
}

// Reduce drops the levels that hold more detail than a picture of the given size can show.
func (p *Picture) Reduce(size image.Point) {
	for len(p.Levels) > 1 && p.Levels[1].Rect.Dx() >= size.X && p.Levels[1].Rect.Dy() >= size.Y {
		p.Levels[0] = nil
		p.Levels = p.Levels[1:]
	}
}

// CheckSize refuses a picture that is empty, or whose levels would not fit in budget bytes.
func CheckSize(size image.Point, budget int) error {
	if size.X <= 0 || size.Y <= 0 {
		return ErrDamaged
	}
	if size.X > MaxSide || size.Y > MaxSide {
		return ErrTooLarge
	}
	bytes := 4 * size.X * size.Y
	for hasSmallerLevel(size) {
		size = halfSize(size)
		bytes += 4 * size.X * size.Y
	}
	if bytes > budget {
		return ErrTooLarge
	}
	return nil
}

func hasSmallerLevel(size image.Point) bool { return max(size.X, size.Y) > smallestLevel }

func halfSize(size image.Point) image.Point { return size.Add(image.Pt(1, 1)).Div(2) }

func newPicture(pixels *image.RGBA) *Picture {
	p := &Picture{Levels: []*image.RGBA{pixels}, Opaque: pixels.Opaque()}
	for hasSmallerLevel(pixels.Rect.Size()) {
		pixels = halve(pixels)
		p.Levels = append(p.Levels, pixels)
	}
	return p
}

// halve averages each square of four pixels. An odd last row or column counts twice.
func halve(from *image.RGBA) *image.RGBA {
	size := from.Rect.Size()
	to := image.NewRGBA(image.Rectangle{Max: halfSize(size)})
	for y := range to.Rect.Dy() {
		upper := from.Pix[2*y*from.Stride:]
		lower := from.Pix[min(2*y+1, size.Y-1)*from.Stride:]
		row := to.Pix[y*to.Stride:]
		for x := range to.Rect.Dx() {
			left, right := 8*x, 4*min(2*x+1, size.X-1)
			for c := range 4 {
				sum := int(upper[left+c]) + int(upper[right+c]) + int(lower[left+c]) + int(lower[right+c])
				row[4*x+c] = uint8((sum + 2) / 4)
			}
		}
	}
	return to
}
