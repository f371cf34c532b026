package chatview

import (
	"context"
	"fmt"
	"image"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gioui.org/f32"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"

	"hearth/agentcore/agent"
	"hearth/agentcore/chat"
	"hearth/agentcore/event"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/pagetest"
	"hearth/gui/internal/widget"
	"hearth/inference"
	"hearth/inference/profile"
	"hearth/internal/ask"
	"hearth/internal/testkit/cputime"
	"hearth/internal/testkit/scripted"
	"hearth/knowledge/gather"
	"hearth/store/config"
)

// harness is a chat's host, with the profiles "mine", which is the default, and "far".
type harness struct {
	*pagetest.Window
	t       testing.TB
	chats   chat.Store
	server  *scripted.Server
	screen  *Screen
	dir     string
	opened  gather.Source
	offered []widget.MenuItem
}

func newHarness(t testing.TB, replies ...scripted.Reply) *harness {
	d := &harness{Window: pagetest.New(t.Context(), t, config.Default()), t: t, server: scripted.Start(replies...), dir: t.TempDir()}
	t.Cleanup(d.server.Close)
	d.chats = chat.Store{Core: d.Env.Core}
	for _, name := range []string{"mine", "far"} {
		d.check(d.Env.Core.Profiles.Add(profile.Profile{
			Name: name, Provider: profile.OpenAI, URL: d.server.URL, Model: "m",
			Trusted: name == "mine", Limits: profile.Limits{Quota: profile.Quota{Tokens: 1e6}},
		}))
	}
	return d
}

func (d *harness) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *harness) show(c *chat.Chat) {
	d.screen = New(d.Env, c)
	d.screen.Attach(d)
	d.Env.UI.Home = d.screen.Tag()
	d.Content = func(gtx layout.Context) layout.Dimensions {
		d.screen.Update(gtx)
		return d.screen.Layout(gtx, d.Env.UI)
	}
	d.Until("the profiles", func() bool { return d.screen.composer.loaded })
	d.Router.Source().Execute(key.FocusCmd{Tag: d.screen.Tag()})
	d.Frame()
}

func (d *harness) idle() { d.Until("the answer's end", func() bool { return !d.screen.Answering() }) }

func (d *harness) OpenLink(string)            {}
func (d *harness) OpenSource(s gather.Source) { d.opened = s }
func (d *harness) Menu() []widget.MenuItem    { return nil }
func (d *harness) Hint(string) string         { return "" }
func (d *harness) Wake()                      {}

func (d *harness) Services() agentpanel.Services {
	return agentpanel.Services{Core: d.Env.Core, Settings: d.Settings, Asker: ask.From(d.Env.Context)}
}

func (d *harness) CodeButtons(code chat.Code) []markdown.CodeButton {
	return []markdown.CodeButton{{Label: "Write…", Do: func(layout.Context) { d.screen.Write(code, d) }}}
}

func (d *harness) Terminal() Terminal             { return d }
func (d *harness) Folder() (Folder, error)        { return Folder{Dir: d.dir}, nil }
func (d *harness) Choose(items []widget.MenuItem) { d.offered = items }
func (d *harness) Name() string                   { return "here" }

func (d *harness) Work(session *agent.Session, task agent.Task) (*agentpanel.Work, error) {
	task.Offer = agent.OfferNever
	locate := func(context.Context) (agentpanel.Place, error) { return agentpanel.Place{Dir: d.dir}, nil }
	return agentpanel.NewWork(d, session, task, locate), nil
}

// readCard waits for a card, and for as long as that takes no answer.
func (d *harness) readCard() {
	d.t.Helper()
	d.Until("a card", func() bool { return d.screen.Panel() != nil && d.screen.Panel().Asking() })
	d.Ahead += time.Second
	d.Frame()
}

func (d *harness) file(name string) string {
	data, _ := os.ReadFile(filepath.Join(d.dir, name))
	return string(data)
}

