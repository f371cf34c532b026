package vt

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"regexp"
	"strings"
	"testing"
)

// newPictureTerminal returns a terminal that shows pictures, in cells of 10 by 20 pixels.
func newPictureTerminal(cols, rows int, output ...string) *Terminal {
	term := New(cols, rows, Options{Scrollback: 100, PictureMemory: 4 << 20})
	term.SetCellSize(10, 20)
	feed(term, output...)
	return term
}

// sixelOf is a red picture that covers exactly cols by rows cells.
func sixelOf(cols, rows int) string {
	return fmt.Sprintf("\x1bPq\"1;1;%d;%d#1;2;100;0;0!%d~\x1b\\", 10*cols, 20*rows, 10*cols)
}

func pngOf(width, height int) string {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height)))
	return base64.StdEncoding.EncodeToString(file.Bytes())
}

func kittyOf(keys string, cols, rows int) string {
	return "\x1b_Gf=100," + keys + ";" + pngOf(10*cols, 20*rows) + "\x1b\\"
}

func itermOf(arguments string, cols, rows int) string {
	return "\x1b]1337;File=" + arguments + ":" + pngOf(10*cols, 20*rows) + "\a"
}

func apc(keys string) string { return "\x1b_G" + keys + "\x1b\\" }

// sketch is the view with | between the rows. A cell that shows a picture has the number of the picture's row.
func sketch(term *Terminal) string {
	var rows []string
	for _, line := range term.Frame().Lines {
		text := make([]rune, len(line.Glyphs))
		for x, g := range line.Glyphs {
			text[x] = max(g.Rune, ' ')
		}
		for _, span := range line.Pictures {
			for x := span.From; x < span.To; x++ {
				if span.Z >= 0 || text[x] == ' ' || text[x] == Placeholder {
					text[x] = '0' + rune((19-span.Target.Min.Y)/20)
				}
			}
		}
		rows = append(rows, strings.TrimRight(strings.ReplaceAll(string(text), placeholderText, " "), " "))
	}
	return strings.TrimRight(strings.Join(rows, "|"), "|")
}

