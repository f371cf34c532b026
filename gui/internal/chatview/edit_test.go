package chatview

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/agentcore/chat"
	"hearth/gui/internal/widget"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
)

func (d *harness) ask(question string) {
	d.t.Helper()
	turns := len(d.screen.turns)
	d.Enter(question)
	d.Until("the answer", func() bool { return len(d.screen.turns) > turns && !d.screen.Answering() })
}

func (d *harness) lastRequest() scripted.Request {
	all := d.server.Requests()
	return all[len(all)-1]
}

func (d *harness) searchFinds(words string) bool {
	found, err := d.chats.Search(d.t.Context(), words)
	d.check(err)
	return len(found) > 0
}

func TestAnEditedOrDeletedMessageIsGoneForTheModelAndTheStore(t *testing.T) {
	d := newHarness(t, scripted.Say("Apples."), scripted.Say("Pears."),
		scripted.Say("Plums."), scripted.Say("Figs."), scripted.Say("Dates."))
	d.show(d.chats.Start(chat.Info{}))
	for _, question := range []string{"first", "second", "third"} {
		d.ask(question)
	}
	d.Type("a draft")
	d.screen.edit(d.screen.turns[1])
	d.See("and deletes 1 later question")
	d.screen.composer.field.SetText("revised")
	d.Click("Send")
	d.See("Figs.")
	d.idle()
	if body := d.lastRequest().Body; !strings.Contains(body, "Apples") ||
		strings.Contains(body, "Pears") || strings.Contains(body, "third") {
		t.Errorf("the model got %s", body)
	}
	if draft := d.screen.composer.field.Text(); draft != "a draft" {
		t.Errorf("the draft is now %q", draft)
	}

	d.screen.askToDelete(d.screen.turns[0])
	d.Click("Delete")
	d.Until("the deletion", func() bool { return len(d.screen.turns) == 1 })
	if d.searchFinds("first") || d.searchFinds("second") || d.searchFinds("plums") || !d.searchFinds("revised figs") {
		t.Error("the store does not follow the chat")
	}

	d.screen.EditLast()
	d.screen.composer.field.SetText("anew")
	d.Click("Send")
	d.See("Dates.")
	d.idle()
	if d.screen.Title() != "Chat: anew" || d.searchFinds("revised") || !d.searchFinds("anew dates") {
		t.Errorf("the title is %q", d.screen.Title())
	}

	d.Click("Back to the old question")
	d.See("Figs.")
	if d.screen.Title() != "Chat: revised" || d.searchFinds("anew") || !d.searchFinds("revised figs") {
		t.Errorf("the title is %q", d.screen.Title())
	}
}

func TestFindGoesThroughQuestionsAndFormattedAnswers(t *testing.T) {
	d := newHarness(t, scripted.Say("Restart **ng**inx:\n\n```sh\nsystemctl restart nginx\n```"), scripted.Say("Nothing."))
	d.show(d.chats.Start(chat.Info{}))
	d.ask("why is NGINX down?")
	d.ask("what else?")
	d.screen.Find()
	d.Frame()
	d.Frame()
	d.Type("nginx")
	d.See("3 of 3")
	for _, want := range []string{"2 of 3", "1 of 3", "3 of 3"} {
		d.Send(key.Event{Name: key.NameReturn})
		d.See(want)
		if found := d.screen.turns[0].found != nil; found != (want == "1 of 3") {
			t.Errorf("at %s, the question is marked: %t", want, found)
		}
	}
	if !d.screen.Dismiss() || d.screen.Dismiss() {
		t.Error("Esc does not close the search once")
	}
}

func TestOnlyAPickedFileIsAttached(t *testing.T) {
	d := newHarness(t, scripted.Say("Fine."), scripted.Say("Fine."))
	d.check(os.Mkdir(filepath.Join(d.dir, "my logs"), 0o700))
	for name, text := range map[string]string{"my logs/app.log": "disk full", "notes": "private words", "image": "\x00\x01"} {
		d.check(os.WriteFile(filepath.Join(d.dir, name), []byte(text), 0o600))
	}
	d.show(d.chats.Start(chat.Info{}))
	d.ask("what does @notes mean in a crontab?")
	d.Type("read @MY")
	for _, suggestion := range []string{"my logs", "app.log"} {
		d.Until(suggestion, func() bool { return d.screen.mentions.showing() && d.screen.mentions.matches[0].Name == suggestion })
		d.Frame()
		d.Send(key.Event{Name: key.NameTab})
	}
	d.screen.attacher.add(Folder{Dir: d.dir}, "image")
	d.Until("the files", func() bool { return len(d.screen.attacher.waiting) == 0 })
	if got := d.screen.attacher.files; len(got) != 1 {
		t.Fatalf("attached: %+v", got)
	}
	d.Frame()
	d.Click("Send")
	d.Until("the answer", func() bool { return len(d.screen.turns) == 2 && !d.screen.Answering() })
	body := d.lastRequest().Body
	if !strings.Contains(body, "disk full") || !strings.Contains(body, "read my logs/app.log") || strings.Contains(body, "private words") {
		t.Errorf("the model got %s", body)
	}
}

func TestAChatUsesAnotherModelOfItsServerAndMasksForACloudOne(t *testing.T) {
	d := newHarness(t, scripted.Say("Fine."), scripted.Say("Fine."))
	d.show(d.chats.Start(chat.Info{}))
	d.server.Handle("GET /v1/models", scripted.Status(200, `{"data":[{"id":"m"},{"id":"large"},{"id":"huge:cloud"}]}`))
	for _, model := range []string{"large", "huge:cloud"} {
		d.offered = nil
		d.screen.ChooseModel()
		d.Until("the models", func() bool { return len(d.offered) == 3 })
		d.offered[slices.IndexFunc(d.offered, func(item widget.MenuItem) bool { return item.Label == model })].Do(layout.Context{})
		d.ask("is password=hunter2hunter2 good?")
		request := d.lastRequest()
		if request.Model != model || strings.Contains(request.Body, "hunter2") != (model == "large") {
			t.Errorf("%s got %s", request.Model, request.Body)
		}
	}
	d.See("cloud · huge:cloud · mine", "mine (large)", " tokens")
	if own, err := d.Env.Core.Profiles.Find("mine"); own.Model != "m" {
		t.Errorf("the profile now has %q, %v", own.Model, err)
	}

	d.check(d.Env.Core.Profiles.Add(profile.Profile{Name: "later", Provider: profile.OpenAI, URL: d.server.URL, Model: "m"}))
	d.screen.Reload()
	d.Until("the new profile", func() bool { return d.screen.composer.find("later").Name != "" })
}

func TestADraftIsStoredWhileTheChatIsOpen(t *testing.T) {
	d := newHarness(t, scripted.Say("Fine."))
	d.show(d.chats.Start(chat.Info{}))
	d.ask("first")
	d.Type("not yet sent")
	d.Until("the stored draft", func() bool {
		d.Ahead += time.Second
		info, _ := d.chats.Find("first")
		return info.Draft == "not yet sent"
	})
}
