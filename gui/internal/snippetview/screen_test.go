package snippetview

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/agentcore/chat"
	"hearth/agentcore/snippet"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/pagetest"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/knowledge/skills"
	"hearth/store/config"
)

type harness struct {
	*pagetest.Window
	t        *testing.T
	screen   *Screen
	dir      string
	inserted chat.Code
}

func newHarness(t *testing.T, all ...snippet.Snippet) *harness {
	settings := config.Default()
	settings.Chat.Preview = "never"
	return newDeskWith(t, settings, all...)
}

func newDeskWith(t *testing.T, settings config.Config, all ...snippet.Snippet) *harness {
	d := &harness{Window: pagetest.New(t.Context(), t, settings), t: t, dir: t.TempDir()}
	for _, s := range all {
		_, err := d.Env.Core.Snippets.Add(s)
		d.check(err)
	}
	d.screen, d.Env.Changed = New(d.Env, d), func() {}
	d.Content = func(gtx layout.Context) layout.Dimensions { return d.screen.Layout(gtx, d.Env.UI) }
	d.screen.Reload()
	return d
}

func (d *harness) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *harness) SendButtons(s snippet.Snippet) []markdown.CodeButton {
	insert := func(_ layout.Context, s snippet.Snippet) { d.inserted = chat.Code{Language: s.Language, Text: s.Text} }
	return []markdown.CodeButton{{Label: "Insert", Do: func(gtx layout.Context) { Fill(gtx, d.Env, s, "Type it", insert) }}}
}
func (d *harness) Place() (Place, error) { return Place{Dir: d.dir}, nil }
func (d *harness) Secrets() []string     { return nil }
func (d *harness) ctrl(name key.Name)    { d.Send(key.Event{Name: name, Modifiers: key.ModShortcut}) }

func (d *harness) saved() {
	d.t.Helper()
	d.ctrl("S")
	d.Until("save", func() bool { return len(d.screen.Unsaved()) == 0 })
}

func TestASnippetIsWrittenFoundAndInserted(t *testing.T) {
	d := newHarness(t, snippet.Snippet{Name: "disk.sh", Text: "df -h"})
	d.See("df -h")
	d.Click("New")
	d.Type("ls\nPASSWORD=hunter2x9")
	d.ctrl("S")
	d.See("line 2 holds what may be a password")
	d.Type("pwd") // that line is selected
	d.Click("disk.sh")
	d.See("df -h")
	if !slices.Equal(d.screen.Unsaved(), []string{"New snippet"}) {
		t.Fatalf("unsaved: %q", d.screen.Unsaved())
	}
	d.Click("New snippet")
	d.saved()
	d.Click("Search snippets")
	d.Type("df")
	d.ctrl(key.NameReturn)
	if s, err := d.Env.Core.Snippets.Find("ls.sh"); err != nil ||
		s.Text != "ls\npwd" || d.inserted != (chat.Code{Language: "bash", Text: "df -h"}) {
		t.Errorf("saved %+v, %v; inserted %+v", s, err, d.inserted)
	}
}

func TestAReviewIsAppliedOnlyToTheTextThatItSaw(t *testing.T) {
	d := newHarness(t, snippet.Snippet{Name: "rm.sh", Text: "rm $1\n"})
	server := scripted.Start(scripted.Say("1. Quote it\n2. Rename it"), scripted.Say("```\nrm \"$1\"\n```"))
	defer server.Close()
	d.check(d.Env.Core.Profiles.Add(profile.Profile{Name: "p", Provider: profile.OpenAI, URL: server.URL, Model: "m"}))
	d.Click("AI")
	d.Click("Review")
	d.Click("Apply: Rename it")
	d.Click("Apply these")
	d.See(`rm "$1"`)
	d.Click("Code")
	d.Type("x")
	d.Click("Accept")
	editor := d.screen.shown.editor
	if asked := server.Requests()[1].Messages[1].Content; editor.Text() != "rm $1\nx" || asked[len(asked)-18:] != "Fix this: Quote it" {
		t.Fatalf("the text is %q, after %q", editor.Text(), asked)
	}
	d.Click("Undo")
	d.Click("Accept")
	if editor.Text() != "rm \"$1\"\n" {
		t.Errorf("accepted: %q", editor.Text())
	}
}

