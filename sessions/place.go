package sessions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	osuser "os/user"
	"runtime"
	"slices"
	"time"

	"hearth/internal/ask"
	"hearth/internal/text"
	"hearth/sessions/hosts"
	"hearth/sessions/internal/foreground"
	"hearth/sessions/route"
	"hearth/sessions/runner"
	"hearth/sessions/runner/stream"
	"hearth/vt"
)

// Place is where the user of a pane is: a machine, an account, a folder and its variables.
type Place struct {
	// Host is nil for this computer. Route leads on from there.
	Host  *hosts.Target
	Route route.Route
	// Dir is empty where a host does not tell.
	Dir string
	// Env is nil where the shell does not tell.
	Env  runner.Env
	Last *LastCommand
	// Own says that this is the shell that the pane started.
	Own bool
	// Program, if set, has the pane in place of a prompt.
	Program *Program
	// Note says what could not be found out.
	Note string
}

// maxHops is how deep places may nest.
const maxHops = 8

// Locate finds the pane's place. It follows tmux and screen, and after asking the ask.Asker of ctx also sudo,
// su, ssh and containers. Where it cannot tell the place, it asks whether to use the last one that it is sure of.
// If the user declines, the error is ask.ErrCancelled.
func (p *Pane) Locate(ctx context.Context) (Place, error) {
	if p.remote != nil && p.Target() == nil {
		return Place{}, fmt.Errorf("this pane has not connected to %s yet; connect it first", p.Host())
	}
	if place, ok := p.askOwnShell(ctx); ok {
		return place, nil
	}
	p.locating.Lock()
	defer p.locating.Unlock()
	w := p.newWalk()
	place, err := w.toEnd(ctx)
	if lost, ok := errors.AsType[lostError](err); ok {
		return w.settleFor(ctx, lost)
	}
	return place, err
}

// lostError says that a walk cannot tell where the terminal leads.
type lostError struct{ error }

// walk follows a pane's terminal from place to place. It belongs to one goroutine.
type walk struct {
	pane    *Pane
	place   Place
	machine stream.Machine // nil where none can be reached
	runner  runner.Commander
	start   foreground.Start
	front   foreground.Front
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
			w.start.Seen = foreground.OfJob(p.foreground().Argv())
		}
	case p.remote.conn != nil && p.remote.conn.LikelyPOSIX():
		w.machine, w.runner = p.remote.conn, p.remote.conn.Runner()
		fallthrough
	default:
		w.place.Host = p.remote.target
	}
	return w
}

// look finds what has the terminal on the walk's machine.
func (w *walk) look(ctx context.Context) (err error) {
	if w.machine == nil {
		return foreground.ErrNotFound
	}
	w.front, err = foreground.Find(ctx, w.runner, w.start)
	w.view = w.view.Around(w.front.View)
	return err
}

// toEnd takes one hop after another, and describes the place where they end.
func (w *walk) toEnd(ctx context.Context) (Place, error) {
	for ; w.hops < maxHops; w.hops++ {
		if w.agentDisabled(ctx) {
			return w.plainPlace(), nil
		}
		release := w.pane.holdInput() // no key may come between the look and what is typed because of it
		err := w.look(ctx)
		if errors.Is(err, foreground.ErrNotFound) && w.hops > 0 && w.pane.showsPrompt(w.view) {
			// Only a shell in the place that we have reached can answer, so this is no guess.
			w.front, err = foreground.Front{Shell: "sh"}, nil
		}
		if err == nil && w.front.Hop == nil {
			defer release()
			return w.arrive(ctx)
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

func (w *walk) agentDisabled(ctx context.Context) bool {
	if w.place.Host == nil {
		return false
	}
	_, err := w.pane.hosts.AgentProfile(ctx, *w.place.Host)
	return err != nil // the run says why
}

// plainPlace is the walk's place, as far as that is known without a look.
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

// arrive describes the place of the front, which leads nowhere else.
func (w *walk) arrive(ctx context.Context) (Place, error) {
	front, place := w.front, w.plainPlace()
	place.Own = w.hops == 0 && w.pane.isOwnShell(front.Owner)
	if w.view != nil && w.view.Text != "" {
		place.Last = &LastCommand{Status: -1, Output: recentLines(w.view.Text)}
	}
	if w.pane.mayReport(front, w.view, place.Own) {
		place, err := w.pane.askInnerShell(ctx, w.runner, front.Shell, w.view, place)
		if err != nil {
			return Place{}, lostError{err}
		}
		return place, nil
	}
	if front.Process == nil {
		return Place{}, lostError{foreground.ErrNotFound}
	}
	if !place.Own {
		place.Dir = cmp.Or(cmp.Or(front.Owner, front.Process).Dir, place.Dir)
	}
	if front.Shell == "" {
		if w.pane.showsLogin(w.view) {
			return Place{}, lostError{foreground.OpaqueError{Program: front.Program()}}
		}
		place.Program = &Program{name: front.Program(), pane: w.pane, owner: ownerOf(front), hops: w.hops}
		place.Env = front.Process.Env
	}
	if place.Env == nil && w.start.Seen == nil {
		place.Note = "The shell is busy, so variables that you have set in it lately may be missing."
		if place.Env = w.pane.lastEnv(); !place.Own && front.Owner != nil {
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

// settleFor asks whether to act in the last place that the walk is sure of.
func (w *walk) settleFor(ctx context.Context, cause error) (Place, error) {
	place := w.plainPlace()
	place.Own = false
	where := "in the home folder"
	if place.Dir != "" {
		where = "in " + place.Dir
	}
	_, err := ask.From(ctx).Ask(ctx, ask.Question{
		Title: "Hearth cannot tell where this pane is", Accept: "Run as " + w.who(),
		Text: fmt.Sprintf("The agent can act as %s, %s. That may not be the place that the prompt shows: %v.", w.who(), text.Line(where), cause),
	})
	return place, err
}

// ownShellLimit is how long the pane's own shell may take to tell its variables.
const ownShellLimit = 3 * time.Second

// askOwnShell returns the place of the pane's own shell, if that waits at its prompt and has our integration.
func (p *Pane) askOwnShell(ctx context.Context) (place Place, ok bool) {
	var answered chan struct{}
	p.mu.Lock()
	if ok = p.catchesLines() && !p.shell.entered; ok && p.shell.dialect == "" {
		if p.shell.envAnswered == nil {
			p.shell.envAnswered = make(chan struct{})
			p.input.send([]byte(envKey))
		}
		answered = p.shell.envAnswered
	}
	p.mu.Unlock()
	if !ok {
		return Place{}, false
	}
	note := ""
	if answered != nil {
		select {
		case <-answered:
		case <-ctx.Done():
		case <-time.After(ownShellLimit):
			note = "The shell did not tell its variables, so some may be missing."
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	place = p.ownPlace()
	place.Note, p.shell.envAnswered = cmp.Or(note, place.Note), nil
	return place, true
}

// envKey is bound by the integration, and makes it tell the shell's variables.
const envKey = "\x1b[7772~"

// ownPlace is what the pane's own shell has told.
func (p *Pane) ownPlace() Place {
	place := Place{Dir: p.shell.directory, Env: p.shell.env, Own: true}
	if p.remote != nil {
		place.Host = p.remote.target
	}
	if last, ok := p.lastCommand(); ok {
		place.Last = &last
	}
	if place.Env == nil && p.shell.dialect == "" {
		place.Note = "The shell did not tell its variables, so some may be missing."
	}
	return place
}

func (p *Pane) lastEnv() runner.Env {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.shell.env
}
