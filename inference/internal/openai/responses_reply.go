package openai

import (
	"cmp"
	"encoding/json"
	"io"

	"hearth/inference"
	"hearth/inference/internal/wire"
)

// responsesEvent is one event of a stream. A reply that was not streamed has the fields of a response itself.
type responsesEvent struct {
	response
	Type     string          `json:"type"`
	Delta    string          `json:"delta"`
	Index    int             `json:"output_index"`
	Item     outputItem      `json:"item"`
	Response response        `json:"response"`
	Message  string          `json:"message"`
	Code     json.RawMessage `json:"code"`
}

type response struct {
	Object     string         `json:"object"`
	Output     []outputItem   `json:"output"`
	Error      *wire.APIError `json:"error"`
	Incomplete struct {
		Reason inference.Finish `json:"reason"`
	} `json:"incomplete_details"`
	Usage struct {
		Input   int `json:"input_tokens"`
		Output  int `json:"output_tokens"`
		Details struct {
			Cached int `json:"cached_tokens"`
		} `json:"input_tokens_details"`
	} `json:"usage"`
}

type outputItem struct {
	Type      string    `json:"type"`
	ID        string    `json:"id"`
	CallID    string    `json:"call_id"`
	Name      string    `json:"name"`
	Arguments arguments `json:"arguments"`
	Encrypted string    `json:"encrypted_content"`
	Content   []struct {
		Text    string `json:"text"`
		Refusal string `json:"refusal"`
	} `json:"content"`
}

// takeResponse is take for the Responses protocol.
func (r *receiver) takeResponse(data []byte) error {
	var e responsesEvent
	if err := json.Unmarshal(data, &e); err != nil {
		return r.from.Malformed(err)
	}
	if failure := cmp.Or(e.Error, e.Response.Error); failure != nil {
		return r.from.Failed(failure)
	}
	r.choices = r.choices || e.Type != "" || e.Object == "response"
	switch e.Type {
	case "error":
		return r.from.Failed(&wire.APIError{Message: e.Message, Code: e.Code})
	case "response.output_text.delta", "response.refusal.delta":
		return r.say("", e.Delta)
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		return r.say(e.Delta, "")
	case "response.output_item.added":
		if e.Item.Type == callItem {
			return r.takePiece(e.Item.piece(e.Index), true)
		}
	case "response.function_call_arguments.delta":
		return r.takePiece(outputItem{Type: callItem, Arguments: arguments(e.Delta)}.piece(e.Index), false)
	case "response.output_item.done":
		return r.takeFinishedItem(e.Item, e.Index)
	case "response.completed", "response.incomplete":
		return r.endResponse(e.Response)
	case "":
		for i, item := range e.Output {
			if err := r.takePiece(item.piece(i), true); err != nil {
				return err
			}
		}
		if e.Object == "response" {
			return r.endResponse(e.response)
		}
	}
	return nil
}

// takeFinishedItem takes what the events before did not carry.
func (r *receiver) takeFinishedItem(item outputItem, index int) error {
	switch item.Type {
	case reasoningItem:
		return r.takePiece(item.piece(index), true)
	case callItem:
		whole := item.piece(index)
		if call := r.calls.continued(callPart{Index: &index}); call == nil || len(call.arguments) == 0 {
			return r.takePiece(whole, false)
		}
	}
	return nil
}

func (r *receiver) endResponse(whole response) error {
	r.reply.Usage = inference.Usage{Prompt: whole.Usage.Input, Cached: whole.Usage.Details.Cached, Completion: whole.Usage.Output}
	r.reply.Finish = cmp.Or(whole.Incomplete.Reason, inference.FinishStop)
	return io.EOF
}

// piece returns the item as the chat protocol would have sent it.
func (item outputItem) piece(index int) *piece {
	var p piece
	switch item.Type {
	case messageItem:
		for _, part := range item.Content {
			p.Content.text += part.Text + part.Refusal
		}
	case callItem:
		call := callPart{Index: &index, ID: item.CallID}
		call.Function.Name = item.Name
		call.Function.Arguments = item.Arguments
		p.ToolCalls = []callPart{call}
	case reasoningItem:
		if item.Encrypted != "" {
			p.Details = []detail{{Type: encryptedDetail, ID: item.ID, Data: item.Encrypted}}
		}
	}
	return &p
}
