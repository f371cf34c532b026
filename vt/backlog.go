package vt

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Backlog returns the last lines of the scrollback and the primary screen, to be shown again
// by [BacklogOutput]. It stops going back once it has maxLines lines or maxBytes bytes.
//
// Wrapped rows are joined, and each line ends with a line feed. Colours and attributes
// are SGR sequences, and hold only for their own line. The prompt that waits, hidden
// text, links and pictures are left out.
func (t *Terminal) Backlog(maxLines, maxBytes int) string {
	var lines [][]byte
	size := 0
	for end := t.backlogEnd(); end > t.history.first && len(lines) < maxLines && size < maxBytes; {
		start := t.primaryLineStart(end - 1)
		if start == t.history.first && start > 0 {
			break // its beginning may have scrolled away, and half a secret is not recognised
		}
		line, whole := t.styledLine(start, end, maxBytes)
		if !whole {
			break
		}
		lines = append(lines, line)
		size += len(line)
		end = start
	}
	slices.Reverse(lines)
	return string(bytes.Join(lines, nil))
}

// primaryRow is the row with a line number, also while a program has the alternate screen.
func (t *Terminal) primaryRow(n int) *row {
	if y := n - t.history.end(); y >= 0 {
		return t.primary.rows[y]
	}
	return t.history.at(n - t.history.first)
}

func (t *Terminal) primaryLineStart(n int) int {
	for n > t.history.first && t.primaryRow(n-1).wrapped {
		n--
	}
	return n
}

// backlogEnd is the row after the last that is worth keeping.
func (t *Terminal) backlogEnd() int {
	end := t.history.end() + t.rows
	skipBlank := func() {
		for end > t.history.first && len(t.primaryRow(end-1).cells) == 0 {
			end--
		}
	}
	skipBlank()
	if t.OnAlternateScreen() {
		return end
	}
	if t.shell.atPrompt {
		end = max(t.history.first, min(end, t.shell.prompt.Line))
	} else if end-1 == t.here().Line { // an unfinished line, such as the prompt of a shell without integration
		end = t.primaryLineStart(end - 1)
	}
	skipBlank()
	return end
}

// styledLine joins the rows from start to end-1. It gives up on a line of more than limit bytes.
func (t *Terminal) styledLine(start, end, limit int) (line []byte, whole bool) {
	var current styleID
	concealed := false
	for n := start; n < end; n++ {
		cells := t.primaryRow(n).cells
		for n == end-1 && len(cells) > 0 && isPadding(cells[len(cells)-1]) {
			cells = cells[:len(cells)-1]
		}
		for _, c := range cells {
			if c.style() != current {
				current = c.style()
				style := t.tables.style(current)
				concealed = style.attr&hidden != 0
				line = append(line, "\x1b["+style.sgr()+"m"...)
			}
			if concealed {
				c = 0
			}
			line = t.appendText(line, c)
		}
		if len(line) > limit {
			return nil, false
		}
	}
	if current != 0 {
		line = append(line, "\x1b[m"...)
	}
	return append(line, '\n'), true
}

// isPadding reports whether a cell was erased, or is a plain space. A coloured space may be part of a bar or a swatch.
func isPadding(c cell) bool { return c&^cellStyle == 0 || c == ' ' }

// BacklogOutput turns what [Terminal.Backlog] returned into output that shows it again.
// Only text, line breaks and SGR pass, so a damaged or changed file cannot make a terminal do or answer anything.
func BacklogOutput(backlog string) []byte {
	output := make([]byte, 0, len(backlog)+len(backlog)/16)
	for backlog != "" {
		r, size := utf8.DecodeRuneInString(backlog)
		switch {
		case r == '\n':
			output = append(output, "\x1b[m\r\n"...)
		case r == '\x1b' && sgrLength(backlog) > 0:
			size = sgrLength(backlog)
			output = append(output, backlog[:size]...)
		case !unicode.IsControl(r):
			output = utf8.AppendRune(output, r)
		}
		backlog = backlog[size:]
	}
	return output
}

// sgrLength measures the SGR sequence that text starts with, or is 0.
func sgrLength(text string) int {
	parameters, isCSI := strings.CutPrefix(text, "\x1b[")
	rest := strings.TrimLeft(parameters, "0123456789;:")
	if !isCSI || !strings.HasPrefix(rest, "m") {
		return 0
	}
	return len(text) - len(rest) + 1
}
