package schedule

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"hearth/agentcore"
	"hearth/agentcore/swarm"
	"hearth/internal/testkit/answers"
	"hearth/internal/testkit/sshd"
	"hearth/store/config"
	"hearth/store/policy"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// bookIn is as another process's, where it shares a home.
func bookIn(t *testing.T, home string) Store {
	core := agentcore.Open(config.DirsUnder(home), config.Default())
	t.Cleanup(func() { core.Close() })
	return Store{core}
}

// add makes an enabled job that may change things.
func add(t *testing.T, b Store, j Job) Job {
	t.Helper()
	j.Name, j.Zone = "job", "UTC"
	j, err := b.Save(j)
	must(t, err)
	if j.Enabled || j.MayChange {
		t.Fatalf("it starts as %+v", j)
	}
	_, err = b.Allow(j, true)
	must(t, err)
	j, err = b.Enable("JOB", true)
	must(t, err)
	return j
}

func outcomes(t *testing.T, b Store, j Job) string {
	t.Helper()
	history, err := b.History(j)
	must(t, err)
	var all []string
	for _, r := range history {
		all = append(all, r.Verdict())
	}
	return strings.Join(all, ", ")
}

func TestMissedTimesOverlapAndAKill(t *testing.T) {
	t.Parallel()
	b := bookIn(t, t.TempDir())
	j := add(t, b, Job{When: "hourly", Work: swarm.Spec{Script: "true"}})
	at := func(after time.Duration, want string) *claim {
		t.Helper()
		c, _, err := b.claimDue(j.ID, j.Due.Add(after))
		must(t, err)
		if got := outcomes(t, b, j); got != want {
			t.Fatalf("after %v: want %s, got %s", after, want, got)
		}
		return c
	}
	at(-time.Second, "")
	at(150*time.Minute, "missed 3 times")
	c := at(4*time.Hour+time.Minute, "running, missed, missed 3 times")
	at(4*time.Hour+time.Minute, "running, missed, missed 3 times")
	at(5*time.Hour, "skipped, running, missed, missed 3 times")
	at(6*time.Hour, "skipped 2 times, running, missed, missed 3 times")
	if _, _, err := b.RunNow(t.Context(), j.Name, config.Default()); err == nil || b.Remove(j.Name) == nil {
		t.Error("it was run, or removed, while it runs")
	}
	c.lock.Close() // as a kill does
	at(6*time.Hour, "skipped 2 times, interrupted, missed, missed 3 times")
	if notice := b.Seen(j); !strings.HasPrefix(notice, "interrupted") || b.Seen(j) != "" {
		t.Errorf("the notice is %q, or comes twice", notice)
	}

	j.Missed = RunOnce
	_, err := b.Save(j)
	must(t, err)
	c = at(570*time.Minute, "running, missed 2 times, skipped 2 times, interrupted, missed, missed 3 times")
	_, err = b.carryOut(t.Context(), c, config.Default())
	must(t, err)
	must(t, b.Remove(j.Name))
	if left, _ := b.records().Scan(""); len(left) > 0 {
		t.Errorf("%s is left", left[0].Key)
	}
}

func TestEachTimeIsRunByOneServer(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	b := bookIn(t, home)
	j := add(t, b, Job{When: "every second", Work: swarm.Spec{Script: "echo >>runs; exit 4", Dir: home}})
	ctx, cancel := context.WithCancel(t.Context())
	ended, notices := make(chan Run, 100), make(chan string, 100)
	var servers sync.WaitGroup
	for range 3 {
		b := bookIn(t, home)
		servers.Go(func() {
			Server{
				Store: b, Settings: config.Default, Problem: func(err error) { t.Error(err) },
				OnRun: func(_ Job, r Run) {
					if r.Outcome == Failed {
						ended <- r
					}
				},
				OnNotice: func(j Job) {
					if notice := b.Seen(j); notice != "" {
						notices <- notice
					}
				},
			}.Serve(ctx)
		})
	}
	first, second, notice := <-ended, <-ended, <-notices
	cancel()
	servers.Wait()
	printed, _ := os.ReadFile(filepath.Join(home, "runs"))
	history := outcomes(t, b, j)
	if first.Due.Equal(second.Due) || len(printed) > strings.Count(history, "failed")+strings.Count(history, "stopped") {
		t.Errorf("%d runs for %s", len(printed), history)
	}
	if notice != "failed: exit status 4" || len(notices) > 0 || b.Seen(j) != "" {
		t.Errorf("the notice is %q, or comes again", notice)
	}
}

func TestAJobStopsAndSaysWhy(t *testing.T) {
	server := sshd.StartLogin(t, sshd.Login{Password: "sesame"}, sshd.Options{})
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(server.Dir, "no-bus"))
	b := bookIn(t, t.TempDir())
	j := add(t, b, Job{When: "daily", LimitSeconds: 1, Work: swarm.Spec{Script: "echo begun; sleep 60"}})
	ends := func(outcome Outcome, summary string) {
		t.Helper()
		r, _, err := b.RunNow(answers.Typed(t.Context(), "master"), j.Name, config.Default()) // the user is there, and is not asked
		if err != nil || r.Outcome != outcome || !strings.Contains(r.Summary, summary) {
			t.Fatalf("want %s, got %+v, %v", outcome, r, err)
		}
	}
	change := func(work swarm.Spec) {
		var err error
		j.Work, j.LimitSeconds = work, 60
		j, err = b.Save(j)
		must(t, err)
	}
	ends(TimedOut, "time limit of 1s")

	change(j.Work)
	go func() {
		for b.Stop(j) != nil && t.Context().Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	ends(Stopped, "stopped")

	change(swarm.Spec{Script: "touch x", Dir: server.Home})
	ends(NeedsApproval, "touch")
	_, err := b.Allow(j, true)
	must(t, err)
	undo := policy.Narrow(policy.Parse(`execution = "confirm"`))
	ends(Blocked, "policy")
	undo()

	change(swarm.Spec{Script: "echo in", Hosts: []string{"box"}, SSHConfig: server.ConfigFile})
	ends(Blocked, "Password for")
	resolver, err := b.Core.Hosts.Resolver(server.ConfigFile)
	must(t, err)
	target, err := resolver.Resolve(t.Context(), "box")
	must(t, err)
	must(t, b.Core.Vault.Put(answers.Typed(t.Context(), "master"), "password:"+target.Settings.Target(), "sesame"))
	ends(Done, "in")
	must(t, b.Core.Vault.Lock())
	ends(Blocked, "the vault is locked")

	j.Work.Script = "\ncurl -H 'Authorization: Bearer abcdefghijklmnop1234567890' x"
	if _, err := b.Save(j); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("a secret: %v", err)
	}
}
