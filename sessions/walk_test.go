package sessions

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"hearth/internal/ask"
	"hearth/internal/testkit/container"
	"hearth/internal/testkit/sshd"
)

// A login that waits for a password opens its terminal after that of a later ssh in another pane.
func TestALoginThatAnotherPaneOvertook(t *testing.T) {
	for _, pythonHere := range []bool{true, false} {
		t.Run(map[bool]string{true: "python here", false: "python there"}[pythonHere], func(t *testing.T) {
			server := sshd.Start(t, sshd.Options{})
			other, u := start(t, "bash"), start(t, "bash")
			u.seePrompt()
			u.write("gate", "while ! test -e "+u.home+"/open; do sleep .05; done\n")
			gate := u.home
			u.keys("clear; ssh -F " + server.ConfigFile + " -o PermitLocalCommand=yes -o 'LocalCommand=sh gate' box\r")
			other.seePrompt()
			other.typeSSH(server)
			time.Sleep(5 * time.Second) // past the slack of the clocks
			if err := os.WriteFile(gate+"/open", nil, 0o600); err != nil {
				t.Fatal(err)
			}
			u.home, u.prompt = server.Home, remotePrompt
			u.atCursor(u.prompt)
			python := map[bool]*user{true: u, false: other}[pythonHere]
			python.keys("cd /; python3 -q\r")
			python.atCursor(">>>")

			place := u.locate()
			if strings.Contains(u.screen(), "hearth.") {
				t.Fatalf("python got Hearth's line:\n%s", u.screen())
			}
			if asked := u.questions(); place.Program != nil || !strings.Contains(asked, "cannot tell") {
				t.Errorf("in %q with %v, after %q", place.Dir, place.Program, asked)
			}
		})
	}
}

func TestLeavingEachPlace(t *testing.T) {
	if !sshd.AsRoot(t) {
		return
	}
	server := sshd.Start(t, sshd.Options{Sudoers: sshd.SudoWithout})
	u := start(t, "bash")
	u.seePrompt()
	expect := func(host, way string) {
		t.Helper()
		line := u.askAgent("where" + syntax)
		if line.Place == nil {
			line.Place = new(u.locate())
		}
		for _, place := range []Place{*line.Place, u.locate()} {
			u.atCursor(u.prompt)
			if asked := u.questions(); strings.Contains(asked, "cannot tell") {
				t.Fatal(asked, u.screen())
			}
			u.expectPlace(place, host, way, "")
		}
	}
	u.typeSSH(server)
	expect("box", "")
	for _, inTmux := range []bool{false, true} {
		if inTmux {
			u.descend("tmux -f /dev/null -S ~/socket")
			expect("box", "")
		}
		u.keys("clear; sudo env PS1='root@box:ready# ' HISTFILE= bash --norc\r")
		u.prompt = "root@box:ready#"
		u.atCursor(u.prompt)
		expect("box", "root")
		u.ctrl('d')
		u.prompt = remotePrompt
		u.atCursor(u.prompt)
		expect("box", "")
	}
	u.keys("exit\r")
	u.see("[exited]")
	u.atCursor(u.prompt)
	expect("box", "")
	server.Proxy.Cut()
	u.see("was lost")
	u.awaitAdoption(server.Home)
	expect("box", "")
	u.ctrl('d')
	u.prompt = "ready>"
	u.atCursor(u.prompt)
	expect("", "")
}

func TestBusyBoxAfterATypedSSH(t *testing.T) {
	server := sshd.Start(t, sshd.Options{Shell: "busybox"})
	u := start(t, "bash")
	u.seePrompt()
	u.typeSSH(server)
	u.expectPlace(u.failAndAsk(), "box", "", "Let the agent act as "+server.User+" on box?")
}

func TestWindowsAndSessionsOfScreen(t *testing.T) {
	u := start(t, "bash")
	u.seePrompt()
	screen := u.multiplexer("screen")
	u.do(screen + " -dmS first bash")
	t.Cleanup(func() { _ = exec.Command("sh", "-c", screen+" -S first -X quit").Run() }) // it may have ended
	u.descend(screen + " -S second bash")
	u.do("cd /usr")
	u.ctrl('a')
	u.keys("c")
	u.await("the new window", func() bool { return !strings.Contains(u.screen(), "done") })
	u.atCursor(u.prompt)
	u.do("cd /var")
	for _, dir := range []string{"/var", "/usr"} {
		if place := u.askAgent("where?").Place; place == nil || place.Dir != dir {
			t.Fatalf("not in %s:\n%s", dir, u.screen())
		}
		u.ctrl('a')
		u.keys("n")
		u.await("the other window", func() bool { return !strings.Contains(u.screen(), "cd "+dir) })
		u.atCursor(u.prompt)
	}
}

func TestAScriptThatEntersAContainer(t *testing.T) {
	if !sshd.AsRoot(t) {
		return
	}
	for _, how := range []string{"exec", ""} {
		t.Run(how, func(t *testing.T) {
			box := container.Start(t, "web")
			u := start(t, "bash")
			u.seePrompt()
			u.write("enter", how+" "+box.Bin+"/docker exec -it web env PS1='/in # ' busybox sh\necho left\n")
			u.keys("clear; sh enter\r")
			u.prompt = "/in #"
			u.atCursor(u.prompt)
			if _, err := u.Locate(t.Context()); !errors.Is(err, ask.ErrNobody) {
				t.Fatalf("without the user's word: %v", err)
			}
			if place := u.failAndAsk(); len(place.Route) != 1 {
				t.Errorf("the route is %q", place.Route)
			}
		})
	}
}
