//go:build patched

package gui

import (
	"image"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"hearth/internal/testkit/realmodel"
	"hearth/internal/testkit/scripted"
	"hearth/internal/testkit/sshd"
	"hearth/internal/testkit/xvfb"
)

// The dark theme's colours of a failed command's mark, of the window under a dialog, and of Send.
const (
	failedMark = 0xf07878
	dimmed     = 0x0c0d11
	sendButton = 0xf0a35e
)

// chatDesk asks a scripted local model about the last command, and waits for the answer.
func chatDesk(t *testing.T, answer string) (*desk, *scripted.Server) {
	d, server := agentDesk(t), scripted.Start(scripted.Say(answer))
	t.Cleanup(server.Close)
	d.hearth("profile", "add", "scripted", "--url", server.URL, "--model", "test", "--trusted")
	d.hearth("config", "set", "keys.chat_copy", "ctrl+alt+y")
	d.open()
	d.Type("ls /nowhere; touch ran; (exit 7)\n")
	xvfb.Wait(t, "the command", func() bool { return d.exists("ran") })
	d.see(failedMark)
	d.Key("ctrl+shift+Return")
	d.seeChat("Answer from scripted")
	return d, server
}

// seeChat waits until the conversation, which it copies, holds want.
func (d *desk) seeChat(want string) {
	d.t.Helper()
	xvfb.Wait(d.t, "a chat with "+want, func() bool {
		if strings.HasPrefix(d.window.Title(), "Chat") {
			d.Key("ctrl+alt+y")
		}
		return strings.Contains(d.Selection(xvfb.Clipboard), want)
	})
}

// useCode picks an action on the last answer's code, as in "insert".
func (d *desk) useCode(words string) {
	d.Key("ctrl+alt+shift+c")
	d.see(dimmed)
	d.Type(words + "\n")
}

// useCodeAndAsk also waits for the dialog that follows the list, and is lower down.
func (d *desk) useCodeAndAsk(words string) {
	d.t.Helper()
	d.useCode(words)
	d.seeDialog()
}

func (d *desk) seeDialog() {
	d.t.Helper()
	xvfb.Wait(d.t, "a dialog", func() bool { return d.find(dimmed).Dx() > 0 && d.find(focusRing).Min.Y > d.window.Bounds().Dy()/3 })
}

func (d *desk) toAgentMode() {
	d.t.Helper()
	d.choose("chat: switch")
	d.seeNo(dimmed)
}

func (d *desk) awaitTitle(prefix string) {
	d.t.Helper()
	xvfb.Wait(d.t, "the title "+prefix, func() bool { return strings.HasPrefix(d.window.Title(), prefix) })
}

func TestOneKeyExplainsAndInsertNeverSubmits(t *testing.T) {
	d, server := chatDesk(t, "Try:\n\n```bash\ntouch inserted\n\n```\n")
	if sent := server.Requests()[0].Body; !strings.Contains(sent, "$ ls /nowhere") ||
		!strings.Contains(sent, "No such file") || !strings.Contains(sent, "exit status 7") {
		t.Errorf("the model got %s", sent)
	}
	place := regexp.MustCompile(`host: this computer\nsystem: .*Linux.*\nshell: bash\nfolder: /`)
	if sent := server.Requests()[0].Messages[1].Content; !place.MatchString(sent) {
		t.Errorf("the model was not told the place: %s", sent)
	}
	d.useCode("insert")
	d.awaitTitle("~")
	d.Type("-and-typed\n")
	d.run("true")
	if d.exists("inserted") || !d.exists("inserted-and-typed") {
		t.Error("the block was submitted, or did not arrive")
	}
}

