// Package sshd gives tests OpenSSH's real server on loopback, behind a proxy that can
// break the link, and an in-process server for logins that need a system account.
//
// Root needs to be able to make a mount namespace, or else /run/sshd must exist. An ordinary
// user needs a login shell, and user namespaces where /dev/pts is mounted without the tty group.
package sshd

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
)

// Options choose a server. The zero value has bash and SFTP.
type Options struct {
	Alias        string   // in the client's config; "box" by default
	Shell        string   // the login shell: bash, zsh, fish, dash, tcsh, or busybox for ash with BusyBox's tools alone
	NoSFTP       bool     // offer no SFTP
	IPv6         bool     // listen on ::1
	UnknownHost  bool     // leave known_hosts empty
	ServerConfig []string // lines for sshd_config, which come before the kit's
	ClientConfig []string // lines for the host's block, which come before the kit's
	// Sudoers, if set, makes the login that of an unprivileged account, to which real sudo applies these rules.
	// The test must start with AsRoot.
	Sudoers string
}

// Client is what a client needs to reach a server. None of it refers to the real user's files or agent.
type Client struct {
	Alias      string
	ConfigFile string // for -F; it names Alias, which leads through Proxy
	KnownHosts string
	KeyFile    string // a key without passphrase that may log in
	Key        ssh.Signer
	HostKey    ssh.Signer // ed25519, the one in KnownHosts
	User       string
	Host       string
	Port       int // the proxy's
	DirectPort int // the server's own, for benchmarks; KnownHosts has it too
	Proxy      *Proxy
	Dir        string // the kit's temporary folder
}

// Server is a running sshd. It ends with the test. Its methods are safe for concurrent use.
type Server struct {
	Client
	Home           string // the remote HOME, where sessions start
	AuthorizedKeys string
	mounts         string // see addAccount
}

// Start starts a server, which also has an ECDSA host key that KnownHosts lacks.
func Start(t testing.TB, o Options) *Server {
	t.Helper()
	program := find(t, "/usr/sbin/sshd", "/usr/bin/sshd", "sshd")
	listener := listen(t, o.IPv6)
	s := &Server{Client: newClient(t, o, listener)}
	s.Home, s.AuthorizedKeys = s.path("home"), s.path("authorized_keys")
	check(t, os.Mkdir(s.Home, 0o700))
	write(t, s.AuthorizedKeys, string(ssh.MarshalAuthorizedKey(s.Key.PublicKey())))
	writeECDSA(t, s.path("host_ecdsa"))

	lines := append([]string{}, o.ServerConfig...)
	lines = append(lines,
		`HostKey "`+s.path("host_ecdsa")+`"`, `HostKey "`+s.path("host_ed25519")+`"`, `AuthorizedKeysFile "`+s.AuthorizedKeys+`"`,
		"StrictModes no", "UsePAM no", "PasswordAuthentication no", "KbdInteractiveAuthentication no", "PermitRootLogin yes",
		"PermitUserRC no", "PrintMotd no", "PrintLastLog no", "UseDNS no", "AcceptEnv LANG LC_*", "LogLevel VERBOSE",
		// The account's own shell starts the forced command; this keeps it from the account's start-up files.
		`SetEnv "HOME=`+s.path("nowhere")+`"`,
		"ForceCommand exec /bin/sh '"+s.loginScript(t, cmp.Or(o.Shell, "bash"))+"'")
	if !o.NoSFTP {
		lines = append(lines, "Subsystem sftp "+find(t, "/usr/lib/openssh/sftp-server", "/usr/libexec/openssh/sftp-server",
			"/usr/lib/ssh/sftp-server", "/usr/libexec/sftp-server"))
	}
	write(t, s.path("sshd_config"), strings.Join(lines, "\n")+"\n")
	if o.Sudoers != "" {
		s.mounts = s.addAccount(t, o.Sudoers)
	}
	if out, err := command(program, "-t", "-f", s.path("sshd_config")).CombinedOutput(); err != nil {
		t.Fatalf("sshd cannot start: %v\n%s", err, out)
	}

	serve(t, listener, func(conn net.Conn, stop <-chan struct{}) { s.session(t, program, conn, stop) })
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("sshd's log:\n%s", s.Log())
		}
		s.Proxy.Cut()
		s.endDurableSessions()
	})
	return s
}

func (s *Server) endDurableSessions() {
	sockets, _ := filepath.Glob(s.path("hearth-sessions-*/*/tmux")) // the pattern is valid
	for _, socket := range sockets {
		_ = exec.Command("tmux", "-S", socket, "kill-server").Run() // it may be ending by itself
	}
}

