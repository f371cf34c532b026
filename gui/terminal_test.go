//go:build patched

package gui

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"hearth/internal/testkit/xvfb"
)

const (
	magenta = 0xff00ff
)

// show clears the screen, prints text, and returns the middle of each cell.
// A magenta block in the second row tells where the grid is.
func (d *desk) show(text string) (cell func(col, row int) image.Point) {
	d.t.Helper()
	d.write("shown", "\x1b[H\x1b[2J\r\n\x1b[48;2;255;0;255m \x1b[m\r\n"+text+"\r\n")
	d.run("cat shown >/dev/tty")
	box := d.see(magenta)
	return func(col, row int) image.Point {
		return box.Min.Add(image.Pt(col*box.Dx()+box.Dx()/2-1, (row+1)*box.Dy()+box.Dy()/2))
	}
}

// record runs a program that copies its raw input to the file "keys".
func (d *desk) record(modes string) {
	d.t.Helper()
	d.launch("-e", "sh", "-c", `printf "$1"; stty raw -echo; exec cat >keys`, "sh", modes+`\033[48;2;255;0;255m \033[m`)
	d.see(magenta)
	xvfb.Wait(d.t, "the recorder", func() bool { return d.exists("keys") })
}

func TestProgramOwnsTheWindow(t *testing.T) {
	d := newDesk(t)
	d.launch("--size", "97x31", "-e", "sh", "-c", "read x; stty size >size; exit $x")
	d.Type("3\n")
	xvfb.Wait(t, "the end", d.window.Exited)
	if size := d.read("size"); size != "31 97\n" || d.window.ExitCode() != 1 {
		t.Errorf("size %q, status %d", size, d.window.ExitCode())
	}
}

func TestClearErrorsWithoutAWindow(t *testing.T) {
	d := newDesk(t)
	for want, env := range map[string][]string{
		"neither DISPLAY nor": d.env,
		"need no display":     append(d.env[:len(d.env):len(d.env)], "WAYLAND_DISPLAY="+d.home+"/none"),
		"cannot run absent":   d.Env(d.env),
	} {
		cmd := d.command()
		if want == "cannot run absent" {
			cmd = d.command("-e", "absent")
		}
		cmd.Env = env
		if output, _ := cmd.CombinedOutput(); !strings.Contains(string(output), want) || cmd.ProcessState.ExitCode() != 1 {
			t.Errorf("want %q, got status %d and %s", want, cmd.ProcessState.ExitCode(), output)
		}
	}
}

func TestABrokenGraphicsDriverEndsWithItsError(t *testing.T) {
	d := newDesk(t)
	cmd := d.command("-e", "sleep", "600") // closing this would ask first
	cmd.Env = append(d.Env(d.env), "HEARTH_RENDERER=gpu", "__EGL_VENDOR_LIBRARY_FILENAMES=/absent", "VK_ICD_FILENAMES=/absent")
	if output, _ := cmd.CombinedOutput(); !strings.Contains(string(output), "HEARTH_RENDERER=cpu") || cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("got status %d and %s", cmd.ProcessState.ExitCode(), output)
	}
}

func TestKeysReachTheProgram(t *testing.T) {
	d := newDesk(t)
	d.record("")
	d.Key("a", "shift+b", "Tab", "shift+Tab", "ctrl+c", "alt+x", "alt+1", "Escape", "Up",
		"ctrl+Right", "Insert", "F5", "KP_Enter", "ctrl+space", "ctrl+shift+c")
	want := "aB\t\x1b[Z\x03\x1bx\x1b1\x1b\x1b[A\x1b[1;5C\x1b[2~\x1b[15~\r\x00"
	d.awaitFile("keys", want)
	d.SetLayout("de")
	d.Key("dead_acute", "e", "at", "alt+odiaeresis")
	want += "é@\x1bö"
	d.awaitFile("keys", want)
	d.SetLayout("ru")
	d.Key("54", "37+54") // the C key, alone and with Ctrl
	d.awaitFile("keys", want+"с\x03")
}

