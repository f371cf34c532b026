package agentcore

import (
	"context"
	"errors"
	"fmt"
	"time"

	"hearth/agentcore/internal/text"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
)

// model is where a run's requests go, and what they have cost.
type model struct {
	route    inference.Request // without messages
	target   gateway.Target
	remote   bool // some request goes, or went, to a profile that is not local
	tokens   int
	distinct int
	last     Replied
	repair   string          // what the next reply is to mend
	reply    inference.Reply // the one that last describes
}

func (r *run) chooseModel() (profile.Profile, error) {
	if r.Kind == Writing {
		return profile.Profile{Provider: profile.Local}, nil
	}
	route := inference.Request{Profile: r.Profile, Connection: r.open.hostProfile, For: inference.ForAgent, Why: "agent"}
	if r.Kind != Act {
		route.Why += "-" + string(r.Kind)
	}
	target, err := r.Gateway.Choose(route)
	if route.Profile == "" {
		route.Connection = target.Profile.Name // a new default or role must not take over in mid-run
	}
	r.model = model{route: route, target: target, remote: target.Profile.Masked()}
	if target.Profile.FallbackUnasked {
		r.mayUse(target.Profile.Fallback)
	}
	return target.Profile, err
}

// mayUse notes that a fallback gets the run's text, or could without a question.
func (r *run) mayUse(fallback string) {
	if fallback != "" {
		target, err := r.Gateway.Resolve(fallback)
		r.model.remote = r.model.remote || err != nil || target.Profile.Masked()
	}
}

// askFor gets a valid reply, with one repair.
func askFor[T any](ctx context.Context, r *run, what string, schema []byte, parse func(string) (T, error)) (none T, _ error) {
	for repaired := false; ; repaired = true {
		reply, err := r.ask(ctx, schema)
		if err != nil {
			return none, err
		}
		value, problem := parse(reply.Text)
		switch {
		case problem == nil:
			return value, nil
		case reply.Finish == inference.FinishLength:
			problem = errors.New("it was cut off at the length limit, so it must be shorter")
		}
		if repaired {
			return none, stopError{Blocked, fmt.Sprintf("the model gave no valid %s in two tries (%v); try again, or use a stronger model", what, problem)}
		}
		r.emit(Notice{text.Line(fmt.Sprintf("The reply was no valid %s (%v). Asking once more.", what, problem))})
		r.model.repair = fmt.Sprintf("That reply was not valid: %v. Nothing was run. Reply with exactly one JSON object in the format given.", problem)
		r.prompt.Say(r.model.repair)
	}
}

// ask sends the prompt and appends the reply to it. After an overflow it shrinks the prompt and tries once more.
func (r *run) ask(ctx context.Context, schema []byte) (inference.Reply, error) {
	if err := r.checkpoint(ctx); err != nil {
		return inference.Reply{}, err
	}
	start := time.Now()
	reply, err := r.send(ctx, schema)
	if overflow, ok := errors.AsType[*inference.OverflowError](err); ok {
		r.emit(Notice{"The model's context is full. Shortening earlier output."})
		r.prompt.Overflowed(overflow.ContextSize, overflow.PromptTokens)
		reply, err = r.send(ctx, schema)
	}
	if err != nil {
		return reply, err
	}
	r.prompt.Reply(reply.Text, reply.Usage.Prompt)
	m, u := &r.model, reply.Usage
	m.tokens, m.distinct = m.tokens+u.Prompt+u.Completion, max(m.distinct, reply.Distinct)
	if reply.FellBackFrom != "" {
		r.mayUse(reply.Profile)
	}
	m.reply, m.last = reply, Replied{
		Prompt: u.Prompt, Cached: u.Cached, Completion: u.Completion, RunTokens: m.tokens, Masked: reply.Masked, Distinct: m.distinct,
		Reasoning: text.Clean(reply.Reasoning), Seconds: secondsSince(start),
		Profile: text.Line(reply.Profile), FellBackFrom: text.Line(reply.FellBackFrom), Warning: text.Line(reply.Warning),
		Raw: text.Visible(reply.Text), Repair: text.Clean(m.repair),
	}
	m.repair = ""
	r.emit(m.last)
	return reply, nil
}

func (r *run) send(ctx context.Context, schema []byte) (inference.Reply, error) {
	request := r.model.route
	request.Messages, request.MaxTokens = r.prompt.Fit()
	request.Schema, request.Secrets, request.Temperature = schema, r.Secrets, new(0.2)
	for i, m := range request.Messages[1:] { // the gateway masks nothing for a local model
		request.Messages[i+1] = inference.TextMessage(m.Role, r.Secrets.HidePasswords(m.Text()))
	}
	asked, reading := time.Now(), time.Duration(0)
	reply, err := r.Gateway.Chat(ctx, request, func(e inference.Event) {
		if e.Kind == inference.EventStatus {
			r.emit(Waiting{text.Line(e.Text)})
			asked = time.Now() // loading is no reading
		} else if reading == 0 {
			reading = time.Since(asked)
		}
	})
	if !r.model.remote {
		r.prompt.Timed(reply.Usage.Prompt-reply.Usage.Cached, reading)
	}
	return reply, err
}
