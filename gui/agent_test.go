//go:build patched

package gui

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"hearth/internal/testkit/mockhub"
	"hearth/internal/testkit/realmodel"
	"hearth/internal/testkit/scripted"
	"hearth/internal/testkit/sshd"
	"hearth/internal/testkit/standin"
	"hearth/internal/testkit/xvfb"
)

// cardBorder is the dark theme's "needs you".
const cardBorder = 0xe6c36a

// waitOutCardDelay leaves the keyboard alone for as long as a new card ignores it. A key that
// comes sooner starts that time again, so this cannot be a polled condition.
func waitOutCardDelay() { time.Sleep(500 * time.Millisecond) }

func proposes(command string) scripted.Reply {
	quoted, _ := json.Marshal(command)
	return scripted.Say(`{"action":"run_commands","summary":"Doing it.","commands":[{"command":` + string(quoted) +
		`,"purpose":"as asked"}]}`)
}

func answers(text string) scripted.Reply {
	quoted, _ := json.Marshal(text)
	return scripted.Say(`{"action":"done","summary":"Done.","answer":` + string(quoted) + `}`)
}

// agentDesk is a desk whose agent has no model yet.
func agentDesk(t *testing.T) *desk {
	d := newDesk(t)
	d.hearth("config", "set", "appearance.theme", "dark")
	d.hearth("config", "set", "models.scan_hosts", "")                  // the first-run card must not find this computer's own servers
	d.hearth("config", "set", "keys.agent_copy_answer", "ctrl+shift+j") // unlike Alt+digit, it never reaches the shell
	return d
}

// serve gives the desk a scripted model as its default.
func (d *desk) serve(replies ...scripted.Reply) *scripted.Server {
	server := scripted.Start(replies...)
	d.t.Cleanup(server.Close)
	d.hearth("profile", "add", "scripted", "--url", server.URL, "--model", "test")
	return server
}

// seeCard waits until one and the same card has been on screen for long enough to take an answer.
func (d *desk) seeCard() {
	d.t.Helper()
	xvfb.Wait(d.t, "a card", func() bool {
		box := d.find(cardBorder)
		if box.Dx() <= d.window.Bounds().Dx()*3/4 {
			return false
		}
		waitOutCardDelay()
		return d.find(cardBorder) == box
	})
}

// seeResult waits for a run's answer or failure, by copying it, and checks that it holds want.
func (d *desk) seeResult(want string) {
	d.t.Helper()
	d.await("the result", want, func() string {
		d.Key("ctrl+shift+j")
		text := d.Selection(xvfb.Clipboard)
		if strings.Contains(text, want) {
			return want
		}
		return text
	})
}

func (d *desk) shellWorks() {
	d.t.Helper()
	if got := d.run("echo $((6*7))"); got != "42" {
		d.t.Fatalf("the shell printed %q", got)
	}
}

func TestAgentChangesAFileOnlyAfterApproval(t *testing.T) {
	d := agentDesk(t)
	const before, after = "listen 80\n", "listen 8080;\n"
	d.write("site/shop.conf", before)
	server := d.serve(proposes("cat shop.conf"),
		scripted.Say(`{"action":"run_commands","summary":"Fixing it.","edits":[{"path":"shop.conf","old":"listen 80","new":"listen 8080;"}],
			"commands":[{"command":"touch reloaded","purpose":"reload"}]}`),
		answers("It listens on `8080` now."))
	d.open()
	d.run("cd site")
	d.Type("agent why won't \"shop\" start?\n")
	d.seeCard()
	if asked := server.Requests()[1].Body; !strings.Contains(asked, `why won't \"shop\" start?`) || !strings.Contains(asked, "listen 80") {
		t.Errorf("the model lacks the goal or the file: %s", asked)
	}

	d.Key("Return", "KP_Enter", "space", "Return")
	d.shellWorks()
	if d.read("site/shop.conf") != before || d.exists("site/reloaded") {
		t.Fatal("the step ran without approval")
	}
	d.Key("alt+1")
	d.seeResult("It listens on `8080` now.")
	if got := d.read("site/shop.conf"); got != after || !d.exists("site/reloaded") {
		t.Errorf("after approval the file holds %q, and the command ran: %v", got, d.exists("site/reloaded"))
	}
	d.shellWorks()
}

