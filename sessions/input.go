package sessions

import (
	"io"
	"strings"
	"sync"

	"hearth/sessions/internal/typedline"
	"hearth/vt"
)

// Past these many unread bytes, replies to queries, and then any input, are dropped.
const (
	maxQueuedReplies = 1 << 20
	maxQueuedInput   = 4 * MaxPaste
)

// MaxPaste is the size of the largest paste, in bytes.
const MaxPaste = 32 << 20

// inputQueue holds input that the program has not read yet, so that neither
// the window nor the parser ever waits for it.
type inputQueue struct {
	mu     sync.Mutex
	queued []byte
	ready  chan struct{}
}

func (q *inputQueue) send(input []byte)  { q.add(input, maxQueuedInput) }
func (q *inputQueue) reply(input []byte) { q.add(input, maxQueuedReplies) }

func (q *inputQueue) add(input []byte, limit int) {
	if len(input) == 0 {
		return
	}
	q.mu.Lock()
	if len(q.queued) < limit {
		q.queued = append(q.queued, input...)
	}
	q.mu.Unlock()
	select {
	case q.ready <- struct{}{}:
	default:
	}
}

func (q *inputQueue) take() []byte {
	q.mu.Lock()
	defer q.mu.Unlock()
	input := q.queued
	q.queued = nil
	return input
}

func (q *inputQueue) copyTo(program io.Writer, done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		case <-q.ready:
		}
		if _, err := program.Write(q.take()); err != nil {
			return
		}
	}
}

// Report sends what encode makes of a mouse, focus or clipboard event, and
// reports whether that was anything.
func (p *Pane) Report(encode func(*vt.Terminal) []byte) (sent bool) {
	p.With(func(term *vt.Terminal) {
		report := encode(term)
		p.input.send(report)
		sent = len(report) > 0
	})
	return sent
}

// Press sends a key.
func (p *Pane) Press(k vt.Key) {
	p.typing(func(term *vt.Terminal) {
		if p.remote != nil && p.remote.takesKey(k, p.cancel) {
			return
		}
		input := term.EncodeKey(k)
		modifier := k.Code >= vt.KeyLeftShift && k.Code <= vt.KeyLeftSuper
		if len(input) > 0 && k.Action != vt.Release && !modifier {
			term.ScrollToBottom()
			term.ClearSelection()
			if k.Code == vt.KeyEnter || k.Code == vt.KeyPadEnter {
				input = p.submit(input)
			} else {
				p.typed().Press(k)
			}
		}
		p.input.send(input)
	})
}

// Paste sends pasted text.
func (p *Pane) Paste(text string) {
	p.typing(func(term *vt.Terminal) {
		if p.remote != nil && p.remote.dropsInput() {
			return
		}
		term.ScrollToBottom()
		term.ClearSelection()
		text := vt.CleanPaste(text)
		if first, rest, ok := strings.Cut(text, "\n"); ok && !term.BracketsPaste() {
			p.typed().Insert(first)
			p.input.send(p.submit(term.EncodePaste(first + "\n")))
			p.input.send(term.EncodePaste(rest))
			p.shell.line = typedline.Line{}
			p.typed().Insert(rest[strings.LastIndexByte(rest, '\n')+1:])
			return
		}
		p.typed().Insert(strings.ReplaceAll(text, "\n", " "))
		p.input.send(term.EncodePaste(text))
	})
}

// typing is With for input, which can complete an agent line.
func (p *Pane) typing(use func(*vt.Terminal)) {
	p.tell(func() {
		p.used = true
		use(p.term)
	})
}
