package gateway

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"hearth/inference"
	"hearth/inference/internal/preset"
	"hearth/inference/internal/tokens"
	"hearth/inference/profile"
	"hearth/store/policy"
)

// Chat sends req, streams the reply to the callback on, and returns the whole reply. After an error the reply holds
// what had arrived. on may be nil.
func (g *Gateway) Chat(ctx context.Context, req inference.Request, on func(inference.Event)) (inference.Reply, error) {
	// The policy is also checked here, so that a refusal does not lead to a fallback or to advice to set up a model.
	if err := policy.InForce().Check(policy.AI); err != nil {
		return inference.Reply{}, err
	}
	p, err := g.profileFor(req)
	if err != nil {
		return inference.Reply{}, err
	}
	if on == nil {
		on = func(inference.Event) {}
	}
	reply, err := g.chat(ctx, p, "", req, on)
	if err != nil && p.Fallback != "" && !p.Masked() && ctx.Err() == nil && !errors.Is(err, inference.ErrNoTools) {
		return g.fallBack(ctx, attempt{p, reply, err}, req, on)
	}
	return reply, err
}

func (g *Gateway) chat(
	ctx context.Context, p profile.Profile, typedKey string, req inference.Request, on func(inference.Event),
) (inference.Reply, error) {
	if p.Embeds {
		return inference.Reply{}, fmt.Errorf("the profile %q makes embeddings, and cannot chat; choose another", p.Name)
	}
	if len(req.Tools) > 0 && !g.callsTools(p) {
		return inference.Reply{}, inference.ErrNoTools
	}
	req.Messages = historyFor(p, req)
	if err := g.checkInput(p, req); err != nil {
		return inference.Reply{}, err
	}
	req = g.tuned(p, req)
	leave, err := takeTurn(ctx, p, on)
	if err != nil {
		return inference.Reply{}, err
	}
	defer leave()
	e, err := g.begin(ctx, p, typedKey, req.Secrets)
	if err != nil {
		return inference.Reply{}, err
	}
	if err := e.checkTools(req); err != nil {
		return inference.Reply{}, e.end(err)
	}
	if e.masker != nil {
		req = maskRequest(e.masker, req)
	}
	req.Messages, req.Secrets = preset.Apply(p.Preset, p.Model, req), nil
	e.record(req.Why, size(req, byteCount), req.Masked, func() string { return transcript(req) })

	beganCall := false
	reply, unopened, err := streamWithEarlyEnd(e.ctx, e.via, req, holdFor(p, req), func(event inference.Event) {
		beganCall = beganCall || event.Kind == inference.EventToolCall
		on(event)
	})
	reply.Profile = p.Name
	for i := range reply.Thoughts {
		reply.Thoughts[i].Origin = originOf(p)
	}
	if e.masker != nil {
		reply.Masked, reply.Distinct = req.Masked+e.masker.Count, req.Masked+e.masker.Distinct()
	}
	// A reply that was cut short is paid for too.
	if err == nil || beganCall || reply.Text != "" || reply.Reasoning != "" {
		countMissing(p, req, &reply)
		reply.Warning = e.spend(reply.Usage.Prompt, reply.Usage.Completion)
	}
	g.learn(p, req, reply, unopened, err)
	return reply, e.end(err)
}

func (g *Gateway) checkInput(p profile.Profile, req inference.Request) error {
	contextSize, limit, err := g.capacity(p)
	if err != nil || size(req, byteCount) <= limit {
		return err
	}
	if length := size(req, utf8.RuneCountInString); length > limit {
		return &inference.OverflowError{ContextSize: contextSize, PromptTokens: length / 3, InputLimit: limit}
	}
	return nil
}

// countMissing counts the tokens that the server did not.
func countMissing(p profile.Profile, req inference.Request, reply *inference.Reply) {
	count := func(text string) int { return tokens.Count(p.Tokenizer, text) }
	if reply.Usage.Prompt == 0 {
		reply.Usage.Prompt = size(req, count)
	}
	if reply.Usage.Completion == 0 {
		reply.Usage.Completion = count(reply.Reasoning) + count(reply.Text)
		for _, call := range reply.Calls {
			reply.Usage.Completion += count(call.Name) + count(call.Arguments)
		}
	}
}

// learn keeps what a reply showed about the model's context, tools and template.
func (g *Gateway) learn(p profile.Profile, req inference.Request, reply inference.Reply, unopened bool, err error) {
	if overflow, ok := errors.AsType[*inference.OverflowError](err); ok {
		g.mu.Lock()
		g.sizes[sizeKeyOf(p)] = overflow.ContextSize
		g.mu.Unlock()
	}
	if p.Added.IsZero() {
		return // a profile under test, which is not stored
	}
	if errors.Is(err, inference.ErrNoTools) {
		g.rememberNoTools(p)
	}
	// A schema, a tool call or truncation can hide the closing tag, so its absence from such a reply proves nothing.
	plain := len(req.Schema) == 0 && len(reply.Calls) == 0 && reply.Finish == inference.FinishStop
	if err == nil && unopened != p.OpensThinking && (unopened || plain) {
		_ = g.profiles.SetOpensThinking(p, unopened) // the next reply shows it again
	}
}
