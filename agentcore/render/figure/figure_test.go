package figure

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
	"pgregory.net/rapid"

	"hearth/agentcore/render/richtext"
	"hearth/internal/testkit/cputime"
	_ "hearth/internal/testkit/seeded"
)

var (
	red, white = color.RGBA{255, 0, 0, 255}, color.RGBA{255, 255, 255, 255}
	fg         = color.NRGBA{A: 255}
	options    = Options{
		Scale:   1,
		Width:   700,
		Palette: Palette{Paper: color.NRGBA(white), Fill: color.NRGBA{235, 235, 235, 255}, Line: fg, Text: fg, Dim: fg, Accent: fg},
	}
)

func address(t *testing.T, encode func(io.Writer, image.Image) error, width, height int) string {
	var file bytes.Buffer
	if err := encode(&file, image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{red})); err != nil {
		t.Fatal(err)
	}
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())
}

func TestImagesAreFitted(t *testing.T) {
	for i, encode := range []func(io.Writer, image.Image) error{
		png.Encode, bmp.Encode, func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) },
		func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) },
	} {
		got, err := Draw(Image, address(t, encode, 1400, 100), options)
		if err != nil || got.Rect.Max != image.Pt(700, 50) || got.RGBAAt(9, 9).R < 250 || got.RGBAAt(9, 9).G > 5 {
			t.Errorf("format %d: %v", i, err)
		}
	}
}

