// Package ollama speaks Ollama's own protocol. Unlike its OpenAI-compatible one,
// that can set the context size, and refuse a prompt instead of cutting it.
package ollama

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"

	"hearth/inference"
	"hearth/inference/internal/wire"
	"hearth/inference/service"
)

// Client talks to one model. It is safe for concurrent use once its fields are set.
type Client struct {
	Endpoint    wire.Endpoint
	ContextSize int
	// Effort is the level of reasoning; empty leaves that to the model.
	Effort string
	// Unmasked says that requests may hold secrets, and so must stay on that computer.
	Unmasked bool
	// MinParameters, if set, is the least size of a model that is given tools.
	MinParameters int64

	noSchema atomic.Bool
	hasTools atomic.Bool
}

// relay gives the library's requests the endpoint's address, key and retries.
// The library is never told the address: for ollama.com it would read a private key of Ollama's.
type relay struct{ wire.Endpoint }

func (r relay) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.URL, req.Host = r.Root("/chat", "/api", "/v1").BaseURL.JoinPath(req.URL.Path), ""
	req.URL.Path = "/" + strings.TrimPrefix(req.URL.Path, "/")
	resp, err := r.Endpoint.RoundTrip(req)
	if err == nil {
		resp.Body = http.MaxBytesReader(nil, resp.Body, maxBody)
	}
	return resp, err
}

// maxBody is large, since each token of a stream comes in an object of its own.
const maxBody = 256 << 20

func library(e wire.Endpoint) *api.Client {
	return api.NewClient(&url.URL{Scheme: "http", Host: "ollama"}, &http.Client{Transport: relay{e}})
}

// Chat sends req and passes each piece of the reply to emit. The result holds
// all but the text and the reasoning.
func (c *Client) Chat(ctx context.Context, req inference.Request, emit func(inference.Event)) (inference.Reply, error) {
	if err := c.stayLocal(ctx); err != nil {
		return inference.Reply{}, err
	}
	body := c.body(req)
	reply, err := c.send(ctx, body, emit)
	refusal, refused := errors.AsType[*wire.StatusError](err)
	if refused && len(body.Tools) > 0 && refusal.RefusesTools() {
		return reply, refusal.NoTools()
	}
	// The protocol cannot forbid calls. Leaving the tools out costs the prompt's cache, so it is done only after the
	// model has made a call.
	if err == nil && req.AnswerNow && len(reply.Calls) > 0 {
		emit(inference.Event{Kind: inference.EventRetract, Text: "the model called a tool instead of answering"})
		spent := reply.Usage
		body.Tools = nil
		reply, err = c.send(ctx, body, emit)
		reply.Usage.Prompt += spent.Prompt
		reply.Usage.Completion += spent.Completion
		return reply, err
	}
	if refused && !refusal.BlameEffort(c.Effort) && body.Format != nil &&
		(refusal.Invalid() || refusal.Names("format", "schema", "grammar")) {
		body.Format = nil
		reply, err = c.send(ctx, body, emit)
		c.noSchema.Store(err == nil)
	}
	return reply, err
}

func (c *Client) body(req inference.Request) *api.ChatRequest {
	b := &api.ChatRequest{Model: c.Endpoint.Model, Truncate: new(false), Options: map[string]any{}}
	b.Messages, b.Tools = messages(req.Messages), tools(req.Tools)
	if c.ContextSize > 0 {
		b.Options["num_ctx"] = c.ContextSize
	}
	if req.MaxTokens > 0 {
		b.Options["num_predict"] = req.MaxTokens
	}
	if req.Temperature != nil {
		b.Options["temperature"] = *req.Temperature
	}
	s := req.Sampling
	for name, value := range map[string]json.Number{
		"top_p": s.TopP, "top_k": s.TopK, "min_p": s.MinP, "presence_penalty": s.PresencePenalty, "repeat_penalty": s.RepeatPenalty,
	} {
		if value != "" {
			b.Options[name] = value
		}
	}
	if len(req.Schema) > 0 && !c.noSchema.Load() {
		b.Format = req.Schema
	}
	switch {
	case c.Effort == "on":
		b.Think = &api.ThinkValue{Value: true}
	case c.Effort == "none" || c.Effort == "" && (req.SkipThinking || len(req.Schema) > 0):
		b.Think = &api.ThinkValue{Value: false}
	case c.Effort != "":
		b.Think = &api.ThinkValue{Value: c.Effort}
	}
	return b
}

