package window

import (
	"context"
	"strings"

	"hearth/agentcore/agent"
	"hearth/agentcore/chat"
	"hearth/agentcore/event"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/chatview"
	"hearth/gui/internal/page"
	"hearth/inference"
)

// opening is the run that a chat was opened for. It answers the first question, also on a retry.
type opening struct {
	task   agent.Task
	locate agentpanel.Locate
}

// briefed is the task with what only the chat knows.
func (o *opening) briefed(by agent.Task) agent.Task {
	task := o.task
	task.Goal, task.Profile, task.Web = by.Goal, by.Profile, by.Web
	task.Selection = "" // the chat has it as an attachment
	task.Emit = func(e event.Event) {
		if by.Emit(e); o.task.Emit != nil {
			o.task.Emit(e)
		}
	}
	return task
}

// runInChat shows a run in a new chat. That gets the agent's profile, so that it names the one which answers.
func (p *pane) runInChat(o *opening) {
	w, c, host := p.w, p.w.newChat(p), p.session.Target()
	first := chat.Exchange{Question: strings.TrimSpace(o.task.Goal), Agent: true}
	if text := o.task.Selection; strings.TrimSpace(text) != "" {
		first.Attachments = []chat.Attachment{{Name: chat.Lines(text, "selected"), Text: text}}
	}
	page.Go(w.pageEnv(), func(context.Context) (string, error) {
		connection, err := w.hostProfile(host)
		if err != nil {
			return "", err
		}
		chosen, err := w.core.Profiles.Choose(o.task.Profile, connection, inference.ForAgent)
		return chosen.Name, err
	}, func(profile string, err error) {
		if p.ended {
			return
		}
		if err != nil { // the run reports it, or offers a model
			profile = o.task.Profile
		}
		c.Choose(profile, c.Info().Language)
		screen := chatview.New(w.pageEnv(), c)
		if o.task.Kind != event.AskOnly {
			screen.ToggleMode()
		}
		w.showChat(screen, p).opening = o
		screen.Ask(first)
	})
}
