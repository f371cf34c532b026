package agent

import (
	"context"

	"hearth/agentcore/conversation"
	"hearth/agentcore/event"
	"hearth/agentcore/tool"
	"hearth/agentcore/web"
	"hearth/inference"
	"hearth/inference/gateway"
)

// Question is the last turn of a chat.
type Question struct {
	// Conversation ends with the question, which Text repeats. Answer changes it.
	Conversation *conversation.Conversation
	Text         string
	System       string
	// Route is the request without its messages, and To is its target. Route.Secrets must be set.
	Route inference.Request
	To    gateway.Target
	// Web is the user's choice. The addresses in Typed are read without asking.
	Web   web.Choice
	Typed string
	// On receives the answer as it streams.
	On func(inference.Event)
}

// Answered is the result of a Question. After an error it holds what was received so far.
type Answered struct {
	// Reply is the last one, with the answer as its Text.
	Reply   inference.Reply
	Lookups []event.Lookup
	// Refusals say why something was not looked up.
	Refusals []string
	Loss     conversation.Loss
}

// chatState is the extra state of a run that answers in a chat.
type chatState struct {
	stream func(inference.Event)
	result Answered
}

// Answer answers a chat's question. Nothing is stored, and the model has no tool but the web.
func (a *Agent) Answer(ctx context.Context, q Question) (Answered, error) {
	chat := &chatState{stream: q.On}
	emit := func(e event.Event) {
		switch e := e.(type) {
		case event.Waiting:
			q.On(inference.Event{Kind: inference.EventStatus, Text: e.Text})
		case event.Researched:
			chat.result.Lookups = append(chat.result.Lookups, e.Lookups...)
			q.On(inference.Event{Kind: inference.EventStatus, Text: "waiting for the model"})
		}
	}
	task := Task{Goal: q.Text, Kind: event.AskOnly, Mode: ReadOnly, Web: q.Web, Emit: emit}
	r := a.SessionFrom(q.Conversation, q.Route.Secrets).newRun(task)
	r.chat = chat
	r.answering.system = q.System
	r.conversation.NoDigest = true
	r.useModel(q.Route, q.To)

	refuse := func(why string) string {
		if why != "" {
			chat.result.Refusals = append(chat.result.Refusals, why)
		}
		return why
	}
	r.tools.web = tool.Web{Emit: emit, Refusal: func() string { return refuse(q.Web.Refusal(a.Gateway, r.model.reply)) }}
	if q.Web.Allows(q.To.Profile, a.Gateway.Web()) {
		r.browse(q.Typed)
	} else if q.Web == web.On {
		refuse(web.ProfileRefusal(q.To.Profile))
	}

	end, err := r.loop(ctx)
	chat.result.Reply = r.model.reply
	if err == nil && end.Answer != "" && r.conversation.Messages()[len(r.conversation.Messages())-1].Reply.Raw != "" {
		chat.result.Reply.Text = end.Answer
	}
	return chat.result, err
}

// askInChat is like ask but never summarises, since a chat rebuilds its conversation for each question. It uses the whole
// context, and lets a fallback profile try the uncut conversation.
func (r *run) askInChat(ctx context.Context, q request) (reply inference.Reply, err error) {
	if r.model.target.Profile.Fallback != "" {
		reply, err = r.send(ctx, q)
		if !r.overflowed(q, err) {
			return reply, err
		}
	}
	for range 2 {
		before, masker := q.conversation.Size(), r.cutMasker()
		r.chat.result.Loss.Add(q.conversation.Fit(r.model.budget.Room(), masker))
		if masker != nil {
			r.model.route.Masked += masker.Count
		}
		if err != nil && q.conversation.Size() >= before {
			break // the question alone is too long
		}
		reply, err = r.send(ctx, q)
		if !r.overflowed(q, err) {
			break
		}
	}
	return reply, err
}
