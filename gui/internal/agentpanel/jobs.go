package agentpanel

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/event"
	"hearth/agentcore/tool"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

const (
	// jobRefresh is how often the output of jobs is read while they are on screen.
	jobRefresh = 500 * time.Millisecond
	// jobLines is how many lines of output an expanded job shows.
	jobLines = 200
)

// jobList holds a conversation's background commands.
type jobList struct {
	jobs   []*job
	readAt time.Time
	scroll widget.Scroll
}

// job is a background command. After it has ended it stays listed until it is dismissed, or a run has a row for its end.
type job struct {
	event.Job
	lines                 []string
	open, stopping, ended bool

	output  widget.Scroll
	control widget.Control
	button  widget.Button
}

func (c *conversation) runningJobs() []event.Job {
	if session := c.session.Load(); session != nil {
		return session.Jobs().List()
	}
	return nil
}

func (l *jobList) find(number int) *job {
	if i := slices.IndexFunc(l.jobs, func(j *job) bool { return j.Number == number }); i >= 0 {
		return l.jobs[i]
	}
	return nil
}

func (l *jobList) anyOpen() bool {
	return slices.ContainsFunc(l.jobs, func(j *job) bool { return j.open })
}

func (l *jobList) remove(number int) {
	l.jobs = slices.DeleteFunc(l.jobs, func(j *job) bool { return j.Number == number })
}

// refreshJobs brings the list up to date.
func (c *conversation) refreshJobs(now time.Time) {
	list, running := &c.jobs, c.runningJobs()
	due := now.Sub(list.readAt).Abs() >= jobRefresh
	for _, j := range running {
		if list.find(j.Number) == nil {
			list.jobs, due = append(list.jobs, &job{Job: j}), true
		}
	}
	for _, j := range list.jobs {
		ended := !slices.ContainsFunc(running, func(other event.Job) bool { return other.Number == j.Number })
		if j.ended || !due && !ended {
			continue
		}
		if output := strings.TrimRight(c.session.Load().Jobs().Output(j.Number), "\n"); output != "" {
			lines := widget.Lines(output)
			j.lines = lines[max(len(lines)-jobLines, 0):]
		}
		j.ended, list.readAt = ended, now
	}
	if r := c.last(); r.asksAboutJobs() && len(running) == 0 {
		r.prompt.choice(event.AllowOnce).do() // there is nothing left to decide
	}
}

// stopJob ends a job in the background.
func (c *conversation) stopJob(number int, wake func()) {
	if j := c.jobs.find(number); j != nil {
		j.stopping = true
	}
	session := c.session.Load()
	if session == nil {
		return
	}
	c.workers.Go(func() {
		session.Jobs().Stop(number)
		wake()
	})
}

func (c *conversation) stopJobs(wake func()) {
	for _, j := range c.runningJobs() {
		c.stopJob(j.Number, wake)
	}
}

// jobRows returns a row for each job, and below an expanded job its output.
func (c *conversation) jobRows() (rows []row) {
	for _, j := range c.jobs.jobs {
		rows = append(rows, func(gtx layout.Context, ui *widget.UI) layout.Dimensions { return j.layout(gtx, ui) })
		switch {
		case j.open && len(j.lines) == 0:
			rows = append(rows, indented([]row{remark("It has printed nothing.")})...)
		case j.open:
			rows = append(rows, indented([]row{j.layoutOutput})...)
		}
	}
	return rows
}

// updateJobs handles clicks, also on rows that have scrolled out of view, and schedules the next refresh.
func (c *conversation) updateJobs(gtx layout.Context, wake func()) {
	for _, j := range slices.Clone(c.jobs.jobs) {
		j.control.NoFocus, j.control.Label = true, fmt.Sprint("Job ", j.Number)
		if j.control.Clicked(gtx) {
			j.open = !j.open
		}
		switch clicked := j.button.Clicked(gtx); {
		case clicked && j.ended:
			c.jobs.remove(j.Number)
		case clicked:
			c.stopJob(j.Number, wake)
		}
		if !j.ended {
			gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(jobRefresh)})
		}
	}
}

func (j *job) layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	icon, state := ui.Icon(theme.IconBolt, ui.Link), "running"
	j.button.Small = true
	j.button.NoFocus = true
	j.button.Label = "Stop job"
	j.button.Disabled = ""
	switch {
	case j.ended:
		icon = ui.Icon(theme.IconMinus, ui.Dim)
		state = "ended"
		j.button.Label = "Dismiss"
	case j.stopping:
		state, j.button.Disabled = "stopping", "It is being stopped"
	}
	chevron, latest := theme.IconDown, ""
	if !j.open {
		chevron = theme.IconRight
	}
	if !j.open && len(j.lines) > 0 {
		latest = j.lines[len(j.lines)-1]
	}
	command := func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.X = gtx.Constraints.Max.X * 3 / 5
		return ui.Label(title(j.Line)).Mono().Lines(1).Layout(gtx)
	}
	summary := widget.Row(gap,
		layout.Rigid(widget.Row(theme.Step, layout.Rigid(icon), layout.Rigid(ui.Label(j.control.Label).Lines(1).Layout))),
		layout.Rigid(command),
		layout.Rigid(ui.Chip(state, ui.Dim)),
		layout.Flexed(1, ui.Label(latest).Mono().Sized(theme.TextSmall).In(ui.Dim).Lines(1).Layout),
		layout.Rigid(ui.Icon(chevron, ui.Dim)))
	return widget.Pad(0, 3).Layout(gtx, widget.Row(gap,
		layout.Flexed(1, func(gtx layout.Context) layout.Dimensions { return j.control.Layout(gtx, ui, summary) }),
		layout.Rigid(j.button.Widget(ui))))
}

