package sessions

import (
	"slices"
	"strings"

	"hearth/sessions/internal/shell"
)

// innerShell is an inner shell that was given our integration: that of a typed login, or one that the agent has visited.
// Its messages can start a run only in the place where it was found.
type innerShell struct {
	channel *shell.Channel
	place   Place
	pid     int    // on its machine; 0 if unknown
	command string // the command that it is running
	log     commandLog
	waiting bool // it shows its prompt, and Enter has not been pressed since
	unbound bool // it cannot catch agent lines
}

// addInnerShell is called before the shell loads the integration, so that its first messages count.
func (p *Pane) addInnerShell(inner *innerShell) {
	s := &p.shell
	s.innerShells = append(s.innerShells[max(0, len(s.innerShells)-maxHops):], inner)
	login := p.currentLogin()
	if login != nil && login.innerShell == nil && inner.place.Host != nil && len(inner.place.Route) == 0 {
		login.innerShell, login.adopted = inner, true
	}
}

// dropInnerShell is for a shell that has not loaded the integration after all.
func (p *Pane) dropInnerShell(inner *innerShell) {
	s := &p.shell
	s.innerShells = slices.DeleteFunc(s.innerShells, func(other *innerShell) bool { return other == inner })
	if s.login != nil && s.login.innerShell == inner {
		s.login.innerShell = nil
	}
}

// waitingInnerShell returns the shell of a typed login, if that waits for a line and will hand over an agent line by itself.
func (p *Pane) waitingInnerShell() *innerShell {
	if p.shell.login == nil {
		return nil
	}
	if login := p.currentLogin(); login != nil && login.innerShell != nil && login.innerShell.waiting && !login.innerShell.unbound {
		return login.innerShell
	}
	return nil
}

// readInnerShells handles a message that is not from the pane's own shell.
func (p *Pane) readInnerShells(message string) {
	s := &p.shell
	for i, inner := range slices.Backward(s.innerShells) {
		kind, text := inner.channel.Read(message)
		p.logMessage(&inner.log, kind, text)
		switch kind {
		case "":
			continue
		case shell.Prompt:
			inner.place.Dir, inner.waiting = s.mentioned, true
			if s.login != nil && s.login.innerShell == inner {
				s.login.dir = inner.place.Dir
			}
		case shell.Entered:
			inner.waiting = false
			if !strings.Contains(text, "/hearth.") { // Hearth's own line does not count as a command
				inner.command = text
			}
		case shell.Env:
			inner.place.Env = decodeEnv(text)
		case shell.Unbound:
			inner.unbound = true
		case shell.Line:
			if ending, goal, ok := p.agent.Goal(text); ok {
				inner.place.Dir = s.mentioned
				p.events = append(p.events, AgentLine{Goal: goal, Ending: ending, Place: p.placeOfInnerShell(inner)})
			}
		}
		s.innerShells = s.innerShells[:i+1] // the shells inside it have ended
		return
	}
}

func (p *Pane) placeOfInnerShell(inner *innerShell) *Place {
	place, login := inner.place, p.shell.login
	if login != nil && !slices.ContainsFunc(p.visits, func(v visit) bool { return v.pid == login.pid }) {
		place.unconfirmed = login.pid
	}
	return &place
}

// endInnerCommand notes the result of the command that the innermost innerShell was running, if there is one.
func (p *Pane) endInnerCommand(status int) {
	if n := len(p.shell.innerShells); n > 0 && p.shell.innerShells[n-1].command != "" {
		inner := p.shell.innerShells[n-1]
		inner.place.Last, inner.command = &LastCommand{Line: inner.command, Status: status, Output: p.term.LastOutput()}, ""
	}
}
