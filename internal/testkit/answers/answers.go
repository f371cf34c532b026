// Package answers provides an ask.Asker with scripted answers, for tests.
package answers

import (
	"context"
	"sync"

	"hearth/internal/ask"
)

// Script answers questions in order, and cancels once it has run out.
// It is safe for concurrent use.
type Script struct {
	mu      sync.Mutex
	left    []ask.Answer
	asked   []ask.Question
	notices []string
}

// With returns a context whose questions get the given answers.
func With(ctx context.Context, answers ...ask.Answer) (context.Context, *Script) {
	s := &Script{left: answers}
	return ask.With(ctx, s), s
}

// Typed is With for plain texts.
func Typed(ctx context.Context, texts ...string) context.Context {
	answers := make([]ask.Answer, len(texts))
	for i, text := range texts {
		answers[i].Text = text
	}
	ctx, _ = With(ctx, answers...)
	return ctx
}

// Ask implements ask.Asker.
func (s *Script) Ask(_ context.Context, q ask.Question) (ask.Answer, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = append(s.asked, q)
	if len(s.left) == 0 {
		return ask.Answer{}, ask.ErrCancelled
	}
	answer := s.left[0]
	s.left = s.left[1:]
	return answer, nil
}

// Notice implements ask.Asker.
func (s *Script) Notice(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notices = append(s.notices, text)
}

// Seen returns the questions and notices so far.
func (s *Script) Seen() ([]ask.Question, []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.asked, s.notices
}
