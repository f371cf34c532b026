package ssh

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"hearth/internal/testkit/sshd"
	"hearth/sessions/sshconfig"
)

// person answers from a list, and cancels when it runs out.
type person struct {
	mu       sync.Mutex
	answers  []string
	asked    []Prompt
	accepted []string
	notices  string
}

func says(answers ...string) *person { return &person{answers: answers} }

func (p *person) Ask(_ context.Context, q Prompt) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.asked = append(p.asked, q)
	if len(p.asked) > len(p.answers) {
		return "", ErrCancelled
	}
	return p.answers[len(p.asked)-1], nil
}

func (p *person) Accepted(q Prompt, answer string) {
	p.accepted = append(p.accepted, q.SecretName+"="+answer)
}

func (p *person) Notice(text string) { p.notices += text + "\n" }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, text string) {
	t.Helper()
	check(t, os.WriteFile(path, []byte(text), 0o600))
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func settings(t testing.TB, s *sshd.Server, options ...string) sshconfig.Settings {
	t.Helper()
	resolved, err := must(sshconfig.Load(s.ConfigFile)).Resolve(t.Context(), s.Alias, sshconfig.Overrides{Options: options})
	check(t, err)
	return resolved
}

func try(t testing.TB, s sshconfig.Settings, p Prompter) (*Conn, error) {
	conn, err := new(Pool).Connect(t.Context(), s, p)
	if err == nil {
		t.Cleanup(conn.Release)
	}
	return conn, err
}

func open(t testing.TB, s sshconfig.Settings, p Prompter) *Conn {
	t.Helper()
	conn, err := try(t, s, p)
	check(t, err)
	return conn
}

func output(t testing.TB, conn *Conn, command string) string {
	t.Helper()
	s, err := conn.Exec(t.Context(), command)
	check(t, err)
	defer s.Close()
	return string(must(io.ReadAll(s)))
}

func wantError(t testing.TB, err, kind error, parts ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) {
		t.Fatalf("got %v, want %v", err, kind)
	}
	if Retryable(err) != Retryable(kind) {
		t.Errorf("Retryable(%v) is %v", err, Retryable(err))
	}
	wantText(t, err.Error(), parts...)
}

func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(15 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting until %s", what)
		}
	}
}
