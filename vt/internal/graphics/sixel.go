package graphics

import (
	"image"
	"image/color"
	"math"
	"math/bits"

	"github.com/lucasb-eyer/go-colorful"
)

const (
	// SixelColors is the number of colour registers. Each picture has its own.
	SixelColors = 1024
	// maxOverdraw is how often a picture may paint over its whole area. A few bytes can paint a
	// whole band, so without a limit a small picture could take hours.
	maxOverdraw = 32
	bandHeight  = 6
)

// vt340Colors is what the first registers hold until a picture sets them, as percentages of red, green and blue.
var vt340Colors = [16][3]int{
	{0, 0, 0}, {20, 20, 80}, {80, 13, 13}, {20, 80, 20}, {80, 20, 80}, {20, 80, 80}, {80, 80, 20}, {53, 53, 53},
	{26, 26, 26}, {33, 33, 60}, {60, 26, 26}, {33, 60, 33}, {60, 33, 60}, {33, 60, 60}, {60, 60, 33}, {80, 80, 80},
}

// DecodeSixel decodes the body of a sixel string. Pixels are square, and those that are not painted stay transparent.
func DecodeSixel(data []byte, budget int) (*Picture, error) {
	var size image.Point
	painted := 0
	declared := walkSixel(data, func(run sixelRun) {
		size.X = max(size.X, run.x+run.count)
		size.Y = max(size.Y, run.y+bits.Len8(run.bits))
		painted += run.count * bits.OnesCount8(run.bits)
	})
	size = image.Pt(max(size.X, declared.X), max(size.Y, declared.Y))
	if err := CheckSize(size, budget); err != nil {
		return nil, err
	}
	if painted > maxOverdraw*size.X*size.Y+len(data)*bandHeight {
		return nil, ErrTooLarge
	}
	pixels := image.NewRGBA(image.Rectangle{Max: size})
	walkSixel(data, func(run sixelRun) { run.paint(pixels) })
	return newPicture(pixels), nil
}

// sixelRun is a column of six pixels, repeated count times to the right. The lowest bit is the top pixel.
type sixelRun struct {
	x, y, count int
	bits        uint8
	color       color.RGBA
}

func (r sixelRun) paint(pixels *image.RGBA) {
	for set := r.bits; set != 0; set &= set - 1 {
		start := pixels.PixOffset(r.x, r.y+bits.TrailingZeros8(set))
		for row := pixels.Pix[start : start+4*r.count]; len(row) >= 4; row = row[4:] {
			row[0], row[1], row[2], row[3] = r.color.R, r.color.G, r.color.B, 0xff
		}
	}
}

// walkSixel calls visit for each run that paints a pixel, and returns the size that the raster attributes declare.
func walkSixel(data []byte, visit func(sixelRun)) (declared image.Point) {
	var registers [SixelColors]color.RGBA
	for i, percents := range vt340Colors {
		registers[i] = percentColor(percents[0], percents[1], percents[2])
	}
	run := sixelRun{count: 1, color: registers[len(vt340Colors)-1]}
	for len(data) > 0 {
		command := data[0]
		data = data[1:]
		var numbers [5]int
		switch {
		case command >= '?' && command <= '~':
			run.bits = command - '?'
			if run.bits != 0 {
				visit(run)
			}
			run.x += run.count
			run.count = 1
		case command == '!':
			numbers, data = sixelNumbers(data)
			run.count = max(1, numbers[0])
		case command == '$':
			run.x = 0
		case command == '-':
			run.x = 0
			run.y += bandHeight
		case command == '"':
			numbers, data = sixelNumbers(data)
			declared = image.Pt(numbers[2], numbers[3])
		case command == '#':
			numbers, data = sixelNumbers(data)
			register := &registers[numbers[0]%SixelColors]
			switch numbers[1] {
			case 1:
				*register = hlsColor(numbers[2], numbers[3], numbers[4])
			case 2:
				*register = percentColor(numbers[2], numbers[3], numbers[4])
			}
			run.color = *register
		}
	}
	return declared
}

// sixelNumbers reads numbers with semicolons between them. A missing one is 0.
func sixelNumbers(data []byte) (numbers [5]int, rest []byte) {
	index := 0
	for ; len(data) > 0; data = data[1:] {
		switch c := data[0]; {
		case c == ';':
			index++
		case c == ' ':
		case c < '0' || c > '9':
			return numbers, data
		case index < len(numbers):
			numbers[index] = min(numbers[index]*10+int(c-'0'), math.MaxUint16)
		}
	}
	return numbers, nil
}

func percentColor(red, green, blue int) color.RGBA {
	channel := func(percent int) uint8 { return uint8((min(percent, 100)*255 + 50) / 100) }
	return color.RGBA{R: channel(red), G: channel(green), B: channel(blue)}
}

// hlsColor takes DEC's hue, which has blue at 0 degrees and red at 120.
func hlsColor(hue, lightness, saturation int) color.RGBA {
	red, green, blue := colorful.Hsl(float64((hue+240)%360), float64(min(saturation, 100))/100, float64(min(lightness, 100))/100).RGB255()
	return color.RGBA{R: red, G: green, B: blue}
}
