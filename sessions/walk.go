package sessions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	osuser "os/user"
	"runtime"
	"slices"

	"hearth/internal/ask"
	"hearth/internal/text"
	"hearth/sessions/hosts"
	"hearth/sessions/internal/foreground"
	"hearth/sessions/route"
	"hearth/sessions/runner"
	"hearth/sessions/runner/stream"
	"hearth/vt"
)

// lostError says that a walk cannot tell where the terminal leads.
type lostError struct{ error }

// walk follows a pane's terminal from place to place. It belongs to one goroutine.
type walk struct {
	pane    *Pane
	place   Place
	machine stream.Machine // nil where none can be reached
	runner  runner.Commander
	start   foreground.Start
	front   foreground.Info
	view    *foreground.View
	hops    int
}

func (p *Pane) newWalk() *walk {
	p.mu.Lock()
	defer p.mu.Unlock()
	w := &walk{pane: p, start: foreground.Start{PID: p.shell.pid, Since: p.shell.opened}}
	switch {
	case p.remote == nil:
		w.machine, w.runner = route.ThisComputer{}, runner.Local{}
		if runtime.GOOS == "windows" || p.shell.dialect != "" {
			w.start.Known = foreground.OfJob(p.foreground().Argv())
		}
	case p.remote.conn != nil && p.remote.conn.LikelyPOSIX():
		w.machine, w.runner = p.remote.conn, p.remote.conn.Runner()
		fallthrough
	default:
		w.place.Host = p.remote.target
	}
	return w
}

// inspect finds the terminal's foreground process on the walk's machine.
func (w *walk) inspect(ctx context.Context) (err error) {
	if w.machine == nil {
		return foreground.ErrNotFound
	}
	w.start.ShowsPrompt = w.pane.showsPrompt(w.view)
	w.front, err = foreground.Find(ctx, w.runner, w.start)
	w.view = w.view.Around(w.front.View)
	return err
}

// toEnd takes one hop after another, and describes the place where they end.
func (w *walk) toEnd(ctx context.Context) (Place, error) {
	for ; w.hops < maxHops; w.hops++ {
		if w.pane.agentDisabled(ctx, w.place.Host) {
			return w.plainPlace(), nil
		}
		release := w.pane.holdInput() // no key may arrive between the check and the line that is typed because of it
		err := w.inspect(ctx)
		if errors.Is(err, foreground.ErrNotFound) && w.hops > 0 && w.pane.showsPrompt(w.view) {
			// Only a shell in the place that we have reached can answer, so this is no guess.
			w.front, err = foreground.Info{Shell: "sh"}, nil
		}
		if err == nil && w.front.Hop == nil {
			defer release()
			return w.finalPlace(ctx)
		}
		release()
		switch _, opaque := errors.AsType[foreground.OpaqueError](err); {
		case ctx.Err() != nil:
			return Place{}, ctx.Err()
		case err != nil && !opaque && w.hops == 0 && w.pane.seemsUnchanged():
			return w.plainPlace(), nil
		case err != nil:
			return Place{}, lostError{err}
		}
		if err := w.takeHop(ctx); err != nil {
			return Place{}, err
		}
	}
	return Place{}, lostError{fmt.Errorf("more than %d shells are nested here", maxHops)}
}

// seemsUnchanged reports whether nothing suggests that the user has left the shell of a host whose processes are hidden.
func (p *Pane) seemsUnchanged() (seems bool) {
	p.With(func(term *vt.Terminal) { seems = p.remote != nil && !p.foreign() && !term.OnAlternateScreen() })
	return seems
}

// agentDisabled reports whether nothing may run on a host. The run says why.
func (p *Pane) agentDisabled(ctx context.Context, host *hosts.Target) bool {
	if host == nil {
		return false
	}
	_, err := p.hosts.AgentProfile(ctx, *host)
	return err != nil
}

// plainPlace is the walk's place, as far as that is known without inspecting processes.
func (w *walk) plainPlace() Place {
	place := w.place
	if w.hops == 0 {
		place.Dir, place.Own = w.pane.Directory(), !w.pane.Foreign()
	}
	if last, ok := w.pane.LastCommand(); ok {
		place.Last = &last
	}
	return place
}

