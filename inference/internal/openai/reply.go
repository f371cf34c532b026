package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"hearth/inference"
	"hearth/inference/internal/wire"
)

// chunk is one event of a stream, or a whole reply that was not streamed.
type chunk struct {
	Choices []struct {
		Delta        *piece           `json:"delta"`
		Message      piece            `json:"message"`
		FinishReason inference.Finish `json:"finish_reason"`
	} `json:"choices"`
	Usage *usage `json:"usage"`
	Groq  struct {
		Usage *usage `json:"usage"`
	} `json:"x_groq"`
	Timings struct {
		Cached int `json:"cache_n"`
	} `json:"timings"`
	Error *wire.Complaint `json:"error"`
	// MiniMax reports errors here, under a status of 200.
	Base struct {
		Code    int    `json:"status_code"`
		Message string `json:"status_msg"`
	} `json:"base_resp"`
}

type usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Details    struct {
		Cached int `json:"cached_tokens"`
	} `json:"prompt_tokens_details"`
}

type piece struct {
	Content          content    `json:"content"`
	Refusal          string     `json:"refusal"`
	ReasoningContent string     `json:"reasoning_content"`
	Reasoning        string     `json:"reasoning"`
	Details          []detail   `json:"reasoning_details"`
	ToolCalls        []callPart `json:"tool_calls"`
}

// content is a string or, from Mistral's reasoning models, a list of typed parts.
type content struct{ text, reasoning string }

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	type text struct {
		Text string `json:"text"`
	}
	var parts []struct {
		text
		Thinking []text `json:"thinking"`
	}
	err := json.Unmarshal(data, &parts)
	var answer, reasoning []byte
	for _, part := range parts {
		answer = append(answer, part.Text...)
		for _, thought := range part.Thinking {
			reasoning = append(reasoning, thought.Text...)
		}
	}
	c.text, c.reasoning = string(answer), string(reasoning)
	return err
}

// receiver folds chunks into a reply.
type receiver struct {
	from     wire.Endpoint
	speaker  wire.Speaker
	reply    inference.Reply
	calls    calls
	thoughts thoughts
	choices  bool
	// offered says that the request held tools.
	offered bool
}

func read(from wire.Endpoint, body io.Reader, offered bool, emit func(inference.Event)) (inference.Reply, error) {
	r := receiver{from: from, offered: offered, speaker: wire.Speaker{Server: from.Server, Emit: emit}}
	ending, err := from.Read(body, r.take)
	switch {
	case err != nil:
	case !r.choices && ending != wire.Broken:
		err = fmt.Errorf("%s sent no chat reply; check that the URL is an OpenAI-compatible base URL, which usually ends in /v1", from.Server)
	case ending != wire.Whole && r.reply.Finish == "":
		err = from.Cut()
	case offered:
		calls, signatures := r.calls.finish()
		r.reply.Calls, r.reply.Thoughts = calls, append(r.thoughts.finish(), signatures...)
	case !r.speaker.Answered:
		err = r.speaker.Say("", r.calls.text())
	}
	if r.reply.Finish == "" || r.reply.Finish == "tool_calls" {
		r.reply.Finish = inference.FinishStop
	}
	return r.reply, err
}

func (r *receiver) take(data []byte) error {
	var c chunk
	if err := json.Unmarshal(data, &c); err != nil {
		return r.from.Malformed(err)
	}
	if c.Base.Code != 0 {
		c.Error = &wire.Complaint{Message: c.Base.Message}
	}
	if c.Error != nil && r.offered && !r.choices {
		return r.from.FailedAtStart(c.Error)
	}
	if c.Error != nil {
		return r.from.Failed(c.Error)
	}
	total := &r.reply.Usage
	if u := cmp.Or(c.Usage, c.Groq.Usage); u != nil {
		total.Prompt, total.Completion, total.Cached = u.Prompt, u.Completion, cmp.Or(u.Details.Cached, total.Cached)
	}
	total.Cached = cmp.Or(total.Cached, c.Timings.Cached)
	if len(c.Choices) == 0 {
		return nil
	}
	r.choices = true
	choice := c.Choices[0]
	r.reply.Finish = cmp.Or(choice.FinishReason, r.reply.Finish)
	p := cmp.Or(choice.Delta, &choice.Message)
	if err := r.speaker.Say(cmp.Or(p.ReasoningContent, p.Reasoning, p.Content.reasoning), cmp.Or(p.Content.text, p.Refusal)); err != nil {
		return err
	}
	if r.offered {
		r.thoughts.add(p)
	}
	if r.thoughts.size > wire.MaxReply {
		return wire.TooLong(r.from.Server)
	}
	for _, part := range p.ToolCalls {
		call := r.calls.add(part, choice.Delta == nil)
		if r.calls.tooLarge() {
			return wire.TooLong(r.from.Server)
		}
		if r.offered {
			r.speaker.Emit(inference.Event{Kind: inference.EventToolCall, Text: call.name})
		}
	}
	return nil
}
