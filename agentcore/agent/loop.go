package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"hearth/agentcore/conversation"
	"hearth/agentcore/event"
	"hearth/agentcore/protocol"
	"hearth/agentcore/tool"
	"hearth/inference"
	"hearth/internal/text"
)

// The turns of a run, unless the user has set a limit.
const capableTurns, guidedTurns = 40, 12

// After maxIdleSteps in a row that only repeat earlier ones, the model is asked for its answer. If its server cannot
// enforce that, the closing request follows after lastIdleStep.
const maxIdleSteps, lastIdleStep = 2, 8

// retryTemperature keeps a small model from writing again what has just failed.
const retryTemperature = 0.6

func (r *run) maxTurns() int {
	if r.model.guided() {
		return cmp.Or(r.task.MaxTurns, guidedTurns)
	}
	return cmp.Or(r.task.MaxTurns, capableTurns)
}

// act works on the goal. approach is what the user has settled on, if anything.
func (r *run) act(ctx context.Context, approach string) (event.Ended, error) {
	readOnly := conversation.Part{Note: "This run is read-only: nothing can be changed.", Keep: "mode"}
	if r.task.Mode == ReadOnly {
		r.remind(readOnly)
	} else if r.conversation.Holds(readOnly) {
		r.conversation.Add(conversation.Part{Note: "This run is no longer read-only.", Keep: "mode"})
	}
	r.describeTools()
	r.progress.followsUp = r.conversation.Latest("goal").Note != ""
	r.sayGoal("Goal: ")
	r.giveHints()
	if approach != "" {
		r.conversation.Add(conversation.Part{Note: approach, Keep: "approach"})
	}
	return r.loop(ctx)
}

// loop is the one loop of the agent and of chat: it asks for a move, and carries that out, until a move is an answer.
func (r *run) loop(ctx context.Context) (event.Ended, error) {
	decide := r.decide
	if r.task.Kind == event.AskOnly {
		decide = r.decideAnswer
	}
	for {
		if err := r.checkpoint(ctx); err != nil {
			return event.Ended{}, err
		}
		r.tellNews(r.session.jobs.News(r))
		r.deliverUserMessages()
		draft := r.verification.draft
		if r.task.Kind != event.AskOnly && draft == nil && !r.nextTurn(ctx) {
			return r.conclude(ctx)
		}
		move, err := decide(ctx)
		r.verification.draft = nil
		if err != nil && draft != nil && ctx.Err() == nil { // keep the draft answer, marked as unverified
			r.Emit(event.NewNotice(err.Error()))
			return answer(*draft), nil
		}
		if err != nil {
			return event.Ended{}, err
		}
		r.conversation.AddReply(move.Reply)
		if len(move.Calls) > 0 {
			err = r.step(ctx, move.Reply)
		} else if !r.sendBack(move) && r.session.inbox.close(false) {
			r.noteCutAnswer()
			return answer(move), nil
		}
		if err != nil {
			return event.Ended{}, err
		}
	}
}

func answer(move protocol.Move) event.Ended {
	end := event.Ended{Outcome: event.Done, Answer: strings.TrimSpace(text.Clean(move.Text))}
	if move.Blocked {
		end.Outcome = event.Blocked
	}
	return end
}

// noteCutAnswer warns that the answer was cut off. A chat adds its own note.
func (r *run) noteCutAnswer() {
	if r.chat == nil && r.model.reply.Finish == inference.FinishLength {
		r.Emit(event.Notice{Text: "The answer was cut off at the model's length limit. Ask for the rest in a follow-up."})
	}
}

// deliverUserMessages gives the model the messages that the user sent during the run.
func (r *run) deliverUserMessages() {
	for _, said := range r.session.inbox.take() {
		said = typed(said)
		r.conversation.Add(conversation.Part{Note: "The user says: " + said, FromUser: true})
		r.Emit(event.UserSaid{Text: said})
		r.progress.idle, r.progress.steered = 0, true
	}
}

func (r *run) tellNews(news []tool.Result) {
	for _, result := range news {
		r.conversation.Add(conversation.Part{Note: result.Note, Data: result.Data})
	}
}

// nextTurn reports whether the run has another turn, and starts it.
func (r *run) nextTurn(ctx context.Context) bool {
	if r.progress.idle >= lastIdleStep || r.turn >= r.maxTurns() && !r.extend(ctx) {
		return false
	}
	r.turn++
	r.Emit(event.Turn{Number: r.turn, Of: r.maxTurns()})
	return true
}

// extend asks the user for more turns.
func (r *run) extend(ctx context.Context) (granted bool) {
	if !r.task.Approver.Attended() {
		return false
	}
	r.progress.grant = cmp.Or(r.progress.grant, r.maxTurns())
	question := event.LimitReached{Turns: r.turn, More: r.progress.grant}
	r.Emit(question)
	r.await(func() { granted = r.task.Approver.Extend(ctx, question) })
	if !granted || ctx.Err() != nil {
		return false
	}
	r.task.MaxTurns = r.turn + question.More
	r.Emit(event.Extended{MaxTurns: r.task.MaxTurns})
	r.deliverUserMessages()
	return true
}

