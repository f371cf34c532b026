//go:build patched

package gui

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hearth/internal/testkit/scripted"
	"hearth/internal/testkit/sshd"
	"hearth/internal/testkit/xvfb"
)

func toolCall(name string, arguments map[string]string) scripted.Call {
	text, _ := json.Marshal(arguments)
	return scripted.Call{Name: name, Arguments: string(text)}
}

func shellCall(command string) scripted.Call {
	return toolCall("shell", map[string]string{"command": command})
}

func editCall(path, before, after string) scripted.Call {
	return toolCall("edit", map[string]string{"path": path, "old": before, "new": after})
}

func (d *desk) modelKnows(server *scripted.Server, request int, texts ...string) {
	d.t.Helper()
	for _, text := range texts {
		if body := server.Requests()[request].Body; !strings.Contains(body, text) {
			d.t.Errorf("request %d lacks %q: %s", request, text, body)
		}
	}
}

const (
	shopSource = "package main\n\n// port is where the shop listens.\nconst port = 80\n\nfunc main() {\n\tserve(\"shop\", port)\n}\n"
	shopServer = "(echo listening on 8080; while [ -e main.go ]; do echo >>ticks; sleep 0.1; done) &"
)

// tickCount is how often shopServer has ticked in a folder.
func tickCount(dir string) int {
	ticks, _ := os.ReadFile(filepath.Join(dir, "ticks"))
	return len(ticks)
}

// awaitTicks fails unless shopServer still runs in a folder.
func awaitTicks(t *testing.T, dir string) {
	t.Helper()
	before := tickCount(dir)
	xvfb.Wait(t, "the server to go on ticking", func() bool { return tickCount(dir) > before+3 })
}

// awaitSilence fails unless shopServer has stopped: it must miss ten ticks in a row.
func awaitSilence(t *testing.T, dir string) {
	t.Helper()
	count, since := tickCount(dir), time.Now()
	xvfb.Wait(t, "the server to stop", func() bool {
		if now := tickCount(dir); now != count {
			count, since = now, time.Now()
		}
		return time.Since(since) > time.Second
	})
}

// A job of several steps: a question, a step with two files, a declined command, and a server that is left running.
func TestAConversationOfSeveralSteps(t *testing.T) {
	for _, place := range []string{"local", "ssh"} {
		t.Run(place, func(t *testing.T) {
			d := agentDesk(t)
			server := d.serve(
				scripted.Calls("I will read the source.", shellCall("cat main.go")),
				scripted.Say("It listens on port **80**, which needs root. I can:\n\n1. run it with `sudo`\n2. move it to 8080"),
				scripted.Calls("Moving it to 8080.",
					editCall("main.go", "const port = 80", "const port = 8080 // no root needed"),
					editCall("shop.yaml", "", "# The shop's settings\nport: 8080\nname: \"shop\"\n"+strings.Repeat("key: value\n", 30)),
					shellCall("touch built")),
				scripted.Say("Moved to `8080`."),
				scripted.Calls("", shellCall("rm built")),
				scripted.Calls("", shellCall(shopServer)),
				scripted.Say("The shop is up."),
				scripted.Say("Hello."))
			dir := d.home
			if place == "ssh" {
				host := sshd.Start(t, sshd.Options{})
				d.launch("ssh", "-F", host.ConfigFile, host.Alias)
				d.reachRemote(host)
				d.window.Resize(800, 600)
				dir = host.Home
			} else {
				d.open()
			}
			if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte(shopSource), 0o600); err != nil {
				t.Fatal(err)
			}
			d.Type("agent why won't the shop start?\n")
			d.seeResult("needs root")
			d.keepShot("-1-answer")

			d.Type("agent the second\n")
			d.seeCard()
			d.keepShot("-2-card")
			d.Key("alt+z")
			xvfb.Wait(t, "a card that fills the window", func() bool { return d.find(cardBorder).Min.Y < d.window.Bounds().Dy()/4 })
			d.keepShot("-3-maximized")
			d.Key("alt+1")
			d.seeResult("Moved to")
			d.modelKnows(server, 2, "why won't the shop start?", "move it to 8080", "the second")

			d.Key("alt+r")
			xvfb.Wait(t, "the reply field", func() bool { return d.find(focusRing).Dx() > d.window.Bounds().Dx()/3 })
			d.Type("now start it\n")
			d.seeCard()
			d.Type("keep that file")
			d.keepShot("-4-reply")
			d.Key("Return")
			xvfb.Wait(t, "the next step", func() bool { return len(server.Requests()) == 6 })
			d.modelKnows(server, 5, "says: keep that file")
			xvfb.Wait(t, "the server's answer", func() bool {
				d.Key("alt+1") // which also keeps the job
				waitOutCardDelay()
				return len(server.Requests()) == 7
			})
			d.seeResult("The shop is up.")
			d.keepShot("-5-jobs")
			d.seeCard()
			d.Key("alt+1")
			d.seeNo(cardBorder)
			d.keepShot("-6-kept")
			if _, err := os.Stat(filepath.Join(dir, "built")); err != nil {
				t.Fatalf("the declined command ran: %v", err)
			}
			awaitTicks(t, dir)

			d.Key("Escape")
			d.Type("agent --new hello\n")
			d.seeResult("Hello.")
			if body := server.Requests()[7].Body; strings.Contains(body, "the second") || strings.Contains(body, "--new") {
				t.Errorf("a new conversation got %s", body)
			}
			d.Key("ctrl+shift+q")
			d.see(dimmed)
			d.keepShot("-7-closing")
			d.Key("Return")
			xvfb.Wait(t, "the window to close", d.window.Exited)
			awaitSilence(t, dir)
		})
	}
}

func TestAPanesConversationSurvivesARestart(t *testing.T) {
	d := agentDesk(t)
	server := d.serve(answers("Restart or reload?"), answers("Reloaded."))
	d.open()
	d.Type("agent fix nginx\n")
	d.seeResult("Restart or reload?")
	d.Key("ctrl+shift+q")
	xvfb.Wait(t, "the window to close", d.window.Exited)

	d.open()
	d.Key("ctrl+shift+i")
	d.see(dimmed)
	d.Type("the second")
	d.keepShot("-spotlight")
	d.Key("Return")
	d.seeResult("Reloaded.")
	d.keepShot("")
	d.modelKnows(server, 1, "fix nginx", "Restart or reload?")
}

func TestAShellThatEndsAsksAboutTheAgentsJobs(t *testing.T) {
	d := agentDesk(t)
	d.write("main.go", shopSource)
	d.serve(proposes(shopServer), answers("Up."))
	d.hearth("config", "set", "agent.mode", "full-access")
	d.open()
	d.Type("agent serve\n")
	d.seeCard()
	d.Key("alt+1")
	d.seeNo(cardBorder)
	d.Type("exit\n")
	d.see(dimmed)
	d.Key("Left", "Return")
	xvfb.Wait(t, "the window to close", d.window.Exited)
	awaitTicks(t, d.home)
}
