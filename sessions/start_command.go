package sessions

import (
	"context"
	"time"

	"hearth/vt"
)

// startCommandLimit is how long a new shell may take to show a prompt. Its start-up files may ask for a passphrase first.
const startCommandLimit = 2 * time.Minute

// enterStartCommand enters a line at the first empty prompt of a new shell on a host, as if the user had.
func (p *Pane) enterStartCommand(ctx context.Context, line string) {
	if line == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, startCommandLimit)
	defer cancel()
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	for entered := false; !entered; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		p.updateAndNotify(func() {
			entered = p.atOwnPrompt() && p.cursorFollowsText() && p.typed().Empty()
			if entered {
				p.noteText(line)
				p.input.send(p.term.EncodePaste(vt.CleanPaste(line)))
				p.input.send(p.submit([]byte{'\r'}))
			}
		})
	}
}
