// Package anthropic speaks the Messages protocol. It is written by hand for the
// same reason as package openai.
package anthropic

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync/atomic"

	"hearth/inference"
	"hearth/inference/internal/wire"
	"hearth/inference/service"
)

// Client talks to one model. It is safe for concurrent use.
type Client struct {
	// ThinksUnasked says that the model may think although no effort is named, as Anthropic's newer ones do.
	ThinksUnasked bool

	endpoint wire.Endpoint
	effort   string
	refused  atomic.Uint32 // options that this model is known to reject

	refusedThoughts wire.RefusedThoughts
}

// New returns a client. An empty effort leaves reasoning to the model.
func New(e wire.Endpoint, effort string) *Client {
	e = e.Root("/messages", "/v1")
	e.Header = http.Header{"Anthropic-Version": {"2023-06-01"}}
	if e.Key != "" {
		e.Header.Set("X-Api-Key", e.Key)
	}
	return &Client{endpoint: e, effort: effort}
}

// Chat sends req and passes each piece of the reply to emit. The result holds
// all but the text and the reasoning.
func (c *Client) Chat(ctx context.Context, req inference.Request, emit func(inference.Event)) (inference.Reply, error) {
	without := option(c.refused.Load())
	for unsigned := false; ; {
		body := c.body(req, without)
		var reply inference.Reply
		err := c.endpoint.Watch(ctx, emit, func(ctx context.Context, e wire.Endpoint, emit func(inference.Event)) error {
			resp, err := e.Post(ctx, "v1/messages", body)
			if err != nil {
				return err
			}
			defer resp.Body.Close()
			reply, err = read(e, resp.Body, len(req.Tools) > 0, emit)
			return err
		})
		if err == nil {
			c.refused.Or(uint32(without &^ optThinking))
		}
		refusal, refused := errors.AsType[*wire.StatusError](err)
		if !refused {
			return reply, err
		}
		if len(req.Tools) > 0 && refusal.RefusesTools() {
			return reply, refusal.NoTools()
		}
		if len(req.Tools) > 0 && !unsigned && refusal.RefusesSignature() {
			c.refusedThoughts.Add(req.Messages)
			unsigned = true
			continue
		}
		drop := body.suspect(refusal, c.effort) &^ without
		if drop == 0 {
			return reply, err
		}
		without |= drop
	}
}

type support struct {
	Supported bool `json:"supported"`
}

type listed struct {
	ID           string `json:"id"`
	Context      int    `json:"max_input_tokens"`
	Capabilities struct {
		Effort struct {
			Low, Medium, High, Xhigh, Max support
		} `json:"effort"`
	} `json:"capabilities"`
}

// Models lists the account's models, the newest first.
func (c *Client) Models(ctx context.Context) ([]service.Model, error) {
	all, err := wire.Pages(ctx, c.endpoint, "v1/models", url.Values{"limit": {"1000"}}, "after_id", func(m listed) string { return m.ID })
	var models []service.Model
	for _, m := range all {
		model := service.Model{ID: m.ID, ContextSize: m.Context}
		if e := m.Capabilities.Effort; e.High.Supported {
			model.Efforts = []string{"none"}
			for i, level := range []support{e.Low, e.Medium, e.High, e.Xhigh, e.Max} {
				if level.Supported {
					model.Efforts = append(model.Efforts, levels[i])
				}
			}
		}
		models = append(models, model)
	}
	return models, err
}
