package controller

import (
	"gioui.org/layout"

	"hearth/agentcore/chat"
	"hearth/agentcore/event"
	"hearth/agentcore/schedule"
	"hearth/agentcore/swarm"
	"hearth/agentcore/workflow"
	"hearth/gui/internal/app"
	"hearth/gui/internal/jobview"
	"hearth/gui/internal/swarmview"
	"hearth/gui/internal/widget"
	"hearth/gui/internal/window"
	"hearth/store/policy"
)

// fleetController owns the screens for swarms and for scheduled jobs, and implements the Host interface of both.
// They are created on first use, and outlive their tabs.
type fleetController struct {
	base
	swarms *swarmview.Screen
	jobs   *jobview.Screen
}

func (c *fleetController) register() {
	c.w.Register(window.Hooks{Event: c.handle, Reload: c.reload, Busy: c.busy, Release: c.release})
	c.add("swarm", "Swarm: work on many hosts…", "ctrl+alt+shift+s", nil, func() { c.openSwarms() }).Requires(policy.Swarm)
	c.add("jobs", "Scheduled jobs", "", nil, func() { c.openJobs() })
}

func (c *fleetController) openSwarms() *swarmview.Screen {
	if c.swarms == nil {
		c.swarms = swarmview.New(c.w.Env(), c)
	}
	c.w.OpenScreen("Swarm", func() window.Screen { return window.Screen{View: c.swarms, Actions: c.swarms.Actions} })
	c.swarms.Reload()
	return c.swarms
}

func (c *fleetController) openJobs() *jobview.Screen {
	if c.jobs == nil {
		c.jobs = jobview.New(c.w.Env(), c)
	}
	c.w.OpenScreen("Jobs", func() window.Screen { return window.Screen{View: c.jobs, Actions: c.jobs.Actions} })
	c.jobs.Reload()
	return c.jobs
}

func (c *fleetController) Schedule(work swarm.Spec)  { c.openJobs().Add(work) }
func (c *fleetController) ShowSwarm(id string)       { c.openSwarms().Open(id) }
func (c *fleetController) Workflow(id string)        { c.workflows.open(id, workflow.FromSwarm) }
func (c *fleetController) Hint(action string) string { return c.w.Actions().Hint(action) }

func (c *fleetController) OpenLink(target string)         { c.w.OpenLabelledLink(target) }
func (c *fleetController) Choose(items []widget.MenuItem) { c.choose(items) }

func (c *fleetController) OpenChat(conversation *chat.Chat, first chat.Exchange) {
	conversation.SetLanguage(c.config().Chat.Language)
	c.chats.show(conversation, nil).Ask(first)
}

func (c *fleetController) Tell(title, text string, shown bool) {
	if t := c.w.TabOf(c.swarms); t != nil {
		current := t == c.w.Tabs.Current()
		if shown && current && c.w.Focused() {
			return
		}
		t.Alerted = !current
	}
	c.w.Announce(title, text)
}

func (c *fleetController) RunJob(job schedule.Job, done func(schedule.Run, error)) {
	c.w.App.Scheduler.RunNow(job, c.w.Env().Queue, done)
}

var swarmChoices = map[string]event.Choice{
	"agent_allow_once":     event.AllowOnce,
	"agent_allow_run":      event.AllowRun,
	"agent_decline":        event.Decline,
	"agent_decline_reason": swarmview.Explain,
}

// interceptKey gives the agent's keys to the card of a swarm that is shown.
func (c *fleetController) interceptKey(_ layout.Context, id string) (used bool) {
	choice, answers := swarmChoices[id]
	screen, shown := c.w.View().(*swarmview.Screen)
	if answers && shown {
		screen.Answer(choice)
	}
	return answers && shown
}

func (c *fleetController) handle(e app.Event) {
	news, ok := e.(app.JobNeedsAttention)
	if !ok {
		return
	}
	c.soon(func() { // in a frame, so that the toast's time starts when it can be seen
		if c.w.Focused() {
			news.Seen()
		}
		c.w.UI().ToastError(news.Title + ": " + news.Text)
	})
}

func (c *fleetController) reload() {
	if c.swarms != nil {
		c.swarms.Reload()
	}
	if c.jobs != nil {
		c.jobs.Reload()
	}
}

func (c *fleetController) busy() []string {
	if c.swarms != nil && c.swarms.Working() {
		return []string{"a swarm"}
	}
	return nil
}

// release stops the swarms. The app waits until that is stored.
func (c *fleetController) release() {
	if c.swarms != nil {
		c.w.App.Await(c.swarms.Close())
	}
}
