package agent

import (
	"context"
	"fmt"

	"hearth/agentcore/event"
	"hearth/internal/text"
	"hearth/knowledge/gather"
)

// offerInstructions asks about each AGENTS.md that is new or has changed. Without a yes, a file is not sent. A
// conversation asks about each content once, so "not now" lasts for the whole conversation.
func (r *run) offerInstructions(ctx context.Context, query gather.Query) {
	for _, file := range r.agent.Gatherer.NewFiles(ctx, query) {
		name := file.Reference.Name()
		key := name + " " + file.Reference.Digest
		if r.session.offered[key] || ctx.Err() != nil {
			continue
		}
		if r.session.offered == nil {
			r.session.offered = map[string]bool{}
		}
		r.session.offered[key] = true
		switch {
		case file.Problem == nil && r.task.Approver.Attended():
			r.askAboutFile(ctx, file)
		case file.Approved: // gather reports that the file has changed
		case file.Problem != nil:
			r.Emit(event.NewNotice("not sent: " + file.Problem.Error()))
		default:
			r.Emit(event.NewNotice(fmt.Sprintf("not sent: %s, as you have not approved it; `hearth memory approve` shows it", name)))
		}
	}
}

func (r *run) askAboutFile(ctx context.Context, file gather.NewFile) {
	offer := event.InstructionsFound{Name: file.Reference.Name(), Changed: file.Changed, Text: text.Clean(file.Text)}
	var choice event.FileChoice
	r.Emit(offer)
	r.await(func() { choice = r.task.Approver.Trust(ctx, offer) })
	var err error
	switch {
	case ctx.Err() != nil:
		return
	case choice == event.UseFile:
		err = r.agent.Gatherer.Memory.Approve(file.Reference)
	case choice == event.RefuseFile:
		err = r.agent.Gatherer.Memory.Decline(file.Reference)
	default:
		choice = event.FileLater
	}
	r.Emit(event.InstructionsAnswered{Name: offer.Name, Choice: choice})
	if err != nil {
		r.Emit(event.NewNotice("your answer is not stored: " + err.Error()))
	}
}
