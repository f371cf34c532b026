package agent_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/tool"
	"hearth/internal/testkit/scripted"
)

// server prints, and counts in the file ticks, for as long as its folder is there.
const server = `echo listening; while [ -f serve.sh ]; do echo tick; echo >> ticks; sleep 0.05; done`

func job(action string) scripted.Call {
	return scripted.Call{Name: "job", Arguments: `{"job":1,"action":"` + action + `"}`}
}

func (tr *trial) ticks() int64 {
	info, err := os.Stat(filepath.Join(tr.Dir, "ticks"))
	if err != nil {
		return 0
	}
	return info.Size()
}

// awaitTicks fails unless the server goes on for a while.
func (tr *trial) awaitTicks() {
	want := tr.ticks() + 10
	for deadline := time.Now().Add(time.Minute); tr.ticks() < want; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			tr.Error("the server has ended")
			return
		}
	}
}

func (tr *trial) hasStopped() {
	tr.Helper()
	before := tr.ticks()
	time.Sleep(300 * time.Millisecond)
	if tr.ticks() != before {
		tr.Error("the server still runs")
	}
}

// later gives a reply once the server has printed some more.
func (tr *trial) later(reply scripted.Reply) scripted.Reply {
	return func(w http.ResponseWriter, r *http.Request) {
		tr.awaitTicks()
		reply(w, r)
	}
}

func (tr *trial) serves() {
	tr.write("serve.sh", server)
	tr.Mode, tr.session = agent.ApproveAll, tr.core.Agent.NewSession()
	tr.Cleanup(tr.session.Close)
}

func TestWhatIsLeftInTheBackgroundGoesOnAndCanBeRead(t *testing.T) {
	everywhere(t, func(tr *trial) {
		tr.serves()
		tr.server.Add(calls("", shell("sh serve.sh & exit 3")), tr.later(calls("", job("read"))), done, done)
		tr.expect(event.Done, 3)
		tr.told(1, "Exit status 3", "job 1", "listening")
		tr.told(2, "is still running", "tick")
		tr.awaitTicks()
		tr.expect(event.Done, 4)
		tr.told(3, "Job 1", "tick")

		tr.session.Close()
		tr.restart()
		tr.awaitTicks()
	})
}

func TestAServerInTheForegroundBecomesAJob(t *testing.T) {
	everywhere(t, func(tr *trial) {
		tr.serves()
		tr.JobWait = time.Second
		tr.server.Add(calls("", shell("sh serve.sh")), tr.later(calls("", job("stop"))), done)
		run := tr.stored(tr.expect(event.Done, 3))
		tr.told(1, "still running, as job 1")
		tr.told(2, "It was stopped", "tick")
		tr.hasStopped()
		if step := run.Transcript().Actions()[0]; step.State != event.Unsuccessful || !strings.Contains(step.Detail, "listening") {
			tr.Errorf("%+v", step)
		}
	})
}

func TestTheModelWaitsForAJob(t *testing.T) {
	everywhere(t, func(tr *trial) {
		tr.Mode, tr.JobWait = agent.ApproveAll, 100*time.Millisecond
		wait := func(w http.ResponseWriter, r *http.Request) {
			tr.write("go", "")
			calls("", job("wait"))(w, r)
		}
		tr.server.Add(calls("", shell("until [ -f go ]; do sleep 0.05; done; sleep 0.3; echo built; exit 2")), wait, done)
		tr.expect(event.Done, 3)
		tr.told(2, "has ended. Exit status 2", "built")
	})
}

func TestTheUserDecidesAboutTheJobsThatAreLeft(t *testing.T) {
	everywhere(t, func(tr *trial) {
		tr.serves()
		tr.JobWait = 300 * time.Millisecond
		tr.server.Add(runs("sh serve.sh"), tr.later(done), runs("sh serve.sh"), tr.later(done), runs("sh serve.sh"), tr.later(done))
		tr.expect(event.Done, 2)
		tr.hasStopped()

		tr.SettleJobs = tool.KeepJobs
		tr.expect(event.Done, 4)
		tr.awaitTicks()
		left := tr.session.Jobs().List()
		if len(left) != 1 || !strings.Contains(tr.session.Jobs().Output(left[0].Number), "listening") {
			tr.Fatalf("%+v are left", left)
		}
		tr.session.Jobs().Stop(left[0].Number)
		tr.hasStopped()

		tr.expect(event.Done, 6)
		tr.session.Close()
		tr.restart()
		tr.awaitTicks()
	})
}

func TestATimeLimitIsAResult(t *testing.T) {
	everywhere(t, func(tr *trial) {
		tr.server.Add(runs("echo begun; sleep 300", "touch next"), done)
		tr.Mode, tr.CommandLimit = agent.ApproveAll, time.Second
		tr.expect(event.Done, 2)
		tr.told(1, "past its time limit of 1s")
		tr.holds("next", "")
	})
}
