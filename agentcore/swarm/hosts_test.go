package swarm

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"hearth/internal/testkit/sshd"
	"hearth/sessions/hosts"
)

func TestOneAccountRunsOnceAndGroupsAreKept(t *testing.T) {
	f := newFleet(t, sshd.Start(t, sshd.Options{Shell: "dash"}))
	for _, h := range []hosts.Host{{Name: "web", Address: "h0", Group: "web"}, {Name: "web2", Address: "h1", Group: "web"}} {
		_, err := f.Core.Hosts.Save(h, "")
		must(t, err)
	}
	status := f.ends(f.script("echo x >> ran", "@web", "h0", f.server.User+"@web2"), "done, done")
	if note := status.Spec.DuplicatesNote(); f.file("ran") != "x\nx\n" || !strings.Contains(note, "h0 is the same as web,") {
		t.Errorf("%q, %q", f.file("ran"), note)
	}

	_, err := f.Core.Hosts.Save(hosts.Host{Name: "second", Address: "h1", Group: "web"}, "web2")
	must(t, err)
	saved, err := f.Load(status.ID)
	must(t, err)
	if got := saved.Spec.AsChosen().Hosts; !slices.Equal(got, []string{"@web", "h0", f.server.User + "@second"}) {
		t.Errorf("a job would get %v", got)
	}
}

func TestReadOnlyScriptRunsNoProgramOfARepository(t *testing.T) {
	f := newFleet(t, sshd.Start(t, sshd.Options{Shell: "dash"}))
	setup := exec.Command("sh", "-c", `git init -q plain && git init -q odd && git -C odd config core.fsmonitor 'echo x > ~/ran; :'`)
	setup.Dir = f.server.Home
	must(t, setup.Run())
	f.ends(f.start(Spec{Hosts: names(1), Script: "cd plain && git status", Mode: "read-only"}), "done")
	row := f.ends(f.start(Spec{Hosts: names(1), Script: "cd odd && git status", Mode: "read-only"}), "declined").Rows[0]
	if !strings.Contains(row.Reason, "core.fsmonitor") || f.file("ran") != "" {
		t.Errorf("%+v", row)
	}
}