func TestRunAsksAndChecksAgain(t *testing.T) {
	d, _ := chatDesk(t, "```sh\necho once >>count\n```\n")
	d.useCodeAndAsk("run:")
	d.Key("Return")
	d.seeNo(dimmed)
	d.useCodeAndAsk("run:")
	onCancel := d.see(focusRing)
	d.Key("Left")
	xvfb.Wait(t, "the focus on Run", func() bool { ring := d.find(focusRing); return !ring.Empty() && ring.Min.X < onCancel.Min.X })
	d.Key("Return")
	d.seeNo(dimmed)
	d.awaitTitle("~")
	if got := d.run("cat count"); got != "once" {
		t.Fatalf("it ran %q", got)
	}
	d.Type("touch started; cat >typed\n")
	xvfb.Wait(t, "cat", func() bool { return d.exists("started") })
	d.Key("ctrl+Tab")
	d.awaitTitle("Chat")
	d.useCode("run:")
	d.Key("Escape")
	d.seeNo(dimmed)
	d.Key("ctrl+Tab")
	d.awaitTitle("~")
	d.Type("mine\n")
	d.awaitFile("typed", "mine\n")
}

func TestCodeGoesToAnotherPaneOnceTheChatsOwnHasClosed(t *testing.T) {
	d := agentDesk(t)
	d.serve(scripted.Say("```sh\necho $me >inserted\n```\n"))
	d.hearth("config", "set", "keys.chat_copy", "ctrl+alt+y")
	d.open()
	d.name("first")
	d.Key("ctrl+shift+t")
	d.name("second")
	shell := d.run("echo $$")
	d.Type("until [ -e go ]; do sleep 0.05; done; exit 0\n")
	d.Key("ctrl+shift+u")
	d.awaitTitle("Chat")
	d.Type("how?\n")
	d.seeChat("Answer from")
	d.write("go", "")
	xvfb.Wait(t, "the shell's end", func() bool { _, err := os.Stat("/proc/" + shell); return err != nil })
	d.useCode("insert")
	d.awaitTitle("~")
	d.Type("\n")
	d.awaitFile("inserted", "first\n")
}

func TestDesktopIsToldOfTheAgentInAChat(t *testing.T) {
	d := agentDesk(t)
	shown := d.notifications()
	d.serve(proposes("touch begun; until [ -e away ]; do sleep 0.05; done"), answers("A private answer."))
	d.hearth("config", "set", "agent.mode", "full-access")
	d.open()
	d.run("true")
	d.Key("ctrl+shift+u")
	d.awaitTitle("Chat")
	d.toAgentMode()
	d.Type("a private goal\n")
	xvfb.Wait(t, "the command", func() bool { return d.exists("begun") })
	d.open() // another window takes the keyboard
	d.write("away", "")
	xvfb.Wait(t, "a notification", func() bool { return len(shown) > 0 })
	if got := <-shown; got != "Hearth|Chat|The agent has answered." {
		t.Errorf("the desktop was told %q", got)
	}
}

func TestASideChatKeepsTheKeyboardAndItsOwnActions(t *testing.T) {
	d := agentDesk(t)
	server := d.serve(scripted.Say("One."), scripted.Say("Two."), scripted.Hang(scripted.Delta("`Cut off`")))
	asked := func(n int) { xvfb.Wait(t, "a question", func() bool { return len(server.Requests()) == n }) }
	d.hearth("config", "set", "keys.chat_copy", "ctrl+alt+y")
	d.open()
	d.Key("ctrl+shift+u")
	d.awaitTitle("Chat")
	d.Type("beside\n")
	d.seeChat("One.")
	d.choose("chat: move")
	d.awaitTitle("~")
	d.Key("ctrl+shift+u")
	d.awaitTitle("Chat")
	d.Type("in a tab\n")
	d.seeChat("Two.")

	size := d.window.Bounds().Size()
	d.window.Click(image.Pt(size.X-100, size.Y-132), 1, 1) // the side chat's field
	d.choose("chat: save")
	d.seeDialog()
	d.Key("Return")
	d.seeNo(dimmed)
	d.Type("more\n")
	asked(3)
	d.seeChat("Cut off")
	d.window.Stop()
	if shown := d.output("chat", "show", "beside"); !strings.Contains(shown, "more") ||
		!strings.Contains(shown, "Cut off") || !strings.Contains(shown, "stopped") {
		t.Errorf("the saved chat is:\n%s", shown)
	}
}

