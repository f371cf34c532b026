package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hearth/agentcore/textfile"
	"hearth/gui/internal/page"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/snippetview"
	"hearth/internal/ask"
	"hearth/sessions/hosts"
	"hearth/sessions/route"
	"hearth/vt"
)

var errOutOfReach = errors.New("that file is in a container or behind another host, which the editor cannot reach")

// OpenFile implements [window.Parts]. It opens a file that a pane's output names,
// on the machine and from the folder where that was printed.
func (p *controllers) OpenFile(from *pane.Pane, link vt.Link) {
	c := &p.snippets
	open := func(place snippetview.Place, err error) {
		switch {
		case err == nil:
			c.openExisting(place, link.File)
		case !errors.Is(err, ask.ErrCancelled):
			c.w.ShowError(err)
		}
	}
	where := from.Session.Location()
	var command vt.Command
	from.With(func(term *vt.Terminal) { command, _ = term.CommandAt(link.Start.Line) })
	relays := where.Multiplexed || runsElsewhere(command.Text) || where.Typed != nil && where.Typed.Name != command.Host
	switch {
	case command.Text != "" && (!command.Running || !relays):
		open(placeOfCommand(command.Origin, where.Typed, from.Session.Target()))
	case slices.ContainsFunc(where.Way, route.Hop.ChangesMachine):
		c.w.ShowError(errOutOfReach)
	case where.Multiplexed:
		page.Go(c.w.Env(), func(ctx context.Context) (snippetview.Place, error) { return locateFiles(ctx, from) }, open)
	default:
		open(placeOfFile(from, link.File.Path))
	}
}

// openExisting goes to the editor only once the file has been read, so that a wrong guess leaves the user at the terminal.
func (c *snippetController) openExisting(place snippetview.Place, at vt.FilePosition) {
	env := c.w.Env()
	if place.Host != nil {
		env.UI.Toast("Reading from " + place.Host.Name + "…")
	}
	read := func(ctx context.Context) (textfile.File, error) {
		file, err := textfile.Open(ctx, env.Core.Machines, place.Host, place.Dir, at.Path)
		if err == nil && file.Missing {
			err = fmt.Errorf("there is no file %s", file.Name())
		}
		return file, err
	}
	page.Go(env, read, func(file textfile.File, err error) {
		env.Report(err)
		if err == nil {
			c.open().ShowFile(file, at.Line, at.Column)
		}
	})
}

// placeOfCommand finds the machine on which a command ran among the pane's current hosts. Any of those may be nil.
func placeOfCommand(origin vt.Origin, reachable ...*hosts.Target) (snippetview.Place, error) {
	if runsElsewhere(origin.Text) {
		return snippetview.Place{}, errors.New("that file was named on another machine, where the pane is no longer")
	}
	if origin.Host == "" {
		return snippetview.Place{Dir: origin.Dir}, nil
	}
	for _, host := range reachable {
		if host != nil && host.Name == origin.Host {
			return snippetview.Place{Host: host, Dir: origin.Dir}, nil
		}
	}
	return snippetview.Place{}, fmt.Errorf("that file is on %s, which the editor cannot reach from this pane now", origin.Host)
}

// runsElsewhere reports whether a command line runs on another machine, as ssh does.
func runsElsewhere(line string) bool {
	argv := strings.Fields(line)
	if len(argv) > 0 && slices.Contains([]string{"sudo", "command", "exec"}, argv[0]) {
		argv = argv[1:]
	}
	hop, verdict := route.Parse(argv, "", nil)
	return len(argv) > 0 && argv[0] == "ssh" || verdict == route.Follows && hop.ChangesMachine()
}

// locateFiles follows tmux or screen to its active pane. It may block.
func locateFiles(ctx context.Context, p *pane.Pane) (snippetview.Place, error) {
	place, err := p.Session.Locate(ctx)
	if err == nil && slices.ContainsFunc(place.Route, route.Hop.ChangesMachine) {
		err = errOutOfReach
	}
	return snippetview.Place{Host: place.Host, Dir: place.Dir}, err
}