func TestPicturesAmongText(t *testing.T) {
	const inline, placeholder = "inline=1", placeholderText
	sixel, kitty := sixelOf(3, 2), kittyOf("a=T,i=7", 3, 2)
	withNewline := strings.Replace(sixel, "~", "~-", 1)
	virtual := kittyOf("a=T,U=1,i=7,c=3,r=2", 3, 2)
	for name, c := range map[string]struct{ output, want string }{
		"text goes on below a sixel":          {"a" + sixel + "b", "a000| 111| b"},
		"a newline after a sixel is one line": {sixel + "\r\nb", "000|111|b"},
		"frames that end in a newline stay":   {"a\r\n" + withNewline + "\x1b[2A" + withNewline + "\rb", "a|000|111|b"},
		"that newline scrolls no program":     {"\x1b[?1049ha\x1b[4H" + withNewline, "a|||000|111"},
		"two sixels stack":                    {sixel + sixel, "000|111|000|111"},
		"a sixel at the bottom scrolls once":  {"a\x1b[5H" + sixel, "|||000|111"},
		"mode 8452 ends at the right":         {"\x1b[?8452h" + sixel + "b", "000|111b"},
		"mode 80 draws in the corner":         {"\x1b[?80h\x1b[4;2H" + sixel + "b", "000|111|| b"},
		"text erases a part of a sixel":       {sixel + "\x1b[1;2Hx\x1b[2;3H\x1b[K", "0x0|11"},
		"blanks erase a sixel":                {sixel + "\x1b[H   ", "|111"},
		"a sixel replaces another":            {sixel + "\x1b[2;2H" + sixelOf(1, 1), "000|101"},
		"a wide sixel is cropped":             {sixelOf(20, 1), "00000000"},
		"a region scrolls a picture":          {"a\x1b[2;4r\x1b[2H" + sixel + "\x1b[S", "a|111"},
		"clearing removes all kinds":          {sixel + "\r\n" + kitty + "\x1b[2J", ""},
		"the alternate screen has its own":    {sixel + "\x1b[?1049h\x1b[4H" + kitty + "\x1b[?1049l", "000|111"},

		"iTerm2 ends at the right":     {itermOf(inline, 3, 2) + "b", "000|111b"},
		"iTerm2 in cells":              {itermOf(inline+";width=2", 4, 4), "00|11"},
		"iTerm2 in pixels":             {itermOf(inline+";height=20px", 4, 2), "00"},
		"iTerm2 in percent, stretched": {itermOf(inline+";width=50%;height=3;preserveAspectRatio=0", 1, 1), "0000|1111|2222"},
		"iTerm2 shrinks to the screen": {itermOf(inline, 16, 4) + "b", "00000000|11111111|b"},
		"iTerm2 keeps the cursor":      {"a" + itermOf(inline+";doNotMoveCursor=1", 3, 2) + "b", "ab00| 111"},
		"iTerm2 downloads are dropped": {itermOf("name=eA==", 3, 2) + "b", "b"},
		"iTerm2 in parts": {
			"\x1b]1337;MultipartFile=inline=1\a\x1b]1337;FilePart=" + pngOf(20, 20)[:9] + "\a\x1b]1337;FilePart=" + pngOf(20, 20)[9:] +
				"\a\x1b]1337;FileEnd\a", "00",
		},

		"kitty ends at the right":        {kitty + "b", "000|111b"},
		"kitty outlasts text and erases": {kitty + "\x1b[1;2Hxyz\x1b[J", "000z|111"},
		"kitty under the text":           {kittyOf("a=T,z=-1,C=1", 3, 2) + "x", "x00|111"},
		"kitty under backgrounds":        {kittyOf("a=T,z=-2000000000,C=1", 3, 1) + "\x1b[41m ", " 00"},
		"kitty scales to its columns":    {kittyOf("a=T,c=2", 4, 4), "00|11"},
		"kitty crops its source":         {kittyOf("a=T,x=10,w=20,h=20", 4, 4), "00"},
		"kitty moves a placement":        {kittyOf("i=7", 1, 1) + apc("a=p,i=7,p=1") + "\r\n" + apc("a=p,i=7,p=1"), "|0"},
		"kitty places twice":             {kittyOf("i=7", 1, 1) + apc("a=p,i=7") + "\r\n" + apc("a=p,i=7"), "0|0"},
		"kitty replaces a picture":       {kitty + kittyOf("i=7", 1, 1), ""},
		"kitty scrolls in from below":    {"\x1b[5H" + kittyOf("a=T,C=1", 1, 3) + "\n\n\n", "|0|1|2"},
		"kitty in chunks": {
			apc("a=T,f=24,s=2,v=1,c=2,r=1,m=1") + apc("m=1;AAAA") + apc("m=1;AAAA") + apc("m=0"), "00",
		},
		"a cut upload spoils no other": {apc("a=T,f=24,s=2,v=1,m=1;AAAA") + kitty, "000|111"},
		"delete all spares sixel":      {sixelOf(1, 1) + "\r\n" + kitty + apc("a=d"), "0"},
		"delete by id":                 {kitty + kittyOf("a=T,i=8", 1, 1) + apc("a=d,d=i,i=7"), "|   0"},
		"delete by cell":               {kitty + kittyOf("a=T,i=8", 1, 1) + apc("a=d,d=p,x=4,y=2"), "000|111"},
		"delete by z":                  {kitty + kittyOf("a=T,z=3", 1, 1) + apc("a=d,d=z,z=3"), "000|111"},
		"delete by range":              {kitty + kittyOf("a=T,i=9", 1, 1) + apc("a=d,d=r,x=1,y=8"), "|   0"},

		"placeholders inherit from the left": {
			virtual + "\x1b[38;5;7m" + placeholder + "\u030d" + placeholder + placeholder + placeholder + "x", "111 x",
		},
		"placeholders may come first":     {"\x1b[38;2;0;0;7m" + placeholder + "\u030d\u030d" + virtual, "1"},
		"placeholders of no picture":      {virtual + "\x1b[38;5;8m" + placeholder + "x", " x"},
		"placeholders outlast delete all": {virtual + "\x1b[37m" + placeholder + apc("a=d,d=A"), "0"},
		"placeholders with a high byte":   {kittyOf("a=T,U=1,i=33554439", 1, 1) + "\x1b[37m" + placeholder + "\u0305\u0305\u030e", "0"},
	} {
		t.Run(name, func(t *testing.T) {
			term := newPictureTerminal(8, 5, c.output)
			checkInvariants(t, term)
			equal(t, sketch(term), c.want)
		})
	}
}

