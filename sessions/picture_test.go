package sessions

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/internal/testkit/sshd"
	"hearth/vt"
)

// allowPictures gives the pane cells of 10 by 20 pixels, and the user a green.png of 8 by 3 cells, which it returns.
func (u *user) allowPictures() []byte {
	u.SetOptions(vt.Options{Scrollback: 100, PictureMemory: 16 << 20})
	u.Resize(90, 24, 10, 20)
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewPaletted(image.Rect(0, 0, 80, 60), color.Palette{color.RGBA{G: 255, A: 255}}))
	u.write("green.png", file.String())
	return file.Bytes()
}

// greenCells is the smallest rectangle of cells that holds all that the view shows of a green picture.
func (u *user) greenCells() (cells image.Rectangle) {
	frame, _ := u.Frame()
	for y, line := range frame.Lines {
		for _, span := range line.Pictures {
			middle := span.Picture.Size().Div(2)
			if c := span.Picture.Levels[0].RGBAAt(middle.X, middle.Y); c.G > 200 && c.R < 50 && c.B < 50 {
				cells = cells.Union(image.Rect(span.From, y, span.To, y+1))
			}
		}
	}
	return cells
}

func (u *user) showWithRealPrograms() {
	u.allowPictures()
	u.await("the new size", func() bool {
		u.run("stty size")
		return strings.Contains(u.screen(), "24 90")
	})
	for _, program := range []string{"img2sixel", "chafa -s 8x3 -f sixels", "chafa -s 8x3 -f kitty", "chafa -s 8x3 -f iterm"} {
		u.run(program + " green.png")
		if cells := u.greenCells(); cells != image.Rect(0, 0, 8, 3) {
			u.t.Errorf("%s covers %v; the screen is:\n%s", program, cells, u.screen())
		}
	}
}

func TestRealProgramsShowPictures(t *testing.T) {
	eachShell(t, "bash", (*user).showWithRealPrograms)
}

func TestRealProgramsShowPicturesFromAHost(t *testing.T) {
	eachRemoteShell(t, "bash", func(u *user, _ *sshd.Server) { u.showWithRealPrograms() })
}

func TestPlaceholdersPassThroughTmux(t *testing.T) {
	u := start(t, "bash")
	u.seePrompt()
	command := "\x1b_Ga=T,U=1,q=2,f=100,i=42,c=8,r=3;" + base64.StdEncoding.EncodeToString(u.allowPictures()) + "\x1b\\"
	output := "\x1bPtmux;" + strings.ReplaceAll(command, "\x1b", "\x1b\x1b") + "\x1b\\"
	for _, row := range "\u0305\u030d\u030e" {
		output += fmt.Sprintf("\x1b[38;5;42m%c%c%s\x1b[m\n", vt.Placeholder, row, strings.Repeat(string(vt.Placeholder), 7))
	}
	u.write("picture", output)
	u.descend(u.multiplexer("tmux") + " -u new bash")
	u.do("tmux set -g allow-passthrough on")
	// tmux drops what is passed through while a redraw is due, so the picture is sent until it has arrived.
	u.await("picture", func() bool {
		u.do("cat picture")
		return !u.greenCells().Empty()
	})
	u.do("clear; cat picture")
	u.await("one picture", func() bool { return u.greenCells() == image.Rect(0, 0, 8, 3) })
	u.keys("tmux splitw -hb cat\r")
	u.await("the picture in the right pane", func() bool { return u.greenCells().Min.X > 40 })
}

func TestOutputCannotReadOrDeleteAFile(t *testing.T) {
	u := start(t, "cat")
	u.allowPictures()
	// A kitty terminal deletes a temporary file with this in its name.
	path := filepath.Join(u.home, "tty-graphics-protocol.png")
	if err := os.Rename(filepath.Join(u.home, "green.png"), path); err != nil {
		t.Fatal(err)
	}
	name := base64.StdEncoding.EncodeToString([]byte(path))
	for _, medium := range "fts" {
		u.Print(fmt.Appendf(nil, "\x1b_Ga=T,f=100,t=%c;%s\x1b\\", medium, name))
	}
	u.Print([]byte("\x1b]1337;File=name=" + name + ":AAAA\a"))
	if file, _ := os.ReadFile(path); !bytes.HasPrefix(file, []byte("\x89PNG")) || !u.greenCells().Empty() {
		t.Errorf("the file holds %q, and the screen shows it in %v", file, u.greenCells())
	}
}
