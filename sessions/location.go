package sessions

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"hearth/sessions/hosts"
	"hearth/sessions/internal/shell"
	"hearth/sessions/route"
	"hearth/sessions/typedssh"
	"hearth/vt"
)

const (
	// watchDelay is how long after output the pane checks where its command has led. Heavy output thus does not cause a
	// check for each read.
	watchDelay = 150 * time.Millisecond
	// multiplexerPause is the least time between two checks of tmux or screen, each of which lists a machine's processes.
	multiplexerPause = time.Second
)

// Location is where the pane's command has led, for labels. It is empty at the pane's own shell. It lags slightly
// behind the screen; [Pane.Locate] is what a run relies on.
type Location struct {
	// Typed is the host of an ssh that was typed on this computer.
	Typed *hosts.Target
	// Shared says that Hearth can use that login, and that it has a POSIX shell. Dir is that shell's folder, if the
	// shell reports it.
	Shared bool
	Dir    string
	// Way holds the further hops from Typed, or else from the pane's own machine.
	Way route.Route
	// Multiplexed says that tmux or screen is in the foreground. The other fields then describe its active pane.
	Multiplexed bool
}

// Name names the place, as in "root on web-1". own is the pane's host. The name is empty for the user's account on this computer.
func (w Location) Name(own string) string {
	own = hosts.Label(own)
	if w.Typed != nil {
		own = w.Typed.Name
	}
	return strings.TrimSuffix(strings.TrimSuffix(w.Way.Describe(own), " on "), " through ")
}

func (w Location) equal(other Location) bool {
	return w.Typed == other.Typed && w.Shared == other.Shared && w.Dir == other.Dir && w.Multiplexed == other.Multiplexed &&
		slices.EqualFunc(w.Way, other.Way, route.Hop.Same)
}

// Location does not wait. A Moved event says that it has changed.
func (p *Pane) Location() Location {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.watch.where
}

// activity counts what has passed through a pane.
type activity struct{ keys, outputs int }

// watcher keeps a pane's Location up to date, with one goroutine at most. The pane's lock guards these fields.
type watcher struct {
	where Location
	armed bool
	// mayHaveMoved says that a key or a click may have led a multiplexer's user elsewhere.
	mayHaveMoved bool
}

// watchState is that goroutine's state.
type watchState struct {
	// host is what hop was last resolved to, or nil.
	hop  route.Hop
	host *hosts.Target
	// noted is the folder that was last recorded for a typed login.
	noted    string
	notedFor typedssh.Login
	// inside is what the last check of a multiplexer found, when the screen had that prompt.
	inside   Location
	prompt   string
	lookedAt time.Time
}

// armWatcher is called under the lock, after output.
func (p *Pane) armWatcher() {
	if !p.watch.armed {
		p.watch.armed = true
		before := p.activity
		time.AfterFunc(watchDelay, func() { p.updateWhereabouts(before) })
	}
}

// updateWhereabouts reads the command line of the foreground job. If the screen has stopped changing, it also inspects
// the processes.
func (p *Pane) updateWhereabouts(before activity) {
	p.mu.Lock()
	login := p.currentLogin().copy()
	now, where := p.activity, p.commandWhereabouts()
	p.mu.Unlock()

	where = p.resolveTyped(where, login)
	if login != nil && login.dir != "" && (login.dir != p.watched.noted || login.made != p.watched.notedFor) {
		p.watched.noted, p.watched.notedFor = login.dir, login.made
		_ = typedssh.NoteFolder(p.scriptDir, login.pid, login.dir) // without it a new login starts at home
	}
	settled := now == before
	if where.Multiplexed {
		where, settled = p.insideMultiplexer(where, login, settled)
	} else {
		p.watched.lookedAt = time.Time{}
	}
	p.updateAndNotify(func() {
		if !where.equal(p.watch.where) {
			p.watch.where = where
			p.offer(Moved{})
			p.offer(Relabelled{})
		}
	})
	if settled && login != nil && where.Typed != nil {
		p.adoptLogin(p.life, *where.Typed)
	}
	p.With(func(*vt.Terminal) {
		p.watch.armed = false
		adopted := login != nil && p.shell.login != nil && p.shell.login.adopted != login.adopted
		if p.program != nil && (!settled || adopted || p.activity != now) {
			p.armWatcher()
		}
	})
}

