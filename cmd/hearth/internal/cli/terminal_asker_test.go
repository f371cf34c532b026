//go:build unix

package cli

import (
	"os"
	"os/exec"
	"reflect"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"

	"hearth/internal/testkit/sshd"
	"hearth/internal/testkit/xvfb"
)

// terminalRun is a command on a PTY of its own.
type terminalRun struct {
	t           *testing.T
	cmd         *exec.Cmd
	keys, tty   *os.File
	before      *term.State
	mu          sync.Mutex
	output      string
	alreadySeen int
}

func runOnTerminal(t *testing.T, args ...string) *terminalRun {
	r := &terminalRun{t: t, cmd: exec.Command("hearth", args...)}
	var err error
	if r.keys, r.tty, err = pty.Open(); err != nil {
		t.Fatal(err)
	}
	r.before, _ = term.GetState(int(r.tty.Fd()))
	r.cmd.Env = []string{"HEARTH_HOME=" + t.TempDir(), "HOME=" + t.TempDir()}
	r.cmd.Stdout, r.cmd.Stderr = r.tty, r.tty
	r.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1}
	if err := r.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.cmd.Process.Kill(); r.tty.Close(); r.keys.Close() })
	go func() {
		for buf := make([]byte, 4096); ; {
			n, err := r.keys.Read(buf)
			if err != nil {
				return
			}
			r.mu.Lock()
			r.output += string(buf[:n])
			r.mu.Unlock()
		}
	}()
	return r
}

// reply waits for a prompt and types, and returns all that was shown until then.
func (r *terminalRun) reply(prompt, keys string) (shown string) {
	r.t.Helper()
	xvfb.Wait(r.t, prompt, func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		shown = r.output
		return strings.Contains(shown[r.alreadySeen:], prompt)
	})
	r.alreadySeen = len(shown)
	if _, err := r.keys.WriteString(keys); err != nil {
		r.t.Fatal(err)
	}
	return shown
}

func (r *terminalRun) expectEnd(success bool) {
	r.t.Helper()
	if err := r.cmd.Wait(); (err == nil) != success {
		r.t.Errorf("it ended with %v", err)
	}
	if after, _ := term.GetState(int(r.tty.Fd())); !reflect.DeepEqual(after, r.before) {
		r.t.Error("the terminal's modes were not put back")
	}
}

func TestLoginOnATerminal(t *testing.T) {
	server := sshd.StartLogin(t, sshd.Login{Password: "sésame", Code: "123456"}, sshd.Options{UnknownHost: true})
	r := runOnTerminal(t, "host", "test", "-F", server.ConfigFile, server.Alias)
	if shown := r.reply("[y/N]", "yes\r"); !strings.Contains(shown, "SHA256:") {
		t.Errorf("no fingerprint in %q", shown)
	}
	r.reply("Password for", "oops\x15sésamx\x7fe\r")
	r.reply("vault? [y/N]", "\r")
	r.reply("asks: ", "123456\r")
	shown := r.reply("Logged in", "")
	withoutAccount := strings.ReplaceAll(shown, server.User, "") // the account may be called sam
	if strings.Contains(shown, "sésam") || strings.Contains(withoutAccount, "sam") {
		t.Errorf("the password shows in %q", shown)
	}
	r.expectEnd(true)
}

func TestInterruptedQuestionRestoresTheTerminal(t *testing.T) {
	r := runOnTerminal(t, "vault", "password")
	r.reply("master password: ", "half\x03")
	r.reply("\nhearth: the master password is unchanged", "")
	r.expectEnd(false)

	r = runOnTerminal(t, "vault", "password")
	r.reply("master password: ", "half")
	if err := r.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	r.expectEnd(false)
}
