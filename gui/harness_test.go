//go:build patched

package gui

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hearth/internal/testkit/xvfb"
)

// program is the real binary, built once for all tests.
var program string

// builtProgram names the variable in which a test that runs again as root gets program.
const builtProgram = "HEARTH_TEST_PROGRAM"

func TestMain(m *testing.M) {
	program = os.Getenv(builtProgram)
	if program != "" {
		os.Exit(m.Run())
	}
	dir, err := os.MkdirTemp("", "hearth-gui")
	if err == nil {
		program = filepath.Join(dir, "hearth")
		build := exec.Command("go", "build", "-tags", "patched", "-o", program, "hearth/cmd/hearth")
		build.Stderr = os.Stderr
		err = build.Run()
	}
	status := 1
	if err == nil {
		status = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, "building hearth:", err)
	}
	os.RemoveAll(dir)
	os.Exit(status)
}

// desk is a user's computer: a display, and a home folder in which Hearth starts.
type desk struct {
	*xvfb.Display
	t      *testing.T
	home   string
	env    []string
	window *xvfb.Window
	marks  int
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	t.Parallel()
	display := xvfb.Start(t)
	d := newHome(t)
	d.Display = display
	return d
}

// newHome is a desk without a display.
func newHome(t *testing.T) *desk {
	t.Helper()
	d := &desk{t: t, home: t.TempDir()}
	cache, _ := os.UserCacheDir() // shared, so that the fonts are indexed once
	d.env = []string{
		"PATH=" + filepath.Join(d.home, "bin") + ":" + os.Getenv("PATH"), "HOME=" + d.home, "XDG_CACHE_HOME=" + cache,
		"HEARTH_HOME=" + filepath.Join(d.home, ".hearth"), "SHELL=/bin/bash", "LANG=C.UTF-8",
		"DBUS_SYSTEM_BUS_ADDRESS=unix:path=" + filepath.Join(d.home, "no-bus"),
	}
	d.write(".bashrc", `PS1='\[\e]2;\W\a\]$ '`+"\n")
	return d
}

func (d *desk) command(args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = d.home, d.env
	return cmd
}

// hearth runs a command that must succeed.
func (d *desk) hearth(args ...string) {
	d.t.Helper()
	output, err := d.command(args...).CombinedOutput()
	if err != nil {
		d.t.Fatalf("hearth %v: %v\n%s", args, err, output)
	}
}

// launch opens the window.
func (d *desk) launch(args ...string) {
	d.t.Helper()
	d.window = d.Run(d.command(args...))
	d.t.Cleanup(d.keepEvidence)
}

// open opens the window, and waits until its shell takes commands.
func (d *desk) open(args ...string) {
	d.t.Helper()
	d.launch(args...)
	d.run("true")
}

// run types a command at the shell, waits for its end, and returns its output.
func (d *desk) run(command string) string {
	d.t.Helper()
	d.marks++
	name := fmt.Sprint(".out", d.marks)
	d.Type(fmt.Sprintf("{ %s; } >~/.o; mv ~/.o ~/%s\n", command, name))
	xvfb.Wait(d.t, "the end of "+command, func() bool { return d.exists(name) })
	return strings.TrimSpace(d.read(name))
}

func (d *desk) write(name, text string) {
	d.t.Helper()
	path := filepath.Join(d.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		d.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		d.t.Fatal(err)
	}
}

// read returns a file of the home folder, or "".
func (d *desk) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(d.home, name))
	return string(data)
}

func (d *desk) exists(name string) bool {
	_, err := os.Stat(filepath.Join(d.home, name))
	return err == nil
}

// await waits until get returns want.
func (d *desk) await(what, want string, get func() string) {
	d.t.Helper()
	got := want
	defer func() {
		if got != want {
			d.t.Logf("%s is %.200q", what, got)
		}
	}()
	xvfb.Wait(d.t, fmt.Sprintf("%s to be %.200q", what, want), func() bool { got = get(); return got == want })
}

func (d *desk) awaitFile(name, want string) {
	d.t.Helper()
	d.await(name, want, func() string { return d.read(name) })
}

// find is the box around the window's pixels of exactly one colour, as 0xRRGGBB.
func (d *desk) find(rgb uint32) image.Rectangle { return boxAround(d.window.Screenshot(), rgb) }

func boxAround(shot image.Image, rgb uint32) (box image.Rectangle) {
	want := color.RGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 0xff}
	for y := range shot.Bounds().Dy() {
		for x := range shot.Bounds().Dx() {
			if color.RGBAModel.Convert(shot.At(x, y)) == want {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

// see waits for a colour to show, and returns the box around it.
func (d *desk) see(rgb uint32) (box image.Rectangle) {
	d.t.Helper()
	xvfb.Wait(d.t, fmt.Sprintf("the colour #%06x", rgb), func() bool { box = d.find(rgb); return !box.Empty() })
	return box
}

// seeNo waits for a colour to go.
func (d *desk) seeNo(rgb uint32) {
	d.t.Helper()
	xvfb.Wait(d.t, fmt.Sprintf("the colour #%06x to go", rgb), func() bool { return d.find(rgb).Empty() })
}

// seeSelectedRow waits until a picker in the dark theme has rows, of which one is selected.
func (d *desk) seeSelectedRow() {
	d.t.Helper()
	fill := color.RGBA{0x2f, 0x34, 0x41, 0xff}
	xvfb.Wait(d.t, "a selected row", func() bool {
		shot := d.window.Screenshot()
		x, height := shot.Bounds().Dx()*3/5, 0
		for y := range shot.Bounds().Dy() {
			if color.RGBAModel.Convert(shot.At(x, y)) == fill {
				height++
			}
		}
		return height >= 16 // borders have the same colour, but are thin
	})
}

// keepEvidence saves the window of a failed test.
func (d *desk) keepEvidence() {
	if d.t.Failed() {
		d.keepShot("")
	}
}

// keepShot saves the window, if HEARTH_TEST_SHOTS names a folder.
func (d *desk) keepShot(suffix string) {
	dir := os.Getenv("HEARTH_TEST_SHOTS")
	if dir == "" || d.window.Exited() {
		return
	}
	var shot bytes.Buffer
	err := png.Encode(&shot, d.window.Screenshot())
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, filepath.Base(d.t.Name())+suffix+".png"), shot.Bytes(), 0o600)
	}
	if err != nil {
		d.t.Log(err)
	}
}
