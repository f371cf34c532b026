package sessions

import (
	"strings"
	"unicode"

	"hearth/sessions/internal/shell"
	"hearth/vt"
)

// AgentCommand is the word that starts an agent line. The zero value is "agent".
type AgentCommand = shell.Command

// The endings of an agent line's first word.
const (
	AgentAsk  = shell.Ask
	AgentPlan = shell.Plan
)

// recentRows stand in for the last command's output where the shell does not mark it.
const recentRows = 60

// LastCommand is the user's most recent command.
type LastCommand struct {
	// Line may be empty. Status is negative if the shell does not report it.
	Line   string
	Status int
	Output string
}

// LastCommand returns the last command that ended, or without shell
// integration the last rows of the screen. It reports false if there is neither.
func (p *Pane) LastCommand() (last LastCommand, ok bool) {
	p.With(func(*vt.Terminal) { last, ok = p.lastCommand() })
	return last, ok
}

func (p *Pane) lastCommand() (LastCommand, bool) {
	s := &p.shell
	switch inner := p.waitingInnerShell(); {
	case p.term.OnAlternateScreen():
		return LastCommand{}, false
	case inner != nil && inner.place.Last != nil:
		return *inner.place.Last, true
	case s.hooked && !s.running:
		if s.last == nil {
			return LastCommand{}, false
		}
		return LastCommand{s.lastLine, s.last.Status, p.term.LastOutput()}, true
	}
	// What was typed is left out: it may have been a password.
	output := p.term.RecentText(recentRows)
	return LastCommand{"", -1, output}, output != ""
}

// takesTab reports whether a Tab is kept from the shell, because only the agent command precedes it.
func (p *Pane) takesTab() bool {
	typed := p.typed().Text()
	ending, rest, ok := p.agent.Split(typed)
	if !ok || strings.TrimSpace(rest) != "" || !p.atPrompt(typed) {
		return false
	}
	p.offer(AgentTab{Word: strings.TrimSpace(typed), Ending: ending, Spaced: rest != ""})
	return true
}

// atPrompt reports whether a shell is waiting for a line. typed is what the user has entered on that line so far.
func (p *Pane) atPrompt(typed string) bool {
	s := &p.shell
	switch {
	case p.program == nil || p.term.OnAlternateScreen():
		return false
	case p.hasIntegration() && !s.running:
		return !s.entered
	case p.remote != nil:
		_, ok := p.promptOnScreen(typed)
		return ok
	}
	return p.atPlainPrompt(typed)
}

// hasIntegration reports whether the pane's shell has our integration, and has not exec'd another.
func (p *Pane) hasIntegration() bool {
	if p.remote != nil {
		return p.shell.hooked
	}
	job := p.foreground()
	return p.isHookedShell(job, job.Argv())
}

// atOwnPrompt is atPrompt for the shell that the pane started, once that shell has drawn its prompt.
func (p *Pane) atOwnPrompt() bool {
	if p.shell.hooked {
		return p.hasIntegration() && !p.shell.running && p.atPrompt("")
	}
	return !p.foreign() && p.atPrompt("") && p.cursorFollowsText()
}

// cursorFollowsText is the only sign that a shell without integration has drawn its prompt.
func (p *Pane) cursorFollowsText() bool { return strings.TrimSpace(p.term.BeforeCursor()) != "" }

// Type sends text as if it were typed, without its controls and line breaks, so
// that it submits nothing.
func (p *Pane) Type(text string) {
	text = strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
	p.typing(func(term *vt.Terminal) {
		if p.remote == nil || !p.remote.dropsInput() {
			term.ScrollToBottom()
			p.noteText(text)
			p.input.send([]byte(text))
		}
	})
}
