package anthropic

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"hearth/inference"
	"hearth/inference/internal/wire"
)

// Event is one event of a stream, or a whole message that was not streamed.
// Claude Code prints the same events.
type Event struct {
	Type    string `json:"type"`
	Index   int    `json:"index"`
	Message struct {
		Usage Usage `json:"usage"`
	} `json:"message"`
	Block      Piece          `json:"content_block"`
	Delta      Piece          `json:"delta"`
	Content    []Piece        `json:"content"`
	StopReason string         `json:"stop_reason"`
	Usage      Usage          `json:"usage"`
	Error      *wire.APIError `json:"error"`
}

// Piece is a content block, or a change to one or to the message.
type Piece struct {
	Text       string `json:"text"`
	Thinking   string `json:"thinking"`
	StopReason string `json:"stop_reason"`

	Type        string          `json:"type"`
	Signature   string          `json:"signature"`
	Data        string          `json:"data"`
	ID          string          `json:"id"`
	Name        string          `json:"name"`
	Input       json.RawMessage `json:"input"`
	PartialJSON string          `json:"partial_json"`
}

// Usage counts tokens. Input leaves out those that went into the cache or came from it.
type Usage struct {
	Input      int `json:"input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	Output     int `json:"output_tokens"`
}

// Into raises total to u. The counts of a stream are running totals.
func (u Usage) Into(total *inference.Usage) {
	total.Prompt = max(total.Prompt, u.Input+u.CacheWrite+u.CacheRead)
	total.Cached, total.Completion = max(total.Cached, u.CacheRead), max(total.Completion, u.Output)
}

// Finish translates a stop reason.
func Finish(reason string) inference.Finish {
	switch reason {
	case "", "end_turn", "stop_sequence", callBlock:
		return inference.FinishStop
	case "max_tokens", "model_context_window_exceeded":
		return inference.FinishLength
	}
	return inference.Finish(reason)
}

// read assembles a reply from its events. offered says that the request held tools.
func read(from wire.Endpoint, body io.Reader, offered bool, emit func(inference.Event)) (reply inference.Reply, err error) {
	emitter := wire.StreamEmitter{Server: from.Server, Emit: emit}
	started, reason := false, ""
	var gathered partialBlocks
	take := func(index int, p Piece, starts bool) error {
		if err := emitter.Say(p.Thinking, p.Text); err != nil || !offered {
			return err
		}
		if block := gathered.add(index, p, starts); block != nil && block.start.Type == callBlock {
			emit(inference.Event{Kind: inference.EventToolCall, Text: block.start.Name})
		}
		if gathered.tooLarge() {
			return wire.TooLong(from.Server)
		}
		return nil
	}
	ending, err := from.Read(body, func(data []byte) error {
		var e Event
		if err := json.Unmarshal(data, &e); err != nil {
			return from.Malformed(err)
		}
		if e.Error != nil {
			return from.Failed(e.Error)
		}
		started, reason = started || e.Type != "", cmp.Or(e.Delta.StopReason, e.StopReason, reason)
		e.Message.Usage.Into(&reply.Usage)
		e.Usage.Into(&reply.Usage)
		for i, p := range e.Content {
			if err := take(i, p, true); err != nil {
				return err
			}
		}
		switch e.Type {
		case "content_block_start":
			return take(e.Index, e.Block, true)
		case "content_block_delta":
			return take(e.Index, e.Delta, false)
		case "message_stop":
			return io.EOF
		}
		return nil
	})
	switch {
	case err != nil:
	case !started && ending != wire.Broken:
		err = fmt.Errorf("%s sent no message; check that the URL is that of Anthropic's Messages protocol", from.Server)
	case ending != wire.Whole && reason == "":
		err = from.Cut()
	case reason == "refusal" && !emitter.Answered:
		err = fmt.Errorf("%s declined to answer; reword the request, or use another profile", from.Server)
	case reason != "refusal": // a refusal can cut a call short
		reply.Calls, reply.Thoughts = gathered.finish()
	}
	reply.Finish = Finish(reason)
	return reply, err
}
