package sessions

import (
	"slices"
	"strings"

	"hearth/sessions/internal/shell"
)

// guest is an inner shell that was given our integration when the agent first visited it.
// Its messages can start a run only in the place where it was found.
type guest struct {
	channel *shell.Channel
	place   Place
	command string // that it runs now
	log     commandLog
}

func (p *Pane) addGuest(channel *shell.Channel, place Place) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := &p.shell
	s.guests = append(s.guests[max(0, len(s.guests)-maxHops):], &guest{channel: channel, place: place})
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
		case shell.Entered:
			if !strings.Contains(text, "/hearth.") { // Hearth's own line is no command
				g.command = text
			}
		case shell.Env:
			g.place.Env = decodeEnv(text)
		case shell.Line:
			if ending, goal, ok := p.agent.Goal(text); ok {
				g.place.Dir = s.mentioned
				p.events = append(p.events, AgentLine{Goal: goal, Ending: ending, Place: new(g.place)})
			}
		}
		s.guests = s.guests[:i+1] // the shells inside it have ended
		return
	}
}

// endGuestsCommand notes the result of the command that the innermost guest was running, if there is one.
func (p *Pane) endGuestsCommand(status int) {
	if n := len(p.shell.guests); n > 0 && p.shell.guests[n-1].command != "" {
		g := p.shell.guests[n-1]
		g.place.Last, g.command = &LastCommand{Line: g.command, Status: status, Output: p.term.LastOutput()}, ""
	}
}