func TestDeclinedStepDoesNothing(t *testing.T) {
	d := agentDesk(t)
	d.write("precious", "keep")
	server := d.serve(proposes("rm precious"))
	d.open()
	d.Type("agent tidy up\n")
	d.seeCard()
	d.Key("alt+3")
	d.seeNo(cardBorder)
	d.shellWorks()
	if !d.exists("precious") || len(server.Requests()) != 1 {
		t.Errorf("the run went on: %d requests, file there: %v", len(server.Requests()), d.exists("precious"))
	}
}

func TestEscapeStopsARunningCommand(t *testing.T) { stopsARunningCommand(t, "Escape") }

func TestCtrlCAtAnIdlePromptStopsARunningCommand(t *testing.T) { stopsARunningCommand(t, "ctrl+c") }

func stopsARunningCommand(t *testing.T, key string) {
	d := agentDesk(t)
	d.serve(proposes("sleep 600 & echo $! >p; mv p pid; wait"))
	d.open()
	d.Type("agent wait\n")
	d.seeCard()
	d.Key("alt+1")
	xvfb.Wait(t, "the command", func() bool { return d.exists("pid") })
	pid, err := strconv.Atoi(strings.TrimSpace(d.read("pid")))
	if err != nil {
		t.Fatal(err)
	}
	child, _ := os.FindProcess(pid)
	d.Type("half a line")
	d.Key("ctrl+c")
	d.shellWorks()
	if child.Signal(syscall.Signal(0)) != nil {
		t.Fatal("the Ctrl+C that dropped a line also stopped the run")
	}
	xvfb.Wait(t, "the end of the command's child", func() bool {
		d.Key(key) // the prompt may not be back yet
		return child.Signal(syscall.Signal(0)) != nil
	})
	d.Key("ctrl+c") // ends what a spare Esc began
	d.shellWorks()
}

// fromPalette performs the action that some words find.
func (d *desk) fromPalette(words string) {
	d.Key("ctrl+shift+p")
	d.see(focusRing)
	d.Type(words + "\n")
}

