package scripted

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// Rule returns a vendor's error message if it would refuse a request's body, or else "".
type Rule func(body []byte) string

// Strict gives reply only to a request that keeps every rule, and else a 400.
func Strict(reply Reply, rules ...Rule) Reply {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // the server has read it once already
		for _, rule := range rules {
			if said := rule(body); said != "" {
				Fail(http.StatusBadRequest, said)(w, r)
				return
			}
		}
		reply(w, r)
	}
}

type chatMessage struct {
	Role       string
	Reasoning  string `json:"reasoning_content"`
	ToolCallID string `json:"tool_call_id"`
	Calls      []struct {
		ID       string
		Function struct{ Name, Arguments string }
		Extra    struct {
			Google struct {
				Signature string `json:"thought_signature"`
			}
		} `json:"extra_content"`
	} `json:"tool_calls"`
}

// chatRule makes a Rule of a check on each message of OpenAI's protocol.
func chatRule(check func(all []chatMessage, i int) string) Rule {
	return func(body []byte) string {
		var request struct{ Messages []chatMessage }
		if err := json.Unmarshal(body, &request); err != nil {
			return err.Error()
		}
		for i := range request.Messages {
			if said := check(request.Messages, i); said != "" {
				return said
			}
		}
		return ""
	}
}

var wellFormed = regexp.MustCompile(`^[a-zA-Z0-9_-]+$`)

// OpenAIRule wants each call well-formed, and answered by the messages that follow it.
func OpenAIRule() Rule {
	return chatRule(func(all []chatMessage, i int) string {
		for j, call := range all[i].Calls {
			switch {
			case len(call.ID) > 40:
				return fmt.Sprintf("Invalid 'messages[%d].tool_calls[%d].id': string too long. Expected a string with maximum length 40.",
					i, j)
			case !wellFormed.MatchString(call.Function.Name):
				return fmt.Sprintf("Invalid 'messages[%d].tool_calls[%d].function.name': does not match pattern.", i, j)
			case !json.Valid([]byte(call.Function.Arguments)):
				return "Failed to parse tool call arguments as JSON"
			case i+1+j >= len(all) || all[i+1+j].Role != "tool" || all[i+1+j].ToolCallID != call.ID:
				return "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'."
			}
		}
		return ""
	})
}

// MistralRule wants IDs of nine letters and digits, and no user's message after a result.
func MistralRule() Rule {
	return chatRule(func(all []chatMessage, i int) string {
		for _, call := range all[i].Calls {
			if !regexp.MustCompile(`^[a-zA-Z0-9]{9}$`).MatchString(call.ID) {
				return "Tool call id was " + call.ID + " but must be a-z, A-Z, 0-9, with a length of 9."
			}
		}
		if i > 0 && all[i].Role == "user" && all[i-1].Role == "tool" {
			return "Unexpected role 'user' after role 'tool'"
		}
		return ""
	})
}

// ReasoningRule is DeepSeek's and Kimi's: every message of the assistant brings its reasoning.
func ReasoningRule() Rule {
	return chatRule(func(all []chatMessage, i int) string {
		if all[i].Role == "assistant" && all[i].Reasoning == "" {
			return "The `reasoning_content` in the thinking mode must be passed back to the API."
		}
		return ""
	})
}

// GeminiRule wants a signature on the first call of each step.
func GeminiRule() Rule {
	return chatRule(func(all []chatMessage, i int) string {
		if len(all[i].Calls) > 0 && all[i].Calls[0].Extra.Google.Signature == "" {
			return "Function call is missing a thought_signature in functionCall parts. This is required for tools to work correctly."
		}
		return ""
	})
}

type anthropicBlock struct {
	Type, Text, ID, Name, Signature string
	Thinking                        *string
	Input                           map[string]json.RawMessage
	ToolUseID                       string `json:"tool_use_id"`
}

// AnthropicRule checks a request that holds tools. signed gives the text that each valid signature belongs to.
func AnthropicRule(signed map[string]string) Rule {
	return func(body []byte) string {
		var request struct {
			Thinking struct{ Type string }
			Messages []struct{ Content []anthropicBlock }
		}
		if err := json.Unmarshal(body, &request); err != nil {
			return err.Error()
		}
		if strings.Count(string(body), `"cache_control"`) > 4 {
			return "A maximum of 4 blocks with cache_control may be provided."
		}
		var used, unanswered []string
		for i, message := range request.Messages {
			for _, id := range unanswered {
				first := message.Content[:min(len(unanswered), len(message.Content))]
				if !slices.ContainsFunc(first, func(b anthropicBlock) bool { return b.ToolUseID == id }) {
					return "`tool_use` ids were found without `tool_result` blocks immediately after: " + id
				}
			}
			unanswered = nil
			for _, block := range message.Content {
				if said := block.fault(signed, used); said != "" {
					return fmt.Sprintf("messages.%d: %s", i, said)
				}
				if block.Type == "tool_use" {
					used, unanswered = append(used, block.ID), append(unanswered, block.ID)
				}
			}
			lastCalls := len(unanswered) > 0 && i == len(request.Messages)-2
			if lastCalls && request.Thinking.Type == "enabled" && !strings.HasSuffix(message.Content[0].Type, "thinking") {
				return "Expected `thinking` or `redacted_thinking`, but found `tool_use`."
			}
		}
		return ""
	}
}

func (b anthropicBlock) fault(signed map[string]string, usedIDs []string) string {
	thought, valid := signed[b.Signature]
	switch {
	case b.Type == "text" && strings.TrimSpace(b.Text) == "":
		return "text content blocks must contain non-whitespace text"
	case b.Type == "thinking" && (!valid || b.Thinking == nil || *b.Thinking != thought):
		return "Invalid `signature` in `thinking` block"
	case b.Type != "tool_use":
	case !wellFormed.MatchString(b.ID) || !wellFormed.MatchString(b.Name):
		return "String should match pattern '^[a-zA-Z0-9_-]+$'"
	case slices.Contains(usedIDs, b.ID):
		return "`tool_use` ids must be unique"
	case b.Input == nil:
		return "tool_use.input: Input should be a valid dictionary"
	}
	return ""
}
