package lmstudio

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"hearth/inference"
	"hearth/inference/internal/wire"
	"hearth/inference/profile"
)

// mcpWait covers loading a model, its turns, and the MCP server behind it.
const mcpWait = 5 * time.Minute

// Integration is an MCP server: one that LM Studio has installed, with an ID, or one for this request only.
type Integration struct {
	Type    string            `json:"type"`
	ID      string            `json:"id,omitempty"`
	Label   string            `json:"server_label,omitempty"`
	URL     string            `json:"server_url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	// Key is in URL or Headers, and must not be echoed in an error.
	Key string `json:"-"`
}

type toolOutput struct{ Type, Tool, Output, Content, Reason string }

// Search makes LM Studio's model look up a query with an integration's tools. It returns the model's report as the
// first hit's snippet. The model is told the query alone, so no conversation can reach those tools.
func (c *Client) Search(ctx context.Context, with Integration, query string) ([]inference.WebHit, error) {
	ctx, cancel := context.WithTimeout(ctx, mcpWait)
	defer cancel()
	output, err := c.useTools(ctx, with, query)
	if refusal, ok := errors.AsType[*wire.StatusError](err); ok {
		refusal.ServerText = wire.Quote(refusal.ServerText, with.Key)
		if refusal.Status != http.StatusUnauthorized {
			refusal.Next = "this needs LM Studio 0.4 or later, with MCP servers allowed in its server settings"
		}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("LM Studio's search timed out; try again later")
	} else if err != nil {
		return nil, err
	}
	var hits []inference.WebHit
	report, failure := "", "its model called no tool"
	links := regexp.MustCompile(`https?://[^\s"'<>\\)\]]+`)
	for _, o := range output {
		switch o.Type {
		case "message":
			report = o.Content
		case "invalid_tool_call":
			failure = o.Reason
		case "tool_call":
			failure = o.Tool + " gave no address: " + o.Output
			for _, link := range links.FindAllString(strings.ReplaceAll(o.Output, `\/`, "/"), 100) {
				if with.Key == "" || !strings.Contains(link, with.Key) {
					hits = append(hits, inference.WebHit{Title: "Found by " + o.Tool, URL: strings.TrimRight(link, ".,")})
				}
			}
		}
	}
	if len(hits) == 0 { // a report without a source is the model's own invention
		return nil, fmt.Errorf("LM Studio found nothing: %s", wire.Quote(failure, with.Key))
	}
	hits[0].Snippet = report
	if with.Key != "" {
		hits[0].Snippet = strings.ReplaceAll(report, with.Key, "***")
	}
	return hits, nil
}

func (c *Client) useTools(ctx context.Context, with Integration, query string) ([]toolOutput, error) {
	e := c.root()
	if e.Model == profile.AutoModel {
		models, err := c.Models(ctx)
		if err == nil {
			e.Model, err = c.loaded(models, false)
		}
		if err != nil {
			return nil, err
		}
	}
	const system = "Search the web for the user's query with your tools, once. " +
		"Then report in a few sentences what the results say, and nothing else."
	resp, err := e.Post(ctx, "api/v1/chat", struct {
		Model        string        `json:"model"`
		System       string        `json:"system_prompt"`
		Input        string        `json:"input"`
		Integrations []Integration `json:"integrations"`
		Store        bool          `json:"store"`
	}{e.Model, system, query, []Integration{with}, false})
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	var reply struct{ Output []toolOutput }
	err = e.Decode(ctx, resp.Body, &reply)
	return reply.Output, err
}