func TestSkillsAreTickedByKeyboardAndSentAlong(t *testing.T) {
	d := newHarness(t, snippet.Snippet{Name: "rm.sh", Text: "rm $1\n"})
	server := scripted.Start(scripted.Say("One."), scripted.Say("Two."), scripted.Say("Three."))
	defer server.Close()
	d.check(d.Env.Core.Profiles.Add(profile.Profile{Name: "p", Provider: profile.OpenAI, URL: server.URL, Model: "m"}))
	d.check(d.Env.Core.Skills.Save(skills.Skill{Name: "House", Enabled: true, Body: "Our way."}, ""))
	d.check(d.Env.Core.Skills.Save(skills.Skill{Name: "Matching", Enabled: true, Tags: []string{"bash"}, Body: "Quote."}, ""))
	d.check(d.Env.Core.Skills.Save(skills.Skill{Name: "Unread", Body: "Their way."}, ""))
	sent := func(answer string) (names []string) {
		d.See(answer)
		all := server.Requests()
		for _, part := range strings.Split(all[len(all)-1].Messages[0].Content, "\n\nSkill: ")[1:] {
			names = append(names, strings.Fields(part)[0])
		}
		return names
	}
	d.See("rm $1")
	d.ctrl("K")
	d.See("Untick all", "House")
	if strings.Contains(d.Text(), "Unread") {
		t.Error("a disabled skill is offered")
	}
	d.Enter("hous")
	d.Enter("docker")
	d.See("Ticked: House, Docker")
	d.Send(key.Event{Name: key.NameEscape})
	d.Click("AI · 2 skills")
	d.Click("Describe")
	if !slices.Equal(sent("One."), []string{"House", "Docker", "Matching"}) {
		t.Errorf("sent: %q", sent("One."))
	}

	d.check(d.Env.Core.Skills.Remove("House"))
	d.Click("Ask again")
	d.See(`no skill "House"`, "AI · 1 skill")
	d.Click("Ask again")
	if !slices.Equal(sent("Two."), []string{"Docker", "Matching"}) {
		t.Errorf("after one was removed: %q", sent("Two."))
	}
	d.Click("AI · 1 skill")
	d.Click("Send skills along…")
	d.Click("Untick all")
	d.Click("Done")
	d.Click("Ask again")
	if !slices.Equal(sent("Three."), []string{"Matching"}) {
		t.Errorf("with none ticked: %q", sent("Three."))
	}
}

func TestAFileThatChangedMeanwhileIsNotOverwrittenUnasked(t *testing.T) {
	d := newHarness(t)
	name := filepath.Join(d.dir, "a.conf")
	holds := func(want string) func() bool {
		return func() bool { data, _ := os.ReadFile(name); return string(data) == want }
	}
	d.check(os.WriteFile(name, []byte("\ufeffcaf\xe9\r\n"), 0o600))
	d.Click("Open file…")
	d.Enter("a.conf")
	d.See("(CRLF)")
	d.Enter("token=***")
	d.saved()
	d.Until("the file as it was kept", holds("\ufefftoken=***\r\ncaf\xe9\r\n"))

	d.check(os.WriteFile(name, []byte("theirs\n"), 0o600))
	d.Type("x")
	d.ctrl("S")
	d.See("changed in the meantime")
	d.Click("Load theirs")
	d.Until("their file", holds("theirs\n"))
	d.Click("Undo")
	d.saved()
	d.Until("my text with their line ends", holds("token=***\nxcaf\xe9\n"))
}

func TestAFileHasANarrowScreenToItself(t *testing.T) {
	d := newHarness(t, snippet.Snippet{Name: "up.sh", Text: "uptime"})
	d.Size.X = 300
	d.See("up.sh")
	d.screen.OpenFile(Place{Dir: d.dir}, "a.conf")
	d.Until("the file alone", func() bool { return !strings.Contains(d.Text(), "up.sh") })
	d.ctrl("L")
	d.See("up.sh")
}

func TestParametersAreAskedForAndQuoted(t *testing.T) {
	d := newHarness(t, snippet.Snippet{Name: "log.sh", Text: "tail -n {{lines:20}} {{file}}"})
	d.See("tail -n")
	d.ctrl(key.NameReturn)
	d.See("tail -n 20 {{file}}")
	d.Click("Type it")
	d.See("It needs a value")
	d.Type("my log")
	d.See("tail -n 20 'my log'")
	d.Click("Type it")
	if d.inserted.Text != "tail -n 20 'my log'" {
		t.Errorf("inserted %+v", d.inserted)
	}
}

func TestThePickerShowsAndSearchesTheCommands(t *testing.T) {
	d, picked := newHarness(t), ""
	all := []snippet.Snippet{{Name: "disk.sh", Text: "df -h"}, {Name: "ports.sh", Text: "#!/bin/sh\nss -tlnp\nss -ulnp\n"}}
	choices := map[string]Choice{}
	for _, s := range all {
		choices[s.Name] = Choice{Do: func(layout.Context) { picked = s.Name }}
	}
	Pick(d.Env.UI, "Insert a snippet", all, choices)
	d.See("ss -tlnp …")
	d.Type("tlnp")
	d.See("ss -ulnp")
	d.Send(key.Event{Name: key.NameReturn})
	if picked != "ports.sh" {
		t.Errorf("picked %q", picked)
	}
}
