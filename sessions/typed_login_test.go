package sessions

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/internal/ask"
	"hearth/internal/testkit/sshd"
)

// logInByTyping logs in to a server by a typed ssh, and waits until its shell has the integration.
func (u *user) logInByTyping(server *sshd.Server, options string) {
	u.t.Helper()
	u.keys("clear; ssh " + options + " -F " + server.ConfigFile + " box\r")
	u.home, u.prompt = server.Home, remotePrompt
	u.awaitAdoption(server.Home)
}

func (u *user) awaitAdoption(dir string) {
	u.t.Helper()
	u.await("the integration in "+dir, func() bool {
		where := u.Location()
		u.mu.Lock()
		defer u.mu.Unlock()
		return where.Shared && where.Dir == dir && u.waitingInnerShell() != nil && u.holds == 0
	})
	u.atCursor(u.prompt)
}

func (u *user) awaitName(name string) {
	u.t.Helper()
	u.await("the name "+name, func() bool { return u.Location().Name(u.Host()) == name })
}

// serverWithPrompt starts a server whose shells show remotePrompt.
func serverWithPrompt(t *testing.T, o sshd.Options) *sshd.Server {
	server := sshd.Start(t, o)
	writeRemoteStartFiles(&user{t: t, home: server.Home})
	return server
}

func logins(server *sshd.Server) int { return strings.Count(server.Log(), "Accepted publickey") }

func TestATypedSSHGivesWhatAnSSHPaneGives(t *testing.T) {
	for _, name := range []string{"bash", "zsh", "fish"} {
		t.Run(name, func(t *testing.T) {
			server := serverWithPrompt(t, sshd.Options{Shell: name})
			files := &user{t: t, home: server.Home}
			files.write(".profile", `PS1='upper row\nme@box:ready$ '`)
			files.write(".zshrc", `PS1=$'upper row\nme@box:ready$ '`)
			files.write(".config/fish/config.fish",
				"set fish_greeting\nset fish_autosuggestion_enabled 0\nfunction fish_prompt; echo upper row; echo -n 'me@box:ready$ '; end")
			u := start(t, name)
			u.seePrompt()
			u.logInByTyping(server, "")
			screen := u.screen()
			if strings.Count(screen, remotePrompt) != 1 || strings.Count(screen, "upper row") != 1 || strings.Contains(screen, "hearth.") {
				t.Errorf("the login left more than a prompt:\n%s", screen)
			}
			u.keys("sh -c 'exit 9'\r")
			u.await("a marked command", func() bool { return next[CommandEnded](u).Status == 9 })
			u.atCursor(u.prompt)

			u.keys("agent may I?\r")
			if err := u.Confirm(t.Context(), *next[AgentLine](u).Place); !errors.Is(err, ask.ErrNobody) {
				t.Fatalf("without the user's word: %v", err)
			}
			u.atCursor(u.prompt)
			place := u.failAndAsk()
			u.expectPlace(place, "box", "", "Let the agent act as "+server.User+" on box?")
			u.awaitAdoption(place.Dir)

			split := &user{t: t, prompt: remotePrompt}
			split.Pane = Start(Spec{Remote: u.Beside(), Beside: u.Pane, Cols: 80, Rows: 24, ScriptDir: t.TempDir()}, split)
			defer split.Close()
			split.seePrompt()
			split.keys("echo \"in $PWD\"\r")
			split.see("in " + place.Dir)

			u.keys("exit 255\r") // no lost link, and no wait for the split
			u.prompt = "ready>"
			u.see("[255]")
			u.awaitName("")
			split.do("true")
			if n := logins(server); n != 1 {
				t.Errorf("%d logins", n)
			}
		})
	}
}

func TestATypedSSHComesBackToItsFolder(t *testing.T) {
	server := serverWithPrompt(t, sshd.Options{})
	u := start(t, "bash")
	u.seePrompt()
	u.logInByTyping(server, "")
	dir := filepath.Join(server.Home, `it's \$(here)`)
	u.write(`it's \$(here)/file`, "")
	u.do("cd it*")
	u.awaitAdoption(dir)
	u.keys("printf '\\e[?1049hfull%s' screen; read x\r")
	u.see("fullscreen")

	server.Proxy.Cut()
	u.see("The connection to box was lost.")
	u.await("a new login", func() bool { return logins(server) == 2 })
	u.awaitAdoption(dir)
	u.expectPlace(u.failAndAsk(), "box", "", "Let the agent act as "+server.User+" on box?")

	// A refused key is not tried again and again, and what is typed meanwhile reaches no shell.
	if err := os.Remove(server.AuthorizedKeys); err != nil {
		t.Fatal(err)
	}
	server.Proxy.Cut()
	u.see("Enter connects")
	u.keys("touch ~/dropped")
	u.ctrl('d')
	u.see("[255]")
	u.prompt = "ready>"
	u.atCursor(u.prompt)
}

