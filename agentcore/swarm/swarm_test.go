package swarm

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/internal/testkit/sshd"
	"hearth/sessions/hosts"
	"hearth/store/config"
	"hearth/store/policy"
)

func realFleet(t *testing.T) *fleet {
	t.Parallel()
	return newFleet(t, sshd.Start(t, sshd.Options{}))
}

func TestEveryHostIsARow(t *testing.T) {
	f := realFleet(t)
	s := f.start(Spec{Hosts: []string{"h0", "dead", "h1", "h2", "h0", "h3", "no such"}, Mode: "full-access", Seconds: 4, Script: `
		case $LC_HOST in h2) echo odd; exit 3;; h3) echo begun; sleep 60;; esac
		echo password=hunter2hunter2`})
	live := f.ends(s, "done, failed, done, exit 3, failed, failed")
	if text := live.Rows[4].Text(); text != "begun\nthe script ran past its time limit of 4s and was stopped" {
		t.Errorf("the slow host says %q", text)
	}
	saved, err := f.Load("last")
	must(t, err)
	if states(saved.Rows) != states(live.Rows) || saved.State != Done || saved.Succeeded != 2 || !saved.Masked ||
		live.Rows[0].Output != "password=hunter2hunter2\n" || saved.Rows[0].Output != "password=***\n" ||
		strings.Contains(saved.Spec.Script, "hunter2") {
		t.Errorf("saved as %+v", saved)
	}
}

func TestAScriptArrivesAsItIs(t *testing.T) {
	f := realFleet(t)
	const awkward = `'"$(id)\` + "`%s é\t!"
	for script, want := range map[string]string{
		"cat <<'END'\n" + awkward + "\nEND":                               awkward + "\n",
		"cat\necho after cat":                                             "after cat\n",
		"#!/bin/sh -e\ncat\necho after cat\nfalse\necho not this":         "after cat\n",
		"#!/usr/bin/awk -f\nBEGIN { print 6 * 7 }":                        "42\n",
		"#" + strings.Repeat("x", MaxScript-20) + "\necho long":           "long\n",
		"cat /proc/$$/cmdline /proc/$PPID/cmdline | grep -ac in-the-text": "0\n",
	} {
		if row := f.script(script, "h0").Wait().Rows[0]; row.Output != want {
			t.Errorf("%.60q gave %+v", script, row)
		}
	}
}

