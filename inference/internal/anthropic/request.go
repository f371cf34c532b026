package anthropic

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"sync"

	"hearth/inference"
	"hearth/inference/internal/wire"
)

// option is a set of request fields that some models reject.
type option uint32

const (
	optSchema option = 1 << iota
	optTemperature
	// optSampling is top_p and top_k.
	optSampling
	// optAdaptive is thinking by effort. Older models take a budget of tokens instead.
	optAdaptive
	// optLong is a reply of more tokens than every model allows.
	optLong
	optCache
	// optDisabled is thinking that is turned off. Models that always think are asked for the least instead.
	optDisabled
	// optThinking is any thinking. Older models refuse it in a turn that began without thinking, so it is dropped for
	// one request only.
	optThinking
)

// The protocol demands a limit on the reply, which counts the thinking too.
const (
	longReply  = 32000
	shortReply = 4096
	// leastBudget is the smallest that is accepted; each further level doubles it.
	leastBudget = 1024
)

var levels = []string{"low", "medium", "high", "xhigh", "max"}

type requestBody struct {
	Model       string       `json:"model"`
	System      content      `json:"system,omitempty"`
	Messages    []message    `json:"messages"`
	Tools       []tool       `json:"tools,omitempty"`
	ToolChoice  typed        `json:"tool_choice,omitzero"`
	MaxTokens   int          `json:"max_tokens"`
	Stream      bool         `json:"stream"`
	Temperature *float64     `json:"temperature,omitempty"`
	TopP        json.Number  `json:"top_p,omitempty"`
	TopK        json.Number  `json:"top_k,omitempty"`
	Thinking    thinking     `json:"thinking,omitzero"`
	Output      outputConfig `json:"output_config,omitzero"`
}

type thinking struct {
	Type    string `json:"type"`
	Display string `json:"display,omitempty"`
	Budget  int    `json:"budget_tokens,omitempty"`
}

type outputConfig struct {
	Effort string  `json:"effort,omitempty"`
	Format *format `json:"format,omitempty"`
}

type format struct {
	Type   string          `json:"type"`
	Schema json.RawMessage `json:"schema"`
}

func (c *Client) body(req inference.Request, without option) requestBody {
	b := requestBody{Model: c.endpoint.Model, Stream: true, MaxTokens: cmp.Or(req.MaxTokens, longReply)}
	c.addMessages(&b, req, without)
	for _, spec := range req.Tools {
		b.Tools = append(b.Tools, tool{spec.Name, spec.Description, wire.Parameters(spec)})
	}
	if req.AnswerNow && len(b.Tools) > 0 {
		b.ToolChoice.Type = "none"
	}
	budgeted := c.effort != "" && without&optAdaptive != 0
	mayThink := c.effort != "" || c.ThinksUnasked
	if c.effort == "none" {
		mayThink = without&optDisabled != 0
	}
	if req.MaxTokens > 0 && mayThink && !budgeted {
		b.MaxTokens += wire.ThinkingRoom
	}
	if without&optLong != 0 {
		b.MaxTokens = min(b.MaxTokens, shortReply)
	}
	if without&optSchema == 0 && len(req.Schema) > 0 {
		b.Output.Format = &format{Type: "json_schema", Schema: loosen(req.Schema)}
	}
	level := slices.Index(levels, c.effort)
	switch {
	case c.effort == "none" && without&optDisabled != 0:
		b.Output.Effort = levels[0]
	case c.effort == "none":
		b.Thinking.Type = "disabled"
	case c.effort == "" || without&optThinking != 0:
	case without&optAdaptive == 0:
		b.Thinking, b.Output.Effort = thinking{Type: "adaptive", Display: "summarized"}, c.effort
	default:
		b.Thinking = thinking{Type: "enabled", Budget: leastBudget << max(level, 0)}
		b.MaxTokens += b.Thinking.Budget
	}
	if level < 0 && without&optTemperature == 0 {
		b.Temperature = req.Temperature
	}
	if level < 0 && without&optSampling == 0 {
		b.TopP, b.TopK = req.Sampling.TopP, req.Sampling.TopK
	}
	return b
}

var bounds = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`,"(minLength|maxLength|maxItems)":\d+`) })

// loosen takes out of a schema what structured outputs do not support. It edits
// the text, so that the properties keep their order.
func loosen(schema json.RawMessage) json.RawMessage {
	var compact bytes.Buffer
	if json.Compact(&compact, schema) != nil {
		return schema
	}
	return bytes.ReplaceAll(bounds().ReplaceAll(compact.Bytes(), nil), []byte(`{"type":"object","anyOf":`), []byte(`{"anyOf":`))
}

// suspect picks the option of b that probably caused a refusal, or none.
func (b requestBody) suspect(refusal *wire.StatusError, effort string) option {
	switch {
	case !refusal.Invalid():
		return 0
	case refusal.Names("cache_control"):
		return optCache
	case len(b.Tools) > 0 && refusal.Names("expected `thinking`", "start with a thinking block", "begin with a thinking block"):
		return optThinking
	case b.Output.Format != nil && refusal.Names("schema", "format", "grammar"):
		return optSchema
	case b.TopP+b.TopK != "" && refusal.Names("top_p", "top_k"):
		return optSampling
	case b.Temperature != nil && refusal.Names("temperature"):
		return optTemperature
	case b.MaxTokens > shortReply && refusal.Names("max_tokens"):
		return optLong
	case b.Thinking.Type == "disabled" && refusal.Names("thinking"):
		return optDisabled
	case b.Thinking.Type == "adaptive" && refusal.Names("adaptive", "effort", "thinking"):
		return optAdaptive
	case !refusal.BlameEffort(effort) && b.Output.Format != nil:
		return optSchema
	}
	return 0
}
