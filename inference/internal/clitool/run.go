package clitool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"hearth/inference/internal/wire"
)

// Find returns the path of a tool. A window that the desktop started often
// lacks the folders that the tools' installers add to PATH.
func Find(program string) (string, error) {
	places := []string{program}
	if home, err := os.UserHomeDir(); err == nil && filepath.Base(program) == program {
		places = append(places, filepath.Join(home, ".local", "bin", program), filepath.Join(home, ".lmstudio", "bin", program))
	}
	for _, place := range places {
		if path, err := exec.LookPath(place); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("the program %s is not installed, or not on PATH; install it, or choose another profile", wire.Quote(program))
}

func (c call) run(ctx context.Context, dir string) error {
	program, err := Find(c.args[0])
	if err != nil {
		return err
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd := exec.CommandContext(running, program, c.args[1:]...)
	if cmd.Dir, err = os.MkdirTemp(dir, "empty"); err != nil {
		return err
	}
	name := filepath.Base(program)
	out, complaints := &output{call: c, name: name, stop: stop}, &tail{}
	cmd.Env = append(append(cmd.Environ(), "NO_COLOR=1"), c.env...)
	cmd.Stdin = strings.NewReader(c.stdin)
	cmd.Stdout = out
	cmd.Stderr = complaints
	cmd.WaitDelay = time.Second
	err = runWithChildren(cmd)
	out.pass(len(out.pending))
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case out.err != nil:
		return out.err
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return failure(name, err.Error()+": "+string(complaints.text))
	case c.end != nil:
		return c.end()
	}
	return nil
}

func failure(name, said string) error {
	if overflow := (&wire.APIError{Message: said}).Overflow(); overflow != nil {
		return overflow
	}
	return fmt.Errorf("%s failed (%s); run it in a terminal to check that it is signed in and up to date",
		name, strings.TrimSuffix(wire.Quote(said), ":"))
}

// output cuts what a tool prints into what its call takes.
type output struct {
	call
	name    string
	stop    func()
	pending []byte
	err     error
}

func (o *output) Write(p []byte) (int, error) {
	before := len(o.pending)
	o.pending = append(o.pending, p...)
	if o.raw {
		o.pass(wholeRunes(o.pending))
	} else if i := bytes.LastIndexByte(p, '\n'); i >= 0 {
		o.pass(before + i + 1)
	}
	if o.err == nil && len(o.pending) > wire.MaxReply {
		o.err = wire.TooLong(o.name)
	}
	if o.err != nil {
		o.stop()
	}
	return len(p), o.err
}

func (o *output) pass(n int) {
	for line := range bytes.Lines(o.pending[:n]) {
		if o.err == nil {
			o.err = o.take(line)
		}
	}
	o.pending = append(o.pending[:0], o.pending[n:]...)
}

// tail keeps the end of a tool's output, where the reason for a failure is.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-350):]
	return len(p), nil
}

// wholeRunes is the length of text without a character that a read cut in two.
func wholeRunes(text []byte) int {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) && !utf8.FullRune(text[i:]) {
			return i
		}
	}
	return len(text)
}
