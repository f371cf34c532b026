package sessions

import (
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"hearth/vt"
)

// Limits on unread input, in bytes. Above the first, replies to queries are dropped; above the second, all input is.
const (
	maxQueuedReplies = 1 << 20
	maxQueuedInput   = 4 * MaxPaste
)

const inputPause = 100 * time.Millisecond

// MaxPaste is the size of the largest paste, in bytes.
const MaxPaste = 32 << 20

// inputQueue holds input that the program has not read yet, so that neither
// the window nor the parser ever waits for it.
type inputQueue struct {
	mu      sync.Mutex
	queued  []byte
	pauseAt int  // 1 + the offset in queued before which to pause
	writing bool // the program has not yet read all of the input taken from the queue
	ready   chan struct{}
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

// pause gives the program a moment to read what is queued, before the next input.
func (q *inputQueue) pause() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.pauseAt = 1 + len(q.queued)
}

// take empties the queue, and returns what comes before and after a pause.
func (q *inputQueue) take() (now, later []byte) {
	q.mu.Lock()
	defer q.mu.Unlock()
	now = q.queued
	if q.pauseAt > 0 {
		now, later = now[:q.pauseAt-1], now[q.pauseAt-1:]
	}
	q.queued = nil
	q.pauseAt = 0
	q.writing = true
	return now, later
}

func (q *inputQueue) copyTo(program io.Writer, done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		case <-q.ready:
		}
		now, later := q.take()
		_, err := program.Write(now)
		if len(later) > 0 && err == nil {
			time.Sleep(inputPause)
			_, err = program.Write(later)
		}
		q.mu.Lock()
		q.writing = false
		q.mu.Unlock()
		if err != nil {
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
		if sent && p.watch.where.Multiplexed { // a click may choose another of its panes
			p.watch.mayHaveMoved = true
		}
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
			p.lastKey = time.Now()
			p.noteMove(k)
			switch {
			case k.Code == vt.KeyEnter || k.Code == vt.KeyPadEnter:
				input = p.submit(input)
			case k.Code == vt.KeyTab && k.Mods == 0 && p.takesTab():
				return
			default:
				p.noteKey(k)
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
			p.noteText(first)
			p.input.send(term.EncodePaste(first))
			p.input.send(p.submit([]byte{'\r'}))
			sendRest := func(term *vt.Terminal) {
				p.input.send(term.EncodePaste(rest))
				p.noteText(rest[strings.LastIndexByte(rest, '\n')+1:])
			}
			if p.holds > 0 {
				p.held = slices.Insert(p.held, 0, sendRest)
			} else {
				sendRest(term)
			}
			return
		}
		p.shell.pastedLines = p.shell.pastedLines || strings.Contains(text, "\n")
		p.noteText(strings.ReplaceAll(text, "\n", " "))
		p.input.send(term.EncodePaste(text))
	})
}

// typing is With for input, which can complete an agent line.
func (p *Pane) typing(use func(*vt.Terminal)) {
	p.updateAndNotify(func() {
		p.used = true
		p.noteFirstPrompt()
		if p.recording != nil {
			p.recording.noteInput()
		}
		if p.holds > 0 {
			p.held = append(p.held, use)
		} else {
			use(p.term)
		}
	})
}
