//go:build patched

package gui

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"hearth/internal/testkit/scripted"
	"hearth/internal/testkit/xvfb"
)

func TestAgentVariantsHistoryAndLiveShell(t *testing.T) {
	d := agentDesk(t)
	server := d.serve(proposes("echo $MINE"), answers("Seen."), scripted.Say("Asked."))
	d.hearth("config", "set", "agent.live_shell", "true")
	d.open()
	d.run("export MINE=from-the-pane")
	d.Type("agent look at it\n")
	d.seeResult("Seen.")
	if sent := server.Requests()[1].Messages; !strings.Contains(sent[len(sent)-1].Content, "\nfrom-the-pane\n") {
		t.Errorf("the command gave %q", sent[len(sent)-1].Content)
	}
	d.Type("agent-ask ")
	d.Key("Tab")
	d.see(dimmed)
	d.seeSelectedRow()
	d.Key("Return")
	d.seeNo(dimmed)
	d.Key("Return")
	d.seeResult("Asked.")
	if sent := server.Requests()[2].Body; !strings.Contains(sent, "Question: look at it") {
		t.Errorf("the model got %s", sent)
	}
}

func TestABroadcastLineStartsOneRunWithTheProfileThatItNames(t *testing.T) {
	d := agentDesk(t)
	usual, named := d.serve(), scripted.Start(answers("Once."), answers("Twice."))
	t.Cleanup(named.Close)
	d.hearth("profile", "add", "other", "--url", named.URL, "--model", "test")
	d.open()
	d.name("a")
	d.Key("ctrl+shift+d")
	d.name("b")
	d.Key("ctrl+shift+b")
	d.Type("agent --profile other look\n")
	d.seeResult("Once.")
	if len(usual.Requests()) != 0 || len(named.Requests()) != 1 {
		t.Errorf("the usual profile got %d requests, and the named one %d", len(usual.Requests()), len(named.Requests()))
	}
}

func TestBroadcastLeavesOutAPaneWhileItsAgentWorks(t *testing.T) {
	d := agentDesk(t)
	d.serve(proposes("touch begun; until [ -e go ]; do sleep 0.05; done"), answers("Through."))
	d.hearth("config", "set", "agent.mode", "full-access")
	d.open()
	d.name("a")
	d.Type("agent wait\n")
	xvfb.Wait(t, "the command", func() bool { return d.exists("begun") })
	d.Key("ctrl+shift+d")
	d.name("b")
	d.Key("ctrl+shift+b")
	d.Type("touch typed-$me\n")
	d.SetSelection(xvfb.Clipboard, "touch pasted-$me")
	d.Key("ctrl+shift+v")
	xvfb.Wait(t, "the free pane", func() bool {
		d.Key("Return") // until the clipboard has answered, this enters an empty line
		return d.exists("typed-b") && d.exists("pasted-b")
	})

	d.Key("alt+shift+Left")
	d.Type("touch own-$me\n")
	xvfb.Wait(t, "both panes", func() bool { return d.exists("own-a") && d.exists("own-b") })
	if d.exists("typed-a") || d.exists("pasted-a") {
		t.Error("the agent's pane got the broadcast")
	}
	d.write("go", "")
	d.seeResult("Through.")
	d.Key("alt+shift+Right")
	d.Type("touch again-$me\n")
	xvfb.Wait(t, "the pane to hear again", func() bool { return d.exists("again-a") })
}

func TestAPaneRejoinsABroadcastOnlyAtAnEmptyLine(t *testing.T) {
	for name, start := range map[string]string{"in a line": "cd old && ", "after a continued line": "cd old &&\n"} {
		t.Run(name, func(t *testing.T) {
			d := agentDesk(t)
			d.serve(proposes("touch begun; until [ -e go ]; do sleep 0.05; done"), answers("Through."))
			d.hearth("config", "set", "agent.mode", "full-access")
			d.write("old/keep", "")
			d.open()
			d.name("a")
			d.Type("agent wait\n")
			xvfb.Wait(t, "the command", func() bool { return d.exists("begun") })
			d.Key("ctrl+shift+d")
			d.name("b")
			d.Key("ctrl+shift+b")
			d.Type(start)
			d.write("go", "")
			d.Key("alt+shift+Left")
			d.seeResult("Through.")
			d.Key("alt+shift+Right")
			d.Type("touch rest-$me\n")
			xvfb.Wait(t, "the whole line", func() bool { return d.exists("old/rest-b") })
			xvfb.Wait(t, "the pane to hear again", func() bool {
				d.Type("touch again-$me\n") // a line that is typed before the prompt shows passes it by too
				return d.exists("again-a")
			})
			if d.exists("rest-a") {
				t.Error("the pane ran the rest of a line without its start")
			}
		})
	}
}

