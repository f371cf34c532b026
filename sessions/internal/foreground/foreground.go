// Package foreground finds what a terminal shows, by looking at a machine's processes: a shell at its prompt, a
// program, or a hop to another place. It follows tmux and screen to their active pane. It needs only sh on the machine,
// and changes nothing.
package foreground

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"hearth/internal/text"
	"hearth/sessions/internal/shell"
	"hearth/sessions/route"
	"hearth/sessions/runner"
)

// Info describes the foreground of a terminal, as far as one machine can tell.
type Info struct {
	// Process is the foreground process. If Hop is set, it is the process that makes the hop.
	Process *Process
	// Shell names the kind of shell that Process is, if it waits for a line.
	Shell string
	// Owner is the nearest shell at or above Process, or nil.
	Owner *Process
	// Hop, if set, leads to the place where the terminal continues. Next says where to look on its far side.
	Hop  *route.Hop
	Next Start
	// View is set if a multiplexer is on the way.
	View *View
}

// Program is the name of the foreground program.
func (f Info) Program() string {
	if f.Process == nil {
		return ""
	}
	if len(f.Process.Argv) == 0 {
		return text.Line(f.Process.name)
	}
	return text.Line(strings.TrimPrefix(path.Base(f.Process.Argv[0]), "-"))
}

// Start says which terminal to look at.
type Start struct {
	// PID is a process on that terminal. If it is zero, the terminal is the one that a relay opened from outside after Since.
	PID   int
	Since time.Time
	// SameConnection says that the terminal was opened over the same SSH connection that our commands use.
	SameConnection bool
	// ShowsPrompt says whether the screen looks like a shell's empty prompt.
	ShowsPrompt bool
	// Known, if set, is the answer: the near side of a hop could see through it.
	Known *Info
}

// OpaqueError says that the terminal leads where Hearth cannot follow.
type OpaqueError struct{ Program string }

func (e OpaqueError) Error() string { return "the agent cannot follow " + e.Program }

// ErrNotFound says that none of a machine's terminals could be identified as the pane's.
var ErrNotFound = errors.New("its terminal was not found among the machine's processes")

// Find looks at a terminal of a machine.
func Find(ctx context.Context, machine runner.Commander, start Start) (Info, error) {
	if start.Known != nil {
		return *start.Known, nil
	}
	t, err := readTable(ctx, machine)
	if err != nil {
		return Info{}, err
	}
	if start.PID == 0 {
		return t.followNewTerminals(ctx, start)
	}
	if t.byID[start.PID] == nil {
		return Info{}, ErrNotFound
	}
	return t.follow(ctx, t.byID[start.PID], 0)
}

// OfJob returns the front for a job of this computer, where only its command line is known.
func OfJob(argv []string) *Info {
	p := &Process{Argv: argv}
	switch hop, verdict := route.Parse(argv, "", nil); {
	case verdict == route.Follows:
		return &Info{Process: p, Hop: &hop, Next: Start{Since: time.Now()}}
	case verdict == route.Opaque:
		return &Info{}
	case isShell(p):
		return &Info{Process: p, Owner: p, Shell: cmp.Or(shell.Name(argv[0]), shell.Dialect(argv))}
	}
	return &Info{Process: p}
}

// maxNesting is how many multiplexers may run inside each other.
const maxNesting = 4

func (t *table) follow(ctx context.Context, start *Process, nesting int) (Info, error) {
	chain, front := t.chain(start)
	if len(chain) == 0 || nesting > maxNesting {
		return Info{}, ErrNotFound
	}
	if err := t.describe(ctx, chain); err != nil {
		return Info{}, err
	}
	seen := plainFront(chain, front)
	for i, p := range chain {
		hop, verdict := route.Parse(p.Argv, p.Dir, p.Env)
		multiplexer := multiplexerOf(p)
		if verdict == route.Stays && multiplexer == nil && p != seen.Owner {
			continue
		}
		if other, ok := t.hopTo(chain, i, seen); ok {
			return other, nil
		}
		switch {
		case verdict == route.Opaque:
			return Info{}, OpaqueError{Info{Process: p}.Program()}
		case verdict == route.Follows && i < front: // a shell that it started is visible from here
			return Info{Process: p, Shell: seen.Shell, Hop: &hop, Next: Start{Known: &seen}}, nil
		case verdict == route.Follows:
			return Info{Process: p, Hop: &hop, Next: Start{Since: p.Started}}, nil
		case multiplexer != nil:
			return t.followPane(ctx, multiplexer, p, nesting)
		}
	}
	return seen, nil
}

// plainFront reads a chain as if it led nowhere else.
func plainFront(chain []*Process, front int) Info {
	f := Info{Process: chain[front]}
	// A wrapper such as `su -c` or `script` may share its group with the shell that it started.
	for _, p := range chain[front:] {
		if isShell(p) && (f.Process == p || relaysTerminal(f.Process.name)) {
			f.Process = p
		}
	}
	for _, p := range chain[:slices.Index(chain, f.Process)+1] {
		if isShell(p) {
			f.Owner = p
		}
	}
	if f.Owner == f.Process {
		f.Shell = shell.Name(f.Process.Argv[0])
	}
	return f
}

func isShell(p *Process) bool { return shell.ShowsPrompt(p.Argv) }

