//go:build linux

// Package sway runs real windows on a private Wayland compositor without a screen, for tests.
//
// It needs the programs sway, wtype, wl-copy, wl-paste and grim. Every process that it starts ends with the test.
package sway

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"hearth/internal/testkit/xvfb"
)

// nobody runs the compositor for root, since sway refuses to be root.
const nobody = 65534

// Output describes the compositor's one screen.
type Output struct {
	Size      image.Point // in pixels
	Hz, Scale int
}

// Compositor is a running sway, whose windows float at the size that they ask for.
type Compositor struct {
	t   testing.TB
	dir string // XDG_RUNTIME_DIR
}

// Start runs a compositor until the test ends.
func Start(t testing.TB, output Output) *Compositor {
	t.Helper()
	dir, err := os.MkdirTemp("", "sway") //nolint:usetesting // another user must reach it, and a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	config := fmt.Sprintf("output * mode --custom %dx%d@%dHz scale %d\n", output.Size.X, output.Size.Y, output.Hz, output.Scale) +
		"xwayland disable\nswaybg_command -\ndefault_floating_border none\nfor_window [app_id=\".*\"] floating enable\n"
	if err := os.WriteFile(filepath.Join(dir, "config"), []byte(config), 0o644); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("sway", "--unsupported-gpu", "--config", filepath.Join(dir, "config"))
	cmd.Dir = dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "XDG_RUNTIME_DIR=" + dir,
		"WLR_BACKENDS=headless", "WLR_RENDERER=pixman", "WLR_LIBINPUT_NO_DEVICES=1",
	}
	if os.Getuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		if err := os.Chown(dir, nobody, nobody); err != nil {
			t.Fatal(err)
		}
	}
	server := xvfb.StartProcess(t, cmd)
	c := &Compositor{t: t, dir: dir}
	xvfb.Wait(t, "sway", func() bool {
		if server.Exited() {
			t.Fatalf("sway ended: %s", server.Output())
		}
		_, err := c.try("grim", "-g", "0,0 1x1", "-")
		return err == nil
	})
	return c
}

// Run starts cmd as a client, and of no other display.
func (c *Compositor) Run(cmd *exec.Cmd) *xvfb.Process {
	c.t.Helper()
	cmd.Env = c.env(cmd.Environ())
	return xvfb.StartProcess(c.t, cmd)
}

func (c *Compositor) env(base []string) []string {
	env := slices.DeleteFunc(base, func(v string) bool { return strings.HasPrefix(v, "DISPLAY=") })
	return append(env, "XDG_RUNTIME_DIR="+c.dir, "WAYLAND_DISPLAY=wayland-1", "LANG=C.UTF-8")
}

func (c *Compositor) try(name string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), xvfb.Timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = c.env(os.Environ())
	return cmd.Output()
}

func (c *Compositor) must(name string, args ...string) []byte {
	c.t.Helper()
	output, err := c.try(name, args...)
	if err != nil {
		c.t.Fatalf("%s %q: %v", name, args, err)
	}
	return output
}

// Message sends a command to sway, such as "output * scale 2".
func (c *Compositor) Message(command string) {
	c.t.Helper()
	sockets, _ := filepath.Glob(filepath.Join(c.dir, "sway-ipc.*"))
	if len(sockets) == 0 {
		c.t.Fatal("sway has no socket for commands")
	}
	c.must("swaymsg", "--socket", sockets[0], command)
}

// PlugKeyboard gives the seat a keyboard that stays. Without one, a window loses the first keys of each Type.
func (c *Compositor) PlugKeyboard() {
	c.t.Helper()
	c.Run(exec.Command("wtype", "-s", "3600000", "-k", "Shift_L"))
}

// Type runs wtype: its arguments are texts, "-k KEY", and "-M MODIFIER" to hold one down.
func (c *Compositor) Type(args ...string) {
	c.t.Helper()
	c.must("wtype", args...)
}

// Clipboard returns the clipboard's text, or "".
func (c *Compositor) Clipboard() string {
	text, _ := c.try("wl-paste", "--no-newline")
	return string(text)
}

// SetClipboard offers text until another program takes the clipboard.
func (c *Compositor) SetClipboard(text string) {
	c.t.Helper()
	c.Run(exec.Command("wl-copy", "--foreground", "--", text))
	xvfb.Wait(c.t, "wl-copy to own the clipboard", func() bool { return c.Clipboard() == text })
}

// Screenshot returns the whole screen, in its own pixels.
func (c *Compositor) Screenshot() image.Image {
	c.t.Helper()
	shot, err := png.Decode(bytes.NewReader(c.must("grim", "-l", "0", "-")))
	if err != nil {
		c.t.Fatal(err)
	}
	return shot
}
