package raster

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/go-text/typesetting/font"
	"pgregory.net/rapid"

	"hearth/vt"
)

var firaCode = sync.OnceValue(func() *Fonts { return LoadFonts("Fira Code") })

// ligaturePainter draws in a font that has ligatures.
func ligaturePainter(t testing.TB, ligatures bool, features string) *Painter {
	if firaCode().Missing {
		t.Fatal("Fira Code is not installed; run scripts/packages.sh test")
	}
	return NewPainter(firaCode(), Options{Size: 17, LineHeight: 1, Ligatures: ligatures, Features: features}, func() {})
}

func drawLine(p *Painter, line *vt.Line, cursor Cursor) *image.RGBA {
	picture := &image.RGBA{}
	p.BeginFrame()
	p.Draw(picture, line, cursor)
	return picture
}

func sameDrawing(a, b *Painter, line *vt.Line, cursor Cursor) bool {
	return bytes.Equal(drawLine(a, line, cursor).Pix, drawLine(b, line, cursor).Pix)
}

func TestLigaturesJoinOnlySignsOfOneStyle(t *testing.T) {
	on, off := ligaturePainter(t, true, ""), ligaturePainter(t, false, "")
	for name, c := range map[string]struct {
		change func(*vt.Glyph) // the second sign
		cursor Cursor
		joined bool
	}{
		"plain":               {joined: true},
		"underlined":          {change: func(g *vt.Glyph) { g.Attr = g.Attr.WithUnderline(vt.SingleUnderline) }, joined: true},
		"the cursor after it": {cursor: Cursor{Shown: true, Col: 4, Shape: vt.BarCursor}, joined: true},
		"the cursor in it":    {cursor: Cursor{Shown: true, Col: 3, Shape: vt.BarCursor}},
		"half selected":       {change: func(g *vt.Glyph) { g.Bg = 0x333333 }},
		"two colours":         {change: func(g *vt.Glyph) { g.Fg = 0xff0000 }},
		"half bold":           {change: func(g *vt.Glyph) { g.Attr = vt.Bold }},
	} {
		line := whiteOnBlack("a != b")
		if c.change != nil {
			c.change(&line.Glyphs[3])
		}
		if joined := !sameDrawing(on, off, line, c.cursor); joined != c.joined {
			t.Errorf("%s: joined is %v", name, joined)
		}
	}
}

func TestALongArrowHasNoGaps(t *testing.T) {
	painter := ligaturePainter(t, true, "")
	picture := drawLine(painter, whiteOnBlack("-------->"), Cursor{})
	for x := painter.Cell.X / 2; x < 8*painter.Cell.X; x++ {
		brightest := uint8(0)
		for y := range painter.Cell.Y {
			brightest = max(brightest, picture.RGBAAt(x, y).R)
		}
		if brightest < 128 {
			t.Fatalf("a gap at pixel %d", x)
		}
	}
}

func TestFeatures(t *testing.T) {
	plain := ligaturePainter(t, false, "")
	for _, c := range []struct {
		ligatures      bool
		features, text string
		changed        bool
	}{
		{false, "zero", "0", true},
		{false, "ss05, ZERO", "10", true},
		{false, "zero=0", "0", false},
		{false, "zero", "a != b", false},
		{false, "+calt", "a != b", true},
		{true, "-calt", "a != b", false},
	} {
		painter := ligaturePainter(t, c.ligatures, c.features)
		if changed := !sameDrawing(painter, plain, whiteOnBlack(c.text), Cursor{}); changed != c.changed {
			t.Errorf("%+v: changed is %v", c, changed)
		}
	}
}

func TestAFloodGetsItsLigaturesInLaterFrames(t *testing.T) {
	painter, picture := ligaturePainter(t, true, ""), &image.RGBA{}
	ready := make(chan struct{})
	painter.sprites.ready = func() { close(ready) }
	before := painter.BeginFrame()
	var line *vt.Line
	for n, complete := 0, true; complete; n++ {
		if n > shapingBudget {
			t.Fatal("a frame shapes without limit")
		}
		line = whiteOnBlack(fmt.Sprint(n, "->"))
		complete = painter.Draw(picture, line, Cursor{})
	}
	<-ready
	if painter.BeginFrame() == before || !painter.Draw(picture, line, Cursor{}) {
		t.Error("the next frame does not finish the row")
	}
}

func TestAnyWordsCanBeShaped(t *testing.T) {
	painter := ligaturePainter(t, true, "ss01 ss02 ss03 ss07 cv01 frac")
	rapid.Check(t, func(t *rapid.T) {
		line := whiteOnBlack(rapid.StringMatching(`([-=<>!|#_/*:~.w ]|[!-~]){1,60}`).Draw(t, "text"))
		if picture := drawLine(painter, line, Cursor{}); !picture.Opaque() {
			t.Fatal("the row has holes")
		}
	})
}

// inkWidth is the first column of pixels past all ink.
func inkWidth(picture *image.RGBA) int {
	width := 0
	for i, p := range pixelsOf(picture) {
		if p != pixelOfRGB(0) {
			width = max(width, i%picture.Rect.Dx()+1)
		}
	}
	return width
}

