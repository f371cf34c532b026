package openai

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"hearth/inference"
	"hearth/inference/internal/wire"
)

// Client talks to one model on one server. It is safe for concurrent use once
// its fields are set.
type Client struct {
	// Server is the server's name in error messages.
	Server    string
	BaseURL   *url.URL
	Model     string
	Key       string
	Transport http.RoundTripper
	// KeyHint is the next step when the server refuses the key.
	KeyHint string
	// Local says that the server is sent the thinking switch of llama.cpp and vLLM.
	Local bool
	// Progress says that the server is llama-server, and is asked to report how far it has read a prompt.
	Progress bool
	// Effort is the level of reasoning; empty leaves that to the model.
	Effort string
	// ThinkingSwitch says that the server turns reasoning off with a separate field, not with an effort.
	ThinkingSwitch bool
	// StrictSchemas says that the server enforces a schema only in OpenAI's strict form.
	StrictSchemas bool
	// ThinkingCounts says that the server counts the model's reasoning against the limit of a reply.
	ThinkingCounts bool
	// MinParameters, if set, is the least size of a llama-server's model that is given tools.
	MinParameters int64
	// FirstWait is how long a server may work on the prompt before the first
	// token, and NextWait how long it may pause after that.
	FirstWait, NextWait time.Duration

	refused         atomic.Uint32 // options that this server is known to reject
	longestReply    atomic.Int64  // in tokens, or zero while no limit is known
	keepsTools      atomic.Bool   // see DropsTools
	refusedThoughts wire.RefusedThoughts
}

// Chat sends req and passes each piece of the reply to emit as the server
// labelled it. The result holds all but the text and the reasoning.
func (c *Client) Chat(ctx context.Context, req inference.Request, emit func(inference.Event)) (inference.Reply, error) {
	a := attempt{Request: req, without: option(c.refused.Load())}
	if c.ThinkingCounts && c.Effort != "none" && a.MaxTokens > 0 {
		a.MaxTokens += wire.ThinkingRoom
	}
	if longest := int(c.longestReply.Load()); longest > 0 {
		a.MaxTokens = min(a.MaxTokens, longest)
	}
	var sentOn error // the refusal that named the Responses protocol
	for {
		body := c.body(a.Request, a.without)
		reply, err := c.send(ctx, body, emit)
		if err == nil {
			c.refused.Or(uint32(a.without))
			return reply, nil
		}
		refusal, refused := errors.AsType[*wire.StatusError](err)
		if refused && sentOn != nil && (refusal.Status == http.StatusNotFound || refusal.Status == http.StatusMethodNotAllowed) {
			// A proxy passed that advice on, and lacks the protocol.
			err = sentOn
			refusal, _ = errors.AsType[*wire.StatusError](err)
		}
		mayBeTools := refused && len(req.Tools) > 0
		switch {
		case refused && !body.responses && wantsResponses(refusal):
			a.without |= optChat
			sentOn = err
		case mayBeTools && refusal.RefusesTools():
			return reply, refusal.NoTools()
		case c.adapt(&a, body, err):
		case mayBeTools && refusal.TemplateFailed():
			return reply, refusal.NoTools()
		default:
			return reply, err
		}
	}
}

func (c *Client) send(ctx context.Context, body requestBody, emit func(inference.Event)) (reply inference.Reply, err error) {
	endpoint := c.endpoint()
	if body.responses {
		endpoint.NextWait = endpoint.FirstWait // the model may reason in silence between two items
	}
	err = endpoint.Watch(ctx, emit, func(ctx context.Context, e wire.Endpoint, emit func(inference.Event)) error {
		resp, err := body.post(ctx, e)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		reply, err = read(e, resp.Body, body, emit)
		return err
	})
	return reply, err
}

func (b requestBody) post(ctx context.Context, e wire.Endpoint) (*http.Response, error) {
	if !b.responses {
		return e.Post(ctx, "chat/completions", b)
	}
	return e.Post(ctx, "responses", b.asResponses())
}

// At returns a client for the endpoint's model.
func At(e wire.Endpoint) *Client {
	return &Client{
		Server:    e.Server,
		BaseURL:   e.BaseURL,
		Model:     e.Model,
		Key:       e.Key,
		Transport: e.Transport,
		KeyHint:   e.KeyHint,
		FirstWait: e.FirstWait,
		NextWait:  e.NextWait,
	}
}

func (c *Client) endpoint() wire.Endpoint {
	return wire.Endpoint{
		Server:    c.Server,
		BaseURL:   c.BaseURL,
		Model:     c.Model,
		Key:       c.Key,
		Transport: c.Transport,
		KeyHint:   c.KeyHint,
		FirstWait: c.FirstWait,
		NextWait:  c.NextWait,
	}
}