// finalPlace describes the final place, where the foreground process is not another hop.
func (w *walk) finalPlace(ctx context.Context) (Place, error) {
	front, place := w.front, w.plainPlace()
	place.Own = w.hops == 0 && w.pane.isOwnShell(front.Owner)
	if w.view != nil && w.view.Text != "" {
		place.Last = &LastCommand{Status: -1, Output: recentLines(w.view.Text)}
	}
	if w.pane.mayReport(front, w.view, place.Own) {
		place, err := w.askInnerShell(ctx, place, false)
		if err != nil {
			return Place{}, lostError{err}
		}
		return place, nil
	}
	if front.Process == nil {
		return Place{}, lostError{foreground.ErrNotFound}
	}
	if !place.Own {
		dir := cmp.Or(front.Owner, front.Process).Dir
		if dir == "" && w.view != nil { // the folder outside a multiplexer says nothing about its pane
			return Place{}, lostError{errors.New("the folder of its shell cannot be read")}
		}
		place.Dir = cmp.Or(dir, place.Dir)
	}
	if front.Shell == "" {
		if w.pane.showsLogin(w.view) {
			return Place{}, lostError{foreground.OpaqueError{Program: front.Program()}}
		}
		place.Program = &Program{name: front.Program(), pane: w.pane, owner: ownerOf(front), hops: w.hops}
		place.Env = front.Process.Env
	}
	if place.Env == nil && w.start.Known == nil {
		place.Note = "The shell is busy, so variables that you have set in it lately may be missing."
		place.Env = w.pane.lastEnv()
		if !place.Own && front.Owner != nil {
			place.Env = front.Owner.Env
		}
	}
	return place, nil
}

// takeHop goes to the far side of the front's hop, if the user agrees.
func (w *walk) takeHop(ctx context.Context) error {
	v, err := w.pane.visitFor(ctx, w)
	if err != nil {
		return err
	}
	w.start = w.front.Next
	if v.host != nil {
		w.place.Host = v.host
		if v.conn != nil {
			w.machine, w.runner = v.conn, v.conn.Runner()
		}
		if login := w.pane.loginOf(v.pid); login != nil && v.conn != nil && v.conn.Shared() {
			w.start = login.start()
		}
		return nil
	}
	w.place.Route = append(slices.Clip(w.place.Route), v.hop)
	w.machine, w.runner = v.machine, route.Runner(v.machine)
	return nil
}

// who names the account and the machine of the walk's place.
func (w *walk) who() string {
	switch host := w.place.Host; {
	case len(w.place.Route) > 0:
		return w.machine.Name()
	case host != nil:
		return host.Settings.User + " on " + host.Name
	}
	if me, err := osuser.Current(); err == nil {
		return me.Username + " on this computer"
	}
	return "you on this computer"
}

// offerLastKnownPlace asks whether to act in the last place that the walk is sure of.
func (w *walk) offerLastKnownPlace(ctx context.Context, cause error) (Place, error) {
	place := w.plainPlace()
	place.Own = false
	where := "in the home folder"
	if place.Dir != "" {
		where = "in " + place.Dir
	}
	_, err := ask.From(ctx).Ask(ctx, ask.Question{
		Title: "Hearth cannot tell where this pane is", Accept: "Run as " + w.who(),
		Text: fmt.Sprintf("The agent can act as %s, %s. That may not be the place that the prompt shows: %v.",
			w.who(), text.Line(where), cause),
	})
	return place, err
}

// inspectKnownHops looks at the terminal, and goes on through the hops that the user has already agreed to.
func (w *walk) inspectKnownHops(ctx context.Context) error {
	err := w.inspect(ctx)
	for err == nil && w.front.Hop != nil && w.hops < maxHops {
		if w.takeHop(ask.With(ctx, nil)) != nil || w.pane.agentDisabled(ctx, w.place.Host) {
			break
		}
		w.hops++
		err = w.inspect(ctx)
	}
	return err
}
