package chat

import (
	"context"
	"strings"

	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/internal/text"
	"hearth/knowledge/gather"
)

// Preview describes what a question would send.
type Preview struct {
	gateway.Target
	// Fallback names the cloud that would get it without asking if the profile fails.
	Fallback string
	// Attachments are as the profile would get them.
	Attachments []Attachment
	// Sources are the rules, skills and excerpts that would be sent too.
	Sources gather.Sources
	Tokens  int
	// InputLimit is in characters.
	InputLimit int
	Spent      profile.Spending

	question string
	gathered gathered
}

// Preview gathers what a first question would be sent with, masks that for the chat's profile, and counts the tokens.
// Nothing leaves this computer. dir, if set, is the folder here that the attachments are from.
func (c *Chat) Preview(ctx context.Context, dir, question string, attachments ...Attachment) (p Preview, err error) {
	core := c.chats.Core
	if p.Target, err = c.Target(); err != nil {
		return p, err
	}
	p.Fallback = core.Profiles.UnaskedCloud(p.Profile)
	c.readSecrets(ctx, dir)
	for _, a := range attachments {
		c.secrets.Learn(a.Text)
	}

	p.question = text.Clean(strings.TrimSpace(question))
	if p.gathered, err = c.gather(ctx, []Exchange{{Question: p.question, Attachments: attachments}}, p.Target, "", true); err != nil {
		return p, err
	}
	p.Sources = p.gathered.sources
	p.Tokens = gateway.Tokens(p.Profile, instructions+windowHints+question)
	for _, source := range p.Sources {
		p.Tokens += source.Tokens
	}

	for _, a := range attachments {
		if masker := c.masker(); p.Profile.Masked() {
			a.Text = masker.Text(a.Text)
			a.Masked += masker.Count
		}
		p.Attachments = append(p.Attachments, a)
		p.Tokens += gateway.Tokens(p.Profile, a.Text)
	}
	if p.InputLimit, err = core.Gateway.InputLimit(p.Profile); err == nil {
		p.Spent, err = core.Profiles.Spent(p.Profile)
	}
	return p, err
}

// Agree records that the user has seen a preview. Its question is then sent with exactly the sources that the preview listed.
func (c *Chat) Agree(p Preview) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.agreed = &p
}

// takeAgreed returns, once, what the user agreed to send with a question.
func (c *Chat) takeAgreed(question string) (_ gathered, ok bool) {
	c.mu.Lock()
	p := c.agreed
	c.agreed = nil
	c.mu.Unlock()
	if p == nil || p.question != question {
		return gathered{}, false
	}
	c.chats.Core.Gatherer.CountSkills(p.Sources)
	return p.gathered, true
}
