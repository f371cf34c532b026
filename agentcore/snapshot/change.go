package snapshot

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"hearth/agentcore/event"
	"hearth/agentcore/internal/edit"
	"hearth/internal/replace"
	"hearth/internal/text"
	"hearth/sessions/runner"
)

// Change holds the state of one path before and after a command.
type Change struct {
	Path          string
	Before, After Entry
}

// Compare returns the paths that differ. Undone from the last to the first, a new
// folder is emptied before it is removed, and a removed one is made before it is filled.
func Compare(before, after Snapshot) (changes []Change) {
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(before))) {
		if before[name] != after[name] {
			changes = append(changes, Change{name, before[name], after[name]})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if _, existed := before[name]; !existed {
			changes = append(changes, Change{Path: name, After: after[name]})
		}
	}
	return changes
}

// OnlyMode reports whether nothing but the mode differs.
func (c Change) OnlyMode() bool {
	c.Before.Mode = c.After.Mode
	return c.Before == c.After
}

// Preview is the change as the user sees it.
func (c Change) Preview() event.Edit {
	const longestDiff = 256 << 10
	from, to := c.Before, c.After
	shown := event.Edit{Path: text.Visible(c.Path), Creates: from.Type == Missing}
	note := func(format string, a ...any) {
		shown.Diff = append(shown.Diff, event.DiffLine{Kind: event.DiffNote, Text: text.Visible(fmt.Sprintf(format, a...))})
	}
	switch {
	case to.Type == Missing:
		note("the %s is removed", from.Type)
	case to.Type == Link && (from.Type != Link || from.Target != to.Target):
		note("a link to %s", to.Target)
	case to.Type != from.Type:
		note("a %s with mode %04o", to.Type, to.Mode)
	case to.Mode != from.Mode:
		note("mode %04o becomes %04o", from.Mode, to.Mode)
	}
	if to.Type == from.Type && (to.UID != from.UID || to.GID != from.GID) {
		note("owner %d:%d becomes %d:%d", from.UID, from.GID, to.UID, to.GID)
	}
	switch both := from.Content + to.Content; {
	case from.Content == to.Content:
	case len(both) > longestDiff || !utf8.ValidString(both) || strings.Contains(both, "\x00"):
		note("%d bytes become %d", len(from.Content), len(to.Content))
	default:
		shown.Diff = append(shown.Diff, edit.Change{Before: from.Content, After: to.Content}.Preview().Diff...)
	}
	return shown
}

// Apply changes the path from Before to After. The path must currently match Before.
func (c Change) Apply(ctx context.Context, machine runner.Runner) error {
	from, to, name := c.Before, c.After, runner.Quote(c.Path)
	replaced := from.Type != to.Type || from.Target != to.Target
	var steps []string
	if replaced {
		// A recreated entry is private until its owner and mode are set.
		remove := map[Type]string{File: "rm -f ", Link: "rm -f ", Folder: "rmdir "}
		create := map[Type]string{
			File:   "umask 077 && set -C && : > ",
			Folder: "mkdir -m 700 ",
			Link:   "ln -s -- " + runner.Quote(to.Target) + " ",
		}
		for _, step := range []string{remove[from.Type], create[to.Type]} {
			if step != "" {
				steps = append(steps, step+name)
			}
		}
		from = Entry{}
	} else if to.Type == File && from.Content != to.Content && from.Mode&0o200 == 0 {
		steps, from.Mode = append(steps, "chmod u+w "+name), from.Mode|0o200
	}
	if err := runSteps(ctx, machine, steps); err != nil || to.Type == Missing {
		return err
	}
	if to.Type == File && from.Content != to.Content {
		if err := machine.WriteFile(ctx, c.Path, []byte(to.Content), replace.Expect(from.Content, false)); err != nil {
			return err
		}
	}
	steps = nil
	chown := fmt.Sprintf("chown -h %d:%d %s", to.UID, to.GID, name)
	ownerDiffers := from.UID != to.UID || from.GID != to.GID
	if replaced { // a user who removed another's file cannot give it back to them
		steps = append(steps, "{ "+chown+" 2>/dev/null || true; }")
	} else if ownerDiffers {
		steps = append(steps, chown)
	}
	if to.Type != Link && (replaced || ownerDiffers || from.Mode != to.Mode) {
		steps = append(steps, fmt.Sprintf("chmod %05o %s", to.Mode, name))
	}
	return runSteps(ctx, machine, steps)
}

// Unlock lets the owner of a path read it again, and gives nobody else any access.
func Unlock(ctx context.Context, machine runner.Commander, path string) error {
	return runSteps(ctx, machine, []string{"chmod u+rX " + runner.Quote(path)})
}

func runSteps(ctx context.Context, machine runner.Commander, steps []string) error {
	if len(steps) == 0 {
		return nil
	}
	output, status, err := run(ctx, machine, "/", strings.Join(steps, " && "))
	if err == nil && status != 0 {
		err = errors.New(text.Line(text.Clip(string(output), 300)))
	}
	return err
}
