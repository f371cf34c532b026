package sessions

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"hearth/sessions/internal/shell"
	"hearth/sessions/route"
	"hearth/vt"
)

// Command is a command that the user ran at the prompt of a shell with our integration.
type Command struct {
	// Text is exactly what was typed, with its leading space and its line breaks.
	Text string
	// Host is empty for this computer.
	Host, Dir string
	Started   time.Time
	Took      time.Duration
	// Status is negative if the shell ended before it reported one.
	Status int
	// Passwords are those that the user gave to get to this shell.
	Passwords []string
}

// maxCommandText is the size in bytes of the longest command that is reported.
// The shell scripts cut a text one character later, so a text that was cut is never reported.
const maxCommandText = 8000

// commandLog follows the commands of one shell.
//
// The marks for a command's start and end do not say which shell printed them. So a command
// counts as ended only when its own shell is back at the prompt, and takes the last status so far.
type commandLog struct {
	typed    string // the lines entered since the last prompt, percent-encoded
	running  *Command
	ended    bool // a status has come for running
	prompted bool // its shell has shown the next prompt
}

// logMessage records a message from the shell that log tracks.
func (p *Pane) logMessage(log *commandLog, kind, text string) {
	switch kind {
	case shell.Typed:
		log.typed = text
	case shell.Continued:
		if log.typed != "" && len(log.typed) <= 3*maxCommandText {
			log.typed += "%0A" + text
		}
	case shell.Prompt:
		if log.running != nil && !log.prompted && p.replay == liveOutput && !p.shell.untimed {
			log.running.Took = time.Since(log.running.Started)
		}
		log.typed, log.prompted = "", true
		if log.ended {
			p.reportCommand(log)
		}
	}
}

// logStart notes that the lines which a shell was given have begun to run, as the terminal's command with that ID.
func (p *Pane) logStart(id int) {
	p.startCommand(&p.shell.log, id, p.Host(), p.shell.directory, nil)
	for _, inner := range p.shell.innerShells {
		p.startCommand(&inner.log, id, machineName(inner.place), p.shell.mentioned, inner.place.Route)
	}
}

func (p *Pane) startCommand(log *commandLog, id int, host, dir string, way route.Route) {
	if log.typed == "" {
		return
	}
	p.reportCommand(log)
	text, err := url.PathUnescape(log.typed)
	*log = commandLog{}
	if err != nil || len(text) > maxCommandText || isHearthsLine(text) {
		return
	}
	if !strings.ContainsRune(text, 0) { // the shell reports a control character as NUL
		p.term.SetOrigin(id, vt.Origin{Text: text, Host: host, Account: way.Describe(host), Dir: dir})
	}
	log.running = &Command{Text: text, Host: host, Dir: dir, Started: time.Now(), Status: -1, Passwords: way.Passwords()}
	if p.remote != nil && p.remote.conn != nil {
		log.running.Passwords = append(log.running.Passwords, p.remote.conn.Secrets()...)
	}
}

// isHearthsLine recognises what Hearth types into fish, which takes the leading space off a paste.
func isHearthsLine(text string) bool {
	return strings.HasPrefix(text, "hearth_run ") || strings.HasPrefix(text, "begin; source ") && strings.Contains(text, "/hearth.")
}

// logStatus notes the mark for the end of a command.
func (p *Pane) logStatus(status int) {
	for _, log := range p.commandLogs() {
		if log.running == nil {
			continue
		}
		log.running.Status, log.ended = status, true
		if log.prompted { // bash before 5.1 reports the status as part of its prompt
			p.reportCommand(log)
		}
	}
}

// logHangup reports the commands that were running when the pane's program ended.
func (p *Pane) logHangup() {
	for _, log := range p.commandLogs() {
		if log.running != nil {
			log.running.Status = -1
		}
		p.reportCommand(log)
	}
}

func (p *Pane) commandLogs() []*commandLog {
	logs := []*commandLog{&p.shell.log}
	for _, inner := range p.shell.innerShells {
		logs = append(logs, &inner.log)
	}
	return logs
}

func (p *Pane) reportCommand(log *commandLog) {
	command := log.running
	log.running, log.ended = nil, false
	if command != nil && p.onCommand != nil && p.replay != oldOutput && strings.TrimSpace(command.Text) != "" {
		command.Took = cmp.Or(command.Took, time.Since(command.Started))
		p.onCommand(*command)
	}
}

// ShellName is that of a local pane's program, such as "zsh". It is empty on a host.
func (p *Pane) ShellName() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.remote != nil {
		return ""
	}
	return p.shell.name
}

// CommandPlace returns the Host and the Dir that a [Command] would have if it were typed now.
func (p *Pane) CommandPlace() (host, dir string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if n := len(p.shell.innerShells); n > 0 {
		return machineName(p.shell.innerShells[n-1].place), p.shell.mentioned
	}
	return p.Host(), p.shell.directory
}

// WaitsAt reports whether a shell is known to wait at an empty prompt, in the account and the folder where a command once ran.
func (p *Pane) WaitsAt(origin vt.Origin) (waits bool) {
	p.With(func(*vt.Terminal) {
		s := &p.shell
		now := vt.Origin{Text: origin.Text, Host: p.Host(), Dir: s.directory}
		var way route.Route
		waits = s.hooked && p.atOwnPrompt()
		if n := len(s.innerShells); n > 0 {
			inner := s.innerShells[n-1]
			now.Host = machineName(inner.place)
			now.Dir = inner.place.Dir
			way = inner.place.Route
			waits = inner.waiting
		}
		now.Account = way.Describe(now.Host)
		waits = waits && now == origin && s.unsent.Empty()
	})
	return waits
}

// machineName names the host or container whose files a place has. It is empty for this computer.
func machineName(place Place) string {
	for _, hop := range slices.Backward(place.Route) {
		if hop.ChangesMachine() {
			return hop.Name
		}
	}
	if place.Host != nil {
		return place.Host.Name
	}
	return ""
}
