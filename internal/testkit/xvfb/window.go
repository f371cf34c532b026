package xvfb

import (
	"fmt"
	"image"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// Mouse buttons, as X numbers them.
const (
	Left = iota + 1
	Middle
	Right
	WheelUp
	WheelDown
)

// Window is a running program and its window.
type Window struct {
	*Process
	ID string

	d *Display
}

// Run starts cmd on the display, waits for its window and gives that the
// keyboard. If the test fails, the program's output is logged.
func (d *Display) Run(cmd *exec.Cmd) *Window {
	d.t.Helper()
	cmd.Env = d.Env(cmd.Env)
	before := d.windows()
	w := &Window{Process: StartProcess(d.t, cmd), d: d}
	d.t.Cleanup(func() {
		if out := w.Output(); d.t.Failed() {
			d.t.Logf("the end of the output of %s:\n%s", cmd.Path, out[max(len(out)-4000, 0):])
		}
	})
	Wait(d.t, "a window from "+cmd.Path, func() bool {
		if w.Exited() {
			d.t.Fatalf("%s ended with status %d before it showed a window", cmd.Path, w.ExitCode())
		}
		for _, id := range d.windows() {
			if !slices.Contains(before, id) {
				w.ID = id
			}
		}
		return w.ID != ""
	})
	w.Focus()
	return w
}

// Await waits until the program shows count windows, and returns them. It must be the only program on the display.
func (w *Window) Await(count int) (all []*Window) {
	w.d.t.Helper()
	var ids []string
	Wait(w.d.t, fmt.Sprint(count, " windows"), func() bool {
		ids = w.d.windows()
		return len(ids) == count
	})
	for _, id := range ids {
		all = append(all, &Window{Process: w.Process, ID: id, d: w.d})
	}
	return all
}

func (d *Display) windows() []string {
	found, err := d.try("xdotool", "search", "--onlyvisible", "--class", ".")
	if err != nil { // which is how xdotool says "none"
		return nil
	}
	return strings.Fields(found)
}

// Focus gives the window the keyboard.
func (w *Window) Focus() {
	w.d.t.Helper()
	w.d.Xdotool("windowraise", w.ID, "windowfocus", "--sync", w.ID)
}

// Title returns the window's title.
func (w *Window) Title() string {
	w.d.t.Helper()
	return strings.TrimSuffix(w.d.Xdotool("getwindowname", w.ID), "\n")
}

// Bounds returns the window's place on the screen.
func (w *Window) Bounds() image.Rectangle {
	w.d.t.Helper()
	var id, x, y, width, height int
	out := w.d.Xdotool("getwindowgeometry", "--shell", w.ID)
	if _, err := fmt.Sscanf(out, "WINDOW=%d\nX=%d\nY=%d\nWIDTH=%d\nHEIGHT=%d", &id, &x, &y, &width, &height); err != nil {
		w.d.t.Fatalf("reading the window's geometry %q: %v", out, err)
	}
	return image.Rect(x, y, x+width, y+height)
}

// Resize sets the window's size in pixels.
func (w *Window) Resize(width, height int) {
	w.d.t.Helper()
	w.d.Xdotool("windowsize", w.ID, strconv.Itoa(width), strconv.Itoa(height))
}

// Move puts the pointer at a point of the window.
func (w *Window) Move(to image.Point) {
	w.d.t.Helper()
	w.d.Xdotool("mousemove", "--window", w.ID, strconv.Itoa(to.X), strconv.Itoa(to.Y))
}

// Click clicks a button at a point of the window, count times in quick succession.
func (w *Window) Click(at image.Point, button, count int) {
	w.d.t.Helper()
	w.Move(at)
	w.d.Xdotool("click", "--repeat", strconv.Itoa(count), "--delay", "20", strconv.Itoa(button))
}

// Drag moves the pointer between two points of the window with the left button held.
func (w *Window) Drag(from, to image.Point) {
	w.d.t.Helper()
	w.Move(from)
	w.d.Xdotool("mousedown", "1")
	w.Move(from.Add(to).Div(2))
	w.Move(to)
	w.d.Xdotool("mouseup", "1")
}
