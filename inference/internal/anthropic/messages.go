package anthropic

import (
	"encoding/json"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/inference/internal/wire"
)

type message struct {
	Role    inference.Role `json:"role"`
	Content content        `json:"content"`
}

// content is plainText or blocks.
type content interface{ isContent() }

type (
	plainText string
	blocks    []block
)

func (plainText) isContent() {}
func (blocks) isContent()    {}

// block is a content block. Its Type says which fields it has.
type block struct {
	Type string `json:"type"`
	Text string `json:"text,omitempty"`

	Thinking  *string `json:"thinking,omitempty"`
	Signature string  `json:"signature,omitempty"`
	Data      string  `json:"data,omitempty"`

	ID    string          `json:"id,omitempty"`
	Name  string          `json:"name,omitempty"`
	Input json.RawMessage `json:"input,omitempty"`

	ToolUseID string `json:"tool_use_id,omitempty"`
	Content   string `json:"content,omitempty"`
	IsError   bool   `json:"is_error,omitempty"`

	Cache typed `json:"cache_control,omitzero"`
}

// The types of blocks.
const (
	textBlock     = "text"
	thinkingBlock = "thinking"
	redactedBlock = "redacted_thinking"
	callBlock     = "tool_use"
	resultBlock   = "tool_result"
)

// typed is an object that has only a type.
type typed struct {
	Type string `json:"type"`
}

// cacheUpToHere marks the end of a prefix that the server should keep.
var cacheUpToHere = typed{"ephemeral"}

type tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Schema      json.RawMessage `json:"input_schema"`
}

// opaque is what this package keeps in inference.Reasoning.Opaque.
type opaque struct {
	Signature string `json:"signature,omitempty"`
	Redacted  string `json:"redacted,omitempty"`
	// Position is the block's index in its message. A thought may be between two calls, and must go back there.
	Position int `json:"position,omitempty"`
}

// addMessages fills in the system prompt and the messages.
func (c *Client) addMessages(b *requestBody, req inference.Request, without option) {
	// Writing to the cache costs extra, so it is left out where no further request is likely.
	fromAssistant := func(m inference.Message) bool { return m.Role == inference.Assistant }
	goesOn := len(req.Tools) > 0 || slices.ContainsFunc(req.Messages, fromAssistant)
	cached := goesOn && without&optCache == 0
	var system []string
	for _, m := range wire.RepairCalls(req.Messages, wire.IsName) {
		all := c.blocks(m, without)
		switch {
		case len(all) == 0: // an empty message is refused
		case m.Role == inference.System:
			system = append(system, m.Text())
		case cached || len(req.Tools) > 0:
			b.Messages = append(b.Messages, message{m.Role, all})
		default:
			b.Messages = append(b.Messages, message{m.Role, plainText(m.Text())})
		}
	}
	switch text := strings.Join(system, "\n\n"); {
	case text == "":
	case cached:
		b.System = blocks{{Type: textBlock, Text: text, Cache: cacheUpToHere}}
	default:
		b.System = plainText(text)
	}
	if cached {
		markForCache(b.Messages)
	}
}

// markForCache marks the last two messages of the user. The earlier one is where the last request ended:
// the server looks for that only 20 blocks back from a mark, and parallel calls can add more.
func markForCache(messages []message) {
	marks := 0
	for _, m := range slices.Backward(messages) {
		if all, ok := m.Content.(blocks); ok && m.Role == inference.User && marks < 2 {
			all[len(all)-1].Cache = cacheUpToHere
			marks++
		}
	}
}

func (c *Client) blocks(m inference.Message, without option) (all blocks) {
	for _, part := range m.Parts {
		switch part := part.(type) {
		case inference.Text:
			if strings.TrimSpace(string(part)) != "" {
				all = append(all, block{Type: textBlock, Text: string(part)})
			}
		case inference.ToolCall:
			all = append(all, block{Type: callBlock, ID: part.ID, Name: part.Name, Input: json.RawMessage(part.Arguments)})
		case inference.ToolResult:
			all = append(all, block{Type: resultBlock, ToolUseID: part.CallID, Content: wire.ResultText(part), IsError: part.Failed})
		}
	}
	if len(all) == 0 || without&optThinking != 0 {
		return all
	}
	for _, part := range m.Parts {
		thought, ok := part.(inference.Reasoning)
		var o opaque
		if !ok || c.refusedThoughts.Has(thought) || json.Unmarshal(thought.Opaque, &o) != nil {
			continue
		}
		restored := block{Type: thinkingBlock, Thinking: &thought.Text, Signature: o.Signature}
		if o.Redacted != "" {
			restored = block{Type: redactedBlock, Data: o.Redacted}
		}
		// A message must not end with a thought.
		all = slices.Insert(all, max(0, min(o.Position, len(all)-1)), restored)
	}
	return all
}
