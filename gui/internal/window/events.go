package window

import (
	"fmt"
	"time"

	"gioui.org/layout"

	"hearth/gui/internal/clip"
	"hearth/gui/internal/widget"
	"hearth/internal/notify"
	"hearth/sessions"
	"hearth/vt"
)

// briefLife is how soon a failing shell must end for its pane to stay open,
// so that the user can read why.
const briefLife = 2 * time.Second

func (w *Window) pollPanes() {
	for _, p := range w.panes() {
		for _, event := range p.session.TakeEvents() {
			p.handle(event)
		}
		p.pollAgent()
		p.watchMachine()
	}
	w.pollChats()
}

func (p *pane) handle(event sessions.Event) {
	w := p.w
	switch e := event.(type) {
	case sessions.Relabelled:
		was := p.link
		if p.title, p.link = p.session.Title(), p.session.Link(); p.link != was {
			p.dormant = p.dormant && p.link != sessions.Connected
			p.refreshFiles()
			p.describeMachine()
		}
	case sessions.AgentLine:
		p.takeAgentLine(e)
	case sessions.AgentBegun:
		p.preloadModel()
	case sessions.AgentTab:
		if p == w.activePane() && !p.tab.broadcast {
			p.complete(e)
		}
	case sessions.Requested:
		p.grant(e.Event)
	case sessions.CommandEnded:
		p.refreshFiles()
		if p.link == sessions.Local {
			w.reloadRecords()
		}
		if limit := time.Duration(w.config.Terminal.LongCommand) * time.Second; limit > 0 && e.Took >= limit && !p.inSight() {
			outcome := "finished"
			if e.Status != 0 {
				outcome = fmt.Sprintf("failed with status %d", e.Status)
			}
			p.announce(fmt.Sprintf("A command %s after %s.", outcome, e.Took.Round(time.Second)))
		}
	case sessions.Faulted:
		w.showError(e.Err)
	case sessions.Exited:
		p.exited(e)
	}
}

// reloadRecords shows what `hearth` commands in other processes may have changed.
func (w *Window) reloadRecords() {
	w.reloadFleet()
	w.reloadJournals()
	if w.sides.hosts.shown {
		w.sides.sidebar.Reload()
	}
	if w.current != nil && w.ai != nil && w.current.page == screen(w.ai) {
		w.ai.Reload()
	}
	for _, c := range w.chats.open {
		c.Reload()
	}
	w.reloadSnippets()
	w.describeMachines()
	w.describeModel()
}

func (p *pane) exited(e sessions.Exited) {
	if p.own {
		p.w.result = Result{e.Status, e.Err}
	}
	why := fmt.Sprintf("The program ended at once, with status %d", e.Status)
	switch {
	case len(p.agent.RunningJobs()) > 0:
		p.dead = true
		p.session.Print([]byte("\r\n\x1b[0;33mThe shell has ended, and jobs of the agent still run. Enter closes this pane.\x1b[m\x1b[?25l"))
		p.closeDead()
		return
	case p.own, p.link != sessions.Local, e.Err == nil && (e.Status == 0 || e.Lived > briefLife || e.Used):
		p.w.removePane(p)
		return
	case e.Err != nil:
		why = widget.Sentence(e.Err.Error())
	}
	p.dead = true
	p.session.Print(fmt.Appendf(nil, "\r\n\x1b[0;33m%s.\r\nThe shell is a setting (%s). Enter closes this pane.\x1b[m\x1b[?25l", vt.CleanPaste(why), p.Hint("settings")))
}

// closeDead closes a pane whose program is gone, after the question about its jobs.
func (p *pane) closeDead() {
	remove := func() { p.w.removePane(p) }
	if !p.w.confirmJobs("pane", jobPanels([]*pane{p}), remove) {
		remove()
	}
}

func (p *pane) inSight() bool {
	return p.w.focused && p.tab == p.w.current && (!p.tab.zoomed || p.tab.active == p)
}

// grant does what a program asks, as far as the settings allow.
func (p *pane) grant(request vt.Event) {
	w, selection := p.w, clip.Clipboard
	if request.Number == 'p' {
		selection = clip.Primary
	}
	switch settings := w.config.Terminal; {
	case request.Kind == vt.Notified:
		p.announce(request.Text)
	case request.Kind == vt.CopyRequested && settings.Clipboard != "off":
		w.post(func(gtx layout.Context) { clip.Write(gtx, selection, request.Text) })
	case request.Kind == vt.PasteRequested && settings.Clipboard == "read-write":
		w.post(func(gtx layout.Context) {
			p.clipboardQuery = request
			clip.Request(gtx, selection, &p.clipboardQuery)
		})
	case request.Kind != vt.Bell || settings.Bell == "off":
	case p.inSight():
		p.view.Flash()
	case settings.Bell == "notify":
		p.announce("The bell rang.")
	default:
		p.tab.rang = true
	}
}

// answerClipboardQuery passes the clipboard on to a program that asked for it.
func (p *pane) answerClipboardQuery(gtx layout.Context) {
	for {
		e, ok := gtx.Event(clip.Filter(&p.clipboardQuery))
		if !ok {
			return
		}
		if text, _ := clip.Text(e); p.w.config.Terminal.Clipboard == "read-write" {
			p.session.Report(func(*vt.Terminal) []byte { return vt.ClipboardReply(p.clipboardQuery, text) })
		}
	}
}

// noticeLimit lets through a burst of five notices, then one every two seconds.
type noticeLimit struct{ clear time.Time }

func (l *noticeLimit) allow(now time.Time) bool {
	const burst, each = 5, 2 * time.Second
	if l.clear.Before(now) {
		l.clear = now
	}
	if l.clear.Sub(now) >= burst*each {
		return false
	}
	l.clear = l.clear.Add(each)
	return true
}

func (p *pane) announce(text string) {
	p.tab.rang = !p.inSight()
	p.w.announce(p.tab.fullLabel(), text)
}

// announce tells of something by a toast, or through the desktop while the user is elsewhere.
func (w *Window) announce(title, text string) {
	if !w.notices.allow(time.Now()) {
		return
	}
	if w.focused {
		w.ui.Toast(title + ": " + text)
		return
	}
	go func() {
		if notify.Desktop(title, text) != nil {
			w.post(func(layout.Context) { w.ui.Toast(title + ": " + text) })
		}
	}()
}

func (w *Window) showError(err error) { w.ui.ToastError(widget.Sentence(err.Error())) }
