package openai

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"hearth/inference"
)

// maxReply bounds both a reply's text and any one line or event that carries it.
const maxReply = 8 << 20

// chunk is one event of a stream, or a whole reply that was not streamed.
type chunk struct {
	Choices []struct {
		Delta        piece            `json:"delta"`
		Message      piece            `json:"message"`
		FinishReason inference.Finish `json:"finish_reason"`
	} `json:"choices"`
	Usage *struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
		Details    struct {
			Cached int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	} `json:"usage"`
	Timings struct {
		Cached int `json:"cache_n"`
	} `json:"timings"`
	Error *complaint `json:"error"`
}

type piece struct {
	Content          string `json:"content"`
	Refusal          string `json:"refusal"`
	ReasoningContent string `json:"reasoning_content"`
	Reasoning        string `json:"reasoning"`
}

// receiver folds chunks into a reply.
type receiver struct {
	client  *Client
	emit    func(inference.Event)
	reply   inference.Reply
	size    int
	choices bool
}

// read goes by the body's first byte, since servers mislabel both forms.
func (c *Client) read(body io.Reader, emit func(inference.Event)) (inference.Reply, error) {
	r := receiver{client: c, emit: emit}
	in := bufio.NewReader(body)
	var err error
	if firstByte(in) == '{' {
		err = r.whole(in)
	} else {
		err = r.stream(in)
	}
	if err == nil && !r.choices {
		err = r.notChat()
	}
	r.reply.Finish = cmp.Or(r.reply.Finish, inference.FinishStop)
	return r.reply, err
}

func firstByte(in *bufio.Reader) byte {
	for {
		c, _, err := in.ReadRune()
		if err != nil {
			return 0
		}
		if c > ' ' && c != '\uFEFF' {
			_ = in.UnreadRune() // cannot fail after ReadRune
			return byte(c)
		}
	}
}

func (r *receiver) whole(in io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(in, maxReply+1))
	switch {
	case err != nil:
		return r.cut()
	case len(data) > maxReply:
		return r.tooLong()
	}
	return r.take(data)
}

func (r *receiver) stream(in io.Reader) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxReply)
	var data []byte
	for lines.Scan() {
		line := lines.Bytes()
		value, isData := bytes.CutPrefix(line, []byte("data:"))
		switch {
		case isData && string(bytes.TrimSpace(value)) == "[DONE]":
			return r.take(data)
		case isData:
			data = append(data, value...)
			if len(data) > maxReply {
				return r.tooLong()
			}
		case len(line) == 0:
			if err := r.take(data); err != nil {
				return err
			}
			data = data[:0]
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return r.tooLong()
	}
	if json.Valid(data) {
		if err := r.take(data); err != nil {
			return err
		}
	}
	switch {
	case r.reply.Finish != "":
		return nil
	case !r.choices && len(data) == 0 && lines.Err() == nil:
		return r.notChat()
	}
	return r.cut()
}

func (r *receiver) take(data []byte) error {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	var c chunk
	if err := json.Unmarshal(data, &c); err != nil {
		return fmt.Errorf("%s sent a malformed reply (%w); check that it is an OpenAI-compatible server", r.client.Server, err)
	}
	if c.Error != nil {
		if overflow := c.Error.overflow(); overflow != nil {
			return overflow
		}
		return fmt.Errorf("%s failed while answering: %s; try again", r.client.Server, r.client.quote(c.Error.Message))
	}
	usage := &r.reply.Usage
	if u := c.Usage; u != nil {
		usage.Prompt, usage.Completion, usage.Cached = u.Prompt, u.Completion, cmp.Or(u.Details.Cached, usage.Cached)
	}
	usage.Cached = cmp.Or(usage.Cached, c.Timings.Cached)
	if len(c.Choices) == 0 {
		return nil
	}
	r.choices = true
	choice := c.Choices[0]
	r.reply.Finish = cmp.Or(choice.FinishReason, r.reply.Finish)
	p := cmp.Or(choice.Delta, choice.Message)
	reasoning, text := cmp.Or(p.ReasoningContent, p.Reasoning), cmp.Or(p.Content, p.Refusal)
	if r.size += len(reasoning) + len(text); r.size > maxReply {
		return r.tooLong()
	}
	if reasoning != "" {
		r.emit(inference.Event{Kind: inference.EventReasoning, Text: reasoning})
	}
	if text != "" {
		r.emit(inference.Event{Kind: inference.EventText, Text: text})
	}
	return nil
}

func (r *receiver) cut() error {
	return fmt.Errorf("%s closed the connection before the reply was complete; try again", r.client.Server)
}

func (r *receiver) tooLong() error {
	return fmt.Errorf("%s sent a reply of more than %d MiB; ask for less", r.client.Server, maxReply>>20)
}

func (r *receiver) notChat() error {
	return fmt.Errorf("%s sent no chat reply; check that the URL is an OpenAI-compatible base URL, which usually ends in /v1", r.client.Server)
}
