package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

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
	Progress struct{ Total, Cache, Processed int } `json:"prompt_progress"`
	Error    *wire.APIError                        `json:"error"`
	// MiniMax reports errors here, under a status of 200.
	Base struct {
		Code    int    `json:"status_code"`
		Message string `json:"status_msg"`
	} `json:"base_resp"`
}

// miniMaxStatus returns the HTTP status that one of MiniMax's codes stands for.
func miniMaxStatus(code int) int {
	switch code {
	case 1002:
		return http.StatusTooManyRequests
	case 1004, 2049:
		return http.StatusUnauthorized
	case 1008:
		return http.StatusPaymentRequired
	}
	return http.StatusInternalServerError
}

type usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	CacheHits  int `json:"prompt_cache_hit_tokens"` // DeepSeek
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
	emitter  wire.StreamEmitter
	reply    inference.Reply
	calls    calls
	thoughts thoughts
	choices  bool
	// offered says that the request held tools.
	offered bool
	// These are nil unless the reply may need them.
	tags    *reasoningTags
	wrapper *unwrapper
	// reasoned is all the reasoning of a request with a schema.
	reasoned *strings.Builder
}

func read(from wire.Endpoint, body io.Reader, sent requestBody, emit func(inference.Event)) (inference.Reply, error) {
	r := &receiver{from: from, offered: len(sent.Tools) > 0, emitter: wire.StreamEmitter{Server: from.Server, Emit: emit}}
	if strings.Contains(sent.Model, "gpt-oss") {
		r.tags = &reasoningTags{}
	}
	if sent.wrapped {
		r.wrapper = &unwrapper{}
	}
	if sent.ResponseFormat != nil {
		r.reasoned = &strings.Builder{}
	}
	take := r.take
	if sent.responses {
		take = r.takeResponse
	}
	ending, err := from.Read(body, take)
	switch {
	case err != nil:
	case !r.choices && ending != wire.Broken:
		err = fmt.Errorf("%s sent no chat reply; check that the URL is an OpenAI-compatible base URL, which usually ends in /v1",
			from.Server)
	case ending != wire.Whole && r.reply.Finish == "":
		err = from.Cut()
	default:
		err = r.finish()
	}
	switch r.reply.Finish {
	case "", "tool_calls":
		r.reply.Finish = inference.FinishStop
	case "model_length", "max_output_tokens": // Mistral and Responses
		r.reply.Finish = inference.FinishLength
	}
	return r.reply, err
}

// finish completes a reply that has arrived to its end.
func (r *receiver) finish() error {
	switch r.reply.Finish {
	case "error", "insufficient_system_resource": // Mistral and OpenRouter, and DeepSeek
		return r.from.Failed(&wire.APIError{Message: "it ended the reply with " + string(r.reply.Finish)})
	case "content_filter":
		return fmt.Errorf("the content filter of %s stopped the reply; reword the request, or use another profile", r.from.Server)
	}
	var rest string
	if r.tags != nil {
		rest = r.tags.close()
	}
	if r.wrapper != nil {
		rest = r.wrapper.write(rest) + r.wrapper.close()
	}
	if err := r.emitter.Say("", rest); err != nil {
		return err
	}
	switch {
	case r.offered:
		calls, signatures := r.calls.finish()
		r.reply.Calls = calls
		r.reply.Thoughts = append(r.thoughts.finish(), signatures...)
	case r.emitter.Answered:
	case r.reasoned != nil && json.Valid([]byte(r.reasoned.String())):
		// LM Studio applies the schema from the first token, while the template has opened a thought.
		return r.emitter.Say("", r.reasoned.String())
	default:
		return r.emitter.Say("", r.calls.text())
	}
	return nil
}

func (r *receiver) say(reasoning, text string) error {
	if r.tags != nil {
		var tagged string
		tagged, text = r.tags.write(text)
		reasoning += tagged
	}
	if r.wrapper != nil {
		text = r.wrapper.write(text)
		if len(r.wrapper.held) > wire.MaxReply {
			return wire.TooLong(r.from.Server)
		}
	}
	if r.reasoned != nil {
		r.reasoned.WriteString(reasoning)
	}
	return r.emitter.Say(reasoning, text)
}

func (r *receiver) take(data []byte) error {
	var c chunk
	if err := json.Unmarshal(data, &c); err != nil {
		return r.from.Malformed(err)
	}
	if c.Base.Code != 0 {
		c.Error = &wire.APIError{Message: c.Base.Message, Code: json.RawMessage(strconv.Itoa(miniMaxStatus(c.Base.Code)))}
	}
	if c.Error != nil && r.offered && !r.choices {
		return r.from.FailedAtStart(c.Error)
	}
	if c.Error != nil {
		return r.from.Failed(c.Error)
	}
	total := &r.reply.Usage
	if p := c.Progress; p.Total > p.Cache && p.Processed >= p.Cache {
		total.Prompt, total.Cached = p.Total, p.Cache // a reply that is ended early brings no other counts
		status := fmt.Sprintf("reading %d tokens, %d%%", p.Total-p.Cache, 100*(p.Processed-p.Cache)/(p.Total-p.Cache))
		r.emitter.Emit(inference.Event{Kind: inference.EventStatus, Text: status, Reading: true})
	}
	if u := cmp.Or(c.Usage, c.Groq.Usage); u != nil {
		total.Prompt, total.Completion, total.Cached = u.Prompt, u.Completion, cmp.Or(u.Details.Cached, u.CacheHits, total.Cached)
	}
	total.Cached = cmp.Or(total.Cached, c.Timings.Cached)
	if len(c.Choices) == 0 {
		return nil
	}
	r.choices = true
	choice := c.Choices[0]
	r.reply.Finish = cmp.Or(choice.FinishReason, r.reply.Finish)
	return r.takePiece(cmp.Or(choice.Delta, &choice.Message), choice.Delta == nil)
}

// takePiece adds p to the reply. whole says that its calls continue no earlier ones.
func (r *receiver) takePiece(p *piece, whole bool) error {
	if err := r.say(cmp.Or(p.ReasoningContent, p.Reasoning, p.Content.reasoning), cmp.Or(p.Content.text, p.Refusal)); err != nil {
		return err
	}
	if r.offered {
		r.thoughts.add(p)
	}
	if r.thoughts.size > wire.MaxReply {
		return wire.TooLong(r.from.Server)
	}
	for _, part := range p.ToolCalls {
		call := r.calls.add(part, whole)
		if r.calls.tooLarge() {
			return wire.TooLong(r.from.Server)
		}
		if r.offered {
			r.emitter.Emit(inference.Event{Kind: inference.EventToolCall, Text: call.name})
		}
	}
	return nil
}
