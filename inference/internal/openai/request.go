package openai

import (
	"encoding/json"

	"hearth/inference"
)

type requestBody struct {
	Model               string          `json:"model"`
	Messages            []message       `json:"messages"`
	Tools               []tool          `json:"tools,omitempty"`
	ToolChoice          string          `json:"tool_choice,omitempty"`
	Parallel            bool            `json:"parallel_tool_calls,omitempty"`
	Stream              bool            `json:"stream"`
	StreamOptions       *streamOptions  `json:"stream_options,omitempty"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	Temperature         *float64        `json:"temperature,omitempty"`
	ResponseFormat      *responseFormat `json:"response_format,omitempty"`
	Template            *templateArgs   `json:"chat_template_kwargs,omitempty"`
	ReasoningEffort     string          `json:"reasoning_effort,omitempty"`
	Thinking            *thinkingSwitch `json:"thinking,omitempty"`
	ThinkingBudget      int             `json:"thinking_budget_tokens,omitempty"`
	Progress            bool            `json:"return_progress,omitempty"`

	inference.Sampling
	// RepetitionPenalty is what vLLM, MLX and OpenRouter call the repeat penalty.
	RepetitionPenalty json.Number `json:"repetition_penalty,omitempty"`

	// wrapped says that strictSchema has wrapped the schema.
	wrapped bool
	// responses says that the request is to be sent in the Responses protocol.
	responses bool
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
	Strict bool            `json:"strict,omitempty"`
}

type templateArgs struct {
	EnableThinking bool `json:"enable_thinking"`
	// gpt-oss cannot stop thinking, only think less.
	ReasoningEffort string `json:"reasoning_effort"`
}

func (c *Client) body(req inference.Request, without option) requestBody {
	b := requestBody{Model: c.Model, Messages: c.messages(req.Messages, without), Tools: tools(req.Tools), Stream: without&optStream == 0}
	b.Progress = c.Progress && b.Stream
	b.responses = without&optChat != 0
	if req.AnswerNow && len(b.Tools) > 0 && without&optToolChoice == 0 {
		b.ToolChoice = "none"
	}
	// Clouds allow parallel calls unasked. Older builds of llama-server do not.
	b.Parallel = c.Local && len(b.Tools) > 0 && without&optParallel == 0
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
	b.addSampling(req.Sampling, without)
	if without&optSchema == 0 && len(req.Schema) > 0 {
		b.ResponseFormat = &responseFormat{Type: "json_schema", JSONSchema: namedSchema{Name: "reply", Schema: req.Schema}}
		if c.StrictSchemas {
			b.ResponseFormat.JSONSchema, b.wrapped = strictSchema(req.Schema)
		}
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
		// llama-server ends the thought there, so that a model which loops in it still answers.
		if b.Template == nil || b.Template.EnableThinking {
			b.ThinkingBudget = req.MaxTokens / 2
		}
	}
	return b
}

func (b *requestBody) addSampling(s inference.Sampling, without option) {
	if without&optTopP == 0 {
		b.TopP = s.TopP
	}
	if without&optPresence == 0 {
		b.PresencePenalty = s.PresencePenalty
	}
	if without&optOpenSampling == 0 {
		b.TopK, b.MinP = s.TopK, s.MinP
		b.RepeatPenalty, b.RepetitionPenalty = s.RepeatPenalty, s.RepeatPenalty
	}
}
