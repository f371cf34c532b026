package sessions

import (
	"slices"
	"strings"

	"hearth/sessions/internal/shell"
)

// guest is an inner shell that was given our integration: that of a typed login, or one that the agent has visited.
// Its messages can start a run only in the place where it was found.
type guest struct {
	channel *shell.Channel
	place   Place
	pid     int    // on its machine; 0 if unknown
	command string // that it runs now
	log     commandLog
	waiting bool // it shows its prompt, and Enter has not been pressed since
	unbound bool // it cannot catch agent lines
}

// addGuest is called before the shell loads the integration, so that its first messages count.
func (p *Pane) addGuest(g *guest) {
	s := &p.shell
	s.guests = append(s.guests[max(0, len(s.guests)-maxHops):], g)
	login := p.currentLogin()
	if login != nil && login.guest == nil && g.place.Host != nil && len(g.place.Route) == 0 {
		login.guest, login.adopted = g, true
	}
}

// dropGuest is for a shell that has not loaded the integration after all.
func (p *Pane) dropGuest(g *guest) {
	s := &p.shell
	s.guests = slices.DeleteFunc(s.guests, func(other *guest) bool { return other == g })
	if s.login != nil && s.login.guest == g {
		s.login.guest = nil
	}
}

// waitingGuest returns the shell of a typed login, if that waits for a line and will hand over an agent line by itself.
func (p *Pane) waitingGuest() *guest {
	if p.shell.login == nil {
		return nil
	}
	if login := p.currentLogin(); login != nil && login.guest != nil && login.guest.waiting && !login.guest.unbound {
		return login.guest
	}
	return nil
}

// readGuests takes a message that is not from the pane's own shell.
func (p *Pane) readGuests(message string) {
	s := &p.shell
	for i, g := range slices.Backward(s.guests) {
		kind, text := g.channel.Read(message)
		p.logMessage(&g.log, kind, text)
		switch kind {
		case "":
			continue
		case shell.Prompt:
			g.place.Dir, g.waiting = s.mentioned, true
			if s.login != nil && s.login.guest == g {
				s.login.dir = g.place.Dir
			}
		case shell.Entered:
			g.waiting = false
			if !strings.Contains(text, "/hearth.") { // Hearth's own line is no command
				g.command = text
			}
		case shell.Env:
			g.place.Env = decodeEnv(text)
		case shell.Unbound:
			g.unbound = true
		case shell.Line:
			if ending, goal, ok := p.agent.Goal(text); ok {
				g.place.Dir = s.mentioned
				p.events = append(p.events, AgentLine{Goal: goal, Ending: ending, Place: p.placeOfGuest(g)})
			}
		}
		s.guests = s.guests[:i+1] // the shells inside it have ended
		return
	}
}

func (p *Pane) placeOfGuest(g *guest) *Place {
	place, login := g.place, p.shell.login
	if login != nil && !slices.ContainsFunc(p.visits, func(v visit) bool { return v.pid == login.pid }) {
		place.unconfirmed = login.pid
	}
	return &place
}

// endGuestsCommand notes the result of the command that the innermost guest was running, if there is one.
func (p *Pane) endGuestsCommand(status int) {
	if n := len(p.shell.guests); n > 0 && p.shell.guests[n-1].command != "" {
		g := p.shell.guests[n-1]
		g.place.Last, g.command = &LastCommand{Line: g.command, Status: status, Output: p.term.LastOutput()}, ""
	}
}