func TestStopRetryAndAnotherProfile(t *testing.T) {
	hanging := scripted.Hang(scripted.Delta("<think>Let me see</think>Half\n\n```sh\nrm -rf /tm"))
	d := newHarness(t, hanging, scripted.Say("Whole\n\n```sh\nls\n```"))
	d.show(d.chats.New(chat.Info{}))
	d.Enter("why TOKEN=abc123?")
	d.See("Half", "Reasoning")
	if strings.Contains(d.Text(), "Let me see") {
		t.Error("the reasoning is not folded")
	}
	d.Click("Reasoning")
	d.See("Let me see")
	d.Click("Stop")
	d.See("Stopped", "Half")
	if strings.Contains(d.Text(), "Write…") {
		t.Error("half a block has buttons")
	}
	d.Click("mine · local")
	d.Click("far · cloud")
	d.Click("Retry")
	d.See("Whole", "Write…", "1 secret masked")
	if sent := d.server.Requests()[1]; len(sent.Messages) != 2 ||
		sent.Messages[1].Content != "why TOKEN=***" || strings.Contains(d.Text(), "Half") {
		t.Errorf("the retry sent %q", sent.Messages)
	}
}

func TestASavedChatAsksForAnotherProfile(t *testing.T) {
	d := newHarness(t, scripted.Say("First"), scripted.Say("Second"))
	d.show(d.chats.New(chat.Info{Profile: "far"}))
	d.Enter("one")
	d.See("First")
	d.idle()
	d.Click("Save")
	d.Enter("Kept")
	d.See("Rename")
	d.check(d.Env.Core.Profiles.Remove("far"))

	var opened string
	Browse(d.Env, func(id string) { opened = id }, nil)
	d.See("Kept")
	d.Enter("firs")
	d.Until("the chat's ID", func() bool { return opened != "" })
	again, err := d.chats.Open(opened)
	d.check(err)
	d.show(again)
	d.See("First", "far, is gone")
	d.Enter("two")
	if d.screen.Answering() {
		t.Fatal("it went to a profile that nobody chose")
	}
	d.Click("Choose a profile")
	d.Click("mine · local")
	d.Click("Send")
	d.See("Second")

	Browse(d.Env, nil, nil)
	d.See("Kept")
	d.Click("Delete…")
	d.Click("Delete")
	d.See("No chat or swarm matches")
}

func TestAgentModeFoldsItsWork(t *testing.T) {
	d := newHarness(t, scripted.Say("Use port 9."),
		scripted.Say(`{"action":"needs_confirmation","edits":[{"path":"a.conf","old":"","new":"port=9"}],`+
			`"commands":[{"command":"echo shown"}]}`),
		scripted.Say(`{"action":"done","answer":"It is set."}`))
	d.show(d.chats.New(chat.Info{}))
	d.Enter("which port?")
	d.idle()
	d.check(d.Env.Core.Profiles.SetRole(inference.ForAgent, "far"))
	d.screen.ToggleMode()
	d.Enter("set it")
	d.readCard()
	if d.screen.Poll(time.Now()) != agentpanel.NeedsYou {
		t.Error("the card is no news")
	}
	d.Click("Pause")
	d.Click("Allow once")
	d.See("Paused")
	if d.file("a.conf") != "" {
		t.Error("it went on while paused")
	}
	d.Click("Resume")
	d.See("It is set.", " · 2 steps")
	if d.file("a.conf") != "port=9" || strings.Contains(d.Text(), "echo shown") {
		t.Errorf("the file holds %q, and the window:\n%s", d.file("a.conf"), d.Text())
	}
	if !strings.Contains(d.server.Requests()[1].Body, "Use port 9.") {
		t.Error("the agent was not told the conversation")
	}
	if used := d.screen.last().Answer.Profile; used != "mine" {
		t.Errorf("the chat shows mine, and went to %s", used)
	}
}

