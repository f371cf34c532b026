package sessions

import (
	"cmp"
	"path/filepath"
	"strings"

	"hearth/internal/system"
	"hearth/sessions/internal/shell"
)

// Title returns the pane's title for a tab: the program's own title, a local shell's
// directory, or the name of the program or host.
func (p *Pane) Title() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	dir := system.AbbreviateHome(p.shell.directory)
	if !p.shell.hooked || p.remote != nil {
		dir = ""
	}
	if where := p.watch.where; where.Name("") != "" {
		dir = where.Dir
	}
	title := p.term.Title()
	if p.shell.dialect != "" && strings.HasSuffix(strings.ToLower(title), ".exe") {
		title = "" // a Windows console starts out with its program's path
	}
	return cmp.Or(title, dir, p.shell.name)
}

// ReportedDirectory is the directory that the shell last named, or else the
// one where it started.
func (p *Pane) ReportedDirectory() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.shell.directory
}

// Directory is the current directory, or "" if a host does not report it. It may wait for the disk or the network.
func (p *Pane) Directory() string {
	if p.remote != nil {
		return p.remoteDirectory()
	}
	p.mu.Lock()
	process, reported := p.process, p.shell.directory
	// PowerShell's process stays in the folder where it started.
	stays := p.shell.hooked && p.shell.dialect == shell.PowerShell
	p.mu.Unlock()
	if process == nil || stays {
		return reported
	}
	// Trust the operating system's path, unless the shell's path names the same folder.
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
	if p.remote != nil {
		session := p.remote.session
		if (p.program != nil || session != nil) && (p.shell.running || p.term.OnAlternateScreen()) {
			return "a program on " + p.shell.name, true
		}
		if session != nil && session.ID == p.remote.Session && !p.shell.hooked { // it began earlier, and has shown no prompt since
			return "whatever runs on " + p.shell.name, true
		}
		return "", false
	}
	job := p.foreground()
	argv := job.Argv()
	switch {
	case job.ID <= 0, job.Leader && (argv == nil || shell.Interactive(argv)), p.isHookedShell(job, argv), p.waitingInnerShell() != nil:
		return "", false
	case argv == nil:
		return "a program", true
	}
	return filepath.Base(argv[0]), true
}
