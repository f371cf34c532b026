package sessions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"hearth/sessions/internal/shell"
	"hearth/sessions/runner"
	"hearth/vt"
)

const (
	// liveKept is how many characters of a live command's output are kept, and
	// liveRaw how many bytes they are taken from, control sequences included.
	liveKept = 64_000
	liveRaw  = 1 << 20
	// maxTyped stays under what a terminal takes as one line from a shell without an editor.
	maxTyped = 4000
	// delayAfterKey is the wait after a key. Ctrl+C makes a terminal drop input, which could take the start of our line.
	delayAfterKey = 500 * time.Millisecond
	// promptSettleTime is how long a prompt must stay empty. A command that the user typed ahead starts just after the prompt
	// appears. It would read our line as its input, and be mistaken for our command.
	promptSettleTime = 200 * time.Millisecond
)

// promptWait is how long a live command waits for an empty prompt. It is a variable for the tests.
var promptWait = time.Minute

// liveCommand is a command that runs in the pane's own shell.
type liveCommand struct {
	capture *shell.Capture
	// ended is closed by the completion marker, or with lost set by the end of the shell.
	ended chan struct{}
	lost  bool
}

// Live is a pane as a place to run commands where the user sees them. It is
// safe for concurrent use, and runs one command at a time.
type Live struct{ pane *Pane }

// Live returns the pane's shell as a runner.Commander.
func (p *Pane) Live() Live { return Live{p} }

// Run types c at the next empty prompt, and waits for the shell to report that it has ended, however long it is silent.
// When ctx or the limit ends it sends Ctrl+C. output gets the end of what was printed, as text.
func (l Live) Run(ctx context.Context, c runner.Command, output io.Writer) (int, error) {
	p := l.pane
	command, err := p.typeAtPrompt(ctx, c)
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, cmp.Or(c.Limit, runner.DefaultLimit), runner.ErrTimeLimit)
	defer cancel()
	select {
	case <-command.ended:
	case <-ctx.Done():
	}
	var printed []byte
	var status, cols int
	p.With(func(term *vt.Terminal) {
		var known bool
		printed, status, known = command.capture.Result()
		cols, _ = term.Size()
		switch {
		case p.live == command:
			p.live, printed, err = nil, command.capture.Output(), context.Cause(ctx)
			p.input.send(term.EncodeKey(ctrl('c')))
			p.lastKey = time.Now()
		case command.lost:
			printed, err = command.capture.Output(), errors.New("the pane's shell ended, or its connection dropped, before the command did")
		case !known:
			err = errors.New("the pane's shell did not run the command; turn agent.live_shell off for this shell")
		}
	})
	_, writeErr := io.WriteString(output, lastText(printed, cols))
	return status, cmp.Or(err, writeErr)
}

func (p *Pane) typeAtPrompt(ctx context.Context, c runner.Command) (command *liveCommand, err error) {
	timeout, tick := time.After(promptWait), time.Tick(20*time.Millisecond)
	for busy := time.Now(); ; {
		p.With(func(*vt.Terminal) {
			switch {
			case p.live != nil || !p.atOwnPrompt() || !p.shell.unsent.Empty():
				busy = time.Now()
			case time.Since(busy) > promptSettleTime && time.Since(p.lastKey) > delayAfterKey && ctx.Err() == nil:
				command, err = p.typeCommand(c)
			}
		})
		if command != nil || err != nil {
			return command, err
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-p.done:
			return nil, errors.New("the pane's shell has ended")
		case <-timeout:
			return nil, errors.New("the pane was not at an empty prompt of its own shell for a minute; " +
				"end what runs there or press Ctrl+C, and run this again")
		}
	}
}

func (p *Pane) typeCommand(c runner.Command) (*liveCommand, error) {
	s, script := &p.shell, c.Line
	if s.dialect != "" {
		return nil, fmt.Errorf("the agent cannot type its commands into %s; turn agent.live_shell off", s.name)
	}
	speaks := s.hooked && !s.unbound
	if !speaks || s.directory != c.Dir {
		script = "cd " + runner.Quote(c.Dir) + " || exit; " + script
	}
	channel, line := s.channel, shell.TypedForHooked(script)
	if !speaks {
		channel = shell.NewChannel() // the line shows its token
		line = channel.TypedForPlain(script)
		if len(line) > maxTyped {
			return nil, fmt.Errorf("the command is over the %d characters that can be typed into this shell; turn agent.live_shell off",
				maxTyped)
		}
	}
	p.live, s.entered = &liveCommand{capture: channel.Capture(liveRaw), ended: make(chan struct{})}, true
	p.term.ScrollToBottom()
	// Ctrl+U, in case the line holds what we did not see typed.
	p.input.send(slices.Concat(p.term.EncodeKey(ctrl('u')), p.term.EncodePaste(line), []byte{'\r'}))
	return p.live, nil
}

func ctrl(letter rune) vt.Key { return vt.Key{Code: letter, Text: string(letter), Mods: vt.Ctrl} }

// watchLive collects the output that was just written to the terminal.
func (p *Pane) watchLive(output []byte) {
	if p.live != nil && p.live.capture.Add(output) {
		p.endLive(false)
	}
}

func (p *Pane) endLive(lost bool) {
	if p.live != nil {
		p.live.lost = lost
		close(p.live.ended)
		p.live = nil
	}
}

// lastText plays output on a terminal of its own, so that a progress bar
// leaves one line, and returns the end of the text.
func lastText(output []byte, cols int) string {
	term := vt.New(cols, 24, vt.Options{Scrollback: liveKept})
	_, _ = term.Write(output) // it never fails
	term.SelectAll()
	text := []rune(strings.TrimRight(term.SelectedText(), " \n"))
	if len(text) == 0 {
		return ""
	}
	return string(text[max(0, len(text)-liveKept+1):]) + "\n"
}
