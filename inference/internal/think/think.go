// Package think separates reasoning from the answer where a server sends both
// as one text: `<think>reasoning</think>answer`, or `reasoning</think>answer`
// because the model's template had already opened the tag.
package think

import (
	"bytes"
	"strings"

	"hearth/inference"
)

const (
	openTag  = "<think>"
	closeTag = "</think>"
	space    = " \t\r\n"
)

type state int

const (
	starting  state = iota // nothing but space, or part of an opening tag
	thinking               // inside a block that the reply opened
	unsure                 // an answer, unless a closing tag follows
	answering              // tags are plain text from here on
)

// Splitter turns a provider's events into ones that keep reasoning apart. Text
// that could still turn out to be reasoning is held back until Release. It is
// not safe for concurrent use.
type Splitter struct {
	emit      func(inference.Event)
	state     state
	released  bool
	unopened  bool
	pending   []byte
	searched  int // how much of pending holds no tag
	text      strings.Builder
	reasoning strings.Builder
}

// New returns a Splitter that passes its events to emit.
func New(emit func(inference.Event)) *Splitter { return &Splitter{emit: emit} }

// Write takes the provider's next event.
func (s *Splitter) Write(e inference.Event) {
	switch e.Kind {
	case inference.EventText:
		s.pending = append(s.pending, e.Text...)
		s.advance()
	case inference.EventReasoning:
		s.reason(e.Text)
	case inference.EventRetract:
		s.text.Reset()
		s.take(len(s.pending))
		s.state = starting
		s.emit(e)
	default:
		s.emit(e)
	}
}

// Release stops holding text back. A closing tag after this causes a retraction.
func (s *Splitter) Release() {
	s.released = true
	s.advance()
}

// Close passes on what is left and returns the two parts of the reply.
func (s *Splitter) Close() (text, reasoning string) {
	if rest := s.take(len(s.pending)); s.state == thinking {
		s.reason(rest)
	} else {
		s.answer(rest)
	}
	return s.text.String(), strings.Trim(s.reasoning.String(), space)
}

// Unopened reports whether the reply closed a tag that it had not opened.
func (s *Splitter) Unopened() bool { return s.unopened }

func (s *Splitter) advance() {
	if s.state == starting {
		s.start()
	}
	if s.state == thinking {
		s.think()
	}
	if s.state == unsure {
		s.scanUnsure()
	}
	if s.state == answering {
		s.answer(s.take(len(s.pending)))
	}
}

func (s *Splitter) start() {
	s.pending = bytes.TrimLeft(s.pending, "\r\n")
	head := string(bytes.TrimLeft(s.pending, space))
	switch {
	case strings.HasPrefix(head, openTag):
		s.pending, s.state = []byte(head[len(openTag):]), thinking
	case strings.HasPrefix(openTag, head) && len(s.pending) < 64:
	case s.reasoning.Len() > 0, strings.HasPrefix(head, "{"), strings.HasPrefix(head, "`"):
		// Reasoning comes once, and does not start as JSON or code does.
		s.state = answering
	default:
		s.state = unsure
	}
}

func (s *Splitter) think() {
	end := bytes.Index(s.pending, []byte(closeTag))
	if end < 0 {
		s.reason(s.take(s.certain()))
		return
	}
	s.reason(s.take(end))
	s.take(len(closeTag))
	s.state = answering
}

func (s *Splitter) scanUnsure() {
	fresh := s.pending[s.searched:]
	end, open := bytes.Index(fresh, []byte(closeTag)), bytes.Index(fresh, []byte(openTag))
	if open >= 0 && (end < 0 || open < end) {
		s.state = answering // the answer talks about the tags
		return
	}
	if end < 0 {
		s.searched = s.certain()
		if s.released {
			s.answer(s.take(s.searched))
		}
		return
	}
	s.state = answering
	before := s.text.String() + string(s.pending[:s.searched+end])
	if strings.HasSuffix(before, "`") {
		return
	}
	if s.text.Len() > 0 {
		s.text.Reset()
		s.emit(inference.Event{Kind: inference.EventRetract})
	}
	s.take(s.searched + end + len(closeTag))
	s.reason(before)
	s.unopened = true
}

// certain returns how much of pending cannot be the start of a tag.
func (s *Splitter) certain() int {
	from := max(0, len(s.pending)-len(closeTag))
	if i := bytes.LastIndexByte(s.pending[from:], '<'); i >= 0 {
		if tail := string(s.pending[from+i:]); strings.HasPrefix(closeTag, tail) || strings.HasPrefix(openTag, tail) {
			return from + i
		}
	}
	return len(s.pending)
}

func (s *Splitter) take(n int) string {
	taken := string(s.pending[:n])
	s.pending, s.searched = s.pending[n:], 0
	return taken
}

func (s *Splitter) reason(text string) {
	if text != "" {
		s.reasoning.WriteString(text)
		s.emit(inference.Event{Kind: inference.EventReasoning, Text: text})
	}
}

func (s *Splitter) answer(text string) {
	if s.text.Len() == 0 {
		text = strings.TrimLeft(text, space)
	}
	if text != "" {
		s.text.WriteString(text)
		s.emit(inference.Event{Kind: inference.EventText, Text: text})
	}
}
