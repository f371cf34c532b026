package hosts

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/proxy"

	"hearth/internal/testkit/answers"
	"hearth/internal/testkit/sshd"
	"hearth/sessions/ssh"
	"hearth/sessions/sshconfig"
	"hearth/sessions/tunnel"
)

// echo answers only after the client has finished sending, so it needs half-closes to get through.
func echo(t *testing.T) *net.TCPAddr {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			heard, _ := io.ReadAll(conn) // the client checks
			_, _ = conn.Write(heard)
			conn.Close()
		}
	}()
	return listener.Addr().(*net.TCPAddr)
}

func wantEcho(t *testing.T, conn net.Conn, prefix, reply string) {
	t.Helper()
	defer conn.Close()
	must(io.WriteString(conn, prefix+"hello"))
	must(0, conn.(interface{ CloseWrite() error }).CloseWrite())
	if got := string(must(io.ReadAll(conn))); got != reply+"hello" {
		t.Errorf("got %q", got)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting until %s", what)
		}
	}
}

// storeWithLines has the server's config, after some more lines for its host.
func storeWithLines(t *testing.T, s *sshd.Server, lines ...string) *Store {
	return newStore(t, "Host box\n"+strings.Join(lines, "\n")+"\n"+string(must(os.ReadFile(s.ConfigFile))))
}

func connectTo(ctx context.Context, t *testing.T, b *Store) (*ssh.Conn, error) {
	conn, err := b.Connect(ctx, must(b.Resolve(ctx, "box")))
	if err == nil {
		t.Cleanup(conn.Release)
	}
	return conn, err
}

// startMaster logs in with OpenSSH, and returns the config line that leads to its master.
func startMaster(t *testing.T, s *sshd.Server) string {
	socket := s.Dir + "/master-box"
	master := exec.Command("ssh", "-F", s.ConfigFile, "-MN", "-S", socket, s.Alias)
	must(0, master.Start())
	t.Cleanup(func() {
		_ = master.Process.Kill()
		_ = master.Wait()
	})
	eventually(t, "the master listens", func() bool { _, err := os.Stat(socket); return err == nil })
	return "ControlPath " + s.Dir + "/master-%n"
}

// anyPort is a forward from a port that the system chooses, so that no other test can take it first.
func anyPort(kind sshconfig.ForwardKind, to *net.TCPAddr) sshconfig.Forward {
	f := sshconfig.Forward{Kind: kind}
	if to != nil {
		f.To = sshconfig.Endpoint{Host: "127.0.0.1", Port: to.Port}
	}
	return f
}

func TestEveryKindOfForward(t *testing.T) {
	for _, login := range []string{"own", "through a master"} {
		t.Run(login, func(t *testing.T) {
			s, to := sshd.Start(t, sshd.Options{}), echo(t)
			near, far := filepath.Join(s.Dir, "near"), filepath.Join(s.Dir, "far")
			lines := []string{"LocalForward " + near + " " + far, fmt.Sprint("RemoteForward ", far, " ", to)}
			if login != "own" {
				lines = append(lines, startMaster(t, s))
			}
			b := storeWithLines(t, s, lines...)
			must(connectTo(t.Context(), t, b))
			wantEcho(t, must(net.Dial("unix", near)), "", "")
			for _, kind := range []sshconfig.ForwardKind{sshconfig.Local, sshconfig.Remote} {
				status := must(b.Tunnels.Add(t.Context(), "box", anyPort(kind, to)))
				wantEcho(t, must(net.Dial("tcp", status.Address())), "", "")
			}
			for _, kind := range []sshconfig.ForwardKind{sshconfig.Dynamic, sshconfig.Remote} {
				socks := must(b.Tunnels.Add(t.Context(), "box", anyPort(kind, nil))).Address()
				wantEcho(t, must(must(proxy.SOCKS5("tcp", socks, nil, proxy.Direct)).Dial("tcp", to.String())), "", "")
				port := string([]byte{byte(to.Port >> 8), byte(to.Port)})
				wantEcho(t, must(net.Dial("tcp", socks)),
					"\x04\x01"+port+"\x00\x00\x00\x01me\x00127.0.0.1\x00", "\x00Z\x00\x00\x00\x00\x00\x00")
			}
			if logins, _ := s.Proxy.Connections(); logins != 1 {
				t.Errorf("%d logins", logins)
			}
			if got := b.Tunnels.List()[2]; got.Sent != 5 || got.Received != 5 {
				t.Errorf("%+v", got)
			}
		})
	}
}

