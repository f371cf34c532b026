package graphics

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/tiff"
	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

const budget = 1 << 20

var (
	red   = color.RGBA{R: 255, A: 255}
	green = color.RGBA{G: 255, A: 255}
	blue  = color.RGBA{B: 255, A: 255}
)

// letters is a picture with | between its rows, a letter for each pure colour and a dot for a transparent pixel.
func letters(p *Picture) string {
	names := map[color.RGBA]string{red: "r", green: "g", blue: "b", {}: "."}
	rows := make([]string, p.Size().Y)
	for y := range rows {
		for x := range p.Size().X {
			rows[y] += names[p.Levels[0].RGBAAt(x, y)]
		}
	}
	return strings.Join(rows, "|")
}

func TestSixel(t *testing.T) {
	const colors = "#1;2;100;0;0#2;2;0;100;0"
	for data, want := range map[string]string{
		colors + "#1@A":                          "r.|.r",
		colors + "#1!3@$#2?A":                    "rrr|.g.",
		colors + "#1_-#2@":                       ".|.|.|.|.|r|g",
		`"1;1;3;2` + colors + "@":                "g..|...",
		`"1;1;1;1` + colors + "BB":               "gg|gg",
		colors + "#1@#1;2;0;0;100@":              "rb",
		"#0;1;0;50;100@#0;1;120;50;100@":         "br",
		"#1025;2;999;0;0!0@ #1 @":                "rr",
		colors + "@" + strings.Repeat("-", 9999): "g",
	} {
		picture, err := DecodeSixel([]byte(data), budget)
		if err != nil {
			t.Fatalf("%.40q: %v", data, err)
		}
		if got := letters(picture); got != want {
			t.Errorf("%.40q is %s, want %s", data, got, want)
		}
	}
}

func TestSixelRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 20).Draw(t, "width")
		rows := rapid.SliceOfN(rapid.StringOfN(rapid.SampledFrom([]rune("rgb.")), width, width, -1), 1, 20).Draw(t, "rows")
		data := fmt.Appendf(nil, `"1;1;%d;%d#0;2;100;0;0#1;2;0;100;0#2;2;0;0;100`, width, len(rows))
		for band := range slices.Chunk(rows, bandHeight) {
			for register, letter := range []byte("rgb") {
				data = fmt.Appendf(data, "$#%d", register)
				for x := range width {
					sixel := byte('?')
					for y, row := range band {
						if row[x] == letter {
							sixel += 1 << y
						}
					}
					data = append(data, sixel)
				}
			}
			data = append(data, '-')
		}
		picture, err := DecodeSixel(data, budget)
		if err != nil || letters(picture) != strings.Join(rows, "|") {
			t.Fatalf("%q: %v", data, err)
		}
	})
}

// redFiles returns a red picture of 9 by 5 pixels in each format that can be encoded here.
func redFiles() map[string][]byte {
	picture := image.NewPaletted(image.Rect(0, 0, 9, 5), color.Palette{red, blue})
	var files [4]bytes.Buffer
	_ = png.Encode(&files[0], picture)
	_ = jpeg.Encode(&files[1], picture, nil)
	_ = gif.Encode(&files[2], picture, nil)
	_ = tiff.Encode(&files[3], picture, nil)
	return map[string][]byte{"png": files[0].Bytes(), "jpeg": files[1].Bytes(), "gif": files[2].Bytes(), "tiff": files[3].Bytes()}
}

func TestFiles(t *testing.T) {
	for format, file := range redFiles() {
		picture, err := DecodeFile(file, budget)
		if err != nil {
			t.Fatalf("%s: %v", format, err)
		}
		if c := picture.Levels[1].RGBAAt(4, 2); picture.Size() != image.Pt(9, 5) || c.R < 250 || c.G > 5 || c.A != 255 {
			t.Errorf("%s is %v in %v", format, picture.Size(), c)
		}
		if _, err := DecodeFile(file[:len(file)/2], budget); !errors.Is(err, ErrDamaged) {
			t.Errorf("half a %s: %v", format, err)
		}
	}
}

func deflate(data []byte) []byte {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}

func decodeKitty(keys string, data []byte) (*Picture, error) {
	command, _, err := ParseKitty([]byte(keys))
	if err != nil {
		return nil, err
	}
	return command.Decode(data, budget)
}

