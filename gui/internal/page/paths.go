package page

import (
	"cmp"
	"context"
	"path"
	"strings"

	"hearth/gui/internal/widget"
	"hearth/internal/system"
	"hearth/sessions/files"
	"hearth/sessions/hosts"
)

// PathOn is a path on a pane's machine, where a relative one starts in dir. host is nil for this computer.
func (env *Env) PathOn(kind widget.PathKind, host *hosts.Target, dir string) widget.Path {
	source := dir
	if host != nil {
		source = host.Name + ":" + dir
	}
	list := func(ctx context.Context, typed string) (files.Listing, error) { return env.list(ctx, host, dir, typed) }
	return widget.Path{Kind: kind, Source: source, List: list}
}

// PathOnHost is a path on the host of that name, or with no name on this computer.
// Typing alone does not log in to the host.
func (env *Env) PathOnHost(kind widget.PathKind, name string) widget.Path {
	if name == "" {
		return widget.Path{Kind: kind}
	}
	return widget.Path{Kind: kind, Source: name, OnRequest: true, List: func(ctx context.Context, typed string) (files.Listing, error) {
		host, err := env.Core.Hosts.Resolve(ctx, name)
		if err != nil {
			return files.Listing{}, err
		}
		return env.list(ctx, &host, "", typed)
	}}
}

// list reads a folder. ctx has no ask.Asker, so a login that needs an answer fails instead of interrupting the typing.
func (env *Env) list(ctx context.Context, host *hosts.Target, dir, typed string) (files.Listing, error) {
	if !system.IsAbs(typed) && !strings.HasPrefix(typed, "~/") {
		typed = path.Join(cmp.Or(dir, "~"), typed)
	}
	if host == nil {
		return files.Browse(ctx, files.Local(), typed)
	}
	fsys, release, err := OpenFiles(ctx, env.Core.Hosts, *host)
	if err != nil {
		return files.Listing{}, err
	}
	defer release()
	return files.Browse(ctx, fsys, typed)
}

// OpenFiles returns a host's files, which can be used until release is called.
func OpenFiles(ctx context.Context, store *hosts.Store, host hosts.Target) (_ files.FS, release func(), _ error) {
	conn, err := store.Connect(ctx, host)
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
