package console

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

// Asker puts the core's questions on the controlling terminal, as ssh
// does, so that they work while standard input is a pipe.
type Asker struct {
	Notices io.Writer
	mu      sync.Mutex
}

// Notice implements ask.Asker.
func (t *Asker) Notice(text string) { fmt.Fprintln(t.Notices, text) }

// Ask implements ask.Asker.
func (t *Asker) Ask(ctx context.Context, q ask.Question) (answer ask.Answer, err error) {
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
	confirm := func(question string) (bool, error) {
		fmt.Fprintf(tty, "%s [y/N] ", question)
		word, err := ReadLine(ctx, bufio.NewReader(tty))
		return IsYes(word), err
	}
	switch q.Kind {
	case ask.Confirm:
		var yes bool
		yes, err = confirm(q.Title)
		if err == nil && !yes {
			err = ask.ErrCancelled
		}
	case ask.Line:
		fmt.Fprintf(tty, "%s: ", q.Title)
		answer.Text, err = ReadLine(ctx, bufio.NewReader(tty))
	default:
		answer.Text, err = readSecret(ctx, tty, q)
	}
	if err == nil && q.CanRemember && answer.Text != "" {
		answer.Remember, err = confirm("Keep it in Hearth's vault?")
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

// readHidden reads a line without echo. It restores the terminal even if ctx ends in the middle of the line.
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

// ByteReader reads one byte at a time, so that a buffered reader leaves the next line for the next question.
type ByteReader struct{ *os.File }

func (o ByteReader) Read(b []byte) (int, error) { return o.File.Read(b[:min(1, len(b))]) }

// terminal is the controlling terminal. On Windows its two directions are two files.
type terminal struct{ in, out *os.File }

func (t terminal) Read(b []byte) (int, error)  { return ByteReader{t.in}.Read(b) }
func (t terminal) Write(b []byte) (int, error) { return t.out.Write(b) }

func (t terminal) close() {
	t.in.Close()
	t.out.Close()
}

// ReadLine reads one line and trims it. It returns when ctx ends, though the read itself cannot be cancelled.
func ReadLine(ctx context.Context, in *bufio.Reader) (string, error) {
	type result struct {
		line string
		err  error
	}
	read := make(chan result, 1)
	go func() {
		// An answer that overfills the reader's buffer is an error, so an endless line takes no memory.
		line, err := in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			err = errors.New("the answer is too long; give one short line")
		}
		read <- result{string(line), err}
	}()
	select {
	case r := <-read:
		return strings.TrimSpace(r.line), r.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// IsYes reports whether an answer is y or yes, in any case.
func IsYes(answer string) bool {
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}
