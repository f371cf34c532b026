//go:build unix

package ssh

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"hearth/sessions/sshconfig"
)

// askpassScript passes a question of ssh's to Hearth, and prints the answer. Both go through pipes beside it.
const askpassScript = `#!/bin/sh
printf '%s\000%s\000' "${SSH_ASKPASS_PROMPT-}" "$1" >"${0%/*}/questions"
[ "${SSH_ASKPASS_PROMPT-}" != none ] || exit 0
IFS= read -r answer <"${0%/*}/answers" && printf '%s\n' "$answer"
`

// dialSystem has OpenSSH log in and stay as a control master, and joins that. The master ends soon after the link.
func dialSystem(parent context.Context, s sshconfig.Settings, u *user) (*link, error) {
	ctx, abort := context.WithCancelCause(parent)
	defer abort(nil)
	dir, err := os.MkdirTemp(os.Getenv("XDG_RUNTIME_DIR"), "hearth-ssh")
	if err != nil {
		return nil, err
	}
	s.ControlSocket, s.ControlOnly = filepath.Join(dir, "s"), true
	stopAsking, err := serveAskpass(ctx, abort, dir, s, u)
	if err == nil {
		err = startMaster(ctx, s, u, dir)
		abort(nil)
		stopAsking()
	}
	var l *link
	if err == nil {
		l, err = joinMaster(parent, s)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	l.own(tempDir(dir))
	return l, nil
}

// tempDir deletes a folder when it is closed.
type tempDir string

func (r tempDir) Close() error { return os.RemoveAll(string(r)) }

func startMaster(ctx context.Context, s sshconfig.Settings, u *user, dir string) error {
	args := []string{"-f", "-N", "-S", strings.ReplaceAll(s.ControlSocket, "%", "%%")}
	for _, option := range []string{
		"ControlMaster=yes", "ControlPersist=3", "ClearAllForwardings=yes", "RemoteCommand=none", "PermitLocalCommand=no",
		fmt.Sprint("ConnectTimeout=", int(s.ConnectTimeout.Seconds())),
		fmt.Sprint("ServerAliveInterval=", int(s.ServerAliveInterval.Seconds())),
	} {
		args = append(args, "-o", option)
	}
	if u.batch {
		args = append(args, "-o", "BatchMode=yes")
	}
	cmd := exec.CommandContext(ctx, "ssh", slices.Concat(args, s.Arguments)...)
	// Before 8.4, ssh uses the program only with a display and without a terminal.
	cmd.Env = append(os.Environ(), "SSH_ASKPASS="+filepath.Join(dir, "askpass"),
		"SSH_ASKPASS_REQUIRE=force", "DISPLAY="+cmp.Or(os.Getenv("DISPLAY"), "none"))
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	var errorOutput bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &errorOutput, 100*time.Millisecond // the ssh to a jump host keeps the pipe open
	_ = cmd.Run()                                                  // the exit status is checked instead
	said := strings.TrimSpace(strings.ReplaceAll(errorOutput.String(), "\r", ""))
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case cmd.ProcessState != nil && cmd.ProcessState.Success():
		u.notice(said)
		return nil
	}
	kind := ErrAuth
	if strings.Contains(said, "ssh: connect to host") || strings.Contains(said, "Could not resolve") {
		kind = ErrUnreachable
	}
	return fail(kind, "%s needs the system's ssh, which did not log in: %s", s.Alias, cmp.Or(said, "it gave no reason"))
}

// serveAskpass puts the script and its pipes in dir, and answers questions until stop is called.
func serveAskpass(ctx context.Context, abort context.CancelCauseFunc, dir string, s sshconfig.Settings, u *user) (stop func(), _ error) {
	questions, questionsErr := openPipe(filepath.Join(dir, "questions"))
	answers, answersErr := openPipe(filepath.Join(dir, "answers"))
	var serving sync.WaitGroup
	stop = func() {
		_, _ = questions.WriteString("end\x00\x00") // not every system interrupts the read of a named pipe
		serving.Wait()
		questions.Close()
		answers.Close()
	}
	if err := cmp.Or(questionsErr, answersErr, os.WriteFile(filepath.Join(dir, "askpass"), []byte(askpassScript), 0o700)); err != nil {
		stop()
		return nil, err
	}
	serving.Go(func() {
		asked := bufio.NewReader(questions)
		for {
			kind, _ := asked.ReadString(0)
			text, err := asked.ReadString(0)
			text = strings.TrimSpace(strings.TrimSuffix(text, "\x00"))
			switch {
			case err != nil, kind == "end\x00":
				return
			case kind == "none\x00":
				u.notice(text)
			case u.batch:
				abort(fail(ErrAuth, "%s has a question, and nothing can be asked here: %s", s.Alias, text))
			default:
				answer, err := u.prompter.Ask(ctx, systemPrompt(s, text))
				if err != nil {
					abort(err)
					return
				}
				line, _, _ := strings.Cut(answer, "\n")
				_, _ = io.WriteString(answers, line+"\n") // else the login times out
			}
		}
	})
	return stop, nil
}

func systemPrompt(s sshconfig.Settings, text string) Prompt {
	p := Prompt{
		Kind:   Challenge,
		Host:   sanitized(s.Target()),
		Title:  "ssh asks, for " + sanitized(s.Target()),
		Text:   sanitized(text),
		Secret: true,
	}
	if strings.Contains(text, "(yes/no") {
		p.Kind, p.Secret = HostKey, false
	}
	return p
}

// openPipe makes a named pipe. It opens both ends, so that neither side waits for the other to open it.
func openPipe(name string) (*os.File, error) {
	if err := syscall.Mkfifo(name, 0o600); err != nil {
		return nil, err
	}
	return os.OpenFile(name, os.O_RDWR, 0)
}