func TestPicturesScrollAndReflow(t *testing.T) {
	pictures := map[string]string{"sixel": sixelOf(6, 2), "kitty": kittyOf("a=T", 6, 2), "iTerm2": itermOf("inline=1", 6, 2)}
	for name, picture := range pictures {
		t.Run(name, func(t *testing.T) {
			term := newPictureTerminal(8, 6, "abcdefg\r\n", picture, "\r\nhi", strings.Repeat("\r\n.", 10))
			for _, step := range []struct {
				cols int
				want string
			}{
				{8, "abcdefg|000000|111111|hi|.|."}, {4, "abcd|efg|0000|1111|hi|."},
				{2, "ab|cd|ef|g|00|11"}, {9, "abcdefg|000000|111111|hi|.|."},
			} {
				term.Resize(step.cols, 6)
				first, _ := term.Lines()
				term.ScrollTo(first)
				equal(t, sketch(term), step.want)
			}
			equal(t, allText(term), "abcdefg\n\n\nhi"+strings.Repeat("\n.", 10))
		})
	}
}

func TestAnErasedPictureStaysErasedInAWiderWindow(t *testing.T) {
	term := newPictureTerminal(8, 4, sixelOf(8, 2))
	term.Resize(4, 4)
	feed(term, "\x1b[1;3H\x1b[K")
	term.Resize(8, 4)
	equal(t, sketch(term), "00|11111111")
}

func TestAFloatingPictureStaysWholeOverWrappingText(t *testing.T) {
	term := newPictureTerminal(8, 5, kittyOf("a=T,C=1", 1, 2), " abcdef\r\n gh")
	term.Resize(4, 5)
	equal(t, sketch(term), "0abc|1ef| gh")
}

func TestAPictureGrowsWithTheCells(t *testing.T) {
	term := newPictureTerminal(8, 4, "a", sixelOf(3, 2))
	term.Frame()
	term.SetCellSize(15, 30)
	equal(t, term.Frame().Lines[1].Pictures[0].Target, image.Rect(15, -30, 60, 30))
}

func TestPlaceholdersReadAsBlanks(t *testing.T) {
	term := newPictureTerminal(8, 2, "a"+placeholderText+"\u0305\u030d"+placeholderText+"b")
	equal(t, allText(term), "a  b")
	equal(t, term.Find(nil, regexp.MustCompile("b"), 0, 1)[0].Start, Point{0, 3})
}

func TestThePromptStartsBelowASixel(t *testing.T) {
	term := newPictureTerminal(8, 4, sixelOf(3, 2), "\x1b]133;A\a\r$")
	equal(t, sketch(term), "000|111|$")
	equal(t, term.Frame().Marks[2], Prompt)
}

func TestPictureReplies(t *testing.T) {
	path := base64.StdEncoding.EncodeToString([]byte("picture.png"))
	const noFiles = ";ENOTSUP:only direct transmission is supported"
	const missing = ";ENOENT:no picture has that id or number"
	const unsupported = ";ENOTSUP:animations and relative placements are not supported"
	for output, want := range map[string]string{
		apc("i=31,s=1,v=1,a=q,t=d,f=24;AAAA") + "\x1b[c":               apc("i=31;OK") + "\x1b[?64;1;4;6;9;21;22;28;52c",
		kittyOf("a=q,i=3", 1, 1) + apc("a=p,i=3,p=4"):                  apc("i=3;OK") + apc("i=3,p=4"+missing),
		kittyOf("I=13", 1, 1) + apc("a=p,I=13"):                        apc("i=1,I=13;OK") + apc("i=1,I=13;OK"),
		kittyOf("a=T", 1, 1) + kittyOf("i=1,q=1", 1, 1):                "",
		apc("a=p,i=1,q=2"):                                             "",
		kittyOf("i=1,q=1", 1, 1) + apc("a=d,d=i,i=1") + apc("a=p,i=1"): apc("i=1;OK"),
		kittyOf("i=1,q=1", 1, 1) + apc("a=d,d=I,i=1") + apc("a=p,i=1"): apc("i=1" + missing),
		apc("i=1,f=100,t=f;" + path):                                   apc("i=1" + noFiles),
		apc("i=1,f=100,t=t;" + path):                                   apc("i=1" + noFiles),
		apc("i=1,f=100,t=s;" + path):                                   apc("i=1" + noFiles),
		apc("i=1,s=9000,v=9000,m=1;AAAA") + apc("m=0;AAAA"):            apc("i=1;EFBIG:the picture is too large"),
		apc("i=1,s=2,v=2;AAAA"):                                        apc("i=1;ENODATA:the picture has too little data"),
		apc("i=1,f=100;AAAA"):                                          apc("i=1;EINVAL:the picture cannot be decoded"),
		apc("i=1,I=2,s=1,v=1;AAAAAA=="):                                apc("i=1,I=2;EINVAL:the command has a bad key or value"),
		apc("i=1,a=f,m=1;AAAA") + apc("a=f,m=0;AAAA"):                  apc("i=1" + unsupported),
		"\x1b[?1;1S\x1b[?2;1S\x1b[?3;1S":                               "\x1b[?1;0;1024S\x1b[?2;0;80;100S",
	} {
		term := newPictureTerminal(8, 5, output)
		equal(t, string(term.TakeReplies()), want)
		feed(term, want) // an echo of a reply gets none
		equal(t, string(term.TakeReplies()), "")
	}
}

