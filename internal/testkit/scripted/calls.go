package scripted

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
)

// Call is a model's call of a tool.
type Call struct{ Name, Arguments string }

// ToolCall is a call in a recorded message.
type ToolCall struct{ ID, Name, Arguments string }

// UnmarshalJSON reads OpenAI's and Ollama's form.
func (c *ToolCall) UnmarshalJSON(data []byte) error {
	var call struct {
		ID       string
		Function struct {
			Name      string
			Arguments text
		}
	}
	err := json.Unmarshal(data, &call)
	*c = ToolCall{call.ID, call.Function.Name, string(call.Function.Arguments)}
	return err
}

// text is a JSON string's value, or any other JSON as it was written.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = text(data)
	return nil
}

// content is a string, or the texts of Anthropic's list of content blocks.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(c))
	}
	var blocks []struct{ Text, Content content }
	err := json.Unmarshal(data, &blocks)
	for _, block := range blocks {
		*c += block.Text + block.Content
	}
	return err
}

// UnmarshalJSON reads a message of any of the protocols.
func (m *Message) UnmarshalJSON(data []byte) error {
	type fields Message
	var message struct {
		*fields
		Content content `json:"content"`
	}
	message.fields = (*fields)(m)
	err := json.Unmarshal(data, &message)
	m.Content = string(message.Content)
	return err
}

// readTools fills in what r.Body says of tools.
func (r *Request) readTools() error {
	var body struct {
		Tools []struct {
			Name     string
			Function struct{ Name string }
		}
		Choice text `json:"tool_choice"`
	}
	err := json.Unmarshal([]byte(r.Body), &body)
	for _, tool := range body.Tools {
		r.Tools = append(r.Tools, tool.Name+tool.Function.Name)
	}
	r.ToolChoice = string(body.Choice)
	return err
}

var lastCallID atomic.Int64

// Calls streams text, which may be empty, and then the calls in small pieces, as OpenAI does. No two calls get the same ID.
func Calls(text string, calls ...Call) Reply {
	return func(w http.ResponseWriter, r *http.Request) {
		const event = `data: {"choices":[{"delta":{"content":null,"tool_calls":[{"index":%d,%s}]}}]}` + "\n\n"
		events := deltas(text)
		for i, call := range calls {
			start := fmt.Sprintf(`"id":"call_%d","type":"function","function":{"name":%s,"arguments":""}`,
				lastCallID.Add(1), quote(call.Name))
			events = append(events, fmt.Sprintf(event, i, start))
			for piece := range slices.Chunk([]rune(call.Arguments), pieceSize) {
				events = append(events, fmt.Sprintf(event, i, `"function":{"arguments":`+quote(string(piece))+`}`))
			}
		}
		Raw(append(events, ending("tool_calls")...)...)(w, r)
	}
}

// NoTools refuses a request for its tools, as Ollama does.
func NoTools() Reply { return Fail(http.StatusBadRequest, "scripted does not support tools") }
