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
func (d File) Name() string {
	if d.Host == nil {
		return text.Line(d.Path)
	}
	return text.Line(d.Host.Name + ":" + d.Path)
}

// CRLF reports whether all lines of the file end in CRLF.
func (d File) CRLF() bool {
	n := strings.Count(d.raw, "\r\n")
	return n > 0 && n == strings.Count(d.raw, "\n")
}

func (d File) holding(raw string) File {
	d.raw, d.Text = raw, bom.Trim(raw)
	if d.CRLF() {
		d.Text = strings.ReplaceAll(d.Text, "\r\n", "\n")
	}
	return d
}

// Diff shows how one text becomes another, as the agent's edits are shown.
func Diff(before, after string) []event.DiffLine {
	return edit.Change{Before: before, After: after}.Preview().Diff
}

// Open reads a file, whose name may start in dir or with ~/. Prompts about sudo go to the ask.Asker of ctx.
func Open(ctx context.Context, machines *place.Machines, host *hosts.Target, dir, name string) (File, error) {
	d := File{Host: host, Path: name}
	where, err := machines.Reach(ctx, place.Address{Host: host})
	if err != nil {
		return d, err
	}
	defer where.Release()
	machine := where.Runner
	if d.Path, err = locate(ctx, machine, host == nil, dir, name); err != nil {
		return d, err
	}
	raw, missing, err := edit.Read(ctx, machine, d.Path)
	if errors.Is(err, fs.ErrPermission) {
		if machine, err = elevate(ctx, where, d, "Open"); err == nil {
			raw, missing, err = edit.Read(ctx, machine, d.Path)
		}
	}
	d.Missing = missing
	if err != nil {
		return d, fmt.Errorf("cannot open %s: %w", d.Name(), err)
	}
	return d.holding(raw), nil
}

// Save writes content over the file that was read as d, and returns the file as it is now. It keeps the mode, the owner,
// the line ends and a byte order mark.
func Save(ctx context.Context, machines *place.Machines, d File, content string) (File, error) {
	if d.CRLF() {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	if strings.HasPrefix(d.raw, bom.Mark) {
		content = bom.Mark + content
	}
	if len(content) > edit.MaxFileBytes || strings.Contains(content, "\x00") {
		return d, fmt.Errorf("the text is over %d MiB or holds a NUL, so it could not be opened again; take that out", edit.MaxFileBytes>>20)
	}
	if !utf8.ValidString(d.raw) && !utf8.ValidString(content) && edit.AddsNonASCII(d.raw, content) {
		return d, fmt.Errorf("cannot save %s: %w", d.Name(), edit.ErrTwoEncodings)
	}
	where, err := machines.Reach(ctx, place.Address{Host: d.Host})
	if err != nil {
		return d, err
	}
	defer where.Release()
	machine := where.Runner
	change := edit.Change{Path: d.Path, Creates: d.Missing, Before: d.raw, After: content}
	// A host without a shell cannot be asked, and a write that is not allowed fails by itself.
	if needed, _ := sudo.Needed(ctx, machine, d.Path); needed && !errors.Is(change.Verify(ctx, machine), edit.ErrChanged) {
		machine, err = elevate(ctx, where, d, "Save")
	}
	if err == nil {
		err = change.Apply(ctx, machine)
	}
	if errors.Is(err, edit.ErrChanged) {
		err = ErrChanged
	}
	if err != nil {
		return d, fmt.Errorf("cannot save %s: %w", d.Name(), err)
	}
	d.Missing = false
	return d.holding(content), nil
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
func elevate(ctx context.Context, where *place.Place, d File, verb string) (runner.Runner, error) {
	where.Probed.Sudo, _ = sudo.Probe(ctx, where.Runner) // an error leaves it unusable
	if !where.Probed.Sudo.Usable() {
		return where.Runner, nil
	}
	question := ask.Question{Kind: ask.Confirm, Title: verb + " " + d.Name() + " with sudo?", Text: "Your own rights are not enough for it.", Accept: verb}
	_, err := ask.From(ctx).Ask(ctx, question)
	if err == nil && where.NeedsPassword() {
		_, err = where.Authenticate(ctx, place.PasswordRequest{Need: d.Path})
	}
	if errors.Is(err, ask.ErrNobody) {
		err = errors.New("that needs sudo, and there is no terminal to ask on")
	}
	return where.Files(true), err
}
