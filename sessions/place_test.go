package sessions

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hearth/internal/ask"
	"hearth/internal/testkit/container"
	"hearth/internal/testkit/sshd"
	"hearth/sessions/route"
	"hearth/vt"
)

// Ask agrees to everything, and knows the test account's password.
func (u *user) Ask(_ context.Context, q ask.Question) (ask.Answer, error) {
	u.asked = append(u.asked, q)
	return ask.Answer{Text: sshd.AccountPassword}, nil
}

func (*user) Notice(string) {}

func (u *user) locate() Place {
	u.t.Helper()
	place, err := u.Locate(ask.With(u.t.Context(), u))
	if err != nil {
		u.t.Fatalf("%v; the screen is:\n%s", err, u.screen())
	}
	return place
}

// questions returns the titles of those that were asked since the last call.
func (u *user) questions() string {
	var titles []string
	for _, q := range u.asked {
		titles = append(titles, q.Title)
	}
	u.asked = nil
	return strings.Join(titles, " | ")
}

// atCursor waits until the cursor is after a prompt, which works in tmux too.
func (u *user) atCursor(prompt string) {
	u.t.Helper()
	u.await("the prompt "+prompt, func() bool {
		u.mu.Lock()
		defer u.mu.Unlock()
		return strings.HasSuffix(u.term.BeforeCursor(), prompt+" ")
	})
}

// do enters a line in whichever shell has the pane, and waits for its end.
func (u *user) do(line string) {
	u.t.Helper()
	u.runs++
	u.keys(fmt.Sprintf("%s; echo do''ne %d\r", line, u.runs))
	u.see(fmt.Sprint("done ", u.runs))
	u.atCursor(u.prompt)
}

// descend enters a line that starts another shell, and waits until that takes commands.
func (u *user) descend(line string) {
	u.t.Helper()
	u.keys("clear; echo le''ft\r")
	u.see("left")
	u.atCursor(u.prompt)
	u.keys("clear; " + line + "\r")
	u.await("the inner shell", func() bool { return !strings.Contains(u.screen(), "left") })
	u.atCursor(u.prompt)
}

// failAndAsk does what a user does before they call the agent, and checks that the run knows all of it.
func (u *user) failAndAsk() Place {
	u.t.Helper()
	const failing = `sh -c 'echo no spa""ce; exit 28'`
	dir := filepath.Join(u.home, "other place")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		u.t.Fatal(err)
	}
	u.do("cd '" + dir + "'; export KUBECONFIG='/a b'")
	u.keys(failing + "\r")
	u.see("no space")
	u.atCursor(u.prompt)
	var place Place
	for _, goal := range []string{"why isn't it ok?", "and; $(now)"} { // an agent line is no command
		u.keys("agent " + goal + "\r")
		line := next[AgentLine](u)
		if line.Place == nil {
			line.Place = new(u.locate())
		}
		place = *line.Place
		if err := u.Confirm(ask.With(u.t.Context(), u), place); err != nil {
			u.t.Fatal(err)
		}
		if last := place.Last; line.Goal != goal || place.Dir != dir || place.Env.Get("KUBECONFIG") != "/a b" || place.Note != "" ||
			last == nil || last.Status != 28 || !strings.Contains(last.Output, "no space") || last.Line != failing && last.Line != "" {
			place.Env = nil
			u.t.Fatalf("%q in %+v after %+v; the screen is:\n%s", line.Goal, place, last, u.screen())
		}
		u.await("the line to stay", func() bool { return strings.Contains(u.screen(), goal[len(goal)-5:]) })
		u.atCursor(u.prompt)
	}
	if screen := u.screen(); strings.Contains(screen, "/hearth.") {
		u.t.Errorf("the screen shows what Hearth typed:\n%s", screen)
	}
	return place
}

func (u *user) expectPlace(place Place, host, way, questions string) {
	u.t.Helper()
	name := ""
	if place.Host != nil {
		name = place.Host.Name
	}
	if asked := u.questions(); name != host || place.Route.String() != way || asked != questions {
		u.t.Errorf("the place is %q, then %q, after the questions %q", name, place.Route, asked)
	}
}

