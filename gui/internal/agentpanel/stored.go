package agentpanel

import (
	"context"
	"slices"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/gui/internal/theme"
)

// loaded is the event that delivers the runs of a stored conversation, oldest first.
type loaded struct {
	runs []history.StoredRun
	err  error
	// restored says that the conversation comes from a saved layout, and was not opened by the user.
	restored bool
}

func (loaded) Type() string { return "loaded" }

// Open shows a stored run in its conversation, which it loads in the background.
func (p *Panel) Open(id string) {
	if p.closed {
		return
	}
	defer p.Expand()
	for _, latest := range p.runs {
		if c := latest.conversation; c.pick(id) {
			c.idleSince = p.clock()
			p.show(latest)
			return
		}
	}
	p.load(id, false)
}

// Restore loads the conversation of a stored run without showing it. A run that is no longer stored is skipped.
func (p *Panel) Restore(id string) {
	p.load(id, true)
	p.visible = false
}

func (p *Panel) load(id string, restored bool) {
	c := &conversation{resumes: id, machine: p.machine()}
	r := p.newRun(c, request{task: agent.Task{Goal: "An earlier run"}})
	r.stored = true
	r.loading = true
	r.activity = "Loading"
	w, _, cancel := r.newWorker(p.host)
	c.workers.Go(func() {
		defer cancel()
		runs, err := loadThread(w.History, id)
		w.emit(loaded{runs, err, restored})
	})
	p.add(r)
}

func loadThread(stored *history.History, id string) (runs []history.StoredRun, _ error) {
	thread, err := stored.Thread(id)
	if err != nil {
		return nil, err
	}
	for _, info := range thread {
		run, err := stored.Load(info.ID)
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}

// finishLoading replaces the placeholder with the stored runs.
func (p *Panel) finishLoading(placeholder *run, e loaded) {
	c := placeholder.conversation
	switch {
	case len(e.runs) == 0 && e.restored:
		p.remove(placeholder)
	case len(e.runs) == 0:
		c.resumes = ""
		_, placeholder.locate = p.host.Services().NewRun("", event.Act)
		placeholder.apply(failure(e.err.Error()))
	default:
		c.runs = nil
		for _, stored := range e.runs {
			p.replay(c, stored)
		}
		last := e.runs[len(e.runs)-1]
		c.machine, c.hostName = last.Address, last.Host
		if !e.restored {
			c.pick(c.resumes)
		} else if n := len(last.Events); n > 0 {
			c.idleSince = last.Events[n-1].Time
		}
		p.replace(placeholder, c.last())
	}
}

// replay adds a stored run to a conversation.
func (p *Panel) replay(c *conversation, stored history.StoredRun) {
	services := p.host.Services()
	locate := func(ctx context.Context) (Place, error) {
		host, err := services.History.Host(ctx, stored.RunInfo)
		return Place{Host: host, Route: stored.Route, Dir: stored.Dir}, err
	}
	r := p.newRun(c, request{agent.Task{Goal: stored.Goal}, locate})
	r.stored = true
	if r.goal == "" {
		r.goal, r.title = "No goal", "No goal"
	}
	if len(c.runs) == 1 {
		r.add(note{icon: theme.IconInfo, text: "Stored run", detail: stored.Started.Local().Format(dateFormat) + " · " + stored.ID})
	}
	end := event.Ended{Outcome: event.Cancelled, Reason: "this run is still under way elsewhere; these are its steps so far"}
	for _, e := range stored.Events {
		if last, ok := e.Event.(event.Ended); ok {
			end, end.Edits = last, len(stored.Files)
		}
		r.apply(e.Event)
	}
	r.apply(ended{end, parseMarkdown(end.Answer, p.host.Wake)})
}

// pick makes a stored run the one that actions apply to, and reports whether the conversation has it.
func (c *conversation) pick(id string) bool {
	i := slices.IndexFunc(c.runs, func(r *run) bool { return r.transcript.Started.Run == id })
	if i < 0 {
		return false
	}
	c.picked = c.runs[i]
	if c.picked != c.last() {
		c.scroll.StartAt(c.rowsBefore(c.picked))
	}
	return true
}

// ShownRun is the stored ID of the shown run once it has ended, or "".
func (p *Panel) ShownRun() string {
	if p.shown == nil || p.shown.unfinished() {
		return ""
	}
	return p.shown.conversation.subject().end.Run
}

// LatestRun is the ID with which Restore brings back the shown conversation, or "".
func (p *Panel) LatestRun() string {
	if p.shown == nil {
		return ""
	}
	return p.shown.conversation.latestStored()
}

// StoredRuns lists the IDs of the runs that have ended, conversation by conversation.
func (p *Panel) StoredRuns() (ids []string) {
	for _, latest := range p.runs {
		for _, r := range latest.conversation.runs {
			if !r.unfinished() && r.end.Run != "" {
				ids = append(ids, r.end.Run)
			}
		}
	}
	return ids
}
