package sessions

import (
	"context"
	"strings"
	"sync"
	"time"

	"hearth/sessions/internal/shell"
	"hearth/sessions/internal/typedline"
	"hearth/vt"
)

// lookLimit is how long Enter may wait while Hearth finds out who would get an agent line.
const lookLimit = 5 * time.Second

// catchesLines reports whether the pane's own shell would hand over an agent line that is entered now.
func (p *Pane) catchesLines() bool {
	s := &p.shell
	return p.program != nil && s.hooked && !s.unbound && !s.running && p.speaksForItself()
}

// submit returns what to send for input that ends a line. It keeps the Enter of an agent line back,
// unless the pane's own shell will catch that, until it is known whether a shell would get it.
func (p *Pane) submit(enter []byte) []byte {
	p.keys++
	s := &p.shell
	line, recent := *p.typed(), s.recent
	catches := p.catchesLines()
	s.line, s.unsent, s.recent, s.entered, s.erased = typedline.Line{}, typedline.Line{}, typedline.Recent{}, true, nil
	if p.remote != nil {
		p.submitRemote(line)
	}
	if catches || p.program == nil {
		return enter
	}
	// After a key that cannot be followed, such as one for tmux, the screen has to show that the line starts here.
	typed, proven := line, true
	if _, _, ok := p.agent.Goal(line.Text()); !ok {
		typed, proven = recent.Line, false
	}
	if _, _, ok := p.agent.Goal(typed.Text()); !ok {
		return enter
	}
	p.holds++
	go p.decideLine(typed, proven, enter)
	return nil
}

// decideLine takes an agent line off the prompt of an inner shell, or else sends its Enter after all.
func (p *Pane) decideLine(typed typedline.Line, proven bool, enter []byte) {
	defer p.releaseInput()
	ctx, cancel := context.WithTimeout(context.Background(), lookLimit)
	defer cancel()
	w := p.newWalk()
	err := w.lookThrough(ctx)
	seen := err == nil && w.front.Hop == nil
	own := seen && w.hops == 0 && p.isOwnShell(w.front.Owner)

	taken := false
	p.With(func(term *vt.Terminal) {
		s := &p.shell
		prompt, looksRight := shell.PromptBefore(p.cursorLine(w.view), typed.Text())
		switch {
		case own && s.hooked && !s.unbound:
		case seen || err == nil && w.front.Shell != "":
			taken = waitsForLine(w.front, w.view, prompt) && (proven || looksRight || strings.HasSuffix(prompt, "> "))
		default:
			editorsComment := term.OnAlternateScreen() && len(strings.TrimSpace(prompt)) == 1
			taken = looksRight && !editorsComment && (w.view == nil || !w.view.TakesKeys)
		}
		if taken {
			p.eraseLine(typed, prompt, w.start.Seen != nil && w.hops == 0)
		} else {
			p.input.send(enter)
		}
	})
	if !taken {
		return
	}
	line := AgentLine{}
	line.Ending, line.Goal, _ = p.agent.Goal(typed.Text())
	if seen && !w.pane.agentDisabled(ctx, w.place.Host) && p.locating.TryLock() {
		// What the user types next waits, so that it cannot change the answer.
		if place, err := w.arrive(context.Background()); err == nil {
			line.Place = &place
		}
		p.locating.Unlock()
	}
	p.tell(func() { p.events = append(p.events, line) })
}

// eraseLine empties the line of a shell. Ctrl+C does that in every shell, but spoils the last exit status.
func (p *Pane) eraseLine(typed typedline.Line, prompt string, interrupt bool) {
	if interrupt {
		// bash sits on a Ctrl+C that comes while it still reads the line, until the next key.
		p.input.pause()
		p.input.send(p.term.EncodeKey(ctrl('c')))
		return
	}
	if !typed.AtEnd() {
		p.input.send(p.term.EncodeKey(ctrl('e')))
	}
	p.input.send(p.term.EncodeKey(ctrl('u')))
	p.shell.erased, p.shell.entered = &erasedLine{prompt, typed.Text()}, false
}

// holdInput makes the user's keys and pastes wait until release is called.
func (p *Pane) holdInput() (release func()) {
	p.With(func(*vt.Terminal) { p.holds++ })
	return sync.OnceFunc(p.releaseInput)
}

func (p *Pane) releaseInput() {
	p.tell(func() {
		p.holds--
		for len(p.held) > 0 && p.holds == 0 { // one of them may be the next agent line
			next := p.held[0]
			p.held = p.held[1:]
			next(p.term)
		}
	})
}
