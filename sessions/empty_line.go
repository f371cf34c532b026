package sessions

import (
	"strings"

	"hearth/sessions/internal/shell"
	"hearth/vt"
)

// TakesInput reports whether a key would reach the pane's program. A pane drops keys while its link is down.
func (p *Pane) TakesInput() (takes bool) {
	p.With(func(*vt.Terminal) { takes = p.remote == nil || !p.remote.dropsInput() })
	return takes
}

// AtEmptyLine reports whether the next key would start a new shell command. It does not
// within a program, or on a line that continues the one before, as after `cd old &&`.
func (p *Pane) AtEmptyLine() (empty bool) {
	p.With(func(term *vt.Terminal) {
		s := &p.shell
		if !s.unsent.Empty() {
			return
		}
		if s.hooked && !s.running {
			empty = !s.entered
			return
		}
		// The shell has no integration, or is behind ssh or tmux.
		prompt, looksLikeOne := shell.PromptBefore(term.BeforeCursor(), "")
		editorsComment := term.OnAlternateScreen() && strings.TrimSpace(prompt) == "#"
		empty = looksLikeOne && !editorsComment
	})
	return empty
}