// agentRequest is the request for the next move of a run that acts.
func (r *run) agentRequest(step protocol.Step) request {
	const longReply = 16384
	q := request{conversation: r.conversation, offer: protocol.Offer{Tools: r.offeredTools(), Step: step}}
	switch {
	case r.model.native:
		q.system, q.protocol = r.promptForShell(toolsPrompt), protocol.Native{MayGiveUp: true, Tools: q.offer.Tools}
	case r.model.writesBlocks() && r.place.UsesPowerShell():
		q.system = r.promptForShell(blocksPrompt)
		q.protocol = protocol.Blocks{Language: "powershell", Step: step, Shown: r.conversation.Shows}
	case r.model.writesBlocks():
		q.system, q.protocol = blocksPrompt, r.bashBlocks(step)
	default:
		q.system, q.protocol = r.promptForShell(decisionsPrompt), protocol.Decisions{Bounded: r.model.guided()}
	}
	r.model.budget.MaxReply = longReply
	if r.model.guided() {
		r.model.budget.MaxReply = conversation.ShortReply
	}
	return q
}

func (r *run) bashBlocks(step protocol.Step) protocol.Blocks {
	blocks := protocol.Blocks{Language: "bash", Step: step, File: r.fileToWrite(), Lines: r.linesToPick(), Shown: r.conversation.Shows}
	if blocks.Lines != nil {
		blocks.File = r.fileToEdit()
		blocks.Uncomments, blocks.MayComment = r.goal().WantsUncommented(), r.goal().IsAboutComments()
	}
	return blocks
}

func (r *run) decide(ctx context.Context) (protocol.Move, error) {
	r.describeTools()
	for r.attempts.wanted() && !r.progress.steered {
		if move, ok, err := r.attemptAgain(ctx); ok || err != nil {
			return move, err
		}
	}
	step := protocol.AnyStep
	switch {
	case r.progress.idle >= maxIdleSteps:
		step = protocol.AnswerNow
		r.conversation.Say("You are going in circles. Give your answer now, from the output above. Goal: " + text.Line(r.task.Goal))
	case r.model.guided():
		step = r.guide()
	}
	q := r.agentRequest(step)
	if r.model.guided() && step != protocol.AnswerNow && r.progress.idle+r.progress.failures > 0 {
		q.temperature = retryTemperature
	}
	move, err := askUntilValid(ctx, r, q, "decision", q.protocol.Read)
	if r.disableNativeTools(err) {
		return r.decide(ctx)
	}
	return move, err
}

// askUntilValid gets a reply that read accepts, retrying once with the error.
func askUntilValid[T any](ctx context.Context, r *run, q request, what string, read func(inference.Reply) (T, error)) (none T, _ error) {
	for repaired := false; ; repaired = true {
		reply, err := r.ask(ctx, q)
		if err != nil {
			return none, err
		}
		value, problem := read(reply)
		if problem == nil {
			return value, nil
		}
		if reply.Finish == inference.FinishLength {
			problem = errors.New("it was cut off at the length limit, so it must be shorter")
		}
		if repaired {
			return none, event.Stop(event.Blocked,
				fmt.Sprintf("the model gave no valid %s in two tries (%v); try again, or use a stronger model", what, problem))
		}
		format := q.protocol.Format()
		if q.schema != nil {
			format = protocol.Decisions{}.Format()
		}
		r.model.repair = fmt.Sprintf("That reply was not valid: %v. Nothing was run. %s", problem, format)
		invalid := conversation.Reply{Raw: reply.Text}
		if r.model.writesBlocks() && reply.Finish == inference.FinishLength { // otherwise the model repeats the overlong reply
			invalid.Raw, q.temperature = "", retryTemperature
		}
		if q.schema != nil {
			invalid = conversation.Reply{Text: reply.Text}
		}
		q.conversation.AddReply(invalid)
		q.conversation.Say(r.model.repair)
		r.Emit(event.Notice{Text: text.Line(fmt.Sprintf("The reply was no valid %s (%v). Asking once more.", what, problem))})
	}
}

// conclude makes the one request after the last turn.
func (r *run) conclude(ctx context.Context) (event.Ended, error) {
	const unfinished = "Not finished:"
	if err := ctx.Err(); err != nil {
		return event.Ended{}, err
	}
	r.Emit(event.Turn{Number: r.turn, Of: r.maxTurns(), Closing: true})
	how := `: "done" if the goal is reached, else "blocked".`
	if r.model.native || r.model.writesBlocks() {
		how = fmt.Sprintf(". If the goal is not reached, start it with %q.", unfinished)
	}
	r.conversation.Say("No turns are left, and nothing more will run. Give your final answer from what you have seen" + how)
	q := r.agentRequest(protocol.AnswerNow)
	reply, err := r.ask(ctx, q)
	if err != nil {
		return event.Ended{}, err
	}
	move, err := q.protocol.Read(reply)
	if err != nil || len(move.Calls) > 0 {
		reason := fmt.Sprintf("the model had no answer after %d turns; tell it to go on, narrow the goal, or raise agent.max_turns", r.turn)
		if r.progress.idle >= lastIdleStep {
			reason = "the model kept repeating itself; tell it what to try instead, or use a stronger model"
		}
		return event.Ended{}, event.Stop(event.Blocked, reason)
	}
	r.noteCutAnswer()
	r.conversation.AddReply(move.Reply)
	move.Blocked = move.Blocked || strings.HasPrefix(strings.TrimLeft(move.Text, " \n*"), unfinished)
	return answer(move), nil
}

// typed makes what the user wrote safe to show.
func typed(s string) string { return strings.TrimSpace(text.Clean(text.Clip(s, maxGoalBytes))) }