func TestTheOwnShellTellsItsVariables(t *testing.T) {
	check := func(u *user) {
		if place := u.failAndAsk(); !place.Own || place.Last.Line == "" {
			u.t.Errorf("own is %t after %+v", place.Own, place.Last)
		}
		u.do("export KUBECONFIG=/later")
		u.keys("echo half")
		if got := u.locate().Env.Get("KUBECONFIG"); got != "/later" {
			u.t.Errorf("without an agent line, the variable is %q", got)
		}
		u.keys("''-typed\r")
		u.see("\nhalf-typed")
		u.keys("clear; env KUBECONFIG=/its sh -c 'echo re\"\"ading; read x'\r")
		u.see("reading")
		if place := u.locate(); place.Env.Get("KUBECONFIG") != "/its" || place.Program.Name() != "sh" || u.questions() != "" {
			u.t.Errorf("in the program %q, the variable is %q", place.Program.Name(), place.Env.Get("KUBECONFIG"))
		}
	}
	eachShell(t, "bash,zsh,fish", check)
	t.Run("remote", func(t *testing.T) { eachRemoteShell(t, "bash,zsh,fish", func(u *user, _ *sshd.Server) { check(u) }) })
}

// multiplexer returns a command line that starts tmux or screen on a socket of the test's own, and ends that with the test.
func (u *user) multiplexer(name string) string {
	dir, err := os.MkdirTemp("", "mux") // a socket's path is short
	if err != nil {
		u.t.Fatal(err)
	}
	line, end := "tmux -f /dev/null -S "+dir+"/s", "kill-server"
	if name == "screen" {
		line, end = "env SCREENDIR="+dir+" screen -q -c /dev/null", "-X quit"
	}
	u.t.Cleanup(func() {
		_ = exec.Command("sh", "-c", line+" "+end).Run() // it may have ended
		os.RemoveAll(dir)
	})
	return line
}

func TestInnerShells(t *testing.T) {
	for _, c := range []struct{ outer, multiplexer, inner string }{
		{"zsh", "", "bash"}, {"bash", "", "exec zsh"}, {"zsh", "", "exec zsh"}, {"bash", "", "fish"}, {"bash", "", "dash"},
		{"bash", "", "script -qc bash /dev/null"},
		{"bash", "tmux", "new bash"}, {"bash", "tmux", "new zsh"}, {"bash", "tmux", "new fish"}, {"bash", "screen", "bash"},
	} {
		t.Run(c.outer+" "+c.multiplexer+" "+c.inner, func(t *testing.T) {
			u := start(t, c.outer)
			u.seePrompt()
			if c.multiplexer != "" {
				c.inner = u.multiplexer(c.multiplexer) + " " + c.inner
			}
			u.descend(c.inner)
			place := u.failAndAsk()
			u.expectPlace(place, "", "", "")
			if place.Own || place.Last.Line == "" && c.inner != "dash" {
				t.Errorf("own is %t after %+v", place.Own, place.Last)
			}
		})
	}
}

func TestATmuxThatWasStartedElsewhere(t *testing.T) {
	// elsewhere is a command that runs its last argument as a line of shell.
	check := func(u *user, host string, elsewhere ...string) {
		tmux := u.multiplexer("tmux")
		shell := fmt.Sprintf(`"env PS1='%s ' bash --norc"`, strings.ReplaceAll(u.prompt, "$", `\$`))
		line := tmux + " new -d -c / " + shell + ` \; set -g default-command ` + shell
		out, err := exec.Command(elsewhere[0], append(elsewhere[1:], line)...).CombinedOutput()
		if err != nil {
			u.t.Fatal(string(out))
		}
		u.descend(tmux + " attach")
		u.ctrl('b')
		u.keys("c")
		u.see("- 1:") // the clock may show "1:" too
		u.atCursor(u.prompt)
		u.keys("agent after the prefix\r")
		if line := next[AgentLine](u); line.Goal != "after the prefix" || line.Place == nil {
			u.t.Fatalf("got %+v", line)
		}
		u.atCursor(u.prompt)
		u.expectPlace(u.failAndAsk(), host, "", "")

		u.keys("clear; " + quietVim + " notes\r")
		u.see("[New")
		u.keys("agent in an editor\rsecond line")
		u.see("agent in an editor\nsecond line")
		place := u.locate()
		if place.Program.Name() != "vim" || filepath.Base(place.Dir) != "other place" || place.Env.Get("KUBECONFIG") == "" {
			u.t.Errorf("%q has the pane, in %q", place.Program.Name(), place.Dir)
		}
	}
	eachShell(t, "bash", func(u *user) { check(u, "", "sh", "-c") })
	t.Run("remote", func(t *testing.T) {
		eachRemoteShell(t, "bash", func(u *user, s *sshd.Server) { check(u, "box", "ssh", "-F", s.ConfigFile, s.Alias) })
	})
}

