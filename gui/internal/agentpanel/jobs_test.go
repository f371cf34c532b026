package agentpanel

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/internal/testkit/scripted"
)

// servingPane has a run whose command has become a job, which goes on for as long as the file "serving" is there.
func servingPane(t *testing.T, later ...scripted.Reply) *pane {
	const server = "echo listening; while [ -e serving ]; do echo >>ticks; sleep 0.05; done; echo finished"
	p := scriptedPane(t, append([]scripted.Reply{proposes(server), answers("It is up.")}, later...)...)
	p.write("serving", "")
	p.Start(agent.Task{Goal: "serve", Mode: agent.ApproveAll, JobWait: 200 * time.Millisecond}, p.locate)
	p.choose("1 job is still running")
	p.expect(p.shows("It is up.") && p.shown.result() == "It is up.", "the answer above the question")
	return p
}

// poll draws frames until done, for what wakes no panel: a job's output, or a request on its way.
func (p *pane) poll(what string, done func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		p.expect(time.Now().Before(deadline), what)
		p.now = p.now.Add(jobRefresh)
		p.frame()
	}
}

func (p *pane) serves() bool {
	before := p.holds("ticks")
	for range 20 {
		time.Sleep(50 * time.Millisecond)
		if p.holds("ticks") != before {
			return true
		}
	}
	return false
}

func TestAKeptJobIsListedAfterTheRunAndCanBeStopped(t *testing.T) {
	p := servingPane(t, answers("Still up."))
	p.choose("still running", event.AllowOnce)
	p.reach(Done)
	p.poll("the job's output", func() bool { return p.shows("\nlistening\n") })
	p.finish("is it?", "Still up.") // with no second question
	p.expect(p.serves() && len(p.RunningJobs()) == 1, "the job to go on")
	p.click("Job 1")
	p.expect(p.shown.conversation.jobs.anyOpen() && p.shows("\nlistening\n"), "the opened output")
	p.click("Stop job")
	p.poll("its end", func() bool { return p.shows("ended") })
	p.expect(!p.serves() && p.shows("\nlistening\n"), "a job that is over, and its output")
	p.click("Dismiss")
	p.expect(!p.shows("Job 1"), "an empty list")
}

func TestJobsAreStoppedOrAwaitedAtTheEnd(t *testing.T) {
	p := servingPane(t)
	p.choose("still running", event.Decline)
	p.reach(Done)
	p.expect(!p.serves() && !p.shows("Stop job"), "no job")

	p = servingPane(t)
	p.choose("still running", event.AllowRun)
	p.see("Waiting for job 1")
	p.expect(p.shows("It is up."), "the answer to stay")
	p.expect(os.Remove(filepath.Join(p.dir, "serving")) == nil, "the file to go")
	p.reach(Done)
	p.expect(p.shows("Job 1 ended with exit status 0"), "the job's own end")
}

func TestALineAtTheQuestionAboutJobsIsAFollowUp(t *testing.T) {
	p := servingPane(t, answers("Port 80."))
	p.finish("which port?", "Port 80.")
	p.told(2, "It is up.")
	p.expect(len(p.runs) == 1 && p.serves(), "one conversation, whose job goes on")
}

func TestClosingAConversationAsksAboutItsJobs(t *testing.T) {
	for button, goesOn := range map[string]bool{"Stop and close": false, "Leave running and close": true} {
		p := servingPane(t)
		p.CloseRun(p.ui)
		p.frame()
		p.click(button)
		<-p.Close()
		p.expect(!p.HasRuns() && p.serves() == goesOn, "the job to follow "+button)
	}
}