func TestAgentModeHasTheLimitAndKeepsJobsFromQuestionToQuestion(t *testing.T) {
	call := func(name, arguments string) scripted.Reply {
		return scripted.Calls("", scripted.Call{Name: name, Arguments: arguments})
	}
	d := newHarness(t, call("shell", `{"command":"(echo listening; sleep 600) &"}`), scripted.Say("It is up."),
		call("job", `{"job":1,"action":"read"}`), scripted.Say("Still up."))
	d.Settings.Agent.Mode, d.Settings.Agent.MaxTurns = "full-access", 1
	d.show(d.chats.New(chat.Info{}))
	t.Cleanup(func() {
		d.screen.JobPanel().StopJobs()
		<-d.screen.JobPanel().Close()
	})
	d.screen.ToggleMode()
	choose := func(button string) {
		d.See(button)
		d.readCard()
		d.Click(button)
	}
	d.Enter("serve")
	choose("Go on for 1 more")
	d.See("It is up.", "1 job is still running")
	choose("Keep running")
	d.idle()
	d.See("It is up.", "Job 1", "Stop job")

	d.Enter("is it?")
	choose("Go on for 1 more")
	d.See("Still up.")
	d.idle()
	if sent := d.server.Requests()[3].Body; !strings.Contains(sent, "is still running") {
		t.Errorf("the model was told %s", sent)
	}
	d.Click("Stop job")
	d.See("ended", "Dismiss")
}

func TestTheFieldSteersARunAnswersItsCardsAndFollowsItUp(t *testing.T) {
	call := func(name, arguments string) scripted.Reply {
		return scripted.Calls("", scripted.Call{Name: name, Arguments: arguments})
	}
	release := make(chan struct{})
	held := func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			call("shell", `{"command":"echo early"}`)(w, r)
		case <-r.Context().Done():
		}
	}
	d := newHarness(t, held, call("ask_user", `{"question":"Which port?"}`), call("shell", `{"command":"(sleep 600) &"}`),
		scripted.Say("It is up."), scripted.Say("You are welcome."))
	d.Settings.Agent.Mode = "full-access"
	d.show(d.chats.New(chat.Info{}))
	t.Cleanup(func() {
		d.screen.JobPanel().StopJobs()
		<-d.screen.JobPanel().Close()
	})
	d.screen.ToggleMode()
	d.Enter("serve")
	d.Until("the request", func() bool { return len(d.server.Requests()) == 1 })
	d.Enter("use nginx")
	d.See("waiting")
	close(release)
	d.See("Which port?")
	d.Enter("8443")
	d.See("1 job is still running")
	d.Enter("thanks")
	d.See("You are welcome.")
	d.idle()
	requests := d.server.Requests()
	for i, said := range map[int]string{1: "The user says: use nginx", 2: "The user says: 8443", 4: "Goal: thanks"} {
		if !strings.Contains(requests[i].Body, said) {
			t.Errorf("request %d lacks %q", i, said)
		}
	}
	if next := requests[4].Body; !strings.Contains(next, "use nginx") || !strings.Contains(next, "Which port? 8443") {
		t.Errorf("the next question lacks what was said during the run: %s", next)
	}
	if len(d.screen.turns) != 2 {
		t.Errorf("the chat has %d turns", len(d.screen.turns))
	}
}

func TestWriteShowsTheChangeAndUndoesIt(t *testing.T) {
	d := newHarness(t, scripted.Say("```\nnew\n```"))
	d.check(os.WriteFile(filepath.Join(d.dir, "f"), []byte("old\n"), 0o600))
	d.show(d.chats.New(chat.Info{}))
	d.Enter("a file")
	d.Click("Write…")
	d.Enter("f")
	d.See("Allow once", "old")
	if d.file("f") != "old\n" {
		t.Fatal("it was written unasked")
	}
	d.readCard()
	d.Click("Allow once")
	d.See("Wrote ")
	if d.file("f") != "new\n" {
		t.Fatalf("the file holds %q", d.file("f"))
	}
	d.Click("Undo")
	d.readCard()
	d.screen.Panel().Answer(event.AllowOnce)
	d.Until("the old file", func() bool { return d.file("f") == "old\n" })
	d.See("The file is as it was.")
}

