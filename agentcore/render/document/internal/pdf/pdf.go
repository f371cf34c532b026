// Package pdf writes pages of shaped text, rectangles and pictures. It is used instead of fpdf, which neither shapes text
// nor embeds the CFF fonts, collections and bitmaps in which systems ship Chinese, Japanese, Korean and emoji.
package pdf

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"io"
	"slices"
	"strings"
	"unicode/utf16"
)

// The size of an A4 page, in points.
const (
	Width  = 595.28
	Height = 841.89
)

// A ref is the number of an object.
type ref int

func (r ref) String() string { return fmt.Sprintf("%d 0 R", int(r)) }

// File is a PDF being written. Coordinates are points from the top left of the page.
type File struct {
	out             *bufio.Writer
	size            int
	offsets         []int // of the objects
	tree, resources ref
	pages, pictures []ref
	page            bytes.Buffer
	deflater        *zlib.Writer
	fonts           []*typeface
	glyphs          map[glyphKey]code
}

// New starts a file, and its first page.
func New(w io.Writer) *File {
	f := &File{out: bufio.NewWriter(w), deflater: zlib.NewWriter(nil), glyphs: map[glyphKey]code{}}
	f.tree, f.resources = f.reserve(), f.reserve()
	f.printf("%%PDF-1.4\n%%\xe2\xe3\xcf\xd3\n")
	return f
}

// printf leaves errors to the writer, which keeps the first for Close.
func (f *File) printf(format string, args ...any) {
	n, _ := fmt.Fprintf(f.out, format, args...)
	f.size += n
}

func (f *File) reserve() ref {
	f.offsets = append(f.offsets, 0)
	return ref(len(f.offsets))
}

func (f *File) define(r ref, format string, args ...any) ref {
	f.offsets[r-1] = f.size
	f.printf("%d 0 obj\n", int(r))
	f.printf(format+"\nendobj\n", args...)
	return r
}

func (f *File) stream(entries string, data []byte) ref {
	var packed bytes.Buffer
	f.deflater.Reset(&packed)
	_, _ = f.deflater.Write(data) // into memory
	_ = f.deflater.Close()
	return f.define(f.reserve(), "<<%s/Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream", entries, packed.Len(), packed.Bytes())
}

// Page returns the number of the page being written.
func (f *File) Page() int { return len(f.pages) + 1 }

// EndPage finishes a page. What follows goes on the next.
func (f *File) EndPage() {
	page := f.reserve()
	contents := f.stream("", f.page.Bytes())
	f.pages = append(f.pages, f.define(page, "<</Type/Page/Parent %v/Resources %v/Contents %v>>", f.tree, f.resources, contents))
	f.page.Reset()
}

func (f *File) setColor(c color.NRGBA) {
	fmt.Fprintf(&f.page, "%.3f %.3f %.3f rg ", float64(c.R)/255, float64(c.G)/255, float64(c.B)/255)
}

// Rect fills a rectangle.
func (f *File) Rect(x, y, width, height float64, c color.NRGBA) {
	f.setColor(c)
	fmt.Fprintf(&f.page, "%.2f %.2f %.2f %.2f re f\n", x, Height-y-height, width, height)
}

// Picture draws an image on white.
func (f *File) Picture(picture image.Image, x, y, width, height float64) {
	f.pictures = append(f.pictures, f.image(picture))
	fmt.Fprintf(&f.page, "q %.2f 0 0 %.2f %.2f %.2f cm /P%d Do Q\n", width, height, x, Height-y-height, len(f.pictures)-1)
}

func (f *File) image(picture image.Image) ref {
	flat := image.NewRGBA(image.Rectangle{Max: picture.Bounds().Size()})
	draw.Draw(flat, flat.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(flat, flat.Rect, picture, picture.Bounds().Min, draw.Over)
	rgb := flat.Pix[:0]
	for pixel := range slices.Chunk(flat.Pix, 4) {
		rgb = append(rgb, pixel[:3]...)
	}
	header := fmt.Sprintf("/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceRGB/BitsPerComponent 8", flat.Rect.Dx(), flat.Rect.Dy())
	return f.stream(header, rgb)
}

// hex returns text as UTF-16 digits, in which nothing can be taken for syntax.
func hex(text string) string {
	var s strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		fmt.Fprintf(&s, "%04X", unit)
	}
	return s.String()
}

// Close writes the end of the file, after the last EndPage.
func (f *File) Close(title string) error {
	var fonts, pictures strings.Builder
	for i, t := range f.fonts {
		fmt.Fprintf(&fonts, "/F%d %v", i, f.embed(t))
	}
	for i, p := range f.pictures {
		fmt.Fprintf(&pictures, "/P%d %v", i, p)
	}
	f.define(f.resources, "<</Font<<%s>>/XObject<<%s>>>>", &fonts, &pictures)
	f.define(f.tree, "<</Type/Pages/Kids%v/Count %d/MediaBox[0 0 %v %v]>>", f.pages, len(f.pages), Width, Height)
	root := f.define(f.reserve(), "<</Type/Catalog/Pages %v>>", f.tree)
	info := f.define(f.reserve(), "<</Title<FEFF%s>/Creator(Hearth)>>", hex(title))
	table := f.size
	f.printf("xref\n0 %d\n0000000000 65535 f \n", len(f.offsets)+1)
	for _, offset := range f.offsets {
		f.printf("%010d 00000 n \n", offset)
	}
	f.printf("trailer\n<</Size %d/Root %v/Info %v>>\nstartxref\n%d\n%%%%EOF\n", len(f.offsets)+1, root, info, table)
	return f.out.Flush()
}
