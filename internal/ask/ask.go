// Package ask lets the core put a question to whoever started the work. The
// window and the command line each put their Asker in the context.
package ask

import (
	"context"
	"errors"
	"fmt"
)

// Kind is the kind of answer that a question wants.
type Kind uint8

// The values of Kind.
const (
	Confirm   Kind = iota // agreeing gives an empty answer; it is never the default
	Line                  // text that may be shown
	Secret                // text that is hidden
	NewSecret             // a Secret that is typed twice
)

// Question holds only text that is safe to display.
type Question struct {
	Kind        Kind
	Title, Text string
	// Problem says why it is asked again.
	Problem string
	// Accept is the verb that answers it, such as "Connect".
	Accept string
	// CanRemember offers to keep the answer in the vault.
	CanRemember bool
}

// Answer is the user's reply to a Question.
type Answer struct {
	Text     string
	Remember bool
}

// Asker is safe for concurrent use.
type Asker interface {
	// Ask waits for the answer, and returns ErrCancelled if the user gives none.
	Ask(ctx context.Context, q Question) (Answer, error)
	// Notice shows something that needs no answer.
	Notice(text string)
}

// Errors of Ask.
var (
	ErrCancelled = errors.New("cancelled")
	ErrNobody    = errors.New("there is no terminal to ask on")
)

type key struct{}

// With returns a context whose questions go to asker.
func With(ctx context.Context, asker Asker) context.Context {
	return context.WithValue(ctx, key{}, asker)
}

// From returns the context's Asker; without one, every question fails.
func From(ctx context.Context) Asker {
	if asker, ok := ctx.Value(key{}).(Asker); ok {
		return asker
	}
	return nobody{}
}

type nobody struct{}

func (nobody) Notice(string) {}

func (nobody) Ask(_ context.Context, q Question) (Answer, error) {
	return Answer{}, fmt.Errorf("%s: %w", q.Title, ErrNobody)
}
