package agent

import (
	"context"
	"errors"
	"time"

	"hearth/agentcore/conversation"
	"hearth/agentcore/event"
	"hearth/agentcore/protocol"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/mask"
	"hearth/inference/profile"
	"hearth/internal/text"
)

// model is where a run's requests go, and what they have cost.
type model struct {
	route  inference.Request // without messages
	target gateway.Target
	budget *conversation.Budget
	native bool // it calls tools through its server
	remote bool // some request goes, or went, to a profile that is not local

	tokens, distinct int
	reply            inference.Reply // the latest, which last describes
	last             event.Replied
	repair           string // what the next reply is to fix
}

// guided reports whether the model is assumed to be small, and so needs guidance.
func (m *model) guided() bool { return !m.native && !m.remote }

// writesBlocks reports whether the model asks for tools in code blocks, as a small one does unless the user has chosen JSON.
func (m *model) writesBlocks() bool {
	return m.guided() && m.target.Profile.Protocol != profile.ProtocolJSON
}

// request is one question to the model.
type request struct {
	conversation *conversation.Conversation
	system       string
	protocol     protocol.Protocol
	offer        protocol.Offer
	// schema, if set, is for a reply that is not a protocol.Move.
	schema []byte
	// temperature, if set, takes the place of the usual one.
	temperature float64
	// stream, if set, gets the reply as it comes.
	stream func(inference.Event)
}

func (r *run) chooseModel(hostProfile string) error {
	if r.task.Kind == event.Writing {
		r.model = model{target: gateway.Target{Profile: profile.Profile{Provider: profile.Local}}, budget: conversation.NewBudget(0)}
		return nil
	}
	route := inference.Request{
		Profile: r.task.Profile, Connection: hostProfile, For: inference.ForAgent, Why: "agent", Temperature: new(0.2), SkipThinking: true,
	}
	route.Model = r.task.Model
	if r.task.Kind != event.Act {
		route.Why += "-" + string(r.task.Kind)
	}
	target, err := r.agent.Gateway.Choose(route)
	if r.task.PreferLocal && target.Profile.Masked() && err == nil {
		usual := route
		usual.Profile, usual.Model = "", ""
		if local, err := r.agent.Gateway.Choose(usual); err == nil && !local.Profile.Masked() {
			route, target = usual, local
		}
	}
	if route.Profile == "" {
		route.Connection = target.Profile.Name // a new default or role must not take over in mid-run
	}
	r.useModel(route, target)
	return err
}

func (r *run) useModel(route inference.Request, target gateway.Target) {
	s := r.session
	if s.budget == nil || s.budgetFor != target.Profile.Name {
		s.budget, s.budgetFor = conversation.NewBudget(target.ContextSize), target.Profile.Name
	}
	route.Secrets = s.secrets
	r.model = model{route: route, target: target, budget: s.budget, native: target.CallsTools, remote: target.Profile.Masked()}
	if target.Profile.FallbackUnasked {
		r.mayUse(target.Profile.Fallback)
	}
}

// mayUse notes that a fallback gets the run's text, or could without a question.
func (r *run) mayUse(fallback string) {
	if fallback != "" {
		target, err := r.agent.Gateway.Resolve(fallback)
		r.model.remote = r.model.remote || err != nil || target.Profile.Masked()
	}
}

// disableNativeTools switches from native tool calls to text if err says that the model does not support tools, and reports whether it did.
func (r *run) disableNativeTools(err error) bool {
	if !errors.Is(err, inference.ErrNoTools) || !r.model.native {
		return false
	}
	now, _ := r.agent.Gateway.Choose(r.model.route) // if that fails, so does the next request
	if now.CallsTools && now.Profile.Fallback == "" {
		return false // the user has chosen this protocol
	}
	r.model.native = false
	return true
}

// ask fits a conversation to the context and sends it. After an overflow it fits it again and retries once.
func (r *run) ask(ctx context.Context, q request) (inference.Reply, error) {
	if err := r.checkpoint(ctx); err != nil {
		return inference.Reply{}, err
	}
	r.model.budget.Fixed = len(q.system)
	if r.model.native {
		for _, spec := range q.offer.Tools {
			r.model.budget.Fixed += len(spec.Name) + len(spec.Description) + len(spec.Parameters)
		}
	}
	if r.chat != nil {
		return r.askInChat(ctx, q)
	}
	r.makeRoom(ctx, q)
	reply, err := r.send(ctx, q)
	if r.overflowed(q, err) {
		r.Emit(event.Notice{Text: "The model's context is full. Shortening earlier output."})
		r.makeRoom(ctx, q)
		reply, err = r.send(ctx, q)
	}
	return reply, err
}

