package sessions

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"hearth/sessions/internal/shell"
	"hearth/vt"
)

// recallLimit is how long an Enter may wait for the screen to show what the key before it has recalled.
const recallLimit = time.Second

// searchPrompt matches what bash shows in place of its prompt during Ctrl+R.
var searchPrompt = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`i-search\).*': `) })

// mayBeRecalled reports whether an Enter may end an agent line that the shell has put there, as from its history. It is
// for lines whose text cannot be derived from the keys.
func (p *Pane) mayBeRecalled() bool {
	row := p.term.BeforeCursor()
	searches := searchPrompt().MatchString(row)
	return p.shownAgentLine() != nil || searches || !p.hasEchoed() && shell.HoldsPrompt(row+" ")
}

// shownAgentLine returns the agent line that the screen shows after a prompt, or nil.
func (p *Pane) shownAgentLine() *candidate {
	isPrompt := func(text string) bool { return looksLikePrompt(text) || strings.HasSuffix(text, "> ") }
	prompt, line, found := p.paneScreen().Find(p.agent.Word(), isPrompt)
	// The word may be in the middle of a command. The arrows of a powerline are all one prompt.
	afterCommand := shell.HoldsPrompt(strings.ReplaceAll(strings.TrimRight(prompt, " "), "\ue0b0", "-"))
	if _, _, isAgent := p.agent.Goal(line); !found || !isAgent || afterCommand {
		return nil
	}
	word, _, _ := strings.Cut(line, " ")
	return &candidate{text: word, edited: true, hardToErase: p.shell.escaped}
}

// decideRecalled is decideLine for a line whose text is known only from the screen.
func (p *Pane) decideRecalled(enter []byte) {
	p.awaitEcho()
	searches := false
	p.With(func(term *vt.Terminal) {
		searches = searchPrompt().MatchString(term.BeforeCursor()) && strings.Contains(term.ScreenText(), "': "+p.agent.Word())
		if searches { // this key ends the search, and leaves the line at the prompt
			p.input.send(term.EncodeKey(ctrl('e')))
			p.keyAt = time.Now()
		}
	})
	if searches {
		p.awaitEcho()
	}
	var found *candidate
	p.With(func(*vt.Terminal) {
		if found = p.shownAgentLine(); found == nil {
			p.input.send(enter)
		}
		p.shell.escaped = false
	})
	if found == nil {
		p.releaseInput()
		return
	}
	p.decideLine(*found, enter)
}

// hasEchoed reports whether output has come since the latest key, and has paused. The pause matters because the echo of
// an earlier key may arrive first.
func (p *Pane) hasEchoed() bool {
	return p.outputAt.After(p.keyAt) && time.Since(p.outputAt) >= echoPause
}

func (p *Pane) awaitEcho() {
	deadline := time.Now().Add(recallLimit)
	p.awaitScreen(func() bool { return p.hasEchoed() || time.Now().After(deadline) })
}
