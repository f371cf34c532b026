package chat

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"hearth/agentcore"
	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/export"
	"hearth/inference"
	"hearth/inference/profile"
	"hearth/internal/testkit/cputime"
	"hearth/internal/testkit/scripted"
	_ "hearth/internal/testkit/seeded"
	"hearth/store"
	"hearth/store/config"
)

// newStore has the profiles "mine", which is local and the default, and "cloud".
func newStore(t testing.TB, replies ...scripted.Reply) (Store, *scripted.Server) {
	settings := config.Default()
	settings.Models.PreventSleep, settings.Privacy.MaskPattern = false, `ACME-\d+`
	core, server := agentcore.Open(config.Dirs{Data: t.TempDir()}, settings), scripted.Start(replies...)
	t.Cleanup(func() {
		server.Close()
		core.Close()
	})
	for _, name := range []string{"mine", "cloud"} {
		succeed(t, core.Profiles.Add(profile.Profile{
			Name:        name,
			Provider:    profile.OpenAI,
			URL:         server.URL,
			Model:       "m",
			Trusted:     name == "mine",
			ContextSize: 2048,
		}))
	}
	return Store{core}, server
}

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, c *Chat, question string, attachments ...Attachment) Answer {
	t.Helper()
	c.Add(Exchange{Question: question, Attachments: attachments})
	a, err := c.Answer(t.Context(), AnswerOptions{Rendered: true})
	succeed(t, err)
	return a
}

func reopened(t *testing.T, b Store, c *Chat) []Exchange {
	t.Helper()
	again, err := b.Open(c.Info().ID)
	succeed(t, err)
	return again.Exchanges()
}

func TestAnotherProfileGetsTheHistoryMaskedAnew(t *testing.T) {
	b, server := newStore(t, scripted.Say("<think>hm</think>It is DB_PASSWORD=hunter2"), scripted.Say("Ja"))
	c := b.New(Info{})
	c.Secrets().AddPasswords("open-sesame")
	env := Attachment{Name: "app.env", File: true, Text: "DB_PASSWORD=hunter2\nopen-sesame"}
	if a := put(t, c, "what is it?", env); a.Reasoning != "hm" || a.Masked != 0 {
		t.Errorf("got %+v", a)
	}
	c.Choose("cloud", "")
	c.SetLanguage("German")
	a := put(t, c, "sure?")
	first, second := server.Requests()[0].Body, server.Requests()[1].Body
	if !strings.Contains(first, "hunter2") || strings.Contains(second, "hunter2") || strings.Contains(second, "sesame") || a.Masked != 3 {
		t.Errorf("masked %d in %s", a.Masked, second)
	}
	if !strings.Contains(second, "Answer in German") || !strings.Contains(second, "The file app.env") || strings.Contains(second, "hm") {
		t.Errorf("the follow-up was %s", second)
	}
	succeed(t, c.Save(""))
	stored := fmt.Sprint(reopened(t, b, c))
	if strings.Contains(stored, "hunter2") || strings.Contains(stored, "sesame") || !strings.Contains(stored, "Ja") {
		t.Errorf("stored: %s", stored)
	}
}

func TestALongHistoryIsTrimmedButKeepsItsAttachment(t *testing.T) {
	b, server := newStore(t)
	c := b.New(Info{})
	var a Answer
	for i := range 8 {
		server.Add(scripted.Say(strings.Repeat("word ", 200)))
		if i == 0 {
			a = put(t, c, "question 0", Attachment{Text: "the selection"})
		} else {
			a = put(t, c, fmt.Sprint("question ", i))
		}
	}
	last := server.Requests()[7]
	if !strings.Contains(last.Body, "the selection") || strings.Contains(last.Body, "question 0") ||
		!strings.Contains(last.Body, "question 6") {
		t.Errorf("sent %s", last.Body)
	}
	if want := fmt.Sprintf("the first %d exchanges", 8-len(last.Messages)/2); len(a.Notes) != 1 || !strings.Contains(a.Notes[0], want) {
		t.Errorf("the notes are %q, want %q", a.Notes, want)
	}
}

