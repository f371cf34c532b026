package skills

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
	"hearth/knowledge/internal/usertext"
	"hearth/store"
)

func names(picked []Skill) string {
	var all []string
	for _, s := range picked {
		all = append(all, s.Name)
	}
	return strings.Join(all, ", ")
}

func TestBuiltInSkillsMatchStrictly(t *testing.T) {
	for question, want := range map[string]string{
		"why did it fail":                               "",
		"what does this error mean?":                    "",
		"list the largest files in this folder":         "",
		"my package has not arrived, the network is ok": "",
		"is that an apt digital word for a shell?":      "",
		"which images and branches are there":           "",
		"Why did NGINX fail?":                           "nginx",
		"write: No space left on device":                "Disks",
		"I ran out of inodes":                           "Disks",
		"如何使用git回滚":                                     "Git",
		"systemctl and journalctl for nginx in docker":  "systemd, Docker",
	} {
		all := builtIn()
		if got := names(Pick(all, Request{Text: question, Target: Chat})); got != want {
			t.Errorf("%q gets %q, want %q", question, got, want)
		}
		if got := names(Pick(all, Request{Text: question, Target: Agent, All: true})); got != "" {
			t.Errorf("the agent gets %q", got)
		}
	}
}

func TestAHostsSkillsComeOnTop(t *testing.T) {
	all := append([]Skill{
		{Name: "Web", Hosts: []string{"web"}, Target: Both, Enabled: true},
		{Name: "Off", Hosts: []string{"web"}, Target: Both},
		{Name: "Laptop", Hosts: []string{ThisComputer}, Target: Chat, Enabled: true},
	}, builtIn()...)
	for host, want := range map[string]string{"me@WEB": "Web, Docker, Git", "web2": "Docker, Git", "": "Laptop, Docker, Git"} {
		if got := names(Pick(all, Request{Text: "git docker nginx", Target: Chat, Host: host})); got != want {
			t.Errorf("%q gets %q, want %q", host, got, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "---\nkortty-ai-skill: 1\nname: A\nenabled: false\ntarget: AGENT\ntags: [x, y]\n---\n\nOne\n\n---\nTwo\n"
	want := Skill{Name: "A", Tags: []string{"x", "y"}, Hosts: []string{}, Target: Agent, Body: "One\n\n---\nTwo"}
	for _, file := range []string{
		clean, "\ufeff" + clean, "\n\n" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.Replace(clean, "---", "--- ", 2),
		strings.Replace(clean, "name", "Name", 1), strings.Replace(clean, "[x, y]", "x, y", 1), strings.Replace(clean, "false", "No", 1),
	} {
		text, _ := usertext.Decode([]byte(file))
		if got, err := parse("f.md", text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, %v", file, got, err)
		}
	}
	for file, cause := range map[string]string{
		"---\nname: A\n": "no end", "---\nname: a: b\n---\nx": "quotes", "---\nname: A\n---\n": "no instructions",
		"---\nkortty-ai-skill: 2\n---\nx": "update Hearth",
	} {
		if _, err := parse("f.md", file); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %v, want %q", file, err, cause)
		}
	}
}

func TestAnExportComesBackWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringMatching(`(---|[a:#\[\]"' \n~]|null)+`))
		s, err := Skill{
			Name: "n" + rapid.StringN(0, 20, -1).Draw(t, "name"), Description: text.Draw(t, "description"),
			Tags:    []string{text.Draw(t, "tags")},
			Enabled: rapid.Bool().Draw(t, "enabled"), Body: text.Draw(t, "body") + "b",
		}.normalized()
		if err != nil {
			t.Skip()
		}
		if got, err := parse("f.md", s.Markdown()); err != nil || !reflect.DeepEqual(got, s) {
			t.Fatalf("%#v came back as %#v, %v", s, got, err)
		}
	})
}

func TestHints(t *testing.T) {
	now := time.Now()
	s := Skill{Enabled: true, Saved: now.AddDate(0, 0, -91), Body: strings.Repeat("word ", 1100)}
	if got := stat(s, Usage{}, now).Hints; len(got) != 2 {
		t.Errorf("an old, large skill has the hints %q", got)
	}
	s.Body = "short"
	if len(stat(s, Usage{Count: 1, Last: now}, now).Hints) > 0 {
		t.Error("a small skill in use has hints")
	}
}

func TestColourCodesLeaveNoTails(t *testing.T) {
	if text, _ := usertext.Decode([]byte("\x1b[32mShip.\x1b[0m")); text != "Ship." {
		t.Errorf("the text is %q", text)
	}
}

func TestABuiltInSkillThatIsOnAgainIsAsItCame(t *testing.T) {
	records := store.New(t.TempDir())
	defer records.Close()
	l := New(records, nil)
	for _, on := range []bool{false, true} {
		if err := l.Enable("git", on); err != nil {
			t.Fatal(err)
		}
		if s, err := l.Find("git"); err != nil || s.Enabled != on || s.Saved.IsZero() != on {
			t.Errorf("switched to %v, it is %+v, %v", on, s, err)
		}
	}
}
