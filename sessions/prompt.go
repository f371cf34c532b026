package sessions

import (
	"encoding/base64"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"hearth/sessions/internal/shell"
	"hearth/sessions/internal/tty"
	"hearth/sessions/internal/typedline"
	"hearth/sessions/runner"
	"hearth/vt"
)

// shellWatch tracks, for a pane, the state of the shell in it.
type shellWatch struct {
	channel *shell.Channel
	name    string
	dialect string   // of a local shell that reads no POSIX syntax
	hooked  bool     // the shell has our integration
	unbound bool     // it has the integration, but cannot catch agent lines
	argv    []string // of a local hooked shell, to tell when it has exec'd another
	running bool     // a hooked shell has started a command
	started time.Time
	untimed bool // the command started while the pane was detached
	entered bool // Enter was pressed, and a hooked shell has shown no prompt since

	command   string // that a hooked shell was given last
	last      *CommandEnded
	lastLine  string
	log       commandLog
	startedID int // of the terminal's latest command

	directory string // of the pane's own shell
	mentioned string // by the last OSC 7, which anything may have printed

	line        typedline.Line
	lineJob     int            // the job that line was typed into
	unsent      typedline.Line // like line, but across jobs: a job may leave its input unread
	recent      typedline.Recent
	erased      *erasedLine
	innerShells []*innerShell
	login       *typedLogin

	edited      *candidate // an agent line that was begun before a key whose effect is unknown
	begunAt     string     // the prompt at which an agent line was begun
	escaped     bool       // Esc was pressed on this line, so the shell may be in vi's command mode
	pastedLines bool       // the line holds a pasted line break
	interrupted bool       // Hearth's Ctrl+C has replaced the last exit status

	env         runner.Env    // as a hooked shell last reported it
	envAnswered chan struct{} // closed at the next report of env; nil unless one was requested

	pid    int       // of the pane's own shell; 0 if the host does not report it
	opened time.Time // when a remote shell started

	// Of a remote shell without integration:
	first    *shell.Identity // in its first prompt
	switched bool            // su, ssh or the like was typed, and no exit since
}

var hostname = sync.OnceValue(func() string {
	name, _ := os.Hostname()
	return name
})

func (p *Pane) handleShell(event vt.Event) {
	s := &p.shell
	switch event.Kind {
	case vt.DirectoryChanged:
		if u, err := url.Parse(event.Text); err == nil && path.IsAbs(u.Path) {
			if p.remote == nil {
				u.Path = localPath(u.Path)
			}
			s.mentioned = u.Path
			if p.remote == nil && (u.Host == "" || u.Host == "localhost" || strings.EqualFold(u.Host, hostname())) {
				p.setDirectory(u.Path)
			}
		}
	case vt.CommandStarted:
		s.running = true
		s.started = time.Now()
		s.startedID = event.Number
		s.untimed = p.replay != liveOutput
		p.logStart(event.Number)
	case vt.CommandEnded:
		s.last, s.lastLine = &CommandEnded{event.Number, time.Since(s.started)}, s.command
		if !s.untimed && p.replay == liveOutput {
			p.term.SetDuration(s.startedID, max(1, s.last.Took))
		}
		p.offer(*s.last)
		p.logStatus(event.Number)
		p.endInnerCommand(event.Number)
	case vt.ShellMessage:
		kind, text := s.channel.Read(event.Text)
		p.logMessage(&s.log, kind, text)
		switch kind {
		case "":
			p.readInnerShells(event.Text)
		case shell.Prompt:
			s.innerShells, s.login = nil, nil
			s.hooked = true
			s.running = false
			s.entered = false
			p.setDirectory(s.mentioned)
			p.endVisits(0)
		case shell.Line:
			if ending, goal, ok := p.agent.Goal(text); ok {
				p.setDirectory(s.mentioned)
				p.events = append(p.events, AgentLine{Goal: goal, Ending: ending, Place: new(p.ownPlace())})
			}
		case shell.Env:
			s.takeEnv(text)
		case shell.Entered:
			s.command = text
		case shell.Process:
			s.pid, _ = strconv.Atoi(text)
		case shell.Unbound:
			s.unbound = true
		}
	}
}

func (s *shellWatch) takeEnv(encoded string) {
	s.env = decodeEnv(encoded)
	if s.envAnswered != nil {
		close(s.envAnswered)
		s.envAnswered = nil
	}
}

func decodeEnv(encoded string) runner.Env {
	listing, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil
	}
	return runner.ParseEnv(string(listing))
}

// localPath reads the path of a file URL, which on Windows has a slash before its drive.
func localPath(name string) string {
	if len(filepath.VolumeName(name[1:])) == len("C:") {
		name = name[1:]
	}
	return filepath.FromSlash(name)
}

func (p *Pane) setDirectory(dir string) {
	if dir != p.shell.directory {
		p.shell.directory = dir
		p.offer(Relabelled{})
	}
}

