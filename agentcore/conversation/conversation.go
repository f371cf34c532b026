// Package conversation holds what a user, a model and its tools have said to
// each other, and keeps that within the model's context.
//
// A [Conversation] only grows at its end, so that a server's prompt cache stays
// valid. When it no longer fits, [Conversation.Compact] puts a summary in place
// of its older messages, and [Conversation.Fit] shortens what is left. Both the
// agent and chat use these. Package protocol turns the messages into a request.
//
// Every change is also an [Entry] of a log. The history stores those, and
// [Replay] builds the conversation from them again.
package conversation

import (
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/text"
)

// Message is the user's turn or the model's. The two alternate, starting with the user.
type Message struct {
	// Parts is the user's turn: their words, Hearth's notes, and the results of calls.
	Parts []Part `json:"parts,omitempty"`
	// Reply is the model's turn, and nil in the user's.
	Reply *Reply `json:"reply,omitempty"`
}

// Part is a note that is kept whole, untrusted data that may be shortened, or both.
type Part struct {
	Note string `json:"note,omitempty"`
	Data string `json:"data,omitempty"`
	// Input says that the user attached Data, and that no tool gave it.
	Input bool `json:"input,omitempty"`
	// FromUser means that Note holds the user's own words.
	FromUser bool `json:"said,omitempty"`
	// Call is the ID of the call that the part is a result of, if any.
	Call   string `json:"call,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	// Keep, if set, is a key that makes the part survive compaction, until a later part has the same key.
	Keep string `json:"keep,omitempty"`
}

// Reply is one response of the model.
type Reply struct {
	// Text is its answer, or what it said about its calls.
	Text  string `json:"text,omitempty"`
	Calls []Call `json:"calls,omitempty"`
	// Raw is the reply as written, if that was a decision in JSON and not native calls.
	Raw string `json:"raw,omitempty"`
	// Thoughts are never stored: masking would break their signatures.
	Thoughts []inference.Reasoning `json:"-"`
}

// Call is the model's request to use a tool. Arguments is JSON.
type Call struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Conversation is a list of messages. The zero value is empty and ready. It is not safe for concurrent use.
type Conversation struct {
	// NoDigest makes Fit drop old turns without leaving a digest. A chat sets it, and tells the user about the dropped turns.
	NoDigest bool

	messages []Message
	earlier  digest
	log      []Entry
}

// Messages returns the messages, which the caller must not change.
func (c *Conversation) Messages() []Message { return c.messages }

// Empty reports whether nothing has been said.
func (c *Conversation) Empty() bool { return len(c.messages) == 0 }

// Say adds a note of Hearth's to the user's turn.
func (c *Conversation) Say(note string) { c.Add(Part{Note: note}) }

// Add adds a part to the user's turn. Text that could imitate a data marker or another speaker is neutralised.
func (c *Conversation) Add(p Part) {
	c.record(Entry{Part: new(p.sanitized())})
}

// AddReply adds the model's turn.
func (c *Conversation) AddReply(r Reply) {
	r.Text, r.Raw = text.EscapePrompt(r.Text), text.EscapePrompt(r.Raw)
	c.record(Entry{Reply: &r})
}

// Latest returns the last part that has a Keep, or the zero Part.
func (c *Conversation) Latest(keep string) Part {
	for _, m := range slices.Backward(c.messages) {
		for _, p := range slices.Backward(m.Parts) {
			if p.Keep == keep {
				return p
			}
		}
	}
	return Part{}
}

// Holds reports whether the latest part with p's Keep says the same as p.
func (c *Conversation) Holds(p Part) bool { return c.Latest(p.Keep) == p.sanitized() }

func (p Part) sanitized() Part {
	p.Note, p.Data = text.EscapePrompt(p.Note), text.EscapePrompt(strings.TrimRight(p.Data, "\n"))
	return p
}

// Contains reports whether the text s appears in any of the user's turns.
func (c *Conversation) Contains(s string) bool {
	return slices.ContainsFunc(c.messages, func(m Message) bool {
		return slices.ContainsFunc(m.Parts, func(p Part) bool { return strings.Contains(p.Note, s) || strings.Contains(p.Data, s) })
	})
}

// Shows reports whether the text s appears in any output or file.
func (c *Conversation) Shows(s string) bool {
	return slices.ContainsFunc(c.messages, func(m Message) bool {
		return slices.ContainsFunc(m.Parts, func(p Part) bool { return strings.Contains(p.Data, s) })
	})
}

// Fork returns a copy for a side question. Nothing that happens in it reaches c.
func (c *Conversation) Fork() *Conversation { return c.Head(len(c.messages)) }

// Head is Fork for the first n messages.
func (c *Conversation) Head(n int) *Conversation {
	fork := &Conversation{messages: slices.Clone(c.messages[:n]), earlier: c.earlier.clone()}
	for i, m := range fork.messages {
		fork.messages[i].Parts = slices.Clone(m.Parts)
	}
	return fork
}

// String is the part as a model reads it.
func (p Part) String() string {
	tag := "tool-output"
	if p.Input {
		tag = "input"
	}
	switch {
	case p.Data == "":
		return p.Note
	case p.Note == "":
		return "<" + tag + ">\n" + p.Data + "\n</" + tag + ">"
	}
	return p.Note + "\n<" + tag + ">\n" + p.Data + "\n</" + tag + ">"
}
