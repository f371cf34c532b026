package ssh

import (
	"fmt"
	"io"
	"net"
	"path/filepath"
	"regexp"
	"testing"

	"golang.org/x/net/proxy"

	"hearth/internal/testkit/sshd"
)

// echo answers only after the client has finished sending, so it needs half-closes to get through.
func echo(t *testing.T) *net.TCPAddr {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_, _ = conn.Write(must(io.ReadAll(conn))) // the client checks
			conn.Close()
		}
	}()
	return listener.Addr().(*net.TCPAddr)
}

func wantEcho(t *testing.T, conn net.Conn, prefix, reply string) {
	t.Helper()
	defer conn.Close()
	must(io.WriteString(conn, prefix+"hello"))
	check(t, conn.(interface{ CloseWrite() error }).CloseWrite())
	if got := string(must(io.ReadAll(conn))); got != reply+"hello" {
		t.Errorf("got %q", got)
	}
}

func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

func TestForwards(t *testing.T) {
	s, to := sshd.Start(t, sshd.Options{}), echo(t)
	local, dynamic := freeAddress(), freeAddress()
	near, far := filepath.Join(s.Dir, "near"), filepath.Join(s.Dir, "far")
	target := settings(t, s, fmt.Sprint("LocalForward ", local, " ", to), "DynamicForward "+dynamic, fmt.Sprint("RemoteForward 0 ", to), "RemoteForward 0",
		"LocalForward "+near+" "+far, fmt.Sprint("RemoteForward ", far, " ", to))
	p := says()
	conn := open(t, target, p)
	ports := regexp.MustCompile(`on port (\d+)`).FindAllStringSubmatch(p.notices, -1)
	if len(ports) != 2 {
		t.Fatalf("notices: %s", p.notices)
	}
	wantEcho(t, must(net.Dial("tcp", local)), "", "")
	wantEcho(t, must(net.Dial("tcp", "127.0.0.1:"+ports[0][1])), "", "")
	wantEcho(t, must(net.Dial("unix", near)), "", "")
	for _, socks := range []string{dynamic, "127.0.0.1:" + ports[1][1]} {
		wantEcho(t, must(must(proxy.SOCKS5("tcp", socks, nil, proxy.Direct)).Dial("tcp", to.String())), "", "")
		port := string([]byte{byte(to.Port >> 8), byte(to.Port)})
		wantEcho(t, must(net.Dial("tcp", socks)), "\x04\x01"+port+"\x00\x00\x00\x01me\x00127.0.0.1\x00", "\x00Z\x00\x00\x00\x00\x00\x00")
	}

	s.Proxy.Cut()
	<-conn.Done()
	open(t, target, nil)
	wantEcho(t, must(net.Dial("tcp", local)), "", "")
}

func TestAFailedForward(t *testing.T) {
	s, taken := sshd.Start(t, sshd.Options{}), echo(t)
	for _, kind := range []string{"Local", "Remote"} {
		forward := fmt.Sprintf("%sForward %s %[2]s", kind, taken)
		if kind == "Remote" {
			forward = fmt.Sprintf("RemoteForward %s/none/socket %s", s.Dir, taken)
		}
		p := says()
		open(t, settings(t, s, forward), p)
		wantText(t, p.notices, taken.String()+" failed")
		_, err := try(t, settings(t, s, forward, "ExitOnForwardFailure yes"), nil)
		wantError(t, err, nil, "failed")
	}
}