func TestAScriptNeedsConsent(t *testing.T) {
	for _, c := range []struct {
		script, mode, policy string
		confirmed            bool
		want                 string
	}{
		{"uptime", "read-only", `execution = "read-only"`, false, ""},
		{"#!/bin/bash -eu\nuptime", "", "", false, ""},
		{"#!/usr/bin/perl\nuptime", "", "", false, "may change"},
		{"#!/bin/sh -c reboot\nuptime", "", "", false, "may change"},
		{"touch x", "", "", false, "may change"},
		{"touch x", "", `execution = "confirm"`, true, ""},
		{"touch x", "read-only", "", true, "read-only mode"},
		{"touch x", "full-access", "ai = false", false, ""},
		{"touch x", "full-access", `execution = "confirm"`, false, "policy"},
		{"touch x", "", `execution = "read-only"`, true, "policy"},
		{"uptime", "full-access", "swarm = false", true, "turns swarms off"},
	} {
		err := Spec{Hosts: names(2), Script: c.script, Mode: c.mode}.Permitted(policy.Parse(c.policy), c.confirmed)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestNamesThatShareAConnection(t *testing.T) {
	t.Parallel()
	f := newFleet(t, sshd.Start(t, sshd.Options{ServerConfig: []string{"MaxSessions 2"}}))
	if status := f.script("sleep 0.3", names(16)[4:]...).Wait(); status.Succeeded != 12 {
		t.Errorf("%+v", status.Rows)
	}
}

func TestSteering(t *testing.T) {
	f := realFleet(t)
	s := f.start(Spec{
		Hosts:    names(4),
		Mode:     "full-access",
		Parallel: 2,
		Script:   "echo $LC_HOST >>began; echo live; until [ -e go ]; do sleep 0.05; done",
	})
	began := func(n int) { f.until(s, func(Status) bool { return strings.Count(f.file("began"), "\n") == n }) }
	f.reach(s, "working, working, waiting, waiting")
	f.until(s, func(Status) bool { return slices.Equal(s.Transcript(0), []Line{{Printed, "live\n"}}) })
	began(2)
	s.Pause(2)
	s.Stop(0)
	f.reach(s, "stopped, working, paused, working")
	began(3)
	s.Restart(1)
	began(4)
	s.Stop(All)
	f.ends(s, "stopped, stopped, not started, stopped")
	if _, err := f.Continue(t.Context(), s.id, "full-access", f.options); err == nil {
		t.Error("it was continued while it is open")
	}
	s.Close()

	f.script("touch go", "h0").Wait()
	if _, err := f.Continue(t.Context(), s.id, "", f.options); !errors.Is(err, ErrUnconfirmed) {
		t.Errorf("the first consent still counted: %v", err)
	}
	s, err := f.Continue(t.Context(), s.id, "full-access", f.options)
	must(t, err)
	defer s.Close()
	f.ends(s, "stopped, stopped, done, stopped")
	s.Restart(0)
	f.ends(s, "done, stopped, done, stopped")
	if got := slices.Sorted(strings.FieldsSeq(f.file("began"))); strings.Join(got, " ") != "h0 h0 h1 h1 h2 h3" {
		t.Errorf("it began on %v", got)
	}
}

func TestTryFirst(t *testing.T) {
	f := realFleet(t)
	try := func(hosts ...string) *Swarm { return f.start(Spec{Hosts: hosts, Script: "true", TryFirst: true}) }
	f.ends(try("dead", "h0", "h1"), "failed, not started, not started")
	f.ends(try("h0", "h1"), "done, done")
	f.options.Attended = true
	s := try("h0", "h1")
	if status := f.until(s, func(s Status) bool { return s.Holding }); states(status.Rows) != "done, waiting" {
		t.Fatalf("%+v", status.Rows)
	}
	s.Proceed()
	f.ends(s, "done, done")
}

// byTurn answers each of n hosts' two requests.
func byTurn(f *fleet, n int, first func(request int) scripted.Reply) {
	var firsts atomic.Int32
	f.model(slices.Repeat([]scripted.Reply{func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "Exit status 0") {
			says("Fine.")(w, r)
		} else {
			first(int(firsts.Add(1)))(w, r)
		}
	}}, 2*n)...)
}

func TestApprovalForTheVerySame(t *testing.T) {
	const appendToDone = "dd of=done oflag=append conv=notrunc status=none" // unlike >>, this leaves nothing to undo
	f := realFleet(t)
	byTurn(f, 4, func(request int) scripted.Reply {
		if request == 1 {
			return runs("echo other | " + appendToDone)
		}
		return runs("echo same | " + appendToDone)
	})
	f.options.Attended = true
	s := f.start(Spec{Hosts: names(4), Goal: "g", Parallel: 3})
	proposals := f.reach(s, "needs you, needs you, needs you, waiting").Proposals
	slices.SortFunc(proposals, func(a, b Proposal) int { return len(a.Members) - len(b.Members) })
	if len(proposals) != 2 || len(proposals[1].Members) != 2 {
		t.Fatalf("%+v", proposals)
	}
	other, same := proposals[0], proposals[1]
	s.Answer(same.Key, agent.Response{Choice: event.AllowOnce}, other.Members...) // not what that host proposes
	s.AllowEverywhere(same.Key)
	f.until(s, func(s Status) bool { return s.Succeeded == 3 })
	s.Answer(other.Key, agent.Response{Choice: event.Decline}, other.Members...)
	status := s.Wait()
	if f.file("done") != "same\nsame\nsame\n" || status.Rows[other.Members[0]].State != Declined {
		t.Errorf("%q from %+v", f.file("done"), status.Rows)
	}
	if lines := f.Transcript(status.Rows[3]); !slices.Equal(lines, s.Transcript(3)) || !slices.Contains(lines,
		Line{Command, "$ echo same | " + appendToDone}) {
		t.Errorf("saved %v, live %v", lines, s.Transcript(3))
	}
	all, _ := f.Core.History.List()
	if own, _ := f.Core.History.Own(); len(all) != 4 || len(own) != 0 {
		t.Errorf("%d runs, and %d of the user's own", len(all), len(own))
	}
	s.Close()
	must(t, f.Remove("last"))
	if left, _ := f.records().Scan("run"); len(left) > 0 {
		t.Errorf("%s is left", left[0].Key)
	}
}

