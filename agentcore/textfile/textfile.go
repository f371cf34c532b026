// Package textfile opens and saves a file that the user edits by hand, on this computer or on a host.
package textfile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"hearth/agentcore/event"
	"hearth/agentcore/internal/edit"
	"hearth/agentcore/place"
	"hearth/internal/ask"
	"hearth/internal/bom"
	"hearth/internal/system"
	"hearth/internal/text"
	"hearth/sessions/hosts"
	"hearth/sessions/runner"
	"hearth/sessions/runner/sudo"
)

// ErrChanged says that a File was not saved, since something else has written its file.
var ErrChanged = errors.New("the file has changed since it was opened, so nothing was written")

// File is a text file that the user edits by hand. Neither a model nor the store is involved.
type File struct {
	Host *hosts.Target // nil for this computer
	Path string        // absolute
	// Text has no byte order mark. Where every line ends in CRLF, it has \n instead.
	Text string
	// Missing says that saving creates the file.
	Missing bool

	raw string
}

// Name is the path, after the host if there is one.
func (f File) Name() string {
	if f.Host == nil {
		return text.Line(f.Path)
	}
	return text.Line(f.Host.Name + ":" + f.Path)
}

// CRLF reports whether all lines of the file end in CRLF.
func (f File) CRLF() bool {
	n := strings.Count(f.raw, "\r\n")
	return n > 0 && n == strings.Count(f.raw, "\n")
}

func (f File) holding(raw string) File {
	f.raw, f.Text = raw, bom.Trim(raw)
	if f.CRLF() {
		f.Text = strings.ReplaceAll(f.Text, "\r\n", "\n")
	}
	return f
}

// Diff shows how one text becomes another, as the agent's edits are shown.
func Diff(before, after string) []event.DiffLine {
	return edit.Change{Before: before, After: after}.Preview().Diff
}

// Open reads a file, whose name may start in dir or with ~/. Prompts about sudo go to the ask.Asker of ctx.
func Open(ctx context.Context, machines *place.Machines, host *hosts.Target, dir, name string) (File, error) {
	f := File{Host: host, Path: name}
	where, err := machines.Reach(ctx, place.Address{Host: host})
	if err != nil {
		return f, err
	}
	defer where.Release()
	machine := where.Runner
	if f.Path, err = locate(ctx, machine, host == nil, dir, name); err != nil {
		return f, err
	}
	raw, missing, err := edit.Read(ctx, machine, f.Path)
	if errors.Is(err, fs.ErrPermission) {
		if machine, err = elevate(ctx, where, f, "Open"); err == nil {
			raw, missing, err = edit.Read(ctx, machine, f.Path)
		}
	}
	f.Missing = missing
	if err != nil {
		return f, fmt.Errorf("cannot open %s: %w", f.Name(), err)
	}
	return f.holding(raw), nil
}

// Save writes content over the file that was read as d, and returns the file as it is now. It keeps the mode, the owner,
// the line ends and a byte order mark.
func Save(ctx context.Context, machines *place.Machines, f File, content string) (File, error) {
	if f.CRLF() {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	if strings.HasPrefix(f.raw, bom.Mark) {
		content = bom.Mark + content
	}
	if len(content) > edit.MaxFileBytes || strings.Contains(content, "\x00") {
		return f, fmt.Errorf("the text is over %d MiB or holds a NUL, so it could not be opened again; take that out",
			edit.MaxFileBytes>>20)
	}
	if !utf8.ValidString(f.raw) && !utf8.ValidString(content) && edit.AddsNonASCII(f.raw, content) {
		return f, fmt.Errorf("cannot save %s: %w", f.Name(), edit.ErrTwoEncodings)
	}
	where, err := machines.Reach(ctx, place.Address{Host: f.Host})
	if err != nil {
		return f, err
	}
	defer where.Release()
	machine := where.Runner
	change := edit.Change{Path: f.Path, Creates: f.Missing, Before: f.raw, After: content}
	// A host without a shell cannot be asked, and a write that is not allowed fails by itself.
	if needed, _ := sudo.Needed(ctx, machine, f.Path); needed && !errors.Is(change.Verify(ctx, machine), edit.ErrChanged) {
		machine, err = elevate(ctx, where, f, "Save")
	}
	if err == nil {
		err = change.Apply(ctx, machine)
	}
	if errors.Is(err, edit.ErrChanged) {
		err = ErrChanged
	}
	if err != nil {
		return f, fmt.Errorf("cannot save %s: %w", f.Name(), err)
	}
	f.Missing = false
	return f.holding(content), nil
}

func locate(ctx context.Context, machine runner.Runner, local bool, dir, name string) (_ string, err error) {
	if strings.HasPrefix(name, "~/") {
		dir, name = "", name[2:]
	}
	switch {
	case name == "":
		return "", errors.New("name a file")
	case system.IsAbs(name):
		return name, nil
	case local && dir == "":
		dir, err = os.UserHomeDir()
	default:
		dir, err = place.Absolute(ctx, machine, dir)
	}
	return strings.TrimSuffix(dir, "/") + "/" + strings.TrimPrefix(name, "./"), err
}

// elevate returns the machine as root if the user agrees, and as it is where sudo is of no use.
func elevate(ctx context.Context, where *place.Place, f File, verb string) (runner.Runner, error) {
	where.Probed.Sudo, _ = sudo.Probe(ctx, where.Runner) // an error leaves it unusable
	if !where.Probed.Sudo.Usable() {
		return where.Runner, nil
	}
	question := ask.Question{
		Kind:   ask.Confirm,
		Title:  verb + " " + f.Name() + " with sudo?",
		Text:   "Your own rights are not enough for it.",
		Accept: verb,
	}
	_, err := ask.From(ctx).Ask(ctx, question)
	if err == nil && where.NeedsPassword() {
		_, err = where.Authenticate(ctx, place.PasswordRequest{Need: f.Path})
	}
	if errors.Is(err, ask.ErrNobody) {
		err = errors.New("that needs sudo, and there is no terminal to ask on")
	}
	return where.Files(true), err
}
