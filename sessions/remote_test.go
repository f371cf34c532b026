package sessions

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/internal/ask"
	"hearth/internal/testkit/answers"
	"hearth/internal/testkit/sshd"
	"hearth/sessions/hosts"
	"hearth/sessions/internal/shell"
	"hearth/sessions/ssh"
	"hearth/store"
	"hearth/store/vault"
	"hearth/vt"
)

// remotePrompt is every remote shell's; all of them read it from a login file.
const remotePrompt = "me@box:ready$"

func writeRemoteStartFiles(u *user) {
	u.write(".profile", "PS1='me@box:ready$ '; export PS1\n")
	u.write(".zshrc", "PS1='me@box:ready$ '\nbindkey -e\n")
	u.write(".config/fish/config.fish",
		"set fish_greeting\nset fish_autosuggestion_enabled 0\nfunction fish_prompt; echo -n 'me@box:ready$ '; end\n")
	u.write(".local/share/fish/generated_completions/.keep", "")
}

func connect(t *testing.T, server *sshd.Server, given ...ask.Answer) *user {
	t.Helper()
	return connectWith(t, server, t.TempDir(), given...)
}

func connectWith(t testing.TB, server *sshd.Server, scriptDir string, given ...ask.Answer) *user {
	t.Helper()
	u := &user{t: t, home: server.Home, prompt: remotePrompt}
	writeRemoteStartFiles(u)
	records := store.New(t.TempDir())
	hostStore := hosts.NewStore(records, vault.New(records))
	hostStore.ConfigFile = server.ConfigFile
	_, asker := answers.With(t.Context(), given...)
	u.Pane = Start(Spec{
		Remote:    &Remote{Host: server.Alias, Store: hostStore, Asker: asker},
		Cols:      80,
		Rows:      24,
		Options:   vt.Options{Scrollback: 100},
		ScriptDir: scriptDir,
	}, u)
	t.Cleanup(func() {
		u.Close()
		<-u.done
		records.Close()
	})
	return u
}

func eachRemoteShell(t *testing.T, names string, test func(*user, *sshd.Server)) {
	for name := range strings.SplitSeq(names, ",") {
		t.Run(name, func(t *testing.T) {
			stage := t.TempDir()
			server := sshd.Start(t, sshd.Options{
				Shell:        name,
				ServerConfig: []string{"AcceptEnv XDG_RUNTIME_DIR"},
				ClientConfig: []string{"SetEnv XDG_RUNTIME_DIR=" + stage},
			})
			u := connect(t, server)
			u.seePrompt()
			if left, _ := filepath.Glob(stage + "/hearth.*"); len(left) > 0 {
				t.Errorf("left on the host: %v", left)
			}
			test(u, server)
		})
	}
}

func TestAStageThatIsGivenUpEarlyIsRemoved(t *testing.T) {
	u := connect(t, sshd.Start(t, sshd.Options{}))
	u.seePrompt()
	var conn *ssh.Conn
	u.With(func(*vt.Terminal) { conn = u.remote.conn })
	command, unstage := stage(t.Context(), conn, shell.StagingScript(shell.NewChannel(), "", u.agent))
	start := strings.TrimPrefix(command, "exec sh ")
	if _, err := os.Stat(start); err != nil {
		t.Fatal(err)
	}
	unstage()
	u.await("the files to go", func() bool { _, err := os.Stat(start); return err != nil })
}

func TestAgentLineOnAHost(t *testing.T) {
	eachRemoteShell(t, "bash,zsh,fish,dash,busybox", func(u *user, server *sshd.Server) {
		u.write("it's here/file", "")
		u.run("cd it*")
		u.keys("agent why didn't it start?\r")
		line, want := u.expectGoal("why didn't it start?"), filepath.Join(server.Home, "it's here")
		if !line.Place.Own || line.Place.Dir != want || u.Directory() != want {
			u.t.Errorf("%+v in %q", line, u.Directory())
		}

		u.keys("clear; printf 'Password: '; head -n1 >typed\r")
		u.await("the question", func() bool { return u.screen() == "Password:" })
		u.keys("agent secret\r")
		u.await("the answer", func() bool { typed, _ := os.ReadFile(want + "/typed"); return string(typed) == "agent secret\n" })
		u.seePrompt()
		u.Resize(50, 10, 8, 16)
		u.await("the new size", func() bool { u.run("stty size"); return strings.Contains(u.screen(), "10 50") })
		u.keys("exit 4\r")
		if got := next[Exited](u); got.Status != 4 {
			u.t.Errorf("%+v", got)
		}
	})
}

func TestDroppedLinkKeepsTheScreenAndReconnects(t *testing.T) {
	eachRemoteShell(t, "bash,busybox", func(u *user, server *sshd.Server) {
		u.write("sub/file", "")
		u.run("cd sub")
		u.await("the directory", func() bool { return u.ReportedDirectory() == server.Home+"/sub" })
		u.keys(`printf '\033[?1049h\033[?1003hfull'; cat` + "\r")
		u.await("the program", func() bool { return strings.TrimSpace(u.screen()) == "full" })
		server.Proxy.Refuse(true)
		server.Proxy.Cut()
		u.see("Reconnecting in")
		u.ctrl('c') // as people do on a dead link
		server.Proxy.Refuse(false)
		u.await("a connection", func() bool { u.keys("#"); return u.Link() == Connected })
		u.keys("touch end-of-a-torn-line\r")
		u.seePrompt()
		u.With(func(term *vt.Terminal) {
			if term.WantsMouse() || !strings.Contains(term.ScreenText(), "done 1") || !strings.Contains(term.ScreenText(), "lost") {
				u.t.Errorf("the screen is:\n%s", term.ScreenText())
			}
		})
		u.run("ls")
		if !strings.HasPrefix(u.screen(), "file\ndone") {
			u.t.Errorf("the screen is:\n%s", u.screen())
		}
	})
}

func TestRefusedLoginWaitsForEnter(t *testing.T) {
	server := sshd.Start(t, sshd.Options{UnknownHost: true})
	u := connect(t, server)
	u.see("Enter connects")
	if accepted, _ := server.Proxy.Connections(); accepted != 1 || u.Link() != Down {
		t.Errorf("%d connections, link %d", accepted, u.Link())
	}
	u.ctrl('d')
	if got := next[Exited](u); got.Status == 0 {
		t.Errorf("%+v", got)
	}
}

func TestPasswordAndBanner(t *testing.T) {
	server := sshd.StartLogin(t, sshd.Login{Password: "sesame", Banner: "Welcome \x1b[2Jaboard"}, sshd.Options{})
	u := connect(t, server, ask.Answer{Text: "wrong"}, ask.Answer{Text: "sesame"})
	u.see("Welcome")
	u.seePrompt()
}

func TestPanesShareAConnectionAndADirectory(t *testing.T) {
	eachRemoteShell(t, "zsh", func(u *user, server *sshd.Server) {
		u.write("sub/file", "")
		u.run("cd sub")
		other := &user{t: u.t, prompt: remotePrompt}
		other.Pane = Start(Spec{Remote: &u.remote.Remote, Beside: u.Pane, Cols: 200, Rows: 9, ScriptDir: u.t.TempDir()}, other)
		defer func() { other.Close(); <-other.done }()
		other.seePrompt()
		other.run("pwd")
		if accepted, _ := server.Proxy.Connections(); accepted != 1 || !strings.HasPrefix(other.screen(), server.Home+"/sub\n") {
			u.t.Errorf("%d connections; the screen is:\n%s", accepted, other.screen())
		}
	})
}
