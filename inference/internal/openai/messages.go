package openai

import (
	"encoding/json"
	"strings"

	"hearth/inference"
	"hearth/inference/internal/wire"
)

type message struct {
	Role inference.Role `json:"role"`
	// Content is null only beside calls.
	Content          *string    `json:"content"`
	ToolCalls        []toolCall `json:"tool_calls,omitempty"`
	ToolCallID       string     `json:"tool_call_id,omitempty"`
	ReasoningContent string     `json:"reasoning_content,omitempty"`
	Details          []detail   `json:"reasoning_details,omitempty"`
}

const toolRole inference.Role = "tool"

type toolCall struct {
	ID       string       `json:"id"`
	Type     string       `json:"type"`
	Function functionCall `json:"function"`
	Extra    extraContent `json:"extra_content,omitzero"`
}

type functionCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

type tool struct {
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

func tools(specs []inference.ToolSpec) (all []tool) {
	for _, spec := range specs {
		all = append(all, tool{"function", function{spec.Name, spec.Description, wire.Parameters(spec)}})
	}
	return all
}

func isID(id string) bool { return id != "" }

func isShortID(id string) bool {
	return len(id) == wire.ShortID && wire.IsName(id) && !strings.ContainsAny(id, "_-")
}

// messages writes a history in the protocol's form, in which each result is a message of its own.
func (c *Client) messages(history []inference.Message, without option) (all []message) {
	validID := isID
	if without&optAnyID != 0 {
		validID = isShortID
	}
	for _, m := range wire.RepairCalls(history, validID) {
		if m.Role == inference.Assistant {
			all = append(all, c.assistantMessage(m, without))
			continue
		}
		before := len(all)
		for _, part := range m.Parts {
			if result, ok := part.(inference.ToolResult); ok {
				all = append(all, message{Role: toolRole, Content: new(wire.ResultText(result)), ToolCallID: result.CallID})
			}
		}
		text := m.Text()
		if text == "" && len(all) > before {
			continue
		}
		if without&optTextAfterResult != 0 && len(all) > 0 && all[len(all)-1].Role == toolRole {
			all = append(all, c.assistantMessage(inference.TextMessage(inference.Assistant, "I have the results."), without))
		}
		all = append(all, message{Role: m.Role, Content: &text})
	}
	return all
}

func (c *Client) assistantMessage(m inference.Message, without option) message {
	out := message{Role: inference.Assistant}
	for _, part := range m.Parts {
		if call, ok := part.(inference.ToolCall); ok {
			called := functionCall{call.Name, call.Arguments}
			out.ToolCalls = append(out.ToolCalls, toolCall{ID: call.ID, Type: "function", Function: called})
		}
	}
	if text := m.Text(); text != "" || len(out.ToolCalls) == 0 || without&optNullContent != 0 {
		out.Content = &text
	}
	for _, part := range m.Parts {
		if thought, ok := part.(inference.Reasoning); ok && without&optThoughts == 0 && !c.refusedThoughts.Has(thought) {
			out.restore(thought)
		}
	}
	if without&optMissingReasoning != 0 && out.ReasoningContent == "" {
		out.ReasoningContent = " " // Kimi refuses an empty one too
	}
	if without&optMissingSignature != 0 && len(out.ToolCalls) > 0 && out.ToolCalls[0].Extra.Google.Signature == "" {
		out.ToolCalls[0].Extra.Google.Signature = unsignedCall
	}
	return out
}
