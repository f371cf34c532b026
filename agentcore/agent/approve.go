package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hearth/agentcore/conversation"
	"hearth/agentcore/event"
	"hearth/agentcore/gate"
	"hearth/agentcore/place"
	"hearth/agentcore/tool"
	"hearth/internal/ask"
	"hearth/internal/text"
	"hearth/sessions/runner"
	"hearth/sessions/runner/sudo"
	"hearth/store/policy"
)

// approve returns how many of the batch's first actions may be carried out now. It may also change the batch.
func (r *run) approve(ctx context.Context, b *batch) (int, error) {
	question := event.Approval{Summary: b.summary, Edits: []event.Edit{}, Commands: []event.Command{}}
	changing, first := false, -1
	for i, p := range b.actions {
		switch {
		case p.Edit != nil:
			question.Edits = append(question.Edits, *p.Edit)
		case p.Command != nil:
			question.Commands = append(question.Commands, *p.Command)
		case p.shown != nil:
			question.Calls = append(question.Calls, *p.shown)
		default:
			continue
		}
		changing = changing || p.Verdict.Level != gate.ReadOnly && !p.Remembered
		if first < 0 {
			first = i
		}
	}
	insists := slices.ContainsFunc(b.actions, func(p pending) bool { return p.AlwaysAsks })
	if r.task.Mode == ApproveAll && !insists || first < 0 || !changing && !b.watched && !r.confirmsEveryStep() {
		return len(b.actions), nil
	}
	question.User, question.Host, question.Remote = r.place.Probed.User, r.place.Probed.Host, r.task.Host != nil
	question.Place = r.place.Name()
	response, err := r.review(ctx, question)
	if err != nil {
		return 0, err
	}
	switch response.Choice {
	case event.AllowRun:
		r.allowWholeRun()
	case event.AllowTool:
		r.rememberTools(b)
	case event.AllowHere, event.AllowOnHost:
		r.remember(b, response.Choice)
	case event.AllowNext:
		b.watched = true
		return first + 1, nil
	case event.Revise:
		r.revise(ctx, b, response.Commands)
		return 0, nil
	case event.Decline:
		return 0, r.decline(b, response.Reason)
	}
	return len(b.actions), nil
}

// review asks the user, and returns one of the known choices.
func (r *run) review(ctx context.Context, question event.Approval) (response Response, err error) {
	question.Color, question.NotWholeRun = string(r.host.Color), r.whyNotWholeRun()
	r.Emit(question)
	r.await(func() { response, err = r.task.Approver.Review(ctx, question) })
	switch {
	case ctx.Err() != nil:
		return response, ctx.Err()
	case errors.Is(err, ask.ErrNobody):
		return response, event.Stop(event.Declined, "the step needs approval, and there is nobody to ask")
	case err != nil:
		return response, err
	}
	if response.Choice == event.AllowRun && (question.NotWholeRun != "" || !r.agent.Policy().Allows(policy.Unasked)) {
		response.Choice = event.AllowOnce
	}
	if response.Choice == event.AllowOnHost && !question.Remote {
		response.Choice = event.AllowHere
	}
	if response.Choice != event.Decline && slices.Contains(event.Choices, response.Choice) {
		response.Reason = ""
	} else {
		response.Choice, response.Reason = event.Decline, typed(response.Reason)
	}
	r.Emit(event.Answered{Choice: response.Choice, Reason: response.Reason})
	return response, nil
}

// remember stores the approvals that the question offered.
func (r *run) remember(b *batch, choice event.Choice) {
	dir := r.place.Dir
	if choice == event.AllowOnHost {
		dir = ""
	}
	for _, p := range b.actions {
		if p.Rule == nil {
			continue
		}
		if rule, err := r.agent.Allowed.Add(p.Rule.At(r.task.Host, dir)); err != nil {
			r.Emit(event.NewNotice("the approval is not remembered: " + err.Error()))
		} else {
			r.Emit(event.NewNotice(fmt.Sprintf("from now on, `%s` runs unasked %s", rule.Command(), rule.Scope())))
		}
	}
}

// rememberTools allows the MCP tools that the question offered.
func (r *run) rememberTools(b *batch) {
	done := map[string]bool{}
	for _, p := range b.actions {
		if p.AllowTool == nil || done[p.shown.Tool] {
			continue
		}
		done[p.shown.Tool] = true
		if err := p.AllowTool(); err != nil {
			r.Emit(event.NewNotice("the approval is not remembered: " + err.Error()))
		} else {
			r.Emit(event.NewNotice(fmt.Sprintf("from now on, %s runs unasked, with any arguments", p.shown.Tool)))
		}
	}
}

