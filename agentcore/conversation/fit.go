package conversation

import (
	"slices"
	"sort"

	"hearth/inference/mask"
	"hearth/internal/text"
)

const (
	// The bytes that a chat template adds to a message, and that the data markers add to a part.
	messageFraming, partFraming = 16, 32
	// oldResult is what is left of an old result once it has been shortened all the way.
	oldResult = 300
)

// Size is about the number of bytes that the messages take in a request.
func (c *Conversation) Size() int { return sizeOf(c.messages) }

func sizeOf(messages []Message) (size int) {
	for _, m := range messages {
		size += m.size()
	}
	return size
}

func (m Message) size() int {
	size := messageFraming
	for _, p := range m.Parts {
		size += len(p.Note) + len(p.Data) + partFraming
	}
	switch r := m.Reply; {
	case r == nil:
	case r.Raw != "":
		size += len(r.Raw)
	default:
		size += len(r.Text)
		for _, call := range r.Calls {
			size += len(call.Name) + len(call.Arguments) + 2*partFraming
		}
		for _, thought := range r.Thoughts {
			size += len(thought.Text)
		}
	}
	return size
}

// Loss describes the content that Fit had to leave out.
type Loss struct {
	// Replies counts the model's turns that were dropped, along with the user's turns before them.
	Replies int
	// Of is the number of bytes that the user attached, and Shown is how many of them remain.
	Input, Shown int
}

// Add adds what a later Fit of the same conversation left out.
func (l *Loss) Add(later Loss) {
	l.Replies += later.Replies
	if later.Shown < later.Input {
		l.Input, l.Shown = max(l.Input, later.Input), later.Shown
	}
}

// Fit shortens the conversation to room bytes, as far as that is possible without cutting a note. Old results are
// shortened first, then the oldest turns, and last the remaining data, which may keep two thirds of the room. A masker, if
// given, is applied to data before it is cut, since cutting could separate a secret from the text that identifies it.
func (c *Conversation) Fit(room int, masker *mask.Masker) (loss Loss) {
	if c.Size() <= room {
		return loss
	}
	cut := func(data string, limit int) string {
		if len(data) > limit && masker != nil {
			data = masker.Text(data)
		}
		return text.Clip(data, limit)
	}
	for limit := largeShare / 4; limit >= oldResult && c.Size() > room; limit = limit * 3 / 4 {
		c.shortenOld(func(data string) string { return cut(data, limit) })
	}
	loss.Replies = c.dropOldest(room)

	data := c.dataParts()
	limit := fairLimit(data, room-c.Size()+dataSize(data))
	for _, p := range data {
		whole := len(p.Data)
		p.Data = cut(p.Data, limit)
		if p.Input {
			loss.Input += whole
			loss.Shown += min(whole, limit)
		}
	}
	return loss
}

// shortenOld applies cut to the results and the calls' arguments in all but the last turn.
func (c *Conversation) shortenOld(cut func(string) string) {
	for i, m := range c.messages[:len(c.messages)-1] {
		for j, p := range m.Parts {
			if p.Keep == "" {
				m.Parts[j].Data = cut(p.Data)
			}
		}
		if m.Reply == nil || len(m.Reply.Calls) == 0 || m.size() <= oldResult {
			continue
		}
		reply := *m.Reply // a fork shares it
		reply.Raw, reply.Calls = mask.RewriteJSONStrings(reply.Raw, cut), slices.Clone(reply.Calls)
		for j, call := range reply.Calls {
			reply.Calls[j].Arguments = mask.RewriteJSONStrings(call.Arguments, cut)
		}
		c.messages[i].Reply = &reply
	}
}

// dropOldest removes turns until the rest fits beside the data that stays, and returns how many.
func (c *Conversation) dropOldest(room int) (replies int) {
	last := (len(c.messages) - 1) &^ 1
	staying := 0
	for i, m := range c.messages {
		for _, p := range m.Parts {
			if p.Keep != "" || i == last {
				staying += len(p.Data)
			}
		}
	}
	excess := c.Size() - staying + min(staying, room*2/3) - room
	if excess <= 0 {
		return 0
	}
	if !c.NoDigest {
		excess += digestRoom(room)
	}
	first := 0
	for ; first < last && excess > 0; first += 2 {
		excess -= sizeOf(c.messages[first:first+2]) - keptSize(c.messages[first])
	}
	c.earlier.room = digestRoom(room)
	c.compact(first, "")
	return first / 2
}

func keptSize(m Message) (size int) {
	for _, p := range m.Parts {
		if p.Keep != "" {
			size += len(p.Note) + len(p.Data) + partFraming
		}
	}
	return size
}

func (c *Conversation) dataParts() (parts []*Part) {
	for _, m := range c.messages {
		for i := range m.Parts {
			if m.Parts[i].Data != "" {
				parts = append(parts, &m.Parts[i])
			}
		}
	}
	return parts
}

func dataSize(parts []*Part) (size int) {
	for _, p := range parts {
		size += len(p.Data)
	}
	return size
}

// fairLimit is the greatest length to which all parts can be cut so that they take at most room.
// What a short one does not need thus goes to the longer ones.
func fairLimit(parts []*Part, room int) int {
	const least = 100
	tooLong := sort.Search(max(room, 0)+1, func(limit int) bool {
		size := 0
		for _, p := range parts {
			size += min(len(p.Data), limit)
		}
		return size > room
	})
	return max(least, tooLong-1)
}
