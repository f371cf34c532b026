package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"

	"hearth/internal/ask"
)

// terminalAsker puts the core's questions on the controlling terminal, as ssh
// does, so that they work while standard input is a pipe.
type terminalAsker struct {
	notices io.Writer
	mu      sync.Mutex
}

func (t *terminalAsker) Notice(text string) { fmt.Fprintln(t.notices, text) }

func (t *terminalAsker) Ask(ctx context.Context, q ask.Question) (answer ask.Answer, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	tty, err := openTerminal()
	if err != nil {
		return answer, fmt.Errorf("%s: %w", strings.TrimSuffix(q.Title, "?"), ask.ErrNobody)
	}
	defer tty.close()
	for _, text := range []string{q.Problem, q.Text} {
		if text != "" {
			fmt.Fprintln(tty, text)
		}
	}
	agrees := func(question string) (bool, error) {
		fmt.Fprintf(tty, "%s [y/N] ", question)
		word, err := readAnswer(ctx, bufio.NewReader(tty))
		return strings.EqualFold(word, "y") || strings.EqualFold(word, "yes"), err
	}
	switch q.Kind {
	case ask.Confirm:
		var yes bool
		yes, err = agrees(q.Title)
		if err == nil && !yes {
			err = ask.ErrCancelled
		}
	case ask.Line:
		fmt.Fprintf(tty, "%s: ", q.Title)
		answer.Text, err = readAnswer(ctx, bufio.NewReader(tty))
	default:
		answer.Text, err = readSecret(ctx, tty, q)
	}
	if err == nil && q.CanRemember && answer.Text != "" {
		answer.Remember, err = agrees("Keep it in Hearth's vault?")
	}
	if errors.Is(err, io.EOF) {
		err = ask.ErrCancelled
	}
	return answer, err
}

func readSecret(ctx context.Context, tty terminal, q ask.Question) (string, error) {
	for {
		secret, err := readHidden(ctx, tty, q.Title)
		if err != nil || q.Kind != ask.NewSecret {
			return secret, err
		}
		if again, err := readHidden(ctx, tty, "Once more"); err != nil || again == secret {
			return secret, err
		}
		fmt.Fprintln(tty, "The two differ.")
	}
}

// readHidden puts the terminal back also when ctx ends in mid-line.
func readHidden(ctx context.Context, tty terminal, prompt string) (string, error) {
	state, err := term.MakeRaw(int(tty.in.Fd()))
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(int(tty.in.Fd()), state) }()
	type result struct {
		secret string
		err    error
	}
	read := make(chan result, 1)
	go func() {
		secret, err := term.NewTerminal(tty, "").ReadPassword(prompt + ": ")
		read <- result{secret, err}
	}()
	select {
	case r := <-read:
		if r.err != nil {
			fmt.Fprint(tty, "\r\n")
		}
		return r.secret, r.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// oneByOne leaves what follows a line to the next question.
type oneByOne struct{ *os.File }

func (o oneByOne) Read(b []byte) (int, error) { return o.File.Read(b[:min(1, len(b))]) }

// terminal is the controlling terminal. On Windows its two directions are two files.
type terminal struct{ in, out *os.File }

func (t terminal) Read(b []byte) (int, error)  { return oneByOne{t.in}.Read(b) }
func (t terminal) Write(b []byte) (int, error) { return t.out.Write(b) }

func (t terminal) close() {
	t.in.Close()
	t.out.Close()
}
