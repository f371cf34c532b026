package graphics

import (
	"image"
	"strconv"
	"strings"
)

// InlineFile is the arguments of iTerm2's File and MultipartFile commands.
type InlineFile struct {
	// Inline is false for a file that the program wants saved rather than shown.
	Inline     bool
	KeepCursor bool

	width, height length
	stretch       bool
}

// length is a number of cells, pixels or percent. Zero leaves the length to the picture.
type length struct {
	amount int
	unit   string
}

// ParseInlineFile reads arguments of the form key=value;key=value. Unknown keys are ignored, and so is the file's name.
func ParseInlineFile(arguments string) InlineFile {
	var file InlineFile
	for argument := range strings.SplitSeq(arguments, ";") {
		switch key, value, _ := strings.Cut(argument, "="); key {
		case "inline":
			file.Inline = value == "1"
		case "doNotMoveCursor":
			file.KeepCursor = value == "1"
		case "preserveAspectRatio":
			file.stretch = value == "0"
		case "width":
			file.width = parseLength(value)
		case "height":
			file.height = parseLength(value)
		}
	}
	return file
}

func parseLength(text string) length {
	for _, unit := range []string{"px", "%", ""} {
		if digits, ok := strings.CutSuffix(text, unit); ok {
			if amount, err := strconv.ParseUint(digits, 10, 16); err == nil {
				return length{int(amount), unit}
			}
		}
	}
	return length{}
}

func (l length) pixels(cell, screen int) int {
	switch l.unit {
	case "px":
		return l.amount
	case "%":
		return l.amount * screen / 100
	}
	return l.amount * cell
}

// Size is the size at which to show a picture, which is at most maxWidth wide. All are in pixels.
func (f InlineFile) Size(picture, cell, screen image.Point, maxWidth int) image.Point {
	box := image.Pt(f.width.pixels(cell.X, screen.X), f.height.pixels(cell.Y, screen.Y))
	size := box
	switch {
	case box == image.Point{}:
		size = picture
	case box.X == 0 || box.Y == 0 || !f.stretch:
		size = Fit(picture, box)
	}
	if size.X > maxWidth {
		return Fit(size, image.Pt(maxWidth, 0))
	}
	return size
}

// Fit scales size, keeping its proportions, to the largest that fits in box. A side of box that is 0 sets no limit.
func Fit(size, box image.Point) image.Point {
	if box.Y == 0 || box.X != 0 && size.X*box.Y >= size.Y*box.X {
		return image.Pt(box.X, max(1, (size.Y*box.X+size.X/2)/size.X))
	}
	return image.Pt(max(1, (size.X*box.Y+size.Y/2)/size.Y), box.Y)
}
