// Package lmstudio chats with LM Studio in OpenAI's protocol, and uses LM Studio's own API to learn which model is
// loaded and which reasoning levels it has.
package lmstudio

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"hearth/inference"
	"hearth/inference/internal/openai"
	"hearth/inference/internal/wire"
	"hearth/inference/profile"
	"hearth/inference/service"
)

// Client talks to one server. It is safe for concurrent use once its fields are set.
type Client struct {
	// Endpoint's model may be profile.AutoModel.
	Endpoint wire.Endpoint
	// Prefer is the model to take when several are loaded.
	Prefer string
	// Effort is the level of reasoning; empty leaves that to the model.
	Effort string

	clients sync.Map // *openai.Client by model, since each remembers what its model rejects
}

// errNoList says that the server lacks LM Studio's own list of models.
var errNoList = errors.New("the server does not say which model is loaded; " +
	"update to LM Studio 0.4 or later, or name a model in the profile")

func (c *Client) root() wire.Endpoint { return c.Endpoint.Root("/v1", "/api") }

// compatible is the server's OpenAI-compatible endpoint.
func (c *Client) compatible() wire.Endpoint {
	e := c.root()
	e.BaseURL.Path += "/v1"
	return e
}

// Models lists the downloaded models.
func (c *Client) Models(ctx context.Context) ([]service.Model, error) {
	var list struct {
		Models []struct {
			Type      string `json:"type"`
			Key       string `json:"key"`
			Instances []struct {
				Config struct {
					Context int `json:"context_length"`
				} `json:"config"`
			} `json:"loaded_instances"`
			Capabilities struct {
				Tools     *bool `json:"trained_for_tool_use"`
				Reasoning struct {
					Allowed []string `json:"allowed_options"`
				} `json:"reasoning"`
			} `json:"capabilities"`
		} `json:"models"`
	}
	err := c.root().Get(ctx, "api/v1/models", nil, &list)
	refusal, ok := errors.AsType[*wire.StatusError](err)
	if ok && refusal.Status == http.StatusNotFound || err == nil && list.Models == nil {
		return nil, errNoList
	}
	var models []service.Model
	for _, m := range list.Models {
		model := service.Model{ID: m.Key, Embeds: m.Type == "embedding", Efforts: []string{}}
		model.NoTools = m.Capabilities.Tools != nil && !*m.Capabilities.Tools
		if len(m.Instances) > 0 {
			model.Loaded, model.ContextSize = true, m.Instances[0].Config.Context
		}
		for _, option := range m.Capabilities.Reasoning.Allowed {
			if option == "off" {
				option = "none"
			}
			if slices.Contains(profile.Efforts(), option) {
				model.Efforts = append(model.Efforts, option)
			}
		}
		models = append(models, model)
	}
	return models, err
}

// Chat sends req and passes each piece of the reply to emit.
func (c *Client) Chat(ctx context.Context, req inference.Request, emit func(inference.Event)) (inference.Reply, error) {
	client, err := c.resolve(ctx, false)
	if err != nil {
		return inference.Reply{}, err
	}
	return client.Chat(ctx, req, emit)
}

// LacksTools reports whether LM Studio says that the model was not trained for tools. It would then describe them in a
// prompt of its own, which such a model follows less well than a grammar.
func (c *Client) LacksTools(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, c.Endpoint.NextWait)
	defer cancel()
	// The request itself reports what is wrong with the list or the choice.
	models, _ := c.Models(ctx)
	id := c.Endpoint.Model
	if id == profile.AutoModel {
		id, _ = c.loaded(models, false)
	}
	return slices.ContainsFunc(models, func(m service.Model) bool { return m.ID == id && m.NoTools })
}

// Embed returns one vector for each text, in their order.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	client, err := c.resolve(ctx, true)
	if err != nil {
		return nil, err
	}
	return client.Embed(ctx, texts)
}

// resolve asks the server again for each request, since the user may have loaded another model.
func (c *Client) resolve(ctx context.Context, embeds bool) (*openai.Client, error) {
	e := c.compatible()
	if auto := e.Model == profile.AutoModel; auto || c.Effort != "" {
		ctx, cancel := context.WithTimeout(ctx, e.NextWait)
		defer cancel()
		models, err := c.Models(ctx)
		if err == nil && auto {
			e.Model, err = c.loaded(models, embeds)
		}
		if err == nil {
			err = c.checkEffort(models, e.Model)
		}
		if err != nil && (auto || !errors.Is(err, errNoList)) {
			return nil, err
		}
	}
	client := openai.At(e)
	client.Effort = c.Effort
	if c.Effort == "on" {
		client.Effort = "medium" // the protocol has no "on"; to such a model any level means that
	}
	known, _ := c.clients.LoadOrStore(e.Model, client)
	return known.(*openai.Client), nil
}

func (c *Client) loaded(models []service.Model, embeds bool) (string, error) {
	var ids []string
	for _, m := range models {
		if m.Loaded && m.Embeds == embeds {
			ids = append(ids, m.ID)
		}
	}
	switch {
	case len(ids) == 0:
		return "", errors.New("LM Studio has no model loaded; load one there, or name one in the profile")
	case len(ids) == 1:
		return ids[0], nil
	case slices.Contains(ids, c.Prefer):
		return c.Prefer, nil
	}
	return "", fmt.Errorf("LM Studio has several models loaded (%s); name the preferred one in the profile, or unload the others",
		wire.Quote(strings.Join(ids, ", ")))
}

// checkEffort refuses a level that LM Studio would silently turn into another.
func (c *Client) checkEffort(models []service.Model, id string) error {
	levels := service.Service{Efforts: []string{c.Effort}}.EffortsOf(id, models)
	if c.Effort == "" || slices.Contains(levels, c.Effort) || c.Effort == "none" && len(levels) == 0 {
		return nil
	}
	return fmt.Errorf("%s does not take the reasoning effort %q; give the profile %s",
		wire.Quote(id), c.Effort, strings.Join(append(levels, "the model's default"), " or "))
}

// Downloaded is like Models, but returns only the IDs if the server is an older one.
func (c *Client) Downloaded(ctx context.Context) ([]service.Model, error) {
	models, err := c.Models(ctx)
	if errors.Is(err, errNoList) {
		return openai.Models(ctx, c.compatible())
	}
	return models, err
}
