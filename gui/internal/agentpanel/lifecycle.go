package agentpanel

import (
	"cmp"
	"fmt"
	"slices"

	"hearth/agentcore/event"
	"hearth/gui/internal/widget"
)

// begin starts the next run of a conversation. The conversation keeps its profile unless the task names another, so that
// what was said to a local model never goes to a cloud without consent.
func (p *Panel) begin(c *conversation, next request) {
	if p.closed {
		return
	}
	next.task.Profile = cmp.Or(next.task.Profile, c.profile)
	r := p.newRun(c, next)
	switch {
	case r.goal == "":
		r.explain()
	case p.count((*run).unfinished) >= maxUnfinished:
		r.inbox.put(failure(
			fmt.Sprintf("this pane already has %d unfinished runs; stop one or let it finish, then run this again", maxUnfinished)))
	default:
		w, ctx, cancel := r.newWorker(p.host)
		c.workers.Go(func() {
			defer cancel()
			w.emit(w.work(ctx))
		})
	}
	p.outcome = Idle
	if n := len(c.runs); n > 1 {
		p.replace(c.runs[n-2], r)
		c.scroll.StartAt(pastLastRow)
		p.visible = true
	} else {
		p.add(r)
	}
	p.collapsed = p.startsCollapsed() && r.goal != "" && !p.reply.hasKeyboard
	p.host.Wake()
}

// replace makes next the latest run of a conversation.
func (p *Panel) replace(previous, next *run) {
	p.runs[slices.Index(p.runs, previous)] = next
	if p.shown == previous {
		p.shown = next
	}
	p.followSettings()
}

// add gives a new conversation its tab.
func (p *Panel) add(r *run) {
	if !p.Running() {
		p.grown = 0
	}
	p.runs = slices.DeleteFunc(p.runs, func(r *run) bool { return r.conversation.blank() })
	idle := slices.IndexFunc(p.runs, func(r *run) bool { return !r.busy() && len(r.conversation.runningJobs()) == 0 })
	if len(p.runs) >= maxRuns && idle >= 0 {
		p.remove(p.runs[idle])
	}
	p.runs = append(p.runs, r)
	p.followSettings()
	p.show(r)
	p.host.Wake()
}

// CloseRun stops the shown run if it is busy, and closes its conversation's tab. The run stays in the history.
func (p *Panel) CloseRun(ui *widget.UI) {
	if p.HasRuns() {
		p.closeTab(ui, p.shown.conversation)
	}
}

func (p *Panel) closeTab(ui *widget.UI, c *conversation) {
	jobs := c.jobCommands()
	if len(jobs) == 0 {
		p.remove(c.last())
		return
	}
	JobsDialog("conversation", jobs, func(stop bool) {
		if p.closed || !slices.Contains(p.runs, c.last()) {
			return
		}
		if stop {
			c.stopJobs(p.host.Wake)
		}
		p.remove(c.last())
	}).Open(ui)
}

func (p *Panel) remove(r *run) {
	p.release(r.conversation)
	i := slices.Index(p.runs, r)
	p.runs, p.outcome = slices.Delete(p.runs, i, i+1), Idle
	switch {
	case len(p.runs) == 0:
		p.shown, p.visible = nil, false
	case p.shown == r:
		p.shown = p.runs[min(i, len(p.runs)-1)]
	}
}

// release stops a conversation's run, and closes its session in the background.
func (p *Panel) release(c *conversation) {
	c.waiting = nil
	if r := c.last(); r.asksAboutJobs() { // stopping would end jobs that the user wants to leave running
		r.prompt.choice(event.AllowOnce).do()
	} else {
		r.stop()
	}
	p.releases.Go(func() {
		c.workers.Wait()
		if session := c.session.Load(); session != nil {
			session.Close()
		}
	})
}
