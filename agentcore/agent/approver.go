package agent

import (
	"context"

	"hearth/agentcore/event"
	"hearth/agentcore/tool"
	"hearth/internal/ask"
)

// Approver answers a run's questions, each of which has just been emitted as an event. Its methods
// are called one at a time on the run's goroutine, and must return when their context ends.
// ask.ErrNobody says that there is nobody to answer. Embed [Unattended] to answer only some.
type Approver interface {
	// Attended reports whether a person is present to answer open-ended questions.
	Attended() bool
	Review(context.Context, event.Approval) (Response, error)
	// Clarify returns answers in the order of the questions. A blank or missing one is left to the model.
	Clarify(context.Context, event.Questions) []string
	Choose(context.Context, event.Options) event.Pick
	Accept(context.Context, event.Plan) (event.Acceptance, error)
	// Extend reports whether the run may have more turns. It is asked only if Attended.
	Extend(context.Context, event.LimitReached) bool
	SettleJobs(context.Context, event.JobsLeft) tool.JobChoice
	// Trust shows a file's text, and asks whether to follow it. It is asked only if Attended.
	Trust(context.Context, event.InstructionsFound) event.FileChoice
}

// Response answers an Approval.
type Response struct {
	Choice event.Choice
	// Reason is sent to the model after Decline, and the run continues. Decline without a reason ends the run.
	Reason string
	// Commands holds the new text for Revise, by Command.ID. A blank one is left out of the step.
	Commands map[int]string
}

// Unattended is the Approver where nobody can be asked. It approves nothing.
type Unattended struct{}

// Attended implements Approver.
func (Unattended) Attended() bool { return false }

// Review implements Approver.
func (Unattended) Review(context.Context, event.Approval) (Response, error) {
	return Response{}, ask.ErrNobody
}

// Clarify implements Approver.
func (Unattended) Clarify(context.Context, event.Questions) []string { return nil }

// Choose takes the recommended option.
func (Unattended) Choose(context.Context, event.Options) event.Pick { return event.Pick{Option: 1} }

// Accept implements Approver.
func (Unattended) Accept(context.Context, event.Plan) (event.Acceptance, error) {
	return event.Acceptance{}, ask.ErrNobody
}

// Extend implements Approver.
func (Unattended) Extend(context.Context, event.LimitReached) bool { return false }

// SettleJobs implements Approver.
func (Unattended) SettleJobs(context.Context, event.JobsLeft) tool.JobChoice { return tool.TidyJobs }

// Trust implements Approver.
func (Unattended) Trust(context.Context, event.InstructionsFound) event.FileChoice {
	return event.FileLater
}

// ReviewOnly returns an Approver that answers approvals with review, and is otherwise Unattended.
func ReviewOnly(review func(context.Context, event.Approval) Response) Approver {
	return reviewer{review: review}
}

type reviewer struct {
	Unattended
	review func(context.Context, event.Approval) Response
}

func (r reviewer) Review(ctx context.Context, a event.Approval) (Response, error) {
	return r.review(ctx, a), nil
}
