// Package agent is the loop in which a model works on a goal with tools.
//
// A [Session] is one conversation. Each [Session.Send] is a run: it looks at the
// place, and then asks the model, has the tools that it calls prepare their
// actions, enforces their verdicts, and feeds the results back, until the model
// answers. A run reports everything as events, and puts its questions to an
// [Approver], so that the window and the command line share it.
//
// [Agent.Answer] is the same loop for a chat, which has no place and fewer tools.
//
// A session has one run at a time. Each event is stored before it is shown, and a command that the gate refuses runs
// in no [Mode].
//
// Start reading at run.go, loop.go and step.go. The extra guidance for small models is in guide.go, change.go,
// attempts.go and verify.go.
package agent

import (
	"context"

	"hearth/agentcore/allow"
	"hearth/agentcore/conversation"
	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/agentcore/place"
	"hearth/agentcore/tool"
	"hearth/agentcore/web"
	"hearth/inference/gateway"
	"hearth/inference/mask"
	"hearth/inference/mcp"
	"hearth/knowledge"
	"hearth/knowledge/gather"
	"hearth/store/policy"
)

// Agent holds the services that all sessions share. It is safe for concurrent use.
type Agent struct {
	Gateway   *gateway.Gateway
	Web       web.Gateway
	History   *history.History
	Allowed   *allow.Store
	Machines  *place.Machines
	Gatherer  *gather.Gatherer
	Knowledge *knowledge.Library
	MCP       *mcp.Registry
	Policy    func() policy.Policy
}

// NewSession starts a conversation.
func (a *Agent) NewSession() *Session {
	return a.SessionFrom(&conversation.Conversation{}, new(mask.Known))
}

// SessionFrom continues a conversation that the caller keeps. secrets are the secrets that it already knows.
func (a *Agent) SessionFrom(earlier *conversation.Conversation, secrets *mask.Known) *Session {
	earlier.TakeLog()
	return &Session{agent: a, conversation: earlier, secrets: secrets, jobs: &tool.Jobs{Secrets: secrets}}
}

// Resume continues the stored conversation that a run is part of. id is as for [history.History.Find].
func (a *Agent) Resume(id string) (*Session, error) {
	stored, err := a.History.Conversation(id)
	if err != nil {
		return nil, err
	}
	s := a.SessionFrom(conversation.Replay(stored.Entries), new(mask.Known))
	s.id, s.lastPlace = stored.ID, stored.Place
	if last, err := a.History.Find(id); err == nil {
		s.lastMachine = &last.Address
	}
	return s, nil
}

// Run runs one task in a new conversation.
func (a *Agent) Run(ctx context.Context, task Task) event.Ended {
	s := a.NewSession()
	defer s.Close()
	return s.Send(ctx, task)
}