func TestKittyFormats(t *testing.T) {
	for _, c := range []struct {
		keys string
		data []byte
		want string
	}{
		{"f=24,s=2,v=1", []byte{255, 0, 0, 0, 0, 255}, "rb"},
		{"s=1,v=2,N=1", []byte{0, 255, 0, 255, 255, 255, 255, 0}, "g|."},
		{"f=24,s=1,v=1,o=z", deflate([]byte{0, 255, 0}), "g"},
		{"f=100,o=z", deflate(redFiles()["png"]), strings.Repeat("|rrrrrrrrr", 5)[1:]},
	} {
		if picture, err := decodeKitty(c.keys, c.data); err != nil || letters(picture) != c.want {
			t.Errorf("%s: %v", c.keys, err)
		}
	}
	for _, keys := range []string{"f=8,s=1,v=1", "s=1", "s=-1,v=1", "s=1,v=1,o=x", "a=TT", "i=4294967296", "i", "z=x"} {
		if _, err := decodeKitty(keys, make([]byte, 9)); !errors.Is(err, ErrInvalid) {
			t.Errorf("%s: %v", keys, err)
		}
	}
}

func TestAnOversizedPictureIsRefusedBeforeItIsDecoded(t *testing.T) {
	hugePNG := redFiles()["png"]
	binary.BigEndian.PutUint32(hugePNG[16:], 16000)
	binary.BigEndian.PutUint32(hugePNG[20:], 16000)
	binary.BigEndian.PutUint32(hugePNG[29:], crc32.ChecksumIEEE(hugePNG[12:29]))
	zeros, packedPNG := deflate(make([]byte, 16<<20)), deflate(hugePNG)
	sixel := func(data string) func() (*Picture, error) {
		return func() (*Picture, error) { return DecodeSixel([]byte(data), budget) }
	}
	for name, decode := range map[string]func() (*Picture, error){
		"PNG":            func() (*Picture, error) { return DecodeFile(hugePNG, budget) },
		"compressed PNG": func() (*Picture, error) { return decodeKitty("f=100,o=z", packedPNG) },
		"compressed":     func() (*Picture, error) { return decodeKitty("s=2048,v=2048,o=z", zeros) },
		"overflow":       func() (*Picture, error) { return decodeKitty("s=4294967295,v=4294967295", nil) },
		"declared sixel": sixel(`"1;1;16000;16000~`),
		"painted sixel":  sixel(strings.Repeat("!16000~-", 2000)),
		"wide sixel":     sixel("!99999999999999999999@"),
		"overdrawn":      sixel(strings.Repeat("!4000~$", 2000)),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := decode()
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, ErrTooLarge) || allocated > budget {
			t.Errorf("%s: %v after %d bytes", name, err, allocated)
		}
	}
}

func checkDecoded(t *testing.T, picture *Picture, err error) {
	if err == nil && (picture.Bytes() > budget || picture.Levels[0].Rect.Empty()) {
		t.Fatalf("%v in %d bytes", picture.Size(), picture.Bytes())
	}
}

func FuzzSixel(f *testing.F) {
	f.Add([]byte(`"1;1;9;9#1;2;100;0;0#2;1;120;50;100!5~$#1?A-!3_`))
	f.Fuzz(func(t *testing.T, data []byte) {
		picture, err := DecodeSixel(data, budget)
		checkDecoded(t, picture, err)
	})
}

func FuzzKitty(f *testing.F) {
	f.Add("a=T,f=24,s=2,v=1,z=-1", []byte{1, 2, 3, 4, 5, 6})
	f.Add("s=1,v=1,o=z", deflate([]byte{1, 2, 3, 4}))
	for _, file := range redFiles() {
		f.Add("f=100", file)
	}
	f.Fuzz(func(t *testing.T, keys string, data []byte) {
		picture, err := decodeKitty(keys, data)
		checkDecoded(t, picture, err)
	})
}

func FuzzInlineFile(f *testing.F) {
	f.Add("inline=1;width=50%;height=20px;preserveAspectRatio=0", uint8(3), uint8(200))
	f.Fuzz(func(t *testing.T, arguments string, width, height uint8) {
		size := ParseInlineFile(arguments).Size(image.Pt(1+int(width), 1+int(height)), image.Pt(8, 16), image.Pt(80, 64), 40)
		if size.X < 1 || size.X > 40 || size.Y < 1 {
			t.Fatal(size)
		}
	})
}