// session runs one sshd for one connection, as inetd would, so there is no port to race for.
func (s *Server) session(t testing.TB, program string, conn net.Conn, stop <-chan struct{}) {
	socket, err := conn.(*net.TCPConn).File()
	conn.Close()
	if err != nil {
		t.Error(err)
		return
	}
	cmd := command(s.argv(program, "-i", "-f", s.path("sshd_config"), "-E", s.path("sshd.log"))...)
	cmd.Stdin, cmd.Stdout = socket, socket
	err = cmd.Start()
	socket.Close()
	if err != nil {
		t.Error(err)
		return
	}
	done := make(chan struct{})
	go func() {
		_ = cmd.Wait() // it exits with 255 whenever a client hangs up
		close(done)
	}()
	select {
	case <-done:
		return
	case <-stop:
	}
	select {
	case <-done: // the proxy has hung up, which is enough as a rule
	case <-time.After(time.Second):
		_ = cmd.Process.Kill() // it may have ended just now
		<-done
	}
}

func (s *Server) loginScript(t testing.TB, shell string) string {
	program, path := find(t, shell), `"$PATH"`
	if shell == "busybox" {
		applets, err := exec.Command(program, "--list").Output()
		check(t, err)
		check(t, os.Mkdir(s.path("bin"), 0o700))
		for applet := range strings.FieldsSeq(string(applets)) {
			check(t, os.Symlink(program, s.path("bin/"+applet)))
		}
		program, path = s.path("bin/ash"), "'"+s.path("bin")+"'"
		write(t, filepath.Join(s.Home, ".profile"), "PATH="+path+"\n") // /etc/profile resets it
	}
	if shell == "zsh" {
		write(t, filepath.Join(s.Home, ".zshrc"), "") // or zsh offers to write one
	}
	write(t, s.path("login"), fmt.Sprintf(`export HOME='%s' SHELL='%s' PATH=%s TMUX_TMPDIR='%s'
cd || exit
[ -n "${SSH_ORIGINAL_COMMAND+set}" ] || exec "$SHELL" -l
set -- "$SSH_ORIGINAL_COMMAND"
unset SSH_ORIGINAL_COMMAND
exec "$SHELL" -c "$1"
`, s.Home, program, path, s.Dir))
	return s.path("login")
}

// Log returns what sshd has logged.
func (s *Server) Log() string {
	data, _ := os.ReadFile(s.path("sshd.log")) // none before the first connection
	return string(data)
}

func newClient(t testing.TB, o Options, listener net.Listener) Client {
	account, err := user.Current()
	check(t, err)
	// A short name leaves room for Unix sockets, and has no characters from the test's name.
	dir, err := os.MkdirTemp("", "sshd")
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) }) // a shell that is going down may still write its history
	dir, err = filepath.EvalSymlinks(dir)
	check(t, err)

	addr := listener.Addr().(*net.TCPAddr)
	c := Client{Alias: cmp.Or(o.Alias, "box"), User: account.Username, Host: addr.IP.String(), DirectPort: addr.Port, Dir: dir}
	if o.Sudoers != "" {
		c.User = AccountName
	}
	c.Proxy = NewProxy(t, addr)
	c.Port = c.Proxy.Port
	c.ConfigFile, c.KnownHosts, c.KeyFile = c.path("config"), c.path("known_hosts"), c.path("id_ed25519")
	c.Key, c.HostKey = WriteKey(t, c.KeyFile, ""), WriteKey(t, c.path("host_ed25519"), "")
	known := fmt.Sprintf("[%[1]s]:%[2]d,[%[1]s]:%[3]d %[4]s", c.Host, c.Port, c.DirectPort, ssh.MarshalAuthorizedKey(c.HostKey.PublicKey()))
	if o.UnknownHost {
		known = ""
	}
	write(t, c.KnownHosts, known)
	identity := `IdentityFile "` + c.KeyFile + `"`
	if strings.Contains(strings.Join(o.ClientConfig, " "), "IdentityFile") {
		identity = ""
	}
	lines := append([]string{"Host " + c.Alias}, o.ClientConfig...)
	lines = append(lines, "HostName "+c.Host, fmt.Sprint("Port ", c.Port), `User "`+c.User+`"`, identity,
		"IdentityAgent none", `UserKnownHostsFile "`+c.KnownHosts+`"`, "GlobalKnownHostsFile none")
	write(t, c.ConfigFile, strings.Join(lines, "\n  ")+"\n")
	return c
}

func (c Client) path(name string) string { return filepath.Join(c.Dir, name) }

func find(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatalf("%s is missing; run scripts/packages.sh test", filepath.Base(names[0]))
	return ""
}

func write(t testing.TB, path, text string) {
	t.Helper()
	check(t, os.WriteFile(path, []byte(text), 0o600))
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
