package ollama

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"

	"hearth/inference"
	"hearth/inference/internal/wire"
)

// LacksTools reports whether Ollama lists the model's capabilities, and tools are not among them.
func (c *Client) LacksTools(ctx context.Context) bool {
	if c.hasTools.Load() {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, c.Endpoint.NextWait)
	defer cancel()
	e := c.Endpoint
	e.Once = true
	shown, err := library(e).Show(ctx, &api.ShowRequest{Model: e.Model})
	if err != nil {
		return false // the request itself reports what is wrong
	}
	lacks := len(shown.Capabilities) > 0 && !slices.Contains(shown.Capabilities, model.CapabilityTools)
	if size, ok := shown.ModelInfo["general.parameter_count"].(float64); ok && size < float64(c.MinParameters) {
		lacks = true
	}
	c.hasTools.Store(!lacks)
	return lacks
}

func tools(specs []inference.ToolSpec) (all api.Tools) {
	for _, spec := range specs {
		function := api.ToolFunction{Name: spec.Name, Description: spec.Description}
		// Ollama reads only part of JSON Schema, and refuses the request for the rest. The model can still read the
		// schema as text.
		if json.Unmarshal(wire.Parameters(spec), &function.Parameters) != nil {
			function.Parameters = api.ToolFunctionParameters{Type: "object"}
			function.Description += "\nThe schema of its arguments: " + string(spec.Parameters)
		}
		if function.Parameters.Properties == nil {
			function.Parameters.Properties = api.NewToolPropertiesMap()
		}
		all = append(all, api.Tool{Type: "function", Function: function})
	}
	return all
}

// messages writes a history in the protocol's form, in which each result is a message of its own.
func messages(history []inference.Message) (all []api.Message) {
	for _, m := range wire.RepairCalls(history, func(id string) bool { return id != "" }) {
		message := api.Message{Role: string(m.Role), Content: m.Text()}
		hasResults := false
		for _, part := range m.Parts {
			switch part := part.(type) {
			case inference.Reasoning:
				message.Thinking += part.Text
			case inference.ToolCall:
				function := api.ToolCallFunction{Index: len(message.ToolCalls), Name: part.Name}
				if json.Unmarshal([]byte(part.Arguments), &function.Arguments) != nil {
					function.Arguments = api.NewToolCallFunctionArguments() // such as a number that is out of range
				}
				message.ToolCalls = append(message.ToolCalls, api.ToolCall{ID: part.ID, Function: function})
			case inference.ToolResult:
				all = append(all, api.Message{Role: "tool", Content: wire.ResultText(part), ToolName: part.Name, ToolCallID: part.CallID})
				hasResults = true
			}
		}
		if !hasResults || message.Content != "" {
			all = append(all, message)
		}
	}
	return all
}

// collector gathers the calls of a reply, each of which Ollama sends whole, and the thinking that goes back with them.
type collector struct {
	calls    []inference.ToolCall
	thinking []byte
	size     int
}

// add reports false once the calls are too large.
func (c *collector) add(message api.Message, emit func(inference.Event)) bool {
	c.thinking = append(c.thinking, message.Thinking...)
	for _, call := range message.ToolCalls {
		arguments := call.Function.Arguments.String()
		c.calls = append(c.calls, inference.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: arguments})
		c.size += len(call.ID) + len(call.Function.Name) + len(arguments)
		emit(inference.Event{Kind: inference.EventToolCall, Text: call.Function.Name})
	}
	return c.size <= wire.MaxReply && len(c.calls) <= wire.MaxCalls
}

func (c *collector) finish() (calls []inference.ToolCall, thoughts []inference.Reasoning) {
	if len(c.calls) > 0 && len(c.thinking) > 0 {
		thoughts = []inference.Reasoning{{Text: string(c.thinking)}}
	}
	wire.NameCalls(c.calls)
	return c.calls, thoughts
}
