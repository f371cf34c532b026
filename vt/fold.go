package vt

import (
	"fmt"
	"slices"
)

// fold is the lines from to to-1, for which the view shows one row. The lines
// themselves stay as they are, so selecting, searching and reflowing see all of them.
type fold struct {
	from, to int
	command  *Command
}

// folds are in order and do not overlap. They turn line numbers into row numbers, which count a fold as one row.
type folds []fold

func (all folds) row(line int) int {
	row := line
	for _, f := range all {
		if line <= f.from {
			break
		}
		row -= min(line, f.to-1) - f.from
	}
	return row
}

// line is the first line of a row.
func (all folds) line(row int) int {
	line := row
	for _, f := range all {
		if line <= f.from {
			break
		}
		line += f.to - 1 - f.from
	}
	return line
}

// holding returns the fold that hides a line.
func (all folds) holding(line int) (fold, bool) {
	for _, f := range all {
		if line >= f.from && line < f.to {
			return f, true
		}
	}
	return fold{}, false
}

// folds returns those that apply now.
func (t *Terminal) folds() folds {
	if len(t.commands.folded) == 0 || t.OnAlternateScreen() {
		return nil
	}
	all, end := make(folds, 0, len(t.commands.folded)), 0
	for _, c := range t.commands.folded {
		f := t.foldOf(c)
		f.from = max(f.from, end)
		if f.from < f.to && f.to <= t.here().Line { // a program may have gone back to draw there
			all, end = append(all, f), f.to
		}
	}
	return all
}

// foldOf leaves out the rows that the output shares with a prompt.
func (t *Terminal) foldOf(c *Command) fold {
	f := fold{from: max(c.Output.Start.Line, t.history.first), to: c.Output.End.Line, command: c}
	if !c.Cleared {
		f.from = max(f.from, c.Prompt.Line+1)
	}
	next := t.shell.prompt
	if i, _ := t.commands.find(c.ID); i+1 < len(t.commands.all) {
		next = t.commands.all[i+1].Prompt
	}
	if c.Output.End.Col > 0 && next.Line > f.to {
		f.to++
	}
	return f
}

// CanFold reports whether a command has ended, and has rows of output.
func (t *Terminal) CanFold(c Command) bool {
	f := t.foldOf(&c)
	return !c.Running && f.from < f.to
}

// SetFolded hides or shows a command's output.
func (t *Terminal) SetFolded(id int, folded bool) {
	l := &t.commands
	i, found := l.find(id)
	if !found || l.all[i].Folded == folded || folded && !t.CanFold(*l.all[i]) {
		return
	}
	c := l.all[i]
	c.Folded = folded
	at, _ := slices.BinarySearchFunc(l.folded, id, func(c *Command, id int) int { return c.ID - id })
	if folded {
		l.folded = slices.Insert(l.folded, at, c)
	} else {
		l.folded = slices.Delete(l.folded, at, at+1)
	}
}

// ToggleFold is SetFolded for the user, whose view then shows the start of the command.
func (t *Terminal) ToggleFold(id int) {
	c, found := t.Command(id)
	if !found {
		return
	}
	t.SetFolded(id, !c.Folded)
	if c.Prompt.Line < t.ViewTop() {
		t.ScrollTo(c.Prompt.Line)
	} else if t.view.scrolled {
		t.ScrollTo(t.ViewTop()) // it may have reached the bottom
	}
}

// UnfoldAll shows the output of every command.
func (t *Terminal) UnfoldAll() {
	for _, c := range t.commands.folded {
		c.Folded = false
	}
	t.commands.folded = nil
}

// summary is the row that stands for a fold.
func (t *Terminal) summary(hidden fold, f *Frame) *Line {
	text := fmt.Sprintf("… %d lines folded", hidden.to-hidden.from)
	if hidden.to-hidden.from == 1 {
		text = "… 1 line folded"
	}
	line := &Line{Folded: hidden.command.ID}
	for _, r := range text {
		line.Glyphs = append(line.Glyphs, Glyph{Rune: r, Fg: f.Foreground.Mix(f.Background, 100), Bg: f.Background, Width: 1})
	}
	line.Glyphs = line.Glyphs[:min(len(line.Glyphs), t.cols)]
	return line
}