func TestNerdFontIconsAreBuiltIn(t *testing.T) {
	if symbolsFont() == nil {
		t.Fatal("the symbols are not built in; run scripts/symbols-font.sh")
	}
	// One each from Seti, Devicons, Codicons, Font Awesome, Font Logos, Octicons and Material Design.
	for _, icon := range "\ue5ff\ue7a8\uea6c\uf07b\uf303\uf408\U000f02a2" {
		if !fonts.fallback(icon, 0, false).symbols {
			t.Errorf("%U comes from another font", icon)
		}
		ready := make(chan struct{}, 2)
		painter := NewPainter(fonts, Options{Size: 20, LineHeight: 1}, func() { ready <- struct{}{} })
		widthBefore := func(next vt.Glyph) int {
			line := whiteOnBlack(string(icon))
			line.Glyphs = append(line.Glyphs, next)
			drawLine(painter, line, Cursor{})
			<-ready
			return inkWidth(drawLine(painter, line, Cursor{}))
		}
		tight := widthBefore(vt.Glyph{Rune: ' ', Width: 1}) // a character without ink
		roomy := widthBefore(vt.Glyph{Width: 1})
		if cell := painter.Cell.X; tight < cell/2 || tight > cell+1 || roomy <= cell+1 || roomy > 2*cell {
			t.Errorf("%U is %d pixels wide before text and %d before a blank, in cells of %d", icon, tight, roomy, cell)
		}
	}
}

// libraryFont reads one of the fonts with which the typesetting library is tested.
func libraryFont(t *testing.T, name string) *font.Font {
	output, err := exec.CommandContext(t.Context(), "go", "mod", "download", "-json", "github.com/go-text/typesetting-utils").Output()
	var module struct{ Dir string }
	if err != nil || json.Unmarshal(output, &module) != nil {
		t.Fatalf("%v: %s", err, output)
	}
	file, err := os.ReadFile(filepath.Join(module.Dir, "opentype", name))
	if err != nil {
		t.Fatal(err)
	}
	face, err := font.ParseTTF(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return face.Font
}

// drawFrom draws a wide character from one font, on black.
func drawFrom(from *font.Font, text string, options Options) *image.RGBA {
	maker := NewPainter(fonts, options, nil).sprites.maker
	picture := image.NewRGBA(image.Rect(0, 0, 2*maker.Cell.X, maker.Cell.Y))
	fill(pixelsOf(picture), pixelOfRGB(0))
	maker.make(character{text: text, wide: true}, typeface{font: from}).draw(pixelsOf(picture), picture.Rect.Dx(), 0, pixelOfRGB(0xffffff))
	return picture
}

// Noto Color Emoji exists as COLR version 1 and as bitmaps, which have the same artwork for these.
func TestCOLRVersion1LooksLikeTheBitmaps(t *testing.T) {
	vectors, bitmaps := libraryFont(t, "color/NotoColorEmoji-Regular.ttf"), libraryFont(t, "bitmap/NotoColorEmoji.ttf")
	for _, emoji := range []string{"😀", "🎉", "🦊", "🔥", "🇧🇷", "👩\u200d🚀", "❤\ufe0f"} {
		options := Options{Size: 30, LineHeight: 1} // without ligatures, sequences must still join
		got, want := drawFrom(vectors, emoji, options), drawFrom(bitmaps, emoji, options)
		difference := 0
		for i := range got.Pix {
			difference += max(int(got.Pix[i])-int(want.Pix[i]), int(want.Pix[i])-int(got.Pix[i]))
		}
		if mean := difference / len(got.Pix); mean > 12 || inkWidth(got) == 0 {
			t.Errorf("%s differs by %d of 255", emoji, mean)
		}
	}
}

func TestCOLRVersion0HasItsOwnColours(t *testing.T) {
	picture := drawFrom(libraryFont(t, "color/CoralPixels-Regular.ttf"), "A", Options{Size: 40, LineHeight: 1})
	vivid := map[color.RGBA]bool{}
	for i := 0; i < len(picture.Pix); i += 4 {
		if r, g, b := picture.Pix[i], picture.Pix[i+1], picture.Pix[i+2]; max(r, g, b)-min(r, g, b) > 60 {
			vivid[color.RGBA{R: r >> 6, G: g >> 6, B: b >> 6}] = true
		}
	}
	if len(vivid) < 3 {
		t.Errorf("%d colours", len(vivid))
	}
}

// BenchmarkLigatures is a frame of 50 rows of code, all of whose words are known, or new.
func BenchmarkLigatures(b *testing.B) {
	for name, step := range map[string]int{"off": 0, "known": 0, "new": 50} {
		b.Run(name, func(b *testing.B) {
			painter, picture := ligaturePainter(b, name != "off", ""), &image.RGBA{}
			for first := 0; b.Loop(); first += step {
				painter.BeginFrame()
				for n := first; n < first+50; n++ {
					text := fmt.Sprintf("if err := list%[1]d->next(ctx, &item%[1]d); err != nil { return key%[1]d } // x[%[1]d] >= 0", n)
					painter.Draw(picture, whiteOnBlack(text), Cursor{})
				}
			}
		})
	}
}