func TestClosingWaitsUntilTheAnswerIsStored(t *testing.T) {
	d := newHarness(t, scripted.Hang(scripted.Delta("`one`"), scripted.Delta(" two")))
	c := d.chats.New(chat.Info{})
	d.check(c.Save("Kept"))
	d.show(c)
	d.Enter("count")
	d.See("two")
	for _, ended := range d.screen.Close() {
		<-ended
	}
	again, err := d.chats.Open("Kept")
	d.check(err)
	if a := again.Exchanges()[0].Answer; a.Text != "`one` two" || a.State != chat.Stopped {
		t.Errorf("stored %+v", a)
	}
}

func TestAToastLeavesSendUncovered(t *testing.T) {
	d := newHarness(t)
	d.Size = image.Pt(600, 500)
	d.show(d.chats.New(chat.Info{}))
	d.Env.UI.Toast("Copied.")
	d.See("Copied.")
	if toast, send := pagetest.Bounds(t, &d.Router, "Copied."), pagetest.Bounds(t, &d.Router, "Send"); toast.Overlaps(send) {
		t.Errorf("%v covers %v", toast, send)
	}
}

func TestItFollowsUntilTheUserScrollsUp(t *testing.T) {
	lines := make(chan int)
	d := newHarness(t, func(w http.ResponseWriter, r *http.Request) {
		for n := range lines {
			scripted.Raw(scripted.Delta(strings.Repeat("filler\n\n", 40)+fmt.Sprint("mark ", n, "\n\n")))(w, r)
		}
	})
	defer close(lines)
	d.Size = image.Pt(800, 500)
	d.show(d.chats.New(chat.Info{}))
	d.Enter("go")
	wheel := func(by float32) {
		d.Send(pointer.Event{Kind: pointer.Scroll, Source: pointer.Mouse, Position: f32.Pt(400, 200), Scroll: f32.Pt(0, by)})
	}
	for n := range 2 {
		lines <- n
		d.See(fmt.Sprint("mark ", n))
	}
	wheel(-100)
	rows := d.screen.last().len()
	lines <- 2
	d.Until("more", func() bool { return d.screen.last().len() >= rows+41 })
	if strings.Contains(d.Text(), "mark 2") {
		t.Error("it scrolled under the reader")
	}
	wheel(1e5)
	lines <- 3
	d.See("mark 3")
}

func TestPreview(t *testing.T) {
	d := newHarness(t)
	d.check(os.WriteFile(filepath.Join(d.dir, "run.sh"), []byte("echo hi\n"), 0o600))
	var sent *chat.Exchange
	start := func(when, file string) {
		sent = nil
		(&Preview{
			Env: d.Env, Chat: d.chats.New(chat.Info{Profile: "far"}), Title: "Ask",
			Question: "Why?", When: when, Text: chat.Attachment{Text: "a\nPASSWORD=hunter2"},
			FileName: file, File: func(ctx context.Context, room int) (chat.Attachment, error) {
				return d.chats.ReadFile(ctx, nil, d.dir, file, room)
			},
			Send: func(e chat.Exchange) { sent = &e },
		}).Start()
	}
	start("cloud", "run.sh")
	d.See("with 1 secret masked", "Attach run.sh (8 B)", "of the quota's 1,000,000 would be left")
	d.Click("The text to send")
	d.Send(key.Event{Name: key.NameEnd, Modifiers: key.ModCtrl})
	d.Enter(" edited")
	d.Until("sending", func() bool { return sent != nil })
	if sent == nil || sent.Attachments[0].Text != "a\nPASSWORD=*** edited" ||
		sent.Attachments[0].Masked != 1 || sent.Attachments[1].Text != "echo hi\n" {
		t.Fatalf("sent %+v", sent)
	}
	start("never", "gone")
	d.See("gone is not attached: there is no such file")
	if sent == nil || len(sent.Attachments) != 1 {
		t.Fatalf("sent %+v", sent)
	}
}

