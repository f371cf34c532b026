package hosts

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	xssh "golang.org/x/crypto/ssh"

	"hearth/internal/ask"
	"hearth/internal/testkit/answers"
	"hearth/internal/testkit/sshd"
	"hearth/sessions/ssh"
)

func says(text string) ask.Answer  { return ask.Answer{Text: text} }
func keeps(text string) ask.Answer { return ask.Answer{Text: text, Remember: true} }

func bookFor(t *testing.T, server *sshd.Server, hosts ...Host) *Store {
	return newStore(t, string(must(os.ReadFile(server.ConfigFile))), hosts...)
}

// logIn connects and hangs up, and returns what the user saw.
func logIn(t *testing.T, b *Store, name string, replies ...ask.Answer) ([]ask.Question, []string, error) {
	ctx, user := answers.With(t.Context(), replies...)
	conn, err := b.Connect(ctx, must(b.Resolve(ctx, name)))
	if err == nil {
		conn.Release()
	}
	asked, notices := user.Seen()
	return asked, notices, err
}

// expectLogin succeeds, with a question for each reply.
func expectLogin(t *testing.T, b *Store, name string, replies ...ask.Answer) []ask.Question {
	t.Helper()
	asked, notices, err := logIn(t, b, name, replies...)
	if err != nil || len(asked) != len(replies) {
		t.Fatalf("%v, after the questions %+v and the notices %q", err, asked, notices)
	}
	return asked
}

func TestSavedHostsOverTheConfigAndAsJumps(t *testing.T) {
	gate, inner := sshd.Start(t, sshd.Options{Alias: "outer"}), sshd.Start(t, sshd.Options{})
	b := newStore(t, string(must(os.ReadFile(gate.ConfigFile)))+"\n"+string(must(os.ReadFile(inner.ConfigFile))),
		Host{Name: "box", Address: "box", Port: inner.DirectPort}, Host{Name: "gate", Address: "outer"},
		Host{Name: "behind", Address: "box", Jump: "gate"})
	passed := func() string {
		first, _ := gate.Proxy.Connections()
		second, _ := inner.Proxy.Connections()
		return fmt.Sprint(first, second)
	}
	expectLogin(t, b, "box")
	if passed() != "0 0" {
		t.Errorf("the config's port was used: %s", passed())
	}
	expectLogin(t, b, "behind")
	if passed() != "1 1" {
		t.Errorf("the connections through the gate and to the host are %s", passed())
	}
}

func TestPasswordIsKeptAndReplaced(t *testing.T) {
	for _, interactive := range []bool{false, true} {
		b := bookFor(t, sshd.StartLogin(t, sshd.Login{Password: "sesame", Interactive: interactive}, sshd.Options{}))
		expectLogin(t, b, "box", keeps("wrong"), says("sesame"))
		if len(must(b.vault.Names())) > 0 {
			t.Fatal("a password was kept unasked")
		}
		expectLogin(t, b, "box", keeps("sesame"), says("master"))
		expectLogin(t, b, "box")

		name := must(b.vault.Names())[0]
		if err := errors.Join(b.vault.Put(t.Context(), name, "stale"), b.vault.Lock()); err != nil {
			t.Fatal(err)
		}
		asked := expectLogin(t, b, "box", says("master"), says("wrong"), keeps("sesame"))
		if asked[1].Problem != "The one in the vault was refused." || asked[2].Problem != "That was refused." {
			t.Errorf("the questions were %+v", asked)
		}
		expectLogin(t, b, "box")
	}
}

func TestLoginOutlivesTheVault(t *testing.T) {
	b := bookFor(t, sshd.StartLogin(t, sshd.Login{Password: "sesame"}, sshd.Options{}))
	_, notices, err := logIn(t, b, "box", keeps("sesame"))
	if err != nil || len(notices) != 1 || !strings.Contains(notices[0], "not kept") {
		t.Errorf("without a master password: %v, %q", err, notices)
	}
	expectLogin(t, b, "box", keeps("sesame"), says("master"))
	if err := b.vault.Lock(); err != nil {
		t.Fatal(err)
	}
	expectLogin(t, b, "box", says("x"), says("y"), says("z"), says("sesame"))
	expectLogin(t, b, "box", says("master"))
}

func TestPassphraseIsKept(t *testing.T) {
	server, key := sshd.Start(t, sshd.Options{}), filepath.Join(t.TempDir(), "my key")
	err := os.WriteFile(server.AuthorizedKeys, xssh.MarshalAuthorizedKey(sshd.WriteKey(t, key, "sesame").PublicKey()), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	b := bookFor(t, server, Host{Name: "mine", Address: "box", IdentityFile: key})
	expectLogin(t, b, "mine", keeps("wrong"), keeps("sesame"), says("master"))
	expectLogin(t, b, "mine")
	if names := must(b.vault.Names()); !slices.Equal(names, []string{"passphrase:" + key}) {
		t.Errorf("the vault holds %q", names)
	}
}

func TestOneTimeCodeIsNeverKept(t *testing.T) {
	b := bookFor(t, sshd.StartLogin(t, sshd.Login{Key: true, Code: "123456"}, sshd.Options{}))
	if asked := expectLogin(t, b, "box", keeps("123456")); asked[0].CanRemember || len(must(b.vault.Names())) > 0 {
		t.Errorf("it was offered or kept: %+v", asked)
	}
}

func TestCancelEndsTheLogin(t *testing.T) {
	server := sshd.StartLogin(t, sshd.Login{Password: "sesame"}, sshd.Options{UnknownHost: true})
	b := bookFor(t, server)
	if asked, _, err := logIn(t, b, "box"); !errors.Is(err, ssh.ErrCancelled) || len(asked) != 1 || asked[0].Kind != ask.Confirm {
		t.Errorf("at the host's key: %v, %+v", err, asked)
	}
	if known, _ := os.ReadFile(server.KnownHosts); len(known) > 0 {
		t.Error("the key was trusted")
	}
	if asked, _, err := logIn(t, b, "box", says("")); !errors.Is(err, ssh.ErrCancelled) || len(asked) != 2 || asked[1].Kind != ask.Secret {
		t.Errorf("at the password: %v, %+v", err, asked)
	}
	if _, err := b.Connect(t.Context(), must(b.Resolve(t.Context(), "box"))); !errors.Is(err, ask.ErrNobody) {
		t.Errorf("with nobody to ask: %v", err)
	}
}
