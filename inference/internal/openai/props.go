package openai

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"hearth/inference/internal/wire"
)

// propsWait bounds the delay that a server which does not answer for /props can cause.
const propsWait = 3 * time.Second

// props is llama-server's description of itself.
type props struct {
	// Role is "router" for a server that holds several models.
	Role     string `json:"role"`
	Template string `json:"chat_template"`
	Caps     struct {
		Tools *bool `json:"supports_tools"`
		Calls *bool `json:"supports_tool_calls"`
	} `json:"chat_template_caps"`
}

func (p props) dropsTools() bool {
	if p.Caps.Tools == nil && p.Caps.Calls == nil { // an older build, or another server
		return p.Template != "" && !strings.Contains(p.Template, "tool")
	}
	return p.Caps.Tools != nil && !*p.Caps.Tools || p.Caps.Calls != nil && !*p.Caps.Calls
}

// DropsTools reports whether the server is a llama-server whose chat template has no place for tools, or whose model is
// too small for them. Such a server accepts them all the same. It sends only GET requests, and none once the answer is known to be no.
func (c *Client) DropsTools(ctx context.Context) bool {
	if c.keepsTools.Load() {
		return false
	}
	root := c.endpoint().Root("/v1")
	root.Once = true
	get := func(query url.Values, wait time.Duration) (p props, err error) {
		ctx, cancel := context.WithTimeout(ctx, wait)
		defer cancel()
		err = root.Get(ctx, "props", query, &p)
		return p, err
	}
	p, err := get(nil, propsWait)
	if err == nil && p.Role == "router" {
		p, err = get(url.Values{"model": {c.Model}}, c.FirstWait) // it loads the model, as the request will
	}
	if err == nil && (p.dropsTools() || p.Template != "" && c.tooSmall(ctx)) {
		return true
	}
	// A server that is down or still loading is asked again with the next request.
	refusal, refused := errors.AsType[*wire.StatusError](err)
	_, down := errors.AsType[*wire.UnreachableError](err)
	c.keepsTools.Store(ctx.Err() == nil && !down && (!refused || !refusal.Names("loading")))
	return false
}

// tooSmall reports whether a llama-server's only model has fewer than MinParameters.
func (c *Client) tooSmall(ctx context.Context) bool {
	if c.MinParameters == 0 {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, propsWait)
	defer cancel()
	var list struct {
		Data []struct {
			Meta struct {
				Parameters int64 `json:"n_params"`
			}
		}
	}
	e := c.endpoint()
	e.Once = true
	if e.Get(ctx, "models", nil, &list) != nil || len(list.Data) != 1 {
		return false
	}
	size := list.Data[0].Meta.Parameters
	return size > 0 && size < c.MinParameters
}
