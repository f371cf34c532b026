package openai

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"hearth/inference"
	"hearth/inference/internal/wire"
)

// option is a set of request fields that some servers reject.
type option uint32

const (
	optSchema option = 1 << iota
	optUsage
	optMaxTokens
	optTemperature
	optThinking
	optStream
)

type requestBody struct {
	Model               string          `json:"model"`
	Messages            []message       `json:"messages"`
	Stream              bool            `json:"stream"`
	StreamOptions       *streamOptions  `json:"stream_options,omitempty"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	Temperature         *float64        `json:"temperature,omitempty"`
	ResponseFormat      *responseFormat `json:"response_format,omitempty"`
	Template            *templateArgs   `json:"chat_template_kwargs,omitempty"`
	ReasoningEffort     string          `json:"reasoning_effort,omitempty"`
	Thinking            *thinkingSwitch `json:"thinking,omitempty"`
}

type message struct {
	Role    inference.Role `json:"role"`
	Content string         `json:"content"`
}

type thinkingSwitch struct {
	Type string `json:"type"`
}

type streamOptions struct {
	IncludeUsage bool `json:"include_usage"`
}

type responseFormat struct {
	Type       string      `json:"type"`
	JSONSchema namedSchema `json:"json_schema"`
}

type namedSchema struct {
	Name   string          `json:"name"`
	Schema json.RawMessage `json:"schema"`
}

type templateArgs struct {
	EnableThinking bool `json:"enable_thinking"`
	// gpt-oss cannot stop thinking, only think less.
	ReasoningEffort string `json:"reasoning_effort"`
}

func (c *Client) body(req inference.Request, without option) requestBody {
	b := requestBody{Model: c.Model, Stream: without&optStream == 0}
	for _, m := range req.Messages {
		b.Messages = append(b.Messages, message{m.Role, m.Text()})
	}
	if b.Stream && without&optUsage == 0 {
		b.StreamOptions = &streamOptions{IncludeUsage: true}
	}
	if without&optMaxTokens == 0 {
		b.MaxTokens = req.MaxTokens
	} else {
		b.MaxCompletionTokens = req.MaxTokens
	}
	if without&optTemperature == 0 {
		b.Temperature = req.Temperature
	}
	if without&optSchema == 0 && len(req.Schema) > 0 {
		b.ResponseFormat = &responseFormat{Type: "json_schema", JSONSchema: namedSchema{Name: "reply", Schema: req.Schema}}
	}
	if c.ThinkingSwitch && c.Effort == "none" {
		b.Thinking = &thinkingSwitch{"disabled"}
	} else {
		b.ReasoningEffort = c.Effort
	}
	if without&optThinking == 0 && c.Local {
		switch {
		case req.SkipThinking || len(req.Schema) > 0 || c.Effort == "none":
			b.Template = &templateArgs{ReasoningEffort: "low"}
		case c.Effort != "":
			b.Template = &templateArgs{EnableThinking: true, ReasoningEffort: c.Effort}
		}
	}
	return b
}

// streamWord matches neither stream_options nor a proxy's "upstream".
var streamWord = regexp.MustCompile(`\bstream(ing|ed|s)?\b`)

// suspect picks the option of b that probably caused a refusal, or none. It only
// picks one that b holds, so retrying without it comes to an end.
func (b requestBody) suspect(refusal *wire.StatusError, effort string) option {
	switch {
	case b.ResponseFormat != nil && refusal.Names("response_format", "schema", "grammar"):
		return optSchema
	case b.Stream && streamWord.MatchString(strings.ToLower(refusal.Said)) && (refusal.Invalid() || refusal.Status == http.StatusNotImplemented):
		return optStream
	case !refusal.Invalid():
		return 0
	case b.StreamOptions != nil && refusal.Names("stream_options"):
		return optUsage
	case b.MaxTokens > 0 && refusal.Names("max_completion_tokens"):
		return optMaxTokens
	case b.Temperature != nil && refusal.Names("temperature"):
		return optTemperature
	case b.Template != nil && refusal.Names("chat_template_kwargs"):
		return optThinking
	case !refusal.BlameEffort(effort) && b.ResponseFormat != nil:
		return optSchema
	}
	return 0
}
