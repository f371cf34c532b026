package assist

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hearth/agentcore"
	"hearth/inference"
	"hearth/inference/mask"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	_ "hearth/internal/testkit/seeded"
	"hearth/knowledge/skills"
	"hearth/store/config"
)

// fixture has the profiles "text" and "coding", each in its role, and neither trusted.
func fixture(t *testing.T) (*agentcore.Core, *scripted.Server) {
	core, server := agentcore.Open(config.DirsUnder(t.TempDir()), config.Config{}), scripted.Start()
	t.Cleanup(func() { core.Close(); server.Close() })
	t.Setenv("ASSIST_KEY", "plainword")
	for _, use := range []inference.Use{inference.ForText, inference.ForCoding} {
		p := profile.Profile{Name: string(use), Provider: profile.OpenAI, URL: server.URL, Model: string(use), KeyEnv: "ASSIST_KEY"}
		if err := errors.Join(core.Profiles.Add(p), core.Profiles.SetRole(use, p.Name)); err != nil {
			t.Fatal(err)
		}
	}
	return core, server
}

func code(s string) string { return "```sh\n" + s + "\n```\n" }

func TestActions(t *testing.T) {
	core, server := fixture(t)
	const script = "#!/bin/sh\n# eht list\nls $1\n"
	for _, c := range []struct {
		Request
		reply, role, want string
	}{
		{Request{Action: Complete, To: 26}, code("ls $1 | sort"), "coding", "#!/bin/sh\n# eht list\nls $1 | sort\n"},
		{Request{Action: Complete, To: len(script)}, code(script + "echo done"), "coding", script + "echo done\n"},
		{Request{Action: Complete, To: 20}, code("cd /"), "coding", "#!/bin/sh\n# eht list\ncd /\nls $1\n"},
		{Request{Action: Review}, "Two:\n1. **Quote** `$1`\n   - it splits\n2. A typo", "coding", "Quote $1 it splits|A typo"},
		{Request{Action: Change, Findings: []string{"A typo"}}, code(script) + code("#!/bin/sh\nls $1"), "coding", "#!/bin/sh\nls $1\n"},
		{
			Request{Action: Secure, From: 21, To: len(script)},
			"Quoted.\n" + code(`ls -- "$1"`),
			"coding",
			"#!/bin/sh\n# eht list\nls -- \"$1\"\n",
		},
		{
			Request{Action: Alternatives, Count: 2},
			"a\n" + code("find") + "b\n" + code("find") + "c\n" + code("tree"),
			"coding",
			"find\n|tree\n",
		},
		{Request{Action: Describe}, "It lists.", "text", "It lists."},
		{Request{Action: Correct}, code(script), "text", "The model left the text as it is."},
		{Request{Action: Translate, HumanLanguage: "German", From: 12, To: 20},
			code("die Liste"), "text", "#!/bin/sh\n# die Liste\nls $1\n"},
		{
			Request{Action: Diagram},
			"No.",
			"coding",
			"```mermaid\nflowchart TD\n  n1([\"Start\"])\n  n2[\"ls $1\"]\n  n1 --> n2\n  n3([\"End\"])\n  n2 --> n3\n```",
		},
		{Request{Action: Art, Instruction: "a roof"}, code("/\\\n***"), "text", "#!/bin/sh\n# /\\ #\n# ***\n# eht list\nls $1\n"},
	} {
		server.Add(scripted.Say(c.reply))
		c.Text, c.Language = script, "sh"
		r, err := Do(t.Context(), core, c.Request, nil)
		got := r.Findings
		for _, p := range r.Proposals {
			got = append(got, p.Text)
		}
		if text := r.Answer + strings.Join(got, "|"); err != nil || text != c.want || r.Profile != c.role {
			t.Errorf("%s by %s: %q, %v; want %q by %s", c.Action, r.Profile, text, err, c.want, c.role)
		}
	}
	for reply, warns := range map[string]bool{"# the list\nls $1": false, "# the list\nls -r $1": true} {
		server.Add(scripted.Say(code(reply)))
		if r, err := Do(t.Context(), core, Request{Action: Correct, Language: "sh", Text: script}, nil); err != nil ||
			strings.Contains(r.Proposals[0].About, "changes code") != warns {
			t.Errorf("%q: %+v, %v", reply, r, err)
		}
	}
	server.Add(scripted.SayUntil("```sh\n#!/bin/sh", inference.FinishLength))
	for text, want := range map[string]string{script: "cut off", strings.Repeat(script, 1e4): "select a part"} {
		if _, err := Do(t.Context(), core, Request{Action: Secure, Text: text}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}

func TestTheSecurityRoleTakesOnlyTheSecurityFixes(t *testing.T) {
	core, server := fixture(t)
	if err := errors.Join(core.Profiles.Add(profile.Profile{Name: "strict", Provider: profile.OpenAI, URL: server.URL, Model: "m"}),
		core.Profiles.SetRole(inference.ForSecurity, "strict")); err != nil {
		t.Fatal(err)
	}
	for want, r := range map[string]Request{
		"strict": {Action: Secure}, "coding": {Action: Review}, "text": {Action: Secure, Profile: "text"},
	} {
		server.Add(scripted.Say(code("ls")))
		r.Text = "ls $1\n"
		if result, err := Do(t.Context(), core, r, nil); err != nil || result.Profile != want {
			t.Errorf("%+v went to %q, %v", r, result.Profile, err)
		}
	}
}

func TestChosenSkillsGoOnTopOfTheMatches(t *testing.T) {
	core, server := fixture(t)
	for _, s := range []skills.Skill{
		{Name: "a", Tags: []string{"zork", "zip"}}, {Name: "b", Tags: []string{"zork"}},
		{Name: "c", Tags: []string{"zork"}}, {Name: "d", Target: skills.Agent}, {Name: "off"},
	} {
		s.Enabled, s.Body = s.Name != "off", "Do so."
		if err := core.Skills.Save(s, ""); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		action       Action
		on           bool
		chosen, want string
		says         string
	}{
		{Describe, true, "", "a c", "2 skills"},
		{Describe, true, "D a d", "d a c b", "4 skills"},
		{Art, true, "", "", ""},
		{Art, true, "d", "d", "1 skill"},
		{Describe, false, "d", "", "skills.enabled is off"},
	} {
		settings := config.Default()
		settings.Models.PreventSleep, settings.Skills.Enabled = false, c.on
		core.Apply(settings)
		server.Add(scripted.Say(code("x")))
		r, err := Do(t.Context(), core, Request{
			Action: c.action, Text: "ls\n", Instruction: "zork zip", Skills: strings.Fields(c.chosen),
		}, nil)
		var sent []string
		for _, part := range strings.Split(server.Requests()[len(server.Requests())-1].Messages[0].Content, "\n\nSkill: ")[1:] {
			sent = append(sent, strings.Fields(part)[0])
		}
		if err != nil || strings.Join(sent, " ") != c.want || !strings.Contains(strings.Join(r.Notes, " "), c.says) {
			t.Errorf("%+v: sent %q; %q, %v", c, sent, r.Notes, err)
		}
	}
	for name, want := range map[string]string{"off": "is disabled", "gone": "no skill"} {
		if _, err := Do(t.Context(), core, Request{Action: Describe, Text: "ls\n", Skills: []string{name}}, nil); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAMaskNeverReplacesASecret(t *testing.T) {
	core, server := fixture(t)
	const script = "DB_PASSWORD=hunter2x9\ncurl https://me:s3cr3tPw@example.com\necho ***\n"
	for _, c := range []struct{ text, reply, want string }{
		{
			script,
			"curl -f https://me:<SECRET_2>@example.com\nDB_PASSWORD='<SECRET_1>'",
			"curl -f https://me:s3cr3tPw@example.com\nDB_PASSWORD='hunter2x9'\n",
		},
		{script, "DB_PASSWORD=$1\necho ***", "DB_PASSWORD=$1\necho ***\n"},
		{script, "DB_PASSWORD=***\necho ***", ""},
		{script, "DB_PASSWORD=***", ""},
		{script, "DB_PASSWORD=$SECRET_1", ""},
		{script, "DB_PASSWORD=<SECRET_7>", ""},
		{"echo plainword\n# ***", "echo ***", ""}, // the profile's own key, which only the gateway knows
	} {
		server.Add(scripted.Say(code(c.reply)))
		r, err := Do(t.Context(), core, Request{Action: Secure, Text: c.text}, nil)
		if c.want == "" && (!errors.Is(err, errMask) || len(r.Proposals) > 0) ||
			c.want != "" && (err != nil || r.Proposals[0].Text != c.want) {
			t.Errorf("%q: %+v, %v", c.reply, r, err)
		}
	}
	for i, r := range server.Requests() {
		if sent := r.Messages[1].Content; strings.Contains(r.Body, "hunter2") || strings.Contains(r.Body, "s3cr3t") ||
			i == 0 && !strings.Contains(sent, "DB_PASSWORD=<SECRET_1>\ncurl https://me:<SECRET_2>@") {
			t.Errorf("sent: %s", sent)
		}
	}
}

func TestAnySelectionIsCoveredAndComesBack(t *testing.T) {
	pieces := []string{"ls\n", "<SECRET_1>", "password=hunter2x9\n", `"api_key": "hunter2-and-much-more-of-it"` + "\n",
		"Authorization: Bearer hunter2abcdefgh12345\n",
		"-----BEGIN RSA PRIVATE KEY-----\nhunter2AAAAB3NzaC1yc2EAAAADAQABAAABAQ\n-----END RSA PRIVATE KEY-----\n",
		"mysql -phunter2x9 db\n", "ftp://a:hunter2@b\n"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "pieces"), "")
		from := rapid.IntRange(0, len(text)).Draw(t, "from")
		to := rapid.IntRange(from, len(text)).Draw(t, "to")
		v := newRedactor(text)
		redacted, start, end := v.redact(new(mask.Masker), text, from, to)
		before, part, after := v.restore(redacted[:start]), v.restore(redacted[start:end]), v.restore(redacted[end:])
		if strings.Contains(redacted, "hunter2") || before+part+after != text ||
			from < to && (len(before) > from || len(before+part) < to) {
			t.Fatalf("%q, from %d to %d", redacted, start, end)
		}
		// Whatever is between a key's markers is masked again; check then refuses a *** in its place.
		if again, _ := mask.Text(redacted); again != redacted && !strings.Contains(text, "BEGIN") {
			t.Fatalf("the gateway would mask a stand-in: %q", again)
		}
	})
}