func TestKittyKeysAndMouseReports(t *testing.T) {
	d := newDesk(t)
	d.record(`\033[>1u\033[?1002;1006h`)
	d.Key("shift+Return", "ctrl+i")
	at := d.see(magenta).Min.Add(image.Pt(2, 2))
	d.window.Click(at, xvfb.Right, 1)
	d.window.Click(at, xvfb.WheelUp, 1)
	d.awaitFile("keys", "\x1b[13;2u\x1b[105;5u\x1b[<2;1;1M\x1b[<2;1;1m\x1b[<64;1;1M")
}

func TestSelectCopyAndPaste(t *testing.T) {
	d := newDesk(t)
	d.open()
	cell := d.show("one /two/three four\r\nfive six")
	selected := func(want string) {
		t.Helper()
		d.await("PRIMARY", want, func() string { return d.Selection(xvfb.Primary) })
	}
	d.window.Drag(cell(1, 0), cell(3, 1))
	selected("ne /two/three four\nfiv")
	d.Xdotool("keydown", "alt")
	d.window.Drag(cell(0, 0), cell(2, 1))
	d.Xdotool("keyup", "alt")
	selected("on\nfi")
	d.window.Click(cell(1, 1), xvfb.Left, 3)
	selected("five six")
	d.window.Click(cell(6, 0), xvfb.Left, 2)
	selected("/two/three")
	d.Key("ctrl+shift+c")
	d.await("CLIPBOARD", "/two/three", func() string { return d.Selection(xvfb.Clipboard) })

	d.SetSelection(xvfb.Primary, "echo primary >pasted")
	d.window.Click(cell(0, 5), xvfb.Middle, 1)
	xvfb.Wait(t, "the paste", func() bool { d.Key("Return"); return d.read("pasted") == "primary\n" })
}

func TestRiskyPasteAsksFirst(t *testing.T) {
	const accent = 0xf0a35e // of the dialog's button, since the cursor is hidden
	d := newDesk(t)
	d.record(`\033[?25l`)
	d.SetSelection(xvfb.Clipboard, "a\r\nb")
	d.Key("ctrl+shift+v")
	d.see(accent)
	d.Key("Escape")
	d.seeNo(accent)
	large := strings.Repeat("0123456789", 200_000)
	d.SetSelection(xvfb.Clipboard, large+"\nb")
	d.Key("ctrl+shift+v")
	d.see(accent)
	d.Key("Return")
	d.awaitFile("keys", large+"\rb")
}

func TestProgramsWriteButDoNotReadTheClipboard(t *testing.T) {
	const request = `\033]52;c;aGk=\a\033]52;c;?\a\033[5n`
	d := newDesk(t)
	d.launch("-e", "sh", "-c", `stty raw -echo; while head -c1 >/dev/null; do printf "$1"; timeout --foreground 1 `+
		`cat >>keys; echo >>keys; done`, "sh", request)
	d.Type("x")
	d.awaitFile("keys", "\x1b[0n\n")
	d.await("CLIPBOARD", "hi", func() string { return d.Selection(xvfb.Clipboard) })

	d.write(".hearth/config.toml", "[terminal]\nclipboard = 'read-write'\n[colors]\nbackground = '#ff00ff'\n")
	d.see(magenta)
	d.Type("x")
	d.awaitFile("keys", "\x1b[0n\n\x1b[0n\x1b]52;c;aGk=\x1b\\\n")
}