func TestAnAnswerIsStoredAsItComes(t *testing.T) {
	b, _ := newStore(t, scripted.Hang(scripted.Delta("`so far`"), scripted.Delta(" more")), scripted.Fail(401, "no"), scripted.Say("whole"))
	c := b.New(Info{})
	succeed(t, c.Save("Kept"))
	c.Add(Exchange{Question: "why?"})
	ctx, stop := context.WithCancel(t.Context())
	var afterCrash Answer
	a, _ := c.Answer(ctx, AnswerOptions{On: func(e inference.Event) {
		if e.Text == " more" {
			afterCrash = reopened(t, b, c)[0].Answer
			stop()
		}
	}})
	if afterCrash.State != Stopped || afterCrash.Text != "`so far`" || a.State != Stopped || a.Text != "`so far` more" {
		t.Errorf("after a crash %+v, after Stop %+v", afterCrash, a)
	}
	for _, want := range []State{Failed, Complete} { // each try replaces the last
		_, _ = c.Answer(t.Context(), AnswerOptions{})
		if all := reopened(t, b, c); len(all) != 1 || all[0].Answer.State != want {
			t.Errorf("want %s, got %+v", want, all)
		}
	}
}

func TestSearchRenameAndRemove(t *testing.T) {
	b, _ := newStore(t, scripted.Say("Vacuum the Journal"), scripted.Say("b"), scripted.Say("c"), scripted.Say("d"))
	disk, other := b.New(Info{}), b.New(Info{})
	put(t, disk, "Why is the disk full?")
	put(t, other, "Other")
	succeed(t, errors.Join(disk.Save(""), other.Save("")))
	if found, err := b.Search(t.Context(), "DISK journal"); err != nil || len(found) != 1 || found[0].Title != "Why is the disk full?" {
		t.Errorf("found %+v, %v", found, err)
	}
	succeed(t, errors.Join(b.Rename(disk.Info().ID[:5], "Disk"), b.Remove("other")))
	put(t, disk, "more")
	put(t, other, "more")
	if all, err := b.List(); err != nil || len(all) != 1 || all[0].Title != "Disk" || other.Stored() {
		t.Errorf("an open chat undid the list's changes: %+v, %v", all, err)
	}
}

func TestATitleComesBeforeTheStartOfAnID(t *testing.T) {
	b, _ := newStore(t)
	first, second := b.New(Info{}), b.New(Info{})
	title := first.Info().ID[:2]
	succeed(t, errors.Join(first.Save("Other"), second.Save(title)))
	if found, err := b.Find(title); err != nil || found.ID != second.Info().ID {
		t.Errorf("found %+v, %v", found, err)
	}
}

func TestNoSecretIsKeptInATitleAnOriginOrANote(t *testing.T) {
	b, _ := newStore(t)
	c := b.New(Info{Origin: "From mysql --password=hunter2"})
	c.Secrets().AddPasswords("open-sesame")
	c.Add(Exchange{Question: "is ACME-1234 or open-sesame right?"})
	c.Conclude(event.Ended{Outcome: event.Declined, Reason: "declined: login open-sesame"})
	for _, change := range []func() error{
		func() error { return c.Save("") },
		func() error { return c.Save("open-sesame ACME-1234") },
		func() error { return b.Rename(c.Info().ID, "ACME-1234") },
	} {
		succeed(t, change())
		var all strings.Builder
		succeed(t, c.Export(&all, export.JSON))
		listed, err := b.List()
		succeed(t, err)
		fmt.Fprint(&all, listed, reopened(t, b, c))
		for _, secret := range []string{"hunter2", "open-sesame", "ACME-1234"} {
			if strings.Contains(all.String(), secret) {
				t.Errorf("%s is in %s", secret, &all)
			}
		}
	}
}

func TestTheAgentGetsTheChatsPasswordsAndItsStepsOutliveAClosedChat(t *testing.T) {
	b, server := newStore(t, scripted.Say("It is open-sesame"),
		scripted.Say(`{"action":"run_commands","commands":[{"command":"echo seen"}]}`), scripted.Hang())
	c := b.New(Info{Language: "German"})
	c.Secrets().AddPasswords("open-sesame")
	put(t, c, "which password?")
	succeed(t, c.Save(""))
	c.Add(Exchange{Question: "look", Agent: true})
	ctx, stop := context.WithCancel(t.Context())
	task := agent.Task{Dir: t.TempDir(), Profile: "cloud", Emit: func(e event.Event) {
		switch e := e.(type) {
		case event.Started:
			c.Working(e.Run)
		case event.CommandEnded:
			stop()
		}
	}}
	session := c.Brief(&task)
	session.Send(ctx, task)
	sent := server.Requests()[1].Body
	if strings.Contains(sent, "open-sesame") || !strings.Contains(sent, "It is ***") ||
		!strings.Contains(sent, `look\n\nAnswer in German`) {
		t.Errorf("the cloud got %s", sent)
	}
	if a := reopened(t, b, c)[1].Answer; a.State != Stopped || len(a.Steps) != 1 {
		t.Errorf("reopened as %+v", a)
	}
}

