package sessions

import (
	"strings"
	"testing"

	"hearth/vt"
)

func TestVariants(t *testing.T) {
	eachShell(t, "bash,zsh,fish,dash", func(u *user) {
		for line, ending := range map[string]string{"agent-ask": AgentAsk, "agent-plan": AgentPlan, "agent -plan": AgentPlan, "agent": ""} {
			u.keys(line + " what's (this)?\r")
			if got := u.expectGoal("what's (this)?"); got.Ending != ending {
				u.t.Errorf("%s: the ending is %q", line, got.Ending)
			}
		}
	})
}

func TestAnotherName(t *testing.T) {
	for _, name := range []string{"bash", "zsh", "fish", "dash"} {
		t.Run(name, func(t *testing.T) {
			u := startCalled(t, AgentCommand{Name: "Hey", IgnoreCase: true}, name)
			u.seePrompt()
			u.keys("agent not mine\r")
			u.run("true")
			u.keys("hEY-Ask it's here\r")
			if got := u.expectGoal("it's here"); got.Ending != AgentAsk {
				t.Errorf("the ending is %q", got.Ending)
			}
		})
	}
}

func TestNoNameCatchesNothing(t *testing.T) {
	for _, name := range []string{"bash", "zsh", "fish", "dash"} {
		t.Run(name, func(t *testing.T) {
			u := startCalled(t, AgentCommand{Off: true}, name)
			u.seePrompt()
			u.keys("agent x; -ask x; echo went' 'on\r")
			if name != "fish" { // fish drops a line with an unknown command
				u.see("went on")
			}
			u.run("true")
			for _, event := range u.TakeEvents() {
				if _, ok := event.(AgentLine); ok {
					t.Error("a line was caught")
				}
			}
		})
	}
}

func TestAgentKnowsTheLastCommand(t *testing.T) {
	eachShell(t, "bash,zsh,fish,dash", func(u *user) {
		const line = `sh -c 'echo no spa""ce; exit 28'`
		u.keys(line + "\r")
		u.see("no space")
		u.seePrompt()
		for range 2 { // an agent line is no command
			u.keys("agent fix that\r")
			last := u.expectGoal("fix that").Place.Last
			if u.shell.name == "dash" {
				if last == nil || last.Status != 28 || !strings.Contains(last.Output, line+"\nno space") {
					u.t.Fatalf("got %+v", last)
				}
			} else if last == nil || last.Line != line || last.Status != 28 || strings.TrimSpace(last.Output) != "no space" {
				u.t.Fatalf("got %+v", last)
			}
		}
	})
}

func TestTabAfterTheName(t *testing.T) {
	eachShell(t, "bash,zsh,fish,dash", func(u *user) {
		tab := func() { u.Press(vt.Key{Code: vt.KeyTab}) }
		u.keys("agent")
		tab()
		if got := next[AgentTab](u); got != (AgentTab{Word: "agent"}) {
			u.t.Errorf("got %+v", got)
		}
		u.Type("-ask ")
		tab()
		if got := next[AgentTab](u); got != (AgentTab{"agent-ask", AgentAsk, true}) {
			u.t.Errorf("got %+v", got)
		}
		u.Type("one\rtwo\x1b")
		u.keys("\r")
		u.expectGoal("one two")
		if u.shell.name != "dash" {
			u.write("unique-name", "found")
			u.keys("cat uniq")
			tab()
			u.see("cat unique-name")
		}
	})
}

func TestMirrorLeavesTheTypedLineAlone(t *testing.T) {
	eachShell(t, "bash,zsh,fish,dash", func(u *user) {
		u.keys("echo ha")
		u.see("echo ha")
		if !u.ShowAbovePrompt("Agent", "touch made\n\x1b[6n") {
			u.t.Fatal("it was not shown")
		}
		u.keys("x\blf\r")
		u.see("echo half\nhalf\n")
		u.seePrompt()
		if !strings.HasPrefix(u.screen(), "Agent\ntouch made\n[6n\n") {
			u.t.Errorf("the screen is:\n%s", u.screen())
		}
		u.keys("cat\r")
		u.await("cat", func() bool { _, busy := u.Busy(); return busy })
		if u.ShowAbovePrompt("Agent", "no") {
			u.t.Error("it was shown inside a program")
		}
	})
}

func TestMirrorWaitsForTheNextPrompt(t *testing.T) {
	eachShell(t, "bash,zsh,fish,dash", func(u *user) {
		u.keys("head -1\r")
		u.await("head", func() bool { _, busy := u.Busy(); return busy })
		if u.ShowAbovePrompt("Agent", "early") {
			u.t.Fatal("it was shown inside a program")
		}
		u.keys("line")
		u.see("line")
		u.keys("\r")
		u.see("Agent\nearly\n")
		u.seePrompt()
		if strings.Count(u.screen(), "early") != 1 || !strings.Contains(u.screen(), "line\nline\nAgent\n") {
			u.t.Errorf("the screen is:\n%s", u.screen())
		}
	})
}
