package agent

import (
	"context"
	"strings"

	"hearth/agentcore/event"
	"hearth/agentcore/protocol"
	"hearth/internal/text"
)

const summaryRequest = "Your context is full, so everything above will be replaced by your summary of it. Run nothing now. " +
	"As your answer, write that summary: what was found, with exact names, paths and numbers; what was changed; what failed; " +
	"and what is still to do."

// makeRoom fits a conversation that has outgrown the context. It frees more than is
// needed, so that the server's prompt cache is not lost again on the next turn.
func (r *run) makeRoom(ctx context.Context, q request) {
	room := r.model.budget.Room()
	if q.conversation.Size() <= room {
		return
	}
	if older := q.conversation.Older(room); older > 0 && q.conversation == r.conversation {
		r.Emit(event.Waiting{Text: "summarising the earlier work"})
		summary := r.summarise(ctx, q, older)
		if ctx.Err() != nil {
			return
		}
		q.conversation.Compact(older, summary, room)
		r.Emit(event.Summarised{Messages: older, Text: summary})
	}
	q.conversation.Fit(room*3/4, r.cutMasker())
}

// summarise asks the model to summarise the first messages. The request has the same prefix as the last one, so it hits
// the prompt cache. On failure the summary is empty, and only the list of what was done remains.
func (r *run) summarise(ctx context.Context, q request, messages int) string {
	room := r.model.budget.Room()
	q.conversation = q.conversation.Head(messages + 1)
	q.conversation.Say(summaryRequest)
	q.conversation.Fit(room, r.cutMasker())
	q.offer.Step, q.stream = protocol.AnswerNow, nil
	reply, err := r.send(ctx, q)
	if err != nil {
		return ""
	}
	move, err := q.protocol.Read(reply)
	if err != nil || len(move.Calls) > 0 {
		return ""
	}
	return text.Clip(strings.TrimSpace(text.Clean(move.Text)), room/5)
}
