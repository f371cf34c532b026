package vt

import (
	"bytes"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi/kitty"
	"pgregory.net/rapid"
)

// checkPictures checks the budget's bookkeeping, and that the view's spans can be drawn.
func checkPictures(t fataler, term *Terminal) {
	total := 0
	for _, picture := range term.pictures.all {
		total += picture.cost()
		for _, placed := range picture.placements {
			total += placed.cost()
		}
	}
	if total != term.pictures.bytes || total > term.options.PictureMemory {
		t.Fatalf("pictures take %d bytes; %d are counted", total, term.pictures.bytes)
	}
	for _, line := range picture(term).Lines {
		for _, span := range line.Pictures {
			inLine := span.From >= 0 && span.From < span.To && span.To <= len(line.Glyphs) && len(line.Glyphs) <= term.cols
			if !inLine || span.Source.Empty() || !span.Source.In(span.Picture.Levels[0].Rect) {
				t.Fatalf("bad span %+v", span)
			}
		}
	}
}

// somePictures mixes well-formed and damaged pictures with other output.
var somePictures = rapid.Custom(func(t *rapid.T) []byte {
	const keys = `(,[iIp]=[0-3]|,[crxywhXY]=(0|1|2|9|4294967295)|,z=-?(1|2000000000)|,[CUmq]=1){0,5}`
	piece := rapid.OneOf(
		rapid.Map(someOutput, func(output []byte) string { return string(output[:20]) + "\x18" }),
		rapid.SampledFrom([]string{sixelOf(3, 2), sixelOf(12, 6), "\x1b[?80h", "\x1b[?80l", "\x1b[?8452h", "\r\n", "\x1b[H"}),
		rapid.StringMatching(`\x1bP0;1q(#[0-9]{1,2}(;[12];[0-9]{1,3};50;50)?|![0-9]{1,3}|[?-~]{1,9}|[$-]|"1;1;\d\d;\d\d){1,9}\x1b\\`),
		rapid.StringMatching(`\x1b_Ga=[tTTq],f=24,s=2,v=1`+keys+`;AAAAAAAA\x1b\\`),
		rapid.StringMatching(`\x1b_Ga=p,i=[12]`+keys+`\x1b\\`),
		rapid.StringMatching(`\x1b_Ga=d,d=[aAcCiInNpPqQrRxXyYzZ]`+keys+`\x1b\\`),
		rapid.StringMatching(`\x1b\[3[0-3]m(\x{10EEEE}[\x{305}\x{30d}\x{30e}]{0,3}){1,4}`),
		rapid.Map(rapid.StringMatching(`inline=1(;(width|height)=[0-9]{1,3}(px|%)?|;doNotMoveCursor=1|;preserveAspectRatio=0){0,3}`),
			func(arguments string) string { return itermOf(arguments, 2, 2) }),
	)
	return []byte(strings.Join(rapid.SliceOfN(piece, 5, 40).Draw(t, "pieces"), ""))
})

// kittyReply is all that a picture's command can make the terminal type.
var kittyReply = regexp.MustCompile(`^[iIp=0-9,]+;(OK|E[A-Z]+:[a-z ]+)\x1b\\`)

func checkPictureOutput(t fataler, output []byte, chunk, cols, rows int) {
	whole, split := newPictureTerminal(9, 4, string(output)), newPictureTerminal(9, 4)
	for part := range slices.Chunk(output, chunk) {
		feed(split, string(part))
		split.Frame() // a row that changes without saying so is found here
	}
	replies := whole.TakeReplies()
	if !reflect.DeepEqual(picture(whole), picture(split)) || !bytes.Equal(replies, split.TakeReplies()) {
		t.Fatalf("whole: %s\nsplit: %s", sketch(whole), sketch(split))
	}
	for _, reply := range bytes.Split(replies, []byte("\x1b_G"))[1:] {
		if !kittyReply.Match(reply) && whole.modes&modeEightBit == 0 && !bytes.Contains(reply, []byte{0x9c}) {
			t.Fatalf("reply %q", reply)
		}
	}
	split.collect()
	split.frames.repaint()
	if !reflect.DeepEqual(picture(whole), picture(split)) {
		t.Fatalf("collecting changed %s to %s", sketch(whole), sketch(split))
	}
	for _, size := range [][2]int{{9, 4}, {cols, rows}, {12, 6}} {
		split.Resize(size[0], size[1])
		checkInvariants(t, split)
		checkPictures(t, split)
		split.ScrollBy(-2)
	}
}

func TestAnyPicturesKeepTheTerminalSound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		output := somePictures.Draw(t, "output")
		cols, rows := rapid.IntRange(0, 20).Draw(t, "cols"), rapid.IntRange(0, 8).Draw(t, "rows")
		checkPictureOutput(t, output, rapid.IntRange(1, 30).Draw(t, "chunk"), cols, rows)
	})
}

func FuzzPictures(f *testing.F) {
	for seed := range 12 {
		f.Add(somePictures.Example(seed), uint8(seed*37))
	}
	f.Fuzz(func(t *testing.T, output []byte, size uint8) {
		checkPictureOutput(t, output, 1+int(size%29), int(size%16), int(size/16))
	})
}

func TestDiacriticsAgreeWithAnotherImplementation(t *testing.T) {
	for want := range 297 {
		if got, ok := diacriticNumber(kitty.Diacritic(want)); got != want || !ok {
			t.Errorf("%U is %d, want %d", kitty.Diacritic(want), got, want)
		}
	}
	_, ok := diacriticNumber('\u0306')
	equal(t, ok, false)
}