func TestOnlyTheLastAskIsKept(t *testing.T) {
	b, _ := newStore(t)
	var asks sync.WaitGroup
	for range 8 {
		asks.Go(func() {
			if err := b.Remember(b.New(Info{})); err != nil {
				t.Error(err)
			}
		})
	}
	asks.Wait()
	if all, err := infos.All(b.records()); err != nil || len(all) != 1 {
		t.Errorf("kept %+v, %v", all, err)
	}
}

func TestARunGoesOnAsAChat(t *testing.T) {
	b, server := newStore(t,
		scripted.Say(`{"action":"run_commands","commands":[{"command":"echo 4$((1+1))GB"},{"command":"vim"}]}`),
		scripted.Say(`{"action":"done","answer":"Plenty."}`), scripted.Say("ok"))
	end := b.Core.Agent.Run(t.Context(), agent.Task{Goal: "how much room?", Dir: t.TempDir(), Mode: agent.ApproveAll})
	c, err := b.FromRun(end.Run)
	succeed(t, err)
	put(t, c, "and now?")
	m := server.Requests()[2].Messages
	if !strings.Contains(m[1].Content, "(exit 0)\n42GB") || !strings.Contains(m[1].Content, "$ vim (not run") || m[2].Content != "Plenty." {
		t.Errorf("the model got %q", m)
	}
	if again, err := b.FromRun(end.Run); err != nil || len(again.Exchanges()) != 2 {
		t.Errorf("a second chat was made: %v", err)
	}
}