func TestAHalfTypedLineIsNeverRun(t *testing.T) {
	u := start(t, "bash")
	u.seePrompt()
	u.descend("bash")
	u.keys("touch made")
	if place := u.locate(); place.Note == "" || place.Dir != u.home {
		t.Errorf("in %q, with the note %q", place.Dir, place.Note)
	}
	u.keys(" \\\r")
	u.atCursor(">")
	u.locate()
	u.keys("agent\r")
	u.await("the files", func() bool { _, err := os.Stat(u.home + "/agent"); return err == nil })
	if entries, _ := filepath.Glob(u.home + "/[^.]*"); len(entries) != 2 {
		t.Errorf("the line made %v", entries)
	}
}

func TestATypedSSHIsFollowed(t *testing.T) {
	for _, inTmux := range []bool{false, true} {
		t.Run(fmt.Sprint("in tmux ", inTmux), func(t *testing.T) {
			server := sshd.Start(t, sshd.Options{Alias: "web"})
			u := start(t, "bash")
			u.seePrompt()
			if inTmux {
				u.descend(u.multiplexer("tmux") + " new bash")
			}
			u.keys("clear; ssh -F " + server.ConfigFile + " web\r")
			u.home, u.prompt = server.Home, remotePrompt
			u.write(".profile", "PS1='me@box:ready$ '\n")
			u.atCursor(u.prompt)
			if _, err := u.Locate(t.Context()); !errors.Is(err, ask.ErrNobody) {
				t.Fatalf("without the user's word: %v", err)
			}
			u.expectPlace(u.failAndAsk(), "web", "", "Let the agent act as "+server.User+" on web?")

			// From there, on to a host that only the first can name.
			far := sshd.Start(t, sshd.Options{Alias: "db"})
			u.home, u.prompt = far.Home, "me@db:ready$"
			u.write(".profile", "PS1='me@db:ready$ '\n")
			u.keys("clear; ssh -F " + far.ConfigFile + " db\r")
			u.atCursor(u.prompt)
			u.expectPlace(u.failAndAsk(), "web", "db", "Let the agent act on db through web?")
		})
	}
}

func TestSudoAndSuAreFollowed(t *testing.T) {
	if !sshd.AsRoot(t) {
		return
	}
	for line, question := range map[string]string{
		"sudo -i":   "sudo password on box",
		"sudo su -": "sudo password on box",
		"su":        "Password of root on box",
	} {
		t.Run(line, func(t *testing.T) {
			u := connect(t, sshd.Start(t, sshd.Options{Sudoers: sshd.SudoWithPassword}))
			u.seePrompt()
			u.keys("clear; " + line + "\r")
			u.see("assword")
			u.keys(sshd.AccountPassword + "\r")
			u.await("root's prompt", func() bool { return strings.Count(u.screen(), "\n") > 0 && u.showsPrompt(nil) })
			u.keys("PS1='root@box:ready# '\r")
			u.prompt = "root@box:ready#"
			u.atCursor(u.prompt)
			place := u.failAndAsk()
			u.expectPlace(place, "box", "root", "Let the agent act as root on box? | "+question)
			if got := place.Route.Passwords(); len(got) != 1 {
				t.Errorf("%d passwords are known", len(got))
			}

			u.keys("exit\r")
			u.prompt = remotePrompt
			u.seePrompt()
			u.expectPlace(u.locate(), "box", "", "")
		})
	}
}

