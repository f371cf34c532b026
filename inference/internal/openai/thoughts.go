package openai

import (
	"cmp"
	"encoding/json"
	"strings"

	"hearth/inference"
)

// Vendors want reasoning back in three ways:
//
//   - DeepSeek, Kimi and llama-server as plain text in reasoning_content. Such a thought has no Opaque.
//   - OpenRouter as the list reasoning_details. Each entry is one thought. The Responses protocol's items are kept in that form too.
//   - Gemini as a signature on a call.

// opaque is what this package keeps in inference.Reasoning.Opaque. Readable text never goes here, where it would not be masked.
type opaque struct {
	Detail    *detail `json:"detail,omitempty"`
	Signature string  `json:"signature,omitempty"`
	// Call is the position of the call that Signature belongs to.
	Call int `json:"call,omitempty"`
}

func (o opaque) thought(text string) inference.Reasoning {
	encoded, _ := json.Marshal(o) // it holds only strings and numbers
	return inference.Reasoning{Text: text, Opaque: encoded}
}

// detail is an entry of reasoning_details, or in a stream a piece of one.
type detail struct {
	Type      string  `json:"type"`
	ID        string  `json:"id,omitempty"`
	Format    string  `json:"format,omitempty"`
	Index     int     `json:"index"`
	Text      *string `json:"text,omitempty"`
	Summary   *string `json:"summary,omitempty"`
	Data      string  `json:"data,omitempty"`
	Signature string  `json:"signature,omitempty"`
}

const (
	textDetail      = "reasoning.text"
	summaryDetail   = "reasoning.summary"
	encryptedDetail = "reasoning.encrypted"
)

type extraContent struct {
	Google struct {
		Signature string `json:"thought_signature"`
	} `json:"google"`
}

// unsignedCall is the signature that Gemini documents for calls that it did not make.
const unsignedCall = "skip_thought_signature_validator"

type partialDetail struct {
	detail
	text strings.Builder
}

// thoughts gathers the reasoning of a reply that may have to go back.
type thoughts struct {
	plain   strings.Builder
	details []*partialDetail
	size    int
}

func (t *thoughts) add(p *piece) {
	t.plain.WriteString(p.ReasoningContent)
	for _, next := range p.Details {
		text := *cmp.Or(next.Text, next.Summary, new(string))
		next.Text, next.Summary = nil, nil
		last := t.continued(next)
		if last == nil {
			last = &partialDetail{detail: next}
			t.details = append(t.details, last)
			t.size += len(next.Type) + len(next.ID) + len(next.Format) + 1
		}
		last.text.WriteString(text)
		last.Signature = cmp.Or(next.Signature, last.Signature)
		last.Format = cmp.Or(last.Format, next.Format)
		t.size += len(text) + len(next.Data) + len(next.Signature)
	}
}

// continued returns the detail that next continues, or nil. Encrypted ones come whole, and a signature ends a text.
func (t *thoughts) continued(next detail) *partialDetail {
	if len(t.details) == 0 || next.Type != textDetail && next.Type != summaryDetail {
		return nil
	}
	last := t.details[len(t.details)-1]
	if last.Type != next.Type || last.Index != next.Index || last.Signature != "" {
		return nil
	}
	return last
}

func (t *thoughts) finish() (finished []inference.Reasoning) {
	if t.plain.Len() > 0 {
		finished = append(finished, inference.Reasoning{Text: t.plain.String()})
	}
	for _, d := range t.details {
		finished = append(finished, opaque{Detail: &d.detail}.thought(d.text.String()))
	}
	return finished
}

// restore puts a thought back into the message that it came with, whose calls are already there.
func (m *message) restore(thought inference.Reasoning) {
	var o opaque
	switch {
	case len(thought.Opaque) == 0:
		m.ReasoningContent += thought.Text
	case json.Unmarshal(thought.Opaque, &o) != nil:
	case o.Detail != nil:
		switch o.Detail.Type {
		case textDetail:
			o.Detail.Text = &thought.Text
		case summaryDetail:
			o.Detail.Summary = &thought.Text
		}
		m.Details = append(m.Details, *o.Detail)
	case o.Call >= 0 && o.Call < len(m.ToolCalls):
		m.ToolCalls[o.Call].Extra.Google.Signature = o.Signature
	}
}
