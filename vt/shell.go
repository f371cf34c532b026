package vt

import (
	"strconv"
	"strings"
)

// shellState is what OSC 133 has reported about prompts and commands.
type shellState struct {
	atPrompt, running bool
	prompt            Point // where the latest prompt starts
	promptAbove       int   // its rows above the one where typing starts
	redrawsLast       bool  // after a resize the shell draws only its last line again
	// outputStart is that of the running command; lastOutput is a finished one's.
	outputStart Point
	lastOutput  Range
}

// shellMark is OSC 133. Shells repeat A whenever they redraw a prompt.
func (t *Terminal) shellMark(text string) {
	if t.OnAlternateScreen() {
		return
	}
	s := &t.shell
	switch kind, rest, _ := strings.Cut(text, ";"); kind {
	case "A":
		if strings.Contains(rest, "k=s") { // a continuation line
			return
		}
		t.leavePicture()
		t.endCommand(-1)
		t.commands.cutAt(t.here())
		s.atPrompt, s.running, s.prompt = true, false, t.here()
		s.promptAbove, s.redrawsLast = 0, strings.Contains(rest, "redraw=last")
		t.row().mark = Prompt
		// zsh and fish get to a new row by wrapping; a reflow must not undo that.
		if above := t.line(s.prompt.Line - 1); above != nil && s.prompt.Col == 0 {
			above.wrapped = false
		}
		t.emit(Event{Kind: PromptShown})
	case "B":
		s.promptAbove = t.here().Line - s.prompt.Line
	case "C":
		if !s.running {
			t.emit(Event{Kind: CommandStarted, Number: t.startCommand()})
			s.atPrompt, s.running, s.outputStart = false, true, t.here()
		}
	case "D":
		if !s.running {
			return
		}
		code, _, _ := strings.Cut(rest, ";")
		status, _ := strconv.Atoi(code)
		s.running, s.lastOutput = false, Range{s.outputStart, t.afterText()}
		t.endCommand(status)
		r := t.line(s.prompt.Line)
		if r != nil && r.mark == NoMark { // a reflow moves a mark to its line's first row
			r = t.line(t.lineStart(s.prompt.Line))
			t.spend(t.history.count)
		}
		if r != nil && r.mark == Prompt {
			r.mark = Succeeded
			if status != 0 {
				r.mark = Failed
			}
		}
		t.emit(Event{Kind: CommandEnded, Number: status})
	}
}

// erasedFrom makes text that is written from p on count as output of the running command, and not of the last one.
func (s *shellState) erasedFrom(p Point) {
	for _, held := range [...]*Point{&s.outputStart, &s.lastOutput.Start, &s.lastOutput.End} {
		if p.Before(*held) {
			*held = p
		}
	}
}

// afterText is the point after the last character printed.
func (t *Terminal) afterText() Point {
	p := t.here()
	if t.cursor.pending {
		p.Col++
	}
	return p
}

// LastOutput returns the output of the latest finished command, as far as the
// scrollback still holds it.
func (t *Terminal) LastOutput() string {
	if t.OnAlternateScreen() {
		return ""
	}
	return t.printedText(t.shell.lastOutput)
}

// printedText is the text of an output, without the inverse % or # with which zsh marks a missing line break.
func (t *Terminal) printedText(output Range) string {
	last := output.End.Line - 1
	if r := t.line(last); r != nil && output.End.Col == 0 && last >= output.Start.Line {
		x := len(r.cells) - 1
		for x > 0 && r.cells[x].isBlank() {
			x--
		}
		c := r.at(max(x, 0))
		if x > 0 && c&cellCluster == 0 && (c.code() == '%' || c.code() == '#') && t.tables.style(c.style()).attr&inverse != 0 {
			output.End = Point{last, x}
		}
	}
	return strings.TrimRight(t.text(output), "\n")
}

// ScrollToPrompt puts the next prompt above (step -1) or below (step 1) the
// view's top row there, and reports whether there was one.
func (t *Terminal) ScrollToPrompt(step int) bool {
	for n := t.ViewTop() + step; t.line(n) != nil; n += step {
		if t.line(n).mark != NoMark {
			t.ScrollTo(n)
			return true
		}
	}
	return false
}
