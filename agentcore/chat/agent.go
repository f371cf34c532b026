package chat

import (
	"fmt"
	"slices"
	"strings"

	"hearth/agentcore"
	"hearth/agentcore/internal/text"
)

// Bounds on what is kept of a run's steps, and on what a model gets of them and of a chat.
const (
	maxStepOutput = 4000
	maxStepTitle  = 500
	maxStepsText  = 24_000
)

// Brief has an agent's task answer the last question, knowing the conversation and its passwords.
func (c *Chat) Brief(task *agentcore.Task) {
	all := c.Exchanges()
	task.Goal, task.Selection, task.Secrets = all[len(all)-1].Question, c.background(), c.Secrets()
	if language := c.Info().Language; language != "" {
		task.Goal += "\n\nAnswer in " + language + "."
	}
}

// background is the conversation before the last question.
func (c *Chat) background() string {
	all := c.Exchanges()
	all[len(all)-1].Question = ""
	var b strings.Builder
	for _, m := range fit("", all, maxStepsText, c.masker()).messages[1:] {
		if m.Text() != "" {
			fmt.Fprintf(&b, "[%s]\n%s\n", m.Role, m.Text())
		}
	}
	return b.String()
}

// Working notes that the agent has begun to answer the last question, in a stored run.
func (c *Chat) Working(run string) {
	_ = c.setAnswer(Answer{State: Answering, Run: run}) // Conclude reports a store that fails
}

// Conclude makes the end of the agent's run the last answer.
func (c *Chat) Conclude(end agentcore.Ended) Answer {
	var run agentcore.StoredRun
	if end.Run != "" {
		run, _ = c.book.Core.History.Load(end.Run) // without it, the answer only lacks its steps
	}
	return c.settle(answerOfRun(end, run))
}

// answerOfStored also takes a run that was cut off, and so has no end.
func answerOfStored(run agentcore.StoredRun) Answer {
	for _, timed := range slices.Backward(run.Events) {
		if end, ok := timed.Event.(agentcore.Ended); ok {
			return answerOfRun(end, run)
		}
	}
	return Answer{State: Stopped, Profile: run.Profile, Run: run.ID, Steps: stepsOf(run)}
}

func answerOfRun(end agentcore.Ended, run agentcore.StoredRun) Answer {
	a := Answer{State: Complete, Text: end.Answer, Profile: end.Profile, Masked: end.Masked, Seconds: end.Seconds - end.Waited, Run: end.Run, Steps: stepsOf(run)}
	switch {
	case end.Outcome == agentcore.Failed, end.Outcome == agentcore.Blocked && end.Answer == "":
		a.State, a.Error = Failed, end.Reason
	case end.Answer == "":
		a.State, a.Notes = Stopped, []string{end.Reason}
	}
	for _, timed := range run.Events {
		if along, ok := timed.Event.(agentcore.SentAlong); ok {
			a.Sources = along.Sources
		}
	}
	if end.FellBackFrom != "" {
		a.Notes = append(a.Notes, fmt.Sprintf("this answer is from %s, in place of %s", end.Profile, end.FellBackFrom))
	}
	return a
}

func stepsOf(run agentcore.StoredRun) (steps []Step) {
	for _, timed := range run.Events {
		switch e := timed.Event.(type) {
		case agentcore.CommandStarted:
			steps = append(steps, Step{Title: "$ " + e.Line, Result: "did not end"})
		case agentcore.CommandEnded:
			last := &steps[len(steps)-1]
			last.Result, last.OK, last.Output = fmt.Sprint("exit ", e.Exit), e.Exit == 0, text.Clip(e.Output, maxStepOutput)
			if e.Error != "" {
				last.Result = e.Error
			}
		case agentcore.CommandSkipped:
			steps = append(steps, Step{Title: "$ " + e.Line, Result: "not run: " + e.Reason})
		case agentcore.Researched:
			steps = append(steps, Step{Title: "Web research", Result: e.Summary(), OK: e.Failures() == 0, Output: text.Clip(e.Listing(), maxStepOutput)})
		case agentcore.Edited:
			step := Step{Title: "Edit " + e.Path, Result: "written", OK: true, Output: text.Clip(changedLines(e.Diff), maxStepOutput)}
			if e.Error != "" {
				step.Result, step.OK = e.Error, false
			}
			steps = append(steps, step)
		}
	}
	return steps
}

func changedLines(diff []agentcore.DiffLine) string {
	var b strings.Builder
	for _, line := range diff {
		if sign, ok := map[agentcore.DiffKind]string{agentcore.DiffRemoved: "-", agentcore.DiffAdded: "+"}[line.Kind]; ok {
			b.WriteString(sign + line.Text + "\n")
		}
	}
	return b.String()
}

// stepsText is steps as a model gets them. Past the bound, the oldest lose their output first.
func stepsText(steps []Step) string {
	size := 0
	for _, s := range steps {
		size += min(len(s.Title), maxStepTitle) + len(s.Result) + len(s.Output)
	}
	var b strings.Builder
	for _, s := range steps {
		if size > maxStepsText && s.Output != "" {
			size, s.Output = size-len(s.Output), "[output left out]"
		}
		fmt.Fprintf(&b, "%s (%s)\n%s\n", text.Clip(s.Title, maxStepTitle), s.Result, strings.TrimRight(s.Output, "\n"))
	}
	return b.String()
}
