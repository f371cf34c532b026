package sessions

import (
	"slices"
	"time"

	"hearth/vt"
)

// promptTimeout is how long a text waits for the shell to draw its prompt.
const promptTimeout = 10 * time.Second

// pendingText is text that waits to be shown above the prompt.
type pendingText struct {
	heading, text string
	until         time.Time
}

// ShowAbovePrompt shows text above the prompt. If the pane is not at a prompt it reports false, and shows the text later if a
// prompt appears soon. The shell never sees the text.
func (p *Pane) ShowAbovePrompt(heading, text string) (shown bool) {
	p.With(func(*vt.Terminal) {
		p.pendingTexts = append(p.pendingTexts, pendingText{heading, text, time.Now().Add(promptTimeout)})
		p.showPendingTexts()
		shown = len(p.pendingTexts) == 0
	})
	p.Print(nil)
	return shown
}

func (p *Pane) showPendingTexts() {
	p.pendingTexts = slices.DeleteFunc(p.pendingTexts, func(m pendingText) bool {
		// A shell without integration is in the foreground again before its prompt has been parsed.
		drawn := p.shell.hooked && !p.shell.running || p.cursorFollowsText()
		return time.Now().After(m.until) || drawn && p.atPrompt(p.typed().Text()) && p.term.PrintAbovePrompt(m.heading, m.text)
	})
}