// decline ends the step. If the user gave no reason, it also ends the run.
func (r *run) decline(b *batch, reason string) error {
	if reason == "" {
		for _, p := range b.actions {
			r.tell(p.calls, tool.Result{Note: "Not done: the user declined it.", Failed: true})
		}
		if b.watched {
			return event.Stop(event.Declined, "the rest of the step was declined")
		}
		return event.Stop(event.Declined, "the step was declined, and nothing of it was done")
	}
	cut := stepCut{"declined"}
	r.drop(b.actions, cut.reason)
	b.actions = nil
	r.progress.idle = 0
	r.progress.declined = true
	r.conversation.Add(conversation.Part{Note: "The user declined that, and says: " + reason, FromUser: true})
	return cut
}

// revise replaces the model's commands with the user's. If an edited command cannot run, its previous text is kept.
func (r *run) revise(ctx context.Context, b *batch, lines map[int]string) {
	b.watched = true
	var kept []pending
	for _, p := range b.actions {
		line, given := "", false
		if p.Command != nil {
			line, given = lines[p.Command.ID]
		}
		switch {
		case !given || line == p.Command.Line:
		case strings.TrimSpace(line) == "":
			r.skip(p, "the user took it out")
			continue
		default:
			p = r.revised(ctx, p, line)
		}
		kept = append(kept, p)
	}
	b.actions = kept
}

func (r *run) revised(ctx context.Context, p pending, line string) pending {
	action := r.tools.shell.Command(ctx, line, "as you edited it")
	if r.forbidden(action.Verdict) != "" {
		r.Emit(event.Notice{Text: "Your command cannot run: " + action.Verdict.Reason + "."})
		return p
	}
	note := fmt.Sprintf("The user changed `%s` to `%s`.", text.Clip(p.Command.Line, 300), text.Clip(action.Command.Line, 1000))
	r.tell(p.calls, tool.Result{Note: note})
	return pending{Action: action, calls: p.calls}
}

// allowSudoRead asks for approval to read a file with sudo, for the preview of an edit. Every use of sudo needs approval.
func (r *run) allowSudoRead(ctx context.Context, path string) error {
	read := r.tools.shell.Command(ctx, "sudo cat -- "+runner.Quote(path), "read the file, to show you the edit")
	if r.task.Mode != ApproveAll {
		probed := r.place.Probed
		question := event.Approval{User: probed.User, Host: probed.Host, Place: probed.Place, Summary: r.stepSummary, Edits: []event.Edit{}}
		read.Command.Undo = "" // it only reads
		question.Commands = []event.Command{*read.Command}
		switch response, err := r.review(ctx, question); {
		case err != nil:
			return err
		case response.Choice == event.AllowRun:
			r.allowWholeRun()
		case response.Choice == event.Decline:
			return r.decline(&batch{}, response.Reason)
		case response.Choice == event.Revise:
			return errors.New("the user did not let it be read with sudo")
		}
	}
	return r.authenticate(ctx, "reading "+path)
}

// authenticate gets a password that sudo accepts, if one is needed. need tells the user what it is for.
func (r *run) authenticate(ctx context.Context, need string) (err error) {
	if !r.place.NeedsPassword() {
		return nil
	}
	if err := r.mayTouch(ctx); err != nil {
		return err
	}
	keep, probed, password := r.task.SudoCache == CacheSession, r.place.Probed, ""
	request := place.PasswordRequest{Need: need, Recall: keep, Remember: keep, Asking: func(attempt int) {
		r.Emit(event.PasswordNeeded{User: probed.User, Host: probed.Host, Attempt: attempt})
	}}
	r.await(func() { password, err = r.place.Authenticate(ctx, request) })
	switch {
	case errors.Is(err, sudo.ErrDenied): // sudo's error message will tell the model
		r.Emit(event.Notice{Text: "This user may not use sudo."})
		return nil
	case errors.Is(err, ask.ErrNobody):
		return event.Stop(event.Declined, "sudo needs a password, and there is no terminal to ask on")
	case errors.Is(err, ask.ErrCancelled):
		return event.Stop(event.Declined, "no sudo password was given")
	case errors.Is(err, sudo.ErrWrongPassword):
		return event.Stop(event.Blocked, err.Error())
	case password != "":
		r.session.secrets.AddPasswords(password)
		r.Emit(event.PasswordAccepted{})
	}
	return err
}
