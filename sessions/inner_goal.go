package sessions

import (
	"strings"
	"time"

	"hearth/sessions/internal/foreground"
	"hearth/sessions/internal/shell"
	"hearth/sessions/internal/typedline"
	"hearth/vt"
)

const (
	// echoLimit is how long an Enter may wait for the screen to show its line.
	echoLimit = 2 * time.Second
	// echoPause is how long the screen must be still, when the keys do not predict what it will show.
	echoPause = 200 * time.Millisecond
)

// candidate is input that may be an agent line at a shell without our integration. The user has typed at least its first word.
type candidate struct {
	text string
	// proven says that nothing else was typed since the last Enter. Otherwise the screen must show that the line starts with text.
	proven bool
	// before holds the keys typed before text. A pager or tmux may have consumed them.
	before string
	// edited says that the shell has changed the line, as for Tab. Then text is its first word, and the screen has the rest.
	edited bool
	atEnd  bool
	// prompt is what the screen showed when the first word of a proven candidate was typed.
	prompt string
	// hardToErase says that Ctrl+U may not erase the line: it has several lines, or the shell is in vi's command mode.
	hardToErase bool
}

// candidateIn finds the first agent line in the latest keys, unless the screen shows that they only mention the agent.
func (p *Pane) candidateIn(keys typedline.Line) *candidate {
	const longestWord = 100
	text := keys.Text()
	for i := range text {
		if _, _, ok := p.agent.Split(text[i:min(i+longestWord, len(text))]); !ok {
			continue
		}
		before := typedline.Squeeze(text[:i])
		if before != "" && strings.HasSuffix(typedline.Squeeze(p.term.BeforeCursor()), typedline.Squeeze(text)) {
			return nil
		}
		return &candidate{text: text[i:], before: before, atEnd: keys.AtEnd()}
	}
	return nil
}

// noteEdit keeps track of an agent line past a key whose effect is unknown. recent is from before that key.
func (p *Pane) noteEdit(k vt.Key, recent typedline.Line) {
	s := &p.shell
	if k.Mods == vt.Ctrl && (k.Code == 'c' || k.Code == 'u' && s.edited == nil) {
		s.edited, s.pastedLines = nil, s.pastedLines && k.Code == 'u'
		return
	}
	if s.edited == nil && s.recent.Empty() {
		if c := p.candidateIn(recent); c != nil {
			word, _, _ := strings.Cut(strings.TrimSpace(c.text), " ")
			s.edited = &candidate{text: word, before: c.before, edited: true}
		}
	}
	if s.edited != nil && k.Code == vt.KeyEscape {
		s.edited.hardToErase = true
	}
}

// enteredCandidate returns what may be the agent line that an Enter ends, or nil.
func (p *Pane) enteredCandidate() *candidate {
	s, line := &p.shell, p.typed()
	c := p.candidateIn(s.recent.Line)
	if _, _, ok := p.agent.Goal(line.Text()); ok {
		c = &candidate{text: line.Text(), proven: true, atEnd: line.AtEnd(), prompt: s.begunAt}
	} else if s.edited != nil {
		c = s.edited
	}
	if c != nil && s.pastedLines {
		c.hardToErase = true
	}
	return c
}

func (p *Pane) paneScreen() typedline.Screen {
	width, _ := p.term.Size()
	column, row := p.term.CursorPosition()
	return typedline.NewScreen(p.term.ScreenText(), width, column, row, p.term.OnAlternateScreen())
}

// screenMatch is a candidate as the screen shows it.
type screenMatch struct {
	prompt, text string
	// starts says that the line is known to start with text. settled says that waiting for more echo would not help.
	starts, settled bool
}

// matchOnScreen looks for a candidate on the screen.
func (p *Pane) matchOnScreen(c candidate, view *foreground.View) screenMatch {
	before := []rune(c.before)
	startsLine := func(prompt string) bool {
		keysShow := len(before) > 0 && strings.HasSuffix(typedline.Squeeze(prompt), string(before[len(before)-1]))
		return !keysShow && (looksLikePrompt(prompt) || strings.HasSuffix(prompt, "> "))
	}
	screen := p.paneScreen()
	if prompt, line, ok := screen.Find(c.text, startsLine); ok {
		if !c.edited {
			line = c.text
		}
		return screenMatch{prompt: prompt, text: line, starts: true, settled: true}
	}
	if prompt, _, ok := screen.Find(c.text, func(string) bool { return true }); ok || c.edited {
		return screenMatch{prompt: prompt, text: c.text, starts: c.proven, settled: true}
	}
	if looksLikePrompt(c.prompt) { // a shell in another locale garbles what it cannot show
		return screenMatch{prompt: c.prompt, text: c.text, starts: true, settled: true}
	}
	row := p.cursorLine(view)
	prompt, looksRight := shell.PromptBefore(row, c.text)
	if end := typedline.Squeeze(row); end != "" && strings.HasSuffix(typedline.Squeeze(c.text), end) {
		// Its start has left the screen, or it has several lines.
		return screenMatch{text: c.text, starts: c.before == "", settled: true}
	}
	return screenMatch{prompt: prompt, text: c.text, starts: c.proven || looksRight && c.before == "", settled: c.proven && looksRight}
}

func looksLikePrompt(text string) bool {
	_, ok := shell.PromptBefore(text, "")
	return ok
}

// awaitMatch gives a slow link the time to echo a candidate.
func (p *Pane) awaitMatch(c candidate, view *foreground.View) (found screenMatch) {
	if c.edited {
		p.awaitStillScreen(echoPause)
	}
	p.awaitScreen(func() bool {
		found = p.matchOnScreen(c, view)
		return found.settled
	})
	return found
}

// awaitScreen waits for at most echoLimit. done is called with the pane locked.
func (p *Pane) awaitScreen(done func() bool) {
	for deadline := time.Now().Add(echoLimit); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		finished := false
		p.With(func(*vt.Terminal) { finished = done() })
		if finished {
			return
		}
	}
}

func (p *Pane) awaitStillScreen(pause time.Duration) {
	shown, changed := "", time.Now()
	p.awaitScreen(func() bool {
		if now := p.term.ScreenText(); now != shown {
			shown, changed = now, time.Now()
		}
		return time.Since(changed) >= pause
	})
}
