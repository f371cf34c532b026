package ssh

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"hearth/internal/testkit/sshd"
	"hearth/sessions/sshconfig"
)

func TestPoolSharesReplacesAndCloses(t *testing.T) {
	s := sshd.StartLogin(t, sshd.Login{Password: "sesame"}, sshd.Options{})
	var pool Pool
	p, target := says("sesame", "sesame"), settings(t, s)
	conns := make([]*Conn, 5)
	var all sync.WaitGroup
	for i := range conns {
		all.Go(func() { conns[i] = must(pool.Connect(t.Context(), target, p)) })
	}
	all.Wait()
	for _, conn := range conns[1:] {
		conn.Release()
		conn.Release()
	}
	if accepted, _ := s.Proxy.Connections(); accepted != 1 || len(p.asked) != 1 || output(t, conns[0], "echo up") != "up\n" {
		t.Fatalf("%d connections, %d questions", accepted, len(p.asked))
	}
	if first := must(conns[0].SFTP(t.Context())); first != must(conns[0].SFTP(t.Context())) {
		t.Error("SFTP is not shared")
	}

	s.Proxy.Cut()
	<-conns[0].Done()
	wantError(t, conns[0].Err(), ErrLost)
	_, err := conns[0].SFTP(t.Context())
	wantError(t, err, ErrLost)
	fresh := must(pool.Connect(t.Context(), target, p))
	conns[0].Release()
	check(t, fresh.Err())
	fresh.Release()
	wantError(t, fresh.Err(), ErrClosed)
	eventually(t, "the socket closes", func() bool { _, open := s.Proxy.Connections(); return open == 0 })
}

func TestAWaiterTakesOverAnAbandonedLogin(t *testing.T) {
	s := sshd.StartLogin(t, sshd.Login{Password: "sesame"}, sshd.Options{})
	var pool Pool
	target, second := settings(t, s), make(chan *Conn)
	ctx, cancel := context.WithCancel(t.Context())
	_, err := pool.Connect(ctx, target, &absent{onAsk: func() {
		go func() { second <- must(pool.Connect(t.Context(), target, says("sesame"))) }()
		time.AfterFunc(50*time.Millisecond, cancel)
	}})
	wantError(t, err, context.Canceled)
	(<-second).Release()
}

func TestPastMaxSessions(t *testing.T) {
	t.Parallel()
	o := sshd.Options{ServerConfig: []string{"MaxSessions 1"}}
	s := sshd.Start(t, o)
	conn := open(t, settings(t, s), nil)
	for range 3 {
		must(conn.Exec(t.Context(), "cat"))
	}
	conn.Release()
	eventually(t, "all three close", func() bool { accepted, open := s.Proxy.Connections(); return accepted == 3 && open == 0 })

	conn = open(t, settings(t, sshd.StartLogin(t, sshd.Login{Password: "sesame"}, o)), says("sesame"))
	must(conn.Exec(t.Context(), "cat"))
	_, err := conn.Exec(t.Context(), "cat")
	wantError(t, err, ErrSessions, "MaxSessions")
}

func TestASecondConnectionIsLostWithTheFirst(t *testing.T) {
	t.Parallel()
	conn := open(t, settings(t, sshd.Start(t, sshd.Options{ServerConfig: []string{"MaxSessions 1"}})), nil)
	must(conn.Exec(t.Context(), "cat"))
	onSecond := must(conn.Exec(t.Context(), "cat"))
	conn.link.client.Close() // the first connection notices a loss before the second does
	_, err := onSecond.Wait()
	wantError(t, err, ErrLost)
}

func TestUnreachable(t *testing.T) {
	s := sshd.Start(t, sshd.Options{})
	_, err := try(t, settings(t, s, `ProxyCommand sh -c "echo no route >&2; exit 3"`), nil)
	wantError(t, err, ErrUnreachable, "ProxyCommand", "no route")
	s.Proxy.Refuse(true)
	_, err = try(t, settings(t, s), nil)
	wantError(t, err, ErrUnreachable)
	s.Proxy.Refuse(false)
	s.Proxy.Freeze(true)
	quick := settings(t, s)
	quick.ConnectTimeout = 100 * time.Millisecond
	_, err = try(t, quick, nil)
	wantError(t, err, ErrUnreachable, "did not answer within 100ms")
}

func TestJumpChain(t *testing.T) {
	t.Parallel()
	a := sshd.StartLogin(t, sshd.Login{Password: "sesame"}, sshd.Options{Alias: "a"})
	b := sshd.Start(t, sshd.Options{Alias: "b", IPv6: true})
	c := sshd.Start(t, sshd.Options{Alias: "c", ClientConfig: []string{"ProxyJump a,b"}})
	file := filepath.Join(c.Dir, "all")
	write(t, file, fmt.Sprintln("Include", a.ConfigFile, b.ConfigFile, c.ConfigFile))
	target := must(must(sshconfig.Load(file)).Resolve(t.Context(), "c", sshconfig.Overrides{}))
	conn := open(t, target, says("sesame"))
	if got := output(t, conn, "pwd"); got != c.Home+"\n" {
		t.Errorf("got %q", got)
	}
	conn.Release()
	eventually(t, "the first hop closes", func() bool { _, open := a.Proxy.Connections(); return open == 0 })

	conn = open(t, target, says("sesame"))
	a.Proxy.Cut()
	<-conn.Done()
	wantError(t, conn.Err(), ErrLost)
}

func TestShell(t *testing.T) {
	s := sshd.Start(t, sshd.Options{Shell: "dash"})
	t.Setenv("LC_SENT", "sent")
	conn := open(t, settings(t, s, "SendEnv LC_S*", `SetEnv LC_SET="a b"`), nil)
	size := Size{Cols: 80, Rows: 24}
	shell := must(conn.Shell(t.Context(), size, []string{"TERM=vt100"}, ""))
	check(t, shell.Resize(Size{Cols: 100, Rows: 30}))
	must(io.WriteString(shell, "echo $TERM $LC_SENT $LC_SET $(stty size); stty -a; exit 3\n"))
	wantText(t, strings.Join(strings.Fields(string(must(io.ReadAll(shell)))), " "), "vt100 sent a b 30 100", " iutf8")
	if status := must(shell.Wait()); status != 3 {
		t.Errorf("the status is %d", status)
	}

	shell = must(conn.Shell(t.Context(), size, nil, "cat"))
	check(t, shell.Close())
	_, err := shell.Wait()
	wantError(t, err, ErrClosed)

	conn = open(t, settings(t, s, "RemoteCommand echo on %n; cat"), nil)
	shell = must(conn.Shell(t.Context(), size, nil, ""))
	if line := must(bufio.NewReader(shell).ReadString('\n')); strings.TrimSpace(line) != "on box" {
		t.Errorf("got %q", line)
	}
	s.Proxy.Cut()
	_, err = shell.Wait()
	wantError(t, err, ErrLost, "box")
}

func TestKeepAlivesSpareAQuietLink(t *testing.T) {
	t.Parallel()
	quick := settings(t, sshd.Start(t, sshd.Options{}))
	quick.ServerAliveInterval = 400 * time.Millisecond
	if got := output(t, open(t, quick, nil), "sleep 2; echo alive"); got != "alive\n" {
		t.Errorf("got %q", got)
	}
}
