package sessions

import (
	"os"
	"strings"
	"testing"
	"time"

	"hearth/internal/testkit/sshd"
	"hearth/vt"
)

// syntax makes a file if a shell ever gets it.
const syntax = "; touch leaked"

// expectRun checks that the line that was just entered became a run, and that no shell ran it.
func (u *user) expectRun(goal string) AgentLine {
	u.t.Helper()
	leaked := func() bool { _, err := os.Stat(u.home + "/leaked"); return err == nil }
	var line AgentLine
	u.await("the agent line", func() (found bool) {
		for _, event := range u.TakeEvents() {
			if l, ok := event.(AgentLine); ok {
				line, found = l, true
			}
		}
		return found || leaked()
	})
	if line.Goal == goal {
		u.atCursor(u.prompt)
		u.do("true")
	}
	if line.Goal != goal || leaked() {
		u.t.Fatalf("the goal is %q, and the shell got the line: %t; the screen is:\n%s", line.Goal, leaked(), u.screen())
	}
	return line
}

func (u *user) askAgent(goal string) AgentLine {
	u.t.Helper()
	u.keys("agent " + goal + "\r")
	return u.expectRun(goal)
}

// eachInnerShell runs a check in the places where only the keys and the screen tell of an agent line.
func eachInnerShell(t *testing.T, check func(*user)) {
	inInnerShells(t, []string{"tmux bash", "tmux zsh", "tmux fish", "split bash", "screen bash", "ssh bash"}, check)
}

func inInnerShells(t *testing.T, names []string, check func(*user)) {
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			way, inner, _ := strings.Cut(name, " ")
			u := start(t, "bash")
			u.seePrompt()
			switch way {
			case "tmux":
				u.descend(u.multiplexer("tmux") + " new " + inner)
			case "split":
				u.descend(u.multiplexer("tmux") + ` new bash \; set -g pane-border-lines heavy \; splitw -h bash`)
			case "screen":
				u.descend(u.multiplexer("screen") + " bash")
			default:
				u.typeSSH(sshd.Start(t, sshd.Options{}))
			}
			check(u)
		})
	}
}

func (u *user) typeSSH(server *sshd.Server) {
	u.t.Helper()
	u.home, u.prompt = server.Home, remotePrompt
	u.write(".profile", "PS1='me@box:ready$ '\n")
	u.keys("clear; ssh -F " + server.ConfigFile + " box\r")
	u.atCursor(u.prompt)
}

func TestARecalledAgentLineIsTakenToo(t *testing.T) {
	inInnerShells(t, []string{"tmux zsh", "split bash", "screen bash"}, func(u *user) {
		u.do("true")
		const goal = "once more" + syntax
		u.askAgent(goal)
		u.Press(vt.Key{Code: vt.KeyUp}) // past the command by which askAgent checks the shell
		u.await("that command", func() (shown bool) {
			u.With(func(term *vt.Terminal) { shown = strings.HasSuffix(term.BeforeCursor(), "ne 2") })
			return shown
		})
		u.Press(vt.Key{Code: vt.KeyUp})
		u.keys("\r")
		u.expectRun(goal)
		u.ctrl('r')
		u.keys("once")
		u.see("search")
		u.await("the match", func() bool { return strings.Contains(u.screen(), "once_") || strings.Contains(u.screen(), "once'") })
		u.keys("\r")
		u.expectRun(goal)

		u.keys("echo $((6*7))% agent >>recalled\r")
		u.await("the first run", func() bool { _, err := os.Stat(u.home + "/recalled"); return err == nil })
		u.atCursor(u.prompt)
		u.Press(vt.Key{Code: vt.KeyUp})
		u.keys("\r")
		u.await("the user's own line", func() bool {
			text, _ := os.ReadFile(u.home + "/recalled")
			return string(text) == "42% agent\n42% agent\n"
		})
	})
}

func TestAnAgentLineAfterAProgramTookAKey(t *testing.T) {
	eachInnerShell(t, func(u *user) {
		u.keys("seq 7000 7100 | less\r")
		u.see("7010")
		u.keys(" q")
		u.atCursor(u.prompt)
		u.askAgent("what was that" + syntax)

		for _, line := range []string{"echo one > agent two", "echo 5x% agent three >> agent"} {
			u.keys(line + "\r")
		}
		u.await("the user's own lines", func() bool {
			text, _ := os.ReadFile(u.home + "/agent")
			return string(text) == "one two\n5x% agent three\n"
		})
	})
}

