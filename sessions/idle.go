package sessions

import "hearth/vt"

// Idle reports whether a shell waits at its prompt, with nothing typed.
func (p *Pane) Idle() (idle bool) {
	p.With(func(*vt.Terminal) { idle = p.typed().Text() == "" && p.atPrompt("") })
	return idle
}

// Readiness says what would become of a line that is entered now.
type Readiness int

// The values of Readiness.
const (
	// Unknown is the state of a pane without shell integration, or after su or ssh.
	Unknown Readiness = iota
	Ready
	// Typing says that the line would be added to something that the user began.
	Typing
	Running
)

// Readiness tells whether the pane's shell waits at an empty prompt.
func (p *Pane) Readiness() (r Readiness) {
	p.With(func(*vt.Terminal) {
		switch s := &p.shell; {
		case s.hooked && s.running && (!p.foreign() || !p.atPrompt(p.typed().Text())):
			r = Running
		case !p.typed().Empty():
			r = Typing
		case p.atOwnPrompt() && s.hooked:
			r = Ready
		case s.hooked && !s.running && p.hasIntegration():
			r = Typing // a continuation line
		}
	})
	return r
}

// Sending reports whether input waits for the program to read it.
func (p *Pane) Sending() bool {
	p.input.mu.Lock()
	defer p.input.mu.Unlock()
	return len(p.input.queued) > 0 || p.input.writing
}
