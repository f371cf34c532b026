//go:build unix

package typedssh

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// master is OpenSSH's control master for one command line.
type master struct {
	program string
	args    []string
	socket  string
	// ours is false where the user's config shares connections, and the socket is theirs.
	ours bool
	// defaults are options that the user's config does not set.
	defaults []string
}

// maxFolder leaves room in a socket's address for our name and for the ending that OpenSSH adds while it binds.
const maxFolder = 50

// newMaster reports false if the user's config asks for something that a master would change.
func newMaster(ctx context.Context, program string, args []string) (*master, bool) {
	printed, err := exec.CommandContext(ctx, program, append([]string{"-G"}, args...)...).Output()
	if err != nil {
		return nil, false
	}
	option := func(name string) string {
		_, rest, _ := strings.Cut(string(printed), "\n"+name+" ")
		value, _, _ := strings.Cut(rest, "\n")
		return value
	}
	usual := func(name string, values ...string) bool {
		return option(name) == "" || slices.Contains(values, option(name))
	}
	plain := option("controlmaster") != "" && usual("controlmaster", "false", "auto") && usual("remotecommand") &&
		usual("sessiontype", "default") && usual("requesttty", "auto", "true", "force") && usual("tunnel", "false") &&
		usual("forkafterauthentication", "no") && usual("stdinnull", "no") && usual("permitlocalcommand", "no") &&
		!strings.HasPrefix(option("loglevel"), "DEBUG")
	if !plain {
		return nil, false
	}

	m := &master{program: program, args: args, socket: option("controlpath")}
	if option("serveraliveinterval") == "0" {
		m.defaults = append(m.defaults, "-o", "ServerAliveInterval=15")
	}
	if m.socket != "" && (option("controlmaster") == "auto" || m.alive()) {
		if option("controlpersist") == "no" {
			m.defaults = append(m.defaults, "-o", persist)
		}
		return m, true
	}
	folder, ok := socketFolder()
	m.socket, m.ours = filepath.Join(folder, rand.Text()[:10]), true
	m.defaults = append(m.defaults, "-o", persist)
	return m, ok
}

// socketFolder reports false if it cannot get a folder that is private to the user. A master removes its own socket.
func socketFolder() (folder string, ok bool) {
	base := os.Getenv("XDG_RUNTIME_DIR")
	if !filepath.IsAbs(base) || len(base) > maxFolder || strings.ContainsAny(base, "%$") { // OpenSSH would expand those
		base = "/tmp"
	}
	folder = filepath.Join(base, "hearth-ssh-"+strconv.Itoa(os.Geteuid()))
	_ = os.Mkdir(folder, 0o700) // it may exist
	var info unix.Stat_t
	err := unix.Lstat(folder, &info)
	return folder, err == nil && info.Mode&(unix.S_IFMT|0o077) == unix.S_IFDIR && int(info.Uid) == os.Geteuid()
}

// persist keeps a master running from its login until its first session, and long enough after the last one to be seen alive.
const persist = "ControlPersist=10"

// command is ssh with the user's arguments, after some of ours.
func (m *master) command(ctx context.Context, options ...string) *exec.Cmd {
	if m.ours {
		options = append(slices.Clip(options), "-S", m.socket)
	}
	cmd := exec.CommandContext(ctx, m.program, slices.Concat(options, m.args)...)
	cmd.Args[0] = "ssh"
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // so that it restores the terminal
	return cmd
}

// login starts the master, unless one runs. It asks its questions on the terminal, and copies its error output to a
// buffer if given one.
func (m *master) login(ctx context.Context, stderr *bytes.Buffer) (status int) {
	if m.alive() {
		return 0
	}
	cmd := m.command(ctx, slices.Concat([]string{"-f", "-N", "-o", "ControlMaster=auto"}, m.defaults)...)
	cmd.Stderr = os.Stderr
	if stderr != nil {
		cmd.Stderr = io.MultiWriter(os.Stderr, stderr)
		cmd.WaitDelay = 100 * time.Millisecond // the ssh to a jump host keeps the pipe open
	}
	return statusOf(cmd)
}

// session gives the terminal to a shell on the host, which command starts unless it is empty.
func (m *master) session(ctx context.Context, command string) (status int) {
	options := []string{"-t", "-o", "ControlMaster=no"}
	if m.ours { // our master has them, and has reported those that failed
		options = append(options, "-o", "ClearAllForwardings=yes")
	}
	cmd := m.command(ctx, options...)
	if command != "" {
		cmd.Args = append(cmd.Args, command)
	}
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	return statusOf(cmd)
}

func statusOf(cmd *exec.Cmd) int {
	_ = cmd.Run() // ssh says what is wrong
	if status := cmd.ProcessState.ExitCode(); status >= 0 {
		return status
	}
	return sshFailed
}

// alive reports whether the master greets a client.
func (m *master) alive() bool {
	conn, err := net.Dial("unix", m.socket)
	if err != nil {
		return false
	}
	defer conn.Close()
	if err := conn.SetDeadline(time.Now().Add(5 * time.Second)); err != nil {
		return false
	}
	_, err = conn.Read(make([]byte, 1))
	return err == nil
}

// close frees the ports of our master's forwards. The master ends by itself once no pane or run uses it.
func (m *master) close() {
	if m.ours {
		_ = m.command(context.Background(), "-O", "cancel").Run() // it may be gone
	}
}
