package protocol

import (
	"crypto/rand"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"hearth/inference"
)

var callMarkup = regexp.MustCompile(`^(\s|</?tool_call>|` + "```(json)?" + `)*`)

// withWrittenCalls turns a reply whose text consists only of tool calls into real calls. A server leaves calls in the text
// if it accepts tools but does not know the format in which its model writes them.
func (n Native) withWrittenCalls(reply inference.Reply) inference.Reply {
	var calls []inference.ToolCall
	for rest := reply.Text; ; {
		rest = rest[len(callMarkup.FindString(rest)):]
		if rest == "" {
			break
		}
		var call struct {
			Name                  string
			Arguments, Parameters json.RawMessage
		}
		decoder := json.NewDecoder(strings.NewReader(rest))
		decoder.DisallowUnknownFields()
		err := decoder.Decode(&call)
		if call.Arguments == nil {
			call.Arguments = call.Parameters
		}
		offered := slices.ContainsFunc(n.Tools, func(spec inference.ToolSpec) bool { return spec.Name == call.Name })
		if err != nil || !offered || call.Arguments == nil {
			return reply
		}
		calls = append(calls, inference.ToolCall{ID: "call_" + rand.Text(), Name: call.Name, Arguments: string(call.Arguments)})
		rest = rest[decoder.InputOffset():]
	}
	if len(calls) > 0 {
		reply.Text, reply.Calls = "", calls
	}
	return reply
}
