//go:build unix

package typedssh

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"hearth/internal/text"
	"hearth/sessions/internal/relink"
)

// keepConnected logs in, and again whenever the link drops, until the shell exits or the user gives up.
func keepConnected(ctx context.Context, m *master, host, announced string) (status int) {
	if status := m.login(ctx, nil); status != 0 {
		return status
	}
	defer os.Remove(announced + folderSuffix)
	var pause time.Duration
	for {
		began := time.Now()
		command := takeFolder(announced + folderSuffix)
		_ = os.Symlink(m.socket, announced) // without it, the pane just cannot share the connection
		hadMaster := m.alive()
		status = m.session(ctx, command)
		os.Remove(announced)
		// A shell can exit with that status too, and ~. gives it, but both leave the master alive.
		if status != sshFailed || ctx.Err() != nil || !hadMaster || m.alive() {
			return status
		}
		fmt.Printf("%s\x1b[33mThe connection to %s was lost.\x1b[m\n", relink.ResetModes, text.Line(host))
		if time.Since(began) > relink.LongestPause {
			pause = 0
		}
		var again bool
		if pause, again = loginAgain(ctx, m, relink.NextPause(pause)); !again {
			return sshFailed
		}
	}
}

// takeFolder returns the command that starts a login shell in the folder of NoteFolder, or "". The command means the
// same in bash, zsh and fish.
func takeFolder(note string) (command string) {
	folder, _ := os.ReadFile(note) // there is none until the pane has seen one of those shells
	os.Remove(note)
	if !bytes.HasPrefix(folder, []byte("/")) {
		return ""
	}
	quoted := "'" + strings.NewReplacer(`\`, `'\\'`, "'", `'\''`).Replace(string(folder)) + "'"
	return "cd " + quoted + ` || echo 'This shell starts in the home folder.'; exec "$SHELL" -l`
}

// loginAgain tries with growing pauses, and returns the last one. It reports false if the user gives up.
func loginAgain(ctx context.Context, m *master, pause time.Duration) (time.Duration, bool) {
	refusal := regexp.MustCompile(`Permission denied|Host key verification failed|Too many authentication failures`)
	for waitToRetry(ctx, pause) {
		var stderr bytes.Buffer
		if m.login(ctx, &stderr) == 0 {
			return pause, readKeys(ctx, 0) != giveUp
		}
		pause = relink.NextPause(pause)
		if refusal.Match(stderr.Bytes()) { // repeating it could lock the account
			pause = 0
		}
	}
	return pause, false
}

// waitToRetry waits for Enter, or for pause unless that is zero.
func waitToRetry(ctx context.Context, pause time.Duration) bool {
	if ctx.Err() != nil {
		return false
	}
	status := fmt.Sprintf("Reconnecting in %s. Enter tries now, Ctrl+D gives up.", pause)
	if pause == 0 {
		status, pause = "Enter connects, Ctrl+D gives up.", forever
	}
	fmt.Print(relink.StatusLine(status))
	defer fmt.Print(relink.StatusLine(""))
	return readKeys(ctx, pause) != giveUp
}

const forever = 100 * 365 * 24 * time.Hour

// choice is the action that the user's keys ask for.
type choice int

const (
	goOn choice = iota
	giveUp
)

// readKeys drops what is typed for a time, or until Enter. A line that has been begun is dropped
// whole, since the end of a command can be another command.
func readKeys(ctx context.Context, wait time.Duration) choice {
	saved, err := term.MakeRaw(syscall.Stdin)
	if err != nil {
		return giveUp
	}
	defer func() { _ = term.Restore(syscall.Stdin, saved) }() // fails only if the terminal is gone

	const ctrlC, ctrlD = "\x03", "\x04"
	deadline := time.Now().Add(wait)
	keys := make([]byte, 4096)
	for ctx.Err() == nil {
		if !hasInput(min(time.Until(deadline), time.Second)) {
			if time.Now().Before(deadline) {
				continue
			}
			return goOn
		}
		n, err := os.Stdin.Read(keys)
		switch {
		case err != nil, bytes.ContainsAny(keys[:n], ctrlC+ctrlD):
			return giveUp
		case bytes.HasSuffix(keys[:n], []byte("\r")), bytes.HasSuffix(keys[:n], []byte("\n")):
			deadline = time.Now()
		case time.Until(deadline) < relink.TypingPause:
			deadline = time.Now().Add(relink.TypingPause)
		}
	}
	return giveUp
}

func hasInput(wait time.Duration) bool {
	var readable unix.FdSet
	readable.Set(syscall.Stdin)
	limit := unix.NsecToTimeval(max(wait, 0).Nanoseconds())
	n, err := unix.Select(syscall.Stdin+1, &readable, nil, nil, &limit) // macOS cannot poll a terminal
	return err == nil && n > 0
}
