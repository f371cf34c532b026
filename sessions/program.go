package sessions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"hearth/sessions/internal/foreground"
	"hearth/vt"
)

// Reasons why a Program must not be sent keys.
var (
	ErrProgramGone    = errors.New("the program no longer has the terminal")
	ErrPasswordPrompt = errors.New("the program asks for a password, which only the user may type")
	ErrUserTyped      = errors.New("the user has typed in the terminal since its screen was read")
)

// Program is a program in the foreground of a pane, such as psql, for the agent to read and to type into. It is not
// safe for concurrent use.
type Program struct {
	name           string
	pane           *Pane
	owner          int // the id of the shell that started it, or its own
	hops           int
	keysAtLastRead int // the pane's count of keys when the screen was last read
}

// Name returns the program's name.
func (prog *Program) Name() string { return prog.name }

// Screen returns the text that the pane shows.
func (prog *Program) Screen() (text string) {
	prog.pane.With(func(term *vt.Terminal) {
		text, prog.keysAtLastRead = strings.TrimRight(term.ScreenText(), " \n"), prog.pane.activity.keys
	})
	return text
}

// Ready returns an error if it is not safe to type into the program now.
func (prog *Program) Ready(ctx context.Context) error {
	p := prog.pane
	w := p.newWalk()
	if err := w.inspectKnownHops(ctx); err != nil {
		return fmt.Errorf("%w: %w", ErrProgramGone, err)
	}
	front := w.front
	if front.Process == nil || front.Hop != nil || front.Shell != "" || w.hops != prog.hops || ownerOf(front) != prog.owner {
		return ErrProgramGone
	}
	if w.view != nil && (w.view.TakesKeys || w.view.SharesKeys) {
		return errors.New("tmux would take the keys, or send them to other panes too")
	}
	var err error
	p.With(func(term *vt.Terminal) {
		job := p.foreground() // sudo asks on the outer terminal
		switch {
		case w.front.Process.Modes.HidesInput(), job.ReadsLines && !job.Echoes, showsPasswordPrompt(p.cursorLine(w.view), term):
			err = ErrPasswordPrompt
		case p.activity.keys != prog.keysAtLastRead:
			err = ErrUserTyped
		}
	})
	return err
}

func ownerOf(front foreground.Info) int {
	return cmp.Or(front.Owner, front.Process).PID
}

// showsPasswordPrompt reports whether the screen asks for a password. It also recognises installers' dialogs, where the
// question is above the field.
func showsPasswordPrompt(line string, term *vt.Terminal) bool {
	if asksSecret().MatchString(strings.TrimRight(line, "*• ")) && !strings.HasSuffix(strings.TrimSpace(line), ">") {
		return true
	}
	const boxRows = 4
	above := strings.Split(term.TextAboveCursor(), "\n")
	for _, row := range above[max(0, len(above)-boxRows):] {
		if strings.Count(row, "│")+strings.Count(row, "|") >= 2 && asksSecret().MatchString(strings.TrimFunc(row, isFrame)) {
			return true
		}
	}
	return false
}

func isFrame(r rune) bool { return r == '|' || unicode.IsSpace(r) || unicode.Is(unicode.So, r) }

// Type sends text, which submits nothing, and then keys, if the program is Ready.
func (prog *Program) Type(ctx context.Context, text string, keys []vt.Key) error {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return errors.New("the text must be one line, without tabs")
	}
	if err := prog.Ready(ctx); err != nil {
		return err
	}
	p, err := prog.pane, error(nil)
	p.With(func(term *vt.Terminal) {
		if p.activity.keys != prog.keysAtLastRead {
			err = ErrUserTyped
			return
		}
		term.ScrollToBottom()
		p.input.send([]byte(text))
		for _, key := range keys {
			p.input.send(term.EncodeKey(key))
		}
	})
	return err
}

// Settle waits until the screen has been still for a moment, or for at most limit.
func (prog *Program) Settle(ctx context.Context, limit time.Duration) {
	const step, still = 50 * time.Millisecond, 600 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	before := ""
	for changed := time.Now(); time.Since(changed) < still; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(step):
		}
		prog.pane.With(func(term *vt.Terminal) {
			if now := term.ScreenText(); now != before {
				before, changed = now, time.Now()
			}
		})
	}
}
