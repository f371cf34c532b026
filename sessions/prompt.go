package sessions

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"hearth/sessions/internal/shell"
	"hearth/sessions/internal/tty"
	"hearth/sessions/internal/typedline"
	"hearth/vt"
)

// shellWatch is what a pane knows about the shell in it.
type shellWatch struct {
	channel *shell.Channel
	program []string
	// hooked is the command line of a shell that catches agent lines itself.
	hooked    []string
	directory string // the last one reported for this computer
	started   time.Time

	line    typedline.Line
	lineJob int // the job that line was typed into
}

var hostname = sync.OnceValue(func() string {
	name, _ := os.Hostname()
	return name
})

func (p *Pane) handleShell(event vt.Event) {
	s := &p.shell
	switch event.Kind {
	case vt.DirectoryChanged:
		u, err := url.Parse(event.Text)
		if err == nil && filepath.IsAbs(u.Path) && u.Path != s.directory && (u.Host == "" || u.Host == "localhost" || strings.EqualFold(u.Host, hostname())) {
			s.directory = u.Path
			p.offer(Relabelled{})
		}
	case vt.CommandStarted:
		s.started = time.Now()
	case vt.CommandEnded:
		p.offer(CommandEnded{event.Number, time.Since(s.started)})
	case vt.ShellMessage:
		switch kind, text := s.channel.Read(event.Text); kind {
		case shell.Line:
			if goal, ok := shell.Goal(text); ok {
				p.events = append(p.events, AgentLine{goal, s.directory})
			}
		case shell.Unbound:
			s.hooked = nil
		}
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

// submit returns what to send for input that ends a line. At the prompt of a
// shell that cannot catch an agent line, that is Ctrl+C, which discards the
// line in every shell and editing mode.
func (p *Pane) submit(input []byte) []byte {
	goal, isAgent := shell.Goal(p.typed().Text())
	p.shell.line = typedline.Line{}
	if !isAgent || !p.atPlainPrompt() {
		return input
	}
	p.events = append(p.events, AgentLine{goal, p.process.Directory()})
	return p.term.EncodeKey(vt.Key{Code: 'c', Text: "c", Mods: vt.Ctrl})
}

func (p *Pane) atPlainPrompt() bool {
	job := p.foreground()
	argv := job.Argv()
	if p.term.OnAlternateScreen() || !shell.Interactive(argv) || job.Leader && slices.Equal(argv, p.shell.hooked) {
		return false
	}
	// A shell with a line editor reads whole lines only in `read`; one without
	// turns the echo off only for a password.
	editor := slices.Contains([]string{"bash", "zsh", "fish"}, shell.Name(argv[0]))
	return !job.ReadsLines || job.Echoes && !editor
}

// Title is what a tab calls the pane: the program's own title, its directory,
// or its name.
func (p *Pane) Title() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	dir := p.shell.directory
	if home := os.Getenv("HOME"); len(home) > 1 && strings.HasPrefix(dir+"/", home+"/") {
		dir = "~" + dir[len(home):]
	}
	if p.shell.hooked == nil {
		dir = "" // nothing would keep it true
	}
	return cmp.Or(p.term.Title(), dir, filepath.Base(p.shell.program[0]))
}

// ReportedDirectory is the directory that the shell last named, or else the
// one where it started.
func (p *Pane) ReportedDirectory() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.shell.directory
}

// Directory is the current directory: the system's word for it, unless the
// shell's own spelling names the same folder. It may touch the disk.
func (p *Pane) Directory() string {
	p.mu.Lock()
	process, reported := p.process, p.shell.directory
	p.mu.Unlock()
	if process == nil {
		return reported
	}
	actual := process.Directory()
	if resolved, _ := filepath.EvalSymlinks(reported); actual == "" || resolved == actual {
		return reported
	}
	return actual
}

// Busy names the program that closing the pane would end, if that is more
// than a shell at its prompt.
func (p *Pane) Busy() (program string, busy bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	job := p.foreground()
	argv := job.Argv()
	switch {
	case job.ID <= 0, job.Leader && (argv == nil || shell.Interactive(argv) || slices.Equal(argv, p.shell.hooked)):
		return "", false
	case argv == nil:
		return "a program", true
	}
	return filepath.Base(argv[0]), true
}