func TestPicturesCanBeTurnedOff(t *testing.T) {
	all := sixelOf(1, 1) + kittyOf("a=T,i=1", 1, 1) + itermOf("inline=1", 1, 1)
	term := newPictureTerminal(8, 5, all)
	term.TakeReplies()
	term.SetOptions(Options{})
	feed(term, "\x1b[H", all, "\x1b[cx")
	equal(t, sketch(term), "x")
	equal(t, term.pictures.bytes, 0)
	equal(t, string(term.TakeReplies()), "\x1b[?64;1;6;9;21;22;28;52c")
}

func TestTheOldestPicturesMakeRoom(t *testing.T) {
	term := newPictureTerminal(8, 5, kittyOf("a=T,i=1,c=1,r=1", 50, 20), kittyOf("i=2", 50, 20))
	for id := 3; id <= 4; id++ { // each takes a little more than a quarter of the budget
		feed(term, kittyOf(fmt.Sprintf("a=T,i=%d,c=1,r=1", id), 50, 20))
	}
	equal(t, sketch(term), "000") // the one that was not shown went first
	feed(term, kittyOf("a=T,i=5,c=1,r=1", 50, 20))
	equal(t, sketch(term), " 000")
	checkPictures(t, term)
}

func TestPicturesThatAreGoneFreeTheirMemory(t *testing.T) {
	term := newPictureTerminal(8, 5, sixelOf(2, 2), kittyOf("a=T", 2, 2), "\x1b[H\x1b[2J\x1b[3J")
	equal(t, term.pictures.bytes, 0)

	term.SetOptions(Options{PictureMemory: 1 << 30})
	for range 200 { // a video, of 200 MB in all
		feed(term, "\x1b[H", sixelOf(200, 5))
	}
	if term.pictures.bytes > 32<<20 {
		t.Errorf("replaced pictures hold %d MB", term.pictures.bytes>>20)
	}
}

func TestPiledUpPicturesCostLittleToDraw(t *testing.T) {
	term := newPictureTerminal(8, 5, strings.Repeat(kittyOf("a=T,C=1", 8, 1), 20))
	equal(t, len(term.Frame().Lines[0].Pictures), 1)
	feed(term, strings.Repeat(apc("a=T,C=1,s=1,v=1,c=8,r=1;AAAAAA"), 20)) // transparent ones
	equal(t, len(term.Frame().Lines[0].Pictures), maxLayers)
}

func TestAPictureMayExceedTheLimitOfOtherStrings(t *testing.T) {
	term := New(8, 5, Options{PictureMemory: 8 << 20})
	feed(term, "\x1bPq", strings.Repeat("$", 5<<20), "~\x1b\\\r\n")
	feed(term, "\x1bPq", strings.Repeat("$", 9<<20), "~\x1b\\x")
	equal(t, sketch(term), "0|x")
}

func TestAPictureIsDecodedBetweenTwoTurns(t *testing.T) {
	term, output := newPictureTerminal(8, 5), []byte(sixelOf(1, 1)+"\r\nx")
	output = output[term.WriteSome(output):]
	equal(t, string(output), "\r\nx")
	equal(t, term.WriteSome(output), 0)
	term.PendingDecode()()
	equal(t, sketch(term), "")
	term.WriteSome(output)
	equal(t, sketch(term), "0|x")
	equal(t, term.PendingDecode() == nil, true)
}