// commandWhereabouts derives the location from the command lines of the pane's shell and of its inner shells.
func (p *Pane) commandWhereabouts() (w Location) {
	var lines [][]string
	switch job := p.foreground(); {
	case p.remote == nil && job.OtherUser() && shell.ShowsPrompt(job.Argv()):
		return Location{Way: route.Route{route.AsUser(route.Su, "another user")}}
	case p.remote == nil:
		lines = append(lines, job.Argv())
	case p.shell.running:
		lines = append(lines, strings.Fields(p.shell.command))
	}
	for _, inner := range p.shell.innerShells {
		lines = append(lines, strings.Fields(inner.command))
	}
	for _, argv := range lines {
		if user, ok := shell.SwitchedUser(argv); ok {
			w.Way = append(w.Way, route.AsUser(route.Sudo, user))
			continue
		}
		for len(argv) > 0 && (argv[0] == "sudo" || argv[0] == "exec") {
			argv = argv[1:]
		}
		if hop, verdict := route.Parse(argv, "", nil); verdict == route.Follows {
			w.Way = append(w.Way, hop)
		} else if len(argv) > 0 && slices.Contains([]string{"tmux", "screen", "byobu"}, path.Base(argv[0])) {
			w.Multiplexed = true
		}
	}
	return w
}

// resolveTyped turns a first hop that is an ssh from this computer into its host.
func (p *Pane) resolveTyped(w Location, login *typedLogin) Location {
	if p.remote != nil || p.hosts == nil || w.Typed != nil || len(w.Way) == 0 || w.Way[0].Kind != route.SSH {
		return w
	}
	last, hop := &p.watched, w.Way[0]
	socket := login.shared(hosts.Target{}).Settings.ControlSocket
	if !hop.Same(last.hop) || last.host != nil && last.host.Settings.ControlSocket != socket {
		last.hop, last.host = hop, nil
		if host, err := p.hosts.ResolveCommandLine(p.life, hop.Argv[1:], p.Directory(), p.lastEnv()); err == nil {
			last.host = new(login.shared(host))
		}
	}
	if last.host == nil {
		return w
	}
	w.Typed, w.Way = last.host, w.Way[1:]
	if login != nil {
		w.Shared, w.Dir = login.adopted, login.dir
	}
	return w
}

// insideMultiplexer adds where the active pane of tmux or screen has led. It looks only after something that may
// have changed that, and only at a screen that has settled. It reports false if such a look is still due.
func (p *Pane) insideMultiplexer(outer Location, login *typedLogin, settled bool) (_ Location, done bool) {
	last := &p.watched
	if last.lookedAt.IsZero() {
		last.inside = outer
	}
	p.mu.Lock()
	prompt, atPrompt := shell.PromptBefore(p.term.BeforeCursor(), "")
	due := last.lookedAt.IsZero() || p.watch.mayHaveMoved || atPrompt && prompt != last.prompt
	// A program such as top may never let the screen settle.
	settled = settled || time.Since(p.lastKey) > multiplexerPause
	ready := settled && time.Since(last.lookedAt) > multiplexerPause
	if due && ready {
		p.watch.mayHaveMoved = false
	}
	p.mu.Unlock()
	if !due || !ready {
		return last.inside, !due
	}
	ctx, cancel := context.WithTimeout(p.life, inspectTimeout)
	defer cancel()
	last.inside = p.inspectMultiplexer(ctx, outer, login)
	last.prompt, last.lookedAt = prompt, time.Now()
	return last.inside, true
}

// inspectMultiplexer returns outer if the multiplexer cannot be reached without a question.
func (p *Pane) inspectMultiplexer(ctx context.Context, outer Location, login *typedLogin) Location {
	w := p.newWalk()
	if outer.Shared {
		var release func()
		var err error
		if w, release, err = p.walkFromLogin(ctx, login, *outer.Typed); err != nil {
			return outer
		}
		defer release()
	}
	if p.agentDisabled(ctx, w.place.Host) || w.inspectKnownHops(ctx) != nil || w.view == nil {
		return outer
	}
	inside := outer
	inside.Way = slices.Clone(w.place.Route)
	if p.remote == nil && outer.Typed == nil {
		inside.Typed = w.place.Host
	}
	if w.front.Hop != nil {
		inside.Way = append(inside.Way, *w.front.Hop)
	}
	return p.resolveTyped(inside, nil)
}

// noteMove is called under the lock for each key, before the pane has recorded it.
func (p *Pane) noteMove(k vt.Key) {
	if !p.watch.where.Multiplexed {
		return
	}
	command := k.Mods&^vt.Shift != 0 || p.shell.recent.Prefixed()
	if k.Code == vt.KeyEnter { // a recalled line cannot be told from an editor's, so any line with a prompt in it counts
		command = shell.HoldsPrompt(p.term.BeforeCursor())
	}
	p.watch.mayHaveMoved = p.watch.mayHaveMoved || command
}
