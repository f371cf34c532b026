package openai

import (
	"encoding/json"

	"hearth/inference"
	"hearth/inference/internal/wire"
)

// OpenAI offers some models only through its Responses protocol, and its newer models can call tools while reasoning
// only there. A client switches to that protocol when the server says so.

type responsesBody struct {
	Model           string          `json:"model"`
	Input           []inputItem     `json:"input"`
	Tools           []responsesTool `json:"tools,omitempty"`
	ToolChoice      string          `json:"tool_choice,omitempty"`
	Stream          bool            `json:"stream"`
	MaxOutputTokens int             `json:"max_output_tokens,omitempty"`
	Temperature     *float64        `json:"temperature,omitempty"`
	TopP            json.Number     `json:"top_p,omitempty"`
	Reasoning       struct {
		Effort string `json:"effort"`
	} `json:"reasoning,omitzero"`
	Text struct {
		Format *textFormat `json:"format"`
	} `json:"text,omitzero"`
	// Store is always false. Its default would keep the conversation in the user's account.
	Store   bool     `json:"store"`
	Include []string `json:"include,omitempty"`
}

type textFormat struct {
	Type string `json:"type"`
	namedSchema
}

type responsesTool struct {
	Type string `json:"type"`
	function
	// Strict is always false. Its default would make every optional argument required.
	Strict bool `json:"strict"`
}

// inputItem is a message, a call, a result or a thought.
type inputItem struct {
	Type      string          `json:"type"`
	Role      inference.Role  `json:"role,omitempty"`
	Content   string          `json:"content,omitempty"`
	Phase     string          `json:"phase,omitempty"`
	CallID    string          `json:"call_id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Arguments string          `json:"arguments,omitempty"`
	Output    string          `json:"output,omitempty"`
	ID        string          `json:"id,omitempty"`
	Summary   json.RawMessage `json:"summary,omitempty"`
	Encrypted string          `json:"encrypted_content,omitempty"`
}

const (
	messageItem   = "message"
	callItem      = "function_call"
	resultItem    = "function_call_output"
	reasoningItem = "reasoning"
	// leastOutput is the lowest max_output_tokens that is accepted.
	leastOutput = 16
)

// wantsResponses reports whether a refusal says to use the Responses protocol.
func wantsResponses(refusal *wire.StatusError) bool {
	return refusal.Names("v1/responses", "responses api", "not a chat model")
}

// asResponses translates b, so that whatever a server refuses is left out in both protocols alike.
func (b requestBody) asResponses() responsesBody {
	out := responsesBody{Model: b.Model, ToolChoice: b.ToolChoice, Stream: b.Stream, Temperature: b.Temperature, TopP: b.TopP}
	out.Reasoning.Effort = b.ReasoningEffort
	if limit := max(b.MaxTokens, b.MaxCompletionTokens); limit > 0 {
		out.MaxOutputTokens = max(limit, leastOutput)
	}
	if b.ResponseFormat != nil {
		out.Text.Format = &textFormat{Type: b.ResponseFormat.Type, namedSchema: b.ResponseFormat.JSONSchema}
	}
	for _, t := range b.Tools {
		out.Tools = append(out.Tools, responsesTool{Type: t.Type, function: t.Function})
	}
	if len(b.Tools) > 0 {
		out.Include = []string{"reasoning.encrypted_content"}
	}
	for _, m := range b.Messages {
		out.Input = append(out.Input, m.inputItems()...)
	}
	return out
}

func (m message) inputItems() (items []inputItem) {
	if m.Role == toolRole {
		return []inputItem{{Type: resultItem, CallID: m.ToolCallID, Output: *m.Content}}
	}
	if m.Content != nil && *m.Content != "" {
		said := inputItem{Type: messageItem, Role: m.Role, Content: *m.Content}
		if len(m.ToolCalls) > 0 {
			said.Phase = "commentary" // or the model takes its own remark for a final answer
		}
		items = append(items, said)
	}
	for _, call := range m.ToolCalls {
		items = append(items, inputItem{Type: callItem, CallID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
	}
	if len(items) == 0 {
		return nil // a thought is refused unless something follows it
	}
	var thoughts []inputItem
	for _, d := range m.Details {
		if d.Type == encryptedDetail {
			thoughts = append(thoughts, inputItem{Type: reasoningItem, ID: d.ID, Summary: json.RawMessage("[]"), Encrypted: d.Data})
		}
	}
	return append(thoughts, items...)
}
