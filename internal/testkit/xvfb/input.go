package xvfb

import (
	"os/exec"
	"strings"
)

// Selection names an X selection.
type Selection string

// The selections.
const (
	Clipboard Selection = "clipboard"
	Primary   Selection = "primary"
)

// Xdotool runs xdotool on the display and returns what it prints.
func (d *Display) Xdotool(args ...string) string {
	d.t.Helper()
	return d.run("xdotool", args...)
}

// Type types text into the focused window; a newline presses Return. Keep to
// what the layout has: for other characters xdotool remaps a key for an
// instant, which a busy program can miss.
func (d *Display) Type(text string) {
	d.t.Helper()
	d.Xdotool("type", "--delay", "4", "--", strings.ReplaceAll(text, "\n", "\r"))
}

// Key presses and releases chords in turn, such as "Return" and "ctrl+shift+t".
// A number of two or more digits is a keycode.
func (d *Display) Key(chords ...string) {
	d.t.Helper()
	d.Xdotool(append([]string{"key", "--delay", "4", "--"}, chords...)...)
}

// SetLayout sets the keyboard layout, such as "de" or "us,ru", with XKB options
// such as "compose:ralt".
func (d *Display) SetLayout(layout string, options ...string) {
	d.t.Helper()
	d.run("setxkbmap", "-layout", layout, "-option", "", "-option", strings.Join(options, ","))
}

// Selection returns a selection's text, or "" if nobody offers any.
func (d *Display) Selection(s Selection) string {
	text, err := d.try("xclip", "-out", "-selection", string(s))
	if err != nil {
		return ""
	}
	return text
}

// SetSelection offers text as a selection until another program takes it over.
func (d *Display) SetSelection(s Selection, text string) {
	d.t.Helper()
	cmd := exec.Command("xclip", "-quiet", "-in", "-selection", string(s))
	cmd.Env, cmd.Stdin = d.Env(nil), strings.NewReader(text)
	owner := StartProcess(d.t, cmd)
	Wait(d.t, "xclip to own the selection", func() bool {
		return owner.Output() != "" && d.Selection(s) == text
	})
}