func TestOtherSSHLinesRunAsTyped(t *testing.T) {
	server := sshd.Start(t, sshd.Options{})
	u := start(t, "bash")
	u.seePrompt()
	ssh := "ssh -F " + server.ConfigFile
	for i, line := range []string{
		ssh + " box 'echo x >>runs; exit 7'",
		ssh + " -t box 'echo x >>runs; exit 7'",
		"echo 'echo x >>runs; exit 7' | " + ssh + " box",
		ssh + " -o 'RemoteCommand=echo x >>runs; exit 7' box",
	} {
		u.keys("clear; " + line + "\r")
		u.await("its end", func() bool { return next[CommandEnded](u).Status == 7 })
		u.atCursor(u.prompt)
		if runs, _ := os.ReadFile(server.Home + "/runs"); len(runs) != 2*(i+1) || strings.Count(server.Log(), "Starting session") != i+1 {
			t.Fatalf("%s left %q, after:\n%s", line, runs, server.Log())
		}
	}
}

func TestATypedSSHWithAPasswordIsAskedForItOnce(t *testing.T) {
	if !sshd.AsRoot(t) {
		return
	}
	server := serverWithPrompt(t, sshd.Options{Sudoers: sshd.SudoWithout, ServerConfig: []string{"PasswordAuthentication yes"}})
	u := start(t, "bash")
	u.seePrompt()
	u.keys("clear; ssh -o PubkeyAuthentication=no -F " + server.ConfigFile + " box\r")
	u.see("password:")
	u.keys(sshd.AccountPassword + "\r")
	u.home, u.prompt = server.Home, remotePrompt
	u.awaitAdoption(server.Home)
	u.expectPlace(u.failAndAsk(), "box", "", "Let the agent act as sam on box?")

	u.keys("clear; sudo env PS1='root@box:ready# ' bash --norc\r")
	u.prompt = "root@box:ready#"
	u.atCursor(u.prompt)
	u.expectPlace(u.failAndAsk(), "box", "root", "Let the agent act as root on box?")
}

func TestATypedSSHFreesItsForwardsAsItEnds(t *testing.T) {
	server := serverWithPrompt(t, sshd.Options{})
	u := start(t, "bash")
	u.seePrompt()
	near := server.Dir + "/near"
	u.logInByTyping(server, fmt.Sprintf("-L %s:127.0.0.1:%d", near, server.DirectPort))
	forwards := func() bool {
		conn, err := net.Dial("unix", near)
		if err != nil {
			return false
		}
		defer conn.Close()
		greeting, _ := bufio.NewReader(conn).ReadString('\n')
		return strings.HasPrefix(greeting, "SSH-")
	}
	if !forwards() {
		t.Error("nothing is forwarded")
	}
	u.keys("exit 3\r")
	u.see("[3]")
	if forwards() {
		t.Error("the forward has outlived its command")
	}
}

func TestATypedSSHUsesTheUsersOwnMaster(t *testing.T) {
	server := serverWithPrompt(t, sshd.Options{})
	u := start(t, "bash")
	u.seePrompt()
	socket := server.Dir + "/master"
	u.logInByTyping(server, "-o ControlMaster=auto -o ControlPath="+socket)
	if got := u.Location().Typed.Settings.ControlSocket; got != socket || logins(server) != 1 {
		t.Errorf("%d logins, and the socket is %s", logins(server), got)
	}
	u.keys("\r~.")
	u.see("[255]")
}

func TestTheNameFollowsTheActivePaneOfTmux(t *testing.T) {
	check := func(u *user, outer string) {
		far := sshd.Start(u.t, sshd.Options{Alias: "db"})
		if err := os.WriteFile(far.Home+"/.profile", []byte("PS1='me@db:ready$ '\n"), 0o600); err != nil {
			u.t.Fatal(err)
		}
		shell := fmt.Sprintf(`"env PS1='%s ' bash --norc"`, strings.ReplaceAll(u.prompt, "$", `\$`))
		u.keys(u.multiplexer("tmux") + " new " + shell + ` \; set -g default-command ` + shell + "\r")
		u.see("0:")
		u.atCursor(u.prompt)
		inner := strings.TrimSuffix("db through "+outer, " through ")
		u.keys("ssh -F " + far.ConfigFile + " db\r")
		u.atCursor("me@db:ready$")
		u.awaitName(inner)
		for _, step := range []struct{ key, name string }{{"c", outer}, {"p", inner}} {
			u.ctrl('b')
			u.keys(step.key)
			u.awaitName(step.name)
		}
		u.keys("exit\r")
		u.awaitName(outer)
	}
	eachShell(t, "bash", func(u *user) { check(u, "") })
	t.Run("remote", func(t *testing.T) { eachRemoteShell(t, "bash", func(u *user, _ *sshd.Server) { check(u, "box") }) })
	t.Run("after a typed ssh", func(t *testing.T) {
		server := serverWithPrompt(t, sshd.Options{})
		u := start(t, "bash")
		u.seePrompt()
		u.logInByTyping(server, "")
		check(u, "box")
	})
}
