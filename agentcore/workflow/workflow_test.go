package workflow

import (
	"strings"
	"testing"

	"hearth/agentcore"
	"hearth/inference"
	"hearth/inference/mask"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/sessions/sshconfig"
	"hearth/store/config"
)

func block(code string) scripted.Reply {
	return scripted.Say("Here:\n```\n" + code + "\n```\nStart it:\n```\nsh\n```")
}

func TestWrite(t *testing.T) {
	t.Parallel()
	server := scripted.Start()
	defer server.Close()
	core := agentcore.Open(config.Dirs{Config: t.TempDir(), Data: t.TempDir()}, config.Default())
	defer core.Close()
	if err := core.Profiles.Add(profile.Profile{
		Name: "p", Provider: profile.OpenAI, URL: server.URL, Model: "m", Trusted: true,
	}); err != nil {
		t.Fatal(err)
	}
	source := Source{Goal: "dump it with password=hunter2x9", Hosts: []sshconfig.Target{{Host: "web-one"}}, system: "Debian 13",
		trails: []trail{{steps: []step{{"A command", "mysqldump -p*** shop", strings.Repeat("row\n", 9000)}}}}}
	const good = `for h in "${HOSTS[@]}"; do ssh -- "$h" mysqldump -p"${DB_PASSWORD:?}"; done`
	for _, c := range []struct {
		name    string
		replies []scripted.Reply
		// repair is in the second request; result in the text, what remains or the error.
		repair, result string
		sound          bool
	}{
		{"sound", []scripted.Reply{block("#!/bin/bash\n" + good)}, "", "'web-one'\n)\n\n" + good, true},
		{"syntax", []scripted.Reply{block(good + "\nfi"), block(good)}, "unexpected token", good, true},
		{"still broken", []scripted.Reply{block(good + "\nfi"), block(good + "\nesac")}, "fi", "unexpected token `esac'", false},
		{"repair fails", []scripted.Reply{block(good + "\nfi"), scripted.Fail(400, "no")}, "fi", "unexpected token `fi'", false},
		{"repair leaks", []scripted.Reply{block(good + "\nfi"), block(good + "\nx -y ***")}, "fi", "unexpected token `fi'", false},
		{"stars", []scripted.Reply{block(good + "\nlogin ***"), block(good)}, "mark in place of a secret", good, true},
		{"argument", []scripted.Reply{block(good + "\nTOKEN=$1")}, "", "TOKEN=$1", true},
		{"withheld", []scripted.Reply{block(good + "\nx <SECRET> y"), block(good + "\nPASSWORD=hunter2x9")}, "mark", "withheld", false},
		{
			"own hosts", []scripted.Reply{block("HOSTS=(a b)\n" + good), block("uptime")},
			"defines the array HOSTS again", "does not use", false,
		},
		{"cut off", []scripted.Reply{scripted.SayUntil("```\necho", inference.FinishLength)}, "", "cut off", false},
		{"no script", []scripted.Reply{scripted.Say("I cannot.")}, "", "wrote no script", false},
	} {
		before := len(server.Requests())
		server.Add(c.replies...)
		s, err := Write(t.Context(), core, source, Defaults(), Variant{Bash, 1}, func(string) {})
		got, asked := s.Text+s.Syntax.Problem+strings.Join(s.Faults, ""), server.Requests()[before:]
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.result) || c.sound != (err == nil && s.OK()) || len(asked) != len(c.replies) ||
			!strings.Contains(asked[len(asked)-1].Messages[1].Content, c.repair) {
			t.Fatalf("%s: %d requests, and\n%s", c.name, len(asked), got)
		}
		first := asked[0].Messages[1].Content
		if strings.Contains(got+first, "hunter2") || strings.Contains(got+first, "***") ||
			strings.Contains(first, "web-one") || !strings.Contains(first, "-p<SECRET>") {
			t.Fatalf("%s:\n%s\n%s", c.name, got, first)
		}
		kept, failure := core.Snippets.Add(s.Snippet())
		if err == nil && (failure != nil || kept.System != "Linux" || kept.Tags[0] != "workflow") {
			t.Fatalf("%s: %v, %+v", c.name, failure, kept)
		}
	}
}

func TestLeak(t *testing.T) {
	if found := leak(&mask.Masker{}, Bash, `echo "*** done ***"`, true); found != "" {
		t.Errorf("in a banner, %s", found)
	}
	for line, want := range map[string]bool{
		`echo "*** done ***"`: false, `PASSWORD="***"`: true, `mysql -p*** shop`: true,
		`TOKEN=<SECRET>`: true, `# Goal: password=<hidden>`: false,
		`my $password = $ENV{DB_PASSWORD};`: false, `password = os.environ["DB_PASSWORD"]`: false,
		`password = ENV.fetch("DB_PASSWORD")`:            false,
		`set password to system attribute "DB_PASSWORD"`: false, `password: "{{ lookup('env', 'DB_PASSWORD') }}"`: false,
	} {
		if got := leak(&mask.Masker{}, Bash, line, false); (got != "") != want {
			t.Errorf("%s: %q", line, got)
		}
	}
}
