// Package xvfb drives real windows on a private X server, for tests.
//
// It needs the programs Xvfb, xdotool, xclip and setxkbmap. A missing one fails
// the test. Every process that it starts ends with the test.
package xvfb

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// Timeout bounds every wait. It is long because it only matters when a test fails.
const Timeout = 30 * time.Second

// Display is an X server with one 1600x1000 screen and no window manager. Use
// it from the test's own goroutine.
type Display struct {
	Name string // the value of DISPLAY

	t   testing.TB
	dir string // holds the frame buffer
}

// Start runs an X server until the test ends.
func Start(t testing.TB) *Display {
	t.Helper()
	for _, tool := range []string{"Xvfb", "xdotool", "xclip", "setxkbmap"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Fatalf("%s is missing; run the tests with `make test`, which installs it", tool)
		}
	}
	d := &Display{t: t, dir: t.TempDir()}
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	// Without -noreset the server forgets its keyboard layout whenever its last client leaves.
	cmd := exec.Command("Xvfb", "-displayfd", "3", "-screen", "0", "1600x1000x24",
		"-fbdir", d.dir, "-nolisten", "tcp", "-noreset", "-nocursor")
	cmd.ExtraFiles = []*os.File{w}
	server := StartProcess(t, cmd)
	w.Close()
	if err := r.SetReadDeadline(time.Now().Add(Timeout)); err != nil {
		t.Fatal(err)
	}
	number, err := bufio.NewReader(r).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb did not start: %v\n%s", err, server.Output())
	}
	d.Name = ":" + strings.TrimSpace(number)
	return d
}

// Env returns base, or the test's environment if base is nil, changed so that
// a program uses this display and nothing else of the user's desktop.
func (d *Display) Env(base []string) []string {
	if base == nil {
		base = os.Environ()
	}
	env := slices.DeleteFunc(slices.Clone(base), func(v string) bool {
		return strings.HasPrefix(v, "WAYLAND_") || v == "XMODIFIERS="+os.Getenv("XMODIFIERS")
	})
	// Gio without its patches tries the default compositor unless told another name.
	return append(env, "DISPLAY="+d.Name, "WAYLAND_DISPLAY="+d.dir+"/none")
}

// Wait polls until done reports true, and fails the test after Timeout.
func Wait(t testing.TB, what string, done func() bool) {
	t.Helper()
	WaitUpTo(t, Timeout, what, done)
}

// WaitUpTo is Wait with another limit. The longer that is, the less often it polls.
func WaitUpTo(t testing.TB, limit time.Duration, what string, done func() bool) {
	t.Helper()
	deadline := time.Now().Add(limit)
	for !done() {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s after %v", what, limit)
		}
		time.Sleep(limit / 3000)
	}
}

func (d *Display) try(name string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = append(d.Env(nil), "LC_ALL=C.UTF-8")
	var complaint strings.Builder
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return complaint.String(), err
	}
	return string(out), nil
}

func (d *Display) run(name string, args ...string) string {
	d.t.Helper()
	out, err := d.try(name, args...)
	if err != nil {
		d.t.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
	return out
}