func TestAgentsWithNobodyToAsk(t *testing.T) {
	f := realFleet(t)
	f.model(runs("touch x"), runs("touch x"), says("Could not."), runs("touch x"))
	_, err := f.Core.Hosts.Save(hosts.Host{Name: "prod", Address: "dead", Group: "Live", AgentDisabled: true}, "")
	must(t, err)
	status := f.ends(f.start(Spec{Hosts: []string{"h0", "@live"}, Goal: "g"}), "declined, blocked")
	if !strings.Contains(status.Rows[0].Reason, "`touch x`") || !strings.Contains(status.Rows[1].Reason, "disabled on prod") {
		t.Errorf("%+v", status.Rows)
	}
	readOnly := Spec{Hosts: names(1), Goal: "g", Mode: "read-only", SSHConfig: f.Core.Hosts.ConfigFile}
	f.ends(f.start(readOnly), "done")
	f.options.Job = "job"
	f.ends(f.start(readOnly), "declined")
	if strings.Contains(f.script("ls", "h0").Wait().Rows[0].Output, "x") {
		t.Error("the change was made")
	}
}

func TestALocalModelHasABoundOfItsOwn(t *testing.T) {
	f := realFleet(t)
	var asked atomic.Int32
	release := make(chan struct{})
	f.model(slices.Repeat([]scripted.Reply{func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		select {
		case <-release:
		case <-time.After(time.Minute):
		}
		says("Fine.")(w, r)
	}}, 3)...)
	f.options.Settings.Swarm.LocalRequests = 1
	s := f.start(Spec{Hosts: names(3), Goal: "g"})
	f.until(s, func(s Status) bool {
		return asked.Load() == 1 && strings.Count(strings.Join(s.Activities, ""), "waiting for its turn") == 2
	})
	close(release)
	f.ends(s, "done, done, done")
}

func TestSwarmsAndJobsKeepToTheProfilesWebAccess(t *testing.T) {
	f, server, searched := realFleet(t), scripted.Start(), new(atomic.Int32)
	defer server.Close()
	server.Handle("GET /v1/search", func(w http.ResponseWriter, r *http.Request) {
		searched.Add(1)
		scripted.Status(http.StatusOK, `{"results":[]}`)(w, r)
	})
	for _, access := range []string{profile.WebOn, profile.WebNever} {
		must(t, f.Core.Profiles.Add(profile.Profile{
			Name: access, Provider: profile.OpenAI, URL: server.URL, Model: "m", Limits: profile.Limits{Web: access},
		}))
		settings := config.Default()
		settings.Models.PreventSleep = false
		settings.Web = config.Web{Enabled: access == profile.WebNever, Provider: "searxng", SearXNG: server.URL}
		f.Core.Apply(settings)
		for _, f.options.Job = range []string{"", "job"} {
			server.Add(scripted.Say(`{"action":"web_search","queries":["nginx"]}`), says("Done."))
			f.ends(f.start(Spec{Hosts: names(1), Goal: "the latest nginx", Profile: access, SSHConfig: f.Core.Hosts.ConfigFile}), "done")
			if n := searched.Swap(0); (n == 1) != (access == profile.WebOn) {
				t.Errorf("%s, job %q: %d searches", access, f.options.Job, n)
			}
		}
	}
}