func TestSearchFindsOldOutput(t *testing.T) {
	d := newDesk(t)
	d.open()
	d.run(`printf '\e[48;2;255;0;255mERR-1\e[m \e[48;2;255;0;255m \e[m\n' >/dev/tty; (seq 3000; echo err-22; seq 3000) >/dev/tty`)
	d.seeNo(magenta)
	copied := func(want string) {
		t.Helper()
		d.await("the match", want, func() string { d.Key("ctrl+shift+c"); return d.Selection(xvfb.Clipboard) })
	}
	d.Key("ctrl+shift+f")
	d.Type(`^err-\d+`)
	copied("err-22")
	d.Key("Return")
	d.see(magenta)
	d.Key("Escape")
	copied("ERR-1")
	d.run("true")
	d.seeNo(magenta)
}

func TestPromptsAndLastOutput(t *testing.T) {
	d := newDesk(t)
	d.open()
	d.Type(`printf '\e[48;2;255;0;255m \e[m\n'; seq 100; touch ended` + "\n")
	xvfb.Wait(t, "the command", func() bool { return d.exists("ended") })
	var want string
	for n := range 100 {
		want += fmt.Sprint("\n", n+1)
	}
	d.await("the output", want, func() string { d.Key("ctrl+shift+o"); return d.Selection(xvfb.Clipboard) })
	d.Key("ctrl+shift+Up")
	d.see(magenta)
	d.Key("ctrl+shift+Down")
	d.seeNo(magenta)
}

func TestLinksOpenOnCtrlClick(t *testing.T) {
	d := newDesk(t)
	d.write("bin/xdg-open", "#!/bin/sh\necho \"$1\" >>~/opened\n")
	d.open()
	cell := d.show("see https://example.org/a?b=$(c);d.\r\n\x1b]8;;javascript:x\alabel\x1b]8;;https://example.org/hidden\a other\x1b]8;;\a")
	d.Xdotool("keydown", "ctrl")
	d.window.Click(cell(1, 1), xvfb.Left, 1)
	d.window.Click(cell(9, 0), xvfb.Left, 1)
	d.awaitFile("opened", "https://example.org/a?b=$(c);d\n")
	d.window.Click(cell(8, 1), xvfb.Left, 1)
	d.Xdotool("keyup", "ctrl")
	d.seeNo(magenta) // the dialog that names the target dims the window
	d.Key("Return")
	d.awaitFile("opened", "https://example.org/a?b=$(c);d\nhttps://example.org/hidden\n")
}

func TestResizeAndZoomChangeTheGrid(t *testing.T) {
	d := newDesk(t)
	d.open("--size", "60x20")
	size := func() string { return d.run("stty size") }
	d.await("the size", "20 60", size)
	d.Key("ctrl+plus", "ctrl+plus")
	xvfb.Wait(t, "a smaller grid", func() bool { return size() < "20" })
	d.Key("ctrl+0")
	d.await("the size", "20 60", size)
	cell, bounds := d.show(""), d.window.Bounds()
	grown := bounds.Size().Add(cell(10, 5).Sub(cell(0, 0)))
	d.window.Resize(grown.X, grown.Y)
	d.await("the size", "25 70", size)
}

func TestColourEmojiAndFallbackFontsAreDrawn(t *testing.T) {
	d := newDesk(t)
	d.open()
	cell := d.show("\x1b[38;2;0;0;255m漢\x1b[m🍋")
	count := func(col int, matches func(r, g, b uint32) bool) (n int) {
		shot, half := d.window.Screenshot(), cell(1, 1).Sub(cell(0, 0)).Div(2)
		area := image.Rectangle{cell(col, 0).Sub(half), cell(col+1, 0).Add(half)}
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				if r, g, b, _ := shot.At(x, y).RGBA(); matches(r>>8, g>>8, b>>8) {
					n++
				}
			}
		}
		return n
	}
	xvfb.Wait(t, "the glyphs", func() bool {
		// The font's box for a missing character has fewer than 50 pixels.
		return count(0, func(r, _, b uint32) bool { return b > 90 && r < 40 }) > 60 &&
			count(2, func(r, g, b uint32) bool { return r > 200 && g > 160 && b < 120 }) > 40
	})
}
