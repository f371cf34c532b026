package protocol

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"hearth/agentcore/conversation"
	"hearth/agentcore/protocol/decision"
	"hearth/inference"
)

// Native uses the server's own tool calls.
type Native struct {
	// MayGiveUp offers a tool that ends the run as blocked.
	MayGiveUp bool
	// Tools are the tools whose calls are recognised even if the server left them in the reply's text.
	Tools []inference.ToolSpec
}

var giveUp = inference.ToolSpec{
	Name:        "give_up",
	Description: "End the task because the goal cannot be reached. To finish a task that went well, answer in text instead.",
	Parameters: json.RawMessage(`{"type":"object","properties":{` +
		`"reason":{"type":"string","description":"Why, and what the user can do."}},"required":["reason"]}`),
}

// Name implements Protocol.
func (Native) Name() string { return "tools" }

// Format implements Protocol.
func (Native) Format() string { return "Call one of your tools, or give your answer in plain words." }

// Write implements Protocol.
func (n Native) Write(request *inference.Request, system string, messages []conversation.Message, offer Offer) {
	request.Tools, request.AnswerNow = offer.Tools, offer.Step == AnswerNow
	if n.MayGiveUp {
		request.Tools = append(slices.Clip(request.Tools), giveUp)
	}
	request.Messages = []inference.Message{inference.TextMessage(inference.System, system)}
	var open []conversation.Call // those that the next message must answer
	for _, m := range messages {
		switch r := m.Reply; {
		case r == nil:
			request.Messages = append(request.Messages, resultsMessage(open, m.Parts))
			open = nil
		case r.Raw != "" || len(r.Calls) == 0 && len(r.Thoughts) == 0:
			request.Messages = append(request.Messages, inference.TextMessage(inference.Assistant, orNoReply(cmp.Or(r.Raw, r.Text))))
		default:
			request.Messages = append(request.Messages, callsMessage(r))
			open = r.Calls
		}
	}
}

func callsMessage(r *conversation.Reply) inference.Message {
	m := inference.Message{Role: inference.Assistant}
	for _, thought := range r.Thoughts {
		m.Parts = append(m.Parts, thought)
	}
	if strings.TrimSpace(r.Text) != "" {
		m.Parts = append(m.Parts, inference.Text(r.Text))
	}
	for _, call := range r.Calls {
		m.Parts = append(m.Parts, inference.ToolCall(call))
	}
	return m
}

// resultsMessage gives every call a result, as servers demand, and puts the other parts after those.
func resultsMessage(calls []conversation.Call, parts []conversation.Part) inference.Message {
	m := inference.Message{Role: inference.User}
	rest := slices.Clone(parts)
	for _, call := range calls {
		result := inference.ToolResult{CallID: call.ID, Name: call.Name}
		var own []conversation.Part
		rest = slices.DeleteFunc(rest, func(p conversation.Part) bool {
			if p.Call == call.ID {
				own = append(own, p)
				result.Failed = result.Failed || p.Failed
			}
			return p.Call == call.ID
		})
		result.Text = cmp.Or(joinParts(own), "There is no result, since the run ended first. It may not have run.")
		m.Parts = append(m.Parts, result)
	}
	if len(rest) > 0 {
		m.Parts = append(m.Parts, inference.Text(joinParts(rest)))
	}
	return m
}

// Read implements Protocol.
func (n Native) Read(reply inference.Reply) (Move, error) {
	if len(reply.Calls) == 0 {
		reply = n.withWrittenCalls(reply)
	}
	switch {
	case len(reply.Calls) > 0:
		return readCalls(reply)
	case decision.Attempted(reply.Text):
		return Decisions{}.Read(reply)
	case strings.TrimSpace(reply.Text) == "":
		return Move{}, errors.New("it was empty")
	}
	return Move{Reply: conversation.Reply{Text: reply.Text, Thoughts: reply.Thoughts}}, nil
}

// maxCalls bounds one reply, as a model that loops can write calls without end.
const maxCalls = 32

func readCalls(reply inference.Reply) (Move, error) {
	last := reply.Calls[len(reply.Calls)-1]
	switch {
	case len(reply.Calls) > maxCalls:
		return Move{}, errors.New("it has too many calls; make a few at a time")
	case reply.Finish == inference.FinishLength && !json.Valid([]byte(last.Arguments)):
		return Move{}, errors.New("a call is not complete")
	case len(reply.Calls) == 1 && last.Name == giveUp.Name:
		var arguments struct{ Reason string }
		_ = json.Unmarshal([]byte(last.Arguments), &arguments) // the model gives up even if the arguments are invalid
		reason := cmp.Or(arguments.Reason, reply.Text, "The goal cannot be reached.")
		return Move{Reply: conversation.Reply{Text: reason}, Blocked: true}, nil
	}
	move := Move{Reply: conversation.Reply{Text: strings.TrimSpace(reply.Text), Thoughts: reply.Thoughts}}
	for _, call := range reply.Calls {
		// Some servers give all calls of a reply one ID, which would mix up their results.
		for slices.ContainsFunc(move.Calls, func(other conversation.Call) bool { return other.ID == call.ID }) {
			call.ID += "x"
		}
		move.Calls = append(move.Calls, conversation.Call(call))
	}
	return move, nil
}
