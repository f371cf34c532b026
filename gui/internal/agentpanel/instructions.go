package agentpanel

import (
	"hearth/agentcore/event"
	"hearth/gui/internal/widget"
)

// instructionsPrompt asks whether to use an AGENTS.md. The file cannot be accepted until all of its text has been in view.
func instructionsPrompt(found event.InstructionsFound, reply func(event.FileChoice)) *prompt {
	title := "Follow these instructions?"
	if found.Changed {
		title = "These instructions have changed. Follow them?"
	}
	rows := append([]row{heading(title, found.Name)}, framed(widget.Lines(found.Text), func(l widget.Label) widget.Label { return l })...)
	q := &prompt{rows: fixed(rows), mustSee: len(rows)}
	answer := func(choice event.FileChoice) func() { return func() { reply(choice) } }
	q.choices = []*choice{
		{key: event.AllowOnce, label: "Use this file", short: "Use", grants: true, do: answer(event.UseFile),
			tip: "It goes with runs in its folder, until it changes"},
		{key: event.AllowRun, label: "Not now", tip: "The next conversation asks again", do: answer(event.FileLater)},
		{
			key:   event.Decline,
			label: "Do not use it",
			short: "No",
			tip:   "You are asked again only if it changes",
			do:    answer(event.RefuseFile),
		},
	}
	return q
}
