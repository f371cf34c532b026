package sessions

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/internal/testkit/sshd"
	"hearth/sessions/internal/shell"
	"hearth/vt"
)

// startLogged starts a shell, and returns a function that waits for the next reported command.
func startLogged(t *testing.T, name string) (*user, func() Command) {
	t.Helper()
	commands := make(chan Command, 100)
	u := startWith(t, Spec{Program: []string{name}, ScriptDir: t.TempDir(), OnCommand: func(c Command) { commands <- c }})
	u.seePrompt()
	return u, func() Command {
		t.Helper()
		u.await("a reported command", func() bool { return len(commands) > 0 })
		u.seePrompt()
		return <-commands
	}
}

func TestCommandsAreReportedExactlyAsTyped(t *testing.T) {
	for _, name := range []string{"bash", "zsh", "fish"} {
		t.Run(name, func(t *testing.T) {
			u, next := startLogged(t, name)
			expect := func(text string, status int) Command {
				t.Helper()
				got := next()
				if got.Text != text || got.Status != status || got.Host != "" {
					t.Fatalf("got %+v, want %q with status %d", got, text, status)
				}
				return got
			}
			if err := os.Mkdir(filepath.Join(u.home, "sub"), 0o700); err != nil {
				t.Fatal(err)
			}
			u.keys("cd sub\r")
			if got := expect("cd sub", 0); strings.HasSuffix(got.Dir, "/sub") {
				t.Errorf("cd was run in %s", got.Dir)
			}
			u.keys("sh -c 'exit 7' '100%0A \\n é'\r")
			if got := expect(`sh -c 'exit 7' '100%0A \n é'`, 7); !strings.HasSuffix(got.Dir, "/sub") {
				t.Errorf("it was run in %s", got.Dir)
			}
			u.keys(" true private\r")
			expect(" true private", 0)

			u.keys("true 'one\rtwo'\r")
			expect("true 'one\ntwo'", 0)

			// As a program on another host could: marks that are not this shell's.
			const marks = `sh -c 'printf "\033]133;D;9\a\033]133;C\a"; exit 4'`
			u.keys(marks + "\r")
			expect(marks, 4)
		})
	}
}

func TestALeadingSpaceSurvivesZshsHistoryOptions(t *testing.T) {
	u, next := startLogged(t, "zsh")
	u.keys("setopt histreduceblanks\r")
	next()
	u.keys(" true private\r")
	if got := next(); !strings.HasPrefix(got.Text, " ") {
		t.Errorf("got %q", got.Text)
	}
}

func TestAnAnswerToReadIsNoPartOfTheCommand(t *testing.T) {
	u, next := startLogged(t, "bash")
	const line = `read -e -p "word$((1+1))? " answer`
	u.keys(line + "\r")
	u.see("word2?")
	u.keys("hunter2\r")
	if got := next(); got.Text != line {
		t.Errorf("got %q", got.Text)
	}
}

func TestALineThatHearthPastesIntoFishIsNoCommand(t *testing.T) {
	u, next := startLogged(t, "fish")
	u.Paste(shell.TypedForHooked("echo agent$((1+1))"))
	u.keys("\r")
	u.see("agent2")
	u.seePrompt()
	u.keys("true mine\r")
	got := next()
	if strings.HasPrefix(got.Text, " ") { // an older fish keeps the space
		got = next()
	}
	if got.Text != "true mine" {
		t.Errorf("got %q", got.Text)
	}
}

func TestACommandOnAHostIsReportedAlsoIfThePaneCloses(t *testing.T) {
	server := sshd.Start(t, sshd.Options{Shell: "bash"})
	u := connect(t, server)
	u.seePrompt()
	commands := make(chan Command, 1)
	u.With(func(*vt.Terminal) { u.onCommand = func(c Command) { commands <- c } })
	u.keys("echo begun$((1+1)); cat\r")
	u.see("begun2")
	u.Close()
	u.await("the command", func() bool { return len(commands) > 0 })
	if got := <-commands; got.Text != "echo begun$((1+1)); cat" || got.Host != server.Alias || got.Dir != server.Home || got.Status != -1 {
		t.Errorf("got %+v", got)
	}
}

func TestCommandsAfterATypedSSHHaveItsHost(t *testing.T) {
	server := serverWithPrompt(t, sshd.Options{Shell: "bash"})
	u, next := startLogged(t, "bash")
	u.logInByTyping(server, "")
	u.keys("sh -c 'exit 9'\r")
	if got := next(); got.Text != "sh -c 'exit 9'" || got.Host != "box" || got.Dir != server.Home || got.Status != 9 {
		t.Errorf("on the host: %+v", got)
	}
	if host, dir := u.CommandPlace(); host != "box" || dir != server.Home {
		t.Errorf("the place is %s:%s", host, dir)
	}
	u.keys("exit 5\r")
	u.prompt = "ready>"
	if got := next(); !strings.Contains(got.Text, "ssh") || got.Host != "" || got.Status != 5 {
		t.Errorf("back here: %+v", got)
	}
}

func TestOutputCannotForgeTheTextOfACommand(t *testing.T) {
	for _, name := range []string{"bash", "zsh", "fish"} {
		t.Run(name, func(t *testing.T) {
			u, next := startLogged(t, name)
			u.write("forged", "\x1b]133;D;0\a\x1b]7770;x;9;typed;echo forged\a\x1b]133;A\a$ echo forged\n\x1b]133;C\aout\n")
			u.keys("cat forged\r")
			next()
			var typed, forged vt.Command
			u.With(func(term *vt.Terminal) {
				forged, _ = term.CurrentCommand()
				typed, _ = term.Command(forged.ID - 1)
			})
			if typed.Text != "cat forged" || forged.Text != "" {
				t.Fatalf("the texts are %q and %q", typed.Text, forged.Text)
			}
			u.await("the same prompt", func() bool { return u.WaitsAt(typed.Origin) })
			u.keys("cd /")
			if u.WaitsAt(typed.Origin) {
				t.Error("a line that is begun passes for an empty prompt")
			}
			u.keys("\r")
			next()
			if u.WaitsAt(typed.Origin) {
				t.Error("another folder passes for the same")
			}
		})
	}
}
