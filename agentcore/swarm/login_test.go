package swarm

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"hearth/internal/ask"
	"hearth/internal/testkit/answers"
	"hearth/internal/testkit/sshd"
)

// slowUser fails the test if a question comes while another is open.
type slowUser struct {
	ask.Asker
	t    *testing.T
	open atomic.Int32
}

func (u *slowUser) Ask(ctx context.Context, q ask.Question) (ask.Answer, error) {
	defer u.open.Add(-1)
	if u.open.Add(1) > 1 {
		u.t.Error("two questions at a time")
	}
	time.Sleep(50 * time.Millisecond)
	return u.Asker.Ask(ctx, q)
}

func (f *fleet) logIn(t *testing.T, want string, typed ...string) (titles []string) {
	t.Helper()
	var ready []ask.Answer
	for _, text := range typed {
		ready = append(ready, ask.Answer{Text: text})
	}
	ctx, user := answers.With(t.Context(), ready...)
	s, err := f.Start(ask.With(ctx, &slowUser{Asker: user, t: t}), Spec{Hosts: names(3), Script: "true"}, f.options)
	must(t, err)
	defer s.Close()
	f.ends(s, want)
	asked, _ := user.Seen()
	for _, q := range asked {
		titles = append(titles, strings.Fields(q.Title)[0])
	}
	return titles
}

func TestEachHostAsksForItsOwnPassword(t *testing.T) {
	t.Parallel()
	f := newFleet(t, sshd.StartLogin(t, sshd.Login{Password: "sesame"}, sshd.Options{UnknownHost: true}))
	if row := f.ends(f.script("true", "h0"), "blocked").Rows[0]; !strings.Contains(row.Reason, "host key is unknown") {
		t.Errorf("%+v", row)
	}
	asked := f.logIn(t, "done, done, done", "", "sesame", "sesame", "sesame")
	if strings.Join(asked, " ") != "Trust Password Password Password" {
		t.Errorf("asked %v", asked)
	}
}

func TestAKeyIsUnlockedOnceForAll(t *testing.T) {
	t.Parallel()
	locked := filepath.Join(t.TempDir(), "key")
	key := sshd.WriteKey(t, locked, "sesame")
	server := sshd.Start(t, sshd.Options{ClientConfig: []string{"IdentityFile " + locked}})
	must(t, os.WriteFile(server.AuthorizedKeys, ssh.MarshalAuthorizedKey(key.PublicKey()), 0o600))
	f := newFleet(t, server)
	if asked := f.logIn(t, "failed, failed, failed"); len(asked) != 1 {
		t.Errorf("after Cancel, asked %v", asked)
	}
	if asked := f.logIn(t, "done, done, done", "wrong", "sesame"); len(asked) != 2 {
		t.Errorf("asked %v", asked)
	}
}

func TestABusyServerIsTriedAgain(t *testing.T) {
	f := realFleet(t)
	slots, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer slots.Close()
	go func() {
		for n := 0; ; n++ {
			client, err := slots.Accept()
			if err != nil {
				return
			}
			if n < 2 {
				fmt.Fprint(client, "Exceeded MaxStartups\r\n")
			} else if server, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", f.server.DirectPort)); err == nil {
				go func() { _, _ = io.Copy(client, server) }()
				_, _ = io.Copy(server, client)
				server.Close()
			}
			client.Close()
		}
	}()
	s, err := f.Start(answers.Typed(t.Context(), ""), Spec{Hosts: []string{slots.Addr().String()}, Script: "true"}, f.options)
	must(t, err)
	defer s.Close()
	f.ends(s, "done")
}
