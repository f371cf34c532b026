//go:build patched

package gui

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"hearth/internal/testkit/sway"
	"hearth/internal/testkit/xvfb"
)

// waylandRecorder shows a magenta cell, and copies its input to the file "keys" and the pipe "show" to its output.
const waylandRecorder = `stty raw -echo; printf '\033[?25l\033[48;2;255;0;255m \033[m'
	mkfifo show; cat 0<>show &
	exec cat >keys`

func TestKeysClipboardAndScaleOnWayland(t *testing.T) {
	for _, renderer := range []string{"cpu", "gpu"} {
		t.Run(renderer, func(t *testing.T) {
			t.Parallel()
			d := newHome(t)
			d.env = append(d.env, "HEARTH_RENDERER="+renderer)
			screen := sway.Start(t, sway.Output{Size: image.Pt(1000, 600), Hz: 60, Scale: 1})
			screen.PlugKeyboard()
			screen.Run(d.command("--size", "40x8", "-e", "sh", "-c", waylandRecorder))
			boxOf := func(rgb uint32) image.Point { return boxAround(screen.Screenshot(), rgb).Size() }
			var cell image.Point
			xvfb.Wait(t, "the first cell", func() bool { cell = boxOf(magenta); return cell.X > 0 && d.exists("keys") })
			xvfb.Wait(t, "the keyboard", func() bool { screen.Type("."); return strings.Contains(d.read("keys"), ".") })

			typed := func() string { _, rest, _ := strings.Cut(d.read("keys"), "aB"); return rest }
			screen.Type("aBü", "-k", "Up", "-M", "ctrl", "c")
			d.await("the keys", "ü\x1b[A\x03", typed)
			screen.SetClipboard("größer")
			screen.Type("-M", "ctrl", "-M", "shift", "v")
			d.await("the paste", "ü\x1b[A\x03größer", typed)
			d.write("show", "\x1b]52;c;aMOkbGxv\a")
			d.await("the clipboard", "hällo", screen.Clipboard)

			// Each frame changes one row, so a buffer that is used again must catch up with the others.
			for row, rgb := range []uint32{0x00ff00, 0x0000ff, 0xffff00} {
				d.write("show", fmt.Sprintf("\x1b[%dH\x1b[48;2;%d;%d;%dm \x1b[m", row+2, rgb>>16, rgb>>8&0xff, rgb&0xff))
				xvfb.Wait(t, "the next cell", func() bool { return boxOf(rgb) == cell })
			}
			screen.Message("move left 20") // has the compositor read the whole buffer
			if shot := screen.Screenshot(); boxAround(shot, 0x00ff00).Size() != cell || boxAround(shot, 0x0000ff).Size() != cell {
				t.Error("a cell of an earlier frame is gone")
			}

			// If the compositor only stretched the window, a picture would get twice its pixels too.
			screen.Message("output * scale 2")
			screen.Message("move position 0 0")
			xvfb.Wait(t, "cells of twice the size", func() bool { return boxOf(magenta).Y >= 2*cell.Y-2 })
			d.await("a picture of 7 by 5 pixels", "(7,5)", func() string {
				d.write("show", "\x1b[2J\x1b[H\x1b]1337;File=inline=1;width=7px;height=5px;preserveAspectRatio=0:"+cyanPixel+"\a")
				return boxOf(0x00ffff).String()
			})
		})
	}
}

// cyanPixel is a GIF in base64.
const cyanPixel = "R0lGODlhAQABAIAAAAD//wAAACwAAAAAAQABAAACAkQBADs="

// waylandRace runs in each terminal. It tells its steps by files, and times the flood until the terminal answers a query.
const waylandRace = `stty raw -echo opost; printf '\033[?25l'; sleep 1
	began=$EPOCHREALTIME; cat text; printf '\033[6n'; read -rdR; echo "$began $EPOCHREALTIME" >times
	: >flood; timeout 4 sh -c 'while cat text; do :; done'
	mkfifo never; : >scroll; for ((n = 0; ; n++)); do echo "line $n of a build"; read -rt 0.001 <>never; done`

// BenchmarkWayland runs Hearth, foot and Alacritty with 200 by 50 cells under sway. It reports their throughput,
// and their frames a second under a flood and while about 900 lines a second scroll by.
func BenchmarkWayland(b *testing.B) {
	var text strings.Builder
	for n := 0; text.Len() < 32<<20; n++ {
		fmt.Fprintf(&text, "%d \x1b[3%dm%s\x1b[m\n", n, 1+n%6, strings.Repeat("the quick brown fox ", 1+n%7))
	}
	terminals := []struct {
		name    string
		command []string
	}{
		{"hearth", []string{program, "--size", "200x50", "-e"}},
		{"hearth-gpu", []string{"env", "HEARTH_RENDERER=gpu", program, "--size", "200x50", "-e"}},
		{"foot", []string{"foot", "--window-size-chars", "200x50", "--font", "monospace:pixelsize=13"}},
		{
			"alacritty", []string{
				"alacritty", "-o", "window.dimensions.columns=200", "-o", "window.dimensions.lines=50", "-o", "font.size=10", "-e",
			},
		},
	}
	for _, hz := range []int{60, 240} {
		for _, terminal := range terminals {
			b.Run(fmt.Sprintf("%dHz/%s", hz, terminal.name), func(b *testing.B) {
				for b.Loop() {
					raceOnWayland(b, hz, terminal.command, text.String())
				}
			})
		}
	}
}

func raceOnWayland(b *testing.B, hz int, command []string, text string) {
	dir := b.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "text"), []byte(text), 0o600); err != nil {
		b.Fatal(err)
	}
	screen := sway.Start(b, sway.Output{Size: image.Pt(1920, 1080), Hz: hz, Scale: 1})
	cmd := exec.Command(command[0], append(command[1:], "bash", "-c", waylandRace)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "WAYLAND_DEBUG=client", "HEARTH_HOME="+dir)
	terminal := screen.Run(cmd)
	defer terminal.Stop()
	for _, step := range []string{"flood", "scroll"} {
		xvfb.Wait(b, "the "+step, func() bool { _, err := os.Stat(filepath.Join(dir, step)); return err == nil })
		const span = 3 * time.Second
		before := strings.Count(terminal.Output(), ".attach(")
		time.Sleep(span)
		b.ReportMetric(float64(strings.Count(terminal.Output(), ".attach(")-before)/span.Seconds(), step+"-fps")
	}
	times, _ := os.ReadFile(filepath.Join(dir, "times"))
	first, second, _ := strings.Cut(strings.TrimSpace(string(times)), " ")
	began, _ := strconv.ParseFloat(first, 64)
	ended, _ := strconv.ParseFloat(second, 64)
	b.ReportMetric(float64(len(text))/1e6/(ended-began), "MB/s")
	b.ReportMetric(0, "ns/op")
}
