package openai

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/inference/internal/wire"
)

// callPart is a tool call, or in a stream a piece of one.
type callPart struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string    `json:"name"`
		Arguments arguments `json:"arguments"`
	} `json:"function"`
	Extra extraContent `json:"extra_content"`
}

// arguments should come as a string that holds JSON. Some servers send the object itself.
type arguments string

func (a *arguments) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(a))
	}
	*a = arguments(data)
	return nil
}

// partialCall is a call whose pieces are still arriving.
type partialCall struct {
	index     int
	id, name  string
	arguments []byte
	signature string
}

func (c *partialCall) complete() bool {
	return bytes.HasSuffix(bytes.TrimSpace(c.arguments), []byte("}")) && json.Valid(c.arguments)
}

// calls gathers the tool calls of a reply.
type calls struct {
	all  []*partialCall
	size int
}

// add returns the call that part belongs to. whole says that the reply was not streamed.
func (c *calls) add(part callPart, whole bool) *partialCall {
	call := c.continued(part)
	if call == nil || whole {
		call = &partialCall{}
		if part.Index != nil {
			call.index = *part.Index
		}
		c.all = append(c.all, call)
	}
	call.id = cmp.Or(call.id, part.ID)
	call.name = cmp.Or(call.name, part.Function.Name)
	call.signature = cmp.Or(call.signature, part.Extra.Google.Signature)
	if string(call.arguments) == "{}" && part.Function.Arguments != "" {
		call.arguments = nil // some servers open a call with an empty object
	}
	call.arguments = append(call.arguments, part.Function.Arguments...)
	c.size += len(part.ID) + len(part.Function.Name) + len(part.Function.Arguments) + len(part.Extra.Google.Signature)
	return call
}

// continued returns the call that part continues, or nil if it starts one. Neither field can be relied on: servers
// leave out the index or the ID, number every call 0, or give every piece an ID of its own.
func (c *calls) continued(part callPart) *partialCall {
	var latest *partialCall
	for _, call := range slices.Backward(c.all) {
		if part.Index != nil && call.index != *part.Index {
			continue
		}
		if part.ID != "" && call.id == part.ID {
			latest = call
			break
		}
		latest = cmp.Or(latest, call)
	}
	if latest == nil {
		return nil
	}
	name := part.Function.Name
	var starts bool
	switch {
	case part.ID != "" && latest.id != "" && part.ID != latest.id:
		starts = name != "" || latest.name == "" || latest.complete()
	case name == "" || latest.name == "":
	case name != latest.name:
		starts = true
	default:
		// The same name again is either a second call or a server that repeats it in each piece.
		unmarked := part.Index == nil && part.ID == ""
		starts = (unmarked || strings.HasPrefix(string(part.Function.Arguments), "{")) && latest.complete()
	}
	if starts {
		return nil
	}
	return latest
}

func (c *calls) tooLarge() bool { return c.size > wire.MaxReply || len(c.all) > wire.MaxCalls }

// finish returns the calls, and the thoughts that carry Gemini's signatures for them.
func (c *calls) finish() (finished []inference.ToolCall, thoughts []inference.Reasoning) {
	for i, call := range c.all {
		finished = append(finished, inference.ToolCall{ID: call.id, Name: call.name, Arguments: string(call.arguments)})
		if call.signature != "" {
			thoughts = append(thoughts, opaque{Call: i, Signature: call.signature}.thought(""))
		}
	}
	wire.NameCalls(finished)
	return finished, thoughts
}

// text is each call's arguments on a line of their own. Some models wrap a JSON answer in a call although they were offered no tools.
func (c *calls) text() string {
	lines := make([]string, len(c.all))
	for i, call := range c.all {
		lines[i] = string(call.arguments)
	}
	return strings.Join(lines, "\n")
}