func TestFilesThatCannotBeAttached(t *testing.T) {
	b, _ := newStore(t)
	dir := t.TempDir()
	for name, content := range map[string]string{"my notes": "\ufeffé\r\n", "binary": "a\x00", "latin": "\xe9", "long": "123456"} {
		succeed(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	for selection, want := range map[string]string{
		"'my notes'": "", `my\ notes `: "", "binary*": "not UTF-8", "latin": "not UTF-8",
		"long": "over the 5", "gone": "no such file", ".": "not a regular",
	} {
		name, _ := FileName(selection)
		a, err := b.ReadFile(t.Context(), nil, dir, name, 5)
		if want == "" && (err != nil || a.Text != "é\r\n") || want != "" && !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %q, %v", selection, a.Text, err)
		}
	}
	for _, selection := range []string{"two words", "a\nb", " ", "folder/"} {
		if _, ok := FileName(selection); ok {
			t.Errorf("%q is taken for a file", selection)
		}
	}
}

func TestWhatMayBeTypedAndRun(t *testing.T) {
	for _, c := range []struct {
		Code
		typed, line string
		runs        bool
	}{
		{Code{"Bash", "ls -l\n\n"}, "ls -l", "ls -l", true},
		{Code{"", "#!/usr/bin/env zsh\nls\n"}, "#!/usr/bin/env zsh\nls", "ls", true},
		{Code{"sh", "cd /\nls"}, "cd /\nls", "", true},
		{Code{"python", "print(1)"}, "print(1)", "", false},
		{Code{"sh", "ls\r\x1b[2K\u202e\n\r"}, "ls[2K", "", false},
		{Code{"sh", "\n \nls\n  \n"}, "ls", "ls", true},
		{Code{"sh", "ls\t"}, "ls\t", "", false},
	} {
		if line, runs := c.Command(); c.Typed() != c.typed || line != c.line || runs != c.runs {
			t.Errorf("%q: typed %q, runs %q, %v", c.Text, c.Typed(), line, runs)
		}
	}
}

func TestAnUnusableFlowchartIsReplaced(t *testing.T) {
	b, _ := newStore(t, scripted.Say("It copies."), scripted.Say("I cannot draw."))
	c := b.New(Info{})
	script := Attachment{
		Name: "a.sh",
		File: true,
		Text: "#!/bin/sh\nfor f in *; do\n\tif [ -d \"$f\" ]; then\n\t\techo dir\n\telse\n\t\tcp $f /b\n\tfi\ndone\n",
	}
	put(t, c, "what is this?", script)
	c.Add(ChartOf(script))
	a, err := c.Answer(t.Context(), AnswerOptions{})
	for _, want := range []string{
		`n3{"if [ -d #quot;$f#quot; ]"}`, "n3 -->|yes| n4", "n3 -->|no| n5", "n4 --> n2", "n5 --> n2", "n2 -->|done| n6",
	} {
		if err != nil || !strings.Contains(a.Text, want) || !HasChart(a.Text) {
			t.Fatalf("no %s in %s, %v", want, a.Text, err)
		}
	}
}

func BenchmarkList10000(b *testing.B) {
	chats, _ := newStore(b)
	var ops []store.Op
	for i := range 10_000 {
		info := chats.New(Info{Title: fmt.Sprint("Why is the disk of server ", i, " full?"), Profile: "mine", Origin: "From web-1"}).Info()
		ops = append(ops, infos.Put(info.ID, info))
	}
	succeed(b, chats.records().Batch(ops...))
	defer cputime.Report(b)()
	for b.Loop() {
		_, err := chats.List()
		succeed(b, err)
	}
}

func TestAStartedChatIsKeptWithItsDraftUntilMadeTemporary(t *testing.T) {
	b, _ := newStore(t, scripted.Say("one"), scripted.Say("two"))
	count := func() int {
		all, err := b.List()
		succeed(t, err)
		return len(all)
	}
	c := b.Start(Info{})
	succeed(t, c.KeepDraft(""))
	if count() != 0 {
		t.Error("an empty chat was stored")
	}
	put(t, c, "first?")
	succeed(t, b.Rename(c.Info().ID, "Renamed"))
	succeed(t, c.KeepDraft("and with DB_PASSWORD=hunter2"))
	again, err := b.Open("Renamed")
	succeed(t, err)
	if again.Info().Draft != "and with DB_PASSWORD=***" || again.Exchanges()[0].Answer.Text != "one" {
		t.Errorf("got %+v", again.Info())
	}
	succeed(t, c.MakeTemporary())
	put(t, c, "second?")
	succeed(t, c.KeepDraft("third?"))
	if count() != 0 {
		t.Error("a temporary chat was stored")
	}
}

func TestANewDefaultTakesNoLocalChatToACloud(t *testing.T) {
	b, _ := newStore(t, scripted.Say("One"), scripted.Say("Again"), scripted.Say("Two"), scripted.Say("Three"))
	c := b.Start(Info{})
	put(t, c, "private")
	succeed(t, b.Core.Profiles.SetDefault("cloud"))
	if retried, err := c.Answer(t.Context(), AnswerOptions{}); retried.Profile != "mine" {
		t.Errorf("a retry went to %q: %v", retried.Profile, err)
	}
	c, err := b.Open(c.Info().ID)
	succeed(t, err)
	if used := put(t, c, "more").Profile; used != "mine" {
		t.Errorf("a follow-up went to %q", used)
	}
	succeed(t, b.Core.Profiles.Remove("mine"))
	if target, err := c.Target(); err == nil {
		t.Errorf("without its profile it goes to %q", target.Profile.Name)
	}
	c.Choose("cloud", "")
	if used := put(t, c, "go on").Profile; used != "cloud" {
		t.Errorf("the chosen profile gave way to %q", used)
	}
}

func TestAGoalForAMistypedProfileDoesNotGoToTheDefault(t *testing.T) {
	b, _ := newStore(t)
	succeed(t, b.Core.Profiles.SetDefault("cloud"))
	end := b.Core.Agent.Run(t.Context(), agent.Task{Goal: "private", Profile: "mien", Dir: t.TempDir()})
	c, err := b.FromRun(end.Run)
	succeed(t, err)
	if target, err := c.Target(); err == nil {
		t.Errorf("its chat goes to %q", target.Profile.Name)
	}
}
