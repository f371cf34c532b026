package controller

import (
	"context"
	"errors"
	"fmt"
	"path"

	"gioui.org/layout"

	"hearth/gui/internal/filepanel"
	"hearth/gui/internal/future"
	"hearth/gui/internal/page"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/snippetview"
	"hearth/gui/internal/window"
	"hearth/internal/ask"
	"hearth/sessions"
	"hearth/sessions/files"
	"hearth/sessions/ssh"
)

// fileController is the panel with the files of the active pane's machine.
type fileController struct {
	base
	panel *filepanel.Panel
	side  side
}

func (c *fileController) register() {
	c.panel = filepanel.New(c.w.Env().Wake)
	c.side = side{onRight: true, width: 300}
	c.w.Register(window.Hooks{
		Input:     func(gtx layout.Context) { c.panel.Update(gtx, c.w.UI()) },
		PaneEvent: c.handlePaneEvent,
		Busy:      c.busy,
		Release:   func() { c.w.App.AwaitClosed(c.panel.Close()) },
	})
	c.w.Actions().Add("files", "Browse files", "ctrl+shift+y", c.needsTerminal, func(gtx layout.Context) { c.toggle(c.panel.Focused(gtx)) })
	c.add("toggle_files", "Show or hide the files", "", c.needsTerminal, func() { c.toggle(true) })
}

func (c *fileController) toggle(hide bool) {
	c.side.toggle(c.w, hide)
	if c.side.shown {
		c.joinTypedHost(c.w.ActivePane())
	}
}

// handlePaneEvent lists the files again after a command, and when the connection comes or goes.
func (c *fileController) handlePaneEvent(p *pane.Pane, e sessions.Event) {
	if !c.side.shown || p != c.w.ActivePane() {
		return
	}
	if _, ended := e.(sessions.CommandEnded); ended || p.Link() != p.Session.Link() {
		c.panel.Refresh()
	}
}

func (c *fileController) busy() []string {
	if c.panel.Transferring() {
		return []string{"a file transfer"}
	}
	return nil
}

// beside puts the panel to the right of rest.
func (c *fileController) beside(rest layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if !c.side.shown {
			return rest(gtx)
		}
		if p := c.w.ActivePane(); p != nil {
			c.panel.Follow(c.sourceOf(p))
		}
		return c.side.layout(gtx, c.w.UI(), c.panel, rest)
	}
}

// joinTypedHost opens a connection for the file panel, if the pane cannot share the login of a typed ssh.
// It runs only at the user's request, because a login may ask for a password or a security key.
func (c *fileController) joinTypedHost(p *pane.Pane) {
	host := p.Machine.Typed
	if host == nil || p.Machine.Shared || p.Machine.Joined == host {
		return
	}
	join := func(ctx context.Context) error { return p.Session.Join(ctx, *host) }
	future.Do(c.w.Env().Context, c.w.Env().Queue, join, func(err error) {
		switch {
		case err == nil:
			p.Machine.Joined = host
		case !errors.Is(err, ask.ErrCancelled) && !errors.Is(err, ssh.ErrCancelled):
			c.w.ShowError(err)
		}
	})
}

func (c *fileController) sourceOf(p *pane.Pane) filepanel.Source {
	session, store := p.Session, c.w.App.Core.Hosts
	if host := p.Machine.Typed; host != nil && (p.Machine.Shared || p.Machine.Joined == host) {
		return filepanel.Source{
			Name: host.Name,
			Dir:  p.Machine.Dir,
			Edit: func(name string) { c.snippets.open().OpenFile(snippetview.Place{Host: host}, name) },
			Open: func(ctx context.Context) (files.FS, func(), error) { return page.OpenFiles(ctx, store, *host) },
		}
	}
	open := func(ctx context.Context) (files.FS, func(), error) {
		switch link := session.Link(); {
		case link == sessions.Local:
			return files.Local(), func() {}, nil
		case link != sessions.Connected && (!session.Closed() || session.Target() == nil):
			return nil, nil, notConnected(session.Host())
		}
		return page.OpenFiles(ctx, store, *session.Target())
	}
	edit := func(name string) { c.snippets.open().OpenFile(snippetview.Place{Host: session.Target()}, name) }
	return filepanel.Source{Name: session.Host(), Dir: session.ReportedDirectory(), Edit: edit, Open: open}
}

// notConnected is the error of a pane whose connection is down. A transfer waits and retries on it.
type notConnected string

func (host notConnected) Error() string {
	return "the pane is not connected to " + string(host) + "; the files show once it is"
}

func (notConnected) Unwrap() error { return ssh.ErrUnreachable }

// filePlace is where the editor looks for files. The error may be only a warning, in which case the place is valid too.
func filePlace(p *pane.Pane) (snippetview.Place, error) {
	where := p.Session.Location()
	place := snippetview.Place{Host: where.Typed, Dir: where.Dir}
	if where.Typed == nil {
		place = snippetview.Place{Host: p.Session.Target(), Dir: p.Session.Directory()}
	}
	switch {
	case place.Host == nil && p.Session.Host() != "":
		return snippetview.Place{}, fmt.Errorf("the pane has not connected to %s yet", p.Name())
	case len(where.Way) > 0, where.Typed == nil && !where.Multiplexed && p.Session.Foreign():
		return place, errors.New("the pane seems to be logged in as another user or on another host, which the editor is not")
	case where.Multiplexed && (where.Typed == nil || where.Shared):
		return place, errors.New("the active pane of tmux or screen may be in another folder")
	}
	return place, nil
}

// placeOfFile is where a file is that the pane's screen names.
func placeOfFile(p *pane.Pane, name string) (snippetview.Place, error) {
	if where := p.Session.Location(); where.Typed != nil && where.Dir == "" && !path.IsAbs(name) {
		return snippetview.Place{}, fmt.Errorf("the folder of the shell on %s is not known; select a full path", where.Typed.Name)
	}
	return filePlace(p)
}
