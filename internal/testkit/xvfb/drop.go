package xvfb

import (
	_ "embed" // for the script
	"image"
	"strconv"
	"strings"
)

//go:embed drop.py
var dropScript string

// Drop drags addresses, such as file:///tmp/a, from another program to a point of the window.
// It returns once the window has taken them, and needs python3.
func (w *Window) Drop(at image.Point, addresses ...string) {
	w.d.t.Helper()
	at = at.Add(w.Bounds().Min)
	w.d.run("python3", "-c", dropScript, w.ID, strconv.Itoa(at.X), strconv.Itoa(at.Y), strings.Join(addresses, "\r\n")+"\r\n")
}
