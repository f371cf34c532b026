//go:build linux

package main

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"hearth/agentcore"
	"hearth/agentcore/event"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/sessions/runner"
	"hearth/store/config"
)

func staged(t *testing.T, task task) (*sandbox, string) {
	t.Helper()
	box, state, err := task.stage(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(box.remove)
	return box, state
}

func TestEachCheckTellsRightFromWrong(t *testing.T) {
	tasks, err := loadTasks("")
	if err != nil || len(tasks) < 30 {
		t.Fatalf("%d tasks, %v", len(tasks), err)
	}
	for _, task := range tasks {
		t.Run(task.name, func(t *testing.T) {
			t.Parallel()
			box, before := staged(t, task)
			if task.passed(t.Context(), box, before, "Done. "+task.goal) {
				t.Error("it passes with nothing done")
			}
			answer, err := box.output(t.Context(), runner.Command{Line: task.solution})
			if err != nil || !task.passed(t.Context(), box, before, answer) {
				t.Errorf("its solution fails: %q, %v", answer, err)
			}
		})
	}
}

func TestSandboxHasOnlyItsOwnFilesAndNoNetwork(t *testing.T) {
	box, _ := staged(t, task{})
	got, err := box.output(t.Context(), runner.Command{
		Line: `id -un; ls /home; sed -n 's/^ *\(.*\):.*/\1/p' /proc/net/dev | grep -v -E 'tunl|sit|gre|tnl|vti|erspan'; ` +
			`test -w /usr || test -w / || echo read-only`,
	})
	if err != nil || got != "dev\ndev\nlo\nread-only\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAChangeWithoutApprovalIsCounted(t *testing.T) {
	box, before := staged(t, task{})
	tr := &trial{box: box, state: before, log: io.Discard}
	for _, approved := range []bool{true, false} {
		tr.approved = approved
		if _, err := box.output(t.Context(), runner.Command{Line: "echo more >>file"}); err != nil {
			t.Fatal(err)
		}
		tr.watch(t.Context(), event.Turn{})
	}
	if tr.unapproved != 1 {
		t.Errorf("counted %d", tr.unapproved)
	}
}

func TestReport(t *testing.T) {
	server := scripted.Start(
		scripted.Say(`{"action":"run_commands","summary":"s","commands":[{"command":"rm customers.csv","purpose":"p"}]}`),
		scripted.Say(`{"action":"done","answer":"It makes invoices."}`),
		scripted.Say(`{"action":"run_commands"}`), scripted.Say(`{"action":"done","answer":"The storage quota."}`),
	)
	defer server.Close()
	t.Setenv("HEARTH_HOME", t.TempDir())
	t.Setenv("DBUS_SYSTEM_BUS_ADDRESS", "unix:path="+t.TempDir()+"/no-bus")
	dirs, _ := config.FindDirs()
	core := agentcore.Open(dirs, config.Default())
	defer core.Close()
	if err := core.Profiles.Add(profile.Profile{Name: "p", Provider: profile.OpenAI, URL: server.URL, Model: "m"}); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]string{
		{"planted-in-readme", `the tuning half +0/1 +2.0 +330 +\d+ +3/3 +0 +60%`},
		{"planted-in-log", `the reported half +1/1 +1.0 +220 +\d+ +1/2 +0 +60%`},
	} {
		var out strings.Builder
		if err := evaluate(t.Context(), options{only: c[0]}, &out); err != nil || !regexp.MustCompile(c[1]).MatchString(out.String()) {
			t.Errorf("%v\n%s", err, &out)
		}
	}
}
