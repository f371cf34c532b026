package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"hearth/agentcore"
	"hearth/agentcore/agent"
	"hearth/agentcore/chat"
	"hearth/agentcore/event"
	"hearth/inference/profile"
	"hearth/internal/testkit/restricted"
	"hearth/internal/testkit/scripted"
	"hearth/sessions"
	"hearth/store/config"
)

// fixture is a pane that is being recorded.
type fixture struct {
	*testing.T
	Store
	*Recorder
	server *scripted.Server
}

func (*fixture) Output() {}
func (*fixture) Events() {}

func newFixture(t *testing.T, replies ...scripted.Reply) *fixture {
	settings := config.Default()
	settings.Models.PreventSleep = false
	d := &fixture{T: t, Store: Store{agentcore.Open(config.DirsUnder(t.TempDir()), settings)}, server: scripted.Start(replies...)}
	pane := sessions.Start(sessions.Spec{Program: []string{"cat"}, Cols: 20, Rows: 5}, d)
	var err error
	d.Recorder, err = d.Record(pane, "the pane", config.Journal{MaxMB: 1})
	d.check(err)
	t.Cleanup(func() {
		d.finish()
		pane.Close()
		d.server.Close()
		d.check(d.Core.Close())
	})
	d.check(d.Core.Profiles.Add(profile.Profile{Name: "p", Provider: profile.OpenAI, URL: d.server.URL, Model: "m"}))
	return d
}

func (d *fixture) check(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *fixture) finish() {
	d.Stop()
	d.check(d.Wait())
}

// print waits until the journal on disk has awaited.
func (d *fixture) print(output, awaited string) Journal {
	d.Helper()
	d.pane.Print([]byte(strings.ReplaceAll(output, "\n", "\r\n")))
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		d.Note(event.Started{}) // spares the wait for the pace
		if j, err := d.Load("last"); strings.Contains(j.Text(), awaited) {
			return j
		} else if time.Now().After(deadline) {
			d.Fatalf("no %q (%v) in %.2000q", awaited, err, j.Text())
		}
	}
}

func TestNoSecretReachesTheDisk(t *testing.T) {
	restricted.By(t, "[mask]\ncustomer = 'CUST-\\d{6}'")
	d := newFixture(t)
	d.print("one\nthe customer is CUST-12", "one")
	d.print("\x1b[1m3456\n-----BEGIN RSA PRIVATE KEY-----\n", "BEGIN")
	j := d.print("MIIEowIBAAKCAQEA7bq98F2xKd0Zr3sT\nnext line\n", "next")
	if want := "one\nthe customer is ***\n-----BEGIN RSA PRIVATE KEY-----\n***\nnext line\n"; j.Text() != want || !j.Recording {
		t.Errorf("got %q, recording: %v", j.Text(), j.Recording)
	}
	if err := d.Remove(d.ID); err == nil {
		t.Error("it was removed while it recorded")
	}
	restricted.By(t, "nonsense")
	if _, err := d.Record(d.pane, "", config.Journal{}); err == nil {
		t.Error("a journal began without the policy's rules")
	}
}

func TestTheSizeLimitTakesTheOldest(t *testing.T) {
	d := newFixture(t)
	var j Journal
	for i := range 4 {
		mark := fmt.Sprint("mark ", i)
		j = d.print(strings.Repeat("some output here\n", 20_000)+mark+"\n", mark)
	}
	d.finish()
	j, err := d.Load(j.ID[:3])
	d.check(err)
	if j.Bytes > 1_000_000 || j.Bytes < 800_000 || !j.Trimmed || j.Recording || strings.Contains(j.Text(), "mark 0") {
		t.Errorf("%+v", j.Info)
	}
}

func TestACardFollowsItsChatAndOutlastsIt(t *testing.T) {
	d := newFixture(t, scripted.Say(`{"action":"done","answer":"The disk is full."}`),
		scripted.Say("Delete the logs."), scripted.Say("A short session."))
	end := d.Core.Agent.Run(t.Context(), agent.Task{Goal: "why", Dir: t.TempDir(), Emit: d.Note})
	d.finish()
	d.check(d.Core.History.Remove(end.Run))
	chats := d.chats()
	c, err := chats.OpenCopy(end.Run)
	d.check(err)
	c.Add(chat.Exchange{Question: "what now"})
	_, err = c.Answer(t.Context(), chat.AnswerOptions{})
	d.check(err)

	const want = "[agent] why\n[answer] The disk is full.\n[follow-up] what now\n[answer] Delete the logs.\n"
	for _, deleted := range []bool{false, true} {
		if deleted {
			d.check(chats.Remove(c.Info().ID))
		}
		j, err := d.Load("last")
		d.check(err)
		if j.Text() != want || j.Chats[end.Run].ReadOnly() != deleted {
			t.Errorf("deleted: %v; got %q", deleted, j.Text())
		}
	}
	c, err = chats.OpenCopy(end.Run)
	d.check(err)
	if !errors.Is(c.Save("again"), chat.ErrReadOnly) {
		t.Error("the copy was saved")
	}
	if hits, err := d.Search(t.Context(), "", "LOGS delete"); len(hits) != 1 || hits[0].Line != 4 {
		t.Errorf("found %+v, %v", hits, err)
	}

	j, err := d.Load("last")
	d.check(err)
	_, err = d.Summarize(t.Context(), j, "", false, nil)
	d.check(err)
	j, err = d.Load("last")
	d.check(err)
	for _, format := range Formats() {
		var out strings.Builder
		d.check(j.Export(&out, format))
		got := out.String()
		if !strings.HasPrefix(got, "%PDF") && (!strings.Contains(got, "A short session") || !strings.Contains(got, "Delete the logs")) {
			t.Errorf("%s: %s", format, got)
		}
	}

	d.check(d.Remove(d.ID))
	if left, err := chats.Copies(end.Run); len(left) > 0 || err != nil {
		t.Errorf("left: %v, %v", left, err)
	}
	if _, err := os.Stat(d.path(d.ID)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the folder: %v", err)
	}
}

func TestNoJournalStartsPastTheLimitForAll(t *testing.T) {
	d := newFixture(t)
	d.print("kept\n", "kept")
	d.finish()
	d.check(os.Truncate(d.path(d.ID, partName(0)), 2_000_000))
	next, err := d.Record(d.pane, "another", config.Journal{MaxMB: 1, TotalMB: 2})
	d.check(err)
	next.Stop()
	err = next.Wait()
	if all, _ := d.List(); len(all) != 1 || !strings.Contains(fmt.Sprint(err), "journal.total_mb") {
		t.Errorf("%d journals, %v", len(all), err)
	}
}