func TestAskingTheAgentAboutAFilesNameAttachesIt(t *testing.T) {
	d := agentDesk(t)
	server := d.serve(answers("First."), answers("Second."))
	d.write("site/conf", "port 80 TOKEN=abc123\n")
	d.write("site/blob", "hidden\x00")
	d.open()
	// Each question has a colour of its own, so that the mark of the last one is not taken for it.
	color := uint32(magenta)
	ask := func(name, answer string) {
		color--
		d.run(fmt.Sprintf(`cd ~/site; printf '\033[H\033[2J\n\033[48;2;255;0;%dm \033[m\n%s\n' >/dev/tty`, color&0xff, name))
		mark := d.see(color)
		d.window.Click(mark.Max.Add(image.Pt(0, mark.Dy()/2)), 1, 2)
		d.Key("ctrl+shift+i")
		d.see(dimmed)
		d.Type("what is it?\n")
		d.seeResult(answer)
	}
	ask("conf", "First.")
	if sent := server.Requests()[0].Body; !strings.Contains(sent, "port 80 TOKEN=***") || strings.Contains(sent, "abc123") {
		t.Errorf("the model got %s", sent)
	}
	ask("blob", "Second.")
	if sent := server.Requests()[1].Body; strings.Contains(sent, "the file blob") {
		t.Errorf("the model got %s", sent)
	}
	xvfb.Wait(t, "the reason in the status bar", func() bool { return d.find(cardBorder).Max.Y > d.window.Bounds().Dy()-26 })
}

func TestWithTheTargetChatALineOpensAChatThatWorksInItsPane(t *testing.T) {
	d := agentDesk(t)
	usual, named := d.serve(), scripted.Start(proposes("touch made"), answers("Made."), answers("Followed."), scripted.Say("Only asked."))
	t.Cleanup(named.Close)
	d.hearth("profile", "add", "other", "--url", named.URL, "--model", "test")
	d.hearth("config", "set", "agent.target", "chat")
	d.hearth("config", "set", "keys.chat_copy", "ctrl+alt+y")
	d.open()
	d.run("mkdir site; cd site; echo before")
	d.Type("agent --profile other make it\n")
	d.awaitTitle("Chat: make it")
	xvfb.Wait(t, "a card", func() bool { return d.find(cardBorder).Dx() > 300 })
	waitOutCardDelay()
	d.Key("alt+1")
	d.seeChat("Made.")
	d.Type("and then?\n")
	d.seeChat("Followed.")
	asked := named.Requests()
	if !d.exists("site/made") || !strings.Contains(asked[0].Body, "echo before") ||
		!strings.Contains(asked[2].Body, "Goal: and then?") || len(usual.Requests()) > 0 {
		t.Errorf("the file is there: %v, and the model got %v", d.exists("site/made"), asked)
	}
	d.Key("ctrl+shift+w")
	d.awaitTitle("site")
	d.Type("agent-ask --profile other why\n")
	d.seeChat("Only asked.")
	if sent := named.Requests()[3].Body; !strings.Contains(sent, "Question: why") {
		t.Errorf("the model got %s", sent)
	}
}

func TestCtrlRStaysTheShellsWhileARunIsShown(t *testing.T) {
	d := agentDesk(t)
	d.serve(scripted.Say(`<think>Easy.</think>{"action":"done","answer":"Fine."}`))
	d.open()
	d.Type("echo again >>found\n")
	d.Type("agent look\n")
	d.seeResult("Fine.")
	d.Key("ctrl+alt+shift+r", "ctrl+r")
	d.Type("echo again\n")
	d.awaitFile("found", "again\nagain\n")
}

func TestALongCardInAChatScrollsByKey(t *testing.T) {
	d := agentDesk(t)
	d.serve(proposes("touch a" + strings.Repeat("\ntouch b", 30)))
	d.hearth("config", "set", "agent.target", "chat")
	d.open()
	d.Type("agent do it\n")
	// The arrow for "more below" is all that has the border's colour inside the card's footer.
	arrow := func() bool {
		card, shot := d.find(cardBorder), d.window.Screenshot()
		for y := card.Max.Y - 40; y < card.Max.Y-12 && card.Dx() > 300; y++ {
			for x := card.Max.X - 250; x < card.Max.X-12; x++ {
				if r, _, b, _ := shot.At(x, y).RGBA(); r > b+0x4000 {
					return true
				}
			}
		}
		return false
	}
	xvfb.Wait(t, "more below", arrow)
	d.Key("alt+Next", "alt+Next", "alt+Next")
	xvfb.Wait(t, "the card's end", func() bool { return !arrow() })
}
