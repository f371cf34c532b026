package vt

import (
	"bytes"

	"hearth/vt/internal/parser"
)

// maxTranscribed bounds one line of a Transcript, in bytes.
const maxTranscribed = 64 << 10

// LineKind says what a line of a Transcript is.
type LineKind uint8

// The kinds. Without shell integration, all lines are OutputLine.
const (
	OutputLine  LineKind = iota
	CommandLine          // a prompt, and what was entered at it
	ExitLine             // has no text, but the Status of the command before it
)

// TranscriptLine is a line as the user saw it, however many rows it took.
type TranscriptLine struct {
	Kind   LineKind
	Text   string
	Status int
}

// Transcript turns a program's output into the lines that it leaves on the
// primary screen. It runs a terminal of its own, so that edits and redraws come
// out as their result. It is not safe for concurrent use.
//
// A line is final once it has scrolled off, is cleared away, or its command has
// ended. Take also gives a line that is not final yet, but only once; it is
// given again if it ends up different.
type Transcript struct {
	*performer
	term *Terminal
	// next is the first row that is not final, and head the start of its line.
	next  int
	head  []byte
	early map[int]string // by the line's last row
	lines []TranscriptLine
}

// NewTranscript starts with a blank screen.
func NewTranscript(cols, rows int) *Transcript {
	t := New(cols, rows, Options{Scrollback: 2 * step}) // more than one step of text can scroll
	return &Transcript{performer: (*performer)(t), term: t, early: map[int]string{}}
}

// Feed takes output that was written for a grid of this size.
func (s *Transcript) Feed(output []byte, cols, rows int) {
	t := s.term
	cols, rows = clampSize(cols, rows)
	if (cols != t.cols || rows != t.rows) && !t.OnAlternateScreen() {
		s.settle(s.resting(), OutputLine)
		t.Resize(cols, rows)
		s.next = s.resting()
	}
	for len(output) > 0 {
		t.work = 0
		output = output[t.parser.Parse(output[:min(step, len(output))], s):]
		s.settle(t.history.end(), OutputLine)
		t.replies, t.events = t.replies[:0], nil
		t.collectIfDue()
	}
}

// Skip says that output was lost, after which the alternate screen is on or off.
// The line that it cut is dropped, since half a secret is not recognised.
func (s *Transcript) Skip(alternate bool) {
	t := s.term
	t.screen, t.parser = &t.primary, parser.Parser{}
	s.settle(t.lineStart(t.here().Line), OutputLine)
	t.Reset()
	s.restart(t.history.end())
	if alternate {
		s.Feed([]byte("\x1b[?1049h"), t.cols, t.rows)
	}
}

// Take returns the lines since the last call, down to the cursor's or the prompt.
func (s *Transcript) Take() []TranscriptLine {
	t := s.term
	// Programs such as top, which do not use the alternate screen, set these modes while they draw.
	if drawing := t.modes&(modeCursorKeys|modeShowCursor) == modeCursorKeys; !drawing && !t.OnAlternateScreen() {
		s.read(s.resting(), func(row int, text string) {
			if _, given := s.early[row]; !given {
				s.early[row], s.lines = text, append(s.lines, TranscriptLine{Text: text})
			}
		})
	}
	lines := s.lines
	s.lines = nil
	return lines
}

// End makes all of the screen final, for a last Take.
func (s *Transcript) End() {
	s.term.screen = &s.term.primary
	s.settle(s.used(), OutputLine)
}

// resting is the first row that the user may still be typing in.
func (s *Transcript) resting() int {
	t := s.term
	row := t.lineStart(t.here().Line)
	if t.shell.atPrompt {
		return min(row, t.shell.prompt.Line)
	}
	return row
}

// used is the row after the last with text, without a prompt's line.
func (s *Transcript) used() int {
	t := s.term
	top := t.history.end()
	end := top + t.rows
	for end > top && len(t.line(end-1).cells) == 0 {
		end--
	}
	if t.shell.atPrompt && end > top {
		return t.lineStart(end - 1)
	}
	return end
}

// read passes on each line that ends before the row end, and returns the start of the one after.
func (s *Transcript) read(end int, line func(lastRow int, text string)) (rest []byte) {
	t := s.term
	rest = s.head
	for n := max(s.next, t.history.first); n < end; n++ {
		r := t.line(n)
		if len(rest) <= maxTranscribed {
			rest = t.appendColumns(rest, r, 0, t.cols)
		}
		if !r.wrapped {
			line(n, bounded(rest))
			rest = nil
		}
	}
	return rest
}

// bounded cuts between words, so that it leaves no half of a secret.
func bounded(text []byte) string {
	if len(text) > maxTranscribed {
		return string(text[:bytes.LastIndexAny(text[:maxTranscribed], " ,")+1]) + "[the rest of this long line is left out]"
	}
	return string(bytes.TrimRight(text, " "))
}

// settle makes the rows before end final.
func (s *Transcript) settle(end int, kind LineKind) {
	if end <= s.next || s.term.OnAlternateScreen() {
		return
	}
	s.head = s.read(end, func(row int, text string) {
		if before, given := s.early[row]; !given || before != text {
			s.lines = append(s.lines, TranscriptLine{Kind: kind, Text: text})
		}
		delete(s.early, row)
	})
	s.next = end
}

// restart makes the rows from row on count as new.
func (s *Transcript) restart(row int) {
	s.next, s.head = row, nil
	clear(s.early)
}

// CSI records the screen's lines before they are cleared.
func (s *Transcript) CSI(seq *parser.Sequence) {
	if t := s.term; seq.Final == 'J' && !t.OnAlternateScreen() {
		s.settle(t.history.end(), OutputLine)
		if which := seq.At(0); which == 2 || which == 0 && t.cursor.x == 0 && t.cursor.y == 0 {
			s.settle(s.used(), OutputLine)
			s.restart(t.history.end())
		} else if row := t.here().Line; which == 0 && row < s.next {
			s.restart(row)
		}
	}
	s.performer.CSI(seq)
}

// ESC records the screen's lines before a reset.
func (s *Transcript) ESC(seq *parser.Sequence) {
	if seq.Final == 'c' && seq.Inter == 0 {
		s.End()
		s.restart(s.term.history.end())
		s.term.shell.atPrompt = false
	}
	s.performer.ESC(seq)
}

// OSC follows the shell's marks.
func (s *Transcript) OSC(data []byte, bell bool) {
	t := s.term
	t.events = nil
	s.performer.OSC(data, bell)
	for _, e := range t.events {
		switch row := t.here().Line; e.Kind {
		case PromptShown:
			s.settle(row, OutputLine)
			s.restart(row)
		case CommandStarted:
			s.settle(row, CommandLine)
		case CommandEnded:
			if t.cursor.x > 0 {
				row++
			}
			s.settle(row, OutputLine)
			s.lines = append(s.lines, TranscriptLine{Kind: ExitLine, Status: e.Number})
		default:
		}
	}
}
