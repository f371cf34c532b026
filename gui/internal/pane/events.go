package pane

import (
	"fmt"
	"time"

	"gioui.org/layout"

	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/app"
	"hearth/gui/internal/clip"
	"hearth/gui/internal/widget"
	"hearth/sessions"
	"hearth/vt"
)

// If a shell fails within earlyExitLimit of its start, its pane stays open, so that the user can read why.
const earlyExitLimit = 2 * time.Second

// AgentNews is the text of the notification for each state that a run can reach.
var AgentNews = map[agentpanel.State]string{
	agentpanel.NeedsYou: "The agent needs you.",
	agentpanel.Done:     "The agent has answered.",
	agentpanel.Failed:   "The agent could not finish.",
}

// Poll applies what the session and the runs have reported. It needs no frame, because a hidden window may get none.
func (p *Pane) Poll() {
	for _, e := range p.Session.TakeEvents() {
		p.Host().HandlePaneEvent(p, e)
		p.handle(e)
	}
	p.Agent.Poll(time.Now())
	p.notifyAgentState()
}

func (p *Pane) handle(event sessions.Event) {
	switch e := event.(type) {
	case sessions.Relabelled:
		p.relabel()
	case sessions.Moved:
		p.DescribeMachine()
	case sessions.Requested:
		p.handleRequest(e.Event)
	case sessions.CommandEnded:
		p.notifyLongCommand(e)
	case sessions.Faulted:
		p.report(e.Err)
	case sessions.Exited:
		p.exited(e)
	}
}

func (p *Pane) relabel() {
	was := p.link
	p.title, p.link, p.note = p.Session.Title(), p.Session.Link(), p.Session.LinkNote()
	if p.link != was {
		p.dormant = p.dormant && p.link != sessions.Connected
		p.DescribeMachine()
	}
}

func (p *Pane) notifyLongCommand(e sessions.CommandEnded) {
	limit := time.Duration(p.settings().Terminal.LongCommand) * time.Second
	if limit <= 0 || e.Took < limit || p.inSight() {
		return
	}
	outcome := "finished"
	if e.Status != 0 {
		outcome = fmt.Sprintf("failed with status %d", e.Status)
	}
	p.announce(fmt.Sprintf("A command %s after %s.", outcome, e.Took.Round(time.Second)))
}

func (p *Pane) notifyAgentState() {
	text, isNews := AgentNews[p.Agent.TakeNews()]
	if isNews && !p.inSight() && p.settings().AgentPanel.Notify {
		// The tab is not marked as alerted, because it shows the agent's own icon.
		p.Host().Announce(FullTabLabel(p.Tab), text)
	}
}

func (p *Pane) exited(e sessions.Exited) {
	if p.own {
		p.app.Result = app.Result{Status: e.Status, Err: e.Err}
	}
	wentWell := e.Err == nil && (e.Status == 0 || e.Lived > earlyExitLimit || e.Used)
	switch {
	case len(p.Agent.RunningJobs()) > 0:
		p.showEnd("The shell has ended, and jobs of the agent still run.")
		p.Host().RemovePane(p)
	case e.NoShell && !p.own:
		p.showEnd(fmt.Sprintf("The host ended the session at once. If it offers SFTP, %s shows its files.", p.Hint("files")))
	case p.own || p.link != sessions.Local || wentWell:
		p.Host().RemovePane(p)
	default:
		why := fmt.Sprintf("The program ended at once, with status %d", e.Status)
		if e.Err != nil {
			why = widget.Sentence(e.Err.Error())
		}
		p.showEnd(fmt.Sprintf("%s.\r\nThe shell is a setting (%s).", vt.CleanPaste(why), p.Hint("settings")))
	}
}

// showEnd keeps the pane open after its program has ended, and shows text in it.
func (p *Pane) showEnd(text string) {
	p.dead = true
	p.Session.Print([]byte("\r\n\x1b[0;33m" + text + " Enter closes this pane.\x1b[m\x1b[?25l"))
}

// handleRequest handles a program's request for a notification, the bell or the clipboard, if the settings allow it.
func (p *Pane) handleRequest(request vt.Event) {
	selection, allowed := clip.Clipboard, p.settings().Terminal.Clipboard
	if request.Number == 'p' {
		selection = clip.Primary
	}
	switch {
	case request.Kind == vt.Notified:
		p.announce(request.Text)
	case request.Kind == vt.Bell:
		p.ring()
	case request.Kind == vt.CopyRequested && allowed != "off":
		p.Queue.Post(func(gtx layout.Context) { clip.Write(gtx, selection, request.Text) })
	case request.Kind == vt.PasteRequested && allowed == "read-write":
		p.Queue.Post(func(gtx layout.Context) {
			p.clipboardQuery = request
			clip.Request(gtx, selection, &p.clipboardQuery)
		})
	}
}

func (p *Pane) ring() {
	switch bell := p.settings().Terminal.Bell; {
	case bell == "off":
	case p.inSight():
		p.View.Flash()
	case bell == "notify":
		p.announce("The bell rang.")
	default:
		p.Tab.Alerted = true
	}
}

// answerClipboardQuery passes the clipboard on to a program that asked for it.
func (p *Pane) answerClipboardQuery(gtx layout.Context) {
	for {
		e, ok := gtx.Event(clip.Filter(&p.clipboardQuery))
		if !ok {
			return
		}
		if text, _ := clip.Text(e); p.settings().Terminal.Clipboard == "read-write" {
			p.Session.Report(func(*vt.Terminal) []byte { return vt.ClipboardReply(p.clipboardQuery, text) })
		}
	}
}

func (p *Pane) inSight() bool { return p.Host().InSight(p) }

func (p *Pane) announce(text string) {
	p.Tab.Alerted = !p.inSight()
	p.Host().Announce(FullTabLabel(p.Tab), text)
}
