package gateway

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"hearth/inference"
	"hearth/inference/internal/preset"
	"hearth/inference/internal/tokens"
	"hearth/inference/profile"
	"hearth/store/policy"
)

// Chat sends req, passes the reply to on as it comes, and returns it whole.
// After an error the reply holds what had come. on may be nil.
func (g *Gateway) Chat(ctx context.Context, req inference.Request, on func(inference.Event)) (inference.Reply, error) {
	// Also here, so that a refusal brings no advice to set up a model, and no fallback.
	if err := policy.InForce().Check(policy.AI); err != nil {
		return inference.Reply{}, err
	}
	p, err := g.profiles.Choose(req.Profile, req.Connection, req.For)
	if err != nil {
		return inference.Reply{}, err
	}
	if on == nil {
		on = func(inference.Event) {}
	}
	reply, err := g.chat(ctx, p, "", req, on)
	if err != nil && p.Fallback != "" && !p.Masked() && ctx.Err() == nil {
		return g.fallBack(ctx, attempt{p, reply, err}, req, on)
	}
	return reply, err
}

func (g *Gateway) chat(ctx context.Context, p profile.Profile, typedKey string, req inference.Request, on func(inference.Event)) (inference.Reply, error) {
	if p.Embeds {
		return inference.Reply{}, fmt.Errorf("the profile %q makes embeddings, and cannot chat; choose another", p.Name)
	}
	if err := g.checkInput(p, req.Messages); err != nil {
		return inference.Reply{}, err
	}
	leave, err := takeTurn(ctx, p, on)
	if err != nil {
		return inference.Reply{}, err
	}
	defer leave()
	e, err := g.begin(ctx, p, typedKey, req.Secrets)
	if err != nil {
		return inference.Reply{}, err
	}
	for _, m := range req.Messages {
		e.learn(m.Text())
	}
	messages, bytes := make([]inference.Message, len(req.Messages)), 0
	for i, m := range req.Messages {
		messages[i] = inference.TextMessage(m.Role, e.mask(m.Text()))
	}
	req.Messages, req.Secrets = preset.Apply(p.Preset, p.Model, messages), nil
	for _, m := range req.Messages {
		bytes += len(m.Text())
	}
	e.record(req.Why, bytes, req.Masked, func() string { return transcript(req.Messages) })

	reply, unopened, err := stream(e.ctx, e.via, req, holdFor(p, req), on)
	reply.Profile = p.Name
	if e.masker != nil {
		reply.Masked, reply.Distinct = req.Masked+e.masker.Count, req.Masked+e.masker.Distinct()
	}
	// A reply that was cut short is paid for too.
	if err == nil || reply.Text != "" || reply.Reasoning != "" {
		countMissing(p, req, &reply)
		reply.Warning = e.spend(reply.Usage.Prompt, reply.Usage.Completion)
	}
	g.learn(p, req, reply, unopened, err)
	return reply, e.end(err)
}

func (g *Gateway) checkInput(p profile.Profile, messages []inference.Message) error {
	size, limit, err := g.room(p)
	length := 0
	for _, m := range messages {
		length += utf8.RuneCountInString(m.Text())
	}
	if err == nil && length > limit {
		return &inference.OverflowError{ContextSize: size, PromptTokens: length / 3, InputLimit: limit}
	}
	return err
}

// countMissing counts the tokens that the server did not.
func countMissing(p profile.Profile, req inference.Request, reply *inference.Reply) {
	if reply.Usage.Prompt == 0 {
		for _, m := range req.Messages {
			reply.Usage.Prompt += tokens.Count(p.Tokenizer, m.Text())
		}
	}
	if reply.Usage.Completion == 0 {
		reply.Usage.Completion = tokens.Count(p.Tokenizer, reply.Reasoning) + tokens.Count(p.Tokenizer, reply.Text)
	}
}

// learn keeps what a reply showed about the model's context and template.
func (g *Gateway) learn(p profile.Profile, req inference.Request, reply inference.Reply, unopened bool, err error) {
	if overflow, ok := errors.AsType[*inference.OverflowError](err); ok {
		g.mu.Lock()
		g.sizes[sizeKeyOf(p)] = overflow.ContextSize
		g.mu.Unlock()
	}
	// A schema or a cut can hide the closing tag, so those prove nothing against it.
	if err == nil && !p.Added.IsZero() && unopened != p.OpensThinking && (unopened || len(req.Schema) == 0 && reply.Finish == inference.FinishStop) {
		_ = g.profiles.SetOpensThinking(p.Name, unopened) // the next reply shows it again
	}
}

// transcript is a request as the ledger shows it.
func transcript(messages []inference.Message) string {
	var text strings.Builder
	for _, m := range messages {
		fmt.Fprintf(&text, "[%s]\n%s\n\n", m.Role, m.Text())
	}
	return strings.TrimSuffix(text.String(), "\n")
}
