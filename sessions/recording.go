package sessions

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"

	"hearth/vt"
)

// Output is buffered in pieces. If more than maxPieces arrive between two calls of Take, only the first and the last
// maxPieces/2 are kept.
const (
	pieceSize = 64 << 10
	maxPieces = 16
	// maxPrompts bounds the password prompts that are remembered.
	maxPrompts = 64
)

// piece is output, and the state of the terminal that it was written to.
type piece struct {
	output     []byte
	cols, rows int
	alternate  bool
	lost       int // bytes before it
}

// Recording is a pane's output as lines of text. The pane only copies bytes
// for it; all the work is done by the one goroutine that calls Take.
type Recording struct {
	pane  *Pane
	ready chan struct{}

	// Under the pane's lock:
	pieces    []piece
	head      int // how many of the pieces a flood cannot push out
	alternate bool
	flooded   bool // pieces were lost since the last Take
	prompts   []string

	transcript *vt.Transcript
	torn       bool // output was lost, and no line has ended since
}

// Record starts a recording, in place of any other.
func (p *Pane) Record() *Recording {
	p.mu.Lock()
	defer p.mu.Unlock()
	r := &Recording{pane: p, ready: make(chan struct{}, 1), head: maxPieces / 2}
	start := p.term.BeforeCursor()
	if p.term.OnAlternateScreen() {
		start = "\x1b[?1049h"
	} else if p.shell.hooked && !p.shell.running {
		start = "\x1b]133;A\a" + start
	}
	p.recording = r
	r.add([]byte(start))
	return r
}

// Ready gets a value when Take may have something.
func (r *Recording) Ready() <-chan struct{} { return r.ready }

func (r *Recording) wake() {
	select {
	case r.ready <- struct{}{}:
	default:
	}
}

// add is called after the terminal has taken output.
func (r *Recording) add(output []byte) {
	cols, rows := r.pane.term.Size()
	last := len(r.pieces) - 1
	if last < 0 || len(r.pieces[last].output) >= pieceSize || r.pieces[last].cols != cols || r.pieces[last].rows != rows {
		next := piece{cols: cols, rows: rows, alternate: r.alternate}
		if len(r.pieces) >= r.head+maxPieces/2 {
			gone := r.pieces[r.head]
			r.pieces = slices.Delete(r.pieces, r.head, r.head+1)
			r.pieces[r.head].lost += gone.lost + len(gone.output)
			next.output, r.flooded = gone.output[:0], true
		}
		r.pieces = append(r.pieces, next)
		last = len(r.pieces) - 1
	}
	r.pieces[last].output, r.alternate = append(r.pieces[last].output, output...), r.pane.term.OnAlternateScreen()
	r.wake()
}

var asksSecret = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(pass(word|wort|phrase|code)|kennwort|mot de passe|contraseña|senha|пароль|密码|パスワード|` +
		`\b(pin|otp|token|secret|key)\b|(verification|one-time|2fa|mfa) code).{0,200}[:：?>]\s*$`)
})

// noteInput is called before the user's input goes to the program. Input itself
// is never recorded, but a program may echo it.
func (r *Recording) noteInput() {
	p := r.pane
	prompt, typed := strings.TrimRight(p.term.BeforeCursor(), " "), strings.TrimSpace(p.shell.line.Text())
	atShell, own := p.shell.hooked && !p.shell.running && !p.shell.entered, typed != "" && strings.HasSuffix(prompt, typed)
	if !atShell && !own && !slices.Contains(r.prompts, prompt) && asksSecret().MatchString(prompt) {
		r.prompts = append(r.prompts[max(0, len(r.prompts)-maxPrompts+1):], prompt)
	}
}

// Take returns the lines since the last call. With end, it stops the recording.
// While a flood goes on, only its start is given.
func (r *Recording) Take(end bool) (lines []vt.TranscriptLine) {
	pieces, prompts := r.collect(end)
	for _, p := range pieces {
		if r.transcript == nil {
			r.transcript = vt.NewTranscript(p.cols, p.rows)
		}
		if p.lost > 0 {
			r.transcript.Skip(p.alternate)
			lines, r.torn = append(lines, r.transcript.Take()...), !p.alternate
			if r.torn {
				note := fmt.Sprintf("[%s of output came too fast, and is left out]", humanize.Bytes(uint64(p.lost)))
				lines = append(lines, vt.TranscriptLine{Text: note})
			}
		}
		if r.torn {
			var ended bool
			_, p.output, ended = bytes.Cut(p.output, []byte{'\n'})
			r.torn = !ended
		}
		r.transcript.Feed(p.output, p.cols, p.rows)
	}
	if r.transcript == nil {
		return nil
	}
	if end {
		r.transcript.End()
	}
	lines = append(lines, r.transcript.Take()...)
	for i, line := range lines {
		for _, prompt := range prompts {
			if len(line.Text) > len(prompt) && strings.HasPrefix(line.Text, prompt) {
				lines[i].Text = prompt + " [input left out]"
			}
		}
	}
	return lines
}

func (r *Recording) collect(end bool) (pieces []piece, prompts []string) {
	p := r.pane
	p.mu.Lock()
	defer p.mu.Unlock()
	if end && p.recording == r {
		p.recording = nil
	}
	if r.flooded && !end {
		pieces, r.pieces, r.head = r.pieces[:r.head], slices.Clone(r.pieces[r.head:]), 0
		r.wake()
	} else {
		pieces = r.pieces
		r.pieces = nil
		r.head = maxPieces / 2
	}
	r.flooded = false
	return pieces, slices.Clone(r.prompts)
}
