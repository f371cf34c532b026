package agent_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"hearth/agentcore/textfile"
	"hearth/internal/ask"
	"hearth/internal/testkit/sshd"
)

// agreeing confirms, and types the account's password.
type agreeing struct{}

func (agreeing) Notice(string) {}

func (agreeing) Ask(context.Context, ask.Question) (ask.Answer, error) {
	return ask.Answer{Text: right}, nil
}

func TestADocumentOfRootIsSavedOnlyWithConsent(t *testing.T) {
	t.Parallel()
	if !sshd.AsRoot(t) {
		return
	}
	tr := newTrial(t)
	name := filepath.Join(tr.onHost(sshd.SudoWithPassword).Home, "root.conf")
	tr.check(os.WriteFile(name, []byte("a\r\nb\n"), 0o640))
	willing := ask.With(t.Context(), agreeing{})
	d, err := textfile.Open(willing, tr.core.Machines, tr.Host, "", "root.conf")
	tr.check(err)
	if _, err := textfile.Save(ask.With(t.Context(), &typist{}), tr.core.Machines, d, "no"); !errors.Is(err, ask.ErrCancelled) {
		t.Errorf("declined: %v", err)
	}
	_, err = textfile.Save(willing, tr.core.Machines, d, d.Text+"c\n")
	tr.check(err)
	if _, err := textfile.Save(willing, tr.core.Machines, d, "stale"); !errors.Is(err, textfile.ErrChanged) {
		t.Errorf("a second save of one reading: %v", err)
	}
	data, _ := os.ReadFile(name)
	if info, _ := os.Stat(name); string(data) != "a\r\nb\nc\n" || info.Mode() != 0o640 || info.Sys().(*syscall.Stat_t).Uid != 0 {
		t.Errorf("%q, %v", data, info.Mode())
	}
}
