package chat

import (
	"cmp"
	"fmt"
	"strings"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/internal/text"
)

// Bounds on what is kept of a run's steps, and on what a model gets of them and of a chat.
const (
	maxStepOutput = 4000
	maxStepTitle  = 500
	maxStepsText  = 24_000
)

// Brief sets up an agent task to answer the last question. It returns the session to send the task to, which knows the
// conversation and its secrets. The caller closes the session.
func (c *Chat) Brief(task *agent.Task) *agent.Session {
	all := c.Exchanges()
	task.Goal = all[len(all)-1].Question
	if language := c.Info().Language; language != "" {
		task.Goal += "\n\nAnswer in " + language + "."
	}
	task.Model, task.Stores = c.Info().Model, c.Info().Stores
	talk, _ := earlier(all)
	return c.chats.Core.Agent.SessionFrom(talk, c.Secrets())
}

// Working notes that the agent has begun to answer the last question, in a stored run.
func (c *Chat) Working(run string) {
	_ = c.setAnswer(Answer{State: Answering, Run: run}) // Conclude reports a store that fails
}

// Conclude records the end of the agent's run as the last answer.
func (c *Chat) Conclude(end event.Ended) Answer {
	var run history.StoredRun
	if end.Run != "" {
		run, _ = c.chats.Core.History.Load(end.Run) // without it, the answer only lacks its steps
	}
	a := answerOfRun(end, run)
	if target, err := c.Target(); err == nil && target.Profile.Name == a.Profile {
		a.Model, a.Usage = c.Info().Model, usageOfRun(run, target)
	}
	return c.finishAnswer(a)
}

// answerOfStored builds an answer from a stored run, including one that was cut off and has no end.
func answerOfStored(run history.StoredRun) Answer {
	if end := run.Transcript().Ended; end != nil {
		return answerOfRun(*end, run)
	}
	return Answer{State: Stopped, Profile: run.Profile, Run: run.ID, Steps: stepsOf(run)}
}

func answerOfRun(end event.Ended, run history.StoredRun) Answer {
	a := Answer{
		State: Complete, Text: end.Answer, Profile: cmp.Or(end.Profile, run.Profile), Masked: end.Masked,
		Seconds: end.Seconds - end.Waited, Run: end.Run, Steps: stepsOf(run),
	}
	switch {
	case end.Outcome == event.Failed, end.Outcome == event.Blocked && end.Answer == "":
		a.State, a.Error = Failed, end.Reason
	case end.Answer == "":
		a.State, a.Notes = Stopped, []string{end.Reason}
	}
	for _, timed := range run.Events {
		if sent, ok := timed.Event.(event.PromptContext); ok {
			a.Sources = sent.Sources
		}
	}
	if end.FellBackFrom != "" {
		a.Notes = append(a.Notes, fmt.Sprintf("this answer is from %s, in place of %s", end.Profile, end.FellBackFrom))
	}
	return a
}

func stepsOf(run history.StoredRun) (steps []Step) {
	for _, s := range run.Transcript().Steps {
		if said := userWords(s); said != "" {
			steps = append(steps, Step{Title: "The user said", Result: "during the run", OK: true, Output: said})
		} else if s.IsAction() {
			output := text.Clip(s.Detail, maxStepOutput)
			steps = append(steps, Step{Title: s.Heading(), Result: s.Result(), OK: s.State == event.Succeeded, Output: output})
		}
	}
	return steps
}

// userWords returns what the user wrote or chose in a step, which later questions may refer to.
func userWords(s *event.Step) string {
	switch s.Event.(type) {
	case event.UserSaid:
		return s.Text
	case event.Clarified:
		return s.Detail
	case event.Answered, event.Pick, event.Acceptance:
		if words := strings.TrimSpace(s.Detail + " " + s.Text); words != "" {
			return s.Title + ": " + words
		}
	}
	return ""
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
