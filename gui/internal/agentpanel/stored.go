package agentpanel

import (
	"slices"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/gui/internal/theme"
)

// loaded comes before the events of a stored run.
type loaded struct{ history.RunInfo }

func (loaded) Type() string { return "loaded" }

// Open shows a stored run, which it loads in the background.
func (p *Panel) Open(id string) {
	if p.closed {
		return
	}
	defer p.Expand()
	if i := slices.IndexFunc(p.runs, func(r *run) bool { return r.started.Run == id }); i >= 0 {
		p.show(p.runs[i])
		return
	}
	r := newRun(p.host, agent.Task{Goal: "An earlier run"}, nil)
	r.stored, r.activity = true, "Loading"
	w, _, cancel := r.newWorker(p.host)
	p.workers.Go(func() {
		defer cancel()
		w.emit(w.replay(id))
	})
	p.add(r)
}

func (w worker) replay(id string) ended {
	stored, err := w.History.Load(id)
	if err != nil {
		return failure(err.Error())
	}
	w.inbox.put(loaded{stored.RunInfo})
	end := event.Ended{Outcome: event.Cancelled, Reason: "this run is still under way elsewhere; these are its steps so far"}
	for _, e := range stored.Events {
		if last, ok := e.Event.(event.Ended); ok {
			end, end.Edits = last, len(stored.Files)
		} else {
			w.inbox.put(e.Event)
		}
	}
	return ended{end, parsed(end.Answer, w.wake)}
}

func (e loaded) note() note {
	return note{icon: theme.IconInfo, text: "Stored run", detail: e.Started.Local().Format(dateFormat) + " · " + e.ID}
}

// ShownRun is the stored ID of the shown run once it has ended, or "".
func (p *Panel) ShownRun() string {
	if p.shown == nil || p.shown.unfinished() {
		return ""
	}
	return p.shown.end.Run
}

// StoredRuns lists the IDs of the runs that have ended, the oldest first.
func (p *Panel) StoredRuns() (ids []string) {
	for _, r := range p.runs {
		if !r.unfinished() && r.end.Run != "" {
			ids = append(ids, r.end.Run)
		}
	}
	return ids
}