func TestRunCutByACrashIsUndoneAfterARestart(t *testing.T) {
	d := agentDesk(t)
	d.write("shop.conf", "listen 80\n")
	edit := scripted.Say(`{"action":"run_commands","summary":"Fixing it.","edits":[{"path":"shop.conf","old":"80","new":"81"}]}`)
	server := d.serve(edit, scripted.Hang())
	d.hearth("config", "set", "keys.agent_undo", "ctrl+shift+k")
	d.open()
	d.Type("agent fix it\n")
	d.seeCard()
	d.Key("alt+1")
	d.awaitFile("shop.conf", "listen 81\n")
	xvfb.Wait(t, "the next request", func() bool { return len(server.Requests()) == 2 })
	if err := syscall.Kill(d.window.Pid(), syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	xvfb.Wait(t, "the crash", d.window.Exited)

	d.open()
	d.fromPalette("earlier runs")
	xvfb.Wait(t, "the run, and its offer to undo", func() bool {
		d.Key("Return", "ctrl+shift+k")
		return d.find(cardBorder).Dx() > d.window.Bounds().Dx()*3/4
	})
	d.seeCard()
	d.Key("alt+1")
	d.awaitFile("shop.conf", "listen 80\n")
	if len(server.Requests()) != 2 {
		t.Error("the run resumed")
	}
}

func TestSudoPasswordIsTypedIntoTheDockedPanel(t *testing.T) {
	if !sshd.AsRoot(t, builtProgram+"="+program) {
		return
	}
	d := agentDesk(t)
	host := sshd.Start(t, sshd.Options{Sudoers: sshd.SudoWithPassword})
	server := d.serve(proposes("sudo -n id -un"), answers("It is root."))
	d.hearth("config", "set", "agent_panel.place", "right")
	d.hearth("config", "set", "agent_panel.keep_collapsed", "true")
	d.hearth("config", "set", "agent.mode", "full-access")
	d.launch("ssh", "-F", host.ConfigFile, host.Alias)
	d.reachRemote(host)
	d.Type("agent who is sudo?\n")
	bounds := d.window.Bounds()
	xvfb.Wait(t, "the field, on the right", func() bool {
		return d.find(focusRing).Max.X > bounds.Dx()*9/10 && d.find(cardBorder).Dy() > 100
	})
	d.Type(sshd.AccountPassword + "\n")
	d.seeResult("It is root.")
	if asked := server.Requests()[1].Body; !strings.Contains(asked, `\nroot\n`) || strings.Contains(asked, sshd.AccountPassword) {
		t.Errorf("the model was told: %s", asked)
	}
	d.Type("history >h; mv h typed\n")
	xvfb.Wait(t, "the shell's history", func() bool {
		typed, err := os.ReadFile(filepath.Join(host.Home, "typed"))
		if strings.Contains(string(typed), sshd.AccountPassword) {
			t.Fatal("the shell got the password")
		}
		return err == nil
	})
}

// The mock's model cannot run, so a stand-in for llama-server answers.
func firstModelDesk(t *testing.T) (*desk, *mockhub.Hub) {
	d := agentDesk(t)
	hub := mockhub.Start(mockhub.GGUF())
	t.Cleanup(hub.Close)
	d.env = append(d.env, "HF_ENDPOINT="+hub.URL)
	d.hearth("config", "set", "models.llama_server", standin.Path(t))
	return d, hub
}

func TestFirstModelIsDownloadedAndTheGoalRuns(t *testing.T) {
	d, hub := firstModelDesk(t)
	d.open()
	d.Type("agent say hello\n")
	d.seeCard()
	d.shellWorks()
	if hits := hub.Hits(); len(hits) > 0 {
		t.Fatalf("the hub was asked before the user agreed: %v", hits)
	}
	d.Key("alt+1")
	d.seeResult("The stand-in has answered")
	d.shellWorks()
}

func TestFirstModelComesFromAFileByKeyboard(t *testing.T) {
	d, hub := firstModelDesk(t)
	d.write("my model.gguf", string(mockhub.GGUF()))
	d.open()
	d.Type("agent say hello\n")
	d.seeCard()
	d.Key("alt+2", "Escape")
	d.shellWorks()
	d.Key("alt+2")
	d.Type("'~/my model.gguf'\n")
	d.seeResult("The stand-in has answered")
	d.shellWorks()
	if hits := hub.Hits(); len(hits) > 0 {
		t.Errorf("the hub was asked: %v", hits)
	}
}

func TestFailuresLeaveTheTerminalWorking(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(*desk)
		want    string
	}{
		"dead server": {func(d *desk) { d.serve().Close() }, "127.0.0.1"},
		"bad reply":   {func(d *desk) { d.serve(scripted.Say(`{"action":"dance"}`), scripted.Say(`{"action":`)) }, "no valid decision"},
		"truncated GGUF": {func(d *desk) {
			model := mockhub.GGUF()
			d.write("cut.gguf", string(model))
			d.hearth("config", "set", "models.llama_server", realmodel.Server(d.t))
			d.hearth("model", "import", "cut.gguf")
			d.write("cut.gguf", string(model[:len(model)/2]))
		}, "cut.gguf"},
	} {
		t.Run(name, func(t *testing.T) {
			d := agentDesk(t)
			c.prepare(d)
			d.open()
			d.Type("agent say hello\n")
			d.seeResult(c.want)
			d.shellWorks()
		})
	}
}
