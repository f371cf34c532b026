package gateway

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"hearth/inference"
	"hearth/inference/internal/anthropic"
	"hearth/inference/internal/clitool"
	"hearth/inference/internal/lmstudio"
	"hearth/inference/internal/ollama"
	"hearth/inference/internal/openai"
	"hearth/inference/internal/wire"
	"hearth/inference/profile"
	"hearth/inference/service"
)

const (
	// A CPU can take this long over a full context, or behind another request.
	localFirstWait = 15 * time.Minute
	cloudFirstWait = 5 * time.Minute
	nextWait       = 2 * time.Minute
)

// remote is the provider of any profile that is not Local.
type remote struct {
	talk func(context.Context, inference.Request, func(inference.Event)) (inference.Reply, error)
	// vectors is nil where there are none.
	vectors func(context.Context, []string) ([][]float32, error)
	models  func(context.Context) ([]service.Model, error)
	// noTools is nil where only a request can tell.
	noTools func(context.Context) bool
}

// newRemote sends nothing.
func newRemote(p profile.Profile, key string, transport http.RoundTripper) (remote, error) {
	e, err := endpoint(p, key, transport)
	if err != nil {
		return remote{}, err
	}
	switch p.Provider {
	case profile.OpenAI:
		c := openai.At(e)
		c.Local, c.Effort, c.ThinkingSwitch = p.SelfHosted(), p.Effort, service.Of(p).ThinkingSwitch
		c.StrictSchemas = service.Of(p).StrictSchemas(p.Model)
		c.ThinkingCounts = service.Of(p).ThinkingCounts()
		r := remote{talk: c.Chat, vectors: c.Embed}
		r.models = func(ctx context.Context) ([]service.Model, error) { return openai.Models(ctx, e) }
		if service.Of(p).ID == service.Other {
			r.noTools, c.MinParameters = c.DropsTools, minParameters(p)
		}
		return r, nil
	case profile.Anthropic:
		c := anthropic.New(e, p.Effort)
		c.ThinksUnasked = !p.Loopback()
		return remote{talk: c.Chat, models: c.Models}, nil
	case profile.Ollama:
		c := &ollama.Client{Endpoint: e, ContextSize: p.ContextSize, Effort: p.Effort, Unmasked: !p.Masked()}
		c.MinParameters = minParameters(p)
		return remote{talk: c.Chat, vectors: c.Embed, models: c.Models, noTools: c.LacksTools}, nil
	case profile.LMStudio:
		c := &lmstudio.Client{Endpoint: e, Prefer: p.Prefer, Effort: p.Effort}
		r := remote{talk: c.Chat, vectors: c.Embed, models: c.Downloaded}
		if p.Protocol != profile.ProtocolTools { // LM Studio can emulate tools for any model
			r.noTools = c.LacksTools
		}
		return r, nil
	case profile.CLI:
		talk := func(ctx context.Context, req inference.Request, emit func(inference.Event)) (inference.Reply, error) {
			return clitool.Chat(ctx, p, req, emit)
		}
		return remote{talk: talk, models: clitool.Models}, nil
	}
	return remote{}, errors.New("the profile " + p.Name + " needs a newer Hearth; update it, or choose another profile")
}

func endpoint(p profile.Profile, key string, transport http.RoundTripper) (wire.Endpoint, error) {
	base, err := url.Parse(p.URL)
	if err != nil {
		return wire.Endpoint{}, fmt.Errorf("the profile %q has a bad URL; give it another", p.Name)
	}
	e := wire.Endpoint{
		Server: "the model server at " + describeAddress(p.URL, p.Via), BaseURL: base, Model: p.Model, Transport: transport,
		Key: key, KeyHint: keyHint(p), FirstWait: cloudFirstWait, NextWait: nextWait,
	}
	if p.SelfHosted() || p.Provider == profile.Ollama || p.Provider == profile.LMStudio {
		e.FirstWait = localFirstWait
	}
	return e.Root("/chat/completions"), nil
}

func (r remote) chat(ctx context.Context, req inference.Request, emit func(inference.Event)) (inference.Reply, error) {
	return r.talk(ctx, req, emit)
}

func (r remote) lacksTools(ctx context.Context) bool { return r.noTools != nil && r.noTools(ctx) }

func (r remote) embed(ctx context.Context, req inference.Embedding) ([][]float32, error) {
	if r.vectors == nil {
		return nil, errors.New("this service makes no embeddings; give the embedding role to another profile")
	}
	var all [][]float32
	for texts := range slices.Chunk(req.Texts, embedBatch) {
		vectors, err := r.vectors(ctx, texts)
		if err != nil {
			return nil, err
		}
		all = append(all, vectors...)
	}
	return all, nil
}

// embedBatch is within every vendor's limit on the texts of one request.
const embedBatch = 64