func TestAnAgentLineThatWraps(t *testing.T) {
	eachInnerShell(t, func(u *user) {
		goal := "warum läuft 日本語 nicht" + syntax + " # " + strings.Repeat("and so on, ", 14) + "why?"
		u.keys("agent " + goal)
		u.await("the echo", func() bool { return strings.Contains(strings.ReplaceAll(u.screen(), "\n", ""), "y?") })
		u.keys("\r")
		u.expectRun(goal)
		u.askAgent("and this" + syntax + " # " + strings.Repeat("very long, ", 200) + "why?")
	})
}

func TestAnAgentLineThatTheShellHasEdited(t *testing.T) {
	eachInnerShell(t, func(u *user) {
		u.write("nginx.conf", "")
		u.keys("agent explain ./ngi")
		u.Press(vt.Key{Code: vt.KeyTab})
		u.see("nginx.conf")
		u.keys("now" + syntax + "\r")
		u.expectRun("explain ./nginx.conf now" + syntax)

		u.keys("agent one" + syntax)
		u.Press(vt.Key{Code: 'b', Text: "b", Mods: vt.Alt})
		u.keys("leaked \r")
		u.expectRun("one" + syntax + " leaked")
	})
}

func TestAnAgentLineAfterKeysForTmux(t *testing.T) {
	for name, prepare := range map[string]func(*user){
		"copy mode": func(u *user) {
			u.ctrl('b')
			u.keys("[")
			u.see("[0/")
			u.keys("q")
		},
		"another prefix": func(u *user) {
			u.do("tmux set -g prefix C-q")
			u.ctrl('q')
			u.keys("z")
			u.see("*Z")
		},
		"the mouse": func(u *user) {
			u.do("tmux set -g mouse on")
			u.keys("ls")
			u.see("ready> ls")
			u.Report(func(*vt.Terminal) []byte { return []byte("\x1b[<0;3;3M\x1b[<0;3;3m") })
			u.atCursor(u.prompt)
		},
		"an arrow for a prompt": func(u *user) {
			u.prompt = "here →"
			u.do("PROMPT_COMMAND= PS1='here → '")
			u.keys("seq 7000 7100 | less\r")
			u.see("7010")
			u.keys("q")
			u.atCursor(u.prompt)
		},
		"synchronized panes": func(u *user) { u.do("tmux set -w synchronize-panes on") },
		"vi mode":            func(u *user) { u.do("set -o vi") },
	} {
		t.Run(name, func(t *testing.T) {
			u := start(t, "bash")
			u.seePrompt()
			u.descend(u.multiplexer("tmux") + ` new bash \; splitw -h bash`)
			prepare(u)
			u.askAgent("why" + syntax)
		})
	}
}

func TestAnAgentLineThatCtrlUWouldNotErase(t *testing.T) {
	for _, name := range []string{"bash", "zsh", "fish"} {
		t.Run(name, func(t *testing.T) {
			u := start(t, "bash")
			u.seePrompt()
			u.descend(u.multiplexer("tmux") + " new " + name)
			u.await("bracketed paste", func() (on bool) {
				u.With(func(term *vt.Terminal) { on = term.BracketsPaste() })
				return on
			})
			u.keys("agent explain ")
			u.Paste("this" + syntax + "\nand why?")
			u.see("and why?")
			u.keys("\r")
			u.expectRun("explain this" + syntax + " and why?")

			u.do(map[string]string{"bash": "set -o vi", "zsh": "bindkey -v", "fish": "fish_vi_key_bindings"}[name])
			u.keys("agent why" + syntax + "x\x1b")
			time.Sleep(600 * time.Millisecond) // or the shell reads Alt+x
			u.keys("x\r")
			if last := u.expectRun("why" + syntax).Place.Last; last.Status > 0 {
				t.Errorf("the last status is %d", last.Status)
			}
		})
	}
}

func TestAnAgentLineOverASlowLink(t *testing.T) {
	server := sshd.Start(t, sshd.Options{})
	u := start(t, "bash")
	u.seePrompt()
	u.typeSSH(server)
	server.Proxy.Delay(300 * time.Millisecond)
	u.keys("read -sn1\r")
	u.await("the program", u.cursorFollowsNothing)
	u.keys("q")
	u.atCursor(u.prompt)
	u.askAgent("why" + syntax)
	u.keys("echo one > agent two\r")
	u.await("the user's own line", func() bool { text, _ := os.ReadFile(u.home + "/agent"); return string(text) == "one two\n" })
}

func (u *user) cursorFollowsNothing() (nothing bool) {
	u.With(func(*vt.Terminal) { nothing = !u.cursorFollowsText() })
	return nothing
}
