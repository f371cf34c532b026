package protocol

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"hearth/agentcore/conversation"
	"hearth/agentcore/protocol/decision"
	"hearth/inference"
)

// Decisions has the model reply with one JSON object a turn.
type Decisions struct {
	// Bounded limits the length of every string, so that a small model that loops still closes its object.
	Bounded bool
	// LookupsOnly is for a question whose answer is asked for separately, in prose.
	// The only final decision is then that the model has looked up enough.
	LookupsOnly bool
}

// Name implements Protocol.
func (Decisions) Name() string { return "json" }

// Format implements Protocol.
func (Decisions) Format() string { return "Reply with exactly one JSON object in the format given." }

// Write implements Protocol.
func (d Decisions) Write(request *inference.Request, system string, messages []conversation.Message, offer Offer) {
	request.Schema = d.forms(offer).Schema()
	request.Messages = textMessages(system, messages, asDecision)
}

func (d Decisions) forms(offer Offer) decision.Forms {
	forms := decision.Forms{Bounded: d.Bounded, Ready: d.LookupsOnly, Final: !d.LookupsOnly && offer.Step != LookFirst}
	if offer.Step == AnswerNow {
		return forms
	}
	for _, spec := range offer.Tools {
		switch spec.Name {
		case Shell:
			forms.Commands = decision.MaxCommands
			if offer.Step != AnyStep {
				forms.Commands = 1
			}
			forms.Changes = offer.Step != LookFirst
		case WebSearch:
			forms.Web = true
		case Edit, WebRead:
		default:
			forms.Tools = append(forms.Tools, spec.Name)
		}
	}
	return forms
}

// asDecision rewrites a reply from another protocol as a JSON decision.
func asDecision(r *conversation.Reply) string {
	if r.Raw != "" || len(r.Calls) == 0 {
		return orNoReply(cmp.Or(r.Raw, r.Text))
	}
	objects := make([]string, len(r.Calls))
	for i, call := range r.Calls {
		objects[i] = fmt.Sprintf(`{"summary":%s,"action":%q,"tool":%s,"arguments":%s}`,
			mustJSON(r.Text), decision.UseTool, mustJSON(call.Name), call.Arguments)
	}
	return strings.Join(objects, "\n")
}

// Describe describes the tools that the system prompt does not cover, or is empty.
func (Decisions) Describe(tools []inference.ToolSpec) string {
	lines := toolLines(tools, Shell, Edit, WebSearch, WebRead)
	if lines == "" {
		return ""
	}
	return "You may also use a tool:\n" + `{"summary":"…","action":"use_tool","tool":"NAME","arguments":{…}}` + "\n" + lines
}

// Read implements Protocol.
func (d Decisions) Read(reply inference.Reply) (Move, error) {
	if len(reply.Calls) > 0 { // some servers turn any reply that looks like a call into one
		return readCalls(reply)
	}
	parsed, err := decision.Parse(reply.Text)
	if err == nil && d.Bounded {
		err = parsed.CheckWhole()
	}
	if err != nil {
		return Move{}, err
	}
	return moveOf(parsed, reply.Text), nil
}

// shellArguments are those of the tool Shell that a decision can give.
type shellArguments struct {
	decision.Command
	Confirm bool `json:"confirm,omitempty"`
}

// moveOf turns a decision into calls: its edits, and then its commands.
func moveOf(d decision.Decision, raw string) Move {
	if d.Final() {
		return Move{Reply: conversation.Reply{Text: d.Answer, Raw: raw}, Blocked: d.Action == decision.Blocked}
	}
	move := Move{Reply: conversation.Reply{Text: d.Summary, Raw: raw}}
	call := func(name, arguments string) {
		move.Calls = append(move.Calls, conversation.Call{ID: fmt.Sprint("step", len(move.Calls)+1), Name: name, Arguments: arguments})
	}
	switch d.Action {
	case decision.WebSearch:
		call(WebSearch, `{"queries":`+mustJSON(d.Queries)+`}`)
	case decision.WebExtract:
		call(WebRead, `{"url":`+mustJSON(d.URL)+`}`)
	case decision.UseTool:
		call(d.Tool, cmp.Or(string(d.Arguments), "{}"))
	default:
		for _, e := range d.Edits {
			call(Edit, mustJSON(e))
		}
		for _, c := range d.Commands {
			call(Shell, mustJSON(shellArguments{c, d.Action == decision.NeedsConfirmation}))
		}
	}
	return move
}

func mustJSON[T string | []string | decision.Edit | editArguments | shellArguments](value T) string {
	encoded, _ := json.Marshal(value) // each of these types has a JSON form
	return string(encoded)
}
