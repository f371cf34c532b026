package gateway

import (
	"cmp"
	"slices"

	"hearth/inference"
	"hearth/inference/internal/preset"
	"hearth/inference/profile"
)

// tuned returns req with p's sampling, reply length and system prompt. The profile's values override the task's, which
// override the publisher's.
func (g *Gateway) tuned(p profile.Profile, req inference.Request) inference.Request {
	published := g.published(p, req)
	if req.Temperature != nil {
		// A task that names a temperature wants exact text, and a penalty would keep it from repeating a path.
		published.PresencePenalty, published.RepeatPenalty = "", ""
	}
	req.Sampling = p.Or(published.Sampling)
	req.Temperature = preset.Temperature(p.Model, cmp.Or(req.Temperature, published.Temperature))
	if own, err := p.Temperature.Float64(); err == nil {
		req.Temperature = &own
	} else if p.Provider == profile.Anthropic && p.TopP != "" {
		req.Temperature = nil // newer models take only one of the two
	}
	req.MaxTokens = cmp.Or(p.MaxTokens, req.MaxTokens)
	if p.SystemPrompt != "" {
		req.Messages = withSystemPrompt(req.Messages, p.SystemPrompt)
		req.FixedStart = false // the user's text must not reach the saved prompts
	}
	return req
}

func (g *Gateway) published(p profile.Profile, req inference.Request) preset.Published {
	if p.Provider != profile.Local {
		return preset.Published{}
	}
	model, _ := g.profiles.Model(p.Model) // the request reports a missing one
	thinking := !req.SkipThinking && len(req.Schema) == 0 && p.Effort != "none"
	return preset.PublishedFor(model.Name, model.Source, thinking)
}

// withSystemPrompt keeps to one system message, as many chat templates refuse a second.
func withSystemPrompt(messages []inference.Message, prompt string) []inference.Message {
	if len(messages) > 0 && messages[0].Role == inference.System {
		prompt = messages[0].Text() + "\n\nThe user's own instructions, within the format above:\n" + prompt
		messages = messages[1:]
	}
	return slices.Concat([]inference.Message{inference.TextMessage(inference.System, prompt)}, messages)
}