func (p *Pane) foreground() tty.Job {
	if p.process == nil {
		return tty.Job{}
	}
	return p.process.Foreground()
}

// typed is the line typed into the job that has the terminal now.
func (p *Pane) typed() *typedline.Line {
	if job := p.foreground(); job.ID != p.shell.lineJob {
		p.shell.line, p.shell.lineJob = typedline.Line{}, job.ID
	}
	return &p.shell.line
}

func (p *Pane) noteKey(k vt.Key) {
	p.activity.keys++
	p.keyAt = time.Now()
	p.shell.escaped = p.shell.escaped || k.Code == vt.KeyEscape
	p.typed().Press(k)
	p.shell.unsent.Press(k)
	recent := p.shell.recent.Line
	p.shell.recent.Press(k, p.term.OnAlternateScreen())
	p.noteEdit(k, recent)
	if k.Text == " " {
		if _, rest, ok := p.agent.Split(p.shell.recent.Text()); ok && rest == " " {
			p.shell.begunAt, _ = shell.PromptBefore(p.term.BeforeCursor(), p.shell.recent.Text())
			p.offer(AgentBegun{})
		}
	}
	if login := p.shell.login; login != nil && login.innerShell != nil && k.Mods == vt.Ctrl && k.Code == 'd' {
		login.innerShell.waiting = false // it may exit without a message
	}
	p.shell.erased = nil
}

func (p *Pane) noteText(text string) {
	p.activity.keys++
	p.typed().Insert(text)
	p.shell.unsent.Insert(text)
	p.shell.recent.Insert(text)
	p.shell.erased = nil
	p.lastKey = time.Now()
}

// relays are the programs through which a local pane shows a shell that is out
// of our reach.
var relays = []string{"su", "sudo", "doas", "ssh", "docker", "podman", "kubectl"}

func isRelay(argv []string) bool {
	return len(argv) > 0 && slices.Contains(relays, strings.TrimSuffix(filepath.Base(argv[0]), ".exe"))
}

func (p *Pane) atPlainPrompt(typed string) bool {
	job := p.foreground()
	argv := job.Argv()
	if isRelay(argv) {
		_, ok := p.promptOnScreen(typed)
		return ok
	}
	hooked := p.isHookedShell(job, argv)
	if p.term.OnAlternateScreen() || !shell.Interactive(argv) && !hooked || hooked && !p.shell.unbound {
		return false
	}
	// A shell with a line editor reads whole lines only in `read`; one without
	// turns the echo off only for a password.
	editor := slices.Contains([]string{"bash", "zsh", "fish"}, shell.Name(argv[0]))
	return !job.ReadsLines || job.Echoes && !editor
}

func (p *Pane) isHookedShell(job tty.Job, argv []string) bool {
	// PowerShell is often started through a script, and execs no other shell.
	return job.Leader && p.shell.hooked && len(argv) > 0 && (slices.Equal(argv, p.shell.argv) || p.shell.dialect == shell.PowerShell)
}

func (p *Pane) promptOnScreen(typed string) (string, bool) {
	if p.term.OnAlternateScreen() {
		return "", false
	}
	return shell.PromptBefore(p.term.BeforeCursor(), typed)
}

// noteFirstPrompt reads who is logged in, before a key can recall a line that changes it.
func (p *Pane) noteFirstPrompt() {
	if s := &p.shell; p.remote != nil && p.remote.link == Connected && !s.hooked && s.first == nil {
		if prompt, ok := p.promptOnScreen(""); ok {
			s.first = new(shell.IdentityIn(prompt))
		}
	}
}

// submitRemote follows what the user does on a host.
func (p *Pane) submitRemote(line typedline.Line) {
	s, text := &p.shell, strings.TrimSpace(line.Text())
	prompt, ok := p.promptOnScreen(line.Text())
	if s.hooked {
		// bash before 4.4 does not say that a command starts. The next prompt clears this.
		s.running = s.running || line.Lost() || shell.Switches(text)
		return
	}
	if ok && !line.Lost() {
		seen := shell.IdentityIn(prompt)
		if s.first == nil {
			s.first = &seen
		}
		// A prompt that shows the first prompt's account proves that the user is back. A prompt without an account does not.
		s.switched = seen != *s.first || s.switched && seen.Account == ""
	}
	switch {
	case shell.Switches(text):
		s.switched = true
	case text == "exit" || text == "logout":
		s.switched = false
	case line.Lost() || strings.Contains(text, "cd"):
		p.followDirectory()
	}
}

// Foreign reports whether the pane seems to show another user's or host's shell
// than the one it started.
func (p *Pane) Foreign() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.foreign()
}

func (p *Pane) foreign() bool {
	if p.remote != nil {
		return p.shell.hooked && p.shell.running || !p.shell.hooked && p.shell.switched
	}
	job := p.foreground()
	return isRelay(job.Argv()) || job.OtherUser()
}
