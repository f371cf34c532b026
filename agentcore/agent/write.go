package agent

import (
	"context"
	"encoding/json"

	"hearth/agentcore/conversation"
	"hearth/agentcore/event"
	"hearth/agentcore/protocol"
	"hearth/agentcore/protocol/decision"
)

// writeFile runs a single edit without a model. It has the same diff, approval, sudo and undo as any other edit.
func (r *run) writeFile(ctx context.Context) (event.Ended, error) {
	if r.task.Mode != ReadOnly {
		r.task.Mode = ConfirmChanges
	}
	var last event.Edited
	emit := r.task.Emit
	r.task.Emit = func(e event.Event) {
		if edited, ok := e.(event.Edited); ok {
			last = edited
		}
		emit(e)
	}
	arguments, err := json.Marshal(decision.Edit{Path: r.task.File.Path, Old: new(""), New: &r.task.File.Content})
	if err == nil {
		err = r.step(ctx, conversation.Reply{Calls: []conversation.Call{{ID: "write", Name: protocol.Edit, Arguments: string(arguments)}}})
	}
	switch {
	case err != nil:
		return event.Ended{}, err
	case last.Error != "":
		return event.Ended{}, event.Stop(event.Blocked, last.Error)
	case last.Path == "":
		return event.Ended{}, event.Stop(event.Declined, "nothing was written")
	}
	return event.Ended{Outcome: event.Done, Answer: "Wrote " + last.Path + "."}, nil
}