func TestSVGPaintsWhereItSays(t *testing.T) {
	// Each is red at (5, 5) and leaves (15, 15) blank.
	for _, body := range []string{
		`<rect width="50%" height="10" style="fill: #f00"/><script>alert(1)</script>`,
		`<style>/* x */ .a { fill: hsl(0, 100%, 50%) }</style><g transform="translate(5,5) scale(2)"><circle class="a" r="2"/></g>`,
		`<defs><path id="p" d="M0,0h5v5H0z"/></defs><use href="#p" x="3" y="3" fill="red"/>`,
		`<path d="M0 0H20V20H0zM10 10H19V19H10z" fill-rule="evenodd" fill="rgb(255 0 0)"/>`,
		`<path d="M1 8a4.5 6 0 019 0z" fill="red"/>`, `<line y1="5" x2="20" y2="5" stroke="red" stroke-width="4"/>`,
		`<clipPath id="c"><rect width="9" height="9"/></clipPath><rect width="20" height="20" fill="red" clip-path="url(#c)"/>`,
	} {
		got, err := Draw(SVG, `<?xml version="1.0"?><svg width="20" height="20">`+body+"</svg>", options)
		if err != nil {
			t.Errorf("%s: %v", body, err)
		} else if got.RGBAAt(5, 5) != red || got.RGBAAt(15, 15) != white {
			t.Errorf("%s: %v and %v", body, got.RGBAAt(5, 5), got.RGBAAt(15, 15))
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	many := "graph\n"
	for i := range 201 {
		many += fmt.Sprintln("n" + fmt.Sprint(i))
	}
	for _, c := range []struct {
		kind         Kind
		source, want string
	}{
		{Image, address(t, png.Encode, 8193, 1), "8193 by 1"}, {Image, "data:image/png;base64," + strings.Repeat("A", 12<<20), "over 8 MB"},
		{Image, "data:image/png;base64,AAAA", "not a whole"}, {Image, "data:image/png;base64,?", "damaged"},
		{SVG, "<svg><rect", "syntax error"}, {SVG, `<svg><g id="a"><use href="#a"/></g></svg>`, "nests"},
		{SVG, `<svg width="1e9"/>`, "width"},
		{SVG, `<svg><image href="a.png"/></svg>`, "outside files"}, {SVG, strings.Repeat(" ", 1<<20), "over 512 KB"},
		{SVG, `<svg><rect width="9" height="9"/><use href="other.svg#p"/></svg>`, "outside files"},
		{SVG, `<svg><foreignObject/></svg>`, "HTML"},
		{SVG, `<svg><pattern id="p"/><rect style="fill:url(#p)"/></svg>`, "pattern"},
		{SVG, `<svg><mask id="m"/><g mask="url(#m)"/></svg>`, "mask"},
		{SVG, `<svg><style>.a rect { fill: red }</style></svg>`, ".a rect"},
		{Mermaid, "graph TD\nA --> B\nA -->", `line 3, "A -->"`}, {Mermaid, many, "200 boxes"},
		{Mermaid, "sankey-beta", `"sankey-beta" is not a kind`},
		{Mermaid, "sequenceDiagram\nloop\nA->>B: x", "not closed"}, {Mermaid, "graph\nend", "closes nothing"},
		{Maths, `\frac{a}`, "argument"}, {Maths, `{a`, "} is missing"}, {Maths, `\input{a}`, `\input`},
		{Maths, strings.Repeat("{", 99), "40 deep"},
	} {
		if _, err := Draw(c.kind, c.source, options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %q", c.source, err, c.want)
		}
	}
}

type example struct {
	kind   Kind
	source string
}

func examples(tb testing.TB) (all []example) {
	for _, name := range []string{"answer.md", "more.md", "charts.md"} {
		text, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			tb.Fatal(err)
		}
		rows := richtext.Parse(string(text))
		for i, row := range rows {
			if row.Kind != richtext.CodeHead {
				continue
			}
			if source := richtext.Source(rows, i); Detect(row.Language, source) != None && !strings.HasPrefix(source, "sankey") {
				all = append(all, example{Detect(row.Language, source), source})
			}
		}
	}
	return all
}

func TestExamplesAreDrawnAlikeFromAnyEditor(t *testing.T) {
	for i, e := range examples(t) {
		clean, err := Draw(e.kind, e.source, options)
		if err != nil {
			t.Errorf("%s\n%v", e.source, err)
			continue
		}
		saved, err := Draw(e.kind, "\ufeff\r\n"+strings.ReplaceAll(e.source, "\n", "\r\n")+"\r\n\r\n", options)
		if err != nil || !bytes.Equal(clean.Pix, saved.Pix) || !bytes.Contains(clean.Pix, []byte{0, 0, 0, 255}) {
			t.Errorf("%s\nis blank or differs: %v", e.source, err)
		}
		if dir := os.Getenv("HEARTH_TEST_SHOTS"); dir != "" {
			var file bytes.Buffer
			name := filepath.Join(dir, fmt.Sprintf("figure%02d.png", i))
			if err := errors.Join(png.Encode(&file, clean), os.WriteFile(name, file.Bytes(), 0o600)); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestAMistypedFigureIsDrawnWithinItsWidthOrRefused(t *testing.T) {
	all := examples(t)
	rapid.Check(t, func(t *rapid.T) {
		e := all[rapid.IntRange(0, len(all)-1).Draw(t, "example")]
		lines := strings.Split(e.source, "\n")
		for range rapid.IntRange(1, 3).Draw(t, "mistakes") {
			line, other := &lines[rapid.IntRange(0, len(lines)-1).Draw(t, "line")], rapid.SampledFrom(lines).Draw(t, "other")
			keep := rapid.IntRange(0, len(*line)).Draw(t, "keep")
			*line = rapid.SampledFrom([]string{
				other, *line + "\n" + other, (*line)[:keep], (*line)[:keep] + other[min(keep+1, len(other)):],
			}).Draw(t, "typed")
		}
		small := options
		small.Width = 120
		got, err := Draw(e.kind, strings.Join(lines, "\n"), small)
		if errors.Is(err, errDefect) || err == nil && got.Rect.Dx() > small.Width {
			t.Fatalf("%s\n%v", strings.Join(lines, "\n"), err)
		}
	})
}

func BenchmarkDraw(b *testing.B) {
	largest := "graph TD\n"
	for i := range 199 {
		largest += fmt.Sprintf("n%d --> n%d\nn%d -->|x| n%d\n", i/2, i+1, i*7%200, i)
	}
	for name, e := range map[string]example{
		"flowchart": examples(b)[0], "maths": examples(b)[5], "svg": examples(b)[6], "largest": {Mermaid, largest},
	} {
		b.Run(name, func(b *testing.B) {
			defer cputime.Report(b)()
			for b.Loop() {
				if _, err := Draw(e.kind, e.source, options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