func TestTunnelsFollowTheirHostAndReturnAfterACut(t *testing.T) {
	s, to := sshd.Start(t, sshd.Options{}), echo(t)
	b := storeWithLines(t, s)
	stale := must(b.Resolve(t.Context(), "box"))
	logins := make(chan error, 10)
	go func() { _ = b.KeepConnected(t.Context(), "box", func(err error) { logins <- err }) }()
	must(0, <-logins)

	socket := filepath.Join(s.Dir, "saved")
	saved := must(sshconfig.ParseForward(sshconfig.Local, fmt.Sprint(socket, ":", to)))
	must(0, b.SaveForward(t.Context(), "box", saved))
	must(b.Tunnels.Add(t.Context(), "box", anyPort(sshconfig.Remote, to)))
	isOpen := func() bool {
		all := b.Tunnels.List()
		return len(all) == 2 && !slices.ContainsFunc(all, func(s tunnel.Status) bool { return s.State != tunnel.Open })
	}
	eventually(t, "both are open", isOpen)
	ctx, user := answers.With(t.Context())
	for _, split := range []Target{stale, must(b.Resolve(ctx, "box"))} {
		must(b.Connect(ctx, split)).Release()
	}
	if _, notices := user.Seen(); len(notices) > 0 || !isOpen() {
		t.Errorf("another pane was told %q, and the tunnels are %+v", notices, b.Tunnels.List())
	}

	s.Proxy.Cut()
	if lost, again := <-logins, <-logins; !errors.Is(lost, ssh.ErrLost) || again != nil {
		t.Fatalf("got %v, and then %v", lost, again)
	}
	eventually(t, "both are open again", isOpen)
	wantEcho(t, must(net.Dial("unix", socket)), "", "")
	wantEcho(t, must(net.Dial("tcp", b.Tunnels.List()[1].Address())), "", "")

	b.Tunnels.Stop("box", saved)
	if _, err := net.Dial("unix", socket); err == nil {
		t.Error("a stopped tunnel listens")
	}
	wantEcho(t, must(net.Dial("unix", must(b.Tunnels.Add(ctx, "box", saved)).Address())), "", "")
	must(0, b.RemoveTunnel(b.Tunnels.List()[0]))
	b.UpdateTunnels(ctx)
	if len(b.Tunnels.List()) != 1 || must(b.Find("box")).LocalForwards != nil {
		t.Errorf("left are %+v", b.Tunnels.List())
	}
}

func TestAFailedForward(t *testing.T) {
	s, taken := sshd.Start(t, sshd.Options{}), echo(t)
	for _, forward := range []string{
		fmt.Sprintf("LocalForward %s %[1]s", taken), fmt.Sprintf("RemoteForward %s/none/socket %s", s.Dir, taken),
	} {
		ctx, user := answers.With(t.Context())
		b := storeWithLines(t, s, forward)
		must(connectTo(ctx, t, b))
		if _, notices := user.Seen(); len(notices) != 1 || !strings.Contains(notices[0], taken.String()+" failed") {
			t.Errorf("the notices are %q", notices)
		}
		if err := b.RemoveTunnel(b.Tunnels.List()[0]); !errors.Is(err, ErrInSSHConfig) {
			t.Errorf("removing gave %v", err)
		}
		_, err := connectTo(ctx, t, storeWithLines(t, s, forward, "ExitOnForwardFailure yes"))
		if err == nil || !strings.Contains(err.Error(), "failed") {
			t.Errorf("got %v", err)
		}
	}
}

func TestALinkToTheHostsLoopbackGetsOneTunnel(t *testing.T) {
	s, to := sshd.Start(t, sshd.Options{}), echo(t)
	b := storeWithLines(t, s)
	must(connectTo(t.Context(), t, b))
	address, _ := tunnel.ParseLoopbackURL(fmt.Sprintf("http://%s/lab?token=a", to))
	// The host is this computer, so its port is taken here.
	here := must(b.Tunnels.Reach(t.Context(), "box", address))
	all := b.Tunnels.List()
	if here != "http://"+all[0].Address()+"/lab?token=a" ||
		here != must(b.Tunnels.Reach(t.Context(), "box", address)) || len(b.Tunnels.List()) != 1 {
		t.Errorf("got %s, with %+v", here, b.Tunnels.List())
	}
	wantEcho(t, must(net.Dial("tcp", all[0].Address())), "", "")
	for text, want := range map[string]bool{
		"https://LOCALHOST": true, "http://0.0.0.0:8000/": true, "http://[::1]:3000": true,
		"http://localhost.example.com": false, "ftp://localhost:21": false,
		"http://localhost:99999": false, "http://localhost@example.com": false,
	} {
		if _, got := tunnel.ParseLoopbackURL(text); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestAPortIsTakenAlsoWhenOnlyItsIPv6SideIs(t *testing.T) {
	other, err := net.Listen("tcp", "[::1]:0")
	if err != nil {
		t.Skip("this machine has no IPv6, so nothing can take that side")
	}
	defer other.Close()
	b := storeWithLines(t, sshd.Start(t, sshd.Options{}))
	must(connectTo(t.Context(), t, b))
	forward := anyPort(sshconfig.Local, echo(t))
	forward.Listen.Port = other.Addr().(*net.TCPAddr).Port
	if status, err := b.Tunnels.Add(t.Context(), "box", forward); err == nil {
		t.Errorf("got %+v", status)
	}
}
