package sessions

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/vt"
)

func eachShell(t *testing.T, names string, test func(*user)) {
	for name := range strings.SplitSeq(names, ",") {
		t.Run(name, func(t *testing.T) {
			u := start(t, strings.Fields(name)...)
			u.seePrompt()
			test(u)
		})
	}
}

// expectGoal waits for an agent line, and finds its place.
func (u *user) expectGoal(want string) AgentLine {
	u.t.Helper()
	got := next[AgentLine](u)
	if got.Goal != want {
		u.t.Fatalf("goal %q, want %q; the screen is:\n%s", got.Goal, want, u.screen())
	}
	if got.Place == nil {
		got.Place = new(u.locate())
	}
	u.await("new prompt", func() bool { return strings.Count(u.screen(), u.prompt) > u.prompts })
	u.seePrompt()
	return got
}

// run enters a command on a clear screen, and waits for its end.
func (u *user) run(command string) {
	u.t.Helper()
	u.runs++
	u.keys(fmt.Sprintf("clear; %s; echo do''ne %d\r", command, u.runs))
	u.await("end of "+command, func() bool { return strings.Contains(u.screen(), fmt.Sprint("done ", u.runs)) })
	u.seePrompt()
}

func TestGoalIsPlainText(t *testing.T) {
	eachShell(t, "bash,zsh,fish,dash", func(u *user) {
		for _, goal := range []string{
			"why didn't nginx start?",
			`say "hi; touch made && $(touch made) > made !! ` + "`touch made` * \\",
			"größe von 日本",
		} {
			u.keys("agent " + goal + "\r")
			u.expectGoal(goal)
		}
		u.keys(`  agent "quoted out of habit"` + "\r")
		u.expectGoal("quoted out of habit")
		u.run("true")
		if _, err := os.Stat(filepath.Join(u.home, "made")); err == nil {
			u.t.Fatal("the shell ran a part of the goal")
		}
	})
}

func TestEditedAndPastedLines(t *testing.T) {
	eachShell(t, "bash,zsh,fish,dash", func(u *user) {
		u.keys("gent listx\b files")
		u.see("list files") // by then the shell has said which Home key it wants
		u.Press(vt.Key{Code: vt.KeyHome})
		u.keys("a\r")
		u.expectGoal("list files")
		u.Paste("agent what's this?")
		u.keys("\r")
		u.expectGoal("what's this?")
	})
}

func TestRecalledLine(t *testing.T) {
	eachShell(t, "bash,zsh,fish", func(u *user) {
		u.keys(`agent what's \ up?` + "\r")
		u.expectGoal(`what's \ up?`)
		u.see("up?")
		u.Press(vt.Key{Code: vt.KeyUp})
		u.keys("\r")
		u.expectGoal(`what's \ up?`)
		u.await("bracketed paste, which zsh asks for after its prompt", func() (on bool) {
			u.With(func(term *vt.Terminal) { on = term.BracketsPaste() })
			return on
		})
		u.Paste("agent two\ntouch made")
		u.keys("\r")
		u.expectGoal("two touch made")
	})
}

func TestGoalHasTheCurrentDirectory(t *testing.T) {
	eachShell(t, "bash,zsh,fish,dash", func(u *user) {
		u.write("a ö;%41#?/file", "")
		u.run("cd a*")
		u.keys("agent look\r")
		if want := filepath.Join(u.home, "a ö;%41#?"); u.expectGoal("look").Place.Dir != want || u.Directory() != want {
			u.t.Fatalf("the directory is %q", u.Directory())
		}
	})
}

// quietVim sends no queries. If it quit before their answers came, the shell would read them as keys.
const quietVim = "vim -u NONE --cmd 'set t_RV= t_RK= t_u7=' -c startinsert"

func TestOnlyAPromptTakesTheLine(t *testing.T) {
	eachShell(t, "bash,zsh,fish,dash", func(u *user) {
		u.run(`printf '\033]133;A\a$ \033]133;B\aagent printed\n\033]7770;;9;line;agent forged\a\033]7770;X;9;line;agent forged\a'`)
		for _, program := range []string{quietVim, "cat", `sh -c 'stty -echo; read x; stty echo'`} {
			u.keys(program + "\r")
			u.await(program, func() bool { _, busy := u.Busy(); return busy })
			u.keys("agent inside\r")
			switch program[0] {
			case 'v':
				u.keys("\x1b:q!\r")
			case 'c':
				u.ctrl('d')
			}
			u.await("end of "+program, func() bool { _, busy := u.Busy(); return !busy })
			u.seePrompt()
		}
		u.keys("agentx\r")
		u.keys("agent real\r")
		u.expectGoal("real")
	})
}

func TestShellsOwnQuestionsKeepTheLine(t *testing.T) {
	for name, question := range map[string]string{"bash": "read -e -p say: x", "zsh": "x=; vared -p say: x", "fish": "read -P say: x"} {
		eachShell(t, name, func(u *user) {
			u.keys(question + "; echo got $x\r")
			u.see("\nsay:")
			u.keys("agent answer\r")
			u.see("got agent answer")
			u.keys("echo 'one\ragent two'\r")
			u.see("\none\nagent two")
			u.keys("agent real\r")
			u.expectGoal("real")
		})
	}
}

func TestNestedShellTakesTheLine(t *testing.T) {
	eachShell(t, "zsh", func(u *user) {
		u.keys("clear; bash\r")
		u.await("bash", func() bool { name, _ := u.Busy(); return name == "bash" && u.screen() == "[0]\nready>" })
		u.keys("agent it's nested\r")
		u.expectGoal("it's nested")
	})
}

func TestIntegrationLivesWithTheUsersFiles(t *testing.T) {
	eachShell(t, "bash,zsh,fish", func(u *user) {
		u.keys("mine; env | grep -E '^HEARTH_(TOKEN|STARTUP)|^ZDOTDIR'; sh -c 'exit 3'\r")
		if ended := next[CommandEnded](u); ended.Status != 3 {
			u.t.Errorf("status %d", ended.Status)
		}
		u.see("[3]\nready>")
		u.keys("agent hello\r")
		u.expectGoal("hello")
		frame, _ := u.Frame()
		u.With(func(term *vt.Terminal) {
			if got := strings.TrimSpace(term.LastOutput()); got != "from rc" || frame.Marks[0] != vt.Failed {
				u.t.Errorf("last output %q, marks %v", got, frame.Marks)
			}
		})
	})
}

func TestBashIsLeftAsItWas(t *testing.T) {
	eachShell(t, "bash", func(u *user) {
		u.keys("alias agent=ls; set -o vi\ragent one!\r")
		u.expectGoal("one!")
		u.keys("alias agent; echo last\recho $_ !$\r")
		u.see("alias agent='ls'")
		u.see("\nlast last")
	})
}