func TestASideChatsCardTakesKeysFromAPromptButNotFromAProgram(t *testing.T) {
	d := agentDesk(t)
	d.serve(proposes("touch approved"), answers("Done."))
	d.hearth("config", "set", "chat.place", "side")
	d.open()
	d.Type("touch started; cat >typed\n")
	xvfb.Wait(t, "cat", func() bool { return d.exists("started") })
	d.Key("ctrl+shift+u")
	xvfb.Wait(t, "the side chat", func() bool { return d.find(sendButton).Max.X > d.window.Bounds().Dx()*3/4 })
	d.toAgentMode()
	d.Type("do it\n")
	xvfb.Wait(t, "a card", func() bool { return d.find(cardBorder).Dx() > 200 })
	d.window.Click(image.Pt(100, 300), 1, 1)
	d.Key("alt+1", "Return")
	d.awaitFile("typed", "\x1b1\n")
	d.Key("ctrl+d")
	d.run("true")
	waitOutCardDelay()
	d.Key("alt+1")
	xvfb.Wait(t, "the approved command", func() bool { return d.exists("approved") })
}

func TestChatOnAHostAttachesWritesAndRunsThere(t *testing.T) {
	d := agentDesk(t)
	host := sshd.Start(t, sshd.Options{})
	model := d.serve(scripted.Say("```sh\necho once >>count\n```\n"))
	d.hearth("config", "set", "keys.chat_copy", "ctrl+alt+y")
	d.hearth("config", "set", "chat.preview", "never")
	d.launch("ssh", "-F", host.ConfigFile, host.Alias)
	d.reachRemote(host)
	d.Type(`mkdir site; cd site; echo far TOKEN=abc123 >conf; printf '\033[H\033[2J\n\033[48;2;255;0;255m \033[m\nconf\n'` + "\n")
	mark := d.see(magenta)
	d.window.Click(mark.Max.Add(image.Pt(0, mark.Dy()/2)), 1, 2)
	d.choose("summarize the selection")
	d.seeChat("echo once")
	if sent := model.Requests()[0].Body; !strings.Contains(sent, "far TOKEN=***") {
		t.Errorf("the model got %s", sent)
	}
	d.useCodeAndAsk("write:")
	d.Type("job.sh\n")
	d.see(cardBorder)
	d.await("the written file", "echo once >>count\n", func() string {
		if d.find(cardBorder).Dx() > 100 {
			waitOutCardDelay()
			d.Key("alt+1")
		}
		data, _ := os.ReadFile(filepath.Join(host.Home, "site/job.sh"))
		return string(data)
	})
	d.useCodeAndAsk("run:")
	d.Key("Left", "Return")
	d.awaitRemote(host, "site/count", "once\n")
}

func TestChatWithARealModel(t *testing.T) {
	d := agentDesk(t)
	d.hearth("config", "set", "models.llama_server", realmodel.Server(t))
	d.hearth("config", "set", "models.context_size", "2048")
	d.hearth("config", "set", "keys.chat_copy", "ctrl+alt+y")
	d.hearth("config", "set", "keys.chat_save", "ctrl+alt+s")
	d.hearth("model", "import", realmodel.File(t), "--name", "small")
	d.open()
	d.Key("ctrl+shift+u")
	d.awaitTitle("Chat")
	d.Type("What is the capital of France?\n")
	d.awaitTitle("Chat: What")
	d.Key("ctrl+alt+s")
	d.see(dimmed)
	d.Type("Geography\n")
	xvfb.WaitUpTo(t, 3*time.Minute, "a stored answer", func() bool {
		shown, _ := d.command("chat", "show", "Geography").Output()
		_, answer, _ := strings.Cut(string(shown), "-\n\n  What is the capital of France?")
		return len(strings.Fields(answer)) > 5 && !strings.Contains(answer, "failed")
	})
}