func (c *Client) send(ctx context.Context, body *api.ChatRequest, emit func(inference.Event)) (reply inference.Reply, err error) {
	endpoint := c.Endpoint
	if len(body.Tools) > 0 {
		endpoint.NextWait = endpoint.FirstWait // Ollama is silent while the model writes a call
	}
	var gathered collector
	err = endpoint.Watch(ctx, emit, func(ctx context.Context, e wire.Endpoint, emit func(inference.Event)) error {
		emitter := wire.StreamEmitter{Server: e.Server, Emit: emit}
		var own error
		err := library(e).Chat(ctx, body, func(part api.ChatResponse) error {
			if part.Done {
				reply.Finish = cmp.Or(inference.Finish(part.DoneReason), inference.FinishStop)
				reply.Usage = inference.Usage{Prompt: part.PromptEvalCount, Completion: part.EvalCount}
			}
			own = emitter.Say(part.Message.Thinking, part.Message.Content)
			if own == nil && len(body.Tools) > 0 && !gathered.add(part.Message, emit) {
				own = wire.TooLong(e.Server)
			}
			return own
		})
		if err == nil && reply.Finish == "" {
			return e.Cut()
		}
		return cmp.Or(own, c.explain(err))
	})
	if err == nil {
		reply.Calls, reply.Thoughts = gathered.finish()
	}
	return reply, err
}

// explain rephrases the library's errors as the other providers do.
func (c *Client) explain(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	} else if err != nil {
		// The library hands back a line that it cannot parse as the error's text.
		if errors.Is(err, io.ErrUnexpectedEOF) || strings.HasPrefix(err.Error(), "{") {
			return c.Endpoint.Cut()
		}
		err = c.Endpoint.Failed(&wire.APIError{Message: err.Error()})
	}
	if overflow, ok := errors.AsType[*inference.OverflowError](err); ok {
		overflow.ContextSize = cmp.Or(overflow.ContextSize, c.ContextSize)
	}
	if refusal, ok := errors.AsType[*wire.StatusError](err); ok && refusal.Status == http.StatusNotFound {
		refusal.Next = "check that this is Ollama's address"
		if refusal.Names("model") {
			refusal.Next = "`ollama pull` downloads it, and `hearth profile models` lists those that are there"
		}
	}
	return err
}

// stayLocal catches a cloud model under a name that does not show it, as `ollama cp` makes one.
func (c *Client) stayLocal(ctx context.Context) error {
	if !c.Unmasked {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, c.Endpoint.NextWait)
	defer cancel()
	models, err := c.Models(ctx)
	name := c.Endpoint.Model
	if slices.ContainsFunc(models, func(m service.Model) bool {
		return m.Cloud && (strings.EqualFold(m.ID, name) || strings.EqualFold(m.ID, name+":latest"))
	}) {
		return fmt.Errorf("%s runs in Ollama's cloud, so nothing was sent; turn off the profile's trust, and secrets will be masked", name)
	}
	return err
}

// Embed returns one vector for each text, in their order.
func (c *Client) Embed(ctx context.Context, texts []string) (vectors [][]float32, err error) {
	if err := c.stayLocal(ctx); err != nil {
		return nil, err
	}
	err = c.Endpoint.Watch(ctx, func(inference.Event) {}, func(ctx context.Context, e wire.Endpoint, _ func(inference.Event)) error {
		reply, err := library(e).Embed(ctx, &api.EmbedRequest{Model: e.Model, Input: texts})
		if err != nil {
			return c.explain(err)
		}
		vectors, err = e.Vectors(reply.Embeddings, len(texts))
		return err
	})
	return vectors, err
}

// Models lists the models that the server has, the newest first.
func (c *Client) Models(ctx context.Context) ([]service.Model, error) {
	list, err := library(c.Endpoint).List(ctx)
	if err != nil {
		return nil, c.explain(err)
	}
	var models []service.Model
	for _, m := range list.Models {
		entry := service.Model{ID: m.Name, Cloud: m.RemoteHost != "", Embeds: slices.Contains(m.Capabilities, model.CapabilityEmbedding)}
		if len(m.Capabilities) == 0 { // older servers list none
			entry.Embeds = strings.Contains(m.Details.Family, "bert") || strings.Contains(m.Name, "embed")
		} else if !slices.Contains(m.Capabilities, model.CapabilityThinking) {
			entry.Efforts = []string{}
		}
		models = append(models, entry)
	}
	return models, nil
}

// Answers reports whether the server is Ollama. Others imitate its list, but not this endpoint.
func (c *Client) Answers(ctx context.Context) bool {
	version, err := library(c.Endpoint).Version(ctx)
	return err == nil && version != ""
}
