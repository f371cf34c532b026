package window

import (
	"context"
	"errors"
	"fmt"
	"path"

	"hearth/gui/internal/filepanel"
	"hearth/gui/internal/page"
	"hearth/gui/internal/snippetview"
	"hearth/internal/ask"
	"hearth/sessions"
	"hearth/sessions/files"
	"hearth/sessions/hosts"
	"hearth/sessions/ssh"
)

// joinTypedHost logs in for the file panel. Only the user starts that, as a login may ask for a password or a touch.
func (p *pane) joinTypedHost() {
	host, hop := p.where.typedHost, p.where.led.Hop
	if host == nil || p.where.joined {
		return
	}
	page.Go(p.w.pageEnv(), func(ctx context.Context) (struct{}, error) {
		return struct{}{}, p.session.Join(ctx, *host)
	}, func(_ struct{}, err error) {
		switch {
		case err == nil:
			p.where.joined = p.where.led.Hop.Same(hop)
		case !errors.Is(err, ask.ErrCancelled) && !errors.Is(err, ssh.ErrCancelled):
			p.w.showError(err)
		}
	})
}

func (p *pane) fileSource() filepanel.Source {
	session, book := p.session, p.w.core.Hosts
	if host := p.where.typedHost; host != nil && p.where.joined {
		return filepanel.Source{
			Name: host.Name,
			Edit: func(name string) { p.w.openSnippets().OpenFile(snippetview.Place{Host: host}, name) },
			Open: func(ctx context.Context) (files.FS, func(), error) { return openFiles(ctx, book, *host) },
		}
	}
	open := func(ctx context.Context) (files.FS, func(), error) {
		switch session.Link() {
		case sessions.Local:
			return files.Local(), func() {}, nil
		case sessions.Connecting, sessions.Down:
			return nil, nil, fmt.Errorf("the pane is not connected to %s; the files show once it is", session.Host())
		}
		return openFiles(ctx, book, *session.Target())
	}
	edit := func(name string) { p.w.openSnippets().OpenFile(snippetview.Place{Host: session.Target()}, name) }
	return filepanel.Source{Name: session.Host(), Dir: session.ReportedDirectory(), Edit: edit, Open: open}
}

func openFiles(ctx context.Context, book *hosts.Book, host hosts.Target) (_ files.FS, release func(), _ error) {
	conn, err := book.Connect(ctx, host)
	if err != nil {
		return nil, nil, err
	}
	remote, err := files.Remote(ctx, conn)
	if err != nil {
		conn.Release()
		return nil, nil, err
	}
	return remote, conn.Release, nil
}

// filePlace is where the editor looks for files. It also returns the place with an error that only warns.
func (p *pane) filePlace() (snippetview.Place, error) {
	if host := p.where.typedHost; host != nil {
		return snippetview.Place{Host: host}, nil
	}
	place := snippetview.Place{Host: p.session.Target(), Dir: p.session.Directory()}
	switch {
	case place.Host == nil && p.session.Host() != "":
		return snippetview.Place{}, fmt.Errorf("the pane has not connected to %s yet", p.name())
	case p.session.Multiplexed():
		return place, errors.New("the active pane of tmux or screen may be in another folder or on another host")
	case p.session.Foreign():
		return place, errors.New("the pane seems to be logged in as another user or on another host, which the editor is not")
	}
	return place, nil
}

// placeOfFile is where a file is that the pane's screen names.
func (p *pane) placeOfFile(name string) (snippetview.Place, error) {
	if host := p.where.typedHost; host != nil && !path.IsAbs(name) {
		return snippetview.Place{}, fmt.Errorf("the folder of the shell on %s is not known; select a full path", host.Name)
	}
	return p.filePlace()
}
