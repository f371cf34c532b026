package sessions

import (
	"context"
	"strings"
	"sync"
	"time"

	"hearth/sessions/internal/typedline"
	"hearth/vt"
)

// inspectTimeout is how long Enter may wait while Hearth finds out who would get an agent line.
const inspectTimeout = 5 * time.Second

// catchesLines reports whether the pane's own shell would hand over an agent line that is entered now.
func (p *Pane) catchesLines() bool {
	s := &p.shell
	return p.program != nil && s.hooked && !s.unbound && !s.running && p.hasIntegration()
}

// submit returns what to send for input that ends a line. For an agent line it holds back the Enter until Hearth knows
// whether a shell would receive the line. That is not needed if the pane's own shell catches agent lines itself.
func (p *Pane) submit(enter []byte) []byte {
	p.activity.keys++
	s := &p.shell
	line, entered := *p.typed(), p.enteredCandidate()
	catches := p.catchesLines() || p.waitingInnerShell() != nil
	s.line = typedline.Line{}
	s.unsent = typedline.Line{}
	s.recent = typedline.Recent{}
	s.entered = true
	s.erased = nil
	s.edited = nil
	s.begunAt = ""
	s.pastedLines = false
	if p.remote != nil {
		p.submitRemote(line)
	}
	if !catches && p.program != nil && entered == nil && line.Lost() && p.mayBeRecalled() {
		p.holds++
		go p.decideRecalled(enter)
		return nil
	}
	s.escaped = false
	if catches || p.program == nil || entered == nil {
		s.interrupted = false
		return enter
	}
	p.holds++
	go p.decideLine(*entered, enter)
	return nil
}

// decideLine takes an agent line off the prompt of an inner shell, or else sends its Enter after all.
func (p *Pane) decideLine(c candidate, enter []byte) {
	defer p.releaseInput()
	ctx, cancel := context.WithTimeout(context.Background(), inspectTimeout)
	defer cancel()
	w := p.newWalk()
	err := w.inspectKnownHops(ctx)
	seen := err == nil && w.front.Hop == nil
	own := seen && w.hops == 0 && p.isOwnShell(w.front.Owner)
	var found screenMatch
	if !seen || w.front.Shell != "" {
		found = p.awaitMatch(c, w.view)
	}

	taken, line := false, AgentLine{}
	line.Ending, line.Goal, taken = p.agent.Goal(found.text)
	p.With(func(term *vt.Terminal) {
		s := &p.shell
		switch {
		case !taken, !found.starts, own && s.hooked && !s.unbound, w.view != nil && w.view.TakesKeys:
			taken = false
		case seen || err == nil && w.front.Shell != "":
			taken = waitsForLine(w.front, found.prompt)
		default:
			editorsComment := term.OnAlternateScreen() && len(strings.TrimSpace(found.prompt)) == 1
			taken = looksLikePrompt(found.prompt) && !editorsComment
		}
		if taken {
			p.eraseLine(c, found, c.hardToErase || w.start.Known != nil && w.hops == 0)
		} else {
			s.interrupted = false
			p.input.send(enter)
		}
	})
	if !taken {
		return
	}
	if c.hardToErase { // the terminal drops what follows a Ctrl+C too closely
		p.awaitStillScreen(inputPause + 2*echoPause)
	}
	if seen && !w.pane.agentDisabled(ctx, w.place.Host) && p.locating.TryLock() {
		// What the user types next waits, so that it cannot change the answer.
		if place, err := w.finalPlace(context.Background()); err == nil {
			line.Place = &place
		}
		p.locating.Unlock()
	}
	p.updateAndNotify(func() { p.events = append(p.events, line) })
}

// eraseLine empties the line of a shell. Ctrl+C does that in every shell, but spoils the last exit status.
func (p *Pane) eraseLine(c candidate, found screenMatch, interrupt bool) {
	if interrupt {
		// bash delays a Ctrl+C that arrives while it is still reading the line, until the next key.
		p.input.pause()
		p.input.send(p.term.EncodeKey(ctrl('c')))
		p.shell.interrupted = true
		return
	}
	if !c.atEnd {
		p.input.send(p.term.EncodeKey(ctrl('e')))
	}
	p.input.send(p.term.EncodeKey(ctrl('u')))
	p.shell.erased, p.shell.entered = &erasedLine{found.prompt, found.text}, false
}

// holdInput makes the user's keys and pastes wait until release is called.
func (p *Pane) holdInput() (release func()) {
	p.With(func(*vt.Terminal) { p.holds++ })
	return sync.OnceFunc(p.releaseInput)
}

func (p *Pane) releaseInput() {
	p.updateAndNotify(func() {
		p.holds--
		for len(p.held) > 0 && p.holds == 0 { // one of them may be the next agent line
			next := p.held[0]
			p.held = p.held[1:]
			next(p.term)
		}
	})
}
