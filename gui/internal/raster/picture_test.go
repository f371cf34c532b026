package raster

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"testing"

	"pgregory.net/rapid"

	"hearth/vt"
)

// show returns the rows of a terminal of 8 by 3 cells, drawn white on black.
func show(painter *Painter, output string) []*image.RGBA {
	term := vt.New(8, 3, vt.Options{PictureMemory: 8 << 20, Palette: vt.Palette{Foreground: 0xffffff}})
	term.SetCellSize(painter.Cell.X, painter.Cell.Y)
	_, _ = term.Write([]byte(output))
	var rows []*image.RGBA
	for _, line := range term.Frame().Lines {
		rows = append(rows, drawLine(painter, line, Cursor{}))
	}
	return rows
}

// kittyPicture shows RGBA pixels.
func kittyPicture(keys string, width int, pixels []byte) string {
	return fmt.Sprintf("\x1b_Ga=T,s=%d,v=%d,%s;%s\x1b\\", width, len(pixels)/4/width, keys, base64.StdEncoding.EncodeToString(pixels))
}

func TestAnUnscaledPictureIsExact(t *testing.T) {
	painter := NewPainter(fonts, Options{Size: 14, LineHeight: 1}, nil)
	const width, height = 11, 25
	var pixels []byte
	for i := range width * height {
		pixels = append(pixels, byte(i%width), byte(i/width), 99, 255)
	}
	rows := show(painter, " "+kittyPicture("X=2,Y=3", width, pixels))
	for i := range width * height {
		x, y := painter.Cell.X+2+i%width, 3+i/width
		if got := rows[y/painter.Cell.Y].RGBAAt(x, y%painter.Cell.Y); got != (color.RGBA{byte(i % width), byte(i / width), 99, 255}) {
			t.Fatalf("pixel %d,%d is %v", i%width, i/width, got)
		}
	}
}

func TestPicturesBlendInTheirOrder(t *testing.T) {
	painter := NewPainter(fonts, Options{Size: 14, LineHeight: 1}, nil)
	cell := func(z int, pixel ...byte) string { return kittyPicture(fmt.Sprint("C=1,c=1,r=1,z=", z), 1, pixel) }
	for name, c := range map[string]struct {
		output string
		want   color.RGBA
	}{
		"over the text":     {cell(0, 255, 0, 0, 255) + "█", color.RGBA{255, 0, 0, 255}},
		"under the text":    {cell(-1, 255, 0, 0, 255) + "█", color.RGBA{255, 255, 255, 255}},
		"half transparent":  {cell(0, 255, 0, 0, 128) + "█", color.RGBA{254, 126, 126, 255}},
		"the higher z wins": {cell(2, 0, 255, 0, 255) + cell(1, 255, 0, 0, 255), color.RGBA{0, 255, 0, 255}},
	} {
		if got := show(painter, c.output)[0].RGBAAt(3, 5); got != c.want {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestAShrunkPictureIsAveraged(t *testing.T) {
	painter := NewPainter(fonts, Options{Size: 14, LineHeight: 1}, nil)
	stripes := bytes.Repeat([]byte{0, 0, 0, 255, 255, 255, 255, 255}, 150*300)
	row := show(painter, kittyPicture("c=3,r=1", 300, stripes))[0]
	for x := range 3 * painter.Cell.X {
		if grey := row.RGBAAt(x, 4).R; grey < 120 || grey > 135 {
			t.Fatalf("pixel %d is %d", x, grey)
		}
	}
}

func TestAnyPlacementCanBeDrawn(t *testing.T) {
	painter := NewPainter(fonts, Options{Size: 9, LineHeight: 1}, nil)
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(1, 70).Draw(t, "width"), rapid.IntRange(1, 70).Draw(t, "height")
		keys := rapid.StringMatching(`i=1(,[crxywhXY]=([0-9]{1,2}|4294967295)|,[CU]=1){0,6}`).Draw(t, "keys")
		pixels := bytes.Repeat([]byte{200, 100, 50, rapid.Byte().Draw(t, "alpha")}, width*height)
		for _, row := range show(painter, "ab"+kittyPicture(keys, width, pixels)+"\x1b[31m\U0010EEEE\U0010EEEE") {
			if !row.Opaque() {
				t.Fatal("the row has holes")
			}
		}
	})
}
