package sessions

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/clipperhouse/displaywidth"

	"hearth/sessions/internal/foreground"
	"hearth/sessions/internal/shell"
	"hearth/sessions/internal/typedline"
	"hearth/sessions/runner"
	"hearth/vt"
)

// reportLimit is how long a shell may take to answer the line that is typed into it.
const reportLimit = 10 * time.Second

// erasedLine is an agent line that was taken off an inner shell's prompt. The report puts it back as text.
type erasedLine struct{ prompt, text string }

// isOwnShell reports whether a process is the shell that the pane started, and has not exec'd another.
func (p *Pane) isOwnShell(process *foreground.Process) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := &p.shell
	switch {
	case process == nil || process.PID != s.pid && process.PID != 0:
		return false
	case !s.hooked || !s.running:
		return true
	case process.Env != nil: // the integration removes these before any exec
		return process.Env.Get("HEARTH_TOKEN")+process.Env.Get("HEARTH_STAGE") != ""
	}
	return !strings.HasPrefix(strings.TrimSpace(s.command), "exec ")
}

// cursorLine is the text before the cursor, in the multiplexer's pane if there is one.
func (p *Pane) cursorLine(view *foreground.View) string {
	line := p.term.BeforeCursor()
	if view == nil || view.Text == "" {
		return line
	}
	// The screen's row may start with another pane's text, and the pane's may go on after the cursor.
	own := view.Text[strings.LastIndexByte(view.Text, '\n')+1:]
	if i := strings.LastIndexAny(line, typedline.Borders); i >= 0 && !strings.ContainsAny(own, typedline.Borders) {
		line = line[i+len("│"):] // they are all of one size
	}
	if line != "" && !strings.HasPrefix(own+" ", line) && strings.HasSuffix(strings.TrimRight(own, " "), strings.TrimRight(line, " ")) {
		return own // it has wrapped
	}
	return line
}

// showsPrompt reports whether the cursor is after something that looks like a shell's prompt.
func (p *Pane) showsPrompt(view *foreground.View) (shows bool) {
	p.With(func(*vt.Terminal) { _, shows = shell.PromptBefore(p.cursorLine(view), "") })
	return shows || p.hasErased()
}

// showsLogin reports whether the cursor follows a prompt with user@host. A program that is not a shell only relays such a prompt.
func (p *Pane) showsLogin(view *foreground.View) (shows bool) {
	p.With(func(*vt.Terminal) {
		prompt, ok := shell.PromptBefore(p.cursorLine(view), "")
		shows = ok && shell.IdentityIn(prompt).Account != "" && !strings.HasSuffix(strings.TrimSpace(prompt), ">")
	})
	return shows
}

func (p *Pane) hasErased() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.shell.erased != nil
}

// waitsForLine reports whether the foreground process is a shell that would take the next line as a command. prompt is
// what it shows.
func waitsForLine(front foreground.Info, prompt string) bool {
	if front.Shell == "" || shell.AsksForMore(prompt) {
		return false
	}
	if front.Process == nil || !front.Process.Modes.Known {
		return true
	}
	// A shell with a line editor reads whole lines only in `read`; one without turns the echo off only for a password.
	modes, editor := front.Process.Modes, slices.Contains([]string{"bash", "zsh", "fish"}, front.Shell)
	return !modes.ReadsLines || modes.Echoes && !editor
}

// mayReport reports whether a line can be typed into the front's shell without disturbing the user.
func (p *Pane) mayReport(front foreground.Info, view *foreground.View, own bool) (may bool) {
	p.With(func(*vt.Terminal) {
		s := &p.shell
		if own && s.hooked && !s.unbound || s.dialect != "" {
			return // this shell reports by itself when it is idle, so it is busy
		}
		if view != nil && (view.TakesKeys || view.SharesKeys) {
			return
		}
		if s.erased != nil {
			may = waitsForLine(front, s.erased.prompt)
			return
		}
		line := p.cursorLine(view)
		_, looksEmpty := shell.PromptBefore(line, "")
		may = waitsForLine(front, line) && (s.unsent.Empty() || s.recent.Empty() && (looksEmpty || strings.HasSuffix(line, "> ")))
	})
	return may
}

