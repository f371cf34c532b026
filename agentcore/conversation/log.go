package conversation

import (
	"slices"

	"hearth/inference/mask"
)

// Entry is one change to a conversation. One of its fields is set.
type Entry struct {
	Part    *Part    `json:"part,omitempty"`
	Reply   *Reply   `json:"reply,omitempty"`
	Summary *Summary `json:"summary,omitempty"`
}

// Summary takes the place of all but the last Kept messages.
type Summary struct {
	Text string `json:"text,omitempty"`
	Kept int    `json:"kept"`
}

// Replay returns the conversation that entries describe. Its log is empty.
func Replay(entries []Entry) *Conversation {
	c := &Conversation{}
	for _, e := range entries {
		c.apply(e)
	}
	return c
}

// TakeLog returns the entries since the last call.
func (c *Conversation) TakeLog() []Entry {
	log := c.log
	c.log = nil
	return log
}

func (c *Conversation) record(e Entry) {
	c.apply(e)
	c.log = append(c.log, e)
}

func (c *Conversation) apply(e Entry) {
	usersTurn := len(c.messages)%2 == 1
	switch {
	case e.Part != nil && usersTurn:
		last := &c.messages[len(c.messages)-1]
		last.Parts = append(last.Parts, *e.Part)
	case e.Part != nil:
		c.messages = append(c.messages, Message{Parts: []Part{*e.Part}})
	case e.Reply != nil && usersTurn:
		c.messages = append(c.messages, Message{Reply: e.Reply})
	case e.Reply != nil: // the entries before it are lost
		c.messages = append(c.messages, Message{Parts: []Part{{Note: "Go on."}}}, Message{Reply: e.Reply})
	case e.Summary != nil:
		c.compact(len(c.messages)-e.Summary.Kept, e.Summary.Text)
	}
}

// Masked returns e with its secrets masked.
func (e Entry) Masked(masker *mask.Masker) Entry {
	switch {
	case e.Part != nil:
		part := *e.Part
		part.Data = masker.Text(part.Data)
		part.Note = masker.Text(part.Note)
		return Entry{Part: &part}
	case e.Reply != nil:
		reply := Reply{Text: masker.Text(e.Reply.Text), Calls: slices.Clone(e.Reply.Calls)}
		for i, call := range reply.Calls {
			reply.Calls[i].Arguments = masker.JSON(call.Arguments)
		}
		reply.Raw = masker.JSON(e.Reply.Raw)
		return Entry{Reply: &reply}
	case e.Summary != nil:
		return Entry{Summary: &Summary{masker.Text(e.Summary.Text), e.Summary.Kept}}
	}
	return e
}
