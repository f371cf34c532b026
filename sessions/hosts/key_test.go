package hosts

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"hearth/internal/ask"
	"hearth/internal/testkit/answers"
	"hearth/internal/testkit/sshd"
)

func TestInstallingAKey(t *testing.T) {
	s := sshd.Start(t, sshd.Options{})
	b := bookFor(t, s)
	key := Key{File: "~/keys/new", Passphrase: "open sesame"}
	if _, err := b.InstallKey(t.Context(), "box", key); err == nil || !strings.Contains(err.Error(), "still refuses") {
		t.Fatalf("with another AuthorizedKeysFile, got %v", err)
	}

	before := strings.TrimSpace(string(must(os.ReadFile(s.AuthorizedKeys))))
	must(0, os.WriteFile(s.AuthorizedKeys, []byte(before), 0o600))
	must(0, os.Remove(s.Home+"/.ssh/authorized_keys"))
	must(0, os.Symlink(s.AuthorizedKeys, s.Home+"/.ssh/authorized_keys"))
	must(b.InstallKey(t.Context(), "box", key))
	ctx, _ := answers.With(t.Context(), ask.Answer{Text: key.Passphrase}, ask.Answer{Text: key.Passphrase})
	must(b.InstallKey(ctx, "box", Key{File: key.File}))

	file := must(b.Find("box")).IdentityFile
	if got := string(must(os.ReadFile(s.AuthorizedKeys))); got != before+"\n"+string(must(os.ReadFile(file+".pub"))) {
		t.Errorf("the host has %q", got)
	}
	if mode := must(os.Stat(file)).Mode(); mode != 0o600 || file != os.Getenv("HOME")+"/keys/new" {
		t.Errorf("%s has the mode %v", file, mode)
	}
}

func TestAPastedCommandIsReadAsThatCommand(t *testing.T) {
	for line, want := range map[string]Host{
		"ssh -Np 02222 deploy@web":                   {Name: "web", Address: "web", User: "deploy", Port: 2222},
		" $ ssh web -i '/a b/key' -J one,me@two:22 ": {Name: "web", Address: "web", IdentityFile: "/a b/key", Jump: "one,me@two:22"},
		"ssh -At -i ~/key -lroot -L 80:db:80 web": {Name: "web", Address: "web", User: "root", IdentityFile: "~/key", ForwardAgent: true,
			LocalForwards: []string{"80:db:80"}},
	} {
		if got, err := (Host{Address: line}).Checked(); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", line, got, err)
		}
	}
	b := newStore(t, "", Host{Name: "web", Address: "web.test", AgentDisabled: true})
	for line, want := range map[string]string{"ssh -p 2222 deploy@web": "deploy@web.test:2222", "ssh -J me@gate -l a other": "a@other"} {
		if got := must(b.Resolve(t.Context(), line)).Settings.Target(); got != want {
			t.Errorf("%s leads to %s", line, got)
		}
	}
	for _, line := range []string{
		"ssh -o ProxyCommand=x web", "ssh web reboot", "ssh -i a -i b web",
		"ssh $(id)@web", "ssh $HOST", "ssh -p x web", "ssh web; id",
	} {
		if _, err := b.Resolve(t.Context(), line); err == nil || !strings.Contains(err.Error(), "terminal") {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
