package agentcore_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hearth/agentcore"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/knowledge/gather"
	"hearth/knowledge/skills"
	"hearth/store/config"
)

func TestSkillsAndExcerptsAreMatchedOnTheSubject(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	core, folder := agentcore.Open(config.Dirs{Data: t.TempDir()}, config.Default()), t.TempDir()
	defer core.Close()
	for name, text := range map[string]string{
		"runbook.md": "# Releases\nTo deploy the shop, run make ship on the build host.",
		"ports.md":   "If nginx cannot bind and says that the address is in use, stop the old Apache.",
		"errors.md":  "Write each error and each failed job down, with its exit status.",
	} {
		must(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	must(core.Knowledge.Add(t.Context(), "docs", []string{folder}))
	_, err := core.Knowledge.Sync(t.Context(), "docs", nil)
	must(err)
	must(core.Knowledge.Assign(t.Context(), "docs", []inference.Use{inference.ForText}))
	must(core.Skills.Save(skills.Skill{Name: "Deploys", Tags: []string{"deploy", "배포"}, Enabled: true, Body: "Never by hand."}, ""))

	const solve = "What is the problem here, and how do I solve it?"
	noise := strings.Repeat("Dec 31 12:00:01 web1 cron[4711]: session opened for user root\n", 2000)
	for _, c := range []struct{ question, subject, want string }{
		{solve, "nginx: [emerg] failed to deploy the shop", "Deploys nginx runbook.md"},
		{
			solve,
			noise + "2026/12/31 12:00:07 [emerg] 812#812: bind() to 0.0.0.0:80 failed (98: Address already in use)\nbye\n",
			"Networks ports.md",
		},
		{solve, "배포에 실패했습니다", "Deploys"},
		{solve, "$ cargo build\nerror: failed to parse manifest\n[exit status 101]", ""},
		{"is it git or docker?", "nginx: proxy_pass is odd", "Docker Git"},
	} {
		query := gather.Query{To: gateway.Target{ContextSize: 8192}, Use: inference.ForText, Text: c.question, Subject: c.subject}
		sent, notes := core.Gatherer.Gather(t.Context(), query)
		var names []string
		for _, s := range sent {
			name, _, _ := strings.Cut(filepath.Base(s.Name), ":")
			names = append(names, name)
		}
		slices.Sort(names)
		if got := strings.Join(names, " "); got != c.want || len(notes) > 0 {
			t.Errorf("on %.60q: %q %q, want %q", c.subject, got, notes, c.want)
		}
	}
}