func TestAProgramUnderSudoIsNoOtherPlace(t *testing.T) {
	if !sshd.AsRoot(t) {
		return
	}
	u := connect(t, sshd.Start(t, sshd.Options{Sudoers: sshd.SudoWithout}))
	u.seePrompt()
	u.keys("clear; sudo sh -c 'echo re\"\"ading; read x'\r")
	u.see("reading")
	u.expectPlace(u.locate(), "box", "", "")
}

func TestAContainerIsFollowed(t *testing.T) {
	for line, kind := range map[string]route.Kind{
		"docker exec -it web": route.Container, "podman exec -ti -w / web": route.Container, "kubectl -n shop exec -it web --": route.Pod,
	} {
		t.Run(line, func(t *testing.T) {
			box := container.Start(t, "web")
			u := start(t, "bash")
			u.seePrompt()
			u.do("PATH=" + box.Bin + ":$PATH")
			u.keys("clear; " + line + " env PS1='/in # ' sh\r")
			u.prompt = "/in #"
			u.atCursor(u.prompt)
			name := string(kind) + " web"
			u.expectPlace(u.failAndAsk(), "", name, "Let the agent act in "+name+" on this computer?")
		})
	}
}

func TestAWayThatCannotBeFollowedIsAskedAbout(t *testing.T) {
	u := start(t, "bash")
	u.seePrompt()
	u.write("mosh", "#!/bin/sh\nprintf 'me@far:~$ '; read line\n")
	u.do("chmod +x mosh")
	u.keys("clear; ./mosh far\r")
	u.atCursor("me@far:~$")
	if _, err := u.Locate(t.Context()); !errors.Is(err, ask.ErrNobody) {
		t.Errorf("without the user's word: %v", err)
	}
	u.expectPlace(u.locate(), "", "", "Hearth cannot tell where this pane is")
}

func TestAnInnerShellGetsTheIntegration(t *testing.T) {
	for _, name := range []string{"bash", "zsh", "fish"} {
		t.Run(name, func(t *testing.T) {
			server := sshd.Start(t, sshd.Options{Shell: name})
			connect(t, server).Close() // for its start-up files
			u := start(t, "bash")
			u.seePrompt()
			u.keys("clear; ssh -F " + server.ConfigFile + " box\r")
			u.home, u.prompt = server.Home, remotePrompt
			u.atCursor(u.prompt)
			u.failAndAsk()
			u.TakeEvents()

			u.keys("export KUBECONFIG=/later; sh -c 'exit 9'\r")
			u.await("its end", func() bool { return next[CommandEnded](u).Status == 9 })
			u.atCursor(u.prompt)
			u.keys("agent it's")
			u.Press(vt.Key{Code: 'b', Text: "b", Mods: vt.Alt}) // a key that Hearth cannot follow, as a recall is
			u.keys("\r")
			line := next[AgentLine](u)
			if p := line.Place; line.Goal != "it's" || p.Host.Name != "box" || p.Last.Status != 9 || p.Env.Get("KUBECONFIG") != "/later" {
				t.Errorf("%q on %s after %+v", line.Goal, p.Host.Name, p.Last)
			}
		})
	}
}

func TestSudoAfterATypedSSH(t *testing.T) {
	if !sshd.AsRoot(t) {
		return
	}
	server := sshd.Start(t, sshd.Options{Sudoers: sshd.SudoWithout}) // it gives each login a mount namespace
	u := start(t, "bash")
	u.seePrompt()
	u.home, u.prompt = server.Home, "root@box:ready#"
	u.keys("clear; ssh -tF " + server.ConfigFile + " box \"sudo env PS1='root@box:ready# ' bash --norc\"\r")
	u.atCursor(u.prompt)
	u.expectPlace(u.failAndAsk(), "box", "root", "Let the agent act as sam on box? | Let the agent act as root on box?")
}

func TestAnotherMountNamespaceIsFollowed(t *testing.T) {
	if !sshd.AsRoot(t) {
		return
	}
	u := start(t, "bash")
	u.seePrompt()
	u.descend("unshare --mount bash")
	if place := u.failAndAsk(); len(place.Route) != 1 || place.Route[0].Kind != route.Namespace {
		t.Errorf("the route is %q", place.Route)
	}
}
