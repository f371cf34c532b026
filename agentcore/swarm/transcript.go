package swarm

import (
	"fmt"
	"strings"

	"hearth/agentcore/event"
	"hearth/internal/text"
)

// LineKind says what a Line is.
type LineKind int

// The kinds.
const (
	Note LineKind = iota
	Command
	Printed
	Problem
	Answer
)

// Line is a piece of a host's transcript, safe to display. It may hold line breaks.
type Line struct {
	Kind LineKind
	Text string
}

// Of a command's output, a transcript keeps this much; the History and the row have more.
const (
	maxPrinted = 16 << 10
	maxLines   = 400
)

// transcript records the work on one host: a run's steps, or a script's lines.
type transcript struct {
	run   event.Transcript
	extra []Line // after the steps
}

func (t *transcript) add(kind LineKind, format string, args ...any) {
	t.extra = append(t.extra, Line{kind, fmt.Sprintf(format, args...)})
}

// output adds to what a script has printed.
func (t *transcript) output(piece string, skipped int64) {
	if skipped > 0 {
		piece = "\n[…]\n" + piece
	}
	if n := len(t.extra); n == 0 || t.extra[n-1].Kind != Printed {
		t.add(Printed, "")
	}
	last := &t.extra[len(t.extra)-1]
	last.Text = text.Clip(last.Text+piece, maxPrinted)
}

func (t *transcript) lines() (lines []Line) {
	if t.run.Place.Host != "" {
		lines = append(lines, Line{Note, t.run.Place.Summary()})
	}
	for _, step := range t.run.Steps {
		lines = append(lines, linesOf(step)...)
	}
	lines = append(lines, t.extra...)
	return lines[max(0, len(lines)-maxLines):]
}

func linesOf(step *event.Step) []Line {
	switch step.Event.(type) {
	case event.Notice, event.Intent:
		return []Line{{Note, step.Text}}
	case event.Answered, event.JobStarted, event.JobEnded, event.Summarised:
		return []Line{{Note, strings.TrimSpace(step.Title + ". " + step.Text)}}
	}
	if !step.IsAction() {
		return nil
	}
	lines := []Line{{Command, step.Heading()}}
	if step.Detail != "" {
		lines = append(lines, Line{Printed, text.Clip(step.Detail, maxPrinted)})
	}
	switch {
	case step.State == event.Skipped:
		lines = append(lines, Line{Note, "Not run: " + step.Text})
	case step.State == event.Unsuccessful && step.Exit != nil:
		lines = append(lines, Line{Problem, fmt.Sprint("exit status ", *step.Exit)})
	case step.State == event.Unsuccessful:
		lines = append(lines, Line{Problem, step.Text})
	}
	return lines
}

// end closes the transcript with the row's result.
func (t *transcript) end(r Row) {
	if r.Run != "" && r.Output != "" {
		t.add(Answer, "%s", r.Output)
	}
	if r.Reason != "" {
		t.add(Problem, "%s", r.Reason)
	}
}