func TestPreviewFollowsEditsAndTheProfile(t *testing.T) {
	d := newHarness(t)
	tiny := profile.Profile{Name: "tiny", Provider: profile.OpenAI, URL: d.server.URL, Model: "m", Limits: profile.Limits{InputLimit: 4000}}
	d.check(d.Env.Core.Profiles.Add(tiny))
	d.check(os.WriteFile(filepath.Join(d.dir, "big"), []byte(strings.Repeat("x", 5000)), 0o600))
	var sent *chat.Exchange
	p := &Preview{
		Env: d.Env, Chat: d.chats.New(chat.Info{}), Title: "Ask", Question: "Why?",
		When: "always", Text: chat.Attachment{Text: "PASSWORD=hunter2"}, FileName: "big",
		File: func(ctx context.Context, room int) (chat.Attachment, error) {
			return d.chats.ReadFile(ctx, nil, d.dir, "big", room)
		},
		Send: func(e chat.Exchange) { sent = &e },
	}
	p.Start()
	d.See("stays on this computer", "Attach big (5.0 kB)")
	if !strings.Contains(d.Text(), "Also sent") {
		t.Fatal("the file counts as checked, but the dialog has yet to grow by its listing")
	}
	d.Click("mine · local")
	d.Click("tiny · cloud")
	d.See("with 1 secret masked", "big is not attached: it is over")
	d.Click("tiny · cloud")
	d.Click("far · cloud")
	d.See("Attach big (5.0 kB)")
	d.Click("The text to send")
	for _, typed := range []string{" TOKEN=abc123", "4", "5"} {
		d.Send(key.Event{Name: key.NameEnd, Modifiers: key.ModCtrl})
		d.Type(typed)
		d.Until("the count", func() bool { return !p.computing })
	}
	if !strings.Contains(d.Text(), "with 2 secrets masked") {
		t.Errorf("for %q, the window shows:\n%s", p.text.Text(), d.Text())
	}
	d.Click("Send")
	if sent == nil || len(sent.Attachments) != 2 || sent.Attachments[0].Masked != 1 ||
		strings.Contains(sent.Attachments[0].Text, "hunter2") {
		t.Fatalf("sent %+v", sent)
	}
}

const sampleAnswer = "### The journal takes most\n\n" +
	"Of 38 GB, **31 GB** are in `/var/log/journal`, which keeps far more than it needs to.\n\n" +
	"| Folder | Size |\n|---|---|\n| `/var/log` | 31 GB |\n\n- one\n- two\n\n```bash\nsudo journalctl --vacuum-time=14d\n```\n"

// BenchmarkFrame2000 lays out a chat of 2,000 messages, standing still and scrolling into rows that were never shaped.
func BenchmarkFrame2000(b *testing.B) {
	d := newHarness(b)
	d.Size = image.Pt(1280, 800)
	d.show(d.chats.New(chat.Info{}))
	for i := range 1000 {
		answer := chat.Answer{State: chat.Complete, Text: fmt.Sprint(sampleAnswer, "\nThat was number ", i, ".")}
		d.screen.turns = append(d.screen.turns, d.screen.newTurn(chat.Exchange{
			Question: fmt.Sprint("Why is disk ", i, " full?"), Answer: answer,
		}))
	}
	d.See("That was number 999")
	for name, step := range map[string]float32{"still": 0, "scrolling": -60} {
		b.Run(name, func(b *testing.B) {
			defer cputime.Report(b)()
			for b.Loop() {
				d.Send(pointer.Event{Kind: pointer.Scroll, Source: pointer.Mouse, Position: f32.Pt(640, 400), Scroll: f32.Pt(0, step)})
			}
		})
	}
}
