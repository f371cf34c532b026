package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gioui.org/layout"
	"github.com/dustin/go-humanize"

	"hearth/gui/internal/page"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/termview"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions"
	"hearth/sessions/durable"
	"hearth/sessions/hosts"
	"hearth/sessions/ssh"
)

// sessionController switches panes between plain and durable, and lists a host's detached sessions.
type sessionController struct{ base }

func isDurable(p *pane.Pane) bool { return p.Session.SessionID() != "" }

func (c *sessionController) register() {
	onHost := c.needs("This pane is on no host", func(p *pane.Pane) bool { return p.Link() != sessions.Local })
	connected := c.needs("This pane is not connected to a host", func(p *pane.Pane) bool { return p.Link() == sessions.Connected })
	c.addForPane("toggle_durable", "Make this pane durable, or plain", "", connected, c.switchKind)
	c.addForPane("detach_session", "Detach this session", "", c.needs("This pane is not durable", isDurable), func(p *pane.Pane) {
		p.Session.Close() // the pane then closes, as if its program had ended
	})
	c.addForPane("host_sessions", "Sessions on this host…", "", onHost, func(p *pane.Pane) { c.openList(p.Session.Host()) })
}

// menuItems are those of a pane's context menu.
func (c *sessionController) menuItems(p *pane.Pane) []widget.MenuItem {
	if p.Link() == sessions.Local {
		return nil
	}
	items := c.w.Actions().MenuItems("", "toggle_durable", "detach_session", "new_tunnel")
	items[1].Label, items[1].Checked = "Durable session", isDurable(p)
	return items
}

func (c *sessionController) switchKind(p *pane.Pane) {
	on := !isDurable(p)
	program, busy := p.Session.Busy()
	if !busy {
		p.Session.SetDurable(on)
		return
	}
	dialog := &widget.Dialog{
		Title: "Start a new shell?", Default: "Cancel",
		Text:    "A running shell cannot change its kind. That ends " + termview.Legible(program) + ".",
		Actions: []widget.Action{{Label: "Start a new shell", Do: func(layout.Context) { p.Session.SetDurable(on) }}, {Label: "Cancel"}},
	}
	dialog.Open(c.w.UI())
}

// sessionList is the dialog with the sessions of one host.
type sessionList struct {
	*sessionController
	host     string
	sessions []durable.Info
	// conn is held while the dialog is open, so that attaching needs no second login.
	conn *ssh.Conn

	modal              widget.Modal
	list               widget.List
	attach, end, close widget.Button
}

func (c *sessionController) openList(host string) {
	l, env := &sessionList{sessionController: c, host: host}, c.w.Env()
	load := func(ctx context.Context) ([]durable.Info, error) {
		target, err := env.Core.Hosts.Resolve(ctx, env.Core.Hosts.PresentName(host))
		if err != nil {
			return nil, err
		}
		target.NoTunnels = true
		if l.conn, err = env.Core.Hosts.Connect(ctx, target); err != nil {
			return nil, err
		}
		all, err := durable.List(ctx, l.conn)
		if err != nil {
			l.conn.Release()
		}
		return all, err
	}
	env.UI.Toast("Asking " + hosts.Label(host) + " for its sessions…")
	page.Go(env, load, func(all []durable.Info, err error) {
		env.Report(err)
		if err == nil {
			l.open(all)
		}
	})
}

func (l *sessionList) open(all []durable.Info) {
	shown := map[string]bool{}
	for _, w := range append(l.w.Others(), l.w) {
		for _, p := range w.Tabs.Panes() {
			shown[p.Session.SessionID()] = true
		}
	}
	l.sessions = slices.DeleteFunc(all, func(s durable.Info) bool { return shown[s.ID] })
	slices.SortFunc(l.sessions, func(a, b durable.Info) int { return b.Started.Compare(a.Started) })
	l.list = widget.List{Label: "Sessions", Empty: "No session is detached. Those that your panes show are not listed."}
	l.attach.Label = "Attach"
	l.attach.Kind = widget.Accent
	l.end.Label = "End…"
	l.close.Label = "Close"
	l.modal = widget.Modal{Width: 560, Content: l.layout, Focus: &l.list, OnCancel: func(layout.Context) { l.conn.Release() }}
	l.modal.Open(l.w.UI())
}

func (l *sessionList) layout(gtx layout.Context) layout.Dimensions {
	ui := l.w.UI()
	l.update(gtx)
	if len(l.sessions) == 0 {
		l.attach.Disabled, l.end.Disabled = "There is no session", "There is no session"
	}
	rows := func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.Y = min(gtx.Constraints.Max.Y, gtx.Dp(280))
		return l.list.Layout(gtx, ui, len(l.sessions), func(gtx layout.Context, i int) layout.Dimensions {
			s := l.sessions[i]
			detail := "started " + humanize.Time(s.Started)
			if s.Attached {
				detail += ", shown somewhere else"
			}
			detailLabel := ui.Label(detail).Sized(theme.TextCaption).In(ui.Dim)
			return widget.Column(2, ui.Label(describeSession(s)).Lines(1).Layout, detailLabel.Layout)(gtx)
		})
	}
	title := ui.Label("Sessions on " + termview.Legible(hosts.Label(l.host))).Sized(theme.TextHeading).Bold().Lines(1)
	buttons := widget.Row(8, layout.Rigid(l.end.Widget(ui)), widget.Spring(),
		layout.Rigid(l.close.Widget(ui)), layout.Rigid(l.attach.Widget(ui)))
	return widget.Pad(20, 16).Layout(gtx, widget.Column(12, title.Layout, rows, buttons))
}

func describeSession(s durable.Info) string {
	return termview.Legible(fmt.Sprintf("%s in %s", s.Program, s.Dir))
}

func (l *sessionList) update(gtx layout.Context) {
	i, activated := l.list.Activated(gtx, len(l.sessions))
	switch entered := activated && !l.list.ByPointer(); {
	case l.close.Clicked(gtx):
		l.modal.Close()
		l.conn.Release()
	case l.attach.Clicked(gtx) || entered:
		l.modal.Close()
		start := pane.Start{Host: l.host, Session: l.sessions[i].ID}
		l.soon(func() { l.w.OpenTerminal(start).Active.Session.HoldUntilConnected(l.conn) })
	case l.end.Clicked(gtx):
		l.askToEnd(l.sessions[i])
	}
}

func (l *sessionList) askToEnd(s durable.Info) {
	env := l.w.Env()
	end := func(layout.Context) {
		endSession := func(ctx context.Context) (struct{}, error) { return struct{}{}, durable.End(ctx, l.conn, s.ID) }
		page.Go(env, endSession, func(_ struct{}, err error) {
			if err != nil && !errors.Is(err, durable.ErrGone) {
				env.Report(err)
				return
			}
			l.sessions = slices.DeleteFunc(l.sessions, func(other durable.Info) bool { return other.ID == s.ID })
		})
	}
	dialog := &widget.Dialog{
		Title: "End this session?", Text: "That ends " + describeSession(s) + ".", Default: "Cancel",
		Actions: []widget.Action{{Label: "End", Do: end}, {Label: "Cancel"}},
	}
	dialog.Open(env.UI)
}
