package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hearth/agentcore/conversation"
	"hearth/agentcore/event"
	"hearth/agentcore/gate"
	"hearth/agentcore/protocol"
	"hearth/agentcore/tool"
	"hearth/internal/text"
)

// pending is an action with the calls that it answers: one, or for edits of one file several.
type pending struct {
	*tool.Action
	calls []conversation.Call
	// shown is set for an action that is neither an edit nor a command.
	shown *event.Call
}

// batch holds the remaining actions of a group that is approved together.
type batch struct {
	summary string
	actions []pending
	// watched means that the user has intervened, so every remaining action needs approval.
	watched bool
}

// stepCut is an error that ends a step early. The run continues, and the remaining calls get reason as their result.
type stepCut struct{ reason string }

func (c stepCut) Error() string { return c.reason }

var (
	errEditFailed = stepCut{"an edit before it failed"}
	errUserWrote  = stepCut{"the user wrote something first"}
)

// step carries out the calls of one reply, and gives each of them a result.
func (r *run) step(ctx context.Context, reply conversation.Reply) error {
	if r.task.SudoCache == CacheStep && r.place != nil {
		defer r.place.ForgetPassword()
	}
	summary := text.Line(text.Clip(reply.Text, 2000))
	if summary != "" && !slices.ContainsFunc(reply.Calls, usesWeb) {
		r.Emit(event.Intent{Summary: summary})
	}
	r.progress.idle++
	for calls := reply.Calls; len(calls) > 0; {
		size := batchSize(calls)
		b := batch{summary: summary}
		err := r.prepare(ctx, &b, calls[:size], reply.Raw == "" && r.model.native)
		if err == nil {
			err = r.runBatch(ctx, &b, len(calls)-size)
		}
		calls = calls[size:]
		if cut, ok := errors.AsType[stepCut](err); ok {
			r.drop(b.actions, cut.reason)
			for _, call := range calls {
				r.skip(r.unprepared(call), cut.reason)
			}
			return ctx.Err()
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func usesWeb(call conversation.Call) bool {
	return call.Name == protocol.WebSearch || call.Name == protocol.WebRead
}

// batchSize counts the first calls that can be approved together: edits, then commands, then others, as an
// Approval lists them. An edit after a command waits for that, so that its preview shows the file as it is then.
func batchSize(calls []conversation.Call) int {
	rank := func(call conversation.Call) int {
		switch call.Name {
		case protocol.Edit:
			return 0
		case protocol.Shell, "read", "search", "list":
			return 1
		}
		return 2
	}
	size := 1
	for size < len(calls) && rank(calls[size]) >= rank(calls[size-1]) {
		size++
	}
	return size
}

// prepare fills a batch with the actions that may run. If an edit fails, none of them runs, since the others depend on it.
func (r *run) prepare(ctx context.Context, b *batch, calls []conversation.Call, native bool) (cut error) {
	if err := r.mayTouch(ctx); err != nil {
		return err
	}
	if note, err := r.applyHostMode(ctx); err != nil {
		return err
	} else if note != "" {
		r.Emit(event.Notice{Text: note})
	}
	r.stepSummary = b.summary
	r.loadApprovals(ctx)
	for _, call := range calls {
		if cut != nil && call.Name == protocol.Edit {
			r.tell([]conversation.Call{call}, tool.Result{Note: "Not made, since another edit failed.", Failed: true})
			continue
		}
		p, err := r.prepareCall(ctx, b, call, native)
		_, cutShort := errors.AsType[stepCut](err)
		switch {
		case cutShort:
			r.skip(r.unprepared(call), err.Error())
			cut = err
		case errors.As(err, new(*tool.EditError)):
			cut = r.editFailed(p, err)
		case tool.EndsRun(err):
			return err
		case err != nil:
			r.skip(p, text.Line(err.Error()))
		default:
			r.admit(b, p)
		}
		if tool.EndsRun(cut) {
			return cut
		}
	}
	if errors.Is(cut, errEditFailed) && !native { // otherwise a small model claims that it made the change
		r.conversation.Say("No file was changed.")
	}
	return cut
}

func (r *run) prepareCall(ctx context.Context, b *batch, call conversation.Call, native bool) (pending, error) {
	found := r.findTool(call.Name)
	if found == nil {
		return r.unprepared(call), errors.New("there is no such tool")
	}
	request := tool.Call{Arguments: call.Arguments, Native: native, HowToConfirm: r.howToConfirm(native)}
	for _, p := range b.actions {
		request.Earlier = append(request.Earlier, p.Action)
	}
	action, err := found.Prepare(ctx, request)
	switch {
	case errors.As(err, new(*tool.EditError)):
		return pending{calls: []conversation.Call{call}}, err
	case errors.As(err, new(tool.MistakeError)):
		return pending{Action: action, calls: []conversation.Call{call}}, err
	case err != nil:
		return r.unprepared(call), err
	}
	p := pending{Action: action, calls: []conversation.Call{call}}
	if action.Verdict.Level == "" {
		action.Verdict = gate.Verdict{Level: gate.Ask, Reason: "it is not known what the tool does"}
	}
	if action.Edit == nil && action.Command == nil && (!action.Silent || action.Verdict.Level != gate.ReadOnly) {
		p.shown = r.unprepared(call).shown
		p.shown.Verdict, p.shown.Rememberable = action.Verdict, action.AllowTool != nil
		p.shown.Preview = text.Visible(action.Preview)
	}
	return p, nil
}

// unprepared describes a call by its name and arguments.
func (r *run) unprepared(call conversation.Call) pending {
	shown := event.Call{ID: r.NextID(), Tool: text.Line(call.Name), Arguments: text.Visible(tool.Indent(call.Arguments))}
	return pending{Action: &tool.Action{}, calls: []conversation.Call{call}, shown: &shown}
}

// admit enforces the verdicts that no approval can overrule.
func (r *run) admit(b *batch, p pending) {
	same := slices.IndexFunc(b.actions, func(other pending) bool { return other.Action == p.Action })
	if why := r.forbidden(p.Verdict); why != "" {
		r.skip(p, why)
	} else if same >= 0 {
		b.actions[same].calls = append(b.actions[same].calls, p.calls...)
	} else {
		b.actions = append(b.actions, p)
	}
}

// forbidden says why an action cannot run whatever the user answers, or is empty.
func (r *run) forbidden(v gate.Verdict) string {
	switch {
	case v.Level == gate.Refuse:
		return "refused: " + v.Reason
	case v.Level != gate.ReadOnly && r.task.Mode == ReadOnly:
		return strings.TrimSuffix(event.ReadOnlyReason+", and "+v.Reason, ", and ")
	}
	return ""
}

// runBatch gets approval for a batch and runs it. later is the number of the step's calls after the batch. On failure, the
// batch holds the actions that have no result yet.
func (r *run) runBatch(ctx context.Context, b *batch, later int) error {
	for len(b.actions) > 0 {
		if !r.session.inbox.empty() {
			return errUserWrote
		}
		allowed, err := r.approve(ctx, b)
		if err == nil {
			err = r.ready(ctx, b, allowed)
		}
		if err != nil {
			return err
		}
		for i := range allowed {
			// Edits that were approved together are written together.
			if !r.session.inbox.empty() && (i == 0 || b.actions[0].Edit == nil) {
				return errUserWrote
			}
			next := b.actions[0]
			b.actions = b.actions[1:]
			if err := r.execute(ctx, next, len(b.actions)+later+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// ready gets the sudo password for a batch's first actions, and checks every file before any is written.
func (r *run) ready(ctx context.Context, b *batch, count int) error {
	var needs []string
	for _, p := range b.actions[:count] {
		if p.Sudo != "" {
			needs = append(needs, p.Sudo)
		}
	}
	if len(needs) > 0 {
		if err := r.authenticate(ctx, strings.Join(needs, "; ")); err != nil {
			return err
		}
	}
	for i, p := range b.actions[:count] {
		if p.Check == nil {
			continue
		}
		if err := p.Check(ctx); err != nil {
			b.actions = slices.Delete(b.actions, i, i+1)
			return r.editFailed(p, err)
		}
	}
	return nil
}

// execute runs an approved action. count is the number of actions that share the turn's room.
func (r *run) execute(ctx context.Context, p pending, count int) error {
	if err := r.mayTouch(ctx); err != nil {
		return err
	}
	if p.shown != nil {
		r.Emit(event.ToolStarted{Call: *p.shown})
	}
	start, room := time.Now(), r.model.budget.Share(r.conversation, count)
	result, err := p.Run(ctx, room)
	if p.shown != nil {
		r.Emit(toolEnded(p.shown.ID, result, err, time.Since(start)))
	}
	if errors.As(err, new(*tool.EditError)) {
		return r.editFailed(p, err)
	} else if err != nil {
		return err
	}
	if p.Command != nil && r.attempts.note(p.Command.Line, result) {
		result.MayRepeat = true
	}
	if r.progress.note(p.key(), result) {
		if p.Command != nil {
			r.Emit(event.Notice{Text: "The model repeated a command and got the same result."})
		}
		result.Note += " You already ran this, with the same result. Do not repeat it: try something else, or answer."
		room = min(room, 500)
	}
	if len(result.Data) > room && !usesWeb(p.calls[0]) { // a web lookup has already limited its result
		result.Note += result.IfCut
		result.Data = text.Clip(result.Data, room)
	}
	r.tell(p.calls, result)
	return nil
}

func toolEnded(id int, result tool.Result, err error, took time.Duration) event.ToolEnded {
	const kept = 32 << 10
	end := event.ToolEnded{ID: id, Seconds: event.Seconds(took), Output: text.Clip(cmp.Or(result.Data, result.Note), kept)}
	if err != nil {
		end.Error = text.Line(err.Error())
	} else if result.Failed {
		end.Error, end.Output = text.Line(result.Note), text.Clip(result.Data, kept)
	}
	return end
}

// key is the same for identical calls.
func (p pending) key() string {
	if p.Action != nil && p.Command != nil {
		return p.Command.Line
	}
	return p.calls[0].Name + " " + p.calls[0].Arguments
}

// tell gives the model the result of calls.
func (r *run) tell(calls []conversation.Call, result tool.Result) {
	for i, call := range calls {
		// A decision's edits of one file have one result; native calls need one each.
		if i == 0 || r.model.native {
			r.conversation.Add(conversation.Part{Note: result.Note, Data: result.Data, Call: call.ID, Failed: result.Failed})
		}
	}
}

// skip reports that an action does not run.
func (r *run) skip(p pending, reason string) {
	note := fmt.Sprintf("Not run: %s.", reason)
	switch {
	case p.Edit != nil:
		r.Emit(event.Edited{Edit: *p.Edit, Error: reason})
		note = fmt.Sprintf("%s was not edited: %s.", p.Edit.Path, reason)
	case p.Command != nil:
		r.Emit(event.CommandSkipped{Command: *p.Command, Reason: reason})
		note = "$ " + text.Clip(p.Command.Line, 300) + "\n" + note
	case p.shown != nil:
		p.shown.Arguments = text.Clip(p.shown.Arguments, 2000)
		r.Emit(event.ToolSkipped{Call: *p.shown, Reason: reason})
		note = p.shown.Tool + "\n" + note
	}
	result := tool.Result{Note: note, Failed: true}
	r.progress.note(p.key(), result)
	r.tell(p.calls, result)
}

// drop abandons the remaining actions of a step. An edit that was never tried emits no event.
func (r *run) drop(actions []pending, reason string) {
	for _, p := range actions {
		if p.Edit != nil {
			r.tell(p.calls, tool.Result{Note: p.Edit.Path + " was not edited.", Failed: true})
		} else {
			r.skip(p, reason)
		}
	}
}

// editFailed reports an edit that failed. It returns the cause if that ends the run, and else cuts the step short.
func (r *run) editFailed(p pending, err error) error {
	failure, ok := errors.AsType[*tool.EditError](err)
	if !ok {
		return err
	}
	problem := text.Line(err.Error())
	r.Emit(event.Edited{Edit: failure.Edit, Error: problem})
	note := fmt.Sprintf("%s was not edited: %s.", failure.Edit.Path, problem)
	result := tool.Result{Note: note, Data: text.Clip(failure.Nearest, 2000), Failed: true}
	r.progress.note(p.key(), result)
	r.tell(p.calls, result)
	if tool.EndsRun(err) {
		return failure.Err
	}
	return errEditFailed
}
