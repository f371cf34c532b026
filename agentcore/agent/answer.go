package agent

import (
	"context"
	"slices"
	"strings"

	"hearth/agentcore/conversation"
	"hearth/agentcore/event"
	"hearth/agentcore/protocol"
	"hearth/agentcore/protocol/decision"
	"hearth/agentcore/web"
	"hearth/inference"
)

// answerQuestion is a run in which the model has no tool but the web.
func (r *run) answerQuestion(ctx context.Context) (event.Ended, error) {
	r.answering.system = r.promptForShell(askPrompt)
	r.sayGoal("Question: ")
	end, err := r.loop(ctx)
	if err == nil && end.Answer == "" {
		err = event.Stop(event.Blocked, "the model gave no answer; try again, or use a stronger model")
	}
	return end, err
}

// answering is the state of a run that only answers.
type answering struct {
	system string
	// enough means that no more lookups are made. looked means that at least one was made.
	enough, looked bool
	announced      bool
}

// decideAnswer gets the next move of a run that only answers: a lookup, or the answer. With the Decisions protocol the
// answer is a separate request, so that it is prose and can stream.
func (r *run) decideAnswer(ctx context.Context) (protocol.Move, error) {
	a := &r.answering
	if !a.enough && r.tools.web.Available() && r.progress.idle == 0 {
		move, found, err := r.askForLookup(ctx)
		if r.disableNativeTools(err) {
			return r.decideAnswer(ctx)
		}
		if found || err != nil {
			a.looked = true
			return move, err
		}
		a.enough = true
	}
	q := request{conversation: r.conversation, system: a.system, protocol: protocol.Plain{}}
	if a.looked {
		q.system += " " + web.Hint
	}
	r.announceAnswer()
	if r.chat != nil {
		q.stream = r.chat.stream
	}
	reply, err := r.ask(ctx, q)
	if err != nil || r.chat != nil {
		return protocol.Move{Reply: conversation.Reply{Text: reply.Text}}, err
	}
	return q.protocol.Read(reply)
}

func (r *run) announceAnswer() {
	if !r.answering.announced {
		r.answering.announced = true
		r.Emit(event.Stage{Name: event.StageAnswer})
	}
}

// askForLookup offers the web tools. It reports false if the model neither asks for a lookup nor answers.
func (r *run) askForLookup(ctx context.Context) (_ protocol.Move, found bool, _ error) {
	q := request{conversation: r.conversation, offer: protocol.Offer{Tools: r.offeredTools()}}
	q.system, q.protocol = lookupPrompt, protocol.Decisions{Bounded: true, LookupsOnly: true}
	held := &bufferedStream{}
	if r.model.native {
		q.system, q.protocol = r.answering.system+" "+web.Hint, protocol.Native{}
		r.announceAnswer()
	} else {
		r.Emit(event.Waiting{Text: "deciding what to look up"})
	}
	if r.model.native && r.chat != nil {
		held.out, q.stream = r.chat.stream, held.write
	}
	reply, err := r.ask(ctx, q)
	if err != nil {
		return protocol.Move{}, false, err
	}
	move, err := q.protocol.Read(reply)
	if err == nil && r.model.native && len(move.Calls) == 0 && (move.Raw == "" || move.Text != decision.Ready) {
		held.finish(move.Text)
		return move, true, nil
	}
	held.withdraw(r.model.route.Retracts)
	return move, err == nil && slices.ContainsFunc(move.Calls, usesWeb), nil
}

// bufferedStream streams a reply that may turn out not to be the answer. It buffers a reply that starts like a JSON decision.
type bufferedStream struct {
	out   func(inference.Event) // nil if the reply is not streamed
	start strings.Builder
	shown bool
}

func (h *bufferedStream) write(e inference.Event) {
	if e.Kind == inference.EventRetract {
		h.start.Reset()
		h.shown = false
	}
	if e.Kind != inference.EventText || h.shown {
		h.out(e)
		return
	}
	h.start.WriteString(e.Text)
	const fence = "```json"
	start := strings.TrimSpace(h.start.String())
	if !strings.HasPrefix(start, "{") && !strings.HasPrefix(start, fence) && !strings.HasPrefix(fence, start) {
		h.finish(h.start.String())
	}
}

// finish shows the answer, unless it was already streamed.
func (h *bufferedStream) finish(answer string) {
	if h.out != nil && !h.shown {
		h.shown = true
		h.out(inference.Event{Kind: inference.EventText, Text: answer})
	}
}

// withdraw retracts the streamed text of a reply that was not the answer. If it cannot retract, it separates that text
// from what follows.
func (h *bufferedStream) withdraw(canRetract bool) {
	switch {
	case !h.shown:
	case canRetract:
		h.out(inference.Event{Kind: inference.EventRetract, Text: "the model looks something up first"})
	default:
		h.out(inference.Event{Kind: inference.EventText, Text: "\n\n"})
	}
}