// askInnerShell makes a shell without our integration report its folder, its variables and its last command.
//
// It types a short line that reads a script from a private folder, which the walk has just made. So an answer also
// proves that the shell is where the walk's commands run. The answer comes through a pipe, and touches no disk. unasked
// says that no run needs the answer, and the shell is only to load the integration.
func (w *walk) askInnerShell(ctx context.Context, place Place, unasked bool) (Place, error) {
	p, view := w.pane, w.view
	var shown, screen string
	var column, width int
	interrupted := false
	p.With(func(term *vt.Terminal) {
		prompt := p.cursorLine(view)
		if erased := p.shell.erased; erased != nil {
			prompt, shown = erased.prompt, erased.text
		}
		p.shell.erased, interrupted = nil, p.shell.interrupted
		width, _ = term.Size()
		if !term.OnAlternateScreen() {
			screen = term.RecentText(reportRows) + "\n"
		} else {
			screen = term.TextAboveCursor() + "\n"
		}
		if view != nil && view.Text != "" {
			width, screen = view.Width, view.Text
		}
		column = displaywidth.String(prompt) % max(width, 1)
	})

	exchange := shell.NewExchange(w.front.Shell, func(line string) {
		p.With(func(term *vt.Terminal) {
			// Ctrl+U, in case the line holds what we did not see typed.
			p.input.send(slices.Concat(term.EncodeKey(ctrl('u')), term.EncodePaste(line), []byte{'\r'}))
		})
	})
	inner := &innerShell{channel: shell.NewChannel(), place: place}
	if p.scriptDir != "" && view == nil && !place.Own { // a multiplexer would swallow the marks and messages
		exchange.Integrate(inner.channel, p.agent)
		p.With(func(*vt.Terminal) { p.addInnerShell(inner) })
	}
	if unasked {
		exchange.WipePrompt()
	}
	command := exchange.Command(shown, column, width)
	command.Limit = reportLimit
	_, err := w.runner.Run(ctx, command, exchange)
	answer, ok := exchange.Answer()
	if !answer.Integrated {
		p.With(func(*vt.Terminal) { p.dropInnerShell(inner) })
	}
	switch {
	case ctx.Err() != nil:
		return place, ctx.Err()
	case !ok:
		if errors.Is(err, runner.ErrTimeLimit) {
			err = nil
		}
		return place, cmp.Or(err, errors.New("the shell did not answer from the place where the agent would act"))
	}
	if interrupted {
		answer.Status = -1
	}
	place.Dir, place.Env, place.Last = answer.Dir, answer.Env, lastOnScreen(answer, screen, p.agent)
	p.With(func(*vt.Terminal) {
		inner.pid, inner.place.Env = answer.PID, place.Env
		if !unasked {
			inner.place.Last = place.Last
		}
	})
	return place, nil
}

// reportRows is how far back the last command is looked for.
const reportRows = 1000

// lastOnScreen finds the last command's output. A shell's history may lack a line, or hold another shell's, so the
// line counts only if the screen shows it. The screen's last line is the present prompt.
func lastOnScreen(answer shell.Answer, screen string, agent AgentCommand) *LastCommand {
	lines := strings.Split(screen, "\n")
	lines = lines[:len(lines)-1]
	for i, line := range slices.Backward(lines) {
		line = strings.TrimRight(line, " ")
		for _, command := range slices.Backward(answer.History) {
			if _, _, isAgent := agent.Goal(command); isAgent {
				continue
			}
			// A theme may draw something at the right of the line.
			before, after, found := strings.Cut(line, " "+command)
			if found && before != "" && (after == "" || strings.HasPrefix(after, "   ")) && shell.EndsLikePrompt(before) {
				return &LastCommand{Line: command, Status: answer.Status, Output: strings.TrimRight(strings.Join(lines[i+1:], "\n"), " \n")}
			}
		}
	}
	return &LastCommand{Status: answer.Status, Output: recentLines(screen)}
}

// recentLines returns the last lines of a text, without the cursor's, which is the very last.
func recentLines(text string) string {
	lines := strings.Split(text, "\n")
	return strings.Trim(strings.Join(lines[max(0, len(lines)-1-recentRows):len(lines)-1], "\n"), "\n")
}