// overflowed corrects the budget if err is an overflow, and reports whether it is.
func (r *run) overflowed(q request, err error) bool {
	overflow, ok := errors.AsType[*inference.OverflowError](err)
	if ok {
		r.model.budget.Overflowed(q.conversation.Size(), overflow.ContextSize, overflow.PromptTokens)
	}
	return ok
}

// cutMasker returns the masker to apply to data before it is cut, or nil if everything stays on this computer.
func (r *run) cutMasker() *mask.Masker {
	if r.model.remote || r.model.target.Profile.Fallback != "" {
		return r.agent.Gateway.MaskerFor(r.session.secrets)
	}
	return nil
}

func (r *run) send(ctx context.Context, q request) (inference.Reply, error) {
	m, sent := &r.model, r.model.route
	q.protocol.Write(&sent, q.system, q.conversation.Messages(), q.offer)
	sent.FixedStart = r.chat == nil && r.task.Kind == event.Act && q.schema == nil && q.offer.Tools != nil && !r.hasUsersTools()
	if q.temperature > 0 {
		sent.Temperature = &q.temperature
	}
	if q.schema != nil {
		sent.Schema, sent.EndsEarly = q.schema, nil
	}
	// A chat leaves the length to the server, unless a small model could repeat itself for ever.
	if r.chat == nil || sent.Schema != nil || m.target.Profile.Provider == profile.Local {
		sent.MaxTokens = m.budget.ReplyTokens()
	}
	if r.chat == nil {
		r.hidePasswords(sent.Messages[1:])
	}
	start := time.Now()
	progress := activity{emit: r.Emit, stream: q.stream, asked: start}
	reply, err := r.agent.Gateway.Chat(ctx, sent, progress.follow)
	m.reply = reply
	if err != nil {
		return reply, err
	}
	if !m.remote {
		m.budget.Timed(reply.Usage.Prompt-reply.Usage.Cached, progress.reading)
	}
	m.budget.Counted(q.conversation.Size(), reply.Usage.Prompt)
	r.account(reply, time.Since(start))
	return reply, nil
}

// hidePasswords is for a local model, for which the gateway masks nothing.
func (r *run) hidePasswords(messages []inference.Message) {
	hide := func(s string) string {
		hidden := r.session.secrets.HidePasswords(s)
		r.session.sawMask = r.session.sawMask || hidden != s
		return hidden
	}
	for _, m := range messages {
		for i, part := range m.Parts {
			switch part := part.(type) {
			case inference.Text:
				m.Parts[i] = inference.Text(hide(string(part)))
			case inference.ToolCall:
				part.Arguments = hide(part.Arguments)
				m.Parts[i] = part
			case inference.ToolResult:
				part.Text = hide(part.Text)
				m.Parts[i] = part
			}
		}
	}
}

// account adds a reply to the run's totals, and reports it.
func (r *run) account(reply inference.Reply, took time.Duration) {
	m, usage := &r.model, reply.Usage
	m.tokens += usage.Prompt + usage.Completion
	m.distinct = max(m.distinct, reply.Distinct)
	r.session.sawMask = r.session.sawMask || reply.Masked > 0
	if reply.FellBackFrom != "" {
		r.mayUse(reply.Profile)
	}
	raw := reply.Text
	for _, call := range reply.Calls {
		raw += "\n" + call.Name + " " + call.Arguments
	}
	m.last = event.Replied{
		Prompt: usage.Prompt, Cached: usage.Cached, Completion: usage.Completion, RunTokens: m.tokens,
		Masked: reply.Masked, Distinct: m.distinct, Reasoning: text.Clean(reply.Reasoning), Seconds: event.Seconds(took),
		Profile: text.Line(reply.Profile), FellBackFrom: text.Line(reply.FellBackFrom), Warning: text.Line(reply.Warning),
		Raw: text.Visible(raw), Repair: text.Clean(m.repair),
	}
	m.repair = ""
	r.Emit(m.last)
}