// hopTo returns the hop to chain[i], if that runs as another user or sees other files than our commands do.
func (t *table) hopTo(chain []*Process, i int, seen Info) (Info, bool) {
	p := chain[i]
	if p.uid != t.self.uid && p.uid != "" {
		kind := route.Su
		if t.self.uid != "0" && slices.ContainsFunc(chain[:i], func(p *Process) bool { return p.name == "sudo" }) {
			kind = route.Sudo
		}
		hop := route.AsUser(kind, p.user)
		return Info{Process: p, Owner: seen.Owner, Shell: seen.Shell, Hop: &hop, Next: Start{PID: chain[0].PID}}, true
	}
	// Some systems give each login a mount namespace of its own, which leads nowhere else.
	unshared := differ(p.mounts, t.self.mounts) && differ(p.mounts, chain[0].mounts)
	if p == seen.Owner && (unshared || differ(p.root, t.self.root)) {
		hop := route.IntoNamespace(p.PID, fmt.Sprintf("of %s (%d)", Info{Process: p}.Program(), p.PID))
		return Info{Process: p, Shell: seen.Shell, Hop: &hop, Next: Start{Known: &seen}}, true
	}
	return Info{}, false
}

func differ(one, other string) bool { return one != other && one != "" && other != "" }

func (t *table) followPane(ctx context.Context, m multiplexer, client *Process, nesting int) (Info, error) {
	pane, view, err := m(ctx, t, client)
	if err != nil {
		return Info{}, err
	}
	f, err := t.follow(ctx, pane, nesting+1)
	f.View = view.Around(f.View)
	return f, err
}

const (
	// clockSlack covers the rounding of ages, and the time that their listing took.
	clockSlack = 3 * time.Second
	// loginTime is how long sshd waits for a password.
	loginTime = 2 * time.Minute
	// maxNewTerminals is how many terminals are looked at, of those that opened after a relay.
	maxNewTerminals = 100
)

// followNewTerminals finds the terminal of a relay on its far side: the first that was opened there after the relay
// started, from the same client as ours. If several opened together, they must all show the same.
func (t *table) followNewTerminals(ctx context.Context, start Start) (Info, error) {
	since, showsPrompt := start.Since, start.ShowsPrompt
	candidates := t.newTerminals(since.Add(-clockSlack))
	withParents := slices.Clone(candidates)
	for _, p := range candidates {
		if parent := t.byID[p.parent]; parent != nil {
			withParents = append(withParents, parent)
		}
	}
	if err := t.describe(ctx, withParents); err != nil {
		return Info{}, err
	}
	client := func(p *Process) string {
		fields := strings.Fields(p.Env.Get("SSH_CONNECTION"))
		if len(fields) != 4 {
			return ""
		}
		if start.SameConnection {
			return strings.Join(fields, " ")
		}
		return fields[0] + " " + fields[3] // the client's address and the server's port
	}
	candidates = slices.DeleteFunc(candidates, func(p *Process) bool {
		if p.uid == "" { // it has ended since it was listed
			return true
		}
		if p.uid != t.self.uid && client(p) == "" { // as after `ssh -t host sudo -i`
			parent := t.byID[p.parent]
			return parent == nil || parent.uid != t.self.uid || !strings.HasPrefix(parent.name, "sshd")
		}
		return client(p) != client(t.self) || client(p) == "" && p.mounts != t.self.mounts
	})
	// Terminals that opened within clockSlack before the relay count only if there is no later one.
	first := slices.IndexFunc(candidates, func(p *Process) bool { return !p.Started.Before(since.Add(-time.Second)) })
	var found []Info
	for _, p := range candidates[max(first, 0):] {
		later := p.Started.Sub(candidates[max(first, 0)].Started) > clockSlack
		if later && (found[0].fits(showsPrompt) || p.Started.Sub(since) > loginTime) {
			break
		}
		f, err := t.follow(ctx, p, 0)
		if later { // another pane's login may have overtaken ours
			if err != nil || f.fits(showsPrompt) {
				return Info{}, ErrAmbiguous
			}
			continue
		}
		if err != nil {
			return f, err
		}
		found = append(found, f)
		if !f.agrees(found[0]) {
			return Info{}, ErrAmbiguous
		}
	}
	if len(found) == 0 {
		return Info{}, ErrNotFound
	}
	return found[0], nil
}

// ErrAmbiguous says that several terminals may be the pane's, and that they show different things.
var ErrAmbiguous = errors.New("several terminals there opened at about the same time as this pane's")

// fits reports whether f is consistent with whether the screen shows a prompt.
func (f Info) fits(showsPrompt bool) bool {
	return f.Hop != nil && f.Shell == "" || showsPrompt == (f.Shell != "")
}

func (f Info) agrees(other Info) bool {
	if f.Hop != nil && other.Hop != nil {
		return f.Hop.Same(*other.Hop)
	}
	return f.Hop == other.Hop && f.Shell != "" && f.Shell == other.Shell || f.Process == other.Process
}

// newTerminals returns the first processes of the terminals that opened since a time, oldest first, except a multiplexer's.
func (t *table) newTerminals(since time.Time) (found []*Process) {
	for _, p := range t.processes {
		parent := cmp.Or(t.byID[p.parent], &Process{terminal: "0"})
		inner := parent.terminal != "0" || strings.HasPrefix(parent.name, "tmux") || strings.EqualFold(parent.name, "screen")
		if p.terminal != "0" && !inner && !p.Started.Before(since) && len(found) < maxNewTerminals {
			found = append(found, p)
		}
	}
	return found
}