// layoutOutput keeps the latest lines in view, in a box that leaves the job's own row on screen.
func (j *job) layoutOutput(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	rows := listing(j.lines, 0)
	gtx.Constraints.Max.Y, j.output.Follow = gtx.Dp(110), true
	return j.output.Layout(gtx, ui, len(rows), func(gtx layout.Context, i int) layout.Dimensions { return rows[i](gtx, ui) })
}

// layoutJobs draws the list, which scrolls in the height that it is given.
func (c *conversation) layoutJobs(gtx layout.Context, ui *widget.UI, inset layout.Inset) layout.Dimensions {
	rows := c.jobRows()
	if len(rows) == 0 {
		return layout.Dimensions{}
	}
	return c.jobs.scroll.Layout(gtx, ui, len(rows), func(gtx layout.Context, i int) layout.Dimensions {
		return rows[i].inset(inset)(gtx, ui)
	})
}

func (r *run) asksAboutJobs() bool { return r.prompt != nil && r.prompt.aboutJobs }

// jobsPrompt builds the card about the jobs that still run when a run ends. It does not ask again about jobs that the user has kept.
func jobsPrompt(r *run, left event.JobsLeft, reply func(tool.JobChoice)) *prompt {
	if !slices.ContainsFunc(left.Jobs, func(j event.Job) bool { return !j.Kept }) {
		reply(tool.KeepJobs)
		return nil
	}
	choose := func(choice tool.JobChoice) func() { return func() { reply(choice) } }
	q := &prompt{aboutJobs: true, replyHint: "Follow up, and keep the jobs"}
	q.rows = func() []row {
		what := english.Plural(len(r.conversation.runningJobs()), "job is", "jobs are") + " still running"
		return append([]row{heading(what, "")}, r.conversation.jobRows()...)
	}
	q.takesReply = func(string) bool {
		reply(tool.KeepJobs)
		return false
	}
	q.choices = []*choice{
		{key: event.AllowOnce, label: "Keep running", short: "Keep", do: choose(tool.KeepJobs)},
		{key: event.Decline, label: "Stop all jobs", short: "Stop all", do: choose(tool.StopJobs)},
	}
	if slices.ContainsFunc(left.Jobs, func(j event.Job) bool { return !j.Background && !j.Kept }) {
		q.choices = append(q.choices, &choice{key: event.AllowRun, label: "Wait for the end", short: "Wait", do: choose(tool.AwaitJobs)})
	}
	return q
}

// RunningJobs lists the command lines of the jobs of all the panel's conversations.
func (p *Panel) RunningJobs() (lines []string) {
	for _, r := range p.runs {
		lines = append(lines, r.conversation.jobCommands()...)
	}
	return lines
}

func (c *conversation) jobCommands() (lines []string) {
	for _, j := range c.runningJobs() {
		lines = append(lines, j.Line)
	}
	return lines
}

// StopJobs ends the jobs of all the panel's conversations. Close waits for that.
func (p *Panel) StopJobs() {
	if p.closed {
		return
	}
	for _, r := range p.runs {
		r.conversation.stopJobs(p.host.Wake)
	}
}

// JobActions returns the palette items that show and stop the shown conversation's jobs.
func (p *Panel) JobActions() (items []widget.MenuItem) {
	if p.shown == nil {
		return nil
	}
	c := p.shown.conversation
	for _, j := range c.jobs.jobs {
		name := fmt.Sprintf("job %d: %s", j.Number, title(j.Line))
		items = append(items, widget.MenuItem{Label: "Show or hide the output of " + name, Do: func(layout.Context) {
			j.open = !j.open
			p.Expand()
		}})
		if !j.ended {
			items = append(items, widget.MenuItem{Label: "Stop " + name, Do: func(layout.Context) { c.stopJob(j.Number, p.host.Wake) }})
		}
	}
	return items
}

// JobsDialog asks what to do with running jobs when something, such as a "pane", is closed. It calls proceed unless the user cancels.
func JobsDialog(what string, lines []string, proceed func(stop bool)) *widget.Dialog {
	const stop = "Stop and close"
	text := "The agent started " + english.Plural(len(lines), "job that still runs", "jobs that still run") + ":\n"
	for _, line := range lines {
		text += "\n" + title(line)
	}
	return &widget.Dialog{
		Title: fmt.Sprintf("Close the %s?", what), Width: 520, Default: stop,
		Text: text + "\n\nHearth no longer shows or stops a job that is left running.",
		Actions: []widget.Action{
			{Label: "Cancel"},
			{Label: "Leave running and close", Do: func(layout.Context) { proceed(false) }},
			{Label: stop, Do: func(layout.Context) { proceed(true) }},
		},
	}
}
