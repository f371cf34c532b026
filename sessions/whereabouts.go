package sessions

import (
	"path"
	"slices"
	"strings"

	"hearth/sessions/internal/shell"
	"hearth/sessions/route"
)

// Whereabouts is where the command that has the pane has led, as far as its command line tells.
// It is empty at the pane's own shell, and in tmux, where only [Pane.Locate] can tell.
type Whereabouts struct {
	// Host is that of a typed ssh, and Inside an account or a container.
	Host, Inside string
	// Hop is that ssh.
	Hop route.Hop
}

// Whereabouts does not wait for a host.
func (p *Pane) Whereabouts() (w Whereabouts) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var argv []string
	switch {
	case p.remote == nil:
		job := p.foreground()
		if argv = job.Argv(); job.OtherUser() && shell.ShowsPrompt(argv) {
			return Whereabouts{Inside: "another user"}
		}
	case p.shell.running:
		argv = strings.Fields(p.shell.command)
	}
	if user, ok := shell.SwitchedUser(argv); ok {
		return Whereabouts{Inside: user}
	}
	if i := slices.IndexFunc(argv, func(word string) bool { return word != "sudo" && word != "exec" }); i > 0 {
		argv = argv[i:]
	}
	switch hop, verdict := route.Parse(argv, "", nil); {
	case verdict != route.Follows:
	case hop.Kind == route.SSH:
		w.Host, w.Hop = hop.String(), hop
	default:
		w.Inside = hop.String()
	}
	return w
}

// Multiplexed reports whether tmux or screen seems to have the pane.
func (p *Pane) Multiplexed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	argv := p.foreground().Argv()
	if p.remote != nil && p.shell.running {
		argv = strings.Fields(p.shell.command)
	}
	return len(argv) > 0 && slices.Contains([]string{"tmux", "screen", "byobu"}, path.Base(argv[0]))
}
